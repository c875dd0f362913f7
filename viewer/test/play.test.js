// Play by hand, with the mouse and the keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, close, file, gridwright, shows, text } from "./browser.js";
import { boxOf, button, clickAt, drag, finish, generated, openReplay, pickTab, picture, pointAt, press, savedText, toneOf } from "./replay.js";

after(close);

const board = generated("black-white");
const answer = gridwright("solve", "black-white", board, "--iterations", "5000").stdout;
const shifts = answer.trim().split("\n").slice(1).map((line) => line.split(" ").map(Number));
const openGame = (options, ...flags) => openReplay(["black-white", board, file("answer", answer), ...flags], options);
const check = (saved) => gridwright("check", "black-white", board, file("saved", saved), "--strict");

for (const browser of BROWSERS) {
  test(`${browser}: a game won by hand gets the same score from check, and no button moves`, async () => {
    const page = await openGame({ browser }, "--step", `${shifts.length - 3}`);
    assert.equal(await savedText(page), answer);
    const undoBox = await boxOf(page, button("Undo"));
    for (const [row, column] of [[0, -1], [-1, 16], [20, 19], [5, 20]]) await clickAt(page, 20, row, column);
    const [, groups] = (await text(page, ".state")).match(/^(\d+) groups/);
    assert.match(check(await savedText(page)).stdout, new RegExp(`${groups} groups remain`));

    await press(page, "z", "z", "z", "z");
    for (const [row, column] of shifts.slice(-3)) await clickAt(page, 20, row, column);
    await shows(page, ".state", new RegExp(`^You won in ${shifts.length} shifts, as many as the answer`));
    const score = Number(check(await savedText(page)).stdout.match(/Score = (.*)/)[1]).toFixed(2);
    await shows(page, ".facts", new RegExp(`Yours\\s+${shifts.length} shifts, score ${score}$`));
    assert.deepEqual(await boxOf(page, button("Undo")), undoBox);
    await page.mouse.click(undoBox.x + 20, undoBox.y + 20, { count: 2 });
    await shows(page, ".headline", new RegExp(`^Your shift ${shifts.length - 2} of`));
    await finish(page);
  });

  test(`${browser}: a game outlasts another tab, a new start, Clear and a reload`, async () => {
    const page = await openGame({ browser });
    for (const row of [4, 5]) await clickAt(page, 20, row, -1);
    const game = "2\n4 -1\n5 -1\n";
    await pickTab(page, "Best known");
    await shows(page, ".headline", /^Shift \d+ of/);
    await shows(page, ".banner", /^About the answer\s+Accepted/);
    await pickTab(page, "Yours");
    assert.equal(await savedText(page), game);

    await pickTab(page, "Answer");
    await press(page, "End");
    await clickAt(page, 20, -1, 7);
    await shows(page, ".headline", new RegExp(`^Your shift ${shifts.length + 1} of`));
    await press(page, "z", "z");
    assert.equal(await savedText(page), game);

    await page.click(button("Clear"));
    assert.equal(await savedText(page), null);
    await page.click(button("Undo"));
    await page.reload();
    await shows(page, ".headline", /^Your shift 2 of 2$/);
    assert.equal(await savedText(page), game);
    await press(page, "z");
    await shows(page, ".headline", /^Your shift 1 of 1$/);
    await finish(page);
  });

  test(`${browser}: the keyboard makes every shift, and Space presses the focused button`, async () => {
    const page = await openGame({ browser });
    await press(page, "ArrowUp", "ArrowUp", "ArrowRight");
    await shows(page, ".tip", /^row 9, column 11/);
    await press(page, "Shift+ArrowRight", "Shift+ArrowDown", "Shift+ArrowLeft", "Shift+ArrowUp");
    assert.equal(await savedText(page), "4\n9 -1\n-1 11\n9 20\n20 11\n");
    await page.focus(button("Undo"));
    await press(page, " ");
    await shows(page, ".headline", /^Your shift 3 of 3$/);
    assert.equal(await page.$(button("Pause")), null);
    await press(page, "Escape", "ArrowLeft");
    await shows(page, ".headline", /^Shift 2 of/);
    await finish(page);
  });

  test(`${browser}: a drag shifts its own way or not at all, and the line aimed at is named`, async () => {
    const page = await openGame({ browser });
    const at = (row, column) => pointAt(page, 20, row, column);
    const arrow = await at(3, -1);
    await page.mouse.move(arrow.x, arrow.y);
    await shows(page, ".tip", /^row 3 right →$/);
    // Out through the rim on the far side, whose own arrow points the other way.
    await drag(page, await at(3, 10), await at(3, 20));
    await drag(page, await at(12, 6), await at(-1, 6));
    await drag(page, await at(7, -1), await at(7, 8));
    // Along the rim, to pick another line.
    await drag(page, await at(2, 20), await at(9, 20));
    // These say nothing clear: against the arrow, on the diagonal, and a plain click on a cell.
    await drag(page, arrow, { x: arrow.x - 18, y: arrow.y });
    await drag(page, await at(4, 4), await at(9, 9));
    await clickAt(page, 20, 5, 5);
    assert.equal(await savedText(page), "4\n3 -1\n20 6\n7 -1\n9 20\n");
    await finish(page);
  });

  test(`${browser}: the user's route stands beside ours, and is compared with it`, async () => {
    const page = await openReplay(["roses", file("garden", "5\nRR.RR\nRR.RR\n..P..\nRR.RR\nRR.RR\n")], { browser });
    const alone = await picture(page);
    await press(page, "ArrowUp", "ArrowLeft", "ArrowUp", "ArrowUp", "ArrowUp");
    await shows(page, ".state", /^You are out with 2 roses: 2 more than Gridwright/);
    await pickTab(page, "Gridwright");
    await press(page, "Home");
    assert.notEqual(await picture(page), alone);
    assert.equal(await text(page, ".route.own"), "ULUU");
    await press(page, "Backspace", "Backspace", "Backspace");
    for (let step = 0; step < 2; step++) await page.click(button("Walk up"));
    await shows(page, ".state", /^You are out with 0 roses: the fewest possible/);
    assert.equal(await toneOf(page, ".state"), "good");
    await finish(page);
  });

  test(`${browser}: left and right step through the replay while the case list has the focus`, async () => {
    const page = await openReplay(["centipedes", generated("centipedes")], { browser });
    await page.focus(".picker select");
    await press(page, "ArrowDown", "ArrowRight", "ArrowRight");
    await shows(page, ".headline", /^Turn 2 of/);
    assert.equal(await page.$eval(".picker select", (list) => list.value), "2");
    await finish(page);
  });
}

