// The mouse and fingers on the stage: the wheel and a pinch zoom, and a drag pans or aims a move.

/** @typedef {import("./views.js").Place} Place */

/** How far a pointer may stray, in CSS pixels, and still tap. */
export const TAP_SLACK = 8;

/**
 * @typedef {object} GestureListener
 * @property {(from: Place, to: Place) => void} aim The pointer rests, or is dragged; for a rest the two are one.
 * @property {() => void} commit It was lifted.
 * @property {() => void} cancel It has left, or has moved the view.
 */

/**
 * @param {import("./stage.js").Stage} stage
 * @param {GestureListener} listener
 */
export function followPointers(stage, listener) {
  const { canvas } = stage;
  /** @type {Map<number, Place>} Where each pointer that is down was last. */
  const pressed = new Map();
  /** @type {Place | null} Where the one pointer went down, unless it has begun to move the view. */
  let origin = null;
  /** @type {(event: MouseEvent) => Place} */
  const placeOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return stage.locate(event.clientX - left, event.clientY - top);
  };
  /** @type {(a: Place, b: Place) => number} */
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const place = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, place);
    origin = pressed.size === 1 ? place : null;
    if (origin) listener.aim(place, place);
    else listener.cancel();
  };

  canvas.onpointermove = (event) => {
    const place = placeOf(event);
    const last = pressed.get(event.pointerId);
    if (!last) return listener.aim(place, place);
    if (origin) {
      const pans = stage.zoom > 1 && origin.beyondX === 0 && origin.beyondY === 0;
      if (!pans) {
        pressed.set(event.pointerId, place);
        return listener.aim(origin, place);
      }
      if (distance(origin, place) <= TAP_SLACK) return;
      origin = null;
    }
    // The panel under the pointer when it went down is the one that follows it.
    pressed.set(event.pointerId, { ...place, panel: last.panel });
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) stage.zoomBy(distance(place, other) / Math.max(1, distance(last, other)), stage.locate((place.x + other.x) / 2, (place.y + other.y) / 2));
    stage.pan(last.panel, (place.x - last.x) / pressed.size, (place.y - last.y) / pressed.size);
    listener.cancel();
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (pressed.delete(event.pointerId) && origin && event.type === "pointerup") listener.commit();
    origin = null;
    if (event.pointerType === "mouse") listener.aim(placeOf(event), placeOf(event));
    else listener.cancel();
  };
  canvas.onpointerleave = () => listener.cancel();

  /** @type {(event: WheelEvent) => void} */
  const zoomByWheel = (event) => {
    // With nothing left to zoom out of, the wheel scrolls the page.
    if (event.deltaY > 0 && stage.zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel with Control held.
    const turn = Math.max(-120, Math.min(event.deltaY * (event.ctrlKey ? 4 : 1), 120));
    stage.zoomBy(2 ** (-turn / 300), placeOf(event));
    listener.cancel();
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}
