// The user's own games. Every change can be undone, also after a reload, so no click loses a game.

import { recall, remember } from "gridwright/dom.js";

/** @typedef {{kept: number, tail: number[]}} Edit Keeps the first `kept` moves, and appends `tail`. */

/** This many of a game's latest changes can still be undone after a reload. */
const MAX_STORED_EDITS = 200;

/**
 * @param {number[]} first
 * @param {number[]} second
 * @returns {number} The length of their common prefix.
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
   * @returns {Edit} The edit that reverses it.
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
    // When the stored edits are used up, Undo takes back one move at a time.
    if (this.canUndo) this.redoEdits.push(this.apply(this.undoEdits.pop() ?? { kept: this.length - 1, tail: [] }));
  }

  redo() {
    const edit = this.redoEdits.pop();
    if (edit) this.undoEdits.push(this.apply(edit));
  }
}

/**
 * @param {unknown} value
 * @returns {boolean}
 */
function isMoveList(value) {
  return Array.isArray(value) && value.every(Number.isInteger);
}

/** One game for each case. They are stored for as long as the browser's tab is open. */
export class Games {
  /** @type {Map<string, OwnMoves>} The keys are the cases' fingerprints. */
  byCase = new Map();

  /** @param {string} storageKey */
  constructor(storageKey) {
    this.storageKey = storageKey;
    for (const [fingerprint, stored] of Object.entries(recall("sessionStorage", storageKey) ?? {})) {
      if (!isMoveList(stored?.moves) || !Array.isArray(stored.undoEdits)) continue;
      this.byCase.set(fingerprint, Object.assign(new OwnMoves(stored.moves), { undoEdits: stored.undoEdits }));
    }
  }

  /**
   * @param {string} fingerprint
   * @returns {OwnMoves}
   */
  of(fingerprint) {
    const game = this.byCase.get(fingerprint) ?? new OwnMoves([]);
    this.byCase.set(fingerprint, game);
    return game;
  }

  /** @param {string} fingerprint */
  discard(fingerprint) {
    this.byCase.delete(fingerprint);
  }

  store() {
    const played = [...this.byCase].filter(([, game]) => game.canUndo);
    const stored = played.map(([fingerprint, { moves, undoEdits }]) => [fingerprint, { moves, undoEdits: undoEdits.slice(-MAX_STORED_EDITS) }]);
    remember("sessionStorage", this.storageKey, Object.fromEntries(stored));
  }
}
