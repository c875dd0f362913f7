// The canvas helpers and the figures that more than one puzzle draws.

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** Up, right, down and left, as steps across and down the screen. */
export const HEADINGS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
/** @type {("up" | "right" | "down" | "left")[]} */
export const HEADING_NAMES = ["up", "right", "down", "left"];

/**
 * Sizes a canvas at the screen's density, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D} in units of device pixels
 */
export function freshContext(canvas, cssWidth = canvas.clientWidth, cssHeight = canvas.clientHeight) {
  const width = Math.round(cssWidth * devicePixelRatio);
  const height = Math.round(cssHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw");
  context.clearRect(0, 0, width, height);
  context.lineCap = context.lineJoin = "round";
  return context;
}

/**
 * Reads what `scene::packed` wrote.
 * @param {string} digits each of four cells, the first in its highest bit
 * @param {number} side
 * @returns {Uint8Array} 0 or 1 for each cell, row by row
 */
export function unpackCells(digits, side) {
  const cells = new Uint8Array(side * side);
  for (let index = 0; index < digits.length; index++) {
    const bits = parseInt(digits[index], 16);
    for (let bit = 0; bit < 4; bit++) cells[4 * index + bit] = (bits >> (3 - bit)) & 1;
  }
  return cells;
}

/**
 * A board with one pixel for each cell, for when cells are too small to draw one by one.
 * @param {number} side
 * @param {string[]} colours as #rrggbb
 * @param {(cell: number) => number} colourOf an index into `colours`, or -1 for none
 * @returns {HTMLCanvasElement}
 */
export function bitmapOf(side, colours, colourOf) {
  const bytes = colours.flatMap((colour) => [...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)), 255]);
  const words = new Uint32Array(Uint8Array.from([0, 0, 0, 0, ...bytes]).buffer);
  const image = new ImageData(side, side);
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = words[colourOf(cell) + 1];
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @type {WeakMap<HTMLCanvasElement, HTMLCanvasElement>} */
const halves = new WeakMap();

/**
 * @param {HTMLCanvasElement} bitmap
 * @returns {HTMLCanvasElement} with a pixel for every two by two
 */
function halved(bitmap) {
  const known = halves.get(bitmap);
  if (known) return known;
  const side = bitmap.width / 2;
  const half = Object.assign(document.createElement("canvas"), { width: Math.ceil(side), height: Math.ceil(side) });
  half.getContext("2d")?.drawImage(bitmap, 0, 0, side, side);
  halves.set(bitmap, half);
  return half;
}

