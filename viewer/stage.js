// The canvas: where the boards lie on it, their axis numbers, and zoom and pan.

import { element } from "gridwright/dom.js";
import { Grid, freshContext } from "gridwright/drawing.js";

/** The size of a cell at the closest zoom, in CSS pixels. */
const CLOSEST_CELL = 56;
/** The size to which Show enlarges a cell that is too small to see, in CSS pixels. */
const CLEAR_CELL = 12;
/** One press of a zoom button or key zooms by this factor. */
export const ZOOM_FACTOR = 1.6;

/**
 * @param {[number, number]} offset across and down
 * @param {number} quarters clockwise
 * @returns {[number, number]}
 */
export function turned([across, down], quarters) {
  return quarters % 4 === 0 ? [across, down] : turned([-down, across], quarters - 1);
}

/**
 * @param {number} x The centre. All four parameters are in CSS pixels.
 * @param {number} y
 * @param {number} across
 * @param {number} down
 * @returns {import("./drawing.js").Box} in device pixels
 */
function boxAround(x, y, across, down) {
  const [left, top, width, height] = [x - across / 2, y - down / 2, across, down].map((length) => Math.round(length * devicePixelRatio));
  return { left, top, width, height };
}

/**
 * @param {import("./drawing.js").Box} first
 * @param {import("./drawing.js").Box} second
 * @returns {import("./drawing.js").Box}
 */
function overlap(first, second) {
  const left = Math.max(first.left, second.left);
  const top = Math.max(first.top, second.top);
  const right = Math.min(first.left + first.width, second.left + second.width);
  const bottom = Math.min(first.top + first.height, second.top + second.height);
  return { left, top, width: right - left, height: bottom - top };
}

export class Stage {
  canvas = element("canvas", { className: "stage", tabIndex: 0, role: "img" });
  /** @type {import("./views.js").Board} */
  board = { side: 1, panels: 1, hasRim: false, countsRowsUpward: false };
  zoom = 1;
  /** @type {[number, number]} The offset from the board's centre to the centre of the view, in cells. */
  offset = [0, 0];
  /** @type {Grid[]} The panels, as `layOut` placed them. */
  grids = [];
  /** @type {number[][]} The centre of each panel's area, in CSS pixels. */
  middles = [];
  /** The size of a cell at a zoom of 1, in CSS pixels. */
  fittedCell = 1;

  /** @returns {number} */
  get closestZoom() {
    return Math.max(1, CLOSEST_CELL / this.fittedCell);
  }

  /** @returns {boolean} whether the canvas has another size than when it was last laid out */
  get isResized() {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    return width !== Math.round(clientWidth * devicePixelRatio) || height !== Math.round(clientHeight * devicePixelRatio);
  }

  /** @returns {number} The size of the axis numbers, in CSS pixels. */
  get fontSize() {
    return Math.min(this.canvas.clientWidth, this.canvas.clientHeight) < 460 ? 9 : 11;
  }

  /** Clears the canvas and places the panels on it. */
  layOut() {
    const { canvas, fontSize } = this;
    const { side, panels, hasRim } = this.board;
    const context = freshContext(canvas);
    // Where lines are thin, a finger need not hit the rim, so the board gets its room.
    const rim = hasRim ? (canvas.clientWidth < 460 && side > 14 ? 1.4 : 2.2) * fontSize : 0;
    const edge = fontSize / 2 + rim;
    const left = edge + fontSize * (0.4 + 0.66 * `${side - 1}`.length);
    const top = edge + fontSize * (panels > 1 ? 3 : 1.2);
    const across = panels === 1 ? 1 : canvas.clientWidth > 2.4 * canvas.clientHeight ? 4 : 2;
    const down = panels / across;
    const roomX = Math.max(1, canvas.clientWidth / across - left - edge);
    const roomY = Math.max(1, canvas.clientHeight / down - top - edge);
    const fitted = Math.min(roomX, roomY, 2 * CLOSEST_CELL * side);
    this.fittedCell = fitted / side;
    this.zoom = Math.max(1, Math.min(this.zoom, this.closestZoom));
    const extent = fitted * this.zoom;
    // Panels that are turned against each other must be square.
    const [width, height] = panels > 1 ? [fitted, fitted] : [roomX, roomY];
    const cell = extent / side;
    // Panning stops when the board's edge reaches its place at a zoom of 1. So a zoom can keep any point fixed.
    const slack = (extent - fitted) / cell / 2;
    /** @type {(offset: number) => number} */
    const held = (offset) => Math.max(-slack, Math.min(offset, slack));
    this.offset = [held(this.offset[0]), held(this.offset[1])];

    this.middles = Array.from({ length: panels }, (_, panel) => [
      canvas.clientWidth / 2 + ((panel % across) - across / 2) * (left + width + edge) + left + width / 2,
      canvas.clientHeight / 2 + (Math.floor(panel / across) - down / 2) * (top + height + edge) + top + height / 2,
    ]);
    this.grids = this.middles.map(([x, y], panel) => {
      const [offsetX, offsetY] = turned(this.offset, panel);
      const whole = boxAround(x - offsetX * cell, y - offsetY * cell, extent, extent);
      return new Grid(context, overlap(whole, boxAround(x, y, width, height)), whole, side, rim * devicePixelRatio);
    });
  }

