// What the pointer aims at, and the move that a finger has selected but not yet made.

import { element, iconButton, setText } from "gridwright/dom.js";
import { followPointers, isOnBoard } from "gridwright/gestures.js";

/** @typedef {import("./views.js").Place} Place */

export class Aiming {
  /** @type {import("./views.js").Gesture | undefined} */
  gesture;
  /** @type {import("./views.js").Aim | undefined} */
  aim;
  /** @type {number | null} */
  selected = null;
  /** The name of the cell under the pointer. */
  cellName = "";
  confirmButton = element("button", { className: "primary", onclick: () => this.confirm() });
  /** The buttons for the selected move. */
  bar = element(
    "div",
    { className: "selection", hidden: true },
    iconButton("minus", "Previous line", () => this.nudge(-1)),
    this.confirmButton,
    iconButton("plus", "Next line", () => this.nudge(1)),
    iconButton("bad", "Cancel", () => this.select(null)),
  );

  /** @param {import("./hand.js").Table & {hand: import("./hand.js").HandControls | undefined}} player */
  constructor(player) {
    this.player = player;
    followPointers(player.stage, {
      hover: (place) => this.start(place, false),
      press: (place, isFinger) => this.start(place, isFinger),
      drag: (place) => this.follow(place),
      release: () => this.release(),
      cancel: () => {
        this.forgetPointer();
        player.paint();
      },
    });
  }

  /** @returns {number | null} The move to highlight. */
  get move() {
    return this.aim?.move ?? this.selected;
  }

  /** @returns {string} The name of that move, or else of the cell under the pointer. */
  get label() {
    const { view, hand } = this.player;
    if (this.move === null || !view.hand) return this.cellName;
    return view.hand.describe(this.move) + (hand?.discardsMoves && view.hand.takesOver ? " · replaces Yours" : "");
  }

  /**
   * @param {Place} from
   * @param {boolean} isFinger
   * @returns {boolean} Whether the gesture must not scroll the page.
   */
  start(from, isFinger) {
    const { view, hand } = this.player;
    this.gesture = view.hand?.startGesture({ from, isFinger, selected: this.selected, discardsMoves: Boolean(hand?.discardsMoves) });
    this.follow(from);
    return Boolean(this.gesture?.blocksScrolling);
  }

  /** @param {Place} place */
  follow(place) {
    this.aim = this.gesture?.follow(place);
    this.cellName = isOnBoard(place) ? this.player.stage.nameOf(place) : "";
    this.player.paint();
  }

  release() {
    this.selected = this.aim?.move ?? null;
    if (this.aim?.commits) this.confirm();
  }

  forgetPointer() {
    Object.assign(this, { gesture: undefined, aim: undefined, cellName: "" });
  }

  /** @param {number | null} move */
  select(move) {
    this.selected = move;
    this.player.paint();
  }

  /** @param {number} lines */
  nudge(lines) {
    if (this.selected !== null) this.select(this.player.view.hand?.neighbour?.(this.selected, lines) ?? this.selected);
  }

  confirm() {
    const move = this.selected;
    this.selected = null;
    if (move !== null) this.player.hand?.play(move);
  }

  refresh() {
    const { move, selected, player } = this;
    this.bar.hidden = selected === null;
    if (move !== null) setText(this.confirmButton, `Push ${player.view.hand?.describe(move)}`);
  }
}
