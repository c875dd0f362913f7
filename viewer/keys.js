// The keyboard shortcuts. If the focused control uses a key, the player ignores that key.

import { HEADINGS } from "gridwright/drawing.js";
import { ZOOM_FACTOR } from "gridwright/stage.js";

/**
 * @typedef {object} Controls The parts of the player that keys control.
 * @property {HTMLElement} root
 * @property {import("./stage.js").Stage} stage
 * @property {import("./transport.js").Transport} transport
 * @property {import("./verdicts.js").CasePicker} picker
 * @property {import("./hand.js").HandControls | undefined} hand
 * @property {import("./aiming.js").Aiming} aiming
 * @property {(factor: number) => void} zoomBy
 * @property {() => void} paint
 */

const PAN_PIXELS = 80;
const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** @type {[string, string][]} */
export const PLAYER_KEYS = [
  ["Space", "play, pause"],
  ["← →", "step; ten with Shift"],
  ["Home End", "first, last step"],
  ["+ −", "speed"],
  ["I O F", "zoom in, out, fit"],
  ["W A S D", "pan"],
];
/** @type {[string, string][]} */
export const CASE_KEYS = [["[ ]", "previous, next case"], ["N", "next failed case"]];

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} root The player's element.
 * @returns {boolean}
 */
function belongsToTarget({ target, key }, root) {
  if (!(target instanceof HTMLElement)) return false;
  if (!root.contains(target)) {
    const takesText = target.matches("input, textarea, select") || target.isContentEditable;
    return takesText || (key === " " && target.matches("button, summary"));
  }
  if (target.matches("select")) return [" ", "ArrowUp", "ArrowDown"].includes(key);
  if (target.matches("input")) return ARROW_KEYS.includes(key);
  return key === " " && target.matches("button, summary");
}

/**
 * @param {Controls} player
 * @param {number} heading
 */
function look(player, heading) {
  const [across, down] = HEADINGS[heading];
  player.stage.pan(0, -PAN_PIXELS * across, -PAN_PIXELS * down);
  player.paint();
}

/**
 * @param {Controls} player
 * @param {number} heading
 * @param {boolean} hasShift
 */
function pressArrow(player, heading, hasShift) {
  const { hand, transport } = player;
  const [across] = HEADINGS[heading];
  player.aiming.forgetPointer();
  if (hand && (hand.hasArrowKeys || across === 0)) hand.steer(heading, hasShift);
  else if (across === 0) look(player, heading);
  else transport.go(transport.step + across * (hasShift ? 10 : 1), across > 0 && !hasShift);
}

/**
 * @param {Controls} player
 * @returns {Record<string, ((hasShift: boolean) => void) | undefined>} The keys' names are in lower case.
 */
function keyActions(player) {
  const { transport, picker, hand } = player;
  return {
    ...Object.fromEntries(ARROW_KEYS.map((key, heading) => [key.toLowerCase(), (/** @type {boolean} */ hasShift) => pressArrow(player, heading, hasShift)])),
    ...Object.fromEntries([..."wdsa"].map((key, heading) => [key, () => look(player, heading)])),
    " ": () => transport.toggle(),
    home: () => transport.go(0),
    end: () => transport.go(Infinity),
    "+": () => transport.changeSpeed(1),
    "=": () => transport.changeSpeed(1),
    "-": () => transport.changeSpeed(-1),
    "[": () => picker.moveBy(-1),
    "]": () => picker.moveBy(1),
    n: () => picker.openNextFault(),
    i: () => player.zoomBy(ZOOM_FACTOR),
    o: () => player.zoomBy(1 / ZOOM_FACTOR),
    f: () => player.zoomBy(0),
    z: (hasShift) => (hasShift ? hand?.redo() : hand?.undo()),
    y: () => hand?.redo(),
    backspace: () => hand?.undo(),
    escape: () => hand?.leave(),
  };
}

/**
 * @param {Controls} player
 * @param {AbortSignal} signal
 */
export function listenToKeys(player, signal) {
  const { root } = player;
  const actions = keyActions(player);
  /** @type {(event: KeyboardEvent) => void} */
  const press = (event) => {
    const key = event.key.toLowerCase();
    // AltGr, which some layouts need for brackets, counts as Control and Alt on Windows.
    const isCommand = !event.getModifierState("AltGraph") && (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z" && key !== "y"));
    const action = actions[key];
    if (!action || isCommand || event.defaultPrevented || belongsToTarget(event, root)) return;
    event.preventDefault();
    action(event.shiftKey);
  };
  document.addEventListener("keydown", press, { signal });

  // After the pointer has used a list or the slider, the arrow keys should control the board again.
  let usesPointer = false;
  root.addEventListener("pointerdown", () => (usesPointer = true));
  document.addEventListener("keydown", () => (usesPointer = false), { signal });
  root.addEventListener("change", () => usesPointer && root.querySelector("canvas")?.focus({ preventScroll: true }));
}
