// What a view remembers stands in its address, so that a link, a reload and Back all return to it.

/**
 * @param {string} name
 * @returns {string | null}
 */
export function addressValue(name) {
  return new URLSearchParams(location.search).get(name);
}

/**
 * Rewrites the address in place. An empty value drops its name. A change fires `addresschange`.
 * @param {Record<string, string>} values
 */
export function keepInAddress(values) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href === location.href) return;
  history.replaceState(history.state, "", address);
  dispatchEvent(new Event("addresschange"));
}
