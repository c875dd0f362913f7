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

/** The corners of the board, found from what the page says is under a mouse. */
const boardBox = (page) =>
  page.$eval(".stage", (canvas) => {
    const box = canvas.getBoundingClientRect();
    const isOnBoard = (clientX, clientY) => canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY })) && /, column/.test(document.querySelector(".tip").textContent);
    const steps = Array.from({ length: box.width }, (_, step) => step);
    const across = steps.map((step) => box.left + step).filter((x) => isOnBoard(x, box.top + box.height / 2));
    const down = steps.map((step) => box.top + step).filter((y) => isOnBoard(box.left + box.width / 2, y));
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
    return { left: across[0], right: across.at(-1), top: down[0], bottom: down.at(-1) };
  });

test("on thin lines a touch selects the nearest line, every correction counts, and only the button pushes", async () => {
  const page = await openBoard(87);
  const { left, right, top } = await boardBox(page);
  assert.ok(right - left > 0.85 * 390, `${right - left}`);
  const rowAt = (row) => top + ((right - left + 1) * (row + 0.5)) / 87;
  // The last touch is on the board, where it keeps the direction.
  for (const [x, row] of [[left - 5, 37], [left - 5, 38], [left - 25, 36], [left - 5, 36], [right - 30, 40]]) {
    await page.touchscreen.tap(x, rowAt(row));
    assert.equal(await label(page), `row ${row} right →`);
  }
  await swipe(page, { x: left - 5, y: rowAt(40) }, 60, rowAt(41) - rowAt(40));
  assert.equal(await label(page), "row 41 right →");
  assert.equal(await movesMade(page), 0);
  await page.tap(button("Next line"));
  assert.equal(await text(page, ".selection .primary"), "Push row 42 right →");
  await page.tap(".selection .primary");
  await page.touchscreen.tap(left - 5, rowAt(9));
  await page.tap(button("Cancel"));
  assert.equal(await label(page), "");
  assert.equal(await savedText(page), "1\n42 -1\n");
  await finish(page);
});

test("the outermost lines are selected from beyond the board's corners", async () => {
  const page = await openBoard(87);
  const { left, right, top, bottom } = await boardBox(page);
  for (const [x, y, name] of [[left - 12, top - 4, "row 0 right"], [right + 12, bottom + 4, "row 86 left"], [left - 4, bottom + 12, "column 0 up"], [right + 4, top - 12, "column 86 down"]]) {
    await page.touchscreen.tap(x, y);
    assert.ok((await label(page)).startsWith(name), await label(page));
  }
  await swipe(page, { x: left - 8, y: top + 60 }, 0, -80);
  assert.equal(await label(page), "row 0 right →");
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
      for (const each of swipes) {
        // While a thin line is selected, a swipe on the board corrects it.
        if (await page.$(".selection:not([hidden])")) await page.tap(button("Cancel"));
        await swipe(page, ...each);
      }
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
  assert.equal(await page.evaluate(() => scrollY + visualViewport.scale), 1);
  assert.equal(await savedText(page), "1\n6 10\n");
  await finish(page);
});
