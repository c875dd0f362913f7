// Black and White: an answer, the best known one, and the user's own game.

import { RING_LEGEND, TILE_LEGEND, drawPosition } from "gridwright/black-white-drawing.js";
import { startShiftGesture } from "gridwright/black-white-gestures.js";
import { MOTIONS, Timeline, entryOf, groupsOf } from "gridwright/black-white-rules.js";
import { counted } from "gridwright/dom.js";
import { unpackCells } from "gridwright/drawing.js";
import { VIEWS } from "gridwright/views.js";

/**
 * @typedef {object} BoardData
 * @property {number} side
 * @property {string} white packed cells
 * @property {number[]} shifts as far as the answer could be read
 * @property {{white: string, holdsWhite: boolean} | null} end the last position, if the answer is not accepted
 * @property {number | null} score if the answer is accepted
 * @property {[number, number] | null} stray a tile that the answer leaves outside the largest group
 * @property {{shifts: number[], score: number} | null} bestKnown
 */

/** How long checkpoints may keep the page busy at a time, in milliseconds. */
const CHECKPOINT_SLICE = 8;

/**
 * @param {number} shift
 * @returns {string}
 */
function shiftInWords(shift) {
  return `${shift & 2 ? "column" : "row"} ${shift >> 2} ${["right", "left", "down", "up"][shift & 3]}`;
}

/**
 * @param {number} side
 * @returns {import("./views.js").Hand}
 */
function shiftingHand(side) {
  /** @type {(shift: number) => boolean} */
  const exists = (shift) => shift >= 0 && shift < 4 * side;
  return {
    hint: matchMedia("(pointer: coarse)").matches
      ? "Touch the board's edge at a line. If that only selects it, slide to correct it, and press Push. You take over from the step shown."
      : "Press an arrow, or drag a line the way it should go. You take over from the step shown.",
    keys: [["↑ ↓", "show the cursor; arrows move it"], ["Shift arrow", "push the cursor's line"], ["Z Y", "undo, redo"], ["Esc", "back to the replay"]],
    takesOver: true,
    hasCursor: true,
    moveTowards: (heading, [row, column]) => [4 * column + 3, 4 * row, 4 * column + 2, 4 * row + 1][heading],
    startGesture: startShiftGesture,
    neighbour: (shift, lines) => (exists(shift + 4 * lines) ? shift + 4 * lines : shift),
    describe: (shift) => {
      const [down, right] = MOTIONS[shift & 3];
      return `${shiftInWords(shift)} ${"←↑ ↓→"[2 + 2 * right + down]}`;
    },
    isLegal: (shifts) => shifts.every(exists),
    answer: (shifts) => `${[shifts.length, ...shifts.map((shift) => entryOf(shift, side).join(" "))].join("\n")}\n`,
  };
}

class BlackWhiteView {
  /** @type {Map<string, Timeline>} The keys are the tracks' names. */
  timelines = new Map();
  /** @type {Timeline | undefined} The timeline of the last `seek`. */
  timeline;
  /** @type {import("./black-white-drawing.js").Picture | undefined} */
  picture;
  /** @type {number | undefined} The timer for the next checkpoints. */
  timer;

  /**
   * @param {BoardData} data
   * @param {import("./views.js").Context} context
   */
  constructor(data, context) {
    const { side, shifts, bestKnown } = data;
    this.data = data;
    this.context = context;
    this.start = unpackCells(data.white, side);
    /** @type {import("./views.js").Board} */
    this.board = { side, panels: 1, hasRim: true, countsRowsUpward: false };
    this.hand = shiftingHand(side);
    this.tracks = [{ name: context.name, moves: shifts, length: shifts.length }];
    if (data.end) {
      const timeline = new Timeline(this.start, side, shifts);
      timeline.keep({ tiles: unpackCells(data.end.white, side), held: Number(data.end.holdsWhite), step: shifts.length });
      this.timelines.set(context.name, timeline);
    }
    if (bestKnown) this.tracks.push({ name: "Best known", moves: bestKnown.shifts, length: bestKnown.shifts.length });
    this.legend = data.stray && shifts.length > 0 ? [...TILE_LEGEND, RING_LEGEND] : TILE_LEGEND;
    if (data.score === null && shifts.length > 0) this.fault = { step: shifts.length, cell: data.stray ?? undefined };
  }

  /**
   * @param {import("./views.js").Track} track
   * @param {number} step
   * @returns {import("./views.js").Status}
   */
  seek(track, step) {
    const { side, bestKnown } = this.data;
    const kept = this.timelines.get(track.name);
    this.timeline = kept?.shifts === track.moves ? kept : new Timeline(this.start, side, track.moves, this.timeline);
    this.timelines.set(track.name, this.timeline);
    this.timeline.seek(step);
    // The checkpoints wait until the position has been drawn.
    this.timer ??= requestAnimationFrame(() => setTimeout(() => this.makeCheckpoints()));
    const { tiles, held } = this.timeline.position;
    const groups = groupsOf(tiles, side);
    const shift = step > 0 ? track.moves[step - 1] : null;
    this.picture = { groups, held, shift, isEnd: step > 0 && step === track.length && !track.isOwn, stray: this.data.stray };

    /** @type {(count: number, points: number) => string} */
    const result = (count, points) => `${counted(count, "shift")}, score ${(Math.round(points * 100) / 100).toFixed(2)}`;
    const hasWon = track.isOwn && groups.count <= 1 && !held;
    const ownScore = (100 * Math.max(0, tiles.length - step)) / tiles.length;
    /** @type {[string, string][]} */
    const facts = this.context.answers.map(({ name, isOurs, replay: { shifts, score } }) => [name, score === null ? (isOurs ? "no answer yet" : "no score") : result(shifts.length, score)]);
    if (bestKnown) facts.push(["Best known", result(bestKnown.shifts.length, bestKnown.score)]);
    if (track.isOwn) facts.push(["Yours", hasWon ? result(step, ownScore) : `not won after ${counted(step, "shift")}`]);
    const headline = `${track.isOwn ? "Your shift" : "Shift"} ${step} of ${track.length}`;
    if (hasWon) return { headline, facts, isWon: true, tone: "good", state: `You won in ${counted(step, "shift")}${this.margin(step)}.` };
    const position = `${counted(groups.count, "group")}, holding ${held ? "white" : "black"}`;
    return { headline, facts, state: shift === null ? position : `${position}, after ${shiftInWords(shift)}` };
  }

  /**
   * @param {number} count The number of shifts in which the user has won.
   * @returns {string}
   */
  margin(count) {
    if (this.data.score === null) return "";
    const lead = this.data.shifts.length - count;
    const comparison = lead === 0 ? "as many as" : `${Math.abs(lead)} ${lead > 0 ? "fewer" : "more"} than`;
    return `, ${comparison} ${this.context.isOurs ? "Gridwright" : "the answer"}`;
  }

  makeCheckpoints() {
    const isDone = this.timeline?.makeCheckpoints(CHECKPOINT_SLICE);
    const isStillShown = this.context.refreshCurve();
    this.timer = isDone || !isStillShown ? undefined : setTimeout(() => this.makeCheckpoints());
  }

  /** @returns {import("./plot.js").Curve} */
  curve() {
    return { title: "Groups over the shifts", points: this.timeline?.groupCounts() ?? [] };
  }

  /** @param {import("./views.js").Scene} scene */
  draw(scene) {
    if (this.picture) drawPosition(this.picture, scene);
  }
}

VIEWS.set("black-white", (data, context) => new BlackWhiteView(data, context));
