// Opens the page that `view` makes, and works it as a user would: by what is on the screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { file, folder, gridwright, visit } from "./browser.js";

let pagesMade = 0;

export const generated = (puzzle, ...flags) => file(puzzle, gridwright("gen", puzzle, "--seed", "1", ...flags).stdout);

export function openReplay(words, options) {
  const name = `page-${++pagesMade}.html`;
  const made = gridwright("view", ...words, "-o", name);
  assert.equal(made.status, 0, made.stderr);
  return visit(pathToFileURL(join(folder, name)).href, options);
}

/** Fails if the page has had an error, or has asked the network for anything. */
export async function finish(page, { allowsRefusals = false } = {}) {
  assert.deepEqual(page.faults.filter((fault) => !(allowsRefusals && fault.includes("status of 422"))), []);
  await page.close();
}

export const button = (label) => `.player [aria-label="${label}"]`;
export const picture = (page) => page.$eval(".stage", (canvas) => canvas.toDataURL());
export const boxOf = (page, selector) => page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
export const toneOf = (page, selector) => page.$eval(selector, (found) => ["good", "bad", "unsure", "plain"].find((tone) => found.classList.contains(tone)));

export const tabNames = (page) => page.$$eval(".player .tabs button", (tabs) => tabs.map((tab) => tab.textContent));

export async function pickTab(page, name) {
  await page.click(`.player .tabs button:nth-child(${(await tabNames(page)).indexOf(name) + 1})`);
}

/** Replaces the text of a box as a paste does, with an input event. */
export function paste(page, box, value) {
  return page.$eval(box, (found, value) => Object.assign(found, { value }).dispatchEvent(new Event("input", { bubbles: true })), value);
}

/** Drops files on the page. `files` maps each name to a string or to bytes. */
export function drop(page, files) {
  const listed = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  return page.evaluate((listed) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of listed) dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, listed);
}

/** Returns the names of the cells on which the page draws this sign, as the pointer's label gives them. */
export function cellsWithSign(page, sign) {
  const find = (canvas, sign) => {
    const context = canvas.getContext("2d");
    const { left, top } = canvas.getBoundingClientRect();
    const pointAt = (x, y) => canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }));
    const places = [];
    context.fillText = (text, x, y) => text === sign && places.push([x, y - parseFloat(context.font.match(/([\d.]+)px/)[1]) * 0.05]);
    pointAt(0, 0);
    delete context.fillText;
    return places.map(([x, y]) => (pointAt(x / devicePixelRatio, y / devicePixelRatio), document.querySelector(".tip").textContent));
  };
  return page.$eval(".stage", find, sign);
}

/** Each key is a name, or Shift+ and a name. */
export async function press(page, ...keys) {
  for (const key of keys) {
    const hasShift = key.startsWith("Shift+");
    if (hasShift) await page.keyboard.down("Shift");
    await page.keyboard.press(key.replace("Shift+", ""));
    if (hasShift) await page.keyboard.up("Shift");
  }
}

/**
 * Finds a place on a Black and White board by what the page says is under the pointer.
 * A row or column just outside the board gives the arrow there.
 */
export function pointAt(page, side, row, column) {
  const search = (canvas, side, row, column) => {
    const box = canvas.getBoundingClientRect();
    const point = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    const cellUnderPoint = () => {
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: point.x, clientY: point.y }));
      const [, y, x] = document.querySelector(".tip").textContent.match(/^row (\d+), column (\d+)$/) ?? [];
      return { x: Number(x), y: Number(y) };
    };
    const moves = [["x", column], ["y", row]].sort(([, line]) => (line < 0 || line === side ? 1 : -1));
    for (const [axis, line] of moves) {
      const way = Math.sign(line - cellUnderPoint()[axis]);
      while (way !== 0 && way * (line - cellUnderPoint()[axis]) > 0) point[axis] += 2 * way;
      point[axis] += 3 * way;
    }
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
    return point;
  };
  return page.$eval(".stage", search, side, row, column);
}

export async function clickAt(page, side, row, column) {
  const { x, y } = await pointAt(page, side, row, column);
  await page.mouse.click(x, y);
}

export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

/** Clicks Save, and gives the text that the browser is handed; null if it is handed none. */
export async function savedText(page) {
  await page.evaluate(() => {
    window.handedOver = null;
    URL.createObjectURL = (blob) => void (window.handedOver = blob);
    HTMLAnchorElement.prototype.click = () => {};
  });
  await page.click(button("Save"));
  return page.evaluate(() => window.handedOver?.text() ?? null);
}
