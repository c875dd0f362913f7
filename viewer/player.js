// The player that all the puzzles share, in an exported page and in the app.
// It shows one input. Each answer to that input has a tab, and so does the user's own game.

import { Aiming } from "gridwright/aiming.js";
import { PALETTES } from "gridwright/colours.js";
import { element, setText } from "gridwright/dom.js";
import { Guide } from "gridwright/guide.js";
import { HandControls } from "gridwright/hand.js";
import { CASE_KEYS, PLAYER_KEYS, listenToKeys } from "gridwright/keys.js";
import { drawPlot } from "gridwright/plot.js";
import { Readout } from "gridwright/readout.js";
import { Stage } from "gridwright/stage.js";
import { TabRow, tabNameOf } from "gridwright/tabs.js";
import { isDark, watchTheme } from "gridwright/theme.js";
import { Transport } from "gridwright/transport.js";
import { CasePicker, sentence, verdictBanner } from "gridwright/verdicts.js";
import { VIEWS } from "gridwright/views.js";

/** @typedef {import("./views.js").PageData} PageData */

/**
 * @typedef {object} Position What the player shows.
 * @property {string} tab
 * @property {number} caseNumber
 * @property {number} step
 * @property {string} stamp Identifies the data, so that a position is not applied to other data.
 */

/**
 * @typedef {object} PlayerOptions
 * @property {import("./own-moves.js").Games} games
 * @property {any} [saved] A position to return to. It is ignored if it does not fit the data.
 * @property {(position: Position) => void} [onChange] Is called whenever the player stops at a new position.
 * @property {number} [caseNumber] The case to open at. It overrides `saved`, and so does `step`.
 * @property {number} [step]
 */

/**
 * Replaces the content of `host` with a player.
 * @param {HTMLElement} host
 * @param {PageData[]} answers All are for the same input. The player opens on the first.
 * @param {PlayerOptions} options
 * @returns {{update: (answers: PageData[], tab?: string) => void, unmount: () => void}}
 */
export function mountPlayer(host, answers, options) {
  return new Player(host, answers, options);
}

/**
 * @param {PageData} data
 * @param {number | undefined} number
 * @returns {import("./views.js").Case} That case, or else the one to open at.
 */
function caseOf({ cases, openAt }, number) {
  return cases.find((each) => each.number === number) ?? cases.find((each) => each.number === openAt) ?? cases[0];
}

/**
 * @param {PageData} data
 * @param {number | undefined} number
 * @returns {string}
 */
function stampOf(data, number) {
  return [tabNameOf(data), data.openAt, data.step, data.verdict?.detail, caseOf(data, number).fingerprint].join(" ");
}

class Player {
  /** @type {PlayerOptions["onChange"]} */
  onChange;
  /** @type {import("./views.js").Status | undefined} */
  status;
  /** @type {[number, number] | undefined} The wrong cell or the strike that zooming keeps in sight. */
  pointedOut;
  /** @type {import("./views.js").Case | undefined} The case that the banner is about. */
  bannerCase;
  mounted = new AbortController();
  stage = new Stage();
  transport = new Transport({ onStep: () => this.refresh(), onFrame: () => this.paint() });
  picker = new CasePicker((number) => this.openCase(number));
  tabs = new TabRow((name) => this.chooseTab(name));
  readout = new Readout((factor) => this.zoomBy(factor), () => this.guide.reveal());
  verdict = element("div", { className: "verdict", role: "status" });
  tip = element("span", { className: "tip" });
  plot = element("canvas", { className: "plot", ariaHidden: "true" });
  viewCard = element("div", { className: "view-card" });
  note = element("p", { className: "hint note" });

  /**
   * @param {HTMLElement} host
   * @param {PageData[]} answers
   * @param {PlayerOptions} options
   */
  constructor(host, answers, { games, saved, onChange, caseNumber, step }) {
    this.answers = answers;
    this.games = games;
    const isSameCase = (caseNumber ?? saved?.caseNumber) === saved?.caseNumber;
    const resumedAnswer = answers.find((answer) => isSameCase && saved?.stamp === stampOf(answer, saved?.caseNumber));
    const resumed = resumedAnswer && saved;
    /** The answer that was chosen last. */
    this.data = resumedAnswer ?? answers[0];
    this.shown = caseOf(this.data, caseNumber ?? resumed?.caseNumber);
    this.view = this.createView();
    this.track = this.view.tracks[0];
    const { hand } = this.view;
    /** @type {HandControls | undefined} */
    this.hand = hand && new HandControls(this, hand);
    /** @type {Aiming} */
    this.aiming = new Aiming(this);
    this.guide = new Guide(this.data, [...PLAYER_KEYS, ...(this.data.cases.length > 1 ? CASE_KEYS : []), ...(hand?.keys ?? [])], hand?.hint ?? "");
    this.root = this.assemble();
    host.replaceChildren(this.root);
    this.listen();
    this.picker.fill(this.data);
    this.showCase(resumed?.tab, [step, resumed?.step, this.data.step].find(Number.isInteger));
    this.transport.suitSpeed();
    this.onChange = onChange;
  }

