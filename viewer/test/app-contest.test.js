// The app's views of a contest's runs: pictures, curves, the visualiser, groups and sources.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BROWSERS, binary, close, file, folder, follow, gridwright, shows, text, visit } from "./browser.js";
import { boxOf, finish } from "./replay.js";
import { serve } from "./served.js";

const PROBLEM = `objective = "max"
scoring = "absolute"
seeds = "1-24"
parameters = ["parity", "_"]
generate = ["sh", "-c", "echo $(($0 % 2)) $0", "{seed}"]
score = ["sh", "score.sh", "{output}"]
solver = ["sh", "solver.sh"]
web_visualizer = "vis/index.html"
`;
file("problem.toml", PROBLEM);
file("score.sh", `echo '<svg width="810" height="810"><circle cx="405" cy="405" r="400"/></svg>' > vis.svg; echo "Score = $(cat "$1")"\n`);

// Like AtCoder's, this visualiser loads WebAssembly and then puts its own sample into the fields.
mkdirSync(join(folder, "vis"));
file("vis/empty.wasm", Buffer.from("\0asm\x01\0\0\0"));
file("vis/index.html", `<body><textarea id="input" oninput="draw()"></textarea><textarea id="output" oninput="draw()"></textarea>
<input type="range" id="turn" value="0" oninput="draw()"><p id="result"></p><script type="module" src="main.js"></script></body>`);
file("vis/main.js", `await WebAssembly.instantiateStreaming(fetch("empty.wasm"));
await new Promise((wake) => setTimeout(wake, 300));
const value = (id) => document.getElementById(id).value.trim();
const reach = await fetch("/").then(() => "reached the app", () => "sealed");
window.draw = () => {
  const drawn = [value("input"), value("output"), value("turn"), reach].join("|");
  document.getElementById("result").textContent = drawn;
  parent.postMessage({ drawn }, "*");
};
document.getElementById("input").value = "sample";
draw();
setInterval(() => parent.postMessage({ drawn: document.getElementById("result").textContent }, "*"), 50);`);

function record(name, score) {
  file("solver.sh", `read parity seed\nfor heat in 9 5 ${name.length}; do echo "[DATA] heat = $heat" >&2; done\n${score}\n`);
  const ran = gridwright("run", "problem.toml", "--out", `runs/${name}`);
  assert.equal(ran.status, 0, ran.stderr);
}
record("old", "echo 100");
record("faulty", "[ $((seed % 10)) = 3 ] && exit 1; echo 100");
record("next", "echo $((110 - 15 * parity + seed % 3))");
const app = await serve("runs");
after(app.stop);
after(close);

const hears = (page, expected) => page.evaluate((wanted) => new Promise((heard) => addEventListener("message", ({ data }) => data.drawn === wanted && heard(true))), expected);

for (const browser of BROWSERS) {
  test(`${browser}: a case opens in the contest's visualiser, which cannot reach the app`, async () => {
    const page = await visit(`${app.origin}/runs/next/cases/0004`, { browser });
    await page.waitForSelector("#visualizer.loaded");
    assert.ok(await hears(page, "0 4|111|0|sealed"));
    await page.close();
  });
}

test("a visualiser that is missing is named", async () => {
  file("problem.toml", PROBLEM.replace("index.html", "gone.html"));
  const page = await visit(`${app.origin}/runs/next/cases/0004`);
  await shows(page, "main", /No visualiser\. .*gone\.html is missing/);
  file("problem.toml", PROBLEM);
  await finish(page);
});

test("two runs' pictures stand side by side, and fit a phone, though they lack a namespace", async () => {
  for (const screen of ["desktop", "phone"]) {
    const page = await visit(`${app.origin}/runs/next/cases/0004?baseline=old`, { screen });
    assert.match(await text(page, "#pictures"), /next: score 111[^]*old: score 100/);
    const pictures = await page.$$eval("#pictures img", (all) => all.map((it) => ({ ...it.getBoundingClientRect().toJSON(), drawn: it.naturalWidth })));
    assert.deepEqual(pictures.map((it) => it.drawn), [810, 810]);
    assert.ok(pictures.every((it) => it.right <= page.viewport().width && it.height <= page.viewport().height));
    if (screen === "desktop") assert.equal(pictures[0].top, pictures[1].top);
    await page.close();
  }
});

