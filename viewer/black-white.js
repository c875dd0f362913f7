// Black and White: the replay, and play by hand.

import { Game } from "./black-white-rules.js";
import { counted, download, element } from "./dom.js";
import { Grid, HUES } from "./drawing.js";
import { Player } from "./player.js";

/**
 * @typedef {object} Data
 * @property {string[]} rows
 * @property {number[]} shifts
 * @property {boolean} wins
 * @property {string | null} malformed
 * @property {boolean} isOurs
 * @property {number | null} bestKnown
 */

/** The share of the stage, on each side, that takes clicks. */
const RIM = 0.06;
const WHITE_TILE = "#f2f4f8";
/** By direction, the rows and columns that a line moves by. */
const MOTIONS = [[0, 1], [0, -1], [1, 0], [-1, 0]];

class BlackWhiteView {
  /** @type {number | null} The shift that a click would make. */
  hovered = null;
  /** @type {number | null} The step at which the user took over, if they have. */
  takenOverAt = null;

  /**
   * @param {Data} data
   * @param {Player} player
   */
  constructor(data, player) {
    this.data = data;
    this.player = player;
    this.game = new Game(data.rows, data.shifts);
    this.groups = this.game.groups();
    this.history = this.game.history();
    this.undo = element("button", { id: "undo", title: "Z", onclick: () => player.go(player.step - 1) }, "Undo");
    this.redo = element("button", { id: "redo", title: "Y", onclick: () => player.go(player.step + 1, true) }, "Redo");
    this.restore = element("button", { id: "restore", onclick: () => this.backToReplay() }, "Back to replay");
    this.text = element("textarea", { id: "answer", readOnly: true, ariaLabel: "Your shifts" });
    const save = element("button", { id: "save", onclick: () => download("answer.txt", this.game.answer()) }, "Save");
    this.tools = [
      element("h2", {}, "Play by hand"),
      element("p", { className: "hint" }, "Click or tap an edge to push the held tile in there. You take over from the step shown."),
      element("div", { className: "row" }, this.undo, this.redo, save, this.restore),
      this.text,
    ];
  }

  /** @returns {number} */
  lastStep() {
    return this.game.shifts.length;
  }

  /** @returns {{title: string, values: number[]}} */
  plot() {
    return { title: "Groups over the shifts", values: this.history };
  }

  /** @param {number} shift */
  play(shift) {
    this.takenOverAt = Math.min(this.takenOverAt ?? Infinity, this.game.step);
    this.game.shifts = [...this.game.shifts.slice(0, this.game.step), shift];
    this.history = this.game.history();
    this.player.go(this.lastStep(), true);
  }

  backToReplay() {
    const step = this.takenOverAt ?? 0;
    this.game.seek(step);
    this.game.shifts = this.data.shifts;
    this.takenOverAt = null;
    this.history = this.game.history();
    this.player.go(step);
  }

  /**
   * @param {number} step
   * @returns {import("./player.js").Status}
   */
  seek(step) {
    const { game, data } = this;
    game.seek(step);
    this.groups = game.groups();
    const isByHand = this.takenOverAt !== null;
    this.undo.disabled = !isByHand || step === 0;
    this.redo.disabled = !isByHand || step === this.lastStep();
    this.restore.hidden = this.text.hidden = !isByHand;
    if (isByHand) this.text.value = game.answer();

    const shift = game.shifts[step - 1];
    /** @type {(shifts: number) => string} */
    const result = (shifts) => `${counted(shifts, "shift")} · ${game.score(shifts)}`;
    /** @type {[string, string | number][]} */
    const facts = [
      ["Last shift", step ? `${shift & 2 ? "column" : "row"} ${shift >> 2} ${["right", "left", "down", "up"][shift & 3]}` : "none"],
      ["Groups", this.groups.count],
      ["Held tile", game.held ? "white" : "black"],
      [data.isOurs ? "Solver" : "Answer", data.wins ? result(data.shifts.length) : "does not win · 0.00"],
    ];
    if (data.bestKnown !== null) facts.push(["Best known", result(data.bestKnown)]);
    if (isByHand) facts.push(["You, so far", result(step)]);
    return { headline: `${isByHand ? "Your shift" : "Shift"} ${step} of ${this.lastStep()}`, facts, ...this.verdict() };
  }

  /** @returns {boolean} whether the answer that was given is at its end */
  get isOver() {
    return this.takenOverAt === null && this.game.step === this.lastStep();
  }

