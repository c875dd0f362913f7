// Playing by hand: the buttons, the keyboard's cursor, and the changes that they make to the user's game.

import { counted, download, element, fromBase64, icon, iconButton } from "gridwright/dom.js";
import { HEADINGS, HEADING_NAMES } from "gridwright/drawing.js";
import { sharedLength } from "gridwright/own-moves.js";

/**
 * @typedef {object} Table The parts of the player that a game needs.
 * @property {import("./views.js").PageData} data
 * @property {import("./views.js").View} view
 * @property {import("./views.js").Track} track
 * @property {import("./own-moves.js").OwnMoves} own
 * @property {import("./own-moves.js").Games} games
 * @property {import("./views.js").Status | undefined} status
 * @property {import("./transport.js").Transport} transport
 * @property {import("./stage.js").Stage} stage
 * @property {(track: import("./views.js").Track, step: number, slides?: boolean) => void} showTrack
 * @property {() => void} paint
 */

export class HandControls {
  /** @type {[number, number] | null} The keyboard's row and column, while it is in use. */
  cursor = null;

  /**
   * @param {Table} player
   * @param {import("./views.js").Hand} hand That of any case, since all have the same buttons.
   */
  constructor(player, hand) {
    this.player = player;
    /** @type {(picture: import("./dom.js").IconName, label: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (picture, label, title, onclick) =>
      element("button", { ariaLabel: label, title, onclick }, icon(picture), element("span", { className: hand.hasCursor ? "" : "wordless" }, label));
    this.undoButton = button("undo", "Undo", "Take back your last change (Z)", () => this.undo());
    this.redoButton = button("redo", "Redo", "Make it again (Y)", () => this.redo());
    this.clearButton = button("bad", "Clear", "Start afresh; Undo brings your moves back", () => this.clear());
    this.saveButton = button("save", "Save", "", () => this.save());
    const arrows = hand.hasCursor ? [] : [3, 0, 2, 1].map((heading) => iconButton(`${HEADING_NAMES[heading]}ward`, `Walk ${HEADING_NAMES[heading]}`, () => this.steer(heading, true)));
    const buttons = element("div", { className: "buttons" }, ...arrows, this.undoButton, this.redoButton, this.clearButton);
    if (hand.answer) buttons.append(this.saveButton);
    this.root = element("section", { className: "hand" }, element("h2", {}, "Try it yourself"), buttons, element("p", { className: "hint" }, hand.hint));
  }

  /** @returns {boolean} Whether the left and right keys play the game. Otherwise they step through the replay. */
  get hasArrowKeys() {
    return this.cursor !== null || this.player.track === this.player.own;
  }

  /** @returns {boolean} Whether a move would follow the step shown. Otherwise it follows the user's last move. */
  get continuesFromShown() {
    const { view, track, own } = this.player;
    return track === own || Boolean(view.hand?.takesOver);
  }

  /** @returns {boolean} Whether a move would now discard some of the user's moves. */
  get discardsMoves() {
    const { track, own, transport } = this.player;
    return this.continuesFromShown && (transport.step < own.length || (track !== own && sharedLength(own.moves, track.moves) < own.length));
  }

  /** @returns {number} How many moves Save writes. If the step shown wins, later moves are left out. */
  get savedLength() {
    const { status, track, transport } = this.player;
    return status?.isWon ? transport.step : track.length;
  }

  /** @returns {string | null | undefined} On an answer's tab, its file as `PageData` holds it. */
  get given() {
    const { data, view, track } = this.player;
    return track === view.tracks[0] ? data.given : undefined;
  }

  /** @returns {boolean} */
  get canSave() {
    return this.given === undefined ? this.savedLength > 0 : Boolean(this.given);
  }

  /** The buttons are only marked as disabled, because a disabled button would lose the focus. */
  refresh() {
    const { own } = this.player;
    this.undoButton.ariaDisabled = `${!own.canUndo}`;
    this.redoButton.ariaDisabled = `${!own.canRedo}`;
    this.clearButton.ariaDisabled = `${own.length === 0}`;
    this.saveButton.ariaDisabled = `${!this.canSave}`;
    const moves = `Save ${counted(this.savedLength, "move")} in the contest's format`;
    this.saveButton.title = this.given === undefined ? moves : this.given === null ? "The answer is too large for this page to keep" : "Save the answer as it was given";
  }

  /** @param {number} move */
  play(move) {
    const { view, track, own, transport } = this.player;
    const before = this.continuesFromShown ? track.moves.slice(0, transport.step) : own.moves;
    if (!view.hand?.isLegal(before.concat(move))) return this.player.showTrack(own, before.length);
    // These are two changes, so that the first Undo returns to the step where the user took over.
    own.become(before);
    own.become(before.concat(move));
    this.showOwn(true);
  }

  /**
   * @param {number} heading
   * @param {boolean} hasShift
   */
  steer(heading, hasShift) {
    const { view, stage } = this.player;
    if (!view.hand) return;
    if (!view.hand.hasCursor) return this.play(view.hand.moveTowards(heading, [0, 0]));
    const { rows, columns, side } = stage.grids[0];
    const [across, down] = HEADINGS[heading];
    /** @type {(line: number) => number} */
    const onBoard = (line) => Math.max(0, Math.min(line, side - 1));
    if (!this.cursor) this.cursor = [(rows[0] + rows[1]) >> 1, (columns[0] + columns[1]) >> 1];
    else if (hasShift) return this.play(view.hand.moveTowards(heading, this.cursor));
    else this.cursor = [onBoard(this.cursor[0] + down), onBoard(this.cursor[1] + across)];
    stage.keepInSight(this.cursor);
    this.player.paint();
  }

  /** Returns from the game to the replay. */
  leave() {
    const { view, track, own, transport } = this.player;
    this.cursor = null;
    this.player.showTrack(track === own ? view.tracks[0] : track, transport.step);
  }

  /** Stores and shows the game after a change. */
  showOwn(slides = false) {
    this.player.games.store();
    this.player.showTrack(this.player.own, Infinity, slides);
  }

  undo() {
    if (!this.player.own.canUndo) return;
    this.player.own.undo();
    this.showOwn();
  }

  redo() {
    if (!this.player.own.canRedo) return;
    this.player.own.redo();
    this.showOwn();
  }

  clear() {
    if (this.player.own.length === 0) return;
    this.player.own.become([]);
    this.showOwn();
  }

  save() {
    const { view, track } = this.player;
    if (!this.canSave || !view.hand?.answer) return;
    const content = this.given ? fromBase64(this.given) : view.hand.answer(track.moves.slice(0, this.savedLength));
    // With "out" in its name, the file is taken for an answer when it is dropped on the app.
    download(`${track.name.toLowerCase().replace(" ", "-")}.out.txt`, content);
  }
}
