// A puzzle's page. It has one input, and up to two answers to it: the user's and Gridwright's.

import { byId, element } from "gridwright/dom.js";
import { OUR_TAB } from "gridwright/tabs.js";
import { Editor } from "gridwright/app/editor.js";
import { fragmentOf, textsIn } from "gridwright/app/pasted.js";
import { mountReplay } from "gridwright/app/replay.js";
import { SeedForm } from "gridwright/app/seed-form.js";
import { messageOf, post } from "gridwright/app/server.js";
import { SolverBar } from "gridwright/app/solver.js";
import { textOf } from "gridwright/app/text-box.js";

/** @typedef {import("../views.js").PageData} PageData */
/** @typedef {import("./editor.js").Entry} Entry */

/**
 * @param {Entry} entry
 * @returns {Promise<string>} The storage key for what belongs to its input. Spacing does not change it.
 */
async function keyOf({ input, size }) {
  const words = `${size}: ${textOf(input).trim().replace(/\s+/g, " ")}`;
  return `${location.pathname} ${new Uint32Array(await crypto.subtle.digest("SHA-1", new TextEncoder().encode(words))).join("-")}`;
}

/**
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<PageData>}
 */
async function fetchReplay(request, signal) {
  return (await post(`${location.pathname}/replay`, request, signal)).json();
}

class PuzzlePage {
  host = byId("player", HTMLElement);
  editor = new Editor(() => this.submit());
  solver = new SolverBar(`${location.pathname}/solve`, { onSolve: () => this.solve(), onAnswer: (isFirst) => this.followSolver(isFirst) });
  seedForm = new SeedForm(() => ({ answer: this.editor.looseAnswer, seconds: this.solver.seconds.value }));
  /** The input that the server has put in the page, and the query that asked for it. */
  generated = { ...this.editor.entry, query: location.search };
  /** Is aborted when the page turns to other texts. */
  showing = new AbortController();
  /** @type {ReturnType<typeof mountReplay> | null} */
  player = null;
  /** @type {PageData[]} */
  answers = [];
  /** @type {import("./solver.js").Found | null} The solver's answer that `answers` includes. */
  shownFound = null;
  /** Whether the player must turn to Gridwright's tab with its next update. */
  turnsToOurs = false;
  isUpdating = false;

  async start() {
    addEventListener("popstate", () => location.reload());
    const { editor, solver, seedForm } = this;
    const { handover } = seedForm;
    try {
      const pasted = history.state?.pasted ?? (location.hash.length > 1 ? await textsIn(location.hash) : null);
      if (pasted) editor.input.content = pasted.input;
      editor.setAnswer(pasted?.answer ?? handover?.answer ?? "");
    } catch (error) {
      this.host.ariaBusy = "false";
      return editor.showFault(error);
    }
    if (handover) solver.seconds.value = handover.seconds;
    if (editor.input.content === "") return;
    const isShown = await this.show(handover?.answer ? "replaceState" : null);
    if (isShown && handover?.solves) await solver.solve();
  }

  /** @returns {Promise<boolean>} */
  async submit() {
    const { editor } = this;
    // A script, such as a form filler, can change the text without an input event.
    editor.noticeInput(false);
    if (!editor.form.checkValidity()) editor.unfold(true);
    return editor.form.reportValidity() && this.show("pushState");
  }

  /** Solves the input that the user has given last, even if it is not shown yet. */
  async solve() {
    const { editor, seedForm } = this;
    editor.noticeInput(false);
    if (seedForm.isChanged && (!editor.isChanged || seedForm.changedAt >= editor.inputChangedAt)) return seedForm.generate(true);
    if ((this.player && !editor.isChanged) || (await this.submit())) await this.solver.solve();
  }

