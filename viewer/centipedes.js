// Centipede Collisions. The page simulates nothing: `centipedes/positions.rs` tells it where each piece ends.
// Time counts turns from 1, idle ones included, so centipede c moves at c + 1, c + 1 + count, and so on.

import { StrikeList } from "gridwright/centipedes-strikes.js";
import { HUES, PALETTES } from "gridwright/colours.js";
import { counted } from "gridwright/dom.js";
import { HEADINGS, bitmapOf } from "gridwright/drawing.js";
import { VIEWS } from "gridwright/views.js";

/**
 * @typedef {[first: number, length: number, reach: number, struckAt: number | null]} Piece
 *   Segments that all end in the cell `reach` ahead of where the head began. The first may be struck there.
 */

/**
 * @typedef {object} SetData
 * @property {number} side
 * @property {{direction: number, x: number, y: number, hue: number, moves: number, pieces: Piece[]}[]} centipedes
 * @property {import("./centipedes-strikes.js").Site[]} sites
 * @property {number[]} stepsByRound the steps played before each round, and in all
 * @property {number[]} missed cells, row by row from the top, that the answer should have marked
 * @property {number[]} invented cells that the answer should not have marked
 * @property {number | null} unreadable the cell for which the answer has neither X nor a dot
 */

/** @typedef {import("./drawing.js").Grid} SetGrid */
/** @typedef {import("./colours.js").Palette} SetPalette */

/** If more cells than this are wrong, they are tinted, and only the first gets a ring. */
const MAX_RINGED = 2000;

/**
 * @param {SetGrid} grid
 * @param {number} row
 * @param {number} column
 * @param {SetPalette} palette
 */
function drawSite(grid, row, column, palette) {
  // At a few pixels a square looks like a disc, and thousands of squares are far quicker to draw.
  const span = Math.max(1.2, (3 * devicePixelRatio) / grid.cell);
  if (grid.cell < 3 * devicePixelRatio) return grid.fill(row + (1 - span) / 2, column + (1 - span) / 2, palette.alert, span, span);
  if (!grid.isDetailed) return grid.disc(row, column, palette.alert, span / 2);
  grid.fill(row, column, palette.alert, 1, 1, 0);
  grid.cross(row, column, palette.card, 0.22);
}

/**
 * @param {SetGrid} grid
 * @param {number} row
 * @param {number} column
 * @param {number} direction
 * @param {string} colour
 */
function drawBeak(grid, row, column, direction, colour) {
  const [right, down] = HEADINGS[direction];
  const points = [-1, 0, 1].map((wing) => (wing ? [row + 0.32 * (down + right * wing), column + 0.32 * (right + down * wing)] : [row + 0.64 * down, column + 0.64 * right]));
  grid.line(points, colour, 0.11);
}

/**
 * @param {SetGrid} grid
 * @param {number} row
 * @param {number} column
 * @param {string} sign
 * @param {SetPalette} palette
 */
function drawSign(grid, row, column, sign, palette) {
  const radius = Math.min(Math.max(0.36, (6 * devicePixelRatio) / grid.cell), (9 * devicePixelRatio) / grid.cell);
  grid.disc(row, column, sign === "?" ? palette.accent : palette.alert, radius);
  grid.label(grid.centre(row, column), sign, palette.card, 1.6 * radius * grid.cell);
}

class CentipedesView {
  /** The time of the last turn that was played. */
  time = 0;
  /** @type {HTMLCanvasElement | undefined} */
  mistakeBitmap;

