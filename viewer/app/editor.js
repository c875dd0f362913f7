// The two boxes for an input and an answer, which are typed, pasted, opened or dropped.

import { byId } from "gridwright/dom.js";
import { Refusal, messageOf } from "gridwright/app/server.js";
import { TextBox, contentOfFile, isSameContent } from "gridwright/app/text-box.js";

/** @typedef {import("./pasted.js").Texts & {size: string}} Entry Everything that the editor holds. */

/**
 * @param {File} file
 * @returns {boolean}
 */
function isNamedAsAnswer(file) {
  return /(^|[^a-z])(out|output|ans|answer|solution)([^a-z]|$)/i.test(file.name);
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {boolean} Whether at least half of `before` is still there, at the start and the end of `after`.
 */
function isEditOf(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return 2 * (head + tail) >= before.length;
}

export class Editor {
  form = byId("editor", HTMLFormElement);
  toggle = byId("edit", HTMLButtonElement);
  fault = byId("fault", HTMLElement);
  clearButton = byId("answer-clear", HTMLButtonElement);
  input = new TextBox(byId("input", HTMLTextAreaElement), () => this.noticeInput(false));
  answer = new TextBox(byId("answer", HTMLTextAreaElement), () => this.noticeAnswer());
  /** @type {HTMLInputElement | null} The board's side, for a puzzle whose input does not state it. */
  sizeField = this.form.querySelector("#size");
  /** @type {Entry | null} What the player shows. */
  shown = null;
  /** The input's text when it was last looked at. */
  lastInput = "";
  /** When the input was last changed, on the clock of `performance.now`. */
  inputChangedAt = 0;
  /** Whether the user has given the answer since the last Show. */
  isAnswerNew = false;
  /** Whether the answer that is shown was meant for the input that is shown. */
  isAnswerPaired = false;
  isSizeTyped = false;
  /** @type {import("./text-box.js").Content} The answer that Restore brings back. */
  clearedAnswer = "";

  /** @param {() => void} onSubmit */
  constructor(onSubmit) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    };
    this.unfold(!this.form.hidden);
    this.toggle.onclick = () => {
      this.unfold(this.form.hidden);
      if (this.form.hidden && this.shown && this.isChanged && this.fault.hidden) onSubmit();
    };
    this.clearButton.onclick = () => (this.answer.content === "" ? this.setAnswer(this.clearedAnswer) : this.clearAnswer());
    this.sizeField?.addEventListener("input", () => {
      this.isSizeTyped = true;
      this.refresh();
    });
    for (const box of [this.input, this.answer]) {
      const picker = byId(`${box.area.id}-file`, HTMLInputElement);
      byId(`${box.area.id}-choose`, HTMLElement).onclick = () => picker.click();
      picker.onchange = () => this.openFiles([...(picker.files ?? [])].map((file) => [box, file])).then(() => (picker.value = ""));
    }
    document.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.add("dropping");
      this.unfold(true);
    };
    document.ondragleave = () => document.body.classList.remove("dropping");
    document.ondrop = (event) => this.drop(event);
  }

  /** @returns {Entry} */
  get entry() {
    return { input: this.input.content, answer: this.answer.content, size: this.sizeField?.value ?? "" };
  }

  /** @returns {boolean} Whether the editor holds something other than what the player shows. */
  get isChanged() {
    const { entry, shown } = this;
    return !shown || entry.size !== shown.size || !isSameContent(entry.input, shown.input) || !isSameContent(entry.answer, shown.answer);
  }

  /** @returns {import("./text-box.js").Content} The answer, if it may be meant for an input that is still to come. */
  get looseAnswer() {
    const { content } = this.answer;
    return this.isAnswerNew || !this.isAnswerPaired || !isSameContent(content, this.shown?.answer ?? "") ? content : "";
  }

  /**
   * An answer was meant for its input if it fits, or if the input did not come first.
   * @param {Entry} entry What the player now shows.
   * @param {boolean} fits Whether no case of the answer fails.
   */
  markShown(entry, fits) {
    const isNewInput = !this.shown || !isSameContent(entry.input, this.shown.input);
    this.isAnswerPaired = fits || isNewInput || this.looseAnswer === "";
    Object.assign(this, { shown: entry, lastInput: this.input.area.value, isAnswerNew: false });
    this.refresh();
    this.unfold(this.isChanged);
  }

  /** @param {import("./text-box.js").Content} content */
  setAnswer(content) {
    this.answer.content = content;
    this.noticeAnswer();
  }

  clearAnswer() {
    this.clearedAnswer = this.answer.content || this.clearedAnswer;
    this.setAnswer("");
  }

  noticeAnswer() {
    this.isAnswerNew = true;
    this.refresh();
  }

  /**
   * A new input does not inherit the old one's answer and size. An edited input keeps them.
   * @param {boolean} isFile
   */
  noticeInput(isFile) {
    const [before, after] = [this.lastInput, this.input.area.value];
    this.lastInput = after;
    if (before !== after) this.inputChangedAt = performance.now();
    if (this.shown && before !== after && (isFile || !isEditOf(before, after))) {
      if (this.looseAnswer === "") this.clearAnswer();
      if (this.sizeField?.value === this.shown.size && !this.isSizeTyped) this.sizeField.value = "";
    }
    this.refresh();
  }

  refresh() {
    const hasAnswer = this.answer.content !== "";
    Object.assign(this.clearButton, { hidden: !hasAnswer && this.clearedAnswer === "", textContent: hasAnswer ? "Clear" : "Restore" });
    this.form.classList.toggle("changed", this.isChanged);
  }

  /** @param {boolean} isOpen */
  unfold(isOpen) {
    this.form.hidden = !isOpen;
    this.toggle.ariaExpanded = `${isOpen}`;
  }

  /** @param {DragEvent} event */
  async drop(event) {
    document.body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    const answers = files.filter(isNamedAsAnswer);
    if (files.length > 2 || (files.length === 2 && answers.length !== 1)) {
      return this.showFault(new Error("It is not clear which file is the input and which the answer. Drop each on its box."));
    }
    const aimedAt = files.length === 1 ? [this.input, this.answer].find(({ area }) => area === event.target) : undefined;
    /** @type {[TextBox, File][]} */
    const placed = files.map((file) => [aimedAt ?? (answers.includes(file) ? this.answer : this.input), file]);
    if ((await this.openFiles(placed)) && this.input.content !== "") this.form.requestSubmit();
  }

  /**
   * If any file cannot be read, no box is changed.
   * @param {[TextBox, File][]} placed
   * @returns {Promise<boolean>} Whether all could be read.
   */
  async openFiles(placed) {
    const maxBytes = Number(this.form.dataset.maxBytes);
    try {
      const tooLarge = placed.find(([, file]) => file.size > maxBytes)?.[1];
      if (tooLarge) throw new Error(`${tooLarge.name} is past the limit of ${maxBytes >> 20} MB. gridwright view has no such limit.`);
      const contents = await Promise.all(placed.map(([, file]) => contentOfFile(file)));
      placed.forEach(([box], index) => (box === this.answer ? this.setAnswer(contents[index]) : (box.content = contents[index])));
      this.noticeInput(true);
      return true;
    } catch (error) {
      this.showFault(error);
      return false;
    }
  }

  clearFault() {
    this.fault.hidden = true;
    this.input.area.ariaInvalid = "false";
  }

  /**
   * Shows a message, and selects the place in the input that it is about.
   * @param {unknown} error
   */
  showFault(error) {
    this.unfold(true);
    Object.assign(this.fault, { hidden: false, textContent: messageOf(error) });
    if (!(error instanceof Refusal && error.place)) return;
    const { area } = this.input;
    const { line, column } = error.place;
    const lines = area.value.split("\n", line);
    const characters = [...(lines.length === line ? (lines.pop() ?? "") : "")];
    const start = lines.reduce((length, earlier) => length + earlier.length + 1, 0) + characters.slice(0, column - 1).join("").length;
    area.ariaInvalid = "true";
    area.focus();
    area.setSelectionRange(start, start + (characters[column - 1]?.length ?? 0));
    area.scrollTop = line * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2;
  }
}
