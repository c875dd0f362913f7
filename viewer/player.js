// The controls that every puzzle shares. A puzzle supplies a View of each case.

import { byId, element } from "./dom.js";
import { PALETTES, drawPlot, freshContext } from "./drawing.js";

/**
 * @typedef {object} Status
 * @property {string} headline
 * @property {[string, string | number][]} facts
 * @property {string} [verdict]
 * @property {boolean} [isGood]
 */

/**
 * @typedef {object} View
 * @property {() => number} lastStep
 * @property {(step: number) => Status} seek
 * @property {(context: CanvasRenderingContext2D, palette: import("./drawing.js").Palette, lag: number) => void} draw
 *   Draws the step sought last, of which `lag`, from 1 to 0, has yet to happen.
 * @property {Node[]} tools
 * @property {() => {title: string, values: number[]}} [plot]
 * @property {(event: KeyboardEvent) => boolean} [onKey] Says whether it took the key.
 * @property {(x: number, y: number, isClick: boolean) => boolean} [onPointer]
 *   Takes a place in shares of the stage, and says whether a click there does anything.
 */

const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 250, 1000, 10000, 100000];
const SLIDE_SECONDS = 0.16;

export class Player {
  step = 0;
  /** How much of the move to `step` is still to be shown. */
  lag = 0;
  isPlaying = false;
  stage = byId("stage", HTMLCanvasElement);
  slider = byId("slider", HTMLInputElement);
  speed = byId("speed", HTMLSelectElement);
  picker = byId("case", HTMLSelectElement);
  /** @type {View[]} Kept, so that a game survives a look at another case. */
  views = [];
  /** @type {number | null} The time of the last animation frame, while there are any. */
  animatedAt = null;

