// The two boxes for an input and an answer, which are typed, pasted, chosen or dropped.

import { Refusal, messageOf } from "gridwright/app/server.js";

/**
 * The element with this id, which must be of this kind.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Unlike `File.text`, a FileReader heeds the mark that starts a file saved as UTF-16.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOfFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
}

/**
 * Of two files dropped together, the answer is the one that is named like one.
 * @param {File} file
 * @returns {boolean}
 */
function isNamedAsAnswer(file) {
  return /(^|[^a-z])(out|output|ans|answer|solution)([^a-z]|$)/i.test(file.name);
}

export class Editor {
  form = byId("editor", HTMLFormElement);
  toggle = byId("edit", HTMLButtonElement);
  input = byId("input", HTMLTextAreaElement);
  answer = byId("answer", HTMLTextAreaElement);
  fault = byId("fault", HTMLElement);

  /** @param {() => void} onSubmit */
  constructor(onSubmit) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onSubmit();
    };
    this.unfold(!this.form.hidden);
    this.toggle.onclick = () => this.unfold(this.form.hidden);
    for (const box of [this.input, this.answer]) {
      const picker = byId(`${box.id}-file`, HTMLInputElement);
      byId(`${box.id}-choose`, HTMLElement).onclick = () => picker.click();
      picker.onchange = () => this.fill([...(picker.files ?? [])].map((file) => [box, file])).then(() => (picker.value = ""));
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

  /** @returns {import("./pasted.js").Texts} */
  get texts() {
    return { input: this.input.value, answer: this.answer.value };
  }

  set texts({ input, answer }) {
    this.input.value = input;
    this.answer.value = answer;
  }

  /** @returns {string} The board's side, for a puzzle whose input does not state it. */
  get size() {
    return this.form.querySelector("input[type=number]") ? byId("size", HTMLInputElement).value : "";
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
    const aimedAt = files.length === 1 ? [this.input, this.answer].find((box) => box === event.target) : undefined;
    /** @type {[HTMLTextAreaElement, File][]} */
    const placed = files.map((file) => [aimedAt ?? (answers.includes(file) ? this.answer : this.input), file]);
    if ((await this.fill(placed)) && this.input.value) this.form.requestSubmit();
  }

  /**
   * @param {[HTMLTextAreaElement, File][]} placed
   * @returns {Promise<boolean>} Whether all could be read.
   */
  async fill(placed) {
    const mostBytes = Number(this.form.dataset.mostBytes);
    try {
      for (const [box, file] of placed) {
        if (file.size > mostBytes) throw new Error(`${file.name} is past the limit of ${mostBytes >> 20} MB. gridwright view has no such limit.`);
        box.value = await textOfFile(file);
      }
      return true;
    } catch (error) {
      this.showFault(error);
      return false;
    }
  }

  clearFault() {
    this.fault.hidden = true;
    this.input.ariaInvalid = "false";
  }

  /**
   * Shows a message, and selects the place in the input that it is about.
   * @param {unknown} error
   */
  showFault(error) {
    this.unfold(true);
    Object.assign(this.fault, { hidden: false, textContent: messageOf(error) });
    if (!(error instanceof Refusal && error.place)) return;
    const { line, column } = error.place;
    const lines = this.input.value.split("\n", line);
    const characters = [...(lines.length === line ? (lines.pop() ?? "") : "")];
    const start = lines.reduce((length, earlier) => length + earlier.length + 1, 0) + characters.slice(0, column - 1).join("").length;
    this.input.ariaInvalid = "true";
    this.input.focus();
    this.input.setSelectionRange(start, start + (characters[column - 1]?.length ?? 0));
    this.input.scrollTop = line * parseFloat(getComputedStyle(this.input).lineHeight) - this.input.clientHeight / 2;
  }
}
