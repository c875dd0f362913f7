// The server puts this script first in a contest's visualiser. It tells the app's page what is missing and how
// large the visualiser is, and types a case into its fields.

{
  const TICK_MS = 100;
  const PATIENCE_TICKS = 50;
  /** @type {(news: import("./visualizer.js").News) => void} */
  const tell = (news) => parent.postMessage(news, "*");

  /**
   * Calls `notice` with the result of each call of these methods.
   * @param {any} owner
   * @param {string[]} methods
   * @param {(result: any) => void} notice
   */
  const watch = (owner, methods, notice) => {
    for (const name of methods.filter((method) => owner?.[method])) {
      owner[name] = new Proxy(owner[name], {
        apply(method, self, values) {
          const result = Reflect.apply(method, self, values);
          notice(result);
          return result;
        },
      });
    }
  };

  // Until its WebAssembly has loaded, a visualiser calls every answer invalid.
  let loading = 0;
  /** @type {(promise: Promise<unknown>) => void} */
  const waitFor = (promise) => {
    loading++;
    promise.catch(() => {}).then(() => setTimeout(() => loading--));
  };
  watch(window, ["fetch"], waitFor);
  watch(WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"], waitFor);

  /** @type {Set<string>} */
  const checked = new Set();
  /** @param {string} address of a file that may have failed to load */
  const check = (address) => {
    if (checked.has(address) || !address.startsWith(`${location.origin}/visualizer/`)) return;
    checked.add(address);
    waitFor(fetch(address, { method: "HEAD" }).then(({ ok }) => ok || tell({ missing: address })));
  };
  new PerformanceObserver((list) => {
    for (const entry of /** @type {PerformanceResourceTiming[]} */ (list.getEntries())) if (entry.responseStatus !== 200) check(entry.name);
  }).observe({ type: "resource" });
  addEventListener("securitypolicyviolation", ({ blockedURI }) => blockedURI.startsWith("http") && tell({ blocked: blockedURI }));
  addEventListener("error", ({ message }) => tell({ error: message }));

  // A sandbox has no origin, so it may start a worker only from a `data:` address. That worker can then load the file.
  window.Worker = class extends Worker {
    /**
     * @param {string | URL} script
     * @param {WorkerOptions} [options]
     */
    constructor(script, options) {
      const address = new URL(script, document.baseURI);
      const loader = options?.type === "module" ? `import ${JSON.stringify(address)}` : `importScripts(${JSON.stringify(address)})`;
      check(address.href);
      super(address.protocol === "http:" ? `data:text/javascript,${encodeURIComponent(loader)}` : script, options);
    }
  };

  let hasDrawn = false;
  const noticeDrawing = () => (hasDrawn = true);
  new MutationObserver(noticeDrawing).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  watch(CanvasRenderingContext2D.prototype, ["fill", "stroke", "fillRect", "strokeRect", "fillText", "drawImage", "putImageData"], noticeDrawing);
  for (const context of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) watch(context?.prototype, ["drawArrays", "drawElements"], noticeDrawing);

  /** @returns {HTMLTextAreaElement[]} The fields for the input and the output, if the page has them. */
  const fields = () => {
    const all = [...document.querySelectorAll("textarea")].filter((area) => !area.readOnly);
    const named = ["input", "output"].flatMap((name) => all.find((area) => area.id === name || area.name === name) ?? []);
    return [named, all].find((areas) => areas.length === 2) ?? [];
  };

  /**
   * @param {HTMLTextAreaElement[]} areas
   * @param {import("./visualizer.js").Case} given
   */
  const fill = (areas, { input, output, name }) => {
    // React hides the plain setter.
    const setValue = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value")?.set;
    areas.forEach((area, index) => setValue?.call(area, [input, output][index]));
    const seed = document.getElementById("seed");
    if (seed instanceof HTMLInputElement) seed.value = /^\d+$/.test(name) ? name.replace(/^0+(?=.)/, "") : "";
    for (const area of areas) for (const kind of ["input", "change"]) area.dispatchEvent(new Event(kind, { bubbles: true }));
  };

  /**
   * The page may put its own sample into the fields at any time, so the case is typed again until the user takes over.
   * @param {import("./visualizer.js").Case} given
   */
  const load = (given) => {
    // A text area has only one kind of line end.
    const texts = [given.input, given.output].map((text) => text.replace(/\r\n?/g, "\n"));
    let ticks = 0;
    let isTyped = false;
    const timer = setInterval(() => {
      if (loading > 0 || document.readyState !== "complete") return;
      const areas = fields();
      const isKept = isTyped && areas.length === 2 && areas.every((area, index) => area.value === texts[index]);
      if (isKept && hasDrawn) {
        tell({ state: "drawn" });
      } else if (++ticks >= PATIENCE_TICKS) {
        tell({ state: areas.length === 0 ? "fieldless" : isKept ? "silent" : "refused" });
      } else if (areas.length === 2) {
        [hasDrawn, isTyped] = [false, true];
        fill(areas, given);
      }
    }, TICK_MS);
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => isTyped && clearInterval(timer), true);
  };
  addEventListener("message", ({ source, data }) => source === parent && load(data));
  tell({ wantsCase: true });

  // A page whose size follows the frame's overflows by the same amount at every size. It must not grow for ever.
  let lastOverflow = [0, 0];
  setInterval(() => {
    const page = document.scrollingElement;
    if (!page || innerWidth === 0) return;
    const overflow = [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight];
    const [across, down] = overflow.map((length, axis) => (length === lastOverflow[axis] ? 0 : length));
    lastOverflow = overflow;
    if (across > 0 || down > 0) tell({ size: [across && innerWidth + across, down && innerHeight + down] });
  }, TICK_MS);
}