/** A square of cells, seen through a box on a canvas. Cell edges fall on whole pixels, so that they stay crisp. */
export class Grid {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Box} box
   * @param {Box} whole where all of the board would lie
   * @param {number} side
   * @param {number} rim the width of the room for arrows around the box
   */
  constructor(context, box, whole, side, rim = 0) {
    this.context = context;
    this.box = box;
    this.whole = whole;
    this.side = side;
    this.rim = rim;
    this.cell = whole.width / side;
    /** Whether cells are large enough to have a shape. */
    this.isDetailed = this.cell >= 7 * devicePixelRatio;
    this.seam = this.isDetailed ? Math.max(1, Math.round(this.cell / 18)) : 0;
    /** @type {(offset: number, length: number) => [number, number]} */
    const span = (offset, length) => [Math.max(0, Math.floor(offset / this.cell)), Math.min(side, Math.ceil((offset + length) / this.cell))];
    /** The first row in sight, and the one after the last. */
    this.rows = span(box.top - whole.top, box.height);
    this.columns = span(box.left - whole.left, box.width);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {[number, number]} x and y
   */
  centre(row, column) {
    return [this.whole.left + (column + 0.5) * this.cell, this.whole.top + (row + 0.5) * this.cell];
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {boolean} whether the cell is in sight, or next to one that is
   */
  shows(row, column) {
    return row >= this.rows[0] - 1 && row <= this.rows[1] && column >= this.columns[0] - 1 && column <= this.columns[1];
  }

  /** @param {(row: number, column: number) => void} visit */
  forEachInSight(visit) {
    for (let row = this.rows[0]; row < this.rows[1]; row++) {
      for (let column = this.columns[0]; column < this.columns[1]; column++) visit(row, column);
    }
  }

  /**
   * Runs `draw` with everything further than `margin` pixels outside the box cut off.
   * @param {() => void} draw
   */
  clipped(draw, margin = 0) {
    const { context, box } = this;
    context.save();
    context.beginPath();
    context.rect(box.left - margin, box.top - margin, box.width + 2 * margin, box.height + 2 * margin);
    context.clip();
    draw();
    context.restore();
  }

  /** @param {string} colour */
  clear(colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(this.box.left, this.box.top, this.box.width, this.box.height);
  }

  /** @param {HTMLCanvasElement} bitmap */
  paste(bitmap) {
    this.context.imageSmoothingEnabled = this.cell < 2;
    // Shrinking by more than half at once skips cells, and so draws patterns that are not there.
    let [source, side] = [bitmap, bitmap.width];
    while (side > 2 * this.whole.width) [source, side] = [halved(source), side / 2];
    this.context.drawImage(source, 0, 0, side, side, this.whole.left, this.whole.top, this.whole.width, this.whole.height);
  }

  /**
   * Fills a block of cells, less a seam that it shares with its neighbours.
   * @param {number} row
   * @param {number} column
   * @param {string} colour
   */
  fill(row, column, colour, rows = 1, columns = 1, seam = this.seam) {
    const x = Math.round(this.whole.left + column * this.cell);
    const y = Math.round(this.whole.top + row * this.cell);
    const width = Math.round(this.whole.left + (column + columns) * this.cell) - x - seam;
    const height = Math.round(this.whole.top + (row + rows) * this.cell) - y - seam;
    this.context.fillStyle = colour;
    this.context.fillRect(x + (seam >> 1), y + (seam >> 1), Math.max(1, width), Math.max(1, height));
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {string} colour
   * @param {number} radius in cells
   */
  disc(row, column, colour, radius) {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(...this.centre(row, column), radius * this.cell, 0, 2 * Math.PI);
    this.context.fill();
  }

  /**
   * A circle around a cell, large enough to be found on any board.
   * @param {number} row
   * @param {number} column
   * @param {string} colour
   * @param {number} radius in cells
   */
  ring(row, column, colour, radius) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = 2 * devicePixelRatio;
    this.context.beginPath();
    this.context.arc(...this.centre(row, column), Math.max(radius * this.cell, 7 * devicePixelRatio), 0, 2 * Math.PI);
    this.context.stroke();
  }

  /**
   * @param {number[][]} cells each a row and a column
   * @param {string} colour
   * @param {number} width in cells
   */
  line(cells, colour, width) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = Math.max(1, width * this.cell);
    this.context.beginPath();
    for (const [row, column] of cells) this.context.lineTo(...this.centre(row, column));
    this.context.stroke();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {string} colour
   */
  cross(row, column, colour, reach = 0.28) {
    this.line([[row - reach, column - reach], [row + reach, column + reach]], colour, reach * 0.66);
    this.line([[row - reach, column + reach], [row + reach, column - reach]], colour, reach * 0.66);
  }

  /**
   * @param {[number, number]} point x and y
   * @param {string} text
   * @param {string} colour
   * @param {number} size in pixels
   * @param {CanvasTextAlign} textAlign
   */
  label([x, y], text, colour, size, textAlign = "center") {
    Object.assign(this.context, { fillStyle: colour, textAlign, textBaseline: "middle" });
    this.context.font = `600 ${size}px system-ui, sans-serif`;
    this.context.fillText(text, x, y + size * 0.05);
  }
}
