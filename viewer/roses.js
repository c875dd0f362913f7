// Be Wary of Roses: a route in its four facings, ours or the user's own.

import { counted, element } from "./dom.js";
import { Grid, HEADINGS, HUES } from "./drawing.js";
import { Player } from "./player.js";

/**
 * @typedef {object} Data
 * @property {string[]} rows
 * @property {string} route
 * @property {number} cost
 * @property {number} atLeast
 * @property {number | null} given
 */

const LETTERS = "URDL";
const FACINGS = ["up", "right", "down", "left"];
const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

class RosesView {
  /** @type {string | null} The user's route, while they walk. */
  own = null;
  /** @type {{cells: number[][], trampled: number[][]}[]} By facing, up to the step sought last. */
  walks = [];
  step = 0;

  /**
   * @param {Data} data
   * @param {Player} player
   */
  constructor(data, player) {
    this.data = data;
    this.player = player;
    this.toggle = element("button", { id: "walk", onclick: () => this.setOwn(this.own === null ? "" : null) });
    this.undo = element("button", { id: "undo", title: "Backspace", onclick: () => this.setOwn((this.own ?? "").slice(0, -1)) }, "Undo");
    const arrows = [3, 0, 2, 1].map((heading) =>
      element("button", { ariaLabel: `Step ${FACINGS[heading]}`, onclick: () => this.walk(heading) }, "↑→↓←"[heading]),
    );
    this.letters = element("p", { id: "route", className: "hint" });
    this.tools = [
      element("h2", {}, "Walk your own route"),
      element("p", { className: "hint" }, "Steer on the first map with the arrow keys, until you are off it."),
      element("div", { className: "row" }, ...arrows, this.undo),
      element("div", { className: "row" }, this.toggle),
      this.letters,
    ];
  }

  /** @returns {string} */
  get route() {
    return this.own ?? this.data.route;
  }

  /** @returns {boolean} whether the step sought last is off the map */
  get isOut() {
    const [row, column] = this.walks[0].cells[this.step];
    return this.data.rows[row]?.[column] === undefined;
  }

  /** @returns {number} */
  lastStep() {
    return this.route.length;
  }

  /** @param {string | null} own */
  setOwn(own, slides = false) {
    this.own = own;
    this.player.go(own?.length ?? 0, slides);
  }

  /** @param {number} heading */
  walk(heading) {
    if (this.own === null) this.setOwn(LETTERS[heading], true);
    else if (!this.isOut) this.setOwn(this.own.slice(0, this.step) + LETTERS[heading], true);
  }

