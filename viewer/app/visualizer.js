// Hands a case to the contest's visualiser, which stays hidden until it shows that case.

import { element, setText } from "gridwright/dom.js";

/** @typedef {{input: string, output: string, name: string}} Case */

/**
 * @typedef {object} News What `visualizer-bridge.js` reports from inside the frame.
 * @property {true} [wantsCase]
 * @property {keyof typeof STATES} [state]
 * @property {string} [missing] The address of a file that is not saved with the page.
 * @property {string} [blocked] An address outside the sandbox.
 * @property {string} [error] The message of an error in the page's scripts.
 * @property {number[]} [size] The width and the height that the page needs, or 0 for one that suffices.
 */

const STATES = {
  loading: "Loading this case…",
  drawn: "",
  silent: "The case is in its fields, but the visualiser has not drawn it.",
  refused: "The visualiser does not keep the case in its fields.",
  fieldless: "The visualiser has no fields called input and output, so the case cannot be loaded into it.",
};
/** In CSS pixels. A larger page scrolls inside its frame. */
const MAX_SIDE = 4000;

class Visualizer {
  /** @type {keyof typeof STATES} */
  state = "loading";
  /** @type {Set<string>} The names of the files. */
  missing = new Set();
  /** @type {Set<string>} */
  blocked = new Set();
  error = "";
  size = [0, 150];

  /** @param {HTMLElement} part */
  constructor(part) {
    this.part = part;
    this.status = part.querySelector("p") ?? element("p", {});
    this.frame = part.querySelector("iframe") ?? element("iframe", {});
    addEventListener("message", ({ source, data }) => source === this.frame.contentWindow && this.hear(data));
    addEventListener("resize", () => this.fit());
    // The frame loads only now, so that none of its messages is missed.
    this.frame.src = this.frame.dataset.src ?? "";
  }

  /** @param {News} news */
  hear({ wantsCase, state, missing, blocked, error, size }) {
    if (wantsCase) this.sendCase();
    if (state && state in STATES) this.state = state;
    if (missing) this.missing.add(decodeURIComponent(new URL(missing).pathname.replace(/.*\//, "")).replace(/\.download$/, ""));
    if (blocked) this.blocked.add(blocked);
    this.error ||= error ?? "";
    if (size) {
      this.size = this.size.map((length, axis) => Math.min(Math.max(length, size[axis]), MAX_SIDE));
      this.fit();
    }
    this.showStatus();
  }

  async sendCase() {
    /** @type {(file: string) => Promise<string>} */
    const read = async (file) => {
      const response = await fetch(`${this.part.dataset.case}/${file}`).catch(() => null);
      if (!response?.ok) throw new Error(`The case's ${file} cannot be read.`);
      return response.text();
    };
    try {
      const [input, output] = await Promise.all([read("input"), read("output")]);
      this.frame.contentWindow?.postMessage({ input, output, name: this.part.dataset.name }, "*");
    } catch (error) {
      this.status.replaceWith(element("p", { className: "banner unsure" }, error instanceof Error ? error.message : ""));
    }
  }

  showStatus() {
    const { state, error } = this;
    const missing = [...this.missing];
    // Without its code, whatever the visualiser says of the answer is false.
    const isBroken = missing.some((name) => name.endsWith(".wasm")) || (state !== "drawn" && missing.some((name) => /\.m?js$/.test(name)));
    const faults = [
      missing.length > 0 && `Missing: ${missing.join(", ")}. Save ${missing.length > 1 ? "them" : "it"} beside the visualiser's page, and reload.`,
      this.blocked.size > 0 && `The visualiser has no network, so it cannot load ${[...this.blocked].join(", ")}.`,
      !isBroken && state !== "loading" && STATES[state],
      !isBroken && state !== "loading" && state !== "drawn" && error && `Its script failed: ${error}`,
    ].filter(Boolean);
    setText(this.status, faults.join(" ") || STATES[state]);
    Object.assign(this.status, { className: `banner ${faults.length > 0 ? "unsure" : "plain"}`, hidden: this.status.textContent === "" });
    // A silent visualiser may only be waiting for the user to press a button.
    this.part.classList.toggle("loaded", !isBroken && (state === "drawn" || (state === "silent" && !error)));
  }

  /** A page that is wider than the screen is scaled down. */
  fit() {
    const holder = this.frame.parentElement;
    if (!holder) return;
    const [width, height] = [Math.max(this.size[0], holder.clientWidth), this.size[1]];
    const scale = holder.clientWidth / width;
    Object.assign(this.frame.style, { width: `${width}px`, height: `${height}px`, scale: `${scale}` });
    holder.style.height = `${height * scale}px`;
  }
}

const part = document.getElementById("visualizer");
if (part) new Visualizer(part);
