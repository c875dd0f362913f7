// Be Wary of Roses: Gridwright's route and the user's own, side by side in the four facings.
// A move is a heading on the map as printed.

import { counted, element, setText } from "gridwright/dom.js";
import { HEADINGS, HEADING_NAMES, bitmapOf, unpackCells } from "gridwright/drawing.js";
import { TAP_SLACK, distance } from "gridwright/gestures.js";
import { VIEWS } from "gridwright/views.js";

/**
 * @typedef {object} GardenData
 * @property {number} side
 * @property {string} roses packed cells
 * @property {string} route in the letters URDL
 * @property {number} cost of that route
 * @property {number} atLeast The proven lower bound.
 * @property {string | null} given the count in the user's answer
 */

/** @typedef {{cells: [number, number][], trampled: number[][]}} Walk The route in one facing, as rows and columns. */
/** @typedef {import("./drawing.js").Grid} RoseGrid */

const ROUTE_LETTERS = "URDL";
/** In smaller cells than this, in CSS pixels, a rose is drawn as a square. */
const ROUND_ROSE = 5;

/**
 * @param {RoseGrid} grid
 * @param {number} row
 * @param {number} column
 * @param {string} colour
 */
function drawRose(grid, row, column, colour) {
  grid.disc(row, column, `${colour}60`, 0.38);
  grid.disc(row, column, `${colour}d0`, 0.18);
}

/**
 * @param {RoseGrid} grid
 * @param {import("./colours.js").Palette} palette
 */
function drawPlinth(grid, palette) {
  const middle = grid.side >> 1;
  grid.disc(middle, middle, palette.text, Math.max(0.42, (3 * devicePixelRatio) / grid.cell));
  if (grid.cell > 12 * devicePixelRatio) grid.label(grid.centre(middle, middle), "P", palette.card, grid.cell * 0.55);
}

class RosesView {
  /** @type {Walk[]} One for each facing, up to the step of the last `seek`. */
  walks = [];
  /** @type {Walk[]} The whole of the other route, which is drawn beside the one shown. */
  otherWalks = [];
  isOwn = false;
  /** @type {Map<string, HTMLCanvasElement>} The roses, by their colour. */
  bitmaps = new Map();
  ownLetters = element("p", { className: "route own" });

  /**
   * @param {GardenData} data
   * @param {import("./views.js").Context} context
   */
  constructor(data, context) {
    const { side, route } = data;
    this.data = data;
    this.context = context;
    this.roses = unpackCells(data.roses, side);
    /** @type {import("./views.js").Board} */
    this.board = { side, panels: 4, hasRim: false, countsRowsUpward: false };
    this.tracks = [{ name: context.name, moves: [...route].map((letter) => ROUTE_LETTERS.indexOf(letter)), length: route.length }];
    this.openingStep = route.length;
    const titles = ["Gridwright's route", "Your route"];
    const [ourTitle, ownTitle] = titles.map((title) => element("h2", {}, title));
    this.card = element("section", { className: "card" }, ourTitle, element("p", { className: "route" }, route), ownTitle, this.ownLetters);
    /** @type {import("./views.js").LegendEntry[]} */
    this.legend = [
      [(grid, palette) => drawRose(grid, 0, 0, palette.rose), "rose"],
      [(grid, palette) => grid.cross(0, 0, palette.alert), "trampled rose"],
      [(grid, palette) => grid.line([[0, -0.3], [0, 0.3]], palette.accent, 0.24), titles[0]],
      [(grid, palette) => grid.line([[0, -0.3], [0, 0.3]], palette.unsure, 0.24), "your route"],
      [drawPlinth, "plinth, the start"],
    ];
    /** @type {import("./views.js").Hand} */
    this.hand = {
      hint: "Steer on the first map, with these arrows or the keyboard's, until you are off it. Gridwright's route stays beside yours.",
      keys: [["↑ ↓", "start walking; arrows go on"], ["Z Y", "undo, redo"], ["Esc", "back to the replay"]],
      takesOver: false,
      hasCursor: false,
      moveTowards: (heading) => heading,
      startGesture: ({ from }) => ({ blocksScrolling: this.isWalking, follow: (to) => ({ move: this.aim(from, to), commits: true }) }),
      describe: (heading) => `walk ${HEADING_NAMES[heading]} on the first map`,
      isLegal: (moves) => moves.every((move) => move in HEADINGS) && this.walk(moves, 0).cells.slice(0, -1).every((cell) => this.isOnMap(cell)),
    };
  }

