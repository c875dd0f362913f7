// The rules of Black and White. A shift is four times its line, plus 0 right, 1 left, 2 down or 3 up.

/**
 * @typedef {object} Groups
 * @property {Int32Array} firstCells for each white cell, the first cell of its group; -1 for black
 * @property {number} largest the first cell of the largest group
 * @property {number} count
 */

/** A board and the hand, after some of a list of shifts. */
export class Game {
  held = 0;
  step = 0;

  /**
   * @param {string[]} rows
   * @param {number[]} shifts
   */
  constructor(rows, shifts) {
    this.side = rows.length;
    this.tiles = Uint8Array.from(rows.join(""), (tile) => Number(tile === "X"));
    this.shifts = shifts;
  }

  /** @param {number} shift */
  apply(shift) {
    const { side, tiles } = this;
    const [along, across] = shift & 2 ? [side, 1] : [1, side];
    const stride = shift & 1 ? -along : along;
    let cell = (shift >> 2) * across + (shift & 1 ? (side - 1) * along : 0);
    let held = this.held;
    for (let count = 0; count < side; count++, cell += stride) {
      const dropped = tiles[cell];
      tiles[cell] = held;
      held = dropped;
    }
    this.held = held;
  }

  /** @param {number} step */
  seek(step) {
    while (this.step < step) this.apply(this.shifts[this.step++]);
    while (this.step > step) this.apply(this.shifts[--this.step] ^ 1);
  }

  /** @returns {Groups} */
  groups() {
    const { side, tiles } = this;
    const firstCells = new Int32Array(tiles.length).fill(-1);
    const queue = new Int32Array(tiles.length);
    let [count, largest, most] = [0, -1, 0];
    for (let first = 0; first < tiles.length; first++) {
      if (!tiles[first] || firstCells[first] >= 0) continue;
      let size = 0;
      /** @type {(cell: number) => void} */
      const reach = (cell) => {
        if (tiles[cell] && firstCells[cell] < 0) {
          firstCells[cell] = first;
          queue[size++] = cell;
        }
      };
      reach(first);
      for (let done = 0; done < size; done++) {
        const cell = queue[done];
        if (cell % side > 0) reach(cell - 1);
        if (cell % side < side - 1) reach(cell + 1);
        if (cell >= side) reach(cell - side);
        if (cell + side < tiles.length) reach(cell + side);
      }
      count++;
      if (size > most) [largest, most] = [first, size];
    }
    return { firstCells, largest, count };
  }

  /**
   * The number of groups at evenly spaced steps; all of them if that is quick.
   * @returns {number[]}
   */
  history() {
    const now = this.step;
    const samples = Math.min(this.shifts.length, Math.ceil(Math.min(600, 3e6 / this.tiles.length)));
    const counts = Array.from({ length: samples + 1 }, (_, index) => {
      this.seek(Math.round((index * this.shifts.length) / Math.max(1, samples)));
      return this.groups().count;
    });
    this.seek(now);
    return counts;
  }

  /**
   * The row and column, just outside the board, from which a shift's tile enters.
   * @param {number} shift
   * @returns {[number, number]}
   */
  entry(shift) {
    const edge = shift & 1 ? this.side : -1;
    return shift & 2 ? [edge, shift >> 2] : [shift >> 2, edge];
  }

  /**
   * @param {number} shifts
   * @returns {string}
   */
  score(shifts) {
    return (100 * Math.max(0, 1 - shifts / this.tiles.length)).toFixed(2);
  }

  /** @returns {string} the shifts so far, in the contest's format */
  answer() {
    const lines = this.shifts.slice(0, this.step).map((shift) => this.entry(shift).join(" "));
    return `${[this.step, ...lines].join("\n")}\n`;
  }
}
