// Changes a part of the page into a newer copy of it, and keeps the elements that are there.
// A click that has begun, the focus and a selection all belong to an element, so they survive.

/** @type {WeakMap<EventTarget, string>} What the reader has chosen in each list. */
const choices = new WeakMap();
addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && choices.set(target, target.value));

/**
 * @param {Element} shown
 * @param {Node[]} newer The children that it should have.
 */
export function morphChildren(shown, newer) {
  const old = [...shown.childNodes];
  old.slice(newer.length).forEach((node) => node.remove());
  newer.forEach((node, index) => (index < old.length ? morph(old[index], node) : shown.append(node)));
}

/**
 * @param {ChildNode} shown
 * @param {Node} newer
 */
export function morph(shown, newer) {
  if (shown.isEqualNode(newer)) return;
  if (!(shown instanceof Element && newer instanceof Element) || shown.tagName !== newer.tagName) return shown.replaceWith(newer);
  for (const name of shown.getAttributeNames()) if (!newer.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of newer.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  if (shown instanceof HTMLSelectElement && newer instanceof HTMLSelectElement) {
    const wanted = choices.get(shown) ?? newer.value;
    shown.replaceChildren(...newer.children);
    if ([...shown.options].some((option) => option.value === wanted)) shown.value = wanted;
  } else {
    morphChildren(shown, [...newer.childNodes]);
  }
}
