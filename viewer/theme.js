// The choice between light and dark. Until the user chooses, the system's setting is used.

import { iconButton, recall, remember } from "gridwright/dom.js";

const THEME_KEY = "gridwright-theme";

/** @returns {boolean} */
export function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

/**
 * Calls `listener` after each change of theme, until `signal` aborts.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function watchTheme(listener, signal) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener, { signal });
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Applies the remembered choice, and returns the button that changes it.
 * @returns {HTMLButtonElement}
 */
export function themeButton() {
  const { dataset } = document.documentElement;
  const chosen = recall("localStorage", THEME_KEY);
  if (chosen === "light" || chosen === "dark") dataset.theme = chosen;
  return iconButton("theme", "Switch between light and dark", () => {
    dataset.theme = isDark() ? "light" : "dark";
    remember("localStorage", THEME_KEY, dataset.theme);
  });
}
