"use strict";
// Search and filters. The page reads without them.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const control = (name) => document.getElementById(`filter-${name}`);
  const chosen = (name) => control(name)?.value ?? "";
  const has = (list, value) => (list ?? "").split(" ").includes(value);
  // Search ignores case, accents, quotes and apostrophes of any style, and the grouping of digits.
  const IGNORED = /[\p{M}'"`´‘’‚‛“”„‟«»‹›ʼ]|(?<=\d)[,.\u00a0\u202f\u2009 ](?=\d{3}(?!\d)|\d\d,\d{3})/gu;
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const folded = (text) => plain(text.replace(IGNORED, ""));
  const original = (link) => document.getElementById(link.hash.slice(1));
  const MOST_OPENED = 200; // past this many matches, earlier periods are listed but stay closed, so typing stays quick
  const periods = all(".period");
  const words = new Map();
  const openedByFilter = new Set();
  let place = null; // the one that was clicked: its number and name

  // Wraps each match in a text node, tracing the folded letters back to where they stand.
  function markText(node, terms) {
    const skipped = new Set([...node.data.matchAll(IGNORED)].map((match) => match.index));
    const letters = node.data.split("").map((letter, at) => (skipped.has(at) ? "" : plain(letter)));
    const [text, origins] = [letters.join(""), letters.flatMap((letter, at) => Array(letter.length).fill(at))];
    const spans = [];
    for (let at = 0; at < text.length; at++) {
      const length = Math.max(...terms.map((term) => (text.startsWith(term, at) ? term.length : 0)));
      if (length) spans.unshift([origins[at], origins[(at += length - 1)] + 1]);
    }
    for (const [start, end] of spans) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      range.surroundContents(document.createElement("mark"));
    }
  }

  function markMatches(root, terms) {
    const [walker, nodes] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
    while (terms.length && walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) if (!node.parentElement.closest("svg, mark, .meta, .cite, .controls")) markText(node, terms);
  }

  function unmark() {
    for (const mark of all("mark")) {
      const parent = mark.parentNode;
      mark.replaceWith(...mark.childNodes);
      parent.normalize();
    }
  }

  function wordsOf(line) {
    if (!words.has(line)) {
      const parts = [...all(".said > :not(.cite), .figure p, .detail, .sources ol", line), ...all(".again", line).map(original)];
      words.set(line, folded(parts.map((part) => part.textContent).join("\n")));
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
    const active = Boolean(terms.length || group || source || place);
    const holds = (line, key, value) => !value || [line, ...all(".line", line)].some((each) => has(each.dataset[key], value));
    const lines = all(".lines > .line", period);
    for (const line of lines) {
      const chosen = holds(line, "group", group) && holds(line, "source", source) && holds(line, "place", place?.number);
      line.hidden = !(chosen && terms.every((term) => wordsOf(line).includes(term)));
      if (active && !line.hidden) reveal(line.closest(".fold"));
    }
    for (const part of all(".fold, .block", period)) {
      const asked = group && part.dataset.group === group && !terms.length && !source && !place; // "no reports found" is an answer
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

  const searched = () => folded(chosen("text")).split(/\s+/).filter(Boolean);

  function update() {
    const terms = searched();
    const [day, group, source] = ["day", "group", "source"].map(chosen);
    const active = Boolean(terms.length || group || source || place);
    for (const details of openedByFilter) details.open = false;
    openedByFilter.clear();
    unmark();
    const dayIndex = periods.find((period) => period.dataset.day === day)?.dataset.period;
    let matches = 0;
    for (const period of periods) {
      period.hidden = day !== "" && period.dataset.period !== dayIndex;
      if (period.hidden) continue;
      const found = filterLines(period, terms, group, source);
      if (active && !found && period.matches(".earlier") && day === "") period.hidden = true;
      else if ((active && matches < MOST_OPENED) || place || day !== "") reveal(period);
      matches += found;
    }
    if (terms.length) for (const line of all(".period:not([hidden]) .lines > .line:not([hidden])").slice(0, MOST_OPENED)) markMatches(line, terms);
    for (const front of all(".front")) front.hidden = active || day !== "";
    highlight(periods.filter((period) => !period.hidden));
    const told = matches ? `${place?.name ?? "Filtered"}: ${matches} ${matches === 1 ? "line" : "lines"}` : "No line of this report matches. Other posts may.";
    document.getElementById("matches").textContent = active ? told : "";
    document.getElementById("clear").hidden = !active && day === "";
  }

  function copyPostsIn(sources) {
    for (const link of all(".again", sources)) link.replaceWith(...original(link).cloneNode(true).childNodes);
    markMatches(sources, searched());
  }

  function showOnly(clicked) {
    for (const each of all("input, select", toolbar)) each.value = "";
    place = clicked;
    update();
  }

  // Paper lists only the sources that it cites.
  function beforePrint() {
    all(".period .fold").forEach(reveal);
    const printed = all(".cite a").filter((link) => !link.closest("[hidden], .earlier:not([open])"));
    const cited = new Set(printed.map((link) => link.hash.slice(1)));
    for (const source of all(".cited li")) source.classList.toggle("uncited", !cited.has(source.id));
  }

  const toolbar = document.querySelector(".toolbar");
  toolbar.hidden = false;
  toolbar.addEventListener("input", update);
  document.getElementById("clear").addEventListener("click", () => {
    showOnly(null);
    control("text").focus();
  });
  for (const each of all("[data-show]")) {
    each.addEventListener("click", () => {
      const number = each.dataset.show;
      showOnly({ number, name: document.querySelector(`.places [data-show="${number}"]`)?.textContent ?? "This position" });
      toolbar.previousElementSibling.scrollIntoView();
    });
  }
  for (const link of all(".jump a")) link.addEventListener("click", () => original(link).closest("[hidden]") && showOnly(null));
  // A citation shows its post on hovering, and leads to it on a click.
  document.addEventListener("pointerover", ({ target }) => {
    if (target.matches(".cite a")) target.title = [...original(target).children].map((part) => part.textContent).join("\n");
  });
  document.addEventListener("toggle", (event) => event.target.matches(".sources[open]") && copyPostsIn(event.target), true);
  addEventListener("beforeprint", beforePrint);
  addEventListener("afterprint", update);
  addEventListener("pageshow", () => all("input, select", toolbar).some((each) => each.value) && update()); // restored by Back
})();
