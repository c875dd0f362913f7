// The bar that starts Gridwright's solver, shows it improve and stops it.

import { counted, download, setText } from "gridwright/dom.js";
import { byId } from "gridwright/app/editor.js";
import { jsonLines, messageOf, post } from "gridwright/app/server.js";

/** @typedef {{answer: string, summary: string}} Found */
/**
 * @typedef {object} SolverNews
 * @property {number} share Of the time allowed.
 * @property {{answer: string, cost: number, seconds: number} | null} better
 * @property {{answer: string | null, summary: string} | null} end
 */

export class SolverBar {
  bar = byId("solver", HTMLElement);
  button = byId("solve", HTMLButtonElement);
  seconds = byId("seconds", HTMLSelectElement);
  status = byId("solver-status", HTMLElement);
  progress = byId("progress", HTMLProgressElement);
  save = byId("save-answer", HTMLButtonElement);
  /** @type {AbortController | null} Ending the request is what stops the search. */
  search = null;
  /** @type {Found | null} */
  found = null;
  /** @type {object} */
  question = {};

  /**
   * @param {string} address
   * @param {(isFirst: boolean) => void} onFound told whether the answer is the first of its search
   */
  constructor(address, onFound) {
    this.address = address;
    this.onFound = onFound;
    this.invitation = this.status.textContent ?? "";
    this.button.onclick = () => (this.search ? this.search.abort() : this.solve());
    this.save.onclick = () => download("answer.txt", this.found?.answer ?? "");
    addEventListener("pagehide", () => this.search?.abort());
  }

  /**
   * Turns to another input.
   * @param {object} question
   * @param {Found | null} found What was found for it before a reload.
   */
  open(question, found) {
    this.search?.abort();
    Object.assign(this, { question, found, search: null });
    this.bar.hidden = false;
    this.rest(found?.summary ?? this.invitation);
  }

  /** @param {string} status */
  rest(status) {
    setText(this.status, status);
    this.button.textContent = "Solve";
    this.progress.hidden = true;
    this.save.hidden = !this.found;
  }

  async solve() {
    const search = new AbortController();
    this.search = search;
    this.button.textContent = "Stop";
    Object.assign(this.progress, { hidden: false, value: 0 });
    setText(this.status, "Searching…");
    /** @type {number[]} */
    const costs = [];
    let best = "";
    let ending = "The search broke off.";
    try {
      const response = await post(this.address, { ...this.question, seconds: Number(this.seconds.value) }, search.signal);
      for await (const line of jsonLines(response)) {
        search.signal.throwIfAborted();
        const { share, better, end } = /** @type {SolverNews} */ (line);
        this.progress.value = share;
        if (better) {
          costs.push(better.cost);
          best = `${counted(better.cost, this.bar.dataset.costNoun ?? "")} after ${better.seconds.toFixed(1)} s`;
          setText(this.status, `${costs.length > 5 ? "… → " : ""}${[...costs.slice(-5, -1), best].join(" → ")}`);
          this.keep({ answer: better.answer, summary: `Stopped. Its best: ${best}.` }, costs.length === 1);
        }
        if (end) ending = end.summary;
        if (typeof end?.answer === "string") this.keep({ answer: end.answer, summary: end.summary }, costs.length === 0);
      }
    } catch (error) {
      ending = !search.signal.aborted ? messageOf(error) : best ? `Stopped. Its best: ${best}.` : "Stopped before it had an answer.";
    }
    if (this.search !== search) return;
    this.search = null;
    this.rest(ending);
  }

  /**
   * @param {Found} found
   * @param {boolean} isFirst
   */
  keep(found, isFirst) {
    this.found = found;
    this.save.hidden = false;
    this.onFound(isFirst);
  }
}