  /** @returns {{verdict?: string, isGood?: boolean}} */
  verdict() {
    const { game, data, groups } = this;
    if (this.isOver && data.malformed) return { verdict: `Malformed: ${data.malformed}` };
    if (groups.count <= 1 && !game.held) {
      const lead = data.shifts.length - game.step;
      const margin = lead === 0 ? "as many as" : `${Math.abs(lead)} ${lead > 0 ? "fewer" : "more"} than`;
      const rival = this.takenOverAt !== null && data.wins ? `, ${margin} the ${data.isOurs ? "solver" : "answer"}` : "";
      return { verdict: `Won in ${counted(game.step, "shift")}${rival}. Score ${game.score(game.step)}`, isGood: true };
    }
    const faults = [groups.count > 1 && `${groups.count} groups remain`, game.held && "the held tile is white"];
    return this.isOver ? { verdict: `Lost: ${faults.filter(Boolean).join(", and ")}.` } : {};
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  onKey(event) {
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return false;
    (key === "y" || event.shiftKey ? this.redo : this.undo).click();
    return true;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} isClick
   * @returns {boolean}
   */
  onPointer(x, y, isClick) {
    const { side } = this.game;
    const [row, column] = [y, x].map((share) => Math.floor(((share - RIM) / (1 - 2 * RIM)) * side));
    /** @type {(line: number) => boolean} */
    const exists = (line) => line >= 0 && line < side;
    this.hovered = null;
    if (exists(row) && !exists(column)) this.hovered = 4 * row + Number(column > 0);
    if (exists(column) && !exists(row)) this.hovered = 4 * column + 2 + Number(row > 0);
    if (isClick && this.hovered !== null) this.play(this.hovered);
    return this.hovered !== null;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./drawing.js").Palette} palette
   * @param {number} lag
   */
  draw(context, palette, lag) {
    const { game, groups } = this;
    const { side } = game;
    const { width } = context.canvas;
    const grid = new Grid(context, RIM * width, RIM * width, (1 - 2 * RIM) * width, side);
    const rim = (RIM * width) / grid.cell;
    const shift = game.step ? game.shifts[game.step - 1] : null;
    this.drawRim(grid, rim, palette);
    grid.fill(0, 0, palette.board, side, side, 0);
    for (const lit of [this.isOver && lag === 0 ? null : shift, this.hovered]) {
      if (lit === null) continue;
      if (lit & 2) grid.fill(0, lit >> 2, palette.boardLit, side, 1, 0);
      else grid.fill(lit >> 2, 0, palette.boardLit, 1, side, 0);
    }

    const behind = lag * lag * (3 - 2 * lag);
    const [down, right] = MOTIONS[(shift ?? 0) & 3].map((motion) => -motion * behind);
    groups.firstCells.forEach((first, cell) => {
      if (first < 0) return;
      const [row, column] = [Math.floor(cell / side), cell % side];
      const moves = Number(shift !== null && (shift & 2 ? column : row) === shift >> 2);
      const colour = first === groups.largest ? WHITE_TILE : HUES[(Math.floor(first / side) + 2 * (first % side)) % HUES.length];
      grid.fill(row + moves * down, column + moves * right, colour);
    });
    if (shift !== null && game.held) {
      const [row, column] = game.entry(shift ^ 1);
      grid.fill(row + down, column + right, palette.dim);
      grid.fill(row + down + 0.08, column + right + 0.08, WHITE_TILE, 0.84, 0.84);
    }
    if (this.isOver && lag === 0 && groups.count <= 200) {
      groups.firstCells.forEach((first, cell) => {
        if (first === cell && first !== groups.largest) grid.ring(Math.floor(cell / side), cell % side, palette.alert, 1.1);
      });
    }
  }

  /**
   * The arrows that take clicks, and the held tile in the top left corner.
   * @param {Grid} grid
   * @param {number} rim in cells
   * @param {import("./drawing.js").Palette} palette
   */
  drawRim(grid, rim, palette) {
    const { side, held } = this.game;
    for (let shift = 0; shift < 4 * side; shift++) {
      const isHovered = shift === this.hovered;
      if (!isHovered && (shift >> 2) % Math.ceil(side / 50) !== 0) continue;
      const [down, right] = MOTIONS[shift & 3];
      const [row, column] = this.game.entry(shift).map((place, axis) => place - [down, right][axis] * (rim / 2 - 0.5));
      const size = rim * (isHovered ? 0.2 : Math.min(0.12, 0.3 / rim + 0.02));
      const arrow = [-1, 0, 1].map((wing) => {
        const ahead = wing === 0 ? 0.5 : -0.5;
        return [row + size * (down * ahead + right * wing), column + size * (right * ahead + down * wing)];
      });
      grid.line(arrow, isHovered ? palette.accent : `${palette.dim}90`, size * 0.45);
    }
    grid.fill(-0.84 * rim, -0.84 * rim, palette.dim, 0.68 * rim, 0.68 * rim, 0);
    grid.fill(-0.8 * rim, -0.8 * rim, held ? WHITE_TILE : palette.board, 0.6 * rim, 0.6 * rim, 0);
    grid.label(-0.5 * rim - 0.5, -0.5 * rim - 0.5, "held", held ? palette.board : WHITE_TILE, 0.21 * rim * grid.cell);
  }
}

new Player((data, player) => new BlackWhiteView(data, player));
