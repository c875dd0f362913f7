// The form that generates an input. Submitting it loads a new page.

import { byId, recall, remember } from "gridwright/dom.js";

/**
 * @typedef {object} Handover What the new page takes over from the old one.
 * @property {import("./text-box.js").Content} answer An answer that may be meant for the new input.
 * @property {string} seconds The time that is chosen for the solver.
 * @property {boolean} solves Whether to start the solver.
 */

const HANDOVER_KEY = `${location.pathname} handover`;

export class SeedForm {
  form = byId("seed", HTMLFormElement);
  /** The fields that describe the input that is shown. */
  shownFields = this.fields;
  /** When a field was last changed, on the clock of `performance.now`. */
  changedAt = 0;
  /** @type {Handover | null} */
  handover = /** @type {Handover | undefined} */ (recall("sessionStorage", HANDOVER_KEY)) ?? null;

  /** @param {() => Omit<Handover, "solves">} collect */
  constructor(collect) {
    this.collect = collect;
    remember("sessionStorage", HANDOVER_KEY, null);
    this.form.oninput = () => (this.changedAt = performance.now());
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.generate(false);
    };
  }

  /** @returns {string} */
  get fields() {
    return JSON.stringify([...new FormData(this.form)]);
  }

  /** @returns {boolean} */
  get isChanged() {
    return this.fields !== this.shownFields;
  }

  /** @param {boolean} solves */
  generate(solves) {
    remember("sessionStorage", HANDOVER_KEY, { ...this.collect(), solves });
    this.form.submit();
  }

  /** @param {boolean} isGenerated Whether the input that is now shown is the one that came with the page. */
  markShown(isGenerated) {
    this.form.reset();
    if (!isGenerated) for (const field of this.form.querySelectorAll("input")) field.value = "";
    this.shownFields = this.fields;
  }
}
