// Requests to the app's server.

/** The server has refused a request, or could not be reached. */
export class Refusal extends Error {
  /**
   * @param {{message: string, line?: number | null, column?: number | null}} cause It has a line and a column if it is about the input.
   */
  constructor({ message, line, column }) {
    super(message);
    this.place = line && column ? { line, column } : null;
  }
}

/**
 * @param {string} address
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 * @throws {Refusal}
 */
export async function post(address, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(address, request).catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new Refusal({ message: "The server does not answer. Is gridwright serve still running?" });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * The values of a response that holds one line of JSON for each, as they arrive.
 * @param {Response} response
 * @returns {AsyncGenerator<any>}
 */
export async function* jsonLines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}
