// The baseline, the filter and the order belong to the address, and every link and form keeps them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSERS, close, follow, shows, text, visit } from "./browser.js";
import { boxOf, finish } from "./replay.js";
import { column, recordRun, serve } from "./served.js";

// By default, "last" is shown beside "twin", with which it ties. On case k it takes 7k % 12 more shifts than "first".
const losses = Array.from({ length: 12 }, (_, index) => (7 * (index + 1)) % 12);
recordRun("runs/first", losses.map(() => 100), { started: "2020-01-01T00:00:00Z" });
recordRun("runs/twin", losses.map((loss) => 100 + loss), { started: "2020-01-02T00:00:00Z" });
recordRun("runs/last", losses.map((loss) => 100 + loss), { started: "2020-01-03T00:00:00Z" });
const { origin, stop } = await serve("runs");
after(stop);
after(close);

const COMPARISON = `${origin}/compare?run=last&baseline=first`;
const queryOf = async (page) => Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.search)));

/** Presses Next to the end, and returns the cases that it passes. */
async function walk(page) {
  const cases = [];
  for (;;) {
    cases.push((await text(page, "h1")).match(/\d{4}/)[0]);
    if (!(await page.$("[rel=next][href]"))) return cases;
    await follow(page, () => page.click("[rel=next]"));
  }
}

for (const browser of BROWSERS) {
  test(`${browser}: Next walks a comparison in its order, from either run's side, and leads back to it`, async () => {
    for (const side of ["run", "baseline"]) {
      const page = await visit(`${COMPARISON}&sort=-change`, { browser });
      await page.type("#seeds .filter input", "change>7");
      await shows(page, "#filtered", /4 inputs[^]*picked by their results/);
      assert.deepEqual(await column(page, "case", "#seeds"), ["0005", "0010", "0003", "0008"]);
      await follow(page, () => page.click(`#seeds td[data-column="${side}"] a`));
      assert.deepEqual(await walk(page), ["0005", "0010", "0003", "0008"]);
      assert.match(await text(page, "#baseline"), side === "run" ? /first: score 90\b/ : /last: score 89\.2/);
      assert.equal(await text(page, "#table"), "4 of 4");
      await follow(page, () => page.click("#table"));
      assert.deepEqual(await queryOf(page), { run: "last", baseline: "first", sort: "-change", filter: "change>7" });
      await page.close();
    }
  });

  test(`${browser}: Group by acts at once, and Compare keeps the filter, the order and the groups`, async () => {
    const page = await visit(`${COMPARISON}&filter=size>40&sort=change`, { browser });
    await page.select("[name=by]", "kind");
    await shows(page, "#groups", /By kind[^]*even[^]*odd/);
    await page.select("[name=baseline]", "twin");
    await follow(page, () => page.click("#compare button"));
    assert.deepEqual(await queryOf(page), { run: "last", baseline: "twin", filter: "size>40", sort: "change", by: "kind" });
    await shows(page, "#conclusions", /0 better\s+9 tied/);
    await finish(page);
  });

  test(`${browser}: a live update leaves the focus on its case, wherever that moves`, async () => {
    recordRun(`${browser}/going`, [30, 20], { planned: 5 });
    const live = await serve(browser);
    const page = await visit(`${live.origin}/runs/going?sort=shifts`, { browser });
    await page.focus("#cases td a");
    recordRun(`${browser}/going`, [30, 20, 10, 25, 5]);
    await shows(page, "#figures", /5 of 5/);
    assert.deepEqual(await column(page, "case"), ["0005", "0003", "0002", "0004", "0001"]);
    await follow(page, () => page.keyboard.press("Enter"));
    await shows(page, "h1", /0002/);
    await page.close();
    live.stop();
  });
}

test("a point in a comparison's plot opens its case beside that baseline", async () => {
  const page = await visit(`${COMPARISON}&filter=case=5`);
  await page.$eval("#seeds .chart", (chart) => chart.scrollIntoView());
  const { x, y } = await boxOf(page, ".marks.bad");
  await page.mouse.move(x, y);
  await follow(page, () => page.mouse.click(x, y));
  assert.match(await text(page, "#baseline"), /first: score 90\b/);
  await page.close();
});

test("a run that is opened from a comparison keeps the baseline, and a filter on the inputs", async () => {
  const page = await visit(`${COMPARISON}&filter=kind=odd`);
  await follow(page, () => page.click("h1 a"));
  assert.match(await text(page, ".conclusion"), /first/);
  await page.click("#cases th:nth-child(3)");
  const cases = await column(page, "case");
  assert.deepEqual(cases, ["0010", "0008", "0006", "0004", "0002", "0012"]);
  await follow(page, () => page.click("#cases td a"));
  assert.deepEqual(await walk(page), cases);
  assert.match(await text(page, "#baseline"), /first/);
  await page.close();
});

test("a comparison links to its groups, its seeds and its diff from the first screen", async () => {
  const page = await visit(COMPARISON, { screen: "phone" });
  for (const [place, part] of ["#groups", "#seeds", "#sources"].entries()) {
    await page.evaluate(() => scrollTo(0, 0));
    assert.ok((await boxOf(page, "nav.contents")).bottom < 200);
    await page.tap(`nav.contents a:nth-child(${place + 1})`);
    await page.waitForFunction((part) => document.querySelector(part).getBoundingClientRect().top < innerHeight - 50 && scrollY > 0, {}, part);
  }
  await finish(page);
});

test("a filter that matches nothing says so, and gives no verdict", async () => {
  const page = await visit(COMPARISON);
  await page.type("#seeds .filter input", "size>900");
  await shows(page, "#filtered", /^No input matches size>900/);
  assert.doesNotMatch(await text(page, "main"), /in common|better|worse/i);
  assert.equal(await page.evaluate(() => document.activeElement.value), "size>900");
  await finish(page);
});

test("a comparison says at its top that its filter is mistaken, or that a run is unfinished", async () => {
  const page = await visit(`${COMPARISON}&filter=sise>3`);
  assert.match(await text(page, "#filtered"), /^Not filtered\. sise>3 has a mistake/);
  recordRun("partly/whole", [9, 9]);
  recordRun("partly/half", [5], { planned: 2 });
  const partly = await serve("partly");
  const other = await visit(`${partly.origin}/compare?run=half&baseline=whole`);
  assert.match(await text(other, "#unfinished"), /half was interrupted: 1 of 2 cases done/);
  await Promise.all([finish(page), finish(other)]);
  partly.stop();
});

test("an address may name a run as a command does", async () => {
  const page = await visit(`${origin}/compare?run=latest&baseline=1&sort=change`);
  assert.deepEqual(await queryOf(page), { run: "last", baseline: "first", sort: "change" });
  await page.goto(`${origin}/runs/previous/cases/0002?baseline=best`);
  assert.equal(page.url(), `${origin}/runs/twin/cases/0002?baseline=first`);
  await page.goto(`${origin}/runs/9`);
  await shows(page, "main", /There is no run 9/);
  await page.close();
});
