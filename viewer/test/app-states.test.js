// A puzzle's page when its input or answer changes: nothing old is shown, and nothing of the user's is lost.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { close, file, gridwright, shows, text, visit } from "./browser.js";
import { boxOf, drop, finish, paste, pickTab, press, savedText, tabNames } from "./replay.js";
import { serve } from "./served.js";

const { origin, stop } = await serve("none");
after(() => stop());
after(close);

const BOARD = "3\nX..\n...\nX..\n";
const WIN = "2\n-1 0\n2 -1\n";
const valueOf = (page, field) => page.$eval(field, (found) => found.value);

async function open(address, options) {
  const page = await visit(`${origin}/puzzles/${address}`, options);
  await page.waitForSelector(address.includes("pasted") ? "#edit[aria-expanded]" : "#player canvas");
  return page;
}

/** Fills the editor's boxes, without pressing Show. */
async function fill(page, texts) {
  if (await page.$("#editor[hidden]")) await page.click("#edit");
  for (const [box, value] of Object.entries(texts)) await paste(page, `#${box}`, value);
}

async function show(page, texts) {
  await fill(page, texts);
  await page.click("#editor .primary");
}

test("the old verdict goes as soon as the texts change, and a busy sign shows while they are judged", async () => {
  const page = await open("black-white?pasted");
  await show(page, { input: BOARD, answer: WIN });
  await shows(page, "#player", /Accepted/);
  await fill(page, { answer: "0\n" });
  assert.doesNotMatch(await text(page, "#player"), /Accepted/);

  await page.evaluate(() => {
    const { fetch } = window;
    const released = new Promise((release) => (window.release = release));
    window.fetch = (...request) => released.then(() => fetch(...request));
  });
  await page.click("#editor .primary");
  assert.equal(await text(page, "#player"), "Judging…");
  await page.evaluate(() => window.release());
  await shows(page, "#player", /Wrong answer/);

  await show(page, { input: "3\nX..\n.?.\nX..\n", answer: WIN });
  await shows(page, "#fault", /line 3, column 2/);
  assert.equal(await text(page, "#player"), "");
  await show(page, { input: WIN, answer: BOARD });
  await shows(page, "#fault", /swapped/);
  await finish(page, { allowsRefusals: true });
});

