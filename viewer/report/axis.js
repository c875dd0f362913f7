// The axes of a plot: where a cell lies along one, and its ticks.

/** @typedef {import("./rows.js").TableCell} TableCell */
/**
 * @typedef {object} PlotAxis
 * @property {(cell: TableCell) => number} share Where a cell lies, from 0 to 1.
 * @property {{share: number, label: string}[]} ticks
 * @property {number} [breakAt] Where a stretch of values is left out.
 */

/**
 * Round steps, about `count` of them, over the values.
 * @param {number[]} values
 * @param {number} count
 * @returns {PlotAxis}
 */
export function numberAxis(values, count) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const size = Math.max(Math.abs(least), Math.abs(most));
  const margin = most - least > size * 1e-12 ? (most - least) * 0.04 : size * 0.05 || 1;
  const low = least - margin;
  const span = most + margin - low;
  const power = 10 ** Math.floor(Math.log10(span / count));
  const round = [1, 2, 5, 10].map((digit) => digit * power).find((step) => step * count * 1.4 >= span) ?? span;
  const step = values.every(Number.isInteger) ? Math.max(1, round) : round;
  const digits = Math.max(1, Math.min(15, Math.floor(Math.log10(size || 1)) - Math.floor(Math.log10(step)) + 2));
  const format = new Intl.NumberFormat("en", { notation: size >= 1e5 ? "compact" : "standard", maximumSignificantDigits: digits });
  const first = Math.ceil(low / step);
  const marks = Array.from({ length: Math.floor((low + span) / step) - first + 1 }, (_, index) => (first + index) * step);
  return {
    share: ([, value]) => (Number(value) - low) / span,
    ticks: marks.map((value) => ({ share: (value - low) / span, label: format.format(value) })),
  };
}

/** The share of a broken axis that lies below its break. */
const BELOW_BREAK = 0.16;

/**
 * An axis over positive values, with a place for 0 set apart below them. If 0 is near them, it is not broken.
 * @param {number[]} values
 * @param {number} count
 * @returns {PlotAxis}
 */
export function brokenAxis(values, count) {
  const above = numberAxis(values, count);
  if (above.share(["", 0]) > -2 * BELOW_BREAK) return numberAxis([0, ...values], count);
  /** @type {(share: number) => number} */
  const raised = (share) => BELOW_BREAK + (1 - BELOW_BREAK) * share;
  return {
    share: (cell) => (cell[1] === 0 ? 0 : raised(above.share(cell))),
    ticks: [{ share: 0, label: "0" }, ...above.ticks.map(({ share, label }) => ({ share: raised(share), label }))],
    breakAt: BELOW_BREAK / 2,
  };
}

/**
 * One place for each different word, with at most `count` of them labelled.
 * @param {string[]} words
 * @param {number} count
 * @returns {PlotAxis}
 */
export function wordAxis(words, count) {
  const sorted = [...new Set(words)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const shares = new Map(sorted.map((word, index) => [word, (index + 0.5) / sorted.length]));
  const labelled = [...shares].filter((_, index) => index % Math.ceil(sorted.length / count) === 0);
  return {
    share: ([text]) => shares.get(text) ?? 0,
    ticks: labelled.map(([word, share]) => ({ share, label: word.length > 13 ? `${word.slice(0, 12)}…` : word })),
  };
}