test("Save gives the shifts that the page calls won, and not those after them", async () => {
  const page = await openGame({}, "--step", `${shifts.length - 1}`);
  await clickAt(page, 20, ...shifts.at(-1));
  await clickAt(page, 20, 10, -1);
  assert.equal((await savedText(page)).split("\n")[0], `${shifts.length + 1}`);
  await page.click(button("Step back"));
  await shows(page, ".state", new RegExp(`^You won in ${shifts.length} shifts`));
  assert.equal(await savedText(page), answer);
  await finish(page);
});

test("a click on an axis number makes no shift, and a replaced game can be restored after a reload", async () => {
  const page = await openGame();
  await clickAt(page, 20, 4, -1);
  await pickTab(page, "Best known");
  const numbers = await page.$eval(".stage", (canvas) => {
    const context = canvas.getContext("2d");
    const { left, top } = canvas.getBoundingClientRect();
    const places = [];
    context.fillText = (text, x, y) => text === "7" && places.push([left + x - (context.textAlign === "right" ? 3 : 0), top + y]);
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
    delete context.fillText;
    return places;
  });
  assert.equal(numbers.length, 2);
  for (const place of numbers) await page.mouse.click(...place);
  await shows(page, ".headline", /^Shift/);
  const arrow = await pointAt(page, 20, 9, -1);
  await page.mouse.move(arrow.x, arrow.y);
  await shows(page, ".tip", /^row 9 right → · replaces Yours$/);
  await page.mouse.click(arrow.x, arrow.y);
  await page.reload();
  await shows(page, ".headline", /^Your shift/);
  await press(page, "z", "z");
  assert.equal(await savedText(page), "1\n4 -1\n");
  await finish(page);
});

test("seeking through checkpoints gives the position that Rust draws", async () => {
  const many = Array.from({ length: 3000 }, (_, index) => [`${(index * 7) % 20} -1`, `-1 ${(index * 11) % 19}`, `${index % 17} 20`][index % 3]);
  const words = ["black-white", board, file("answer", many.join("\n"))];
  const page = await openReplay(words);
  for (const step of [3000, 2999, 17, 1501, 1490]) {
    await page.$eval(button("Step"), (slider, step) => Object.assign(slider, { value: step }).dispatchEvent(new Event("input")), step);
    const [heading, position] = gridwright("view", ...words, "--step", `${step}`).stdout.split("\n").slice(1);
    assert.equal(await text(page, ".state"), `${position.replace("Lost: ", "")}, after ${heading.split(": ")[1]}`);
  }
  await finish(page);
});
