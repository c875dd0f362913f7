// Colours, and the figures that more than one puzzle draws.

const DARK = {
  card: "#171d2a",
  ground: "#1d2535",
  rule: "#2b364c",
  lit: "#3b4d73",
  text: "#e8ecf4",
  dim: "#98a4bb",
  accent: "#56b4e9",
  alert: "#ff6a3d",
  board: "#0a0d13",
  boardLit: "#27344f",
};

/** The colours of the board stay dark in the light theme where white tiles must look white. */
const LIGHT = {
  card: "#ffffff",
  ground: "#edf1f7",
  rule: "#d7dde8",
  lit: "#bcd9f0",
  text: "#1a2233",
  dim: "#59657c",
  accent: "#0072b2",
  alert: "#c84a00",
  board: "#252f44",
  boardLit: "#435578",
};

/** @typedef {typeof DARK} Palette */

export const PALETTES = { dark: DARK, light: LIGHT };
export const HUES = ["#e69f00", "#56b4e9", "#1fbf92", "#d982b3", "#f0e442", "#7d8cf5"];
/** Up, right, down and left, as steps across and down the screen. */
export const HEADINGS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/**
 * Sizes a canvas to its box at the screen's density, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {string} colour
 * @returns {CanvasRenderingContext2D} in units of device pixels
 */
export function freshContext(canvas, colour) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw");
  context.fillStyle = colour;
  context.fillRect(0, 0, width, height);
  context.lineCap = context.lineJoin = "round";
  return context;
}

/** A square of cells on a canvas. Cell edges fall on whole pixels, so that they stay crisp. */
export class Grid {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} left
   * @param {number} top
   * @param {number} width
   * @param {number} side
   */
  constructor(context, left, top, width, side) {
    this.context = context;
    this.left = left;
    this.top = top;
    this.cell = width / side;
    this.seam = this.cell >= 6 ? Math.max(1, Math.round(this.cell / 16)) : 0;
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {[number, number]}
   */
  centre(row, column) {
    return [this.left + (column + 0.5) * this.cell, this.top + (row + 0.5) * this.cell];
  }

  /**
   * Fills a block of cells, less a seam on its far sides.
   * @param {number} row
   * @param {number} column
   * @param {string} colour
   */
  fill(row, column, colour, rows = 1, columns = 1, seam = this.seam) {
    const x = Math.round(this.left + column * this.cell);
    const y = Math.round(this.top + row * this.cell);
    const width = Math.round(this.left + (column + columns) * this.cell) - x - seam;
    const height = Math.round(this.top + (row + rows) * this.cell) - y - seam;
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, Math.max(1, width), Math.max(1, height));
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
    this.line([[row - reach, column - reach], [row + reach, column + reach]], colour, 0.2);
    this.line([[row - reach, column + reach], [row + reach, column - reach]], colour, 0.2);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {string} text
   * @param {string} colour
   * @param {number} size in pixels
   */
  label(row, column, text, colour, size) {
    Object.assign(this.context, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
    this.context.font = `600 ${size}px system-ui, sans-serif`;
    const [x, y] = this.centre(row, column);
    this.context.fillText(text, x, y + size * 0.05);
  }
}

/**
 * A value over the steps, with a mark at the present one.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} values evenly spaced from the first step to the last
 * @param {number} share how far the present step is along
 * @param {Palette} palette
 */
export function drawPlot(canvas, values, share, palette) {
  const context = freshContext(canvas, palette.card);
  const { width, height } = canvas;
  const most = Math.max(1, ...values);
  const top = 18 * devicePixelRatio;
  const points = values.length > 1 ? values : [values[0], values[0]];
  context.beginPath();
  points.forEach((value, index) => context.lineTo((width * index) / (points.length - 1), height - 2 - ((height - top) * value) / most));
  Object.assign(context, { strokeStyle: palette.accent, lineWidth: 2 * devicePixelRatio, fillStyle: `${palette.accent}30` });
  context.stroke();
  context.lineTo(width, height);
  context.lineTo(0, height);
  context.fill();
  context.fillStyle = palette.text;
  context.fillRect(share * (width - 2 * devicePixelRatio), top, 2 * devicePixelRatio, height);
  Object.assign(context, { fillStyle: palette.dim, font: `${12 * devicePixelRatio}px system-ui, sans-serif`, textBaseline: "top" });
  context.fillText(`at most ${most}, at the end ${values[values.length - 1]}`, 0, 0);
}
