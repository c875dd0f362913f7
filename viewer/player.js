// The player that every puzzle shares: in an exported page, and in the app.

import { PALETTES } from "gridwright/colours.js";
import { element, iconButton, setText } from "gridwright/dom.js";
import { followPointers } from "gridwright/gestures.js";
import { Guide } from "gridwright/guide.js";
import { HandControls } from "gridwright/hand.js";
import { CASE_KEYS, PLAYER_KEYS, listenToKeys } from "gridwright/keys.js";
import { OwnMoves } from "gridwright/own-moves.js";
import { drawPlot } from "gridwright/plot.js";
import { Stage, ZOOM_FACTOR } from "gridwright/stage.js";
import { isDark, watchTheme } from "gridwright/theme.js";
import { Transport } from "gridwright/transport.js";
import { CasePicker, verdictBanner } from "gridwright/verdicts.js";
import { VIEWS } from "gridwright/views.js";

/**
 * @typedef {object} Saved
 * @property {number} caseNumber
 * @property {number} step
 * @property {string} track
 * @property {string} stamp tells whether the three above are about the same page
 * @property {Record<string, number[]>} games the user's moves, by their case's fingerprint
 */

/**
 * @typedef {object} PlayerOptions
 * @property {any} [saved] what `save` gave. What does not fit the data is ignored.
 * @property {(saved: Saved) => void} [onChange] called whenever the player comes to rest somewhere new
 * @property {number} [caseNumber] to open at, whatever was saved
 * @property {number} [step]
 */

/**
 * Replaces the content of `host` with a player.
 * @param {HTMLElement} host
 * @param {import("./views.js").PageData} data
 * @param {PlayerOptions} [options]
 * @returns {{update: (data: import("./views.js").PageData) => void, save: () => Saved, unmount: () => void}}
 */
export function mountPlayer(host, data, options = {}) {
  return new Player(host, data, options);
}

class Player {
  /** @type {Map<string, OwnMoves>} By their case's fingerprint. */
  games = new Map();
  /** @type {PlayerOptions["onChange"]} */
  onChange;
  /** What the pointer is over. */
  pointedAt = "";
  mounted = new AbortController();
  stage = new Stage();
  transport = new Transport({ onStep: () => this.refresh(), onFrame: () => this.paint() });
  picker = new CasePicker((number) => this.open(number));
  verdict = element("div", { className: "verdict", role: "status" });
  tabs = element("div", { className: "tabs" });
  tip = element("span", { className: "tip" });
  headline = element("strong", { className: "headline" });
  state = element("span", {});
  facts = element("dl", { className: "facts" });
  plot = element("canvas", { className: "plot", ariaHidden: "true" });
  viewCard = element("div", { className: "view-card" });
  note = element("p", { className: "hint note" });
  zoomButtons = [
    iconButton("minus", "Zoom out", () => this.zoomBy(1 / ZOOM_FACTOR), "O"),
    iconButton("plus", "Zoom in", () => this.zoomBy(ZOOM_FACTOR), "I"),
    iconButton("fit", "Fit the board", () => this.zoomBy(0), "F"),
  ];

  /**
   * @param {HTMLElement} host
   * @param {import("./views.js").PageData} data
   * @param {PlayerOptions} options
   */
  constructor(host, data, { saved, onChange, caseNumber, step }) {
    this.data = data;
    for (const [fingerprint, moves] of Object.entries(saved?.games ?? {})) {
      if (Array.isArray(moves) && moves.every(Number.isInteger)) this.games.set(fingerprint, new OwnMoves(moves));
    }
    const resumed = saved?.stamp === this.stampOf(saved?.caseNumber) && (caseNumber ?? saved.caseNumber) === saved.caseNumber ? saved : undefined;
    this.shown = this.caseOf(caseNumber ?? resumed?.caseNumber);
    this.view = this.createView();
    this.track = this.view.tracks[0];
    this.hand = this.view.hand && new HandControls(this, this.view.hand);
    this.guide = new Guide(data, [...PLAYER_KEYS, ...(data.cases.length > 1 ? CASE_KEYS : []), ...(this.view.hand?.keys ?? [])], this.view.hand?.hint ?? "");
    this.root = this.assemble();
    host.replaceChildren(this.root);
    this.listen();
    this.picker.fill(data.cases);
    this.showCase(resumed?.track, [step, resumed?.step].find(Number.isInteger) ?? data.step);
    this.transport.suitSpeed();
    this.onChange = onChange;
  }

