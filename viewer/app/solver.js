// The bar that starts and stops Gridwright's solver. It keeps the best answer found for each input.

import { byId, counted, download, recall, remember, setText } from "gridwright/dom.js";
import { Refusal, jsonLines, post } from "gridwright/app/server.js";

/**
 * @typedef {object} Found
 * @property {string} answer
 * @property {number | null} cost Null for an exact puzzle.
 * @property {number} seconds The time that its search was allowed.
 * @property {string} summary
 */

/**
 * @typedef {object} SolverUpdate One line of the server's response.
 * @property {number} share The fraction of the allowed time that has passed.
 * @property {{answer: string, cost: number, seconds: number} | null} better
 * @property {{answer: string | null, cost: number | null, summary: string} | null} end
 */

export class SolverBar {
  costNoun = byId("solver", HTMLElement).dataset.costNoun ?? "";
  button = byId("solve", HTMLButtonElement);
  seconds = byId("seconds", HTMLSelectElement);
  status = byId("solver-status", HTMLElement);
  progress = byId("progress", HTMLProgressElement);
  save = byId("save-answer", HTMLButtonElement);
  /** @type {AbortController | null} Aborting the request stops the search. */
  search = null;
  /** @type {Found | null} The best answer of all the searches on this input. */
  found = null;
  /** @type {object} The input and its size, as the server takes them. */
  problem = {};
  key = "";

  /**
   * @param {string} address
   * @param {{onSolve: () => void, onAnswer: (isFirst: boolean) => void}} listener `isFirst` marks a search's first answer.
   */
  constructor(address, listener) {
    this.address = address;
    this.listener = listener;
    this.invitation = this.status.textContent ?? "";
    this.button.onclick = ({ detail: clicks }) => {
      // The second half of a double click would undo the first.
      if (clicks > 1) return;
      if (this.search) this.search.abort();
      else listener.onSolve();
    };
    this.save.onclick = () => download("gridwright.out.txt", this.found?.answer ?? "");
    addEventListener("pagehide", () => this.search?.abort());
  }

  /**
   * Turns to an input. If it is the same input as before, a running search continues.
   * @param {string} inputKey
   * @param {object} problem
   */
  open(inputKey, problem) {
    const key = `${inputKey} solver`;
    this.problem = problem;
    if (key === this.key) return;
    this.search?.abort();
    Object.assign(this, { key, found: recall("sessionStorage", key) ?? null, search: null });
    this.rest(this.found?.summary ?? this.invitation);
  }

  /** @param {string} status */
  say(status) {
    setText(this.status, status);
  }

  /** @param {string} status */
  rest(status) {
    this.say(status);
    this.button.textContent = "Solve";
    this.progress.hidden = true;
    this.save.hidden = !this.found;
  }

  async solve() {
    const search = new AbortController();
    const seconds = Number(this.seconds.value);
    const earlier = this.found;
    this.search = search;
    this.button.textContent = "Stop";
    Object.assign(this.progress, { hidden: false, value: 0 });
    this.say("Searching…");
    /** @type {number[]} */
    const costs = [];
    let stopped = "Stopped before it had an answer.";
    let ending = "The search broke off.";
    try {
      const response = await post(this.address, { ...this.problem, seconds }, search.signal);
      for await (const line of jsonLines(response)) {
        search.signal.throwIfAborted();
        const { share, better, end } = /** @type {SolverUpdate} */ (line);
        this.progress.value = share;
        if (better) {
          costs.push(better.cost);
          const best = `${counted(better.cost, this.costNoun)} after ${better.seconds.toFixed(1)} s`;
          stopped = `Stopped at ${counted(better.cost, this.costNoun)}, found after ${better.seconds.toFixed(1)} s.`;
          this.offer({ answer: better.answer, cost: better.cost, seconds, summary: stopped }, costs.length === 1);
          this.say(`${costs.length > 5 ? "… → " : ""}${[...costs.slice(-5, -1), best].join(" → ")}.${this.noteOnKept(earlier)}`);
        }
        if (end) ending = end.summary;
        if (typeof end?.answer === "string") this.offer({ answer: end.answer, cost: end.cost, seconds, summary: end.summary }, costs.length === 0);
      }
    } catch (error) {
      ending = search.signal.aborted ? stopped : error instanceof Refusal ? error.message : "The connection to the server was lost.";
    }
    if (this.search !== search) return;
    this.search = null;
    this.rest(ending + this.noteOnKept(earlier));
  }

  /**
   * @param {Found | null} earlier The best answer before this search.
   * @returns {string}
   */
  noteOnKept(earlier) {
    if (!earlier || earlier !== this.found) return "";
    return ` The earlier answer${earlier.cost === null ? "" : `, of ${counted(earlier.cost, this.costNoun)},`} is kept.`;
  }

  /**
   * Keeps an answer, unless a better one is known.
   * @param {Found} found
   * @param {boolean} isFirst
   */
  offer(found, isFirst) {
    if ((found.cost ?? 0) <= (this.found?.cost ?? Infinity)) {
      this.found = found;
      this.save.hidden = false;
      remember("sessionStorage", this.key, found);
    }
    this.listener.onAnswer(isFirst);
  }
}