test("a repeated [DATA] name is a curve, beside the baseline's", async () => {
  const page = await visit(`${app.origin}/runs/next/cases/0004?baseline=old`);
  assert.match(await text(page, "#curves"), /heat[^]*This run ends at 4, after 3 values\.\s+old ends at 3,/);
  assert.equal((await page.$$("#curves polyline")).length, 2);
  assert.ok((await boxOf(page, "#curves polyline.baseline")).bottom > (await boxOf(page, "#curves polyline:not(.baseline)")).bottom);
  await page.close();
});

test("a comparison has an interval for each group, follows its filter, and shows the diff", async () => {
  const page = await visit(`${app.origin}/compare?run=next&baseline=old`);
  await shows(page, "#conclusions", /12 better\s+0 tied\s+12 worse/);
  assert.match(await text(page, "#groups"), /\+11\b.*\+10\.\d+ to \+11\.\d+[^]*-4\b.*-4\.\d+ to -3\.\d+/);
  assert.match(await text(page, "#sources"), /-echo 100\n[^]*\+echo \$\(\(110/);
  await page.type("#seeds .filter input", "parity=1");
  await shows(page, "#conclusions", /Worse -[\d.]+%[^]*old[^]*0 better\s+0 tied\s+12 worse/);
  assert.doesNotMatch(await text(page, "#conclusions"), /in common/);
  await shows(page, "#filtered", /only the 12 inputs matching parity=1/);
  await finish(page);
});

test("Next, from the list of failures, is the next failure", async () => {
  const page = await visit(`${app.origin}/runs/faulty`);
  await follow(page, () => page.click(".figures a"));
  await follow(page, () => page.click("#cases td a"));
  await shows(page, "h1", /0003/);
  await follow(page, () => page.click("[rel=next]"));
  await shows(page, "h1", /0013\s*crashed/);
  await page.close();
});

test("a comparison draws the failures", async () => {
  const page = await visit(`${app.origin}/compare?run=faulty&baseline=old`);
  assert.match(await text(page, "#figures"), /Failures\s+0 → 3/);
  assert.notEqual(await page.$eval(".marks.bad", (marks) => marks.getAttribute("d")), "");
  await finish(page);
});

test("shards in two folders are one run", async () => {
  for (const shard of ["1", "2"]) assert.equal(gridwright("run", "problem.toml", "--shard", `${shard}/2`, "--out", `shards/part-${shard}`).status, 0);
  const shards = await serve("shards");
  const page = await visit(`${shards.origin}/`);
  assert.equal((await page.$$("#runs tbody tr")).length, 1);
  await follow(page, () => page.click("#runs td a"));
  await shows(page, "#figures", /24 of 24/);
  await finish(page);
  shards.stop();
});

test("after a sweep, the tile and the form show its leader", async () => {
  file("solver.sh", "echo $GAIN\n");
  assert.equal(gridwright("run", "problem.toml", "--sweep", "GAIN=5,9,7", "--out", "sweeps/first").status, 0);
  const sweeps = await serve("sweeps");
  const page = await visit(`${sweeps.origin}/`);
  assert.match(await text(page, ".figures"), /Leader of the latest sweep: score\s+9\b/);
  assert.match(await page.$eval("[name=run]", (list) => list.value), /GAIN=9$/);
  await finish(page);
  sweeps.stop();
});

test("a run that has no result yet is not said to have other inputs", async () => {
  const words = (name) => ["run", "problem.toml", "--seeds", "1", "--time", "10m", "--out", `waiting/${name}`, "--"];
  assert.equal(gridwright(...words("done"), "echo", "1").status, 0);
  const running = spawn(binary, [...words("slow"), "sleep", "600"], { cwd: folder, stdio: "ignore" });
  const waiting = await serve("waiting");
  try {
    const page = await visit(`${waiting.origin}/`);
    await shows(page, "#conclusions", /^Nothing to compare yet with run 1/);
    await page.close();
  } finally {
    waiting.stop();
    running.kill();
    await once(running, "exit");
  }
});
