// Makes pages with the binary in $GRIDWRIGHT, and opens them in the Chromium on the PATH.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const binary = resolve(process.env.GRIDWRIGHT ?? "../target/release/gridwright");
export const folder = mkdtempSync(join(tmpdir(), "gridwright-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});

export const gridwright = (...words) => spawnSync(binary, words, { cwd: folder, encoding: "utf8" });

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/** Opens the page that `view` makes. `page.faults` collects errors and requests to the network. */
export async function open(words, options = {}) {
  const made = gridwright("view", ...words, "-o", "page.html");
  if (made.status !== 0) throw new Error(made.stderr);
  const page = await browser.newPage(options);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || page.faults.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  return page;
}

export async function close() {
  await browser.close();
  rmSync(folder, { recursive: true });
}