  /** @param {import("./views.js").PageData} data for the same input, with another answer */
  update(data) {
    const { step, lastStep, isPlaying, isSpeedChosen } = this.transport;
    const staysAtEnd = step === lastStep && !this.track.isOwn;
    this.data = data;
    this.shown = this.caseOf(this.shown.number);
    this.view = this.createView();
    this.picker.fill(data.cases);
    this.showCase(this.track.name, staysAtEnd ? Infinity : step);
    if (isPlaying && !staysAtEnd) this.transport.toggle();
    if (!isPlaying && !isSpeedChosen) this.transport.suitSpeed();
  }

  /** @returns {Saved} */
  save() {
    const games = [...this.games].filter(([, own]) => own.length > 0).map(([fingerprint, own]) => [fingerprint, own.moves]);
    const caseNumber = this.shown.number;
    return { caseNumber, step: this.transport.step, track: this.track.name, stamp: this.stampOf(caseNumber), games: Object.fromEntries(games) };
  }

  unmount() {
    this.mounted.abort();
    this.transport.halt();
    this.root.remove();
  }

  /**
   * @param {number | undefined} number
   * @returns {import("./views.js").Case} that case, or else the one to open at
   */
  caseOf(number) {
    const { cases, openAt } = this.data;
    return cases.find((each) => each.number === number) ?? cases.find((each) => each.number === openAt) ?? cases[0];
  }

  /**
   * @param {number | undefined} number
   * @returns {string}
   */
  stampOf(number) {
    return `${this.data.openAt} ${this.data.step} ${this.caseOf(number).fingerprint}`;
  }

  /** @returns {OwnMoves} */
  get own() {
    const own = this.games.get(this.shown.fingerprint) ?? new OwnMoves([]);
    this.games.set(this.shown.fingerprint, own);
    return own;
  }

  /** @returns {import("./views.js").Track[]} */
  get tracks() {
    return this.view.hand ? [...this.view.tracks, this.own] : this.view.tracks;
  }

  /** @returns {import("./colours.js").Palette} */
  get palette() {
    return PALETTES[isDark() ? "dark" : "light"];
  }

  /** @returns {import("./views.js").View} */
  createView() {
    const create = VIEWS.get(this.data.puzzle);
    if (!create) throw new Error(`no script draws ${this.data.puzzle}`);
    const view = create(this.shown.replay, {
      isOurs: this.data.isOurs,
      reveal: (step, cell) => this.reveal(step, cell),
      ownMoves: () => this.own.moves,
      refreshCurve: () => {
        const isShown = view === this.view && !this.mounted.signal.aborted;
        if (isShown) this.paintPlot();
        return isShown;
      },
    });
    if (!view.hand?.isLegal(this.own.moves)) this.games.delete(this.shown.fingerprint);
    return view;
  }

  /** @returns {HTMLElement} */
  assemble() {
    const help = iconButton("unsure", "Rules and legend", () => this.guide.reveal());
    help.classList.add("help");
    this.zoomButtons[2].classList.add("spare");
    const deck = element(
      "div",
      { className: "deck" },
      this.verdict,
      element("div", { className: "choices" }, this.picker.root, this.tabs),
      element("div", { className: "screen" }, this.stage.canvas, this.tip),
      element("div", { className: "readout" }, element("p", {}, this.headline, this.state), ...this.zoomButtons, help),
      this.transport.root,
      this.hand?.root ?? "",
    );
    const numbers = element("section", { className: "card" }, this.facts, this.plot);
    return element("div", { className: "player" }, deck, element("aside", {}, this.note, this.guide.root, numbers, this.viewCard));
  }

  /** @param {number} number */
  open(number) {
    this.shown = this.caseOf(number);
    this.view = this.createView();
    this.stage.zoom = 1;
    this.showCase(undefined, 0);
    this.transport.suitSpeed();
  }

  /**
   * @param {string | undefined} trackName
   * @param {number} step
   */
  showCase(trackName, step) {
    const { data, view, tracks, tabs } = this;
    const { fault } = view;
    this.stage.board = view.board;
    this.picker.list.value = `${this.shown.number}`;
    this.verdict.replaceChildren(verdictBanner(data, this.shown.verdict, fault && (() => this.reveal(fault.step, fault.cell))));
    // Tabs are kept if they can be, or a solver that keeps improving would swallow clicks on them.
    if (tabs.textContent !== tracks.map(({ name }) => name).join("")) {
      tabs.replaceChildren(...tracks.map(({ name }, index) => element("button", { onclick: () => this.switchTrack(this.tracks[index]) }, name)));
    }
    tabs.hidden = tracks.length < 2;
    this.viewCard.replaceChildren(view.card ?? "");
    setText(this.note, data.note ?? "");
    this.guide.drawLegend(view.legend, this.palette);
    this.showTrack(tracks.find(({ name }) => name === trackName) ?? tracks[0], step);
  }

