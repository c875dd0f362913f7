// The app's views of runs, and the report's file, in real browsers.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSERS, close, file, folder, follow, gridwright, shows, text, visit } from "./browser.js";
import { boxOf, finish } from "./replay.js";
import { column, recordRun, serve } from "./served.js";

const before = Array.from({ length: 250 }, (_, index) => 40 + ((index * 13) % 250));
const later = before.map((cost, index) => (index === 6 ? 0 : cost - 5));
recordRun("runs/before", before, { started: "2020-01-01T00:00:00Z" });
recordRun("runs/later", later, { started: "2020-01-02T00:00:00Z", note: "a <b>new</b> move" });
const crashed = gridwright("run", "black-white", "--seeds", "1-2", "--out", "crashes/one", "--", "sh", "-c", "echo out of ideas >&2; exit 3");
assert.equal(crashed.status, 0, crashed.stderr);
const app = await serve("runs");
const crashes = await serve("crashes");
after(() => [app.stop(), crashes.stop()]);
after(close);

const heading = async (page, name, table = "") => {
  const names = await page.$$eval(`${table} th`, (cells) => cells.map((cell) => cell.textContent));
  return `${table} th:nth-child(${names.indexOf(name) + 1}) button`;
};
const overflow = (page) => page.evaluate(() => [document.documentElement, ...document.querySelectorAll(".rows")].some((box) => box.scrollWidth > box.clientWidth));

for (const browser of BROWSERS) {
  test(`${browser}: the history leads to a run and a case, and Back finds the table as it was left`, async () => {
    const page = await visit(`${app.origin}/`, { browser });
    assert.deepEqual(await column(page, "note"), ["a <b>new</b> move", ""]);
    await follow(page, () => page.click("#runs td a"));
    await page.click(await heading(page, "shifts"));
    await page.click(await heading(page, "shifts"));
    await page.type(".filter input", "kind=odd size<50");
    await page.select(".axes select:last-child", "steps");
    const isKept = (_, index) => index % 2 === 1 && 20 + ((index * 7) % 80) < 50;
    const expected = later.filter(isKept).sort((a, b) => b - a).map(String);
    assert.deepEqual(await column(page, "shifts"), expected);

    await follow(page, () => page.click("#cases td a"));
    await shows(page, ".particulars", new RegExp(`shifts\\s+${expected[0]}\\b`));
    await shows(page, "#player", /No replay.*is missing/);
    await page.evaluate(() => history.back());
    await page.waitForSelector(".marks");
    assert.deepEqual(await column(page, "shifts"), expected);
    // Puppeteer misses the end of a reload once Firefox has brought a page back from its cache.
    const { timeOrigin } = await page.evaluate(() => (setTimeout(() => location.reload()), performance.toJSON()));
    await page.waitForFunction((earlier) => performance.timeOrigin !== earlier && document.querySelector(".marks"), { polling: 50 }, timeOrigin);
    assert.deepEqual(await column(page, "shifts"), expected);
    assert.equal(await page.$eval(".chart svg", (plot) => plot.getAttribute("aria-label")), "score against steps");
    assert.equal(await page.$eval(".marks.plain", (marks) => marks.getAttribute("d").split("M").length - 1), expected.length);
    await page.close();
  });

  test(`${browser}: the report's file opens with its conclusion, sorts, and has no link that leaves it`, async () => {
    file("runs/later/cases/0007.out", "0\n");
    assert.equal(gridwright("report", "runs/before", "runs/later", "--html", "crashes/report.html").status, 0);
    const page = await visit(pathToFileURL(join(folder, "crashes/report.html")).href, { browser, screen: "phone" });
    await shows(page, "h1 + .conclusions", /^1 new failure/);
    await page.click(await heading(page, "change", "#seeds-1"));
    assert.equal((await column(page, "change", "#seeds-1"))[0], "-5");
    await page.click('#runs a[href="#run-1"]');
    await page.waitForSelector("#cases-1 .filter input");
    await page.type("#seeds-1 .filter input", "wrong");
    await follow(page, () => page.click("#seeds-1 td a"));
    assert.deepEqual(await column(page, "case", "#cases-2"), ["0007"]);
    assert.deepEqual(await column(page, "reason", "#cases-2"), ["two groups are left"]);
    assert.deepEqual(await page.$$eval("a[href]", (links) => links.filter((link) => link.pathname !== location.pathname).map((link) => link.href)), []);
    assert.match(await text(page, "#not-included"), /leaves out the inputs, outputs/);
    assert.equal(await overflow(page), false);
    await finish(page);
  });

  test(`${browser}: a scorer's page runs, but cannot reach the app`, async () => {
    recordRun(`${browser}/tour`, [5], { problem: { title: "Tour", objective: "min", file: "/tour.toml" } }, { picture: "html" });
    const probe = `let reach = "none";
      try { reach = parent.document.title; } catch {}
      fetch("/").then(() => "fetched", () => "no fetch").then((fetched) => setInterval(() => parent.postMessage(reach + ", " + fetched, "*"), 50));`;
    file(`${browser}/tour/cases/0001.html`, `<script>${probe}</script>`);
    const tour = await serve(browser);
    const page = await visit(`${tour.origin}/runs/tour/cases/0001`, { browser });
    assert.equal(await page.evaluate(() => new Promise((heard) => addEventListener("message", (event) => heard(event.data)))), "none, no fetch");
    await page.close();
    tour.stop();
  });
}

