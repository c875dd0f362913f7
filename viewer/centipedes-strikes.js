// The list of strikes: who struck whom, where and when.

import { counted, element, iconButton } from "gridwright/dom.js";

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

/** A longer list is divided into pages. The page with the latest strike is shown, until the user turns it. */
const STRIKES_LISTED = 50;
const LATECOMERS_NAMED = 4;

export class StrikeList {
  title = element("h2", {});
  list = element("ol", { className: "strikes" });
  earlier = iconButton("left", "Earlier strikes", () => this.showPage(this.first - STRIKES_LISTED));
  later = iconButton("right", "Later strikes", () => this.showPage(this.first + STRIKES_LISTED));
  root = element("section", { className: "card" }, element("div", { className: "strikes-heading" }, this.title, this.earlier, this.later), this.list);
  /** The index of the first site that is listed. */
  first = -1;
  /** The number of sites that have formed by the step shown. */
  formed = 0;

  /**
   * @param {Site[]} sites in the order in which they form
   * @param {(centipede: number) => string} colourOf
   * @param {(site: Site) => void} reveal
   */
  constructor(sites, colourOf, reveal) {
    this.sites = sites;
    this.colourOf = colourOf;
    this.reveal = reveal;
    this.earlier.hidden = this.later.hidden = sites.length <= STRIKES_LISTED;
    if (sites.length === 0) this.root.append(element("p", { className: "hint" }, "No two of these centipedes ever meet."));
  }

  /** @param {number} formed */
  show(formed) {
    this.formed = formed;
    // One turn can make several strikes, so the strike that was clicked may not be the latest.
    const lastStep = this.sites[formed - 1]?.step;
    const listsLatest = this.sites.slice(this.first, this.first + STRIKES_LISTED).some(({ step }) => step === lastStep);
    this.showPage(this.first >= 0 && listsLatest ? this.first : Math.floor(Math.max(0, formed - 1) / STRIKES_LISTED) * STRIKES_LISTED);
  }

  /** @param {number} first The index of the page's first site. */
  showPage(first) {
    const { sites, formed } = this;
    if (first < 0 || first >= Math.max(1, sites.length)) return;
    this.earlier.ariaDisabled = `${first === 0}`;
    this.later.ariaDisabled = `${first + STRIKES_LISTED >= sites.length}`;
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
