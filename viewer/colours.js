// The colours of the canvas. They are read from the CSS variables that `render/palette.rs` defines.

const rootStyle = getComputedStyle(document.documentElement);

/**
 * @param {string} name of a variable whose value is `light-dark(#rrggbb, #rrggbb)`
 * @param {boolean} isDark
 * @returns {string} as #rrggbb
 */
function colourNamed(name, isDark) {
  return rootStyle.getPropertyValue(`--${name}`).match(/#\w{6}/g)?.[Number(isDark)] ?? "";
}

const NAMES = /** @type {const} */ (["card", "ground", "line", "text", "dim", "accent", "alert", "unsure", "rose", "board", "lit", "tile", "on-hue"]);

/** @typedef {Record<(typeof NAMES)[number], string>} Palette */

/**
 * @param {boolean} isDark
 * @returns {Palette}
 */
function paletteOf(isDark) {
  return /** @type {Palette} */ (Object.fromEntries(NAMES.map((name) => [name, colourNamed(name, isDark)])));
}

export const PALETTES = { light: paletteOf(false), dark: paletteOf(true) };
/** The colours that tell groups and centipedes apart. They are the same in both themes. */
export const HUES = Array.from({ length: 12 }, (_, index) => colourNamed(`hue${index}`, true));