  /**
   * @param {[number, number]} cell
   * @returns {boolean}
   */
  isOnMap(cell) {
    return cell.every((line) => line >= 0 && line < this.data.side);
  }

  /**
   * @param {number[]} moves
   * @param {number} facing
   * @returns {Walk}
   */
  walk(moves, facing) {
    const { side } = this.data;
    /** @type {[number, number][]} */
    const cells = [[side >> 1, side >> 1]];
    /** @type {Map<number, number[]>} */
    const trampled = new Map();
    moves.forEach((move, index) => {
      const [right, down] = HEADINGS[(move + facing) % 4];
      /** @type {[number, number]} */
      const cell = [cells[index][0] + down, cells[index][1] + right];
      cells.push(cell);
      if (this.isOnMap(cell) && this.roses[cell[0] * side + cell[1]]) trampled.set(cell[0] * side + cell[1], cell);
    });
    return { cells, trampled: [...trampled.values()] };
  }

  /** @returns {boolean} Whether the user's own route is shown, and is still on the map. */
  get isWalking() {
    const here = this.walks[0]?.cells.at(-1);
    return this.isOwn && here !== undefined && this.isOnMap(here);
  }

  /**
   * On the user's own tab, a swipe walks in its direction, and a tap walks towards the tapped cell.
   * @param {import("./views.js").Place} from
   * @param {import("./views.js").Place} to
   * @returns {number | null}
   */
  aim(from, to) {
    const here = this.walks[from.panel].cells.at(-1);
    if (!this.isWalking || !here || Number.isNaN(from.beyondX + from.beyondY)) return null;
    const isSwipe = distance(from, to) > 2 * TAP_SLACK;
    const [across, down] = isSwipe ? [to.x - from.x, to.y - from.y] : [from.column - here[1], from.row - here[0]];
    if (Math.abs(across) === Math.abs(down)) return null;
    const heading = Math.abs(across) > Math.abs(down) ? (across > 0 ? 1 : 3) : down > 0 ? 2 : 0;
    return (heading + 4 - from.panel) % 4;
  }

  /** @returns {number} the roses trampled so far in the worst facing */
  get worst() {
    return Math.max(...this.walks.map((walk) => walk.trampled.length));
  }

  /**
   * @param {import("./views.js").Track} track
   * @param {number} step
   * @returns {import("./views.js").Status}
   */
  seek(track, step) {
    const { cost, atLeast, given } = this.data;
    const ownMoves = this.context.ownMoves();
    this.isOwn = Boolean(track.isOwn);
    this.walks = HEADINGS.map((_, facing) => this.walk(track.moves.slice(0, step), facing));
    this.otherWalks = HEADINGS.map((_, facing) => this.walk(this.isOwn ? this.tracks[0].moves : ownMoves, facing));
    setText(this.ownLetters, ownMoves.map((move) => ROUTE_LETTERS[move]).join("") || "none yet");

    const { worst } = this;
    const focus = this.walks[0].cells[step];
    /** @type {[string, string | number][]} */
    const facts = [["Fewest possible", atLeast < cost ? `${atLeast} to ${cost}, not proven` : cost], ["Gridwright's route", cost]];
    if (given !== null) facts.push(["The answer says", given]);
    const status = { headline: `${this.isOwn ? "Your step" : "Step"} ${step} of ${track.length}`, facts, focus };
    if (!this.isOwn || this.isOnMap(focus)) return { ...status, state: `${this.isOwn ? "Your" : "Gridwright's"} route: ${counted(worst, "rose")} in the worst facing` };
    const out = `You are out with ${counted(worst, "rose")}`;
    if (worst <= atLeast) return { ...status, tone: "good", state: `${out}: the fewest possible.` };
    const comparison = worst === cost ? "as many as" : `${Math.abs(worst - cost)} ${worst > cost ? "more" : "fewer"} than`;
    return { ...status, tone: "unsure", state: `${out}: ${comparison} Gridwright.` };
  }