  /**
   * @param {SetData} data
   * @param {import("./views.js").Context} context
   */
  constructor(data, context) {
    const { side, centipedes, sites, stepsByRound, missed, invented, unreadable } = data;
    const length = stepsByRound[stepsByRound.length - 1];
    this.data = data;
    /** @type {import("./views.js").Board} */
    this.board = { side, panels: 1, hasRim: false, countsRowsUpward: true };
    /** The centipedes' numbers, with those of one colour together, since a change of colour is slow. */
    this.drawingOrder = [...centipedes.keys()].sort((a, b) => centipedes[a].hue - centipedes[b].hue);
    /** For each centipede's pieces, whether they stop on the board. */
    this.stopsOnBoard = centipedes.map(({ pieces }, centipede) => pieces.map((piece) => this.cellOf(centipede, piece[2]).every((line) => line >= 0 && line < side)));
    this.tracks = [{ name: context.name, moves: [], length }];
    this.strikes = new StrikeList(sites, (centipede) => HUES[centipedes[centipede].hue], ({ step, x, y }) => context.reveal(step, [side - 1 - y, x]));
    this.card = this.strikes.root;
    /** @type {import("./views.js").LegendEntry[]} */
    this.legend = [
      [(grid) => this.drawSegment(grid, 0, 0, 0), "segment"],
      [(grid, palette) => drawBeak(grid, 0, -0.45, 1, palette.text), "its direction"],
      [(grid, palette) => drawSite(grid, 0, 0, palette), "collision site"],
    ];
    if (missed.length > 0) this.legend.push([(grid, palette) => drawSign(grid, 0, 0, "!", palette), "site missed"]);
    if (invented.length > 0) this.legend.push([(grid, palette) => drawSign(grid, 0, 0, "?", palette), "marked, no site"]);
    if (unreadable !== null) this.legend.push([(grid, palette) => drawSign(grid, 0, 0, "#", palette), "neither X nor ."]);
    /** The cell that the verdict names. */
    this.firstMistake = Math.min(missed[0] ?? Infinity, invented[0] ?? Infinity, unreadable ?? Infinity);
    if (this.firstMistake < Infinity) {
      /** @type {[number, number]} */
      const cell = [Math.floor(this.firstMistake / side), this.firstMistake % side];
      this.fault = { step: sites.find(({ x, y }) => x === cell[1] && side - 1 - y === cell[0])?.step ?? length, cell };
    }
  }

  /**
   * @param {number} centipede
   * @param {number} time
   * @returns {number} the moves that it has made by then, if it is still marching
   */
  movesBy(centipede, time) {
    return Math.ceil((time - centipede) / this.data.centipedes.length);
  }

  /**
   * @param {number} centipede
   * @param {Piece} piece
   * @param {number} time
   * @returns {number} how many of its segments have stopped or fallen by then
   */
  halted(centipede, [first, length, reach, struckAt], time) {
    if (struckAt !== null && time < struckAt) return 0;
    return Math.max(0, Math.min(this.movesBy(centipede, time) - reach - first + 1, length));
  }

  /**
   * @param {number} centipede
   * @param {number} ahead of where its head began
   * @returns {[number, number]} a row from the top and a column
   */
  cellOf(centipede, ahead) {
    const { direction, x, y } = this.data.centipedes[centipede];
    const [right, down] = HEADINGS[direction];
    return [this.data.side - 1 - y + down * ahead, x + right * ahead];
  }

  /**
   * @param {import("./views.js").Track} track
   * @param {number} step
   * @returns {import("./views.js").Status}
   */
  seek(track, step) {
    const { centipedes, sites, stepsByRound } = this.data;
    const round = stepsByRound.findIndex((steps) => steps >= step);
    let turns = step - stepsByRound[round - 1];
    const mover = centipedes.findIndex(({ moves }) => moves >= round && --turns === 0);
    this.time = step === 0 ? 0 : (round - 1) * centipedes.length + mover + 1;

    const segments = { marching: 0, stopped: 0, fallen: 0 };
    centipedes.forEach(({ pieces }, centipede) => {
      pieces.forEach((piece, index) => {
        const halted = this.halted(centipede, piece, this.time);
        if (this.stopsOnBoard[centipede][index]) segments.stopped += halted;
        else segments.fallen += halted;
        segments.marching += piece[1] - halted;
      });
    });
    const formed = sites.filter((site) => site.time <= this.time);
    this.strikes.show(formed.length);
    const latest = formed.at(-1);
    const strike = latest?.step === step && `${latest.centipedes[1]} strikes ${latest.centipedes[0]} at (${latest.x}, ${latest.y})`;
    return {
      headline: `Turn ${step} of ${track.length}`,
      state: step === 0 ? "The start" : `Round ${round}: centipede ${strike || `${mover} moves`}`,
      facts: [["Segments marching", segments.marching], ["Stopped", `${segments.stopped} in ${counted(formed.length, "site")}`], ["Fell off", segments.fallen]],
    };
  }

