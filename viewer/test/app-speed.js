// How long the app's pages take in Chromium, from the request or click until they are drawn.

import { fileURLToPath } from "node:url";
import { close, gridwright, visit } from "./browser.js";
import { recordRun, serve } from "./served.js";

const REPEATS = 5;
const costs = (count, salt) => Array.from({ length: count }, (_, index) => ((index + salt) % 97 ? 20 + ((index * 31 + salt * 7) % 300) : 0));

recordRun("large/a", costs(10000, 1));
recordRun("large/b", costs(10000, 2));
for (let run = 0; run < 200; run++) recordRun(`many/${run}`, costs(100, run));
const tour = fileURLToPath(new URL("../../examples/tour/tour.toml", import.meta.url));
for (const [name, ...words] of [
  ["boards", "black-white", "--seeds", "1", "--size", "100", "--time", "1s"],
  ["gardens", "roses", "--seeds", "1"],
  ["sets", "centipedes", "--seeds", "1-10000", "--cases", "1"],
  ["tour", tour, "--seeds", "1"],
]) {
  const made = gridwright("run", ...words, "--out", `real/${name}`);
  if (made.status !== 0) throw new Error(made.stderr);
}

const page = await visit("about:blank");

/** The page's clock starts with the request. */
async function opening(address, selector) {
  await page.goto(address, { waitUntil: "domcontentloaded" });
  return page.evaluate(async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await document.querySelector(selector).decode?.();
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now();
  }, selector);
}

function sorting() {
  return page.$eval("th:nth-child(3) button", async (button) => {
    const began = performance.now();
    button.click();
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - began;
  });
}

/** The first try is on a new server. It has read no records, but for those of the page that `before` comes from. */
async function measure(what, runs, timed, before = async () => {}) {
  const { origin, address, stop } = await serve(runs);
  await opening(address.replace("/?", "/puzzles?"), "main");
  await before(origin);
  const times = [];
  for (let repeat = 0; repeat <= REPEATS; repeat++) times.push(await timed(origin));
  const later = times.slice(1).sort((a, b) => a - b);
  console.log(`| ${what} | ${times[0].toFixed(0)} | ${later[REPEATS >> 1].toFixed(0)} |`);
  await page.goto("about:blank");
  stop();
}

const openLarge = (origin) => opening(`${origin}/runs/b`, ".marks");
console.log(`| page | first, ms | median of ${REPEATS} more, ms |\n| --- | ---: | ---: |`);
await measure("a run of 10,000 cases opens", "large", openLarge);
await measure("it sorts", "large", sorting, openLarge);
await measure("two such runs, seed by seed", "large", (origin) => opening(`${origin}/compare?run=b&baseline=a`, ".marks"));
await measure("a history of 200 runs of 100 cases", "many", (origin) => opening(`${origin}/`, ".marks"));
for (const [what, run, selector] of [
  ["a case of Black and White, N = 100", "boards", "#player canvas"],
  ["a case of ten gardens", "gardens", "#player canvas"],
  ["a case of Centipedes, in a run of 10,000", "sets", "#player canvas"],
  ["a case with its scorer's picture", "tour", "img.picture"],
]) {
  const openCase = (origin) => opening(`${origin}/runs/${run}/cases/0001`, selector);
  await measure(what, "real", openCase, (origin) => opening(`${origin}/runs/${run}`, ".marks"));
}
await close();
