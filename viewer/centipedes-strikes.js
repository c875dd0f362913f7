// The list of strikes: who struck whom, where and when.

import { counted, element } from "gridwright/dom.js";

/**
 * @typedef {object} Site
 * @property {number} x
 * @property {number} y
 * @property {number} time
 * @property {number} step
 * @property {number} round
 * @property {number} segments that it holds in the end
 * @property {number[]} centipedes the one struck, the one that struck it, and those that came later
 */

/** A longer list is shown a part at a time, the one with the latest strike. */
const STRIKES_LISTED = 50;
const LATECOMERS_NAMED = 4;

export class StrikeList {
  title = element("h2", {});
  list = element("ol", { className: "strikes" });
  root = element("section", { className: "card" }, this.title, this.list);
  /** The index of the first site listed. */
  first = -1;

  /**
   * @param {Site[]} sites in the order in which they form
   * @param {(centipede: number) => string} colourOf
   * @param {(site: Site) => void} reveal
   */
  constructor(sites, colourOf, reveal) {
    this.sites = sites;
    this.colourOf = colourOf;
    this.reveal = reveal;
    if (sites.length === 0) this.root.append(element("p", { className: "hint" }, "No two of these centipedes ever meet."));
  }

  /** @param {number} formed how many sites there are by now */
  show(formed) {
    const { sites } = this;
    const first = Math.floor(Math.max(0, formed - 1) / STRIKES_LISTED) * STRIKES_LISTED;
    if (first !== this.first) {
      const listed = sites.slice(first, first + STRIKES_LISTED);
      this.first = first;
      this.list.replaceChildren(...listed.map((site) => element("li", {}, this.tell(site))));
      this.title.textContent = sites.length > STRIKES_LISTED ? `Strikes ${first + 1} to ${first + listed.length} of ${sites.length}` : counted(sites.length, "strike");
    }
    this.list.querySelectorAll("button").forEach((button, index) => {
      button.className = first + index >= formed ? "later" : first + index === formed - 1 ? "latest" : "";
    });
  }

  /**
   * @param {Site} site
   * @returns {HTMLButtonElement}
   */
  tell(site) {
    const { x, y, round, segments, centipedes: [struck, striker, ...latecomers] } = site;
    /** @type {(centipede: number) => HTMLElement} */
    const chip = (centipede) => {
      const made = element("span", { className: "chip" }, `${centipede}`);
      made.style.background = this.colourOf(centipede);
      return made;
    };
    const named = latecomers.slice(0, LATECOMERS_NAMED).join(", ") + (latecomers.length > LATECOMERS_NAMED ? " and more" : "");
    const more = element("span", { className: "hint" }, `round ${round}, ${segments} segments${named && `, some from ${named}`}`);
    return element("button", { onclick: () => this.reveal(site) }, chip(striker), " strikes ", chip(struck), ` at (${x}, ${y}) `, more);
  }
}
