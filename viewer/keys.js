// The keyboard. A key that means something to the focused control is left to it.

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
 * @param {HTMLElement} root of the player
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
 * @param {HTMLElement} root of the player
 * @param {object} actions
 * @param {(heading: number, hasShift: boolean) => void} actions.arrow
 * @param {Record<string, ((hasShift: boolean) => void) | undefined>} actions.others by the key's name in lower case
 * @param {AbortSignal} signal
 */
export function listenToKeys(root, { arrow, others }, signal) {
  /** @type {(event: KeyboardEvent) => void} */
  const press = (event) => {
    const key = event.key.toLowerCase();
    // AltGr, which some layouts need for brackets, counts as Control and Alt on Windows.
    const isCommand = !event.getModifierState("AltGraph") && (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z" && key !== "y"));
    const heading = ARROW_KEYS.indexOf(event.key);
    if (isCommand || event.defaultPrevented || belongsToTarget(event, root) || (heading < 0 && !others[key])) return;
    event.preventDefault();
    if (heading >= 0) arrow(heading, event.shiftKey);
    else others[key]?.(event.shiftKey);
  };
  document.addEventListener("keydown", press, { signal });

  // After a choice by pointer, nobody expects the arrow keys to go on choosing.
  let usesPointer = false;
  root.addEventListener("pointerdown", () => (usesPointer = true));
  root.addEventListener("keydown", () => (usesPointer = false));
  root.addEventListener("change", () => usesPointer && root.querySelector("canvas")?.focus({ preventScroll: true }));
}