  /**
   * Left and right step through the best route, until up or down starts a walk.
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  onKey({ key }) {
    const heading = ARROW_KEYS.indexOf(key);
    if (heading >= 0 && (this.own !== null || heading % 2 === 0)) this.walk(heading);
    else if (this.own !== null && key === "Backspace") this.undo.click();
    else if (this.own !== null && key === "Escape") this.setOwn(null);
    else return false;
    return true;
  }

  /**
   * @param {number} step
   * @returns {import("./player.js").Status}
   */
  seek(step) {
    const { rows, cost, atLeast, given } = this.data;
    this.step = step;
    this.walks = FACINGS.map((_, facing) => {
      let [row, column] = [rows.length >> 1, rows.length >> 1];
      const cells = [[row, column]];
      /** @type {Map<number, number[]>} */
      const trampled = new Map();
      for (const letter of this.route.slice(0, step)) {
        const [right, down] = HEADINGS[(LETTERS.indexOf(letter) + facing) % 4];
        [row, column] = [row + down, column + right];
        cells.push([row, column]);
        if (rows[row]?.[column] === "R") trampled.set(row * rows.length + column, [row, column]);
      }
      return { cells, trampled: [...trampled.values()] };
    });
    this.toggle.textContent = this.own === null ? "Start walking" : "Show the best route";
    this.undo.disabled = !this.own;
    this.letters.textContent = `${this.own === null ? "Best" : "Your"} route: ${this.route}`;

    const worst = Math.max(...this.walks.map((walk) => walk.trampled.length));
    /** @type {[string, string | number][]} */
    const facts = [["Trampled, worst facing", worst], ["Best possible", atLeast < cost ? `${atLeast} to ${cost}, not proven` : cost]];
    if (given !== null) facts.push(["The answer says", given]);
    const status = { headline: `${this.own === null ? "Step" : "Your step"} ${step} of ${this.lastStep()}`, facts };
    if (this.own !== null) {
      const against = worst > cost ? `${worst - cost} more than the best` : "as good as the best";
      return this.isOut ? { ...status, verdict: `Out with ${counted(worst, "rose")}: ${against}.`, isGood: worst <= cost } : status;
    }
    if (given !== null && (given < atLeast || given > cost)) return { ...status, verdict: `Wrong: the answer says ${given}, and this route tramples ${cost}.` };
    return this.isOut ? { ...status, verdict: `At most ${cost} rose(s) trampled.`, isGood: true } : status;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./drawing.js").Palette} palette
   * @param {number} lag
   */
  draw(context, palette, lag) {
    const { rows } = this.data;
    const side = rows.length;
    const half = context.canvas.width / 2;
    const worst = Math.max(...this.walks.map((walk) => walk.trampled.length));
    this.walks.forEach(({ cells, trampled }, facing) => {
      const grid = new Grid(context, half * ((facing % 2) + 0.08), half * ((facing >> 1) + 0.115), half * 0.84, side);
      const isWorst = worst > 0 && trampled.length === worst;
      const edge = (2 * devicePixelRatio) / grid.cell;
      if (isWorst) grid.fill(-edge, -edge, palette.alert, side + 2 * edge, side + 2 * edge, 0);
      grid.fill(0, 0, palette.ground, side, side, 0);
      this.drawRoses(grid);

      // The last step ends just past the edge, however large the cells are.
      const beyond = Math.min(0.5, side * 0.03);
      const trail = cells.map((cell) => cell.map((place) => Math.max(-0.5 - beyond, Math.min(place, side - 0.5 + beyond))));
      const [before, after] = [trail[Math.max(0, this.step - 1)], trail[this.step]];
      const here = after.map((place, axis) => place + (before[axis] - place) * lag);
      for (const [row, column] of trampled) grid.fill(row, column, palette.ground, 1, 1, 0);
      grid.line([...trail.slice(0, -1), here], palette.accent, Math.max(Math.min(0.24, side / 50), edge));
      for (const [row, column] of trampled) grid.cross(row, column, palette.alert);
      grid.disc(side >> 1, side >> 1, palette.text, 0.4);
      if (grid.cell > 12) grid.label(side >> 1, side >> 1, "P", palette.card, grid.cell * 0.55);
      if (this.step > 0) grid.disc(here[0], here[1], palette.accent, Math.max(Math.min(0.34, side / 36), 2 * edge));
      const title = `Facing ${FACINGS[facing]}: ${trampled.length}${isWorst ? " · worst" : ""}`;
      grid.label(-0.5 - side * 0.085, (side - 1) / 2, title, isWorst ? palette.alert : palette.dim, Math.max(half * 0.045, 11 * devicePixelRatio));
    });
  }

  /** @param {Grid} grid */
  drawRoses(grid) {
    this.data.rows.forEach((letters, row) => {
      for (const { index, 0: run } of letters.matchAll(grid.cell < 6 ? /R+/g : /R/g)) {
        if (grid.cell < 6) {
          grid.fill(row, index, `${HUES[3]}90`, 1, run.length, 0);
        } else {
          grid.disc(row, index, `${HUES[3]}a0`, 0.36);
          grid.disc(row, index, HUES[3], 0.17);
        }
      }
    });
  }
}

new Player((data, player) => new RosesView(data, player));
