// Keeps a page of runs up to date: it asks whether the records have changed, and takes in what has.

import { morph } from "gridwright/report/morph.js";
import { dataTables, startTables } from "gridwright/report/table.js";

const POLL_MS = 1000;
/** A pause in typing of this length asks for the figures of the new filter. */
const TYPING_MS = 150;

/** Nothing may move between a press and its click, or under an open list. */
let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true), true);
for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => setTimeout(() => (isPressed = false), 50), true);

/**
 * Parts are matched by their ids. A table keeps its sorting, filter and page.
 * @param {Element} shown
 * @param {Element} newer
 */
function takeParts(shown, newer) {
  const parts = [...newer.children];
  for (const old of [...shown.children]) if (!parts.some((part) => part.id && part.id === old.id)) old.remove();
  parts.forEach((part, index) => {
    const old = [...shown.children].find((child) => part.id && child.id === part.id);
    const table = dataTables.get(part.id);
    if (!old) shown.insertBefore(part, shown.children[index] ?? null);
    else if (table?.root === old) table.update(part);
    else if (old.querySelector(".data-table")) takeParts(old, part);
    else if (!old.querySelector("select:focus")) morph(old, part);
  });
}

/** @param {HTMLElement} main */
function follow(main) {
  let timer = setTimeout(refresh, POLL_MS);
  let latest = 0;
  main.addEventListener("tablechange", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_MS);
  });

  async function refresh() {
    const began = performance.now();
    const number = ++latest;
    if (!document.hidden) {
      const headers = { "If-None-Match": `"${main.dataset.version}"` };
      const response = await fetch(location.href, { headers, cache: "no-store" }).catch(() => null);
      const text = response && response.status !== 304 ? await response.text().catch(() => "") : "";
      if (number !== latest) return;
      const newer = new DOMParser().parseFromString(text, "text/html").querySelector("main");
      if (newer && !isPressed) {
        takeParts(main, newer);
        main.dataset.version = newer.dataset.version ?? "";
        startTables();
      }
      document.getElementById("offline")?.toggleAttribute("hidden", response !== null);
    }
    // A large run must not take the cores from the solver that is being measured.
    clearTimeout(timer);
    timer = setTimeout(refresh, Math.max(POLL_MS, 10 * (performance.now() - began)));
  }
}

const livePart = document.querySelector("main[data-version]");
if (livePart instanceof HTMLElement) follow(livePart);
