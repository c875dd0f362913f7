// The server adds this script to a contest's visualiser. It types a case into the page's fields.
// The page may still be loading its WebAssembly, and may then put its own sample into them, so the
// script tries again until the page has reacted and has left the case alone.

{
  const RETRY_MS = 100;
  const MAX_TRIES = 100;
  /** @type {(name: string, place: number) => HTMLTextAreaElement | undefined} */
  const field = (name, place) => {
    const all = [...document.querySelectorAll("textarea")];
    return all.find((area) => area.id === name || area.name === name) ?? (all.length === 2 ? all[place] : undefined);
  };
  /** @type {(area: HTMLTextAreaElement, text: string) => void} React hides the plain setter. */
  const type = (area, text) => void Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value")?.set?.call(area, text);

  /** @param {{input: string, output: string, name: string}} data */
  const load = ({ input, output, name }) => {
    let tries = 0;
    let hasReacted = false;
    /** @type {string[]} The fields' own spelling of the texts. */
    let typed = [];
    new MutationObserver(() => (hasReacted ||= typed.length > 0)).observe(document.body, { subtree: true, childList: true, attributes: true });
    const timer = setInterval(() => {
      const areas = [field("input", 0), field("output", 1)].flatMap((area) => area ?? []);
      const isKept = areas.length === 2 && areas.every((area, index) => area.value === typed[index]);
      if (isKept && hasReacted) parent.postMessage({ isLoaded: true }, "*");
      if (++tries > MAX_TRIES) {
        clearInterval(timer);
        if (!isKept || !hasReacted) parent.postMessage(areas.length < 2 ? { lacksFields: true } : { isSilent: true }, "*");
      } else if (areas.length === 2 && !(isKept && hasReacted)) {
        hasReacted = false;
        areas.forEach((area, index) => type(area, [input, output][index]));
        typed = areas.map((area) => area.value);
        const seed = document.getElementById("seed");
        if (seed instanceof HTMLInputElement) seed.value = /^\d+$/.test(name) ? name.replace(/^0+(?=.)/, "") : "";
        for (const area of areas) for (const kind of ["input", "change"]) area.dispatchEvent(new Event(kind, { bubbles: true }));
      }
    }, RETRY_MS);
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => hasReacted && clearInterval(timer));
  };

  const asking = setInterval(() => parent.postMessage({ wantsCase: true }, "*"), RETRY_MS);
  let hasCase = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || hasCase) return;
    hasCase = true;
    clearInterval(asking);
    load(data);
  });
  new ResizeObserver(() => parent.postMessage({ height: document.body.getBoundingClientRect().bottom + scrollY + 40 }, "*")).observe(document.body);
}