  /** @param {import("./colours.js").Palette} palette */
  drawAxes(palette) {
    const { side, countsRowsUpward } = this.board;
    const size = this.fontSize * devicePixelRatio;
    for (const grid of this.grids) {
      const { box, rim } = grid;
      const pitch = size * (0.9 + 0.66 * `${side - 1}`.length);
      const every = [1, 2, 5, 10, 20, 50, 100, 200].find((lines) => lines * grid.cell >= pitch) ?? 500;
      for (let number = 0; number < side; number += every) {
        const [x, y] = grid.centre(countsRowsUpward ? side - 1 - number : number, number);
        const lastX = this.canvas.width - 0.36 * size * `${number}`.length;
        if (x >= box.left && x <= box.left + box.width) grid.label([Math.min(x, lastX), box.top - rim - 0.8 * size], `${number}`, palette.dim, size);
        if (y >= box.top && y <= box.top + box.height) grid.label([box.left - rim - 0.45 * size, y], `${number}`, palette.dim, size, "right");
      }
    }
  }

  /**
   * @param {number} x in CSS pixels from the canvas's corner
   * @param {number} y
   * @returns {import("./views.js").Place} in the nearest panel
   */
  locate(x, y) {
    const [pixelX, pixelY] = [x * devicePixelRatio, y * devicePixelRatio];
    const distances = this.grids.map(({ box }) => Math.hypot(box.left + box.width / 2 - pixelX, box.top + box.height / 2 - pixelY));
    const panel = distances.indexOf(Math.min(...distances));
    const { box, whole, cell, rim, rows, columns } = this.grids[panel];
    const gaps = [box.left - pixelX, pixelX - box.left - box.width, box.top - pixelY, pixelY - box.top - box.height];
    /** @type {(pixels: number, inSight: [number, number]) => number} */
    const nearestLine = (pixels, [first, end]) => Math.max(first, Math.min(Math.floor(pixels / cell), end - 1));
    /** @type {(inside: number, length: number) => number} */
    const beyond = (inside, length) => {
      const gap = Math.max(-inside, inside - length);
      // The axis numbers lie just outside the top and left rims, and they are not arrows.
      return gap < 0 ? 0 : gap > (inside < 0 ? rim : 2 * rim) ? NaN : Math.sign(inside - 0.5);
    };
    return {
      x,
      y,
      panel,
      row: nearestLine(pixelY - whole.top, rows),
      column: nearestLine(pixelX - whole.left, columns),
      edge: gaps.indexOf(Math.max(...gaps)),
      cellSize: cell / devicePixelRatio,
      beyondX: beyond(pixelX - box.left, box.width),
      beyondY: beyond(pixelY - box.top, box.height),
    };
  }

  /**
   * @param {{row: number, column: number}} cell
   * @returns {string} as the puzzle's own formats name it
   */
  nameOf({ row, column }) {
    return this.board.countsRowsUpward ? `(${column}, ${this.board.side - 1 - row})` : `row ${row}, column ${column}`;
  }

  /**
   * Moves the board with a pointer.
   * @param {number} panel
   * @param {number} across in CSS pixels
   * @param {number} down
   */
  pan(panel, across, down) {
    const cell = this.fittedCell * this.zoom;
    const [x, y] = turned([across / cell, down / cell], 4 - panel);
    this.offset = [this.offset[0] - x, this.offset[1] - y];
  }

  /**
   * @param {number} factor
   * @param {import("./views.js").Place} [place] The point that stays fixed. The default is the centre.
   */
  zoomBy(factor, place) {
    const before = this.zoom;
    this.zoom = Math.max(1, Math.min(before * factor, this.closestZoom));
    if (!place) return;
    const [x, y] = this.middles[place.panel];
    const growth = this.zoom / before - 1;
    this.pan(place.panel, (x - place.x) * growth, (y - place.y) * growth);
  }

  /** @param {[number, number]} cell a row and a column of the first panel */
  centreOn([row, column]) {
    const middle = (this.board.side - 1) / 2;
    this.offset = [column - middle, row - middle];
  }

  /** @param {[number, number]} cell */
  keepInSight([row, column]) {
    if (this.zoom === 1 || this.grids.length === 0) return;
    const { rows, columns } = this.grids[0];
    if (row <= rows[0] || row >= rows[1] - 1 || column <= columns[0] || column >= columns[1] - 1) this.centreOn([row, column]);
  }

  /**
   * Centres on a cell, and zooms in if the cell is too small to see.
   * @param {[number, number]} cell
   */
  closeInOn(cell) {
    if (this.fittedCell < CLEAR_CELL / 2) this.zoom = Math.max(this.zoom, CLEAR_CELL / this.fittedCell);
    this.centreOn(cell);
  }
}
