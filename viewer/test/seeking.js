// How long a page takes to open, and a seek in it, drawing included.

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { close, file, folder, gridwright, visit } from "./browser.js";

const generated = (name, ...words) => file(name, gridwright("gen", ...words, "--seed", "1").stdout);

function game(side, length) {
  const shifts = Array.from({ length }, (_, index) => {
    const line = (index * 37 + (index >> 3)) % side;
    return [`${line} -1`, `-1 ${line}`, `${line} ${side}`, `${side} ${line}`][index % 4];
  });
  const rows = Array.from({ length: side }, (_, row) => Array.from({ length: side }, (_, column) => ((row * row + 7 * column * row + column) % 5 < 2 ? "X" : ".")).join(""));
  return ["black-white", file(`board-${side}`, `${side}\n${rows.join("\n")}\n`), file(`answer-${side}`, shifts.join("\n"))];
}

/** Runs in the page, once it has nothing left to do. Seeks jump from one half of the replay to the other. */
async function timeSeeks() {
  const opened = performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd;
  const plotted = () => document.querySelector(".plot").toDataURL();
  for (let before; before !== plotted(); await new Promise((resolve) => setTimeout(resolve, 500))) before = plotted();
  const slider = document.querySelector("[type=range]");
  const times = Array.from({ length: 61 }, (_, index) => {
    const began = performance.now();
    slider.value = Math.round(slider.max * (index % 2 ? index / 127 : 1 - index / 127));
    slider.dispatchEvent(new Event("input"));
    document.querySelector(".stage").getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now() - began;
  });
  times.sort((a, b) => a - b);
  return [opened, times[30], times[60]];
}

const pages = {
  "Black and White, 100 x 100, 10,000 shifts": game(100, 10000),
  "Black and White, 512 x 512, 1,000,000 shifts": game(512, 1000000),
  "Roses, 21 x 21": ["roses", generated("small-garden", "roses", "--size", "21")],
  "Roses, 1,001 x 1,001": ["roses", generated("garden", "roses", "--size", "1001", "--cases", "1", "--density", "0.5")],
  "Centipedes, 30 x 30": ["centipedes", generated("small-set", "centipedes", "--count", "10")],
  "Centipedes, 10,000 on 1,000 x 1,000": ["centipedes", generated("set", "centipedes", "--size", "1000", "--cases", "1", "--count", "10000"), "--size", "1000"],
};
console.log("| page | KB | opens, ms | median seek, ms | slowest seek, ms |\n| --- | ---: | ---: | ---: | ---: |");
for (const [name, words] of Object.entries(pages)) {
  const made = gridwright("view", ...words, "-o", "page.html");
  if (made.status !== 0) throw new Error(made.stderr);
  const path = join(folder, "page.html");
  const page = await visit(pathToFileURL(path).href);
  const figures = [statSync(path).size / 1000, ...(await page.evaluate(timeSeeks))];
  console.log(`| ${name} | ${figures.map(Math.round).join(" | ")} |`);
  await page.close();
}
await close();
