// The player's one row of tabs: each answer, the best known answer, and the user's own game.

import { element } from "gridwright/dom.js";

export const OUR_TAB = "Gridwright";

/**
 * @param {import("./views.js").PageData} answer
 * @returns {string}
 */
export function tabNameOf({ isOurs }) {
  return isOurs ? OUR_TAB : "Answer";
}

export class TabRow {
  root = element("div", { className: "tabs" });
  /** @type {Map<string, HTMLButtonElement>} */
  buttons = new Map();

  /** @param {(name: string) => void} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  /**
   * A button that is already there stays in place, so that a solver's update loses no click or focus.
   * @param {string[]} names
   * @param {string} current
   */
  show(names, current) {
    for (const [name, button] of this.buttons) if (!names.includes(name)) button.remove();
    names.forEach((name, index) => {
      const button = this.buttons.get(name) ?? element("button", { onclick: () => this.onChoose(name) }, name);
      this.buttons.set(name, button);
      button.ariaPressed = `${name === current}`;
      if (this.root.children[index] !== button) this.root.insertBefore(button, this.root.children[index] ?? null);
    });
    this.root.hidden = names.length < 2;
  }
}
