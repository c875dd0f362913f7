// One column of a table against another. A series is one SVG path, so many points cost little.

import { element } from "gridwright/dom.js";
import { figureAxis, wordAxis } from "gridwright/report/axis.js";
import { FAILED, ranksOf } from "gridwright/report/rows.js";

/** @typedef {import("./rows.js").TableColumn} TableColumn */
/** @typedef {{x: number, y: number, row: number, tone: string | undefined}} PlotPoint */
/**
 * @typedef {object} Plotted
 * @property {TableColumn} names The column that names the rows.
 * @property {TableColumn} x
 * @property {TableColumn} y
 * @property {number[]} rows
 * @property {Record<number, string>} tones
 * @property {[tone: string, meaning: string][]} legend
 * @property {boolean} isCurve Whether the points are joined, from left to right.
 */

/** How far from a point, in pixels, the pointer still means it. */
const POINT_REACH = 28;
/** More points than this are drawn tiny, in shapes that are cheap to fill. */
const CROWD = 2000;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function svgElement(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.textContent = text;
  return made;
}

/**
 * Marks differ in shape as well as in colour.
 * @param {PlotPoint} point
 * @param {number} radius
 * @param {boolean} isCrowded
 * @returns {string}
 */
function markPath({ x, y, tone }, radius, isCrowded) {
  const start = isCrowded ? `M${Math.floor(x) + 0.5} ${Math.floor(y) + 0.5}` : `M${x.toFixed(1)} ${y.toFixed(1)}`;
  if (tone === "bad") return `${start}m${-radius} ${-radius}l${2 * radius} ${2 * radius}m0 ${-2 * radius}l${-2 * radius} ${2 * radius}`;
  if (tone === "faint") return `${start}m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  if (tone === "good") return `${start}m0 ${-1.2 * radius}l${1.2 * radius} ${2.1 * radius}h${-2.4 * radius}z`;
  return isCrowded ? `${start}m${-radius} ${-radius}h${2 * radius}v${2 * radius}h${-2 * radius}z` : `${start}h.01`;
}

/**
 * One point for each square of this side that has any. Its mark hides the others'.
 * @param {PlotPoint[]} points
 * @param {number} side in pixels
 * @returns {PlotPoint[]}
 */
function distinctPoints(points, side) {
  /** @type {Map<number, PlotPoint>} */
  const squares = new Map();
  for (const point of points) squares.set((Math.floor(point.x / side) << 12) + Math.floor(point.y / side), point);
  return [...squares.values()];
}

/**
 * @param {TableColumn} column
 * @param {number} row
 * @returns {boolean} Whether the cell is a number or a failure.
 */
function isOnScale({ values, ranks }, row) {
  return typeof values?.[row] === "number" || Math.abs(ranks?.[row] ?? 0) === FAILED;
}

export class Plot {
  /** @type {PlotPoint[]} */
  points = [];
  /** @type {Plotted | null} */
  plotted = null;
  /** @type {PlotPoint | undefined} */
  pointed;
  /** As last drawn. */
  width = 0;
  svg = svgElement("svg", { role: "img" });
  ring = svgElement("circle", { class: "ring", r: 8, visibility: "hidden" });
  tip = element("div", { className: "chart-tip", hidden: true });
  legend = element("p", { className: "remark chart-legend" });

  /**
   * @param {HTMLElement} area
   * @param {(row: number) => string | undefined} linkOf
   */
  constructor(area, linkOf) {
    this.area = area;
    this.linkOf = linkOf;
    area.append(this.svg, this.tip);
    new ResizeObserver(() => area.clientWidth !== this.width && this.draw()).observe(area);
    area.onpointermove = (event) => event.pointerType === "mouse" && this.point(this.nearest(event));
    area.onpointerleave = (event) => event.pointerType === "mouse" && this.point(undefined);
    // A finger cannot hover, so its first tap names the point and its second opens it.
    area.onclick = (event) => {
      const point = this.nearest(event);
      const link = point && linkOf(point.row);
      if (link && point === this.pointed) location.assign(link);
      else this.point(point);
    };
  }

  /** @param {Plotted} plotted */
  show(plotted) {
    const { rows, x, y } = this.plotted ?? {};
    // Sorting a table or turning its page moves no point.
    const isSame = x === plotted.x && y === plotted.y && rows?.length === plotted.rows.length && rows.every((row, index) => row === plotted.rows[index]);
    const pointedName = this.pointedName;
    this.plotted = plotted;
    if (!isSame) this.draw(pointedName);
  }

  /** @returns {string | undefined} */
  get pointedName() {
    return this.pointed && this.plotted?.names.texts[this.pointed.row];
  }

  draw(pointedName = this.pointedName) {
    const width = this.area.clientWidth;
    this.width = width;
    if (!this.plotted || width === 0) return;
    const { names, x, y, tones, isCurve, legend } = this.plotted;
    const [xs, ys] = [ranksOf(x), ranksOf(y)];
    const isByWords = !x.isFigure && x.ranks !== undefined;
    const rows = this.plotted.rows.filter((row) => (isByWords ? typeof xs[row] === "number" : isOnScale(x, row)) && isOnScale(y, row));
    const undrawn = this.plotted.rows.length - rows.length;
    const meanings = legend.filter(([tone]) => rows.some((row) => tones[row] === tone));
    this.legend.replaceChildren(...meanings.map(([className, meaning]) => element("span", { className }, meaning)));
    if (undrawn > 0) this.legend.append(element("span", {}, `${undrawn} not drawn, for lack of a value`));
    this.svg.setAttribute("aria-label", `${y.name} against ${x.name}`);
    this.point(undefined);
    this.points = [];
    const bottom = this.area.clientHeight - 24;
    if (rows.length === 0) {
      return this.svg.replaceChildren(svgElement("text", { x: width / 2, y: bottom / 2, "text-anchor": "middle" }, "Nothing to draw"));
    }

    /** @type {(column: TableColumn, count: number) => import("./axis.js").PlotAxis} */
    const axisOf = (column, count) => figureAxis(rows.map((row) => Number(ranksOf(column)[row])).concat(column.isChange ? [0] : []), count);
    const up = axisOf(y, 4);
    const room = Math.max(isByWords ? 3 : 5, Math.floor(width / 110));
    const across = isByWords ? wordAxis(new Map(rows.map((row) => [Number(xs[row]), x.texts[row]])), room) : axisOf(x, room);
    const left = 12 + 7 * Math.max(1, ...up.ticks.map((tick) => tick.label.length));
    /** @type {(share: number) => number} */
    const toX = (share) => left + share * (width - left - 10);
    /** @type {(share: number) => number} */
    const toY = (share) => bottom - share * (bottom - 8);
    this.points = rows.map((row) => ({ x: toX(across.share(Number(xs[row]))), y: toY(up.share(Number(ys[row]))), row, tone: tones[row] }));

    // Short trials are drawn, but the curve does not pass through them.
    const curve = isCurve ? this.points.filter((point) => point.tone !== "faint").sort((a, b) => a.x - b.x) : [];
    this.svg.replaceChildren(
      ...up.ticks.flatMap(({ share, label }) => [
        svgElement("path", { class: label === "0" ? "rule zero" : "rule", d: `M${left} ${toY(share)}H${width}` }),
        svgElement("text", { x: left - 8, y: toY(share) + 4, "text-anchor": "end" }, label),
      ]),
      ...(up.breaks ?? []).map((share) => svgElement("path", { class: "break", d: `M${left - 5} ${toY(share)}l10 -3m-10 7l10 -3` })),
      ...across.ticks.map(({ share, label }) => svgElement("text", { x: toX(share), y: bottom + 19, "text-anchor": "middle" }, label)),
      svgElement("polyline", { class: "curve", points: curve.map((point) => `${point.x},${point.y}`).join(" ") }),
      ...["faint", undefined, "good", "bad"].map((tone) => {
        const points = this.points.filter((point) => point.tone === tone);
        // A few failures must stand out from a crowd.
        const isCrowded = (tone === "bad" ? points : rows).length > CROWD;
        const radius = isCrowded ? 1.5 : rows.length > 300 ? 2.5 : 4;
        const marks = (isCrowded ? distinctPoints(points, radius) : points).map((point) => markPath(point, radius, isCrowded));
        const isOnlyFilled = isCrowded && tone !== "bad";
        const strokeWidth = isOnlyFilled ? 0 : tone ? radius / 2 : 2 * radius;
        return svgElement("path", { class: `marks ${tone ?? "plain"}`, "stroke-width": strokeWidth, d: marks.join("") });
      }),
      this.ring,
    );
    // A live update must not take the point from under the pointer.
    if (pointedName) this.point(this.points.find((point) => names.texts[point.row] === pointedName));
  }

  /**
   * @param {MouseEvent} event
   * @returns {PlotPoint | undefined}
   */
  nearest(event) {
    const box = this.area.getBoundingClientRect();
    let reach = POINT_REACH;
    let found;
    for (const point of this.points) {
      const distance = Math.hypot(box.x + point.x - event.clientX, box.y + point.y - event.clientY);
      if (distance < reach) {
        reach = distance;
        found = point;
      }
    }
    return found;
  }

  /** @param {PlotPoint | undefined} point */
  point(point) {
    this.pointed = point;
    this.tip.hidden = !point;
    this.ring.setAttribute("visibility", point ? "visible" : "hidden");
    this.area.style.cursor = point && this.linkOf(point.row) ? "pointer" : "";
    if (!point || !this.plotted) return;
    const { names, x, y } = this.plotted;
    const lines = [...new Set([names, x, y])].map(({ name, texts }) => element("div", {}, `${name} `, element("b", {}, texts[point.row] || "none")));
    this.tip.replaceChildren(...lines);
    this.ring.setAttribute("cx", `${point.x}`);
    this.ring.setAttribute("cy", `${point.y}`);
    const left = point.x > this.area.clientWidth / 2 ? point.x - 14 - this.tip.offsetWidth : point.x + 14;
    const top = Math.min(point.y - 12, this.area.clientHeight - this.tip.offsetHeight);
    Object.assign(this.tip.style, { left: `${Math.max(0, left)}px`, top: `${Math.max(0, top)}px` });
  }
}
