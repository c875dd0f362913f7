import assert from "node:assert/strict";
import { after, test } from "node:test";
import { close, file, folder, gridwright, open } from "./browser.js";

after(close);

const picture = (page) => page.evaluate(() => document.getElementById("stage").toDataURL());
const shows = async (page, selector, pattern) => assert.match(await page.innerText(selector), pattern);
const generated = (puzzle, ...flags) => file(puzzle, gridwright("gen", puzzle, "--seed", "1", ...flags).stdout);

/** Clicks the rim of the board where a tile enters from. */
async function push(page, side, row, column) {
  const { width } = await page.locator("#stage").boundingBox();
  const place = (line) => width * (line < 0 ? 0.03 : line === side ? 0.97 : 0.06 + (0.88 * (line + 0.5)) / side);
  await page.click("#stage", { position: { x: place(column), y: place(row) } });
}

async function checkSavedGame(page, board) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(`${folder}/saved`);
  return gridwright("check", "black-white", board, "saved", "--strict");
}

for (const puzzle of ["black-white", "roses", "centipedes"]) {
  test(`${puzzle} plays, seeks, changes theme and fits a phone`, async () => {
    const page = await open([puzzle, generated(puzzle), "--time", "200ms"], { viewport: { width: 360, height: 740 } });
    const start = await picture(page);
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("slider").valueAsNumber >= 2);
    await page.locator("#slider").fill("1");
    await shows(page, "#headline", / 1 of /);
    await page.keyboard.press("End");
    await shows(page, "#headline", / (\d+) of \1$/);
    assert.notEqual(await picture(page), start);
    await page.click("#first");
    assert.equal(await picture(page), start);
    await page.click("#theme");
    assert.notEqual(await picture(page), start);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.deepEqual(page.faults, []);
  });
}

test("a game played by hand gets the same verdict from check", async () => {
  const board = generated("black-white");
  const answer = gridwright("solve", "black-white", board, "--iterations", "20000").stdout;
  const shifts = answer.trim().split("\n").slice(1).map((line) => line.split(" ").map(Number));
  const page = await open(["black-white", board, file("answer", answer), "--step", "3"]);
  for (const [row, column] of [[0, -1], [-1, 16], [20, 19], [5, 20]]) await push(page, 20, row, column);
  const [, groups] = (await page.innerText("#facts")).match(/Groups\s+(\d+)/);
  assert.match((await checkSavedGame(page, board)).stdout, new RegExp(`${groups} groups remain`));

  for (let undone = 0; undone < 4; undone++) await page.click("#undo");
  for (const [row, column] of shifts.slice(3)) await push(page, 20, row, column);
  await page.keyboard.press("z");
  await page.click("#redo");
  const checked = await checkSavedGame(page, board);
  assert.equal(checked.status, 0);
  const score = Number(checked.stdout.match(/Score = (.*)/)[1]).toFixed(2);
  assert.equal(await page.innerText("#verdict"), `Won in ${shifts.length} shifts, as many as the answer. Score ${score}`);
  await page.click("#restore");
  await shows(page, "#headline", /^Shift 3 of/);
  assert.deepEqual(page.faults, []);
});

test("a losing answer shows how it fails, and users' text stays text", async () => {
  const board = file(`<img src=x onerror="document.title='owned'">`, "3\nX.X\n...\n..X\n");
  const lost = await open(["black-white", board, file("answer", "1\n0 -1\n"), "--step", "1"]);
  await shows(lost, "#verdict", /^Lost: 2 groups remain, and the held tile is white/);
  const page = await open(["black-white", board, file("answer", "2\n0 -1\n</script><b> 1\n"), "--step", "1"]);
  await shows(page, "#verdict", /^Malformed: line 3.*<\/script><b>/);
  assert.ok((await page.textContent("#files")).startsWith(board));
  assert.equal(await page.locator("img, b").count(), 0);
  assert.deepEqual([...lost.faults, ...page.faults], []);
});

test("a route of one's own is compared with the best", async () => {
  const page = await open(["roses", file("garden", "5\nRR.RR\nRR.RR\n..P..\nRR.RR\nRR.RR\n")]);
  for (const key of ["Up", "Left", "Up", "Up"]) await page.keyboard.press(`Arrow${key}`);
  await shows(page, "#verdict", /^Out with 2 roses: 2 more than the best/);
  for (let undone = 0; undone < 3; undone++) await page.keyboard.press("Backspace");
  for (const key of ["Up", "Up"]) await page.keyboard.press(`Arrow${key}`);
  await shows(page, "#verdict", /^Out with 0 roses: as good as the best/);
  assert.deepEqual(page.faults, []);
});

test("each centipede case ends as the solver says", async () => {
  const sets = generated("centipedes", "--cases", "12");
  const stories = gridwright("solve", "centipedes", sets, "--json").stdout.trim().split("\n").map((line) => JSON.parse(line));
  const page = await open(["centipedes", sets, file("answer", gridwright("solve", "centipedes", sets).stdout.replace("X", "."))]);
  const wrongCase = stories.findIndex(({ sites }) => sites.length > 0);
  for (const [index, { sites, fell_off: fellOff, rounds }] of stories.entries()) {
    await page.selectOption("#case", { index });
    await page.click("#last");
    await shows(page, "#facts", new RegExp(`^Round\\s+${rounds}\\s[^]*Marching\\s+0\\s[^]* in ${sites.length} site[^]*Fell off\\s+${fellOff}$`));
    for (const { x, y, round, segments } of sites) await shows(page, "#story", new RegExp(`Round ${round} at \\(${x}, ${y}\\): ${segments} seg`));
    await shows(page, "#verdict", index === wrongCase ? /misses 1 site/ : /is right/);
  }
  assert.deepEqual(page.faults, []);
});
