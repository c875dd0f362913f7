// How long a seek takes, drawing included, on a 100 x 100 board with 10,000 shifts.

import { statSync } from "node:fs";
import { close, file, folder, gridwright, open } from "./browser.js";

const shifts = Array.from({ length: 10000 }, (_, index) => {
  const line = (index * 37 + (index >> 3)) % 100;
  return [`${line} -1`, `-1 ${line}`, `${line} 100`, `100 ${line}`][index % 4];
});
const board = file("board", gridwright("gen", "black-white", "--seed", "1", "--size", "100").stdout);
const page = await open(["black-white", board, file("answer", shifts.join("\n"))]);
const times = await page.evaluate(() => {
  const slider = document.getElementById("slider");
  return Array.from({ length: 60 }, (_, index) => {
    const began = performance.now();
    slider.value = index % 2 ? index * 9 : 10000 - index * 9;
    slider.dispatchEvent(new Event("input"));
    document.getElementById("stage").getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now() - began;
  });
});
times.sort((a, b) => a - b);
console.log(`median ${times[30].toFixed(1)} ms, slowest ${times[59].toFixed(1)} ms, page ${statSync(`${folder}/page.html`).size} bytes`);
await close();
