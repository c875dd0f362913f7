// Small helpers for the document. They insert text as text, and never as HTML.

/** Outlines on a square of 24 units. */
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M9 5v14M15 5v14",
  first: "M6 6v12M17 6l-6 6 6 6",
  last: "M18 6v12M7 6l6 6-6 6",
  up: "M6 15l6-6 6 6",
  right: "M9 6l6 6-6 6",
  down: "M6 9l6 6 6-6",
  left: "M15 6l-6 6 6 6",
  upward: "M12 20V4M6 10l6-6 6 6",
  rightward: "M4 12h16M14 6l6 6-6 6",
  downward: "M12 4v16M6 14l6 6 6-6",
  leftward: "M20 12H4M10 6l-6 6 6 6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  undo: "M9 14L4 9l5-5M4 9h10a5.5 5.5 0 010 11h-3",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 000 11h3",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  theme: "M20 14.5A8.5 8.5 0 119.5 4a7 7 0 0010.5 10.5z",
  good: "M5 13l4.5 4.5L19 7",
  bad: "M6 6l12 12M18 6L6 18",
  unsure: "M8.5 8.5a3.5 3.5 0 115.5 2.9c-1.2.8-2 1.4-2 3.1M12 19v.1",
  plain: "M12 3a9 9 0 100 18 9 9 0 000-18M12 11.5V16M12 8v.1",
};

/** @typedef {keyof typeof ICONS} IconName */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T} The element with this id, which must be of this kind.
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {IconName} name
 * @returns {SVGSVGElement}
 */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.classList.add("icon");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return picture;
}

/**
 * A button that shows only a picture.
 * @param {IconName} picture
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [key] The key that does the same.
 * @returns {HTMLButtonElement}
 */
export function iconButton(picture, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  return element("button", { className: "icon", ariaLabel: label, title, onclick }, icon(picture));
}

/**
 * Does nothing if the text is unchanged, so that a selection survives and a screen reader does not repeat it.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} name
 * @param {BlobPart} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/**
 * "1 shift", "2 shifts".
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Returns the value stored under a key, or `undefined` if there is none or the browser allows no storage.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @returns {unknown}
 */
export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The page works without it.
  }
}
