// The player on each screen, and in a page that is not its own.

/* global modules */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, SCREENS, close, file, gridwright, shows, text } from "./browser.js";
import { boxOf, button, drag, finish, generated, openReplay, picture, pointAt, press } from "./replay.js";

after(close);

/** An answer that fails, so that the banner and the list take all the room that they can. */
function wrongAnswer(puzzle, input) {
  if (puzzle === "black-white") return "0 -1\n1 -1\n2 -1\n";
  return gridwright("solve", puzzle, input).stdout.replace(/most \d+/, "most 99").replace("X", ".");
}

for (const browser of BROWSERS) {
  for (const puzzle of ["black-white", "roses", "centipedes"]) {
    test(`${browser}: ${puzzle} plays, seeks, changes theme, and gives its rules`, async () => {
      const page = await openReplay([puzzle, generated(puzzle), "--time", "200ms"], { browser });
      await press(page, "Home");
      const start = await picture(page);
      await page.click(button("Play"));
      await page.waitForFunction(() => document.querySelector("[type=range]").valueAsNumber >= 1);
      await press(page, "End");
      await shows(page, ".headline", / (\d+) of \1$/);
      assert.notEqual(await picture(page), start);
      await page.click(button("First step"));
      assert.equal(await picture(page), start);
      await page.click("header button");
      assert.notEqual(await picture(page), start);
      await page.click("header button");

      assert.ok((await page.$$(".legend li")).length >= 3);
      await page.click(".guide summary");
      await shows(page, ".guide", { "black-white": /You hold one tile/, roses: /You start on the plinth/, centipedes: /In each round/ }[puzzle]);
      await finish(page);
    });

    test(`${browser}: ${puzzle} has its aim, verdict and board on every screen at once, and its controls within reach`, async () => {
      const input = generated(puzzle);
      const words = [puzzle, input, file("answer", wrongAnswer(puzzle, input))];
      for (const [screen, { width, height }] of Object.entries(SCREENS)) {
        const page = await openReplay(words, { browser, screen });
        const boxes = await page.$$eval(".deck :is(.banner, canvas, button, select, input)", (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
        for (const box of boxes) assert.ok(box.left >= 0 && box.top >= 0 && box.right <= width && (box.bottom <= height || screen === "phone"), `${screen}: ${JSON.stringify(box)}`);
        const aims = await page.$$eval(".aim", (all) => all.map((each) => each.getBoundingClientRect().toJSON()).filter((box) => box.height > 0));
        assert.ok(screen === "sideways" || (aims.length === 1 && aims[0].bottom <= height), `${screen}: ${JSON.stringify(aims)}`);
        const stage = await boxOf(page, ".stage");
        assert.ok(Math.min(stage.width, stage.height) >= 280 && stage.bottom <= height, `${screen}: ${JSON.stringify(stage)}`);
        assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, width), screen);
        await finish(page);
      }
    });
  }

  test(`${browser}: an even garden looks even, however many cells share a pixel`, async () => {
    const cellAt = (row, column) => (row === 500 && column === 500 ? "P" : "R."[(row + column) % 2]);
    const rows = Array.from({ length: 1001 }, (_, row) => Array.from({ length: 1001 }, (_, column) => cellAt(row, column)).join(""));
    const page = await openReplay(["roses", file("chequered", `1001\n${rows.join("\n")}\n0\n`), "--time", "200ms"], { browser });
    const greens = await page.$eval(".stage", (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 80, canvas.height / 2 - 80, 40, 40);
      return [...data.filter((_, index) => index % 4 === 1)];
    });
    assert.ok(Math.max(...greens) < 230 && Math.max(...greens) - Math.min(...greens) <= 4, `${[...new Set(greens)]}`);
    await finish(page);
  });

  test(`${browser}: a large board zooms about the pointer, and a drag then pans it`, async () => {
    const page = await openReplay(["black-white", generated("black-white", "--size", "200"), file("answer", "0 -1\n")], { browser });
    const place = await pointAt(page, 200, 90, 110);
    const cellUnder = async ({ x, y }) => {
      await page.mouse.move(x + 1, y);
      await page.mouse.move(x, y);
      return (await text(page, ".tip")).match(/^row (\d+), column (\d+)$/).slice(1).map(Number);
    };
    const before = await cellUnder(place);
    for (let turn = 0; turn < 8; turn++) await page.mouse.wheel({ deltaY: -120 });
    await page.waitForSelector(".stage.zoomed");
    const zoomed = await cellUnder(place);
    assert.ok(before.every((line, axis) => Math.abs(line - zoomed[axis]) <= 1), `${before} became ${zoomed}`);
    await drag(page, place, { x: place.x - 150, y: place.y });
    assert.ok((await cellUnder(place))[1] > zoomed[1] + 2);
    await shows(page, ".headline", /^Shift 1 of 1$/);
    await press(page, "f");
    assert.deepEqual(await cellUnder(place), before);
    await finish(page);
  });
}

