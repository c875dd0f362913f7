// Runs the binary in $GRIDWRIGHT, and opens pages in the Chromium and the Firefox on the PATH.
// $CHROMIUM and $FIREFOX name other programs, and $BROWSERS narrows the list.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import puppeteer from "puppeteer-core";

/** Generous, because a loaded machine is no fault of the page. */
const PATIENCE = 120000;

export const binary = resolve(process.env.GRIDWRIGHT ?? "../target/release/gridwright");
export const folder = mkdtempSync(join(tmpdir(), "gridwright-"));
// Runs keep their builds in the cache, which must not be the user's own.
process.env.XDG_CACHE_HOME = join(folder, ".cache");
export const BROWSERS = (process.env.BROWSERS ?? "chromium,firefox").split(",");
export const SCREENS = {
  desktop: { width: 1280, height: 800 },
  phone: { width: 360, height: 640, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
  sideways: { width: 640, height: 360, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
};

const program = (name, command) => process.env[name] ?? execFileSync("which", [command], { encoding: "utf8" }).trim();
const LAUNCH = {
  chromium: () => ({
    executablePath: program("CHROMIUM", "chromium"),
    args: [
      "--disable-gpu",
      "--disable-component-update",
      "--disable-quic",
      // Else it loads two pages of its own, for the address bar, while ours are being timed.
      "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
      // Chromium refuses to start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({ browser: "firefox", executablePath: program("FIREFOX", "firefox-esr") }),
};
let running;

/** The `token=...` parameter of each server that `serve` has started, by the server's origin. */
export const tokens = new Map();

function withToken(url) {
  const address = new URL(url);
  if (tokens.has(address.origin)) address.search += `${address.search && "&"}${tokens.get(address.origin)}`;
  return address.href;
}

/** One browser runs at a time, since two would starve each other on a small machine. */
async function launched(name) {
  if (running?.name !== name) {
    await running?.browser.close();
    running = { name, browser: await puppeteer.launch({ ...LAUNCH[name](), timeout: PATIENCE }) };
  }
  return running.browser;
}

export const gridwright = (...words) => spawnSync(binary, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });

export function file(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

/**
 * Opens an address in a new tab. `page.faults` collects errors, and requests to any other origin.
 * Touch and `dark` are emulated in Chromium only; Firefox gets the screen's size.
 */
export async function visit(url, { browser = "chromium", screen = "desktop", dark = false } = {}) {
  const page = await (await launched(browser)).newPage();
  page.setDefaultTimeout(PATIENCE);
  const { width, height } = SCREENS[screen];
  await page.setViewport(browser === "chromium" ? SCREENS[screen] : { width, height });
  if (browser === "chromium") await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }]);
  const isOwn = (address) => /^(file|blob|data|about):/.test(address) || new URL(address).origin === new URL(url).origin;
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("request", (request) => isOwn(request.url()) || page.faults.push(request.url()));
  await page.goto(withToken(url));
  return page;
}

export const text = (page, selector) => page.$eval(selector, (found) => found.innerText);

/** Does something that opens another page, and waits for that page. */
export const follow = (page, act) => Promise.all([page.waitForNavigation(), act()]);

/** Waits until the text of an element matches. */
export async function shows(page, selector, pattern) {
  const matches = (selector, source, flags) => new RegExp(source, flags).test(document.querySelector(selector)?.innerText ?? "");
  try {
    await page.waitForFunction(matches, { polling: 50, timeout: PATIENCE / 4 }, selector, pattern.source, pattern.flags);
  } catch {
    assert.match(await text(page, selector), pattern);
  }
}

export async function close() {
  await running?.browser.close();
  rmSync(folder, { recursive: true });
}