  /**
   * Replaces the list of answers. The user keeps their place, unless `tab` names another tab.
   * @param {PageData[]} answers
   * @param {string} [tab]
   */
  update(answers, tab = this.track.name) {
    const { step, lastStep, isPlaying, isSpeedChosen } = this.transport;
    const goesToEnd = tab !== this.track.name || (step === lastStep && !this.track.isOwn);
    this.answers = answers;
    this.useAnswer(this.answerNamed(tab) ?? this.answerNamed(tabNameOf(this.data)) ?? answers[0]);
    this.showCase(tab, goesToEnd ? Infinity : step);
    if (isPlaying && !goesToEnd) this.transport.toggle();
    if (!isPlaying && !isSpeedChosen) this.transport.suitSpeed();
  }

  unmount() {
    this.mounted.abort();
    this.transport.halt();
    this.root.remove();
  }

  /** @returns {import("./own-moves.js").OwnMoves} */
  get own() {
    return this.games.of(this.shown.fingerprint);
  }

  /** @returns {import("./views.js").Track[]} */
  get tracks() {
    return this.view.hand ? [...this.view.tracks, this.own] : this.view.tracks;
  }

  /** @returns {PageData} The answer that the banner is about. The user's keeps it, whichever tab is open. */
  get judged() {
    return this.answers.find(({ isOurs }) => !isOurs) ?? this.data;
  }

  /** @returns {import("./colours.js").Palette} */
  get palette() {
    return PALETTES[isDark() ? "dark" : "light"];
  }

  /**
   * @param {string} name
   * @returns {PageData | undefined}
   */
  answerNamed(name) {
    return this.answers.find((answer) => tabNameOf(answer) === name);
  }

  /** @param {PageData} data */
  useAnswer(data) {
    if (data !== this.data) this.picker.fill(data);
    this.data = data;
    this.shown = caseOf(data, this.shown.number);
    this.view = this.createView();
  }

  /** @returns {import("./views.js").View} */
  createView() {
    const { data, shown } = this;
    const create = VIEWS.get(data.puzzle);
    if (!create) throw new Error(`no script draws ${data.puzzle}`);
    const view = create(shown.replay, {
      name: tabNameOf(data),
      isOurs: data.isOurs,
      answers: this.answers.flatMap((answer) => answer.cases.filter(({ number }) => number === shown.number).map(({ replay }) => ({ name: tabNameOf(answer), isOurs: answer.isOurs, replay }))),
      reveal: (step, cell) => this.reveal(step, cell),
      ownMoves: () => this.own.moves,
      refreshCurve: () => {
        const isShown = view === this.view && !this.mounted.signal.aborted;
        if (isShown) this.paintPlot();
        return isShown;
      },
    });
    if (!view.hand?.isLegal(this.own.moves)) this.games.discard(shown.fingerprint);
    return view;
  }

  /** @returns {HTMLElement} */
  assemble() {
    this.readout.root.append(this.aiming.bar);
    const deck = element(
      "div",
      { className: "deck" },
      element("p", { className: "aim" }, this.data.aim),
      this.verdict,
      element("div", { className: "choices" }, this.picker.root, this.tabs.root),
      element("div", { className: "screen" }, this.stage.canvas, this.tip),
      this.readout.root,
      this.transport.root,
      this.hand?.root ?? "",
    );
    const numbers = element("section", { className: "card" }, this.readout.facts, this.plot);
    return element("div", { className: "player" }, deck, element("aside", {}, this.note, this.guide.root, numbers, this.viewCard));
  }

  /** @param {number} number */
  openCase(number) {
    this.shown = caseOf(this.data, number);
    this.view = this.createView();
    this.stage.zoom = 1;
    this.showCase();
    this.transport.suitSpeed();
  }

