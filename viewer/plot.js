// A small plot of a count over the steps of a replay.

import { freshContext } from "gridwright/drawing.js";

/**
 * @typedef {object} Curve
 * @property {string} title
 * @property {[number, number][]} points each a step and a count, as far as they are known yet
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Curve} curve
 * @param {number} step which is marked
 * @param {number} lastStep
 * @param {import("./colours.js").Palette} palette
 */
export function drawPlot(canvas, { title, points }, step, lastStep, palette) {
  const context = freshContext(canvas);
  const { width, height } = canvas;
  const unit = devicePixelRatio;
  const top = 20 * unit;
  const most = Math.max(1, ...points.map(([, count]) => count));
  /** @type {(at: number) => number} */
  const xOf = (at) => unit + ((width - 2 * unit) * at) / Math.max(1, lastStep);
  context.beginPath();
  for (const [at, count] of points) context.lineTo(xOf(at), height - unit - ((height - top) * count) / most);
  Object.assign(context, { strokeStyle: palette.accent, lineWidth: 2 * unit, fillStyle: `${palette.accent}28` });
  context.stroke();
  context.lineTo(xOf(points.at(-1)?.[0] ?? 0), height);
  context.lineTo(xOf(0), height);
  context.fill();
  context.fillStyle = palette.text;
  context.fillRect(xOf(step) - unit, top - 2 * unit, 2 * unit, height);
  Object.assign(context, { fillStyle: palette.dim, font: `${12 * unit}px system-ui, sans-serif`, textBaseline: "top" });
  context.fillText(`${title}, on a scale of 0 to ${most}`, 0, unit);
}
