// A pasted input and answer travel in the address, deflated, and so need no storage on either side.

/** @typedef {{input: string, answer: string}} Texts */

/** Firefox takes no address past 1 MB. */
const LONGEST_FRAGMENT = 500000;

/**
 * The fragment of an address that holds the texts, or none if they are too long for one.
 * @param {Texts} texts
 * @returns {Promise<string>}
 */
export async function fragmentOf(texts) {
  const deflated = new Blob([JSON.stringify(texts)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const encoded = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return encoded.length <= LONGEST_FRAGMENT ? `#${encoded}` : "";
}

/**
 * @param {string} fragment
 * @returns {Promise<Texts>}
 * @throws {Error} If it is not whole.
 */
export async function textsIn(fragment) {
  try {
    const bytes = Uint8Array.from(atob(fragment.slice(1)), (character) => character.charCodeAt(0));
    const { input, answer } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
    return { input: `${input}`, answer: `${answer}` };
  } catch (cause) {
    throw new Error("This address holds no input: it may have been cut short when it was copied.", { cause });
  }
}
