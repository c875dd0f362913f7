// Adds sorting, filtering, pages and a plot to a table that the server has written.

import { counted, element } from "gridwright/dom.js";
import { addressValue, keepInAddress } from "gridwright/report/address.js";
import { morphChildren } from "gridwright/report/morph.js";
import { Plot } from "gridwright/report/plot.js";
import { filterName, filterRows, sortRows } from "gridwright/report/rows.js";

/**
 * @typedef {object} TableData
 * @property {string} noun What a row is.
 * @property {string} prefix Of its names in the address.
 * @property {number} pageRows
 * @property {import("./rows.js").TableColumn[]} columns
 * @property {import("./rows.js").TableRow[]} rows
 * @property {{x: string, y: string, isCurve: boolean} | null} plot
 * @property {[tone: string, meaning: string][]} legend
 * @property {string} remark
 */

/**
 * @param {Element} root
 * @returns {TableData}
 */
function tableData(root) {
  return JSON.parse(root.querySelector("script")?.text ?? "");
}

/**
 * A case's page follows the filter of its run's table, or shows the other run of a comparison.
 * @param {string} href
 * @returns {string}
 */
function withContext(href) {
  const [, run] = /^\/runs\/([^/]+)\/cases\//.exec(href) ?? [];
  if (!run) return href;
  const baseline = [addressValue("baseline"), addressValue("run")].find((name) => name !== decodeURIComponent(run));
  const filter = addressValue("filter");
  if (location.pathname === "/compare" && baseline) return `${href}?${new URLSearchParams({ baseline })}`;
  return filter ? `${href}?${new URLSearchParams({ filter })}` : href;
}

export class DataTable {
  head = element("tr", {});
  filter = element("input", { type: "search", spellcheck: false, autocapitalize: "off", ariaLabel: "Filter" });
  status = element("span", { className: "count", role: "status" });
  across = element("select", { ariaLabel: "Horizontal axis" });
  up = element("select", { ariaLabel: "Vertical axis" });
  earlier = element("button", { textContent: "‹ Previous" });
  later = element("button", { textContent: "Next ›" });
  remark = element("p", { className: "remark" });
  range = element("span", {});
  pager = element("div", { className: "pager" }, this.earlier, this.range, this.later);
  /** @type {Plot | undefined} */
  plot;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.data = tableData(root);
    const { prefix, plot } = this.data;
    this.sort = addressValue(`${prefix}sort`) ?? "";
    this.page = Math.max(1, Math.floor(Number(addressValue(`${prefix}page`))) || 1);
    this.x = addressValue(`${prefix}x`) ?? "";
    this.y = addressValue(`${prefix}y`) ?? "";
    this.filter.value = addressValue(`${prefix}filter`) ?? "";

