// The app's puzzle pages, in real browsers.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, close, gridwright, shows, text, visit } from "./browser.js";
import { drop, finish, paste, pickTab, press, tabNames } from "./replay.js";
import { serve } from "./served.js";

const { origin, stop } = await serve("none");
after(() => stop());
after(close);

const BOARD = "3\nX..\n...\nX..\n";

for (const browser of BROWSERS) {
  test(`${browser}: the solver is watched and stopped, and its answer outlasts a reload`, async () => {
    const page = await visit(`${origin}/puzzles/black-white?seed=2`, { browser });
    await page.waitForSelector("#player canvas");
    await page.select("#seconds", "60");
    await page.click("#solve");
    await shows(page, "#solver-status", /\d+ shifts after/);
    await page.click("#solve");
    await shows(page, "#solver-status", /^Stopped/);
    const shifts = new RegExp(`\\b${/\d+ shifts/.exec(await text(page, "#solver-status"))[0]}`);
    await shows(page, "#player .verdict", shifts);
    await page.reload();
    await shows(page, "#player .verdict", shifts);
    assert.match(await text(page, "#player .verdict"), /Gridwright/);
    await finish(page);
  });

  test(`${browser}: bad input is pointed at, and mended input gets an address of its own`, async () => {
    const page = await visit(`${origin}/puzzles/black-white?seed=1`, { browser });
    await page.waitForSelector("#player canvas");
    await page.click("#edit");
    await paste(page, "#input", "3\nX..\n.?.\nX..\n");
    await paste(page, "#answer", "0\n");
    await page.click("#editor .primary");
    await shows(page, "#fault", /line 3, column 2/);
    await page.keyboard.type(".");
    assert.equal(await page.$eval("#input", (box) => box.value), BOARD);
    await page.click("#editor .primary");
    await page.waitForSelector("#player .banner.bad");

    const elsewhere = await visit(await page.evaluate(() => location.href), { browser });
    await elsewhere.waitForSelector("#player .banner.bad");
    assert.equal(await elsewhere.$eval("#input", (box) => box.value), BOARD);
    await finish(elsewhere);
    await page.bringToFront();
    await page.evaluate(() => history.back());
    await page.waitForSelector("#player .banner.plain");
    assert.match(await page.$eval("#input", (box) => box.value), /^20\n/);
    await page.close();
  });

  test(`${browser}: a game in progress survives a reload, on a generated board and on a pasted one`, async () => {
    for (const source of ["seed=1", "pasted"]) {
      const page = await visit(`${origin}/puzzles/black-white?${source}`, { browser });
      if (source === "pasted") {
        await paste(page, "#input", BOARD);
        await page.click("#editor .primary");
      }
      await page.waitForSelector("#player canvas");
      await press(page, "ArrowDown", ...Array(3).fill("Shift+ArrowRight"));
      await shows(page, "#player .headline", /3 of 3/);
      await page.reload();
      await shows(page, "#player .headline", /3 of 3/);
      await finish(page);
    }
  });
}

test("the user's answer keeps its verdict beside Gridwright's, and Show returns to it", async () => {
  const page = await visit(`${origin}/puzzles/black-white?pasted`, { screen: "phone" });
  await paste(page, "#input", BOARD);
  await paste(page, "#answer", "0\n");
  await page.tap("#editor .primary");
  await page.waitForSelector("#player .banner.bad");
  await page.tap("#solve");
  await shows(page, "#solver-status", /2 shifts.*proven optimal/);
  await shows(page, "#player .verdict", /Wrong answer[^]*Gridwright's answer: 2 shifts/);
  assert.deepEqual(await tabNames(page), ["Answer", "Gridwright", "Yours"]);
  assert.equal((await page.$$("main .tabs")).length, 1);
  await pickTab(page, "Answer");
  await page.waitForSelector("#player .banner.bad");
  await pickTab(page, "Gridwright");
  await page.tap("#edit");
  await page.tap("#editor .primary");
  await shows(page, "#player .verdict", /^Wrong answer/);
  assert.deepEqual(await tabNames(page), ["Answer", "Gridwright", "Yours"]);
  await finish(page);
});

test("a solver that improves leaves the user's choice of answer and of speed alone", async () => {
  const page = await visit(`${origin}/puzzles/black-white?pasted`);
  await paste(page, "#input", BOARD);
  await paste(page, "#answer", "0\n");
  await page.click("#editor .primary");
  await page.waitForSelector("#player .banner.bad");
  // The test stands in for the search, so that it can say when each answer comes.
  await page.evaluate(() => {
    const { fetch } = window;
    const news = new ReadableStream({ start: (stream) => (window.tell = (line) => stream.enqueue(new TextEncoder().encode(line))) });
    window.fetch = async (address, request) => (address.endsWith("/solve") ? new Response(news) : fetch(address, request));
  });
  const find = async (idlePairs) => {
    const cost = 2 + 2 * idlePairs;
    const answer = `${cost}\n${"1 -1\n1 3\n".repeat(idlePairs)}-1 0\n2 -1\n`;
    await page.evaluate((line) => window.tell(line), `${JSON.stringify({ share: 0.5, better: { answer, cost, seconds: 1 } })}\n`);
    await shows(page, "#solver-status", new RegExp(`${cost} shifts after`));
  };
  await page.click("#solve");
  await find(2);
  await shows(page, "#player .headline", /of 6$/);
  await page.select(".transport select", "16/s");
  await find(1);
  await shows(page, "#player .headline", /of 4$/);
  assert.equal(await page.$eval(".transport select", (speed) => speed.value), "16/s");
  await pickTab(page, "Answer");
  await shows(page, "#player .headline", /of 0$/);
  await find(0);
  await page.reload();
  await shows(page, '.player .tabs [aria-pressed="true"]', /^Answer$/);
  await pickTab(page, "Gridwright");
  await shows(page, "#player .headline", /of 2$/);
  await finish(page);
});

test("dropped files are told apart by their names, and may be in UTF-16", async () => {
  const input = gridwright("gen", "centipedes", "--seed", "3", "--size", "12").stdout;
  const page = await visit(`${origin}/puzzles/centipedes?pasted&size=12`);
  await page.waitForSelector("#edit[aria-expanded]");
  await drop(page, { "a.txt": input, "b.txt": input });
  await shows(page, "#fault", /not clear which file/);
  await drop(page, { "sets.out": "nonsense", "sets.in": Buffer.from(`\ufeff${input}`, "utf16le") });
  await page.waitForSelector("#player .banner.bad");
  assert.equal(await page.$eval("#input", (box) => box.value), input);
  assert.match(page.url(), /size=12/);
  await finish(page);
});

test("the case and the step are in the address", async () => {
  const page = await visit(`${origin}/puzzles/roses?seed=4&case=3&step=2`);
  await page.waitForSelector("#player canvas");
  assert.equal(await page.$eval(".picker select", (list) => list.value), "3");
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => location.search.endsWith("case=3&step=3"));
  await finish(page);
});

test("an address that was cut short says so", async () => {
  const page = await visit(`${origin}/puzzles/roses?pasted#eJyrVsrM`);
  await shows(page, "#fault", /cut short/);
  await page.close();
});

test("there is nothing to play until there is a shift", async () => {
  const page = await visit(`${origin}/puzzles/black-white?seed=1`);
  await page.waitForSelector('.play[aria-disabled="true"]');
  await press(page, "ArrowDown", "Shift+ArrowRight");
  await page.waitForSelector('.play[aria-disabled="false"]');
  await finish(page);
});