  /**
   * Shows what the editor holds. The old player goes at once, so that no verdict outlives its texts.
   * @param {"pushState" | "replaceState" | null} record How to put the texts in the history, if they are new.
   * @returns {Promise<boolean>} False if the texts are refused, or newer ones have replaced them.
   */
  async show(record) {
    const { editor, solver, host } = this;
    const { entry } = editor;
    this.showing.abort();
    this.showing = new AbortController();
    const { signal } = this.showing;
    this.player?.unmount();
    Object.assign(this, { player: null, turnsToOurs: false });
    editor.clearFault();
    document.getElementById("no-input")?.remove();
    host.ariaBusy = "true";
    host.replaceChildren(element("p", { className: "busy", role: "status" }, entry.answer === "" ? "Reading the input…" : "Judging…"));
    try {
      const key = await keyOf(entry);
      signal.throwIfAborted();
      solver.open(key, { input: entry.input, size: entry.size ? Number(entry.size) : null });
      const { found } = solver;
      const answers = entry.answer === "" ? [] : [await fetchReplay({ ...solver.problem, answer: entry.answer }, signal)];
      if (found || answers.length === 0) answers.push(await this.fetchOurs(found, answers));
      const address = record && (await this.addressOf(entry));
      signal.throwIfAborted();
      if (record) history[record]({ pasted: { input: entry.input, answer: entry.answer } }, "", address);
      editor.markShown(entry, answers[0].failed === 0);
      this.seedForm.markShown(this.isGenerated(entry));
      Object.assign(this, { answers, shownFound: found, player: mountReplay(host, answers, key, record !== null) });
      this.followSolver(false);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      host.ariaBusy = "false";
      host.replaceChildren();
      editor.showFault(error);
      return false;
    }
  }

  /**
   * @param {Entry} entry
   * @returns {boolean}
   */
  isGenerated({ input, size }) {
    return input === this.generated.input && size === this.generated.size;
  }

  /**
   * @param {Entry} entry
   * @returns {Promise<string>}
   */
  async addressOf(entry) {
    const { input, answer, size } = entry;
    const query = new URLSearchParams(this.generated.query);
    for (const name of ["case", "step"]) query.delete(name);
    const search = this.isGenerated(entry) ? `${query}` : `pasted${size && `&size=${size}`}`;
    return `${location.pathname}?${search}${await fragmentOf({ input, answer })}`;
  }

  /**
   * @param {import("./solver.js").Found | null} found
   * @param {PageData[]} answers If the user's answer leaves out some cases, Gridwright's gets the same ones.
   * @returns {Promise<PageData>}
   */
  fetchOurs(found, answers) {
    const picked = answers.find(({ isOurs, selection }) => !isOurs && selection)?.cases.map(({ number }) => number);
    // An exact puzzle's replay needs more than the answer's text, so the server solves it again.
    const known = found?.cost === null ? { seconds: found.seconds } : { answer: found?.answer };
    return fetchReplay({ ...this.solver.problem, isOurs: true, picked, ...known }, this.showing.signal);
  }

  /**
   * Brings Gridwright's tab up to date. If answers come faster than they can be shown, only the newest is.
   * @param {boolean} turnsToOurs
   */
  async followSolver(turnsToOurs) {
    this.turnsToOurs ||= turnsToOurs;
    if (this.isUpdating) return;
    this.isUpdating = true;
    while (this.player && (this.turnsToOurs || this.shownFound !== this.solver.found)) {
      const { found } = this.solver;
      const { signal } = this.showing;
      try {
        const ours = await this.fetchOurs(found, this.answers);
        signal.throwIfAborted();
        this.answers = [...this.answers.filter(({ isOurs }) => !isOurs), ours];
        this.player.update(this.answers, this.turnsToOurs ? OUR_TAB : undefined);
        Object.assign(this, { shownFound: found, turnsToOurs: false });
      } catch (error) {
        if (signal.aborted) continue;
        this.solver.say(messageOf(error));
        break;
      }
    }
    this.isUpdating = false;
  }
}

await new PuzzlePage().start();