    root.querySelector("thead")?.replaceChildren(this.head);
    root.querySelector(".more")?.remove();
    root.append(this.pager);
    if (plot) {
      const area = element("div", { className: "chart" });
      const axes = element("div", { className: "axes" }, this.up, "against", this.across);
      this.plot = new Plot(area);
      root.querySelector("h2")?.after(axes, area, element("div", { className: "filter" }, this.filter, this.status, this.plot.legend));
    }
    root.querySelector(".rows")?.before(this.remark);
    this.filter.oninput = () => this.change({ page: 1 });
    this.across.onchange = () => this.change({ x: this.across.value });
    this.up.onchange = () => this.change({ y: this.up.value });
    this.earlier.onclick = () => this.turn(-1);
    this.later.onclick = () => this.turn(1);
    root.querySelector("tbody")?.addEventListener("click", ({ target }) => {
      const isPlain = target instanceof Element && !target.closest("a") && getSelection()?.isCollapsed;
      if (isPlain) target.closest("tr")?.cells[0].querySelector("a")?.click();
    });
    this.showColumns();
    this.showRows();
  }

  /**
   * Takes the rows of a newer copy of the table, and keeps the reader's place.
   * @param {Element} newer
   */
  update(newer) {
    const columns = JSON.stringify(this.data.columns);
    this.data = tableData(newer);
    const title = this.root.querySelector("h2");
    if (title) title.textContent = newer.querySelector("h2")?.textContent ?? "";
    if (JSON.stringify(this.data.columns) !== columns) this.showColumns();
    this.showRows();
  }

  /** @param {{sort?: string, page?: number, x?: string, y?: string}} changes */
  change(changes) {
    Object.assign(this, changes);
    const values = { sort: this.sort, filter: this.filter.value, x: this.x, y: this.y, page: this.page > 1 ? `${this.page}` : "" };
    keepInAddress(Object.fromEntries(Object.entries(values).map(([name, value]) => [this.data.prefix + name, value])));
    this.showRows();
    this.root.dispatchEvent(new Event("tablechange", { bubbles: true }));
  }

  /** @param {number} pages */
  turn(pages) {
    this.change({ page: this.page + pages });
    this.head.scrollIntoView({ block: "nearest" });
  }

  showColumns() {
    const { columns, rows, pageRows, plot } = this.data;
    const headings = columns.map(({ name, isFigure }) => {
      const onclick = () => this.change({ sort: this.sort === name ? `-${name}` : name, page: 1 });
      return element("th", { scope: "col", className: isFigure ? "figure" : "", onclick }, element("button", {}, name));
    });
    this.head.replaceChildren(...headings);
    /** @type {(select: HTMLSelectElement, offered: typeof columns, ...wanted: (string | undefined)[]) => void} */
    const offer = (select, offered, ...wanted) => {
      const names = offered.map((column) => column.name);
      select.replaceChildren(...names.map((name) => new Option(name, name)));
      select.value = wanted.find((name) => name && names.includes(name)) ?? names[0];
    };
    offer(this.across, columns.filter((column) => column.isAxis), this.x, plot?.x);
    offer(this.up, columns.filter((column) => column.isFigure), this.y, plot?.y);
    const sample = columns.findIndex((column) => column.name === plot?.y);
    const values = rows.slice(0, pageRows).flatMap((row) => row.cells[sample]?.[1] ?? []).sort((a, b) => a - b);
    const example = values.length > 0 ? `, or ${filterName(columns[sample])}<${Math.round(values[values.length >> 1])}` : "";
    this.filter.placeholder = `Filter: a word, -word${example}`;
  }

  showRows() {
    const { columns, noun, pageRows, plot, legend, remark } = this.data;
    this.remark.textContent = remark;
    let rows = this.data.rows;
    try {
      rows = filterRows(rows, columns, this.filter.value);
      const all = counted(this.data.rows.length, noun);
      this.status.textContent = rows.length < this.data.rows.length ? `${rows.length} of ${all}` : all;
      this.filter.ariaInvalid = "false";
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.status.textContent = error.message;
      this.filter.ariaInvalid = "true";
    }
    /** @type {(name: string) => number} */
    const indexOf = (name) => columns.findIndex((column) => column.name === name);
    const isCurve = Boolean(plot?.isCurve) && this.across.value === plot?.x;
    this.plot?.show({ columns, rows, x: indexOf(this.across.value), y: indexOf(this.up.value), isCurve, legend });

    const isDescending = indexOf(this.sort) < 0;
    const sorted = indexOf(this.sort.slice(isDescending ? 1 : 0));
    if (sorted >= 0) rows = sortRows(rows, columns[sorted], sorted, isDescending);
    [...this.head.cells].forEach((cell, index) => (cell.ariaSort = index !== sorted ? null : isDescending ? "descending" : "ascending"));

    const pages = Math.max(1, Math.ceil(rows.length / pageRows));
    this.page = Math.min(this.page, pages);
    const first = (this.page - 1) * pageRows;
    const shown = rows.slice(first, first + pageRows);
    const body = this.root.querySelector("tbody");
    if (body) morphChildren(body, shown.map((row) => this.rowElement(row)));
    this.range.textContent = `${first + 1}–${first + shown.length} of ${rows.length}`;
    this.pager.hidden = pages === 1;
    this.earlier.disabled = this.page === 1;
    this.later.disabled = this.page === pages;
  }

  /**
   * @param {import("./rows.js").TableRow} row
   * @returns {HTMLElement}
   */
  rowElement(row) {
    const cells = row.cells.map(([text, , href, tone], index) => {
      const { name, isFigure, isLabelled } = this.data.columns[index];
      const cell = element("td", { className: isFigure ? "figure" : isLabelled ? "labelled" : "" });
      if (text) cell.append(href ? element("a", { href: withContext(href) }, text) : text);
      if (tone) cell.classList.add(tone);
      cell.dataset.column = name;
      return cell;
    });
    return element("tr", {}, ...cells);
  }
}

/** @type {Map<string, DataTable>} By the id of their element. */
export const dataTables = new Map();

/** Starts the tables that are in sight and not yet started. */
export function startTables() {
  for (const root of document.querySelectorAll(".data-table")) {
    const isNew = dataTables.get(root.id)?.root !== root;
    if (isNew && root instanceof HTMLElement && !root.closest("details:not([open])")) dataTables.set(root.id, new DataTable(root));
  }
}
