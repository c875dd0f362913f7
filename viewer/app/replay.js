// The player within the app. Its case and step stand in the address, and a game outlasts a reload.

import { recall, remember } from "gridwright/dom.js";
import { mountPlayer } from "gridwright/player.js";
import { addressValue, keepInAddress } from "gridwright/report/address.js";

/**
 * @param {HTMLElement} host
 * @param {import("../views.js").PageData} data
 * @param {string} key Under which this tab keeps the user's games.
 * @returns {ReturnType<typeof mountPlayer>}
 */
export function mountReplay(host, data, key) {
  const saved = recall("sessionStorage", key);
  // On a reload or a return, what this tab has kept is newer than the address.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const isResumed = saved !== undefined && arrival?.type !== "navigate";
  /** @type {(name: string) => number | undefined} */
  const wanted = (name) => (!isResumed && /^\d+$/.test(addressValue(name) ?? "") ? Number(addressValue(name)) : undefined);
  let writing = 0;
  const isFirst = !host.matches(".files ~ *");
  host.ariaBusy = "false";
  host.style.setProperty("--above", `${isFirst ? host.offsetTop : 12}px`);
  // On a phone held sideways, the player needs the whole screen.
  if (isFirst && matchMedia("(max-height: 500px)").matches) requestAnimationFrame(() => host.scrollIntoView());
  return mountPlayer(host, data, {
    saved,
    caseNumber: wanted("case"),
    step: wanted("step"),
    onChange(state) {
      remember("sessionStorage", key, state);
      // Browsers limit how often the address may change, and a dragged slider would pass that.
      clearTimeout(writing);
      writing = setTimeout(() => keepInAddress({ case: data.cases.length > 1 ? `${state.caseNumber}` : "", step: `${state.step}` }), 150);
    },
  });
}
