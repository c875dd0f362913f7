// The app's page and the exported page give the same verdict, notes and counts as `check`, on the same files.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { close, file, gridwright, shows, text, visit } from "./browser.js";
import { drop, finish, openReplay, press, toneOf } from "./replay.js";
import { serve } from "./served.js";

const { origin, stop } = await serve("none");
after(() => stop());
after(close);

const made = (puzzle, ...flags) => gridwright("gen", puzzle, "--seed", "2", ...flags).stdout;
const solved = (puzzle, input) => gridwright("solve", puzzle, file("input", input)).stdout;
const roseLine = (count) => `At most ${count} rose(s) trampled.\n`;

const gardens = made("roses", "--cases", "17");
const counts = solved("roses", gardens);
const withLine = (index, line) => counts.split(/(?<=\n)/).with(index, line).join("");
const sets = made("centipedes", "--cases", "3");
const printouts = solved("centipedes", sets);
const board = "3\nX..\n...\nX..\n";

/** Each row has a name, the verdict that it is meant to cause, a puzzle, an input and an answer. */
const FILES = [
  ["17 right gardens", "accepted", "roses", gardens, counts],
  ["a prompt above the answer", "accepted", "roses", gardens, `Enter the gardens:\n${counts}`],
  ["an answer in UTF-16", "accepted", "roses", gardens, Buffer.from(`\ufeff${counts}`, "utf16le")],
  ["a byte-order mark", "accepted", "roses", gardens, `\ufeff${counts}`],
  ["text after the input's closing 0", "accepted", "roses", `${gardens}1\nP\n`, counts],
  ["case 12 wrong", "wrong", "roses", gardens, withLine(11, roseLine(99))],
  ["280 wrong among 2,000", "wrong", "roses", "1\nP\n".repeat(2000), Array.from({ length: 2000 }, (_, index) => roseLine(Number(index % 50 >= 43))).join("")],
  ["a wrong case, and text after the last", "wrong", "roses", gardens, `${withLine(3, roseLine(99))}done\n`],
  ["case 5 unreadable", "malformed", "roses", gardens, withLine(4, "oops\n")],
  ["an answer in Latin-1", "malformed", "roses", gardens, Buffer.from(`${counts}\xe9\n`, "latin1")],
  ["an empty file for gardens", "malformed", "roses", gardens, ""],
  ["right printouts", "accepted", "centipedes", sets, printouts],
  ["x for X", "accepted", "centipedes", sets, printouts.replaceAll("X", "x")],
  ["JSON", "accepted", "centipedes", sets, gridwright("solve", "centipedes", file("input", sets), "--json").stdout],
  ["no sites", "wrong", "centipedes", sets, printouts.replaceAll("X", ".")],
  ["winning shifts", "accepted", "black-white", board, "2\n-1 0\n2 -1\n"],
  ["a title in place of the count", "accepted", "black-white", board, "My answer\n-1 0\n2 -1\n"],
  ["losing shifts", "wrong", "black-white", board, "1\n1 -1\n"],
  ["an empty file for a board", "malformed", "black-white", board, ""],
];

async function assertSaysTheSame(page, said, report) {
  await page.waitForSelector(".file-verdict");
  const [title, ...detail] = said.stdout.split("\n")[0].split(": ");
  const score = report.cost === null ? "" : `, score ${report.score.toFixed(2)}`;
  const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
  const warnings = ["input", "answer"].flatMap((name) => report[`${name}_warnings`].map((warning) => `warning: in the ${name}, ${warning}`));
  const notes = [...said.stderr.matchAll(/^note: (.*)/gm)].map(([, note]) => note);
  const failed = report.faults.filter((fault) => fault.case !== null).length;
  // The verdict must not depend on the case that is shown.
  for (let turn = 0; turn < 2; turn++) {
    assert.equal(await text(page, ".file-verdict"), `${title} ${detail.join(": ")}${score}`);
    assert.equal(await page.evaluate(() => document.querySelector(".remarks")?.textContent ?? ""), [...notes, ...warnings].map(sentence).join(" "));
    assert.equal(await toneOf(page, ".player .banner"), !report.accepted ? "bad" : report.note ? "unsure" : "good");
    assert.equal(await page.$eval(".tally", (tally) => (tally.hidden ? "" : tally.textContent)), failed > 0 && report.cases > 1 ? `${failed} failed` : "");
    await press(page, "]");
  }
  assert.doesNotMatch(await text(page, ".player"), /--case/);
  await finish(page);
}

for (const [name, verdict, puzzle, input, answer] of FILES) {
  test(`both pages agree with check: ${name}`, async () => {
    const words = [puzzle, file("input", input), file("answer", answer)];
    const said = gridwright("check", ...words);
    const report = JSON.parse(gridwright("check", ...words, "--json").stdout);
    assert.equal(report.verdict, verdict);
    const app = await visit(`${origin}/puzzles/${puzzle}?pasted`);
    await app.waitForSelector("#edit[aria-expanded]");
    await drop(app, { "a.in": input, "a.out": answer });
    await assertSaysTheSame(app, said, report);
    await assertSaysTheSame(await openReplay(words), said, report);
  });
}

test("a page that runs out of time says how much it did not judge", async () => {
  const garden = made("roses", "--size", "401", "--cases", "1", "--density", "0.7").replace(/0\n$/, "");
  const input = file("input", `1\nP\n${garden}1\nP\n0\n`);
  const page = await openReplay(["roses", input, file("answer", gridwright("solve", "roses", input).stdout), "--time", "1ns"]);
  await shows(page, ".file-verdict", /^Undecided case 2/);
  await shows(page, ".remarks", /^1 of 3 gardens could not be judged in time/);
  await shows(page, ".tally", /^1 undecided$/);
  await finish(page);
});
