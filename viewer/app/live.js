// Keeps a page of runs up to date: it asks whether the records have changed, and takes in what has.

import { morphChildren } from "gridwright/report/morph.js";
import { startTables } from "gridwright/report/table.js";

const POLL_MS = 1000;
/** A pause in typing of this length asks for the figures of the new filter. */
const TYPING_MS = 150;

/** Nothing may move between a press and its click. */
let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true), true);
for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => setTimeout(() => (isPressed = false), 50), true);

/** @param {HTMLElement} main */
function follow(main) {
  let timer = setTimeout(refresh, POLL_MS);
  let latest = 0;
  addEventListener("addresschange", () => {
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
        morphChildren(main, [...newer.childNodes]);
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