  /** @param {import("./views.js").Track} track */
  switchTrack(track) {
    const { step, lastStep } = this.transport;
    if (this.hand) this.hand.cursor = null;
    this.showTrack(track, track.isOwn || (step > 0 && step === lastStep) ? Infinity : step);
    this.transport.suitSpeed();
  }

  /**
   * @param {import("./views.js").Track} track
   * @param {number} step
   */
  showTrack(track, step, slides = false) {
    this.track = track;
    this.verdict.classList.toggle("elsewhere", track !== this.view.tracks[0]);
    this.tracks.forEach((each, index) => (this.tabs.children[index].ariaPressed = `${each === track}`));
    this.transport.lastStep = track.length;
    this.transport.go(Math.min(step, track.length), slides);
  }

  /**
   * @param {number} step of the first track
   * @param {[number, number]} [cell]
   */
  reveal(step, cell) {
    if (cell) this.stage.closeInOn(cell);
    this.showTrack(this.view.tracks[0], step);
    this.stage.canvas.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} factor 0 fits the board */
  zoomBy(factor) {
    if (this.focus && this.stage.grids[0].shows(...this.focus)) this.stage.centreOn(this.focus);
    this.stage.zoomBy(factor);
    this.paint();
  }

  refresh() {
    const { headline, state, tone, facts, focus } = this.view.seek(this.track, this.transport.step);
    this.focus = focus;
    if (focus) this.stage.keepInSight(focus);
    setText(this.headline, headline);
    setText(this.state, state);
    this.state.className = `state ${tone ?? ""}`;
    this.stage.canvas.ariaLabel = `${headline}. ${state}`;
    this.facts.replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, `${value}`)]));
    this.hand?.refresh();
    this.paint();
    this.paintPlot();
    if (!this.transport.isPlaying) this.onChange?.(this.save());
  }

  paint() {
    const { stage, palette, view } = this;
    const { aimed, cursor } = this.hand ?? { aimed: null, cursor: null };
    stage.layOut();
    view.draw({ grids: stage.grids, palette, lag: this.transport.lag, aimed, cursor });
    stage.drawAxes(palette);
    const atCursor = cursor ? `${stage.nameOf({ row: cursor[0], column: cursor[1] })} · Shift+arrow pushes` : "";
    setText(this.tip, aimed === null ? this.pointedAt || atCursor : (view.hand?.describe(aimed) ?? ""));
    stage.canvas.classList.toggle("aimed", aimed !== null);
    stage.canvas.classList.toggle("zoomed", stage.zoom > 1);
    stage.canvas.classList.toggle("swiped", Boolean(view.hand?.takesOver || this.track.isOwn));
    [stage.zoom === 1, stage.zoom === stage.closestZoom, stage.zoom === 1].forEach((isIdle, index) => (this.zoomButtons[index].ariaDisabled = `${isIdle}`));
  }

  paintPlot() {
    const curve = this.view.curve?.();
    this.plot.hidden = !curve || this.track.length === 0;
    if (curve) drawPlot(this.plot, curve, this.transport.step, this.track.length, this.palette);
  }

  listen() {
    const { stage, transport, hand, plot } = this;
    const { signal } = this.mounted;
    /** @type {(aimed: number | null, pointedAt: string) => void} */
    const point = (aimed, pointedAt) => {
      if (hand) hand.aimed = aimed;
      this.pointedAt = pointedAt;
      this.paint();
    };
    followPointers(stage, {
      aim: (from, to) => point(this.view.hand?.aim(from, to) ?? null, to.beyondX === 0 && to.beyondY === 0 ? stage.nameOf(to) : ""),
      commit: () => hand && hand.aimed !== null && hand.play(hand.aimed),
      cancel: () => point(null, ""),
    });
    plot.onclick = (event) => transport.go(Math.round((event.offsetX / plot.clientWidth) * transport.lastStep));

    listenToKeys(this, signal);

    const repaint = () => {
      this.paint();
      this.paintPlot();
    };
    // An observer is also told of the first size, at which the board has just been drawn.
    const resizes = new ResizeObserver(() => stage.isResized && repaint());
    resizes.observe(stage.canvas);
    signal.addEventListener("abort", () => resizes.disconnect());
    watchTheme(() => {
      this.guide.drawLegend(this.view.legend, this.palette);
      repaint();
    }, signal);
  }
}
