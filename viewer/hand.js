// Play by hand: its buttons, which never move, and what pointers and arrow keys aim at.

import { download, element, icon, iconButton } from "gridwright/dom.js";
import { HEADINGS, HEADING_NAMES } from "gridwright/drawing.js";

/**
 * @typedef {object} Table What a game is played on: the player, as far as this file needs it.
 * @property {import("./views.js").View} view
 * @property {import("./views.js").Track} track
 * @property {import("./own-moves.js").OwnMoves} own
 * @property {import("./transport.js").Transport} transport
 * @property {import("./stage.js").Stage} stage
 * @property {(track: import("./views.js").Track, step: number, slides?: boolean) => void} showTrack
 * @property {() => void} paint
 */

export class HandControls {
  /** @type {number | null} The move that the pointer would make. */
  aimed = null;
  /** @type {[number, number] | null} The keyboard's row and column, while it is in use. */
  cursor = null;

  /**
   * @param {Table} player
   * @param {import("./views.js").Hand} hand of the first case; its looks are the same in all
   */
  constructor(player, hand) {
    this.player = player;
    /** @type {(picture: import("./dom.js").IconName, label: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (picture, label, title, onclick) =>
      element("button", { ariaLabel: label, title, onclick }, icon(picture), element("span", { className: hand.hasCursor ? "" : "wordless" }, label));
    this.undoButton = button("undo", "Undo", "Take back your last change (Z)", () => this.undo());
    this.redoButton = button("redo", "Redo", "Make it again (Y)", () => this.redo());
    this.clearButton = button("bad", "Clear", "Start afresh; Undo brings your moves back", () => this.clear());
    this.saveButton = button("save", "Save", "Save all moves of the tab shown, in the contest's format", () => this.save());
    const arrows = hand.hasCursor ? [] : [3, 0, 2, 1].map((heading) => iconButton(`${HEADING_NAMES[heading]}ward`, `Walk ${HEADING_NAMES[heading]}`, () => this.steer(heading, true)));
    const buttons = element("div", { className: "buttons" }, ...arrows, this.undoButton, this.redoButton, this.clearButton);
    if (hand.answer) buttons.append(this.saveButton);
    this.root = element("section", { className: "hand" }, element("h2", {}, "Try it yourself"), buttons, element("p", { className: "hint" }, hand.hint));
  }

  /** @returns {boolean} whether left and right belong to the game, and not to the replay */
  get hasArrowKeys() {
    return this.cursor !== null || this.player.track === this.player.own;
  }

  /** The buttons stay enabled to the browser, so that the focus stays on them. */
  refresh() {
    const { own, track } = this.player;
    this.undoButton.ariaDisabled = `${!own.canUndo}`;
    this.redoButton.ariaDisabled = `${!own.canRedo}`;
    this.clearButton.ariaDisabled = `${own.length === 0}`;
    this.saveButton.ariaDisabled = `${track.length === 0}`;
  }

  /** @param {number} move */
  play(move) {
    const { view, track, own, transport } = this.player;
    const goesOnFromShown = track === own || view.hand?.takesOver;
    const before = goesOnFromShown ? track.moves.slice(0, transport.step) : own.moves;
    if (!view.hand?.isLegal(before.concat(move))) return this.player.showTrack(own, before.length);
    // Two changes, so that the first Undo leads to where the user took over.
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

  /** Gives left and right back to the replay. */
  leave() {
    const { view, track, own, transport } = this.player;
    this.cursor = null;
    this.player.showTrack(track === own ? view.tracks[0] : track, transport.step);
  }

  showOwn(slides = false) {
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
    if (track.length > 0 && view.hand?.answer) download(`${track.name.toLowerCase().replace(" ", "-")}.txt`, view.hand.answer(track.moves));
  }
}