test("on a short phone the board keeps its width, and nothing lies under the cards", async () => {
  const input = generated("roses");
  const page = await openReplay(["roses", input, file("answer", wrongAnswer("roses", input))], { screen: "phone" });
  await page.setViewport({ ...SCREENS.phone, height: 540 });
  const hand = await boxOf(page, ".hand");
  assert.ok((await boxOf(page, ".stage")).width === 360 && hand.bottom <= (await boxOf(page, "aside")).top, JSON.stringify(hand));
  await finish(page);
});

test("no control covers another on a narrow phone, and a tablet gives its width to the board", async () => {
  const input = generated("roses");
  const page = await openReplay(["roses", input, file("answer", wrongAnswer("roses", input))], { screen: "phone" });
  await page.setViewport({ ...SCREENS.phone, width: 320 });
  const [tally, tabs] = [await boxOf(page, ".tally"), await boxOf(page, ".tabs")];
  assert.ok(tally.right <= tabs.left && tabs.right <= 320, JSON.stringify([tally, tabs]));
  await page.setViewport({ ...SCREENS.phone, width: 768, height: 1024 });
  assert.ok((await boxOf(page, ".stage")).width > 700);
  assert.ok((await boxOf(page, "[type=range]")).width > 300);
  await finish(page);
});

test("groups that touch at a corner differ in colour, and a losing board has few rings, which the legend names", async () => {
  const page = await openReplay(["black-white", generated("black-white", "--size", "40"), file("answer", "0 -1\n")]);
  assert.match(await text(page, ".legend"), /left over at the end/);
  const { rings, groups, clashes } = await page.$eval(".stage", (canvas) => {
    let rings = 0;
    canvas.getContext("2d").arc = () => rings++;
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
    const side = 99;
    const { firstCells, hues, count } = modules["black-white-rules.js"].groupsOf(Uint8Array.from({ length: side * side }, (_, cell) => (cell * cell) % 1009 < 500), side);
    const clashes = (cell, other) => firstCells[cell] >= 0 && firstCells[other] !== firstCells[cell] && hues[other] === hues[cell];
    const clashing = hues.filter((_, cell) => (cell % side > 0 && clashes(cell, cell + side - 1)) || (cell % side < side - 1 && clashes(cell, cell + side + 1)));
    return { rings, groups: count, clashes: clashing.length };
  });
  assert.ok(groups > 300);
  assert.deepEqual({ rings, clashes }, { rings: 1, clashes: 0 });
  await finish(page);
});

test("a finger walks a route on any of the four maps", async () => {
  const page = await openReplay(["roses", file("garden", `9\n${Array(9).fill(".".repeat(9)).with(4, "....P....").join("\n")}\n`)], { screen: "sideways" });
  await page.tap(button("Walk up"));
  await shows(page, ".headline", /^Your step 1 of 1$/);
  // On the second map, which faces right, the route's own up points right.
  const { x, y, width, height } = await boxOf(page, ".stage");
  const finger = await page.touchscreen.touchStart(x + 0.7 * width, y + 0.3 * height);
  await finger.move(x + 0.7 * width + 40, y + 0.3 * height);
  await finger.end();
  await shows(page, ".route.own", /^UU$/);
  await finish(page);
});

test("a host page can update a player, restore it, and take it away", async () => {
  const page = await openReplay(["black-white", generated("black-white"), file("answer", "0 -1\n1 -1\n")]);
  const seen = await page.evaluate(() => {
    const { mountPlayer } = modules["player.js"];
    const { Games } = modules["own-moves.js"];
    document.querySelector("main").hidden = true;
    const data = JSON.parse(document.getElementById("data").text);
    const host = document.body.appendChild(document.createElement("div"));
    const headline = () => host.querySelector(".headline")?.textContent;
    const longer = structuredClone(data);
    longer.cases[0].replay.shifts = [0, 4, 8, 12];
    const headlines = [];
    const mount = (options) => mountPlayer(host, [data], { games: new Games("test"), ...options });
    let saved;
    const player = mount({ step: 2, onChange: (position) => (saved = position) });
    player.update([longer]);
    headlines.push(headline());
    player.unmount();
    headlines.push(headline());
    const game = (moves) => [{ ...saved, tab: "Yours", step: 9 }, { [data.cases[0].fingerprint]: { moves, undoEdits: [] } }];
    for (const [position, games] of [game([1, 2, 3]), game([1, 9999]), game("text"), [{ step: "x" }, 7], [null, { x: null }]]) {
      sessionStorage.setItem("test", JSON.stringify(games));
      const restored = mount({ saved: position });
      restored.update([longer]);
      headlines.push(headline());
      restored.unmount();
    }
    return headlines;
  });
  assert.deepEqual(seen, ["Shift 4 of 4", null, "Your shift 3 of 3", "Your shift 0 of 0", "Your shift 0 of 0", "Shift 4 of 4", "Shift 4 of 4"]);
  await finish(page);
});
