// A position of Black and White on the stage.

import { MOTIONS, entryOf } from "gridwright/black-white-rules.js";
import { HUES, PALETTES } from "gridwright/colours.js";
import { bitmapOf } from "gridwright/drawing.js";

/** @typedef {import("./drawing.js").Grid} Grid */
/** @typedef {import("./colours.js").Palette} Palette */

/**
 * @typedef {object} Picture
 * @property {import("./black-white-rules.js").Groups} groups
 * @property {number} held
 * @property {number | null} shift The shift that led to this position.
 * @property {boolean} isEnd Whether this is an answer's last position, in which stray groups get a ring.
 * @property {[number, number] | null} stray The tile that the verdict names.
 * @property {HTMLCanvasElement} [bitmap] A cache of the tiles.
 */

const WHITE_TILE = PALETTES.dark.tile;
const TILE_COLOURS = [...HUES, WHITE_TILE];
// The board is dark in both themes, so the marks on it use the dark theme's colours.
const AIM_COLOUR = PALETTES.dark.accent;
const STRAY_RING = PALETTES.dark.alert;
/** With more stray groups than this, only the one that the verdict names gets a ring. */
const MAX_RINGS = 8;

/** @type {(colours: string[]) => import("./views.js").LegendEntry[0]} */
const tileSwatch = (colours) => (grid, palette) => {
  const width = 0.84 / colours.length;
  grid.clear(palette.board);
  colours.forEach((colour, index) => grid.fill(0.08, 0.08 + index * width, colour, 0.84, width, 0));
};

/** @type {import("./views.js").LegendEntry[]} */
export const TILE_LEGEND = [
  [tileSwatch([WHITE_TILE]), "largest group"],
  [tileSwatch(HUES.slice(0, 6)), "other groups"],
  [(grid, palette) => grid.clear(palette.board), "black tile"],
  [(grid, palette) => grid.clear(palette.lit), "line just shifted"],
  [(grid, palette) => drawHeldTile(grid, grid.centre(0, 0), grid.cell, 0, palette), "held tile, top left"],
  [(grid, palette) => drawArrow(grid, grid.centre(0, 0), 0, grid.cell / 4, palette.dim), "push it in here"],
];

/** @type {import("./views.js").LegendEntry} */
export const RING_LEGEND = [
  (grid, palette) => {
    grid.clear(palette.board);
    grid.ring(0, 0, STRAY_RING, 0.35);
  },
  "left over at the end",
];

/**
 * @param {Picture} picture
 * @param {import("./views.js").Scene} scene
 */
export function drawPosition(picture, { grids: [grid], palette, lag, aimed, cursor }) {
  const { groups, shift, stray } = picture;
  const { side } = grid;
  const isSettledEnd = picture.isEnd && lag === 0;
  /** @type {(line: number, colour: string) => void} */
  const lightLine = (line, colour) => (line & 2 ? grid.fill(0, line >> 2, colour, side, 1, 0) : grid.fill(line >> 2, 0, colour, 1, side, 0));
  grid.clear(palette.board);
  grid.clipped(() => {
    if (shift !== null && !isSettledEnd) lightLine(shift, palette.lit);
    drawTiles(grid, picture, lag);
    for (const line of aimed === null ? (cursor ? [4 * cursor[0], 4 * cursor[1] + 2] : []) : [aimed]) lightLine(line, `${AIM_COLOUR}${grid.isDetailed ? "60" : "d0"}`);
    if (cursor) grid.ring(cursor[0], cursor[1], AIM_COLOUR, 0.4);
  });
  drawRim(grid, aimed, palette);
  drawHeldTile(grid, [grid.box.left - grid.rim / 2, grid.box.top - grid.rim / 2], grid.rim * 0.8, picture.held, palette);
  if (!isSettledEnd || !stray) return;
  grid.clipped(() => {
    if (groups.count - 1 > MAX_RINGS) return grid.ring(...stray, STRAY_RING, 0.85);
    groups.firstCells.forEach((first, cell) => {
      if (first === cell && first !== groups.largest) grid.ring(Math.floor(cell / side), cell % side, STRAY_RING, 0.85);
    });
  }, grid.rim / 2);
}

/**
 * @param {Grid} grid
 * @param {Picture} picture
 * @param {number} lag
 */
function drawTiles(grid, picture, lag) {
  const { groups: { firstCells, hues, largest }, shift } = picture;
  const { side } = grid;
  /** @type {(cell: number) => number} */
  const colourOf = (cell) => (firstCells[cell] === largest && largest >= 0 ? HUES.length : hues[cell]);
  if (grid.cell < 5 * devicePixelRatio) return grid.paste((picture.bitmap ??= bitmapOf(side, TILE_COLOURS, colourOf)));

  const behind = lag * lag * (3 - 2 * lag);
  const [down, right] = MOTIONS[(shift ?? 0) & 3].map((motion) => -motion * behind);
  grid.forEachInSight((row, column) => {
    const colour = colourOf(row * side + column);
    const moves = Number(shift !== null && (shift & 2 ? column : row) === shift >> 2);
    if (colour >= 0) grid.fill(row + moves * down, column + moves * right, TILE_COLOURS[colour]);
  });
  if (shift !== null && picture.held && lag > 0) {
    const [row, column] = entryOf(shift ^ 1, side);
    grid.fill(row + down, column + right, WHITE_TILE);
  }
}

/**
 * Draws the arrows that make shifts. They stay at the edges of the visible part of the board.
 * @param {Grid} grid
 * @param {number | null} aimed
 * @param {Palette} palette
 */
function drawRim(grid, aimed, palette) {
  const { box, rim, side } = grid;
  const every = [1, 2, 5, 10, 20].find((lines) => lines * grid.cell >= rim * 0.45) ?? 50;
  for (let shift = 0; shift < 4 * side; shift++) {
    const line = shift >> 2;
    if (shift !== aimed && line % every !== 0) continue;
    const [x, y] = grid.centre(line, line);
    if (shift & 2 ? x < box.left || x > box.left + box.width : y < box.top || y > box.top + box.height) continue;
    const edge = [box.left - rim / 2, box.left + box.width + rim / 2, box.top - rim / 2, box.top + box.height + rim / 2][shift & 3];
    const size = rim * (shift === aimed ? 0.28 : 0.15);
    drawArrow(grid, shift & 2 ? [x, edge] : [edge, y], shift & 3, size, shift === aimed ? palette.accent : `${palette.dim}90`);
  }
}

/**
 * @param {Grid} grid
 * @param {[number, number]} centre
 * @param {number} direction
 * @param {number} size in pixels
 * @param {string} colour
 */
function drawArrow({ context }, [x, y], direction, size, colour) {
  const [down, right] = MOTIONS[direction];
  context.beginPath();
  for (const wing of [-1, 0, 1]) {
    const ahead = wing === 0 ? 0.5 : -0.5;
    context.lineTo(x + size * (right * ahead + down * wing), y + size * (down * ahead + right * wing));
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: size * 0.45 });
  context.stroke();
}

/**
 * @param {Grid} grid
 * @param {[number, number]} centre
 * @param {number} size in pixels
 * @param {number} held
 * @param {Palette} palette
 */
function drawHeldTile({ context }, [x, y], size, held, palette) {
  context.beginPath();
  context.roundRect(x - 0.42 * size, y - 0.42 * size, 0.84 * size, 0.84 * size, size / 6);
  Object.assign(context, { fillStyle: held ? WHITE_TILE : palette.board, strokeStyle: palette.accent, lineWidth: size / 9 });
  context.fill();
  context.stroke();
}
