// Changes a part of the page into a newer copy of it, and keeps the elements that are there.
// A click that has begun, the focus and a selection all belong to an element, so they survive.

/** @type {WeakMap<Node, (newer: Element) => void>} The elements that take in a newer copy in their own way. */
export const updaters = new WeakMap();

/** @type {WeakMap<EventTarget, string>} What the reader has chosen in each list. */
const choices = new WeakMap();
addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && choices.set(target, target.value));

/**
 * An element with an id or a `data-key` is matched by that, wherever it has moved. Others are matched by position.
 * @param {Node} node
 * @param {number} index
 * @returns {string | number}
 */
function keyOf(node, index) {
  return (node instanceof HTMLElement && (node.dataset.key ?? node.id)) || index;
}

/**
 * @param {Element} shown
 * @param {ChildNode[]} newer The children that it should have.
 */
export function morphChildren(shown, newer) {
  const old = new Map([...shown.childNodes].map((node, index) => [keyOf(node, index), node]));
  const wanted = newer.map((node, index) => {
    const match = old.get(keyOf(node, index));
    old.delete(keyOf(node, index));
    return match && morph(match, node) ? match : node;
  });
  const kept = new Set(wanted);
  for (const node of [...shown.childNodes]) if (!kept.has(node)) node.remove();
  // An element that is moved loses the focus, so the others move around the one that has it.
  let next = shown.firstChild;
  for (const node of wanted) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

/**
 * @param {Node} shown
 * @param {Node} newer
 * @returns {boolean} False if `shown` is something else, so that `newer` must replace it.
 */
function morph(shown, newer) {
  if (shown.isEqualNode(newer)) return true;
  if (!(shown instanceof Element && newer instanceof Element) || shown.tagName !== newer.tagName) return false;
  // A link that has the focus must never come to lead elsewhere.
  if (shown.getAttribute("href") !== newer.getAttribute("href")) return false;
  const update = updaters.get(shown);
  if (update) {
    update(newer);
    return true;
  }
  for (const name of shown.getAttributeNames()) if (!newer.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of newer.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  if (!(shown instanceof HTMLSelectElement && newer instanceof HTMLSelectElement)) {
    morphChildren(shown, [...newer.childNodes]);
  } else if (!shown.matches(":focus")) {
    const wanted = choices.get(shown) ?? newer.value;
    shown.replaceChildren(...newer.children);
    if ([...shown.options].some((option) => option.value === wanted)) shown.value = wanted;
  }
  return true;
}
