// The player inside the app. The address holds its case and step, and the tab's storage holds the games.

import { recall, remember } from "gridwright/dom.js";
import { Games } from "gridwright/own-moves.js";
import { mountPlayer } from "gridwright/player.js";
import { addressValue, keepInAddress } from "gridwright/report/address.js";

/** Every player of this page shares them, so that a new input or answer loses no game. */
const games = new Games(`${location.pathname} games`);

/**
 * @param {HTMLElement} host
 * @param {import("../views.js").PageData[]} answers
 * @param {string} key The storage key for the player's position.
 * @param {boolean} [startsAfresh] Whether to ignore the stored position and the address.
 * @returns {ReturnType<typeof mountPlayer>}
 */
export function mountReplay(host, answers, key, startsAfresh = false) {
  if (startsAfresh) remember("sessionStorage", key, null);
  const saved = recall("sessionStorage", key);
  // After a reload or Back, the stored position is newer than the address.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const usesAddress = !startsAfresh && (!saved || arrival?.type === "navigate");
  /** @type {(name: string) => number | undefined} */
  const wanted = (name) => (usesAddress && /^\d+$/.test(addressValue(name) ?? "") ? Number(addressValue(name)) : undefined);
  let timer = 0;
  const isFirst = !host.matches(".files ~ *");
  host.ariaBusy = "false";
  host.style.setProperty("--above", `${isFirst ? host.offsetTop : 12}px`);
  // On a phone held sideways, the player needs the whole screen.
  if (isFirst && matchMedia("(max-height: 500px)").matches) requestAnimationFrame(() => host.scrollIntoView());
  return mountPlayer(host, answers, {
    games,
    saved,
    caseNumber: wanted("case"),
    step: wanted("step"),
    onChange(position) {
      remember("sessionStorage", key, position);
      // Browsers limit how often the address may change, and dragging the slider would exceed that.
      clearTimeout(timer);
      timer = setTimeout(() => keepInAddress({ case: answers[0].cases.length > 1 ? `${position.caseNumber}` : "", step: `${position.step}` }), 150);
    },
  });
}
