// Hands a case to the contest's visualiser, which stays hidden until it shows that case.

const part = document.getElementById("visualizer");
const frame = part?.querySelector("iframe");
const status = part?.querySelector("p");
if (part && frame && status) {
  /** @type {(file: string) => Promise<string>} */
  const read = async (file) => {
    const response = await fetch(`${part.dataset.case}/${file}`);
    if (!response.ok) throw new Error(`The case's ${file} cannot be read.`);
    return response.text();
  };
  /** @type {(text: string) => void} */
  const fail = (text) => void Object.assign(status, { className: "banner unsure", textContent: text, hidden: false });
  const texts = Promise.all([read("input"), read("output")]);
  texts.catch((error) => fail(error.message));
  addEventListener("message", async ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.wantsCase) {
      const [input, output] = await texts;
      frame.contentWindow?.postMessage({ input, output, name: part.dataset.name }, "*");
    }
    if (data.isLoaded) part.classList.add("loaded");
    if (data.isLoaded) status.hidden = true;
    if (data.lacksFields) fail("The visualiser has no fields called input and output, so the case cannot be loaded into it.");
    if (data.isSilent) fail("The visualiser did not react to the case. Are its .js and .wasm files beside its page?");
    if (typeof data.height === "number") frame.style.height = `${Math.min(Math.max(data.height, 300), 4000)}px`;
  });
}