  /** @param {import("./views.js").Scene} scene */
  draw({ grids, palette, lag }) {
    const { worst } = this;
    grids.forEach((grid, facing) => {
      const { box, context } = grid;
      const count = this.walks[facing].trampled.length;
      const isWorst = worst > 0 && count === worst;
      grid.clear(palette.ground);
      if (isWorst) {
        Object.assign(context, { strokeStyle: palette.alert, lineWidth: 2 * devicePixelRatio });
        context.strokeRect(box.left - devicePixelRatio, box.top - devicePixelRatio, box.width + 2 * devicePixelRatio, box.height + 2 * devicePixelRatio);
      }
      grid.clipped(() => this.drawRoses(grid, palette));
      grid.clipped(() => this.drawRoutes(grid, facing, palette, lag), 5 * devicePixelRatio);
      const size = (box.width < 190 * devicePixelRatio ? 10 : 13) * devicePixelRatio;
      const title = `${box.width < 13 * size ? "" : "Facing "}${HEADING_NAMES[facing]}: ${count}${isWorst ? ", worst" : ""}`;
      grid.label([box.left + box.width / 2, box.top - 2.05 * size], title, isWorst ? palette.alert : palette.text, size);
    });
  }

  /**
   * @param {RoseGrid} grid
   * @param {import("./colours.js").Palette} palette
   */
  drawRoses(grid, palette) {
    const { side } = this.data;
    if (grid.cell >= ROUND_ROSE * devicePixelRatio) return grid.forEachInSight((row, column) => this.roses[row * side + column] && drawRose(grid, row, column, palette.rose));
    const bitmap = this.bitmaps.get(palette.rose) ?? bitmapOf(side, [palette.rose], (cell) => this.roses[cell] - 1);
    this.bitmaps.set(palette.rose, bitmap);
    grid.context.globalAlpha = 0.45;
    grid.paste(bitmap);
  }

  /**
   * @param {RoseGrid} grid
   * @param {number} facing
   * @param {import("./colours.js").Palette} palette
   * @param {number} lag
   */
  drawRoutes(grid, facing, palette, lag) {
    const { cells, trampled } = this.walks[facing];
    const [colour, otherColour] = this.isOwn ? [palette.unsure, palette.accent] : [palette.accent, palette.unsure];
    const pixel = devicePixelRatio / grid.cell;
    const width = Math.max(2 * pixel, Math.min(0.24, 8 * pixel));
    /** @type {(cell: number[]) => number[]} The last step ends on the edge, however large the cells are. */
    const onEdge = (cell) => cell.map((line) => Math.max(-0.5, Math.min(line, grid.side - 0.5)));
    if (grid.cell >= ROUND_ROSE * devicePixelRatio) for (const [row, column] of trampled) grid.fill(row, column, palette.ground, 1, 1, 0);
    // The other route runs a little to the side, so that it is visible where the two routes coincide.
    grid.line(this.otherWalks[facing].cells.map((cell) => onEdge(cell).map((line) => line + width)), `${otherColour}b0`, width / 2);

    const trail = cells.map(onEdge);
    const before = trail[Math.max(0, trail.length - 2)];
    const here = trail[trail.length - 1].map((line, axis) => line + (before[axis] - line) * lag);
    grid.line([...trail.slice(0, -1), here], colour, width);
    drawPlinth(grid, palette);
    if (trail.length > 1) grid.disc(here[0], here[1], colour, Math.max(4 * pixel, 1.2 * width));
    // On smaller cells, the crosses would bury the route.
    if (pixel < 1) for (const [row, column] of trampled) grid.cross(row, column, palette.alert, Math.max(0.3, 1.8 * pixel));
  }
}

VIEWS.set("roses", (data, context) => new RosesView(data, context));
