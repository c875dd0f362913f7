// The rules of Black and White that the page needs for drawing and for playing by hand.
// A shift is four times its line, plus 0 right, 1 left, 2 down or 3 up.

import { sharedLength } from "gridwright/own-moves.js";

/**
 * @typedef {object} Groups
 * @property {Int32Array} firstCells for each white cell, the first cell of its group; -1 for black
 * @property {Int8Array} hues for each white cell, the number of its group's colour; -1 for black
 * @property {number} largest the first cell of the largest group
 * @property {number} count
 */

/** @typedef {{tiles: Uint8Array, held: number, step: number}} Position */

/** For each direction, the rows and columns by which a line moves. */
export const MOTIONS = [[0, 1], [0, -1], [1, 0], [-1, 0]];

/** The limits on the number of positions that a timeline keeps, and on their total number of cells. */
const MAX_CHECKPOINTS = 512;
const MAX_KEPT_CELLS = 3e7;

/**
 * @param {Position} position
 * @param {number} side
 * @param {number} shift
 */
function applyShift(position, side, shift) {
  const { tiles } = position;
  const along = shift & 2 ? side : 1;
  const stride = shift & 1 ? -along : along;
  let cell = (shift >> 2) * (shift & 2 ? 1 : side) + (shift & 1 ? (side - 1) * along : 0);
  let { held } = position;
  for (let count = 0; count < side; count++, cell += stride) {
    const dropped = tiles[cell];
    tiles[cell] = held;
    held = dropped;
  }
  position.held = held;
}

/**
 * A group's colour follows from its place, so that it lasts from step to step. It gives way to that of a group which
 * touches it at a corner, since the two would look joined. `black_white/replay.rs` colours pictures by the same rule.
 * @param {Int32Array} cells The first `size` are the group's.
 * @param {number} size
 * @param {Int8Array} hues Those of the groups so far.
 * @param {number} side
 * @returns {number}
 */
function freeHue(cells, size, hues, side) {
  let taken = 0;
  for (let index = 0; index < size; index++) {
    const cell = cells[index];
    for (let row = cell - side; row <= cell + side; row += 2 * side) {
      if (row < 0 || row >= hues.length) continue;
      if (cell % side > 0 && hues[row - 1] >= 0) taken |= 1 << hues[row - 1];
      if (cell % side < side - 1 && hues[row + 1] >= 0) taken |= 1 << hues[row + 1];
    }
  }
  const usual = Math.floor(cells[0] / side) + 2 * (cells[0] % side);
  // The first six colours are the most distinct.
  for (let turn = 0; turn < 12; turn++) {
    const hue = turn < 6 ? (usual + turn) % 6 : turn;
    if (!(taken & (1 << hue))) return hue;
  }
  return 0;
}

/**
 * @param {Uint8Array} tiles
 * @param {number} side
 * @returns {Groups}
 */
export function groupsOf(tiles, side) {
  const firstCells = new Int32Array(tiles.length).fill(-1);
  const queue = new Int32Array(tiles.length);
  const hues = new Int8Array(tiles.length).fill(-1);
  const groups = { firstCells, hues, largest: -1, count: 0 };
  let most = 0;
  let size = 0;
  /** @type {(cell: number, first: number) => void} */
  const reach = (cell, first) => {
    if (tiles[cell] && firstCells[cell] < 0) {
      firstCells[cell] = first;
      queue[size++] = cell;
    }
  };
  for (let first = 0; first < tiles.length; first++) {
    if (!tiles[first] || firstCells[first] >= 0) continue;
    size = 0;
    reach(first, first);
    for (let done = 0; done < size; done++) {
      const cell = queue[done];
      if (cell % side > 0) reach(cell - 1, first);
      if (cell % side < side - 1) reach(cell + 1, first);
      if (cell >= side) reach(cell - side, first);
      if (cell + side < tiles.length) reach(cell + side, first);
    }
    const hue = freeHue(queue, size, hues, side);
    for (let done = 0; done < size; done++) hues[queue[done]] = hue;
    groups.count++;
    if (size > most) groups.largest = first;
    most = Math.max(most, size);
  }
  return groups;
}

/**
 * @param {number} shift
 * @param {number} side
 * @returns {[number, number]} the row and column, just outside the board, from which its tile enters
 */
export function entryOf(shift, side) {
  const edge = shift & 1 ? side : -1;
  return shift & 2 ? [edge, shift >> 2] : [shift >> 2, edge];
}

/** The positions of a list of shifts. Checkpoints, made a few at a time, keep every seek short. */
export class Timeline {
  /** @type {Map<number, Position & {groups: number}>} The keys are steps. */
  checkpoints = new Map();

  /**
   * @param {Uint8Array} start
   * @param {number} side
   * @param {number[]} shifts
   * @param {Timeline} [relative] Its checkpoints are reused as far as its shifts are the same.
   */
  constructor(start, side, shifts, relative) {
    this.start = start;
    this.side = side;
    /** @type {number[]} */
    this.shifts = shifts;
    /** @type {Position} */
    this.position = { tiles: start.slice(), held: 0, step: 0 };
    const room = Math.min(MAX_CHECKPOINTS, MAX_KEPT_CELLS / start.length);
    this.stride = 2 ** Math.max(0, Math.ceil(Math.log2(shifts.length / room)));
    const shared = relative ? sharedLength(relative.shifts, shifts) : 0;
    for (const [step, checkpoint] of relative?.checkpoints ?? []) {
      if (step <= shared && step % this.stride === 0) this.checkpoints.set(step, checkpoint);
    }
  }

  /** @returns {number[]} the steps that are to have a checkpoint */
  get stops() {
    const last = this.shifts.length;
    return Array.from({ length: Math.ceil(last / this.stride) + 1 }, (_, index) => Math.min(index * this.stride, last));
  }

  /**
   * @param {number} step
   * @param {Position} near It is changed in place, unless a checkpoint is nearer.
   * @returns {Position}
   */
  reach(step, near) {
    let nearest = near;
    for (const checkpoint of this.checkpoints.values()) {
      if (Math.abs(checkpoint.step - step) < Math.abs(nearest.step - step)) nearest = checkpoint;
    }
    const position = nearest === near ? near : { tiles: nearest.tiles.slice(), held: nearest.held, step: nearest.step };
    while (position.step < step) applyShift(position, this.side, this.shifts[position.step++]);
    while (position.step > step) applyShift(position, this.side, this.shifts[--position.step] ^ 1);
    return position;
  }

  /** @param {Position} position It becomes a checkpoint. */
  keep(position) {
    this.checkpoints.set(position.step, { ...position, groups: groupsOf(position.tiles, this.side).count });
  }

  /** @param {number} step */
  seek(step) {
    this.position = this.reach(step, this.position);
  }

  /**
   * Makes checkpoints until the given time is used up.
   * @param {number} milliseconds
   * @returns {boolean} whether all are made
   */
  makeCheckpoints(milliseconds) {
    const deadline = performance.now() + milliseconds;
    for (const step of this.stops.filter((stop) => !this.checkpoints.has(stop))) {
      if (performance.now() > deadline) return false;
      this.keep(this.reach(step, { tiles: this.start.slice(), held: 0, step: 0 }));
    }
    return true;
  }

  /** @returns {[number, number][]} The number of groups at each checkpoint, up to the first that is not made yet. */
  groupCounts() {
    const gap = this.stops.find((stop) => !this.checkpoints.has(stop)) ?? Infinity;
    return [...this.checkpoints.values()].filter(({ step }) => step < gap).sort((a, b) => a.step - b.step).map(({ step, groups }) => [step, groups]);
  }
}
