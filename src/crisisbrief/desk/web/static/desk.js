"use strict";
// Comforts only: every page works without this script.
(() => {
  const one = (selector, root = document) => root.querySelector(selector);
  const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

  // Files may be dropped anywhere on a page that takes them.
  const chooser = one("input[type=file]");
  if (chooser) {
    const chosen = new Map(); // a second drop or choice adds to the first
    const show = () => {
      const all = new DataTransfer();
      chosen.forEach((file) => all.items.add(file));
      chooser.files = all.files;
      const clear = Object.assign(document.createElement("button"), { type: "button", textContent: "Clear" });
      clear.addEventListener("click", () => (chosen.clear(), show(), chooser.focus()));
      const names = [...chosen.values()].map((file) => file.name).join(", ");
      one("[data-chosen]").replaceChildren(...(chosen.size ? [`Chosen: ${names} `, clear] : []));
      const size = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
      chooser.setCustomValidity(size > Number(chooser.dataset.largest) ? chooser.dataset.tooLarge : "");
    };
    const add = (files) => {
      for (const file of files) chosen.set([file.name, file.size, file.lastModified].join("/"), file);
      show();
    };
    chooser.addEventListener("change", () => add([...chooser.files]));
    addEventListener("dragover", (event) => {
      event.preventDefault();
      document.body.classList.add("dragging");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dragging"));
    addEventListener("drop", (event) => {
      document.body.classList.remove("dragging");
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      add([...chooser.files, ...event.dataTransfer.files]);
      if ("send" in chooser.dataset) chooser.form.requestSubmit();
    });
  }

  // A slow form says that it is working, and is sent once.
  addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (event.target.ariaBusy === "true") return event.preventDefault();
    event.target.ariaBusy = "true";
    if (event.submitter?.matches(".primary")) event.submitter.textContent = "Working…";
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const back = one("[data-back]");
  if (back && document.referrer) {
    back.hidden = false;
    back.addEventListener("click", () => history.back());
  }

  // After a decision, the keyboard goes on from the same line, which may stand on the first page and in a list.
  addEventListener("click", ({ target }) => {
    if (target.closest(".controls")) sessionStorage.decidedIn = target.closest(".front") ? ".front" : ".period";
  });
  const anchor = location.hash.slice(1);
  const same = anchor.startsWith("line-") && one(`${sessionStorage.decidedIn ?? ""} [id^="${CSS.escape(anchor)}"]`);
  const target = same || document.getElementById(anchor);
  if (same) location.replace(`#${same.id}`);
  target?.closest("details")?.setAttribute("open", "");
  target?.focus();

  // Progress and stalled sources are kept up to date. The report itself never moves under its reader.
  async function refresh(region) {
    const reply = await fetch(region.dataset.from, { signal: AbortSignal.timeout(20000), redirect: "manual" });
    if (!reply.ok) throw reply;
    const page = parsed(await reply.text());
    const fresh = page.getElementById(region.id) ?? page.body;
    if (location.pathname.endsWith("/columns")) one(".pending", fresh)?.remove();
    for (const { id } of region.querySelectorAll("details[id][open]")) page.getElementById(id)?.setAttribute("open", "");
    if (fresh.innerHTML.trim() === region.innerHTML.trim()) return;
    const stops = () => [...region.querySelectorAll("a, button, summary")];
    const focused = stops().indexOf(document.activeElement);
    region.replaceChildren(...fresh.childNodes);
    stops()[focused]?.focus();
  }

  function why(failure) {
    const signIn = `/sign-in?after=${encodeURIComponent(location.pathname + location.search)}`;
    if (failure.type === "opaqueredirect") return `<b>You are signed out.</b> This page may be out of date. <a href="${signIn}">Sign in</a>`;
    if (failure.status === 404) return '<b>This incident has been deleted.</b> <a href="/">All incidents</a>';
    return "<b>The desk does not answer.</b> This page may be out of date.";
  }

  // Work on a lead changes only its own row, so the queue stays where it is and other rows keep what was typed.
  addEventListener("submit", async (event) => {
    const row = event.target.closest(".queue > li");
    if (!row || event.defaultPrevented) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(event.target, event.submitter));
    try {
      const reply = await fetch(event.target.action, { method: "POST", body });
      if (new URL(reply.url).pathname === "/sign-in") return location.assign(reply.url);
      const page = parsed(await reply.text());
      const fresh = page.getElementById(row.id);
      if (!fresh) throw one("[role=alert]", page)?.textContent ?? "This lead is no longer in the report.";
      row.replaceWith(fresh);
      one(event.submitter?.value ? "button[value]" : "button", fresh).focus({ preventScroll: true });
      one("#tally").replaceWith(one("#tally", page));
      const [status, made] = [one("#status"), Number(new URL(reply.url).searchParams.get("made"))];
      status.dataset.from = status.dataset.from.replace(/(?<=place=\d+\.)\d+/, (revision) => Number(revision) + made);
    } catch (failure) {
      event.target.ariaBusy = "false";
      one(".problem", row).textContent = typeof failure === "string" ? failure : "The desk does not answer. This may not be saved.";
    }
  });
  addEventListener("click", (event) => {
    if (event.target.matches("[data-again]") && one("#tally")) event.target.href = location.pathname + location.search;
  });

  async function watch(status) {
    try {
      await Promise.all([...document.querySelectorAll("[data-from]")].map(refresh));
      if (one("[data-waiting]") && one("[data-ready]")) return location.reload();
    } catch (failure) {
      const lost = `<div class="alarm"><p class="wrap">${why(failure)}</p></div>`;
      if (status.innerHTML !== lost) status.innerHTML = lost;
    }
    setTimeout(watch, one("progress") ? 700 : 4000, status);
  }
  if (one("#status")) setTimeout(watch, 700, one("#status"));
})();
