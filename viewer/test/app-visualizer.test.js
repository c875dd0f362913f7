// Contests' web visualisers, as people save them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { BROWSERS, close, file, folder, gridwright, shows, visit } from "./browser.js";
import { boxOf } from "./replay.js";
import { serve } from "./served.js";

file("problem.toml", `objective = "max"
seeds = "4"
generate = ["echo", "{seed}"]
score = ["echo", "Score = 1"]
solver = ["echo", "111"]
web_visualizer = "vis/index.html"
`);
const ran = gridwright("run", "problem.toml", "--out", "runs/one");
assert.equal(ran.status, 0, ran.stderr);
const { origin, stop } = await serve("runs");
after(stop);
after(close);

// This server stands for the network. It would answer anyone, but no request may reach it.
const requests = [];
const network = createServer((request, response) => [requests.push(request.url), response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end()]);
await once(network.listen(0, "127.0.0.1"), "listening");
const OTHER_HOST = `//127.0.0.1:${network.address().port}`;
after(() => network.close());

const FIELDS = `<textarea id="input" oninput="draw()"></textarea><textarea id="output" oninput="draw()"></textarea><p id="result"></p>`;
const WASM = Buffer.from("\0asm\x01\0\0\0");
/** The frame is sealed, so it reports what it shows. */
const REPORT = `<script>setInterval(() => parent.postMessage({ shown: document.getElementById("result").textContent }, "*"), 30)</script>`;

// Like AtCoder's, this page has no doctype and links to a library elsewhere. It says "Invalid" until its WebAssembly has
// loaded, and then puts its own sample into the fields.
const CONTEST = {
  "index.html": `<html><head><script src="${OTHER_HOST}/public/lib/query-1.9.min.js"></script></head>
    <body>${FIELDS}<div style="width: 900px; height: 700px"></div>${REPORT}<script type="module">
    import { init } from "./contest.js";
    const [input, output, result] = ["input", "output", "result"].map($);
    let isReady = false;
    window.draw = () => (result.textContent = isReady ? input.value.trim() + "|" + output.value.trim() : "Invalid");
    init().then(() => ((isReady = true), (input.value = "sample"), draw()));
    </script></body></html>`,
  "query-1.9.min.js": `window.$ = (id) => document.getElementById(id);`,
  "contest.js": `export const init = () => WebAssembly.instantiateStreaming(fetch(new URL("contest_bg.wasm", import.meta.url)));`,
  "contest_bg.wasm": WASM,
};
const without = (name) => Object.fromEntries(Object.entries(CONTEST).filter(([known]) => known !== name));

async function open(files, options) {
  rmSync(join(folder, "vis"), { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, "vis", name)), { recursive: true });
    file(`vis/${name}`, content);
  }
  const page = await visit(`${origin}/runs/one/cases/0004`, options);
  await page.evaluate(() => addEventListener("message", ({ data }) => (window.shown = data.shown ?? window.shown)));
  return page;
}

async function assertShows(page, expected) {
  await page.waitForSelector("#visualizer.loaded");
  await page.waitForFunction((expected) => window.shown === expected, { polling: 50 }, expected);
  assert.equal(await page.$("#visualizer p:not([hidden])"), null);
  assert.deepEqual(requests, []);
}

for (const browser of BROWSERS) {
  test(`${browser}: a page opens unedited, with its library beside it or as Chrome names it`, async () => {
    const library = CONTEST["query-1.9.min.js"];
    const saved = { ...without("query-1.9.min.js"), "index_files/query-1.9.min.js.download": library };
    const relinked = CONTEST["index.html"].replace(/\/\/127[^"]*/, "./index_files/query-1.9.min.js.download");
    for (const files of [CONTEST, saved, { ...saved, "index.html": relinked }]) {
      const page = await open(files, { browser });
      await assertShows(page, "4|111");
      await page.close();
    }
  });

  test(`${browser}: a build that links to /assets/ opens, and keeps its doctype`, async () => {
    const page = await open({
      // Some libraries send a message to their own window, which is not the case.
      "index.html": `<!DOCTYPE html><script>postMessage("ping", "*")</script><script type="module" crossorigin src="/assets/index-1f.js"></script>${FIELDS}${REPORT}`,
      "assets/index-1f.js": `await WebAssembly.instantiateStreaming(fetch(new URL("/assets/a_bg-2e.wasm", self.location)));
        window.draw = () => (result.textContent = document.compatMode + output.value.trim());`,
      "assets/a_bg-2e.wasm": WASM,
    }, { browser });
    await assertShows(page, "CSS1Compat111");
    await page.close();
  });

  test(`${browser}: a missing file is named, and the page's "Invalid" stays hidden`, async () => {
    for (const name of ["contest_bg.wasm", "contest.js", "query-1.9.min.js"]) {
      const page = await open(without(name), { browser });
      await shows(page, "#visualizer p", new RegExp(`^Missing: ${name}\\. Save it beside`));
      assert.equal(await page.$("#visualizer.loaded"), null);
      await page.close();
    }
  });

  test(`${browser}: a page that draws only on a canvas opens`, async () => {
    const draw = `const draw = () => board.getContext("2d").fillText(output.value, 9, 9)`;
    const page = await open({ "index.html": `${FIELDS}<canvas id="board"></canvas><script>${draw}</script>${REPORT}` }, { browser });
    await assertShows(page, "");
    await page.close();
  });

  test(`${browser}: a worker starts, as for a GIF, and has no network`, async () => {
    const page = await open({
      "index.html": `${FIELDS}${REPORT}<script>
        const worker = new Worker("gif.worker.js");
        worker.onmessage = ({ data }) => (result.textContent = data);
        const draw = () => worker.postMessage(output.value.trim());
        </script>`,
      "gif.worker.js": `onmessage = async ({ data }) =>
        postMessage(data + await fetch("${OTHER_HOST}/").then(() => " reached", () => " sealed"));`,
    }, { browser });
    await assertShows(page, "111 sealed");
    await page.close();
  });
}

test("the frame is as large as its page, and is scaled to fit a phone", async () => {
  for (const screen of ["desktop", "phone"]) {
    const page = await open(CONTEST, { screen });
    await assertShows(page, "4|111");
    await page.waitForFunction(() => document.querySelector("iframe").clientHeight > 700 && document.querySelector("iframe").clientWidth > 900);
    const [frame, holder] = [await boxOf(page, "iframe"), await boxOf(page, ".window")];
    assert.ok(frame.right <= holder.right + 1 && frame.bottom <= holder.bottom + 1 && holder.right < page.viewport().width, JSON.stringify(frame));
    assert.ok(frame.height < 900);
    await page.close();
  }
});

test("a page that is always taller than its frame does not grow for ever", async () => {
  const count = `let ticks = 0; setInterval(() => ++ticks > 20 && (result.textContent = "later"), 100); const draw = () => (result.title = ticks)`;
  const page = await open({ "index.html": `<div style="height: 100vh"></div>${FIELDS}<script>${count}</script>${REPORT}` });
  await assertShows(page, "later");
  assert.ok((await boxOf(page, "iframe")).height < 600);
  await page.close();
});

test("a page that cannot show the case says why", async () => {
  const page = await open({ "index.html": "<p>Nothing to type into</p>" });
  await shows(page, "#visualizer p", /no fields called input and output/);
  await page.close();
});
