// The pasted input and answer are compressed into the address, so that nothing has to store them.

import { fromBase64 } from "gridwright/dom.js";
import { toBase64 } from "gridwright/app/text-box.js";

/** @typedef {{input: import("./text-box.js").Content, answer: import("./text-box.js").Content}} Texts */

/** Firefox refuses an address of more than 1 MB. */
const MAX_FRAGMENT_LENGTH = 500000;

/**
 * @param {Texts} texts
 * @returns {Promise<string>} An address fragment that holds the texts, or "" if they are too long.
 */
export async function fragmentOf(texts) {
  const deflated = new Blob([JSON.stringify(texts)]).stream().pipeThrough(new CompressionStream("deflate"));
  const encoded = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  return encoded.length <= MAX_FRAGMENT_LENGTH ? `#${encoded}` : "";
}

/**
 * @param {string} fragment
 * @returns {Promise<Texts>}
 * @throws {Error} If the fragment is damaged.
 */
export async function textsIn(fragment) {
  try {
    const inflated = new Blob([fromBase64(fragment.slice(1))]).stream().pipeThrough(new DecompressionStream("deflate"));
    const { input, answer } = await new Response(inflated).json();
    return { input: input ?? "", answer: answer ?? "" };
  } catch (cause) {
    throw new Error("This address holds no input: it may have been cut short when it was copied.", { cause });
  }
}
