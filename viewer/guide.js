// What a newcomer needs: the aim, the legend, the rules and the keys.

import { element } from "gridwright/dom.js";
import { Grid, freshContext } from "gridwright/drawing.js";

const SWATCH_SIZE = 20;

export class Guide {
  legend = element("ul", { className: "legend" });

  /**
   * @param {import("./views.js").PageData} data
   * @param {[string, string][]} keys Each key, and what it does.
   * @param {string} hint How to play by hand. It is shown here if the screen has no room beside the buttons.
   */
  constructor({ aim, rules }, keys, hint) {
    /** @type {(title: string, content: Node) => HTMLDetailsElement} */
    const folded = (title, content) => element("details", {}, element("summary", {}, title), content);
    this.rules = folded("Rules", element("ul", {}, ...rules.map((rule) => element("li", {}, rule))));
    const keyRows = keys.flatMap(([names, job]) => [
      element("dt", {}, ...names.split(" ").flatMap((name) => [element("kbd", {}, name), " "])),
      element("dd", {}, job),
    ]);
    const keyList = folded("Keys", element("dl", {}, ...keyRows));
    keyList.className = "keys";
    this.root = element("section", { className: "card guide" }, element("p", { className: "aim" }, aim), this.legend, element("p", { className: "hint hand-hint" }, hint), this.rules, keyList);
  }

  /**
   * @param {import("./views.js").LegendEntry[]} entries
   * @param {import("./colours.js").Palette} palette
   */
  drawLegend(entries, palette) {
    const items = entries.map(([draw, meaning]) => {
      const swatch = element("canvas", { ariaHidden: "true" });
      const context = freshContext(swatch, SWATCH_SIZE, SWATCH_SIZE);
      const box = { left: 0, top: 0, width: swatch.width, height: swatch.height };
      draw(new Grid(context, box, box, 1), palette);
      return element("li", {}, swatch, meaning);
    });
    this.legend.replaceChildren(...items);
  }

  reveal() {
    this.rules.open = true;
    this.root.scrollIntoView({ block: "nearest" });
  }
}