test("two runs are compared with the verdict first, and each result opens its own case", async () => {
  const page = await visit(`${app.origin}/`);
  await page.select("[name=run]", "before");
  await page.select("[name=baseline]", "later");
  await follow(page, () => page.click("#compare button"));
  await shows(page, "#conclusions", /1 better\s+0 tied\s+249 worse/);
  await page.type(".filter input", "better");
  assert.deepEqual([await column(page, "baseline", "#seeds"), await column(page, "run", "#seeds")], [["wrong"], [`${before[6]}`]]);
  assert.deepEqual(page.faults, []);
  await follow(page, () => page.click('td[data-column="baseline"] a'));
  await shows(page, "h1", /later \/ 0007\s*wrong/);
  await page.close();
});

test("a long table turns pages, and a bad filter says why", async () => {
  const page = await visit(`${app.origin}/runs/later?page=99`);
  assert.match(await text(page, ".pager"), /201–250 of 250/);
  await page.click(".pager button");
  assert.equal((await column(page, "case"))[0], "0101");
  await page.type(".filter input", "sise>3");
  await shows(page, ".count", /No column is called sise/);
  await finish(page);
});

test("a run is followed as it goes, and the reader keeps their place", async () => {
  const live = await serve("live");
  const page = await visit(`${live.origin}/`);
  await shows(page, "main", /No runs yet/);
  recordRun("live/going", [30, 10], { planned: 3 });
  await shows(page, "main", /2 of 3 cases done/);
  await follow(page, () => page.click("#runs td a"));
  await page.click(await heading(page, "shifts"));
  await page.type(".filter input", "accep");
  recordRun("live/going", [30, 10, 20]);
  await shows(page, "#figures", /3 of 3/);
  await page.keyboard.type("ted");
  assert.deepEqual(await column(page, "shifts"), ["10", "20", "30"]);
  assert.match(page.url(), /filter=accepted/);
  assert.doesNotMatch(await text(page, "main"), /cases done/);
  live.stop();
  await page.waitForSelector("#offline:not([hidden])");
  await page.close();
});

test("an update during a click loses neither the click nor a choice", async () => {
  recordRun("busy/a", [30, 30], { started: "2020-01-01T00:00:00Z" });
  recordRun("busy/b", [20, 20], { started: "2020-01-02T00:00:00Z" });
  recordRun("busy/c", [10], { started: "2020-01-03T00:00:00Z", planned: 9 });
  const busy = await serve("busy");
  const page = await visit(`${busy.origin}/`);
  await page.select("[name=baseline]", "a");
  recordRun("busy/c", [10, 10], { started: "2020-01-03T00:00:00Z", planned: 9 });
  await shows(page, "main", /2 of 9 cases done/);
  assert.equal(await page.$eval("[name=baseline]", (list) => list.value), "a");
  await page.hover("#runs td a");
  await page.mouse.down();
  recordRun("busy/c", [10, 10, 10], { started: "2020-01-03T00:00:00Z", planned: 9 });
  await page.waitForResponse((response) => response.status() === 200);
  await follow(page, () => page.mouse.up());
  assert.match(page.url(), /runs\/c$/);
  await page.close();
  busy.stop();
});

test("a malformed answer is named once, above a board as wide as the phone", async () => {
  assert.equal(gridwright("run", "black-white", "--seeds", "1", "--out", "crashes/two", "--", "echo", "1", "0", "0").status, 0);
  const page = await visit(`${crashes.origin}/runs/two/cases/0001`, { screen: "phone" });
  await shows(page, "#player .verdict", /Malformed/);
  assert.equal((await text(page, "main")).match(/line \d+, column/g).length, 1);
  assert.equal((await boxOf(page, ".stage")).width, page.viewport().width);
  assert.ok((await boxOf(page, ".transport")).bottom <= (await boxOf(page, "aside")).top);
  await finish(page);
});

test("a crowded plot has a mark for each place, and still names its points", async () => {
  recordRun("crowd/large", Array.from({ length: 4000 }, () => 50));
  const crowd = await serve("crowd");
  const page = await visit(`${crowd.origin}/runs/large`);
  assert.equal(await page.$eval(".marks.plain", (marks) => marks.getAttribute("d").split("M").length - 1), 80);
  const { x, y } = await boxOf(page, ".marks.plain");
  await page.mouse.move(x, y);
  await shows(page, ".chart-tip", /size 20/);
  await finish(page);
  crowd.stop();
});

test("a run's failures are one click from its figures, in the app and in the report's file", async () => {
  assert.equal(gridwright("report", "runs/later", "--html", "later.html").status, 0);
  for (const address of [`${app.origin}/runs/later`, pathToFileURL(join(folder, "later.html")).href]) {
    const page = await visit(address);
    await follow(page, () => page.click(".figures a"));
    assert.deepEqual(await column(page, "case"), ["0007"]);
    if (address.startsWith("file:")) assert.match(await text(page, ".conclusion.bad"), /249 of 250 accepted/);
    await finish(page);
  }
});

