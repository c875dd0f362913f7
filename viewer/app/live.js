// Keeps a page of runs up to date: asks whether its records have changed, and takes in what has.

import { dataTables, startTables } from "gridwright/report/table.js";

const POLL_MS = 1000;

/**
 * Parts are matched by their ids. A table keeps its sorting, filter and page.
 * @param {HTMLElement} main
 * @param {HTMLElement} newer
 */
function takeNewer(main, newer) {
  /** @type {(parent: HTMLElement) => string} */
  const outline = (parent) => [...parent.children].map((part) => part.id).join();
  if (outline(main) === outline(newer)) {
    [...newer.children].forEach((part, index) => {
      const shown = main.children[index];
      const table = dataTables.get(part.id);
      if (table) table.update(part);
      else if (!shown.isEqualNode(part) && !shown.matches("form:focus-within")) shown.replaceWith(part);
    });
  } else {
    main.replaceChildren(...newer.children);
  }
  main.dataset.version = newer.dataset.version ?? "";
  startTables();
}

/** @param {HTMLElement} main */
async function followRecords(main) {
  const began = performance.now();
  if (!document.hidden) {
    const response = await fetch(location.href, { headers: { "If-None-Match": `"${main.dataset.version}"` }, cache: "no-store" }).catch(() => null);
    const text = response && response.status !== 304 ? await response.text().catch(() => "") : "";
    const newer = new DOMParser().parseFromString(text, "text/html").querySelector("main");
    if (newer) takeNewer(main, newer);
    document.getElementById("offline")?.toggleAttribute("hidden", response !== null);
  }
  // A large run must not take the cores from the solver that is being measured.
  setTimeout(() => followRecords(main), Math.max(POLL_MS, 10 * (performance.now() - began)));
}

const livePart = document.querySelector("main[data-version]");
if (livePart instanceof HTMLElement) setTimeout(() => followRecords(livePart), POLL_MS);
