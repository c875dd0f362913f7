// The mouse and fingers on the stage. The wheel and a pinch zoom. A drag pans, or aims a move.

/** @typedef {import("./views.js").Place} Place */

/** A pointer that moves no further than this, in CSS pixels, still makes a tap. */
export const TAP_SLACK = 8;

/**
 * @typedef {object} GestureListener
 * @property {(place: Place) => void} hover The mouse is here, with no button down.
 * @property {(place: Place, isFinger: boolean) => boolean} press Returns true if the touch must not scroll the page.
 * @property {(place: Place) => void} drag
 * @property {() => void} release
 * @property {() => void} cancel The pointer has left, or has started to scroll, pan or zoom.
 */

/**
 * @param {Place} first
 * @param {Place} second
 * @returns {number} In CSS pixels.
 */
export function distance(first, second) {
  return Math.hypot(first.x - second.x, first.y - second.y);
}

/**
 * @param {Place} place
 * @returns {boolean}
 */
export function isOnBoard({ beyondX, beyondY }) {
  return beyondX === 0 && beyondY === 0;
}

/**
 * @param {import("./stage.js").Stage} stage
 * @param {GestureListener} listener
 */
export function followPointers(stage, listener) {
  const { canvas } = stage;
  /** @type {Map<number, Place>} The last place of each pointer that is down. */
  const pressed = new Map();
  /** @type {Place | null} Where the only pointer went down. It is null while the view is being moved. */
  let origin = null;
  let blocksScrolling = false;
  /** @type {(event: MouseEvent) => Place} */
  const placeOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return stage.locate(event.clientX - left, event.clientY - top);
  };

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const place = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, place);
    origin = pressed.size === 1 ? place : null;
    blocksScrolling = origin ? listener.press(place, event.pointerType === "touch") : true;
    if (!origin) listener.cancel();
  };
  // Only a touch event can keep the page from scrolling. It comes just after `pointerdown`.
  canvas.addEventListener("touchstart", (event) => blocksScrolling && event.cancelable && event.preventDefault(), { passive: false });

  canvas.onpointermove = (event) => {
    const place = placeOf(event);
    const last = pressed.get(event.pointerId);
    if (!last) return listener.hover(place);
    if (origin) {
      const pans = stage.zoom > 1 && isOnBoard(origin);
      if (!pans) {
        pressed.set(event.pointerId, place);
        return listener.drag(place);
      }
      if (distance(origin, place) <= TAP_SLACK) return;
      origin = null;
    }
    // The pan follows the panel in which the pointer went down.
    pressed.set(event.pointerId, { ...place, panel: last.panel });
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) stage.zoomBy(distance(place, other) / Math.max(1, distance(last, other)), stage.locate((place.x + other.x) / 2, (place.y + other.y) / 2));
    stage.pan(last.panel, (place.x - last.x) / pressed.size, (place.y - last.y) / pressed.size);
    listener.cancel();
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (pressed.delete(event.pointerId) && origin && event.type === "pointerup") listener.release();
    origin = null;
    if (event.pointerType === "mouse") listener.hover(placeOf(event));
    else listener.cancel();
  };
  canvas.onpointerleave = () => listener.cancel();

  /** @type {(event: WheelEvent) => void} */
  const zoomByWheel = (event) => {
    // When the board is fully zoomed out, the wheel scrolls the page.
    if (event.deltaY > 0 && stage.zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    // A pinch on a touchpad arrives as small turns of the wheel with Control held.
    const turn = Math.max(-120, Math.min(event.deltaY * (event.ctrlKey ? 4 : 1), 120));
    stage.zoomBy(2 ** (-turn / 300), placeOf(event));
    listener.cancel();
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}
