// The page of a puzzle: an input, the user's answer and Gridwright's, and the player that shows one.

import { recall, remember } from "gridwright/dom.js";
import { Editor, byId } from "gridwright/app/editor.js";
import { fragmentOf, textsIn } from "gridwright/app/pasted.js";
import { mountReplay } from "gridwright/app/replay.js";
import { post } from "gridwright/app/server.js";
import { SolverBar } from "gridwright/app/solver.js";

const PASTED_NAME = "pasted input";

/**
 * A short name for a text, under which to keep what belongs to it.
 * @param {string} text
 * @returns {Promise<string>}
 */
async function digestOf(text) {
  return new Uint32Array(await crypto.subtle.digest("SHA-1", new TextEncoder().encode(text))).join("-");
}

class PuzzlePage {
  host = byId("player", HTMLElement);
  whose = byId("whose", HTMLElement);
  editor = new Editor(() => this.submit());
  solver = new SolverBar(`${location.pathname}/solve`, (isFirst) => (isFirst || this.showsOurs ? this.choose(true) : this.keepChoice()));
  /** @type {ReturnType<typeof mountReplay> | undefined} */
  player;
  /** @type {{input: string, size: number | null}} */
  question = { input: "", size: null };
  answer = "";
  key = "";
  showsOurs = false;
  isFetching = false;
  isStale = false;

  async start() {
    byId("theirs", HTMLElement).onclick = () => this.choose(false);
    byId("ours", HTMLElement).onclick = () => this.choose(true);
    addEventListener("popstate", () => location.reload());
    try {
      const pasted = history.state?.pasted ?? (location.hash.length > 1 ? await textsIn(location.hash) : null);
      if (pasted) this.editor.texts = pasted;
      if (this.editor.texts.input) await this.open(pasted ? PASTED_NAME : (this.host.dataset.name ?? ""), async () => {});
    } catch (error) {
      this.host.ariaBusy = "false";
      this.editor.showFault(error);
    }
  }

  async submit() {
    const pasted = this.editor.texts;
    const { size } = this.editor;
    try {
      await this.open(PASTED_NAME, async () => {
        const address = `${location.pathname}?pasted${size ? `&size=${size}` : ""}${await fragmentOf(pasted)}`;
        history.pushState({ pasted }, "", address);
        byId("seed", HTMLFormElement).querySelectorAll("input").forEach((field) => (field.value = ""));
      });
    } catch (error) {
      this.editor.showFault(error);
    }
  }

  /**
   * Shows the editor's texts. If they are refused, what is shown stays.
   * @param {string} name
   * @param {() => Promise<void>} onAccepted
   */
  async open(name, onAccepted) {
    const { input, answer } = this.editor.texts;
    const question = { input, name, size: this.editor.size ? Number(this.editor.size) : null };
    const key = `${location.pathname} ${await digestOf(JSON.stringify([question, answer]))}`;
    const kept = /** @type {{found: import("./solver.js").Found, showsOurs: boolean} | undefined} */ (recall("sessionStorage", `${key} solver`));
    const showsOurs = kept?.showsOurs ?? !answer;
    const { replay, warnings } = await this.fetchReplay(question, showsOurs ? kept?.found.answer : answer, showsOurs);
    await onAccepted();
    Object.assign(this, { question, answer, key, showsOurs });
    Object.assign(byId("warnings", HTMLElement), { hidden: warnings.length === 0, textContent: `Warning: ${warnings.join("; ")}` });
    this.editor.clearFault();
    this.editor.unfold(false);
    this.solver.open(question, kept?.found ?? null);
    this.showChoice(showsOurs);
    this.player?.unmount();
    this.player = mountReplay(this.host, replay, key);
  }

  /**
   * @param {object} question
   * @param {string | undefined} answer
   * @param {boolean} isOurs
   * @returns {Promise<{replay: import("../views.js").PageData, warnings: string[]}>}
   */
  async fetchReplay(question, answer, isOurs) {
    return (await post(`${location.pathname}/replay`, { ...question, answer, isOurs })).json();
  }

  /** @param {boolean} showsOurs */
  showChoice(showsOurs) {
    this.whose.hidden = !this.answer || !this.solver.found;
    byId("theirs", HTMLElement).ariaPressed = `${!showsOurs}`;
    byId("ours", HTMLElement).ariaPressed = `${showsOurs}`;
  }

  keepChoice() {
    remember("sessionStorage", `${this.key} solver`, { found: this.solver.found, showsOurs: this.showsOurs });
  }

  /**
   * Answers may come faster than they can be shown; then only the newest is.
   * @param {boolean} wantsOurs
   */
  async choose(wantsOurs) {
    Object.assign(this, { showsOurs: wantsOurs, isStale: true });
    this.keepChoice();
    if (this.isFetching) return;
    this.isFetching = true;
    try {
      while (this.isStale) {
        this.isStale = false;
        const { key, showsOurs } = this;
        const { replay } = await this.fetchReplay(this.question, showsOurs ? this.solver.found?.answer : this.answer, showsOurs);
        if (key !== this.key) continue;
        this.player?.update(replay);
        this.showChoice(showsOurs);
      }
    } catch (error) {
      this.editor.showFault(error);
    }
    this.isFetching = false;
  }
}

await new PuzzlePage().start();