test("a plot starts on a variable that varies, and sets failures apart", async () => {
  recordRun("even/one", [10, 0, 20], {}, { size: 30 });
  const even = await serve("even");
  const page = await visit(`${even.origin}/runs/one`);
  assert.equal(await page.$eval(".chart svg", (plot) => plot.getAttribute("aria-label")), "score against steps");
  assert.ok((await boxOf(page, ".marks.plain")).height > (await boxOf(page, ".chart")).height / 2);
  assert.ok((await boxOf(page, ".marks.bad")).top > (await boxOf(page, ".break")).top);
  await finish(page);
  even.stop();
});

test("a plot of changes shows zero, even if all lie to one side", async () => {
  const page = await visit(`${app.origin}/compare?run=later&baseline=before&y=change`);
  assert.notEqual(await page.$(".rule.zero"), null);
  await finish(page);
});

test("a crashed case opens on its failure and its errors, and leads to the next", async () => {
  const page = await visit(`${crashes.origin}/runs/one/cases/0001`, { screen: "phone" });
  await shows(page, "#player .verdict", /Crashed\s+exit code 3\s*$/);
  assert.match(await text(page, "#recorded"), /Crashed\. exit code 3/);
  assert.equal(await overflow(page), false);
  assert.ok((await boxOf(page, ".files pre")).bottom <= page.viewport().height);
  assert.equal(await page.$("main .good"), null);
  assert.match(await page.$eval(".files", (files) => files.textContent), /^Standard error.*out of ideas\s*OutputEmpty\./);
  await follow(page, () => page.tap("[rel=next]"));
  await shows(page, "h1", /0002/);
  await finish(page);
});

test("on a phone nothing is cut off, and a tap names a point before a second opens it", async () => {
  const page = await visit(`${app.origin}/`, { screen: "phone", dark: true });
  for (const path of ["/", "/compare?run=later&baseline=before", "/puzzles", "/puzzles/centipedes", "/puzzles/roses?pasted", "/runs/later?filter=case=8"]) {
    await page.goto(app.origin + path);
    assert.equal(await overflow(page), false, path);
  }
  await page.$eval(".chart", (chart) => chart.scrollIntoView({ block: "center" }));
  const { x, y } = await page.$eval(".marks.plain", (marks) => marks.getBoundingClientRect().toJSON());
  await page.touchscreen.tap(x, y);
  await shows(page, ".chart-tip", /case 0008/);
  assert.deepEqual(page.faults, []);
  await follow(page, () => page.touchscreen.tap(x, y));
  assert.match(page.url(), /cases\/0008\?filter=case(=|%3D)8$/);
  await page.close();
});

test("long scores are grouped, and a filter takes them with or without their commas", async () => {
  const problem = { title: "Tour", objective: "max", file: "/tour.toml" };
  recordRun("rich/one", [5, 6], { problem }, { score: 1234567890 });
  const rich = await serve("rich");
  const page = await visit(`${rich.origin}/runs/one?filter=score=1234567890 score>1,000,000 34567`);
  assert.deepEqual(await column(page, "score"), ["1,234,567,890", "1,234,567,890"]);
  assert.match(await text(page, "#figures"), /Mean score\s+1,234,567,890\s/);
  recordRun("rich/two", [5, 6], { problem }, { score: 1234567890.5 });
  await page.goto(`${rich.origin}/?sort=score`);
  assert.deepEqual(await column(page, "score"), ["1,234,567,890.0", "1,234,567,890.5"]);
  await finish(page);
  rich.stop();
});

test("no change has no sign, and all of a heading's cell sorts", async () => {
  const page = await visit(`${app.origin}/compare?run=before&baseline=before`);
  assert.doesNotMatch(await text(page, "main"), /[+-]0\.0/);
  await page.$eval("#seeds thead", (head) => head.scrollIntoView());
  const { left, top } = await boxOf(page, "#seeds th:nth-child(3)");
  await page.mouse.click(left + 2, top + 2);
  assert.match(page.url(), /sort=baseline/);
  await finish(page);
});

test("the report's file links its ranking, and names the problems that it leaves out", async () => {
  recordRun("mixed/tour", [5], { started: "2020-01-01T00:00:00Z", problem: { title: "Tour", objective: "min", file: "/tour.toml" } });
  recordRun("mixed/a", [9, 9], { started: "2020-01-02T00:00:00Z" });
  recordRun("mixed/b", [5, 5], { started: "2020-01-03T00:00:00Z" });
  assert.equal(gridwright("report", "mixed", "--rank", "--html", "mixed.html").status, 0);
  const page = await visit(pathToFileURL(join(folder, "mixed.html")).href);
  assert.match(await text(page, "#left-out"), /left out: Tour\./);
  assert.equal(await text(page, "#table-1 h2"), "Ranking");
  await page.click("#table-1 td a");
  await shows(page, "details[open] summary", /mixed\/b/);
  await finish(page);
});
