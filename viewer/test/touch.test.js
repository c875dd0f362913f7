// Black and White under fingers, which land a few pixels off and drift.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SCREENS, close, file, shows, text } from "./browser.js";
import { boxOf, button, finish, generated, openReplay, pickTab, picture, pointAt, savedText } from "./replay.js";

after(close);

async function openBoard(side) {
  const page = await openReplay(["black-white", generated("black-white", "--size", `${side}`), file("answer", "")], { screen: "phone" });
  await page.setViewport({ ...SCREENS.phone, width: 390 });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return page;
}

/** Moves a finger that is down along a straight line, and returns where it ends. */
async function glide(finger, from, across, down, steps = 6) {
  for (let step = 1; step <= steps; step++) await finger.move(from.x + (across * step) / steps, from.y + (down * step) / steps);
  return { x: from.x + across, y: from.y + down };
}

async function swipe(page, from, across, down) {
  const finger = await page.touchscreen.touchStart(from.x, from.y);
  await glide(finger, from, across, down);
  await finger.end();
}

/** Pointer events are delivered with the next frame. */
async function label(page) {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  return text(page, ".tip");
}

const movesMade = async (page) => Number((await text(page, ".headline")).match(/^Your shift \d+ of (\d+)$/)?.[1] ?? 0);

test("on thin lines the first tap selects, and the line that is named moves", async () => {
  const page = await openBoard(87);
  const arrow = await pointAt(page, 87, 37, -1);
  const expected = [];
  for (const [first, second] of [[0, 2], [2, -3], [-3, 3]]) {
    await page.touchscreen.tap(arrow.x - 6, arrow.y + first);
    const [, row] = (await label(page)).match(/^row (\d+) right →$/);
    assert.equal(await movesMade(page), expected.length);
    await page.touchscreen.tap(arrow.x - 4, arrow.y + second);
    expected.push(`${row} -1`);
    await shows(page, ".headline", new RegExp(`^Your shift ${expected.length} of`));
  }

  await page.touchscreen.tap(arrow.x - 6, arrow.y);
  const next = Number((await label(page)).match(/\d+/)) + 1;
  await page.tap(button("Next line"));
  assert.equal(await text(page, ".selection .primary"), `Push row ${next} right →`);
  await page.tap(".selection .primary");
  await page.touchscreen.tap(arrow.x - 6, arrow.y);
  await page.tap(button("Cancel"));
  assert.equal(await label(page), "");
  assert.equal(await savedText(page), `4\n${expected.join("\n")}\n${next} -1\n`);
  await finish(page);
});

test("a finger slides along the rim until the line is named, and a push that drifts moves that line", async () => {
  const page = await openBoard(87);
  // Each start is the rim at line 30. `along` follows the rim, and `inward` points into the board.
  for (const [start, along, inward, name] of [
    [[30, -1], [0, 1], [1, 0], "row 37 right"],
    [[87, 30], [1, 0], [0, -1], "column 37 up"],
  ]) {
    for (const drift of [0, -14, 14]) {
      const rim = await pointAt(page, 87, ...start);
      let at = { x: rim.x - 6 * inward[0], y: rim.y - 6 * inward[1] };
      const finger = await page.touchscreen.touchStart(at.x, at.y);
      for (let step = 0; !(await label(page)).startsWith(name); step++) {
        assert.ok(step < 40, await label(page));
        const wobble = step % 2 ? 1 : -1;
        at = await glide(finger, at, along[0] + wobble * inward[0], along[1] + wobble * inward[1], 1);
      }
      await glide(finger, at, 40 * inward[0] + drift * along[0], 40 * inward[1] + drift * along[1], 10);
      assert.ok((await label(page)).startsWith(name), await label(page));
      await finger.end();
      await shows(page, ".state", new RegExp(`after ${name}$`));
    }
  }
  assert.equal(await savedText(page), `6\n${"37 -1\n".repeat(3)}${"87 37\n".repeat(3)}`);
  await finish(page);
});

for (const side of [8, 20]) {
  test(`on a board of ${side}, no swipe to scroll makes a shift`, async () => {
    const page = await openBoard(side);
    const arrow = await pointAt(page, side, 2, -1);
    const swipes = [];
    for (const [row, column, down] of [[side, 3, -120], [-1, 5, 120], [6, -1, -70], [5, side, -70], [6, 4, -120]]) {
      swipes.push([await pointAt(page, side, row, column), 9, down]);
    }
    await page.touchscreen.tap(arrow.x, arrow.y);
    // Only lines as wide as a finger move at the first tap.
    if (side === 20) await page.tap(".selection .primary");
    await shows(page, ".headline", /^Your shift 1 of 1$/);
    for (const tab of ["Yours", "Answer"]) {
      await pickTab(page, tab);
      await page.evaluate(() => void (window.scrolled = new Promise((rested) => addEventListener("scrollend", rested, { once: true }))));
      for (const each of swipes) await swipe(page, ...each);
      assert.ok(await page.evaluate(() => window.scrolled.then(() => scrollY > 0)));
      await page.evaluate(() => scrollTo(0, 0));
      if (await page.$(".selection:not([hidden])")) await page.tap(button("Cancel"));
    }
    // A tap that would replace the game only selects, however wide the line is.
    await page.touchscreen.tap(arrow.x, arrow.y);
    assert.equal(await label(page), "row 2 right → · replaces Yours");
    await pickTab(page, "Yours");
    assert.equal(await savedText(page), "1\n2 -1\n");
    await finish(page);
  });
}

test("fingers swipe a wide row, pinch and pan", async () => {
  const page = await openBoard(10);
  const undoBox = await boxOf(page, button("Undo"));
  await swipe(page, await pointAt(page, 10, 6, 7), -120, 8);
  await shows(page, ".headline", /^Your shift 1 of 1$/);
  assert.deepEqual(await boxOf(page, button("Undo")), undoBox);

  const { x, y } = await pointAt(page, 10, 5, 5);
  const fingers = [await page.touchscreen.touchStart(x - 20, y), await page.touchscreen.touchStart(x + 20, y)];
  for (const reach of [40, 70]) for (const [index, finger] of fingers.entries()) await finger.move(x + (2 * index - 1) * reach, y);
  for (const finger of fingers) await finger.end();
  await page.waitForSelector(".stage.zoomed");
  const zoomed = await picture(page);
  await swipe(page, { x, y }, -80, 60);
  await page.waitForFunction((before) => document.querySelector(".stage").toDataURL() !== before, {}, zoomed);
  assert.equal(await savedText(page), "1\n6 10\n");
  assert.equal(await page.evaluate(() => scrollY + visualViewport.scale), 1);
  await finish(page);
});