  /** @param {(data: any, player: Player) => View} createView */
  constructor(createView) {
    /** @type {{title: string, files: string[], firstCase: number, step: number, cases: unknown[]}} */
    const page = JSON.parse(byId("data", HTMLScriptElement).text);
    byId("title", HTMLElement).textContent = page.title;
    byId("files", HTMLElement).textContent = page.files.join(" · ");
    this.picker.append(...page.cases.map((_, index) => new Option(`Case ${page.firstCase + index}`)));
    this.picker.hidden = page.cases.length < 2;
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}/s`)));
    /** @type {(index: number) => View} */
    this.viewOf = (index) => (this.views[index] ??= createView(page.cases[index], this));
    this.listen();
    this.open(0, page.step);
  }

  /** @returns {View} */
  get view() {
    return this.viewOf(this.picker.selectedIndex);
  }

  /** @returns {boolean} */
  get isDark() {
    const chosen = document.documentElement.dataset.theme;
    return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  open(index, step = 0) {
    this.picker.selectedIndex = Math.max(0, Math.min(index, this.picker.length - 1));
    const lively = SPEEDS.findIndex((speed) => speed >= 4 && speed * 25 >= this.view.lastStep());
    this.speed.selectedIndex = lively < 0 ? SPEEDS.length - 1 : lively;
    byId("tools", HTMLElement).replaceChildren(...this.view.tools);
    this.go(step);
  }

  /**
   * Pauses at a step. With `slides`, the move that leads there is shown.
   * @param {number} step
   */
  go(step, slides = false) {
    this.isPlaying = false;
    this.step = Math.max(0, Math.min(step, this.view.lastStep()));
    this.lag = slides && step === this.step && !matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 0;
    this.refresh();
    if (this.lag > 0) this.animate();
  }

  togglePlay() {
    if (this.isPlaying) return this.go(this.step);
    if (this.step === this.view.lastStep()) this.step = 0;
    this.isPlaying = true;
    this.refresh();
    this.animate();
  }

  animate() {
    if (this.animatedAt !== null) return;
    this.animatedAt = performance.now();
    const tick = () => {
      const seconds = Math.min(0.25, (performance.now() - (this.animatedAt ?? 0)) / 1000);
      this.animatedAt = performance.now();
      this.lag -= this.isPlaying ? seconds * SPEEDS[this.speed.selectedIndex] : seconds / SLIDE_SECONDS;
      if (this.isPlaying && this.lag < 0) {
        const steps = Math.min(Math.ceil(-this.lag), this.view.lastStep() - this.step);
        this.step += steps;
        this.lag = Math.max(0, this.lag + steps);
        this.isPlaying = steps > 0;
        this.refresh();
      } else {
        this.lag = Math.max(0, this.lag);
        this.paint();
      }
      if (this.isPlaying || this.lag > 0) requestAnimationFrame(tick);
      else this.animatedAt = null;
    };
    requestAnimationFrame(tick);
  }

  refresh() {
    const { headline, facts, verdict, isGood } = this.view.seek(this.step);
    byId("headline", HTMLElement).textContent = headline;
    byId("facts", HTMLElement).replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, `${value}`)]));
    Object.assign(byId("verdict", HTMLElement), { textContent: verdict ?? "", className: isGood ? "good" : "bad" });
    byId("play", HTMLElement).textContent = this.isPlaying ? "Pause" : "Play";
    Object.assign(this.slider, { max: this.view.lastStep(), value: this.step });
    this.paint();
  }

  paint() {
    const palette = PALETTES[this.isDark ? "dark" : "light"];
    const plot = this.view.plot?.();
    byId("plot-card", HTMLElement).hidden = !plot;
    if (plot) {
      byId("plot-title", HTMLElement).textContent = plot.title;
      drawPlot(byId("plot", HTMLCanvasElement), plot.values, this.step / Math.max(1, this.view.lastStep()), palette);
    }
    this.view.draw(freshContext(this.stage, palette.card), palette, this.lag);
  }

  toggleTheme() {
    document.documentElement.dataset.theme = this.isDark ? "light" : "dark";
    this.paint();
  }

  listen() {
    /** @type {Record<string, () => void>} */
    const buttons = {
      play: () => this.togglePlay(),
      first: () => this.go(0),
      back: () => this.go(this.step - 1),
      forward: () => this.go(this.step + 1, true),
      last: () => this.go(Infinity),
      theme: () => this.toggleTheme(),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id, HTMLElement).onclick = action;
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.picker.onchange = () => this.open(this.picker.selectedIndex);
    const plot = byId("plot", HTMLElement);
    plot.onclick = (event) => this.go(Math.round((event.offsetX / plot.clientWidth) * this.view.lastStep()));

    /** @type {(x: number, y: number, isClick: boolean) => void} */
    const point = (x, y, isClick) => {
      const isLive = this.view.onPointer?.(x / this.stage.clientWidth, y / this.stage.clientHeight, isClick);
      this.stage.style.cursor = isLive ? "pointer" : "";
      if (this.view.onPointer && this.animatedAt === null) this.paint();
    };
    this.stage.onpointermove = (event) => point(event.offsetX, event.offsetY, false);
    this.stage.onclick = (event) => point(event.offsetX, event.offsetY, true);
    this.stage.onpointerleave = () => point(NaN, NaN, false);

    document.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.paint()).observe(this.stage);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.paint();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    const isBeingTyped = target instanceof HTMLTextAreaElement || (target instanceof HTMLSelectElement && key.startsWith("Arrow"));
    if (isBeingTyped || event.altKey) return;
    if (this.view.onKey?.(event)) return event.preventDefault();
    const stride = event.shiftKey ? 10 : 1;
    /** @type {(by: number) => void} */
    const hasten = (by) => {
      this.speed.selectedIndex = Math.max(0, Math.min(this.speed.selectedIndex + by, SPEEDS.length - 1));
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.togglePlay(),
      ArrowLeft: () => this.go(this.step - stride),
      ArrowRight: () => this.go(this.step + stride, stride === 1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      "+": () => hasten(1),
      "=": () => hasten(1),
      "-": () => hasten(-1),
      "[": () => this.open(this.picker.selectedIndex - 1),
      "]": () => this.open(this.picker.selectedIndex + 1),
      t: () => this.toggleTheme(),
    };
    const action = actions[key];
    if (action && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }
}