  /** @param {import("./views.js").Scene} scene */
  draw({ grids: [grid], palette, lag }) {
    const { side, sites } = this.data;
    // During a turn's animation, only the sliding centipede differs from the board before the turn.
    const settled = lag > 0 ? this.time - 1 : this.time;
    grid.clear(palette.ground);
    grid.clipped(() => {
      if (grid.isDetailed) {
        for (let row = grid.rows[0] + 1; row < grid.rows[1]; row++) grid.fill(row, 0, palette.line, 0, side, 0);
        for (let column = grid.columns[0] + 1; column < grid.columns[1]; column++) grid.fill(0, column, palette.line, side, 0, 0);
      }
      for (const centipede of this.drawingOrder) this.drawCentipede(grid, centipede, settled, lag, palette);
      for (const { x, y, time } of sites) {
        if (time <= settled && grid.shows(side - 1 - y, x)) drawSite(grid, side - 1 - y, x, palette);
      }
    });
    grid.clipped(() => this.drawMistakes(grid, palette), 12 * devicePixelRatio);
  }

  /**
   * @param {SetGrid} grid
   * @param {number} centipede
   * @param {number} settled the time up to which segments have halted
   * @param {number} lag
   * @param {SetPalette} palette
   */
  drawCentipede(grid, centipede, settled, lag, palette) {
    const { centipedes } = this.data;
    const { direction, hue, pieces } = centipedes[centipede];
    const moves = this.movesBy(centipede, this.time) - ((this.time - 1) % centipedes.length === centipede ? lag : 0);
    let lastDrawn = -2;
    for (const piece of pieces) {
      const first = piece[0] + this.halted(centipede, piece, settled);
      const last = piece[0] + piece[1] - 1;
      if (first > last) continue;
      const head = this.cellOf(centipede, moves - first);
      const tail = this.cellOf(centipede, moves - last);
      if (grid.isDetailed) {
        if (lastDrawn !== first - 1 && grid.shows(...head)) drawBeak(grid, ...head, direction, palette.text);
        for (let segment = first; segment <= last; segment++) {
          const cell = this.cellOf(centipede, moves - segment);
          if (grid.shows(...cell)) this.drawSegment(grid, ...cell, centipede);
        }
      } else {
        grid.fill(Math.min(head[0], tail[0]), Math.min(head[1], tail[1]), HUES[hue], Math.abs(head[0] - tail[0]) + 1, Math.abs(head[1] - tail[1]) + 1);
      }
      lastDrawn = last;
    }
  }

  /**
   * @param {SetGrid} grid
   * @param {number} row
   * @param {number} column
   * @param {number} centipede
   */
  drawSegment(grid, row, column, centipede) {
    grid.disc(row, column, HUES[this.data.centipedes[centipede].hue], 0.47);
    const size = grid.cell * Math.min(0.66, 1.15 / `${centipede}`.length);
    if (size >= 6 * devicePixelRatio) grid.label(grid.centre(row, column), `${centipede}`, PALETTES.dark["on-hue"], size);
  }

  /**
   * Marks the cells that the answer gets wrong. They are marked at every step.
   * @param {SetGrid} grid
   * @param {SetPalette} palette
   */
  drawMistakes(grid, palette) {
    const { side, missed, invented, unreadable } = this.data;
    const isCrowded = missed.length + invented.length > MAX_RINGED;
    if (isCrowded) {
      if (!this.mistakeBitmap) {
        const colours = new Int8Array(side * side).fill(-1);
        [missed, invented].forEach((cells, colour) => cells.forEach((cell) => (colours[cell] = colour)));
        this.mistakeBitmap = bitmapOf(side, [palette.alert, palette.accent], (cell) => colours[cell]);
      }
      grid.context.globalAlpha = 0.6;
      grid.clipped(() => this.mistakeBitmap && grid.paste(this.mistakeBitmap));
      grid.context.globalAlpha = 1;
    }
    const radius = Math.max(0.8, (10 * devicePixelRatio) / grid.cell);
    [missed, invented, unreadable === null ? [] : [unreadable]].forEach((cells, kind) => {
      for (const cell of isCrowded ? cells.slice(0, 1).filter((first) => first === this.firstMistake) : cells) {
        const row = Math.floor(cell / side);
        if (!grid.shows(row, cell % side)) continue;
        grid.ring(row, cell % side, kind === 1 ? palette.accent : palette.alert, radius);
        drawSign(grid, row, cell % side, "!?#"[kind], palette);
      }
    });
  }
}

VIEWS.set("centipedes", (data, context) => new CentipedesView(data, context));
