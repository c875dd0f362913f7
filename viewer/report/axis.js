// The axes of a plot: where a cell lies along one, and its ticks.

import { FAILED } from "gridwright/report/rows.js";

/**
 * @typedef {object} PlotAxis
 * @property {(rank: number) => number} share Where a cell of this rank lies, from 0 to 1.
 * @property {{share: number, label: string}[]} ticks
 * @property {number[]} [breaks] Where failures are set apart from the values.
 */

const SUFFIXES = ["", "K", "M", "B", "T"];
/** The share of an axis that the failures at one of its ends take. */
const FAILURES_SHARE = 0.16;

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
  const thousands = size < 1e5 ? 0 : Math.min(Math.floor(Math.log10(size) / 3), SUFFIXES.length - 1);
  /** @type {(value: number) => string} `Intl` could do this, but it takes longer to load than the plot takes to draw. */
  const label = (value) => (value === 0 ? "0" : `${Number((value / 1000 ** thousands).toPrecision(digits))}${SUFFIXES[thousands]}`);
  const first = Math.ceil(low / step);
  const marks = Array.from({ length: Math.floor((low + span) / step) - first + 1 }, (_, index) => (first + index) * step);
  return {
    share: (value) => (value - low) / span,
    ticks: marks.map((value) => ({ share: (value - low) / span, label: label(value) })),
  };
}

/**
 * An axis of numbers, with a place for failures set apart at each end that has any.
 * @param {number[]} ranks
 * @param {number} count
 * @returns {PlotAxis}
 */
export function figureAxis(ranks, count) {
  const values = ranks.filter((rank) => Math.abs(rank) !== FAILED);
  const inner = values.length > 0 ? numberAxis(values, count) : { share: () => 0, ticks: [] };
  const ends = [0, 1].filter((end) => ranks.includes(end ? FAILED : -FAILED));
  const low = ends.includes(0) ? FAILURES_SHARE : 0;
  /** @type {(share: number) => number} */
  const squeezed = (share) => low + (1 - ends.length * FAILURES_SHARE) * share;
  return {
    share: (rank) => (Math.abs(rank) === FAILED ? Number(rank > 0) : squeezed(inner.share(rank))),
    ticks: [...inner.ticks.map(({ share, label }) => ({ share: squeezed(share), label })), ...ends.map((share) => ({ share, label: "failed" }))],
    breaks: ends.map((end) => Math.abs(end - FAILURES_SHARE / 2)),
  };
}

/**
 * One place for each different word, with at most `count` of them labelled.
 * @param {Map<number, string>} words The keys are their ranks.
 * @param {number} count
 * @returns {PlotAxis}
 */
export function wordAxis(words, count) {
  const sorted = [...words].sort(([a], [b]) => a - b);
  const shares = new Map(sorted.map(([rank], index) => [rank, (index + 0.5) / sorted.length]));
  const labelled = sorted.filter((_, index) => index % Math.ceil(sorted.length / count) === 0);
  return {
    share: (rank) => shares.get(rank) ?? 0,
    ticks: labelled.map(([rank, word]) => ({ share: shares.get(rank) ?? 0, label: word.length > 13 ? `${word.slice(0, 12)}…` : word })),
  };
}
