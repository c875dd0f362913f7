// Turns the path of a mouse or a finger into a shift. The line that moves is always the one last named.
//
// A finger is imprecise, and it also scrolls the page. So a touch that could be a mistake only
// selects its line, and the user then confirms it.

import { MOTIONS } from "gridwright/black-white-rules.js";
import { TAP_SLACK, distance, isOnBoard } from "gridwright/gestures.js";

/** @typedef {import("./views.js").Place} Place */
/** @typedef {import("./views.js").Aim} Aim */

// These lengths are in CSS pixels.
/** A finger cannot reliably hit a line that is thinner than this. It is WCAG's minimum target size. */
const FINGER_WIDTH = 24;
/** A touch this close to the selected line means that line. */
const GRAB_DISTANCE = 10;
/** A pointer must move this far along a line to push it. */
const PUSH_DISTANCE = 12;
/** Smaller movements along the rim are ignored. */
const JITTER = 2;

/** @type {Aim} */
const NO_AIM = { move: null, commits: false };

/**
 * @param {Place} place
 * @returns {number | null} The direction of the arrows there, if the place is on the rim.
 */
function directionAt({ beyondX, beyondY }) {
  if (beyondY === 0 && Math.abs(beyondX) === 1) return Number(beyondX > 0);
  if (beyondX === 0 && Math.abs(beyondY) === 1) return 2 + Number(beyondY > 0);
  return null;
}

/**
 * @param {Place} place
 * @param {number} direction
 * @returns {number}
 */
function lineAt({ row, column }, direction) {
  return direction & 2 ? column : row;
}

/**
 * @param {import("./views.js").Press} press
 * @param {number} direction
 * @returns {boolean} Whether a drag in this direction cannot be a mistake. A finger scrolls vertically.
 */
function isSafeDrag(press, direction) {
  return !press.isFinger || (isSafeTap(press) && direction < 2);
}

/**
 * @param {import("./views.js").Press} press
 * @returns {boolean}
 */
function isSafeTap({ from, isFinger, discardsMoves }) {
  return !isFinger || (from.cellSize >= FINGER_WIDTH && !discardsMoves);
}

/** A gesture that starts on an arrow, or on the selected line. */
class LineGesture {
  blocksScrolling = true;
  isTap = true;

  /**
   * @param {import("./views.js").Press} press
   * @param {number} side
   * @param {number} shift
   * @param {boolean} isConfirmed Whether the user has already seen the line's name.
   */
  constructor(press, side, shift, isConfirmed) {
    this.press = press;
    this.side = side;
    this.direction = shift & 3;
    this.line = shift >> 2;
    this.isConfirmed = isConfirmed;
    this.startsOnRim = directionAt(press.from) === this.direction;
    /** Where the pointer was when the line was chosen. A push is measured from here. */
    this.anchor = press.from;
  }

  /**
   * @param {Place} to
   * @returns {Aim}
   */
  follow(to) {
    const { press, direction } = this;
    this.isTap &&= distance(press.from, to) <= TAP_SLACK;
    if (this.isTap) return this.aim(this.startsOnRim && (this.isConfirmed || isSafeTap(press)));

    const [down, right] = MOTIONS[direction];
    const [across, below] = [to.x - this.anchor.x, to.y - this.anchor.y];
    const forward = across * right + below * down;
    const sideways = Math.abs(across * down + below * right);
    // A push may drift sideways, and more so once it is under way, without changing its line.
    if (forward >= PUSH_DISTANCE && sideways <= 2 * forward) return this.aim(this.isConfirmed || isSafeDrag(press, direction));
    if (this.startsOnRim && sideways > Math.max(forward, JITTER)) {
      this.line = Math.max(0, Math.min(lineAt(to, direction), this.side - 1));
      this.anchor = to;
      this.isConfirmed = true;
    }
    if (press.isFinger) return this.aim(false);
    return directionAt(to) === direction && forward >= -TAP_SLACK ? this.aim(true) : NO_AIM;
  }

  /**
   * @param {boolean} commits
   * @returns {Aim}
   */
  aim(commits) {
    return { move: 4 * this.line + this.direction, commits };
  }
}

/**
 * A drag that starts on the board moves its row or its column, in the direction of the drag.
 * @param {import("./views.js").Press} press
 * @param {Place} to
 * @returns {Aim}
 */
function aimOfDrag(press, to) {
  const { from } = press;
  const [across, down] = [to.x - from.x, to.y - from.y];
  const [shorter, longer] = [Math.abs(across), Math.abs(down)].sort((a, b) => a - b);
  if (!isOnBoard(from) || longer < 2 * TAP_SLACK || longer < 1.5 * shorter) return NO_AIM;
  const direction = Math.abs(across) === longer ? Number(across < 0) : 2 + Number(down < 0);
  return { move: 4 * lineAt(from, direction) + direction, commits: isSafeDrag(press, direction) };
}

/**
 * @param {import("./views.js").Press} press
 * @param {number} side
 * @returns {import("./views.js").Gesture}
 */
export function startShiftGesture(press, side) {
  const { from, isFinger, selected } = press;
  const direction = directionAt(from);
  if (isFinger && selected !== null && (direction ?? selected & 3) === (selected & 3)) {
    const gap = Math.abs(lineAt(from, selected & 3) - (selected >> 2)) * from.cellSize;
    if (gap <= GRAB_DISTANCE) return new LineGesture(press, side, selected, true);
  }
  if (direction === null) return { blocksScrolling: false, follow: (to) => aimOfDrag(press, to) };
  return new LineGesture(press, side, 4 * Math.max(0, Math.min(lineAt(from, direction), side - 1)) + direction, false);
}
