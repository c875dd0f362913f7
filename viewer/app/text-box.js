// A text area that remembers the exact bytes of the file that it shows. A text area alone would
// change the line ends and drop a byte-order mark, and the judge would then see another file.

import { fromBase64 } from "gridwright/dom.js";

/** @typedef {string | {base64: string}} Content An empty string means that nothing is given. */

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {Content} first
 * @param {Content} second
 * @returns {boolean}
 */
export function isSameContent(first, second) {
  return typeof first === "string" || typeof second === "string" ? first === second : first.base64 === second.base64;
}

/**
 * @param {File} file
 * @returns {Promise<Content>} A string, unless the file is empty or is not UTF-8.
 */
export async function contentOfFile(file) {
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) throw new Error(`${file.name} cannot be read.`);
  const bytes = new Uint8Array(buffer);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) || { base64: "" };
  } catch {
    return { base64: toBase64(bytes) };
  }
}

/**
 * @param {Content} content
 * @returns {string} The text to display.
 */
export function textOf(content) {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  const bytes = fromBase64(content.base64);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}

export class TextBox {
  /** @type {{content: Content, value: string} | null} The content that was set last, and how it is displayed. */
  exact = null;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {() => void} onInput
   */
  constructor(area, onInput) {
    this.area = area;
    this.placeholder = area.placeholder;
    area.oninput = () => {
      this.exact = null;
      area.placeholder = this.placeholder;
      onInput();
    };
  }

  /** @returns {Content} */
  get content() {
    return this.exact?.value === this.area.value ? this.exact.content : this.area.value;
  }

  set content(content) {
    this.area.value = textOf(content);
    this.area.placeholder = content === "" ? this.placeholder : "The file is empty.";
    this.exact = { content, value: this.area.value };
  }
}
