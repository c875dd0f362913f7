// The moves that the user has made. Every change to them can be undone, so no click loses a game.

/** @typedef {{kept: number, tail: number[]}} Edit Keep so many moves, and put these after them. */

/**
 * @param {number[]} first
 * @param {number[]} second
 * @returns {number} how many moves they start with alike
 */
export function sharedLength(first, second) {
  const differing = first.findIndex((move, index) => move !== second[index]);
  return differing < 0 ? first.length : differing;
}

export class OwnMoves {
  name = "Yours";
  isOwn = true;
  /** @type {Edit[]} */
  undoEdits = [];
  /** @type {Edit[]} */
  redoEdits = [];

  /** @param {number[]} moves */
  constructor(moves) {
    this.moves = moves;
  }

  /** @returns {number} */
  get length() {
    return this.moves.length;
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.undoEdits.length + this.length > 0;
  }

  /** @returns {boolean} */
  get canRedo() {
    return this.redoEdits.length > 0;
  }

  /**
   * @param {Edit} edit
   * @returns {Edit} the one that reverses it
   */
  apply({ kept, tail }) {
    const reverse = { kept, tail: this.moves.slice(kept) };
    this.moves = this.moves.slice(0, kept).concat(tail);
    return reverse;
  }

  /** @param {number[]} moves */
  become(moves) {
    const kept = sharedLength(this.moves, moves);
    if (kept === this.length && kept === moves.length) return;
    this.undoEdits.push(this.apply({ kept, tail: moves.slice(kept) }));
    this.redoEdits = [];
  }

  undo() {
    // Edits do not outlast a reload, but the moves do.
    if (this.canUndo) this.redoEdits.push(this.apply(this.undoEdits.pop() ?? { kept: this.length - 1, tail: [] }));
  }

  redo() {
    const edit = this.redoEdits.pop();
    if (edit) this.undoEdits.push(this.apply(edit));
  }
}
