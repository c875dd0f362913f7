// Turns the path of a mouse or a finger into a shift. The line that moves is always the one last named.
//
// A finger is imprecise, and it also scrolls the page. So a touch that could be a mistake only
// selects its line, and a button then pushes it.

import { MOTIONS } from "gridwright/black-white-rules.js";
import { TAP_SLACK, distance, isOnBoard } from "gridwright/gestures.js";

/** @typedef {import("./views.js").Place} Place */
/** @typedef {import("./views.js").Press} Press */
/** @typedef {import("./views.js").Aim} Aim */
/** @typedef {import("./views.js").Gesture} Gesture */

/** A finger cannot reliably hit a line of fewer CSS pixels than this. It is WCAG's minimum target size. */
const FINGER_WIDTH = 24;

/** @type {Aim} */
const NO_AIM = { move: null, commits: false };

/**
 * @param {Place} place
 * @returns {number | null} The direction of the arrows there, if the place is on the rim.
 */
function directionAt({ beyondX, beyondY, edge }) {
  return Math.abs(beyondX) + Math.abs(beyondY) === 1 ? edge : null;
}

/**
 * @param {Place} place
 * @param {number} direction
 * @returns {number} The shift in this direction of the line nearest to the place.
 */
function shiftAt({ row, column }, direction) {
  return 4 * (direction & 2 ? column : row) + direction;
}

/**
 * A finger on thin lines selects the nearest one. On the board, it corrects a selection without turning it.
 * @param {Press} press
 * @returns {Gesture}
 */
function selecting({ from, selected }) {
  const direction = selected !== null && isOnBoard(from) ? selected & 3 : from.edge;
  return { blocksScrolling: selected !== null || !isOnBoard(from), follow: (to) => ({ move: shiftAt(to, direction), commits: false }) };
}

/**
 * A press on an arrow may slide along the rim to another line, or push into the board.
 * @param {Press} press
 * @param {number} direction
 * @returns {Gesture}
 */
function pushing({ from, isFinger, discardsMoves }, direction) {
  const [down, right] = MOTIONS[direction];
  let isTap = true;
  /** @type {(to: Place) => Aim} */
  const follow = (to) => {
    isTap &&= distance(from, to) <= TAP_SLACK;
    const forward = (to.x - from.x) * right + (to.y - from.y) * down;
    const sideways = Math.abs((to.x - from.x) * down + (to.y - from.y) * right);
    const move = shiftAt(isTap || forward > sideways ? from : to, direction);
    if (isFinger) return { move, commits: !discardsMoves && (isTap || (forward > sideways && direction < 2)) };
    return isTap || forward > sideways || (directionAt(to) === direction && forward >= -TAP_SLACK) ? { move, commits: true } : NO_AIM;
  };
  return { blocksScrolling: true, follow };
}

/**
 * A drag that starts on the board moves its row or its column, in the direction of the drag.
 * @param {Press} press
 * @param {Place} to
 * @returns {Aim}
 */
function aimOfDrag({ from, isFinger, discardsMoves }, to) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const [shorter, longer] = [Math.abs(across), Math.abs(down)].sort((a, b) => a - b);
  if (!isOnBoard(from) || longer < 2 * TAP_SLACK || longer < 1.5 * shorter) return NO_AIM;
  const direction = Math.abs(across) === longer ? Number(across < 0) : 2 + Number(down < 0);
  // A finger that moves up or down may mean to scroll.
  return { move: shiftAt(from, direction), commits: !isFinger || (!discardsMoves && direction < 2) };
}

/**
 * @param {Press} press
 * @returns {Gesture}
 */
export function startShiftGesture(press) {
  if (press.isFinger && press.from.cellSize < FINGER_WIDTH) return selecting(press);
  const direction = directionAt(press.from);
  return direction === null ? { blocksScrolling: false, follow: (to) => aimOfDrag(press, to) } : pushing(press, direction);
}