  /** @param {string} name */
  chooseTab(name) {
    const { step, lastStep } = this.transport;
    if (this.hand) this.hand.cursor = null;
    this.aiming.selected = null;
    const answer = this.answerNamed(name);
    if (answer && answer !== this.data) this.useAnswer(answer);
    const goesToEnd = name === this.own.name || (step > 0 && step === lastStep);
    this.showCase(name, answer && this.view.fault ? undefined : goesToEnd ? Infinity : step);
    this.transport.suitSpeed();
  }

  /**
   * @param {string} [tab] The default is the answer's tab.
   * @param {number} [step] The default is the step at which the answer fails, if it does.
   */
  showCase(tab, step) {
    const { data, view, tracks } = this;
    const { fault } = view;
    this.stage.board = view.board;
    this.pointedOut = fault?.cell;
    this.picker.list.value = `${this.shown.number}`;
    // An update of another answer must not replace the banner under the user's pointer.
    if (this.bannerCase !== this.shown) this.verdict.replaceChildren(verdictBanner(this.judged, this.shown, fault && (() => this.reveal(fault.step, fault.cell))));
    this.bannerCase = this.shown;
    this.viewCard.replaceChildren(view.card ?? "");
    setText(this.note, data.selection ? sentence(data.selection) : "");
    this.guide.drawLegend(view.legend, this.palette);
    this.showTrack(tracks.find(({ name }) => name === tab) ?? tracks[0], step ?? fault?.step ?? view.openingStep ?? 0);
  }

  /**
   * @param {import("./views.js").Track} track
   * @param {number} step
   */
  showTrack(track, step, slides = false) {
    this.track = track;
    this.verdict.classList.toggle("elsewhere", track !== this.view.tracks[0] || this.data !== this.judged);
    this.tabs.show([...this.answers.map(tabNameOf), ...this.tracks.slice(1).map(({ name }) => name)], track.name);
    this.transport.lastStep = track.length;
    this.transport.go(Math.min(step, track.length), slides);
  }

  /**
   * @param {number} step A step of the answer's track.
   * @param {[number, number]} [cell]
   */
  reveal(step, cell) {
    this.pointedOut = cell;
    if (cell) this.stage.closeInOn(cell);
    this.showTrack(this.view.tracks[0], step);
    this.stage.canvas.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} factor A factor of 0 fits the whole board. */
  zoomBy(factor) {
    const focus = this.status?.focus ?? this.pointedOut;
    if (focus && this.stage.grids[0].shows(...focus)) this.stage.centreOn(focus);
    this.stage.zoomBy(factor);
    this.paint();
  }

  refresh() {
    const { data, shown, track, stage, transport } = this;
    this.status = this.view.seek(track, transport.step);
    if (this.status.focus) stage.keepInSight(this.status.focus);
    this.readout.show(this.status);
    stage.canvas.ariaLabel = `${this.status.headline}. ${this.status.state}`;
    this.hand?.refresh();
    this.paint();
    this.paintPlot();
    if (!transport.isPlaying) this.onChange?.({ tab: track.name, caseNumber: shown.number, step: transport.step, stamp: stampOf(data, shown.number) });
  }

  paint() {
    const { stage, palette, aiming } = this;
    const cursor = this.hand?.cursor ?? null;
    stage.layOut();
    this.view.draw({ grids: stage.grids, palette, lag: this.transport.lag, aimed: aiming.move, cursor });
    stage.drawAxes(palette);
    aiming.refresh();
    setText(this.tip, aiming.label || (cursor ? `${stage.nameOf({ row: cursor[0], column: cursor[1] })} · Shift+arrow pushes` : ""));
    stage.canvas.classList.toggle("aimed", aiming.move !== null);
    stage.canvas.classList.toggle("zoomed", stage.zoom > 1);
    this.readout.showZoom(stage);
  }

  paintPlot() {
    const curve = this.view.curve?.();
    this.plot.hidden = !curve || this.track.length === 0;
    if (curve) drawPlot(this.plot, curve, this.transport.step, this.track.length, this.palette);
  }

  listen() {
    const { stage, transport, plot } = this;
    const { signal } = this.mounted;
    plot.onclick = (event) => transport.go(Math.round((event.offsetX / plot.clientWidth) * transport.lastStep));
    listenToKeys(this, signal);
    const repaint = () => {
      this.paint();
      this.paintPlot();
    };
    // The observer also reports the first size, for which the board has just been drawn.
    const resizes = new ResizeObserver(() => stage.isResized && repaint());
    resizes.observe(stage.canvas);
    signal.addEventListener("abort", () => resizes.disconnect());
    watchTheme(() => {
      this.guide.drawLegend(this.view.legend, this.palette);
      repaint();
    }, signal);
  }
}
