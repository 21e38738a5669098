"use strict";
// Search and filters. The page reads without them.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const control = (name) => document.getElementById(`filter-${name}`);
  const chosen = (name) => control(name)?.value ?? "";
  const has = (list, value) => (list ?? "").split(" ").includes(value);
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const original = (link) => document.getElementById(link.hash.slice(1));
  const MOST_OPENED = 200; // past this many matches, earlier periods are listed but stay closed, so typing stays quick
  const periods = all(".period");
  const words = new Map();
  const openedByFilter = new Set();

  function wordsOf(line) {
    if (!words.has(line)) {
      const parts = [...all(".said, .figure p, .detail, .sources ol", line), ...all(".again", line).map(original)];
      words.set(line, folded(parts.map((part) => part.textContent).join(" ")));
    }
    return words.get(line);
  }

  function reveal(details) {
    if (details?.matches("details:not([open])")) {
      details.open = true;
      openedByFilter.add(details);
    }
  }

  // Hides the period's lines that do not match, and returns how many do.
  function filterLines(period, terms, group, source) {
    const active = Boolean(terms.length || group || source);
    const holds = (line, key, value) => !value || [line, ...all(".line", line)].some((each) => has(each.dataset[key], value));
    const lines = all(".lines > .line", period);
    for (const line of lines) {
      line.hidden = !(holds(line, "group", group) && holds(line, "source", source) && terms.every((term) => wordsOf(line).includes(term)));
      if (active && !line.hidden) reveal(line.closest(".fold"));
    }
    for (const part of all(".fold, .block", period)) {
      const asked = group && part.dataset.group === group && !terms.length && !source; // "no reports found" is an answer
      part.hidden = active && !asked && !part.querySelector(".lines > .line:not([hidden])");
    }
    for (const summary of all(".fold > summary", period)) summary.hidden = active;
    for (const section of all("section", period)) section.hidden = !section.querySelector(".block:not([hidden])");
    period.classList.toggle("filtering", active);
    return lines.filter((line) => !line.hidden).length;
  }

  function highlight(shown) {
    const among = (list) => shown.some((period) => has(list, period.dataset.period));
    for (const mark of all(".rail [data-periods]")) {
      mark.classList.toggle("other", !among(mark.dataset.periods));
      mark.classList.toggle("lead", among(mark.dataset.leads));
    }
  }

  function update() {
    const terms = folded(chosen("text")).split(/\s+/).filter(Boolean);
    const [day, group, source] = ["day", "group", "source"].map(chosen);
    const active = Boolean(terms.length || group || source);
    for (const details of openedByFilter) details.open = false;
    openedByFilter.clear();
    let matches = 0;
    periods.forEach((period, position) => {
      period.hidden = day !== "" && Number(day) !== position;
      if (period.hidden) return;
      const found = filterLines(period, terms, group, source);
      if (active && !found && position > 0 && day === "") period.hidden = true;
      else if ((active && matches < MOST_OPENED) || day !== "") reveal(period);
      matches += found;
    });
    highlight(periods.filter((period) => !period.hidden));
    const told = matches ? `Filtered: ${matches} ${matches === 1 ? "line" : "lines"}` : "No line of this report matches. Other posts may.";
    document.getElementById("matches").textContent = active ? told : "";
    document.getElementById("clear").hidden = !active && day === "";
  }

  function copyPostsIn(sources) {
    for (const link of all(".again", sources)) link.replaceWith(...original(link).cloneNode(true).childNodes);
  }

  const toolbar = document.querySelector(".toolbar");
  toolbar.hidden = false;
  toolbar.addEventListener("input", update);
  document.getElementById("clear").addEventListener("click", () => {
    for (const each of all("input, select", toolbar)) each.value = "";
    update();
    control("text").focus();
  });
  for (const link of all(".places a")) {
    link.addEventListener("click", () => {
      control("text").value = link.textContent;
      update();
    });
  }
  document.addEventListener("toggle", (event) => event.target.matches(".sources[open]") && copyPostsIn(event.target), true);
  addEventListener("beforeprint", () => all(".period .fold").forEach(reveal));
  addEventListener("afterprint", update);
  addEventListener("pageshow", () => all("input, select", toolbar).some((each) => each.value) && update()); // restored by Back
})();
