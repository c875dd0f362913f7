// Time in a replay: the step, playing and pausing, and the row of controls for them.

import { element, icon, iconButton } from "gridwright/dom.js";

const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 250, 1000, 10000, 100000];
const SLIDE_SECONDS = 0.16;

export class Transport {
  step = 0;
  lastStep = 0;
  /** The fraction of the animation of the move to `step` that is still to come. */
  lag = 0;
  isPlaying = false;
  /** @type {number | null} The pending animation frame. */
  request = null;
  /** Whether the user has set the speed since it was last suited to the replay. */
  isSpeedChosen = false;

  /** @param {{onStep: () => void, onFrame: () => void}} listener */
  constructor(listener) {
    this.listener = listener;
    this.playButton = iconButton("play", "Play", () => this.toggle());
    this.playButton.classList.add("primary", "play");
    this.playButton.title = "Play or pause (Space)";
    this.slider = element("input", { type: "range", min: "0", ariaLabel: "Step", oninput: () => this.go(this.slider.valueAsNumber) });
    const speeds = SPEEDS.map((speed) => new Option(speed < 1000 ? `${speed}/s` : `${speed / 1000}k/s`));
    this.speed = element("select", { ariaLabel: "Steps a second", title: "Steps a second (+ and −)" }, ...speeds);
    this.speed.onchange = () => (this.isSpeedChosen = true);
    const first = iconButton("first", "First step", () => this.go(0), "Home");
    const last = iconButton("last", "Last step", () => this.go(Infinity), "End");
    for (const button of [first, last]) button.classList.add("spare");
    const back = iconButton("left", "Step back", () => this.go(this.step - 1), "←");
    const forward = iconButton("right", "Step forward", () => this.go(this.step + 1, true), "→");
    this.buttons = [this.playButton, first, back, forward, last];
    this.root = element("div", { className: "transport" }, ...this.buttons, this.slider, this.speed);
  }

  /** Picks a speed at which the whole replay takes no more than about half a minute. */
  suitSpeed() {
    this.isSpeedChosen = false;
    const lively = SPEEDS.findIndex((speed) => speed >= 4 && speed * 25 >= this.lastStep);
    this.speed.selectedIndex = lively < 0 ? SPEEDS.length - 1 : lively;
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.isSpeedChosen = true;
    this.speed.selectedIndex = Math.max(0, Math.min(this.speed.selectedIndex + notches, SPEEDS.length - 1));
  }

  /**
   * Pauses at a step. With `slides`, the move that leads there is animated.
   * @param {number} step
   */
  go(step, slides = false) {
    this.isPlaying = false;
    this.step = Math.max(0, Math.min(step, this.lastStep));
    this.lag = slides && step === this.step && !matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 0;
    this.announce();
    if (this.lag > 0) this.animate();
  }

  toggle() {
    if (this.isPlaying || this.lastStep === 0) return this.go(this.step);
    if (this.step === this.lastStep) this.step = 0;
    this.isPlaying = true;
    this.announce();
    this.animate();
  }

  halt() {
    if (this.request !== null) cancelAnimationFrame(this.request);
    this.request = null;
  }

  announce() {
    const label = this.isPlaying ? "Pause" : "Play";
    if (this.playButton.ariaLabel !== label) this.playButton.replaceChildren(icon(this.isPlaying ? "pause" : "play"));
    this.playButton.ariaLabel = label;
    Object.assign(this.slider, { max: this.lastStep, value: this.step, disabled: this.lastStep === 0 });
    for (const button of this.buttons) button.ariaDisabled = `${this.lastStep === 0}`;
    this.listener.onStep();
  }

  animate() {
    this.halt();
    const askedAt = performance.now();
    this.request = requestAnimationFrame(() => this.advance(askedAt));
  }

  /** @param {number} previous the time of the frame before */
  advance(previous) {
    const now = performance.now();
    const seconds = Math.min(0.25, (now - previous) / 1000);
    this.lag -= this.isPlaying ? seconds * SPEEDS[this.speed.selectedIndex] : seconds / SLIDE_SECONDS;
    if (this.isPlaying && this.lag < 0) {
      const steps = Math.min(Math.ceil(-this.lag), this.lastStep - this.step);
      this.step += steps;
      this.lag = Math.max(0, this.lag + steps);
      this.isPlaying = steps > 0;
      this.announce();
    } else {
      this.lag = Math.max(0, this.lag);
      this.listener.onFrame();
    }
    this.request = this.isPlaying || this.lag > 0 ? requestAnimationFrame(() => this.advance(now)) : null;
  }
}