test("a new input has neither the old size nor the old answer, but an edited one has both", async () => {
  const sample = "2\nR 3 5 5\nL 2 20 5\n";
  const page = await open("centipedes?seed=3&size=100&cases=1");
  const large = await valueOf(page, "#input");
  await show(page, { answer: gridwright("solve", "centipedes", file("large", large), "--size", "100").stdout });
  await shows(page, "#player", /Accepted/);
  assert.match(page.url(), /seed=3&size=100/);
  await show(page, { input: `${large}\n` });
  await shows(page, "#player", /Accepted/);
  await show(page, { answer: gridwright("solve", "centipedes", file("sample", sample)).stdout, input: sample });
  await shows(page, "#player", /Accepted 1 set\s+Case 1 alone: Accepted. 1 collision site/);

  const answer = await valueOf(page, "#answer");
  await drop(page, { "other.txt": "1\nU 1 0 0\n" });
  await shows(page, "#player .verdict", /^Gridwright's answer 0 collision sites/);
  assert.equal(await valueOf(page, "#answer"), "");
  await page.click("#edit");
  await page.click("#answer-clear");
  assert.equal(await valueOf(page, "#answer"), answer);
  await finish(page);
});

test("an empty file stays an answer after a reload, until it is cleared", async () => {
  const page = await open("black-white?seed=1");
  await drop(page, { "a.out": "" });
  await shows(page, "#player .verdict", /^Malformed/);
  await page.reload();
  await shows(page, "#player .verdict", /^Malformed/);
  await page.click("#edit");
  await page.click("#answer-clear");
  await page.click("#editor .primary");
  await shows(page, "#player .verdict", /^No answer yet/);
  await finish(page);
});

test("a second search that is stopped early does not replace a better answer", async () => {
  const page = await open("black-white?pasted");
  await fill(page, { input: BOARD });
  await page.click("#solve");
  await shows(page, "#solver-status", /2 shifts.*proven optimal/);
  // The test stands in for the second search, whose only answer is longer.
  await page.evaluate((answer) => {
    const { fetch } = window;
    const line = new TextEncoder().encode(`${JSON.stringify({ share: 0.1, better: { answer, cost: 4, seconds: 1 } })}\n`);
    const stream = (signal) => new ReadableStream({ start: (out) => [out.enqueue(line), (signal.onabort = () => out.error(signal.reason))] });
    window.fetch = async (address, request) => (address.endsWith("/solve") ? new Response(stream(request.signal)) : fetch(address, request));
  }, "4\n1 -1\n1 3\n-1 0\n2 -1\n");
  await page.click("#solve");
  await shows(page, "#solver-status", /^4 shifts after/);
  await page.click("#solve");
  await shows(page, "#solver-status", /^Stopped at 4 shifts.*The earlier answer, of 2 shifts, is kept/);
  await page.reload();
  await shows(page, "#player .verdict", /^Gridwright's answer 2 shifts/);
  await finish(page);
});

test("Solve works on the board that was pasted, or whose seed was typed", async () => {
  const page = await open("black-white?seed=2");
  await page.select("#seconds", "1");
  await fill(page, { input: BOARD });
  await page.click("#solve");
  await shows(page, "#player .verdict", /^Gridwright's answer 2 shifts/);

  await page.type("[name=seed]", "1");
  await Promise.all([page.waitForNavigation(), page.click("#solve")]);
  await shows(page, "#solver-status", /score/);
  await shows(page, "#player .verdict", new RegExp((await text(page, "#solver-status")).match(/^\d+ shifts/)[0]));
  assert.equal(await valueOf(page, "#seconds"), "1");
  const board = file("board", gridwright("gen", "black-white", "--seed", "1").stdout);
  assert.equal(gridwright("check", "black-white", board, file("saved", await savedText(page))).status, 0);
  await finish(page);
});

test("solving an exact puzzle adds Gridwright's tab, and keeps the verdict on a wrong answer in view", async () => {
  const page = await open("roses?seed=1");
  await show(page, { answer: "At most 99 rose(s) trampled.\n".repeat(10) });
  await shows(page, "#player .verdict", /^Wrong answer/);
  await page.click("#solve");
  await shows(page, "#player .verdict", /Wrong answer[^]*Gridwright's answer/);
  assert.equal(await page.$(".tally:not([hidden])"), null);
  await pickTab(page, "Answer");
  await shows(page, ".tally", /^10 failed$/);
  await finish(page);
});

test("an answer that is pasted before Generate is judged on the new input", async () => {
  const page = await open("roses?seed=1");
  await fill(page, { answer: gridwright("solve", "roses", file("gardens", gridwright("gen", "roses", "--seed", "15").stdout)).stdout });
  await paste(page, "[name=seed]", "15");
  await Promise.all([page.waitForNavigation(), page.click("#seed button")]);
  await shows(page, "#player .verdict", /^Accepted 10 gardens/);
  await finish(page);
});

test("pasting an answer keeps the user's game and Gridwright's answer", async () => {
  const page = await open("black-white?seed=1");
  await page.select("#seconds", "1");
  await page.click("#solve");
  await shows(page, "#solver-status", /score/);
  const [shifts] = (await text(page, "#solver-status")).match(/^\d+ shifts/);
  await shows(page, "#player .verdict", new RegExp(shifts));
  await press(page, "Home", "ArrowDown", "Shift+ArrowRight", "Shift+ArrowDown");
  const game = await savedText(page);
  await show(page, { answer: "1\n0 -1\n" });
  await shows(page, "#player .verdict", /^Wrong answer/);
  assert.deepEqual(await tabNames(page), ["Answer", "Gridwright", "Best known", "Yours"]);
  await pickTab(page, "Gridwright");
  await shows(page, "#player .verdict", new RegExp(`Wrong answer[^]*Gridwright's answer: ${shifts}`));
  await pickTab(page, "Yours");
  assert.equal(await savedText(page), game);
  await finish(page);
});

test("closing the editor judges what was pasted", async () => {
  const page = await open("black-white?pasted");
  await show(page, { input: BOARD, answer: WIN });
  await shows(page, "#player", /Accepted/);
  await fill(page, { answer: "0\n" });
  await page.click("#edit");
  assert.doesNotMatch(await text(page, "#player"), /Accepted/);
  await shows(page, "#player", /Wrong answer/);
  await finish(page);
});

test("an output that is given before its input is judged on that input, and not on the next", async () => {
  const page = await open("black-white?seed=1");
  await show(page, { answer: "1\n-1 0\n" });
  await shows(page, "#player .verdict", /^Wrong answer/);
  await show(page, { input: BOARD });
  await shows(page, "#player .verdict", /^Wrong answer 2 groups|^Wrong answer.*held/);
  await drop(page, { "next.txt": "2\nX.\n.X\n" });
  await shows(page, "#player .verdict", /^No answer yet/);
  await finish(page);
});

test("Save gives a malformed answer as it was given", async () => {
  const page = await open("black-white?pasted");
  for (const answer of ["3\n-1 0\nnonsense\n", "no shift at all"]) {
    await show(page, { input: BOARD, answer });
    await shows(page, "#player .verdict", /^Malformed/);
    assert.equal(await savedText(page), answer);
  }
  await finish(page);
});

test("Solve stays on a late case, and a double click does not stop it", async () => {
  const page = await open("roses?pasted");
  const counts = Array.from({ length: 800 }, (_, index) => Number(index === 776));
  await show(page, { input: "1\nP\n".repeat(800), answer: counts.map((count) => `At most ${count} rose(s) trampled.\n`).join("") });
  await shows(page, "#player .verdict", /^Wrong answer/);
  assert.equal(await valueOf(page, ".picker select"), "777");
  await page.click("#solve", { count: 2 });
  await shows(page, "#solver-status", /^Solved 800 gardens/);
  await shows(page, '.player .tabs [aria-pressed="true"]', /Gridwright/);
  assert.equal(await valueOf(page, ".picker select"), "777");
  await finish(page);
});

test("each puzzle opens with its aim on a phone's first screen, and the centipedes collide", async () => {
  for (const puzzle of ["black-white", "roses", "centipedes"]) {
    const page = await open(puzzle, { screen: "phone" });
    const aim = await boxOf(page, ".deck > .aim");
    assert.ok(aim.height > 0 && aim.bottom < page.viewport().height, JSON.stringify(aim));
    if (puzzle === "centipedes") await shows(page, "#player .verdict", /[1-9]\d* collision sites/);
    await finish(page);
  }
});
