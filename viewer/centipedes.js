// Centipede Collisions. The page simulates nothing: it is told when each segment halts.
// Time counts turns from 0, idle ones included, so centipede c moves at c, c + count, and so on.

import { counted, element } from "./dom.js";
import { Grid, HEADINGS, HUES } from "./drawing.js";
import { Player } from "./player.js";

/**
 * @typedef {object} Data
 * @property {number} size
 * @property {{direction: number, x: number, y: number, halts: number[]}[]} centipedes
 * @property {[number, number][] | null} given
 */

/** @typedef {{x: number, y: number, arrivals: {time: number, centipede: number}[]}} Site */

const MOST_TOLD = 200;

class CentipedesView {
  /** The last turn played; -1 before the first. */
  time = -1;
  isOver = false;
  /** @type {number[]} When each segment that leaves the board does so. */
  falls = [];

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.count = data.centipedes.length;
    /** @type {Map<number, Site>} */
    const sites = new Map();
    /** For each centipede, the rounds in which it moves. */
    this.lives = data.centipedes.map(({ halts }, centipede) => {
      halts.forEach((time, segment) => {
        const [x, y] = this.place(centipede, segment, this.moves(centipede, time));
        if (Math.min(x, y) < 0 || Math.max(x, y) >= data.size) return void this.falls.push(time);
        const site = sites.get(y * data.size + x) ?? { x, y, arrivals: [] };
        sites.set(y * data.size + x, site);
        site.arrivals.push({ time, centipede });
      });
      return this.moves(centipede, Math.max(...halts));
    });
    for (const site of sites.values()) site.arrivals.sort((a, b) => a.time - b.time);
    this.sites = [...sites.values()].sort((a, b) => a.arrivals[0].time - b.arrivals[0].time);
    const given = new Set(data.given?.map(([x, y]) => y * data.size + x));
    this.missed = data.given ? this.sites.filter(({ x, y }) => !given.has(y * data.size + x)) : [];
    this.invented = (data.given ?? []).filter(([x, y]) => !sites.has(y * data.size + x));
    this.story = element("ol", { id: "story" });
    this.tools = [element("h2", {}, "Collision sites"), this.story];
    /** The turns that are played in each round. */
    this.turns = Array.from({ length: Math.max(...this.lives) }, (_, round) => this.lives.filter((life) => life > round).length);
  }

  /**
   * @param {number} centipede
   * @param {number} time
   * @returns {number} the moves that it has made by the end of that turn
   */
  moves(centipede, time) {
    return Math.floor((time - centipede) / this.count) + 1;
  }

  /**
   * @param {number} centipede
   * @param {number} segment
   * @param {number} moves
   * @returns {[number, number]} x and y
   */
  place(centipede, segment, moves) {
    const { direction, x, y } = this.data.centipedes[centipede];
    const [right, down] = HEADINGS[direction];
    return [x + right * (moves - segment), y - down * (moves - segment)];
  }

  /** @returns {number} */
  lastStep() {
    return this.turns.reduce((sum, turns) => sum + turns, 0);
  }

  /**
   * @param {number} step
   * @returns {import("./player.js").Status}
   */
  seek(step) {
    let [round, rest] = [0, step];
    while (rest > this.turns[round]) rest -= this.turns[round++];
    const mover = this.lives.findIndex((life) => life > round && --rest === 0);
    this.time = step === 0 ? -1 : round * this.count + mover;
    this.isOver = step === this.lastStep();

    const formed = this.sites.filter((site) => site.arrivals[0].time <= this.time);
    const arrived = formed.map((site) => site.arrivals.filter(({ time }) => time <= this.time));
    const stopped = arrived.reduce((sum, arrivals) => sum + arrivals.length, 0);
    const fallen = this.falls.filter((time) => time <= this.time).length;
    const told = formed.slice(0, MOST_TOLD).map(({ x, y }, index) => {
      const met = [...new Set(arrived[index].map(({ centipede }) => centipede))].join(", ");
      return `Round ${Math.floor(arrived[index][0].time / this.count) + 1} at (${x}, ${y}): ${counted(arrived[index].length, "segment")} of ${met}`;
    });
    if (formed.length !== told.length || formed.length === 0) told.push(formed.length ? `and ${formed.length - told.length} more` : "None so far.");
    this.story.replaceChildren(...told.map((line) => element("li", {}, line)));

    const segments = this.data.centipedes.reduce((sum, { halts }) => sum + halts.length, 0);
    /** @type {import("./player.js").Status} */
    const status = {
      headline: `Turn ${step} of ${this.lastStep()}`,
      facts: [
        ["Round", step ? round + 1 : "not begun"],
        ["Just moved", step ? `centipede ${mover}` : "none"],
        ["Marching", segments - stopped - fallen],
        ["Stopped", `${stopped} in ${counted(formed.length, "site")}`],
        ["Fell off", fallen],
      ],
    };
    if (!this.isOver || !this.data.given) return status;
    if (this.missed.length + this.invented.length === 0) return { ...status, verdict: "The answer is right.", isGood: true };
    return { ...status, verdict: `Wrong: the answer misses ${counted(this.missed.length, "site")} (ringed) and marks ${this.invented.length} too many (?).` };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./drawing.js").Palette} palette
   * @param {number} lag
   */
  draw(context, palette, lag) {
    const { size, centipedes } = this.data;
    const { width } = context.canvas;
    const grid = new Grid(context, width * 0.06, width * 0.02, width * 0.92, size);
    const top = size - 1;
    grid.fill(0, 0, palette.ground, size, size, 0);
    const every = [1, 5, 10, 50].find((lines) => lines * grid.cell > width / 20) ?? 100;
    const [offset, font] = [0.5 + size * 0.03, Math.max(width * 0.017, 9 * devicePixelRatio)];
    for (let line = 0; line < size; line++) {
      if (line > 0 && grid.cell >= 6) {
        grid.line([[line - 0.5, -0.5], [line - 0.5, top + 0.5]], palette.rule, 0);
        grid.line([[-0.5, line - 0.5], [top + 0.5, line - 0.5]], palette.rule, 0);
      }
      if (line % every > 0) continue;
      grid.label(top - line, -offset, `${line}`, palette.dim, font);
      grid.label(top + offset, line, `${line}`, palette.dim, font);
    }

    // While a turn is under way, the board is as it was before, but for the one that slides.
    const settled = lag > 0 ? this.time - 1 : this.time;
    centipedes.forEach(({ direction, halts }, centipede) => {
      const moves = this.moves(centipede, this.time) - (this.time % this.count === centipede ? lag : 0);
      const [right, down] = HEADINGS[direction];
      const colour = HUES[centipede % HUES.length];
      halts.forEach((halt, segment) => {
        if (halt <= settled) return;
        const [column, y] = this.place(centipede, segment, moves);
        const row = top - y;
        if (grid.cell < 6) return grid.fill(row, column, colour);
        if (segment === 0 || halts[segment - 1] <= settled) {
          const beak = [-1, 0, 1].map((wing) => [row + (wing ? 0.3 * (down + right * wing) : 0.62 * down), column + (wing ? 0.3 * (right + down * wing) : 0.62 * right)]);
          grid.line(beak, palette.text, 0.12);
        }
        grid.disc(row, column, colour, 0.47);
        if (grid.cell >= 10) grid.label(row, column, `${centipede}`, "#10141c", grid.cell * (centipede < 10 ? 0.62 : 1 / `${centipede}`.length));
      });
    });
    for (const { x, y, arrivals } of this.sites) {
      if (arrivals[0].time > settled) break;
      grid.fill(top - y, x, palette.alert, 1, 1, 0);
      if (grid.cell >= 6) grid.cross(top - y, x, palette.card, 0.22);
    }
    if (!this.isOver || lag > 0) return;
    for (const { x, y } of this.missed) grid.ring(top - y, x, palette.accent, 1);
    for (const [x, y] of this.invented) grid.label(top - y, x, "?", palette.accent, Math.max(grid.cell * 1.1, font));
  }
}

new Player((data) => new CentipedesView(data));
