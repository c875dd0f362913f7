// A case's page shows nothing false, and says what is gone or cut.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSERS, close, file, folder, gridwright, shows, text, visit } from "./browser.js";
import { boxOf, finish } from "./replay.js";
import { column, recordRun, serve } from "./served.js";

file("problem.toml", `objective = "min"
scoring = "absolute"
seeds = "1-4"
generate = ["echo", "{seed}"]
score = ["sh", "score.sh", "{output}"]
solver = ["sh", "solver.sh"]
web_visualizer = "vis.html"
`);
file("score.sh", `echo '<svg width="90" height="90"><circle r="40"/></svg>' > vis.svg; echo "Score = $(head -n 1 "$1")"\n`);
file("vis.html", `<textarea oninput="document.body.className = 'drawn'"></textarea><textarea></textarea>`);

function record(name, script, ...flags) {
  file("solver.sh", `read seed\nfor score in 9000 5000 2746; do echo "[DATA] score = $score" >&2; done\n${script}\necho $((100 + seed))\n`);
  const ran = gridwright("run", "problem.toml", "--out", `runs/${name}`, ...flags);
  assert.equal(ran.status, 0, ran.stderr);
}
record("pruned", "seed=$((seed + 50))");
record("sound", "");
assert.equal(gridwright("history", "prune", "--keep", "1").status, 0);
record("faulty", `[ $seed = 2 ] && printf '\\033[1;31merror\\033[0m: no move\\n' >&2 && exit 1`);
record("loud", "yes 5 | head -n 100000 >&2; yes 5 | head -n 900000", "--output-limit", "1MB");
const { origin, stop } = await serve("runs");
after(stop);
after(close);

test("a crashed case has no score, whatever its solver printed, and its errors have no colour codes", async () => {
  const page = await visit(`${origin}/runs/faulty/cases/0002?baseline=sound`);
  assert.doesNotMatch(await text(page, ".particulars"), /score|2746/);
  assert.match(await text(page, "#curves"), /as the solver printed it[^]*This run failed \(crashed\)/);
  assert.match(await text(page, ".files pre"), /^error: no move$/m);
  await page.goto(`${origin}/runs/faulty/cases/0001`);
  assert.match(await text(page, ".particulars"), /^score\s+101\b[^]*score as printed\s+2746/);
  await page.goto(`${origin}/runs/faulty?filter=crashed`);
  assert.deepEqual([await column(page, "score"), await column(page, "last errors")], [[""], ["error: no move"]]);
  await finish(page);
});

test("a baseline that failed has its verdict, and one that passed has its picture though this run has none", async () => {
  const page = await visit(`${origin}/runs/sound/cases/0002?baseline=faulty`);
  assert.match(await text(page, "#baseline"), /faulty: crashed exit code 1/);
  assert.match(await text(page, "#curves"), /faulty failed \(crashed\)/);
  await page.goto(`${origin}/runs/faulty/cases/0002?baseline=sound`);
  assert.match(await text(page, "#pictures"), /faulty: crashed\s+No picture[^]*sound: score 102/);
  assert.equal(await page.$eval("#pictures img", (picture) => picture.naturalWidth), 90);
  await page.goto(`${origin}/runs/sound/cases/0002?baseline=gone`);
  assert.match(await text(page, "#baseline"), /^No baseline\. There is no run gone/);
  await finish(page);
});

test("when minimising, a failure sorts and is plotted as the worst", async () => {
  const page = await visit(`${origin}/runs/faulty?sort=-score`);
  assert.deepEqual(await column(page, "case"), ["0002", "0004", "0003", "0001"]);
  assert.ok((await boxOf(page, ".marks.bad")).bottom < (await boxOf(page, ".marks.plain")).top);
  assert.match(await text(page, ".chart"), /failed/);
  for (const [sort, first] of [["-change", "0002"], ["change", "0001"], ["-run", "0002"]]) {
    await page.goto(`${origin}/compare?run=faulty&baseline=sound&sort=${sort}`);
    assert.equal((await column(page, "case", "#seeds"))[0], first, sort);
  }
  await finish(page);
});

test("a pruned case and a cut output say what is gone", async () => {
  const page = await visit(`${origin}/runs/pruned/cases/0001`);
  assert.match(await text(page, "main"), /Pruned\. .*curves and picture have been deleted[^]*No visualiser\. It needs this case’s output/);
  await page.goto(`${origin}/runs/sound/cases/0001?baseline=pruned`);
  assert.match(await text(page, "#baseline"), /curves and picture have been pruned/);
  await page.goto(`${origin}/runs/loud/cases/0001`);
  assert.match(await text(page, "main"), /its middle was cut[^]*only its start was kept[^]*No visualiser\. It needs the whole output/);
  await finish(page);
});

