// What the exported page says of an answer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, close, file, gridwright, shows, text } from "./browser.js";
import { button, cellsWithSign, finish, generated, openReplay, picture, press, toneOf } from "./replay.js";

after(close);

const PUZZLES = ["black-white", "roses", "centipedes"];
const banner = (page) => text(page, ".banner p");

for (const puzzle of PUZZLES) {
  test(`${puzzle}: an answer that cannot be read fails at once, and ours is never green`, async () => {
    const input = generated(puzzle);
    for (const answer of ["", "Traceback (most recent call last):\n"]) {
      const page = await openReplay([puzzle, input, file("answer", answer)]);
      const [title, ...detail] = gridwright("check", puzzle, input, "answer").stdout.split("\n")[0].split(": ");
      assert.equal(title, "Malformed answer");
      assert.equal(await banner(page), `${title} ${detail.join(": ")}`);
      await press(page, "End");
      assert.equal(await page.$(".good"), null);
      await finish(page);
    }
    const page = await openReplay([puzzle, input, "--time", puzzle === "black-white" ? "200ms" : "60s"]);
    await shows(page, ".banner", /^Gridwright's answer/);
    await press(page, "End");
    assert.equal(await page.$(".good"), null);
    await finish(page);
  });
}

for (const browser of BROWSERS) {
  test(`${browser}: a file opens on its wrong case, which the list marks`, async () => {
    const gardens = generated("roses");
    const lines = gridwright("solve", "roses", gardens).stdout.split("\n");
    const page = await openReplay(["roses", gardens, file("answer", lines.with(6, "At most 99 rose(s) trampled.").join("\n"))], { browser });
    await shows(page, ".banner", /^Wrong answer case 7: expected \d+, given 99/);
    const marks = await page.$$eval(".picker option", (options) => options.map((option) => option.text.at(-1)).join(""));
    assert.equal(marks, "✓✓✓✓✓✓✗✓✓✓");
    await press(page, "]");
    await shows(page, ".banner", /^Wrong answer case 7: .*\s+Case 8 alone: Accepted/);
    assert.equal(await page.$(".good"), null);
    await shows(page, ".tally", /^1 failed$/);
    await page.click(".tally");
    await shows(page, ".case-verdict", /^Case 7 is shown/);
    await finish(page);
  });

  test(`${browser}: a losing answer opens where it fails, and shows no score`, async () => {
    const page = await openReplay(["black-white", file("board", "3\nXX.\n...\n.X.\n"), file("answer", "1\n2 -1\n")], { browser });
    await shows(page, ".headline", /^Shift 1 of 1$/);
    await press(page, "Home");
    await shows(page, ".banner", /2 groups remain: 2 tiles at row 0, column 0; 1 tile at row 2, column 2/);
    await page.click(".reveal");
    await shows(page, ".headline", /^Shift 1 of 1$/);
    await press(page, "ArrowUp", "Shift+ArrowLeft");
    await shows(page, ".facts", /Yours\s+not won after 2 shifts/);
    assert.doesNotMatch(await text(page, ".player"), /score \d/);
    await finish(page);
  });
}

test("text after the last answer fails a file whose cases are all right", async () => {
  const page = await openReplay(["roses", file("garden", "1\nP\n"), file("answer", "At most 0 rose(s) trampled.\ndone\n")]);
  assert.equal(await toneOf(page, ".banner"), "bad");
  await shows(page, ".banner", /^Malformed answer line 2.*\s+Without that fault, it would be accepted/);
  await finish(page);
});

test("a garden that is not proven is not green", async () => {
  const garden = generated("roses", "--size", "401", "--cases", "1", "--density", "0.7");
  const page = await openReplay(["roses", garden, "--time", "1ns"]);
  await press(page, "End");
  await shows(page, ".banner", /^Not proven/);
  await shows(page, ".facts", /\d+ to \d+, not proven/);
  assert.equal(await page.$(".good"), null);
  await finish(page);
});

test("users' text stays text", async () => {
  const board = file(`<img src=x onerror="document.title='owned'">`, "3\nX.X\n...\n..X\n");
  const page = await openReplay(["black-white", board, file("<b>answer", "2\n0 -1\n</script><b> 1\n")]);
  await shows(page, ".banner", /^Malformed answer line 3.*<\/script><b>/);
  assert.equal(await text(page, ".files"), `${board} · <b>answer`);
  assert.equal(await page.$("img, b"), null);
  await finish(page);
});

test("each centipede case ends as the solver says, and tells who struck whom", async () => {
  const sets = generated("centipedes", "--cases", "8", "--count", "25");
  const outcomes = gridwright("solve", "centipedes", sets, "--json").stdout.trim().split("\n").map((line) => JSON.parse(line));
  const page = await openReplay(["centipedes", sets]);
  let strikes = 0;
  for (const [index, { sites, fell_off: fellOff, rounds }] of outcomes.entries()) {
    await press(page, "End");
    await shows(page, ".state", new RegExp(`^Round ${rounds}:`));
    const stopped = sites.reduce((sum, { segments }) => sum + segments, 0);
    await shows(page, ".facts", new RegExp(`marching\\s+0\\s+Stopped\\s+${stopped} in ${sites.length} sites?\\s+Fell off\\s+${fellOff}$`));
    const told = await page.$$eval(".strikes button", (lines) => lines.map((line) => [line.textContent, ...[...line.querySelectorAll(".chip")].map((chip) => chip.style.background)]));
    sites.forEach(({ x, y, round, centipedes: [struck, striker] }, place) => {
      assert.ok(told[place][0].startsWith(`${striker} strikes ${struck} at (${x}, ${y}) round ${round},`), told[place][0]);
      assert.notEqual(told[place][1], told[place][2]);
      strikes++;
    });
    if (sites.length > 0) {
      const { x, y, round, centipedes: [struck, striker] } = sites.at(-1);
      await page.click(".strikes li:last-child button");
      assert.equal(await text(page, ".state"), `Round ${round}: centipede ${striker} strikes ${struck} at (${x}, ${y})`);
      const [, step] = (await text(page, ".headline")).match(/Turn (\d+)/);
      const frame = gridwright("view", "centipedes", sets, "--case", `${index + 1}`, "--step", step).stdout;
      const [, formed, fallen] = frame.match(/(\d+) sites?, (\d+) fell off/);
      await shows(page, ".facts", new RegExp(` in ${formed} sites?\\s+Fell off\\s+${fallen}$`));
    }
    await press(page, "]");
  }
  assert.ok(strikes > 20);
  await finish(page);
});

test("the cells that a printout gets wrong are marked from the first step on", async () => {
  const sets = file("set", "2\nR 3 5 5\nL 2 20 5\n");
  const right = gridwright("solve", "centipedes", sets).stdout;
  const accepted = await openReplay(["centipedes", sets, file("answer", right)]);
  const unmarked = await picture(accepted);
  await finish(accepted);
  const page = await openReplay(["centipedes", sets, file("answer", right.replace("X", "."))]);
  await shows(page, ".banner", /cell \(13, 5\): expected X/);
  await shows(page, ".legend", /site missed/);
  await press(page, "Home");
  assert.notEqual(await picture(page), unmarked);
  assert.deepEqual(await cellsWithSign(page, "!"), ["(13, 5)"]);
  await page.click(".reveal");
  await shows(page, ".state", /0 strikes 1 at \(13, 5\)/);
  await finish(page);
});

/** An empty printout of a large board, with some cells replaced. */
function printout(side, cellAt) {
  const lines = gridwright("solve", "centipedes", file("lonely", "1\nR 1 0 0\n"), "--size", `${side}`).stdout.split("\n");
  return lines.map((line) => line.replace(/^(\d+)( .*)$/, (_, y, cells) => y + cells.replaceAll(".", (_, at) => cellAt(at >> 1, Number(y))))).join("\n");
}

test("the named cell is marked among thousands of wrong ones, and zooming keeps it in sight", async () => {
  const answer = printout(100, (x, y) => (y < 30 || (x === 7 && y === 91) ? "X" : "."));
  const page = await openReplay(["centipedes", "lonely", file("answer", answer), "--size", "100"]);
  await shows(page, ".banner", /cell \(7, 91\): expected \., given X \(3001 cells wrong\)/);
  assert.deepEqual(await cellsWithSign(page, "?"), ["(7, 91)"]);
  await page.click(".reveal");
  for (let zoom = 0; zoom < 5; zoom++) {
    await page.click(button("Zoom in"));
    assert.deepEqual(await cellsWithSign(page, "?"), ["(7, 91)"]);
  }
  await finish(page);
});

test("the cell of a stray character is marked", async () => {
  const page = await openReplay(["centipedes", "lonely", file("answer", printout(30, (x, y) => (x === 21 && y === 4 ? "o" : ".")))]);
  await shows(page, ".banner", /expected X or \. for cell \(21, 4\), but found o/);
  assert.deepEqual(await cellsWithSign(page, "#"), ["(21, 4)"]);
  await page.waitForSelector(".reveal");
  await finish(page);
});

test("every strike of a long list can be reached", async () => {
  const words = ["centipedes", generated("centipedes", "--size", "100", "--cases", "1", "--count", "400"), "--size", "100"];
  const { sites } = JSON.parse(gridwright("solve", ...words, "--json").stdout);
  assert.ok(sites.length > 100);
  const page = await openReplay(words);
  const listed = [];
  for (let first = 0; first < sites.length; first += 50) {
    listed.push(...(await page.$$eval(".strikes button", (lines) => lines.map((line) => line.textContent.match(/\(.*?\)/)[0]))));
    await page.click(button("Later strikes"));
  }
  assert.deepEqual(listed, sites.map(({ x, y }) => `(${x}, ${y})`));
  await page.click(".strikes li:last-child button");
  await shows(page, ".state", new RegExp(`^Round ${sites.at(-1).round}: .* strikes`));
  await finish(page);
});

test("a garden opens with its whole route, and says why it has four maps", async () => {
  const page = await openReplay(["roses", generated("roses")]);
  await shows(page, ".headline", / ([1-9]\d*) of \1$/);
  await shows(page, ".guide .aim", /facing any of four ways/);
  await finish(page);
});