test("the command that runs a case again says if the solver has changed since", async () => {
  const page = await visit(`${origin}/runs/sound/cases/0001`);
  assert.match(await text(page, "#commands"), /has changed since, in solver\.sh[^]*gridwright history replay runs\/sound 0001/);
  await page.goto(`${origin}/runs/loud/cases/0001`);
  assert.doesNotMatch(await text(page, "#commands"), /has changed/);
  await finish(page);
});

test("the expected output stands beside the given one", async () => {
  file("runs/sound/cases/0003.ans", "99\n");
  const page = await visit(`${origin}/runs/sound/cases/0003`);
  assert.match(await text(page, ".files"), /Output[^]*103\s+Expected output[^]*99/);
  const [given, expected] = [await boxOf(page, ".files > :nth-child(2)"), await boxOf(page, ".files > :nth-child(3)")];
  assert.equal(given.top, expected.top);
  await finish(page);
});

for (const browser of BROWSERS) {
  test(`${browser}: a scorer's page whose drawing has no viewBox is fitted on every load`, async () => {
    const circle = `<circle cx="600" cy="600" r="600"/>`;
    const pages = [
      `<html><body><svg width="1200" height="1200">${circle}</svg></body></html>`,
      `<!DOCTYPE html><p>Score = 5</p><div style="width: 1200px"><svg width="1200" height="1200">${circle}</svg></div>`,
      `<div><svg>${circle}</svg></div>`,
    ];
    recordRun(`${browser}/tour`, [5, 5, 5], { problem: { title: "Tour", objective: "min", file: "/tour.toml" } }, { picture: "html" });
    const probe = `<script>setInterval(() => parent.postMessage({ ...document.querySelector("circle").getBoundingClientRect().toJSON(), innerWidth, innerHeight }, "*"), 20)</script>`;
    pages.forEach((content, index) => file(`${browser}/tour/cases/000${index + 1}.html`, content + probe));
    const tour = await serve(browser);
    const page = await visit(`${tour.origin}/`, { browser, screen: "phone" });
    for (let load = 0; load < 9; load++) {
      await page.goto(`${tour.origin}/runs/tour/cases/000${(load % 3) + 1}`);
      await page.evaluate(() => addEventListener("message", ({ data }) => (window.drawn = data)));
      await page.waitForFunction(() => {
        const { left, top, right, bottom, width, innerWidth, innerHeight } = window.drawn ?? {};
        return left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1 && width > 0.7 * innerHeight;
      });
    }
    await page.close();
    tour.stop();
  });
}

test("a long note leaves a phone's screen to the results, and is whole on its run's page", async () => {
  const note = `${"a long story ".repeat(120)}the end`;
  recordRun("noted/a", [9, 9], { started: "2020-01-01T00:00:00Z", note });
  recordRun("noted/b", [5, 5], { started: "2020-01-02T00:00:00Z", note });
  const noted = await serve("noted");
  const page = await visit(`${noted.origin}/`, { screen: "phone" });
  for (const path of ["/", "/compare?run=b&baseline=a", "/runs/b/cases/0001", "/runs/b"]) {
    await page.goto(noted.origin + path);
    const heights = await page.$$eval("main :is(h1, h2, p, dd, td)", (all) => all.map((each) => each.getBoundingClientRect().height));
    assert.ok(Math.max(...heights) < 130, `${path}: ${Math.max(...heights)}`);
  }
  await shows(page, ".note", /the end$/);
  await page.close();
  noted.stop();
});

test("a run that cannot be submitted says why, once", async () => {
  assert.equal(gridwright("run", "problem.toml", "--where", "p1<3", "--out", "runs/part", "--", "echo", "1").status, 0);
  const page = await visit(`${origin}/runs/part`);
  for (const path of ["/runs/part", "/compare?run=sound&baseline=part"]) {
    await page.goto(origin + path);
    assert.equal((await text(page, "main")).match(/cannot be the best, because it ran only on inputs that meet p1<3/g).length, 1);
  }
  await finish(page);
});

test("the report's file has the cases of every run", async () => {
  for (const [day, cost] of [[1, 9], [2, 7], [3, 5]]) recordRun(`three/day${day}`, [cost], { started: `2020-01-0${day}T00:00:00Z` });
  assert.equal(gridwright("report", "three", "--html", "three.html").status, 0);
  const page = await visit(pathToFileURL(join(folder, "three.html")).href);
  assert.deepEqual(await column(page, "shifts", "[id^=cases-]"), ["5", "7", "9"]);
  assert.doesNotMatch(await text(page, "#not-included"), /only/);
  await finish(page);
});
