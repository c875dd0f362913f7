// Adds sorting, filtering, pages and a plot to a table that the server has written.

import { counted, element } from "gridwright/dom.js";
import { addressValue, keepInAddress } from "gridwright/report/address.js";
import { morphChildren, updaters } from "gridwright/report/morph.js";
import { Plot } from "gridwright/report/plot.js";
import { filterRows, readOrder, sortRows, typed } from "gridwright/report/rows.js";

/**
 * @typedef {object} TableData
 * @property {string} noun What a row is.
 * @property {string} prefix Of its names in the address.
 * @property {number} pageRows
 * @property {import("./rows.js").TableColumn[]} columns
 * @property {Record<number, string>} tones Those of the rows that have one.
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
 * A case's page gets this page's query, from which it takes the baseline, the filter and the order.
 * @param {import("./rows.js").TableColumn} column
 * @param {number} row
 * @returns {string | undefined}
 */
function linkOf({ links }, row) {
  const end = links?.ends[row];
  if (!links || typeof end !== "string") return undefined;
  const link = links.start + end;
  return /^\/runs\/[^/]+\/cases\//.test(link) ? link + location.search : link;
}

class DataTable {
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

    updaters.set(root, (newer) => this.update(newer));
    root.querySelector("thead")?.replaceChildren(this.head);
    root.querySelector(".more")?.remove();
    root.append(this.pager);
    if (plot) {
      const area = element("div", { className: "chart" });
      const axes = element("div", { className: "axes" }, this.up, "against", this.across);
      this.plot = new Plot(area, (row) => linkOf(this.data.columns[0], row));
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
    const headings = () => JSON.stringify(this.data.columns.map(({ name, isFigure }) => [name, isFigure]));
    const before = headings();
    this.data = tableData(newer);
    const title = this.root.querySelector("h2");
    if (title) title.textContent = newer.querySelector("h2")?.textContent ?? "";
    if (headings() !== before) this.showColumns();
    this.showRows();
  }

  /** @param {{sort?: string, page?: number, x?: string, y?: string}} changes */
  change(changes) {
    Object.assign(this, changes);
    const values = { sort: this.sort, filter: this.filter.value, x: this.x, y: this.y, page: this.page > 1 ? `${this.page}` : "" };
    keepInAddress(Object.fromEntries(Object.entries(values).map(([name, value]) => [this.data.prefix + name, value])));
    this.showRows();
  }

  /** @param {number} pages */
  turn(pages) {
    this.change({ page: this.page + pages });
    this.head.scrollIntoView({ block: "nearest" });
  }

  showColumns() {
    const { columns, pageRows, plot } = this.data;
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
    offer(this.across, columns.filter((column) => !column.isProse), this.x, plot?.x);
    offer(this.up, columns.filter((column) => column.isFigure), this.y, plot?.y);
    const sample = columns.find((column) => column.name === plot?.y);
    const values = (sample?.values ?? []).slice(0, pageRows).flatMap((value) => value ?? []).sort((a, b) => a - b);
    const example = sample && values.length > 0 ? `, or ${typed(sample.name)}<${Math.round(values[values.length >> 1])}` : "";
    this.filter.placeholder = `Filter: a word, -word${example}`;
  }

  /** @returns {number[]} The rows that the filter keeps. A mistaken filter keeps all, and says why. */
  applyFilter() {
    const { columns, noun } = this.data;
    const count = columns[0].texts.length;
    try {
      const rows = filterRows(columns, this.filter.value);
      this.status.textContent = `${rows.length < count ? `${rows.length} of ` : ""}${counted(count, noun)}`;
      this.filter.ariaInvalid = "false";
      return rows;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.status.textContent = error.message;
      this.filter.ariaInvalid = "true";
      return filterRows(columns, "");
    }
  }

  showRows() {
    const { columns, tones, pageRows, plot, legend, remark } = this.data;
    this.remark.textContent = remark;
    const rows = this.applyFilter();
    const [x, y] = [this.across, this.up].map((axis) => columns.find(({ name }) => name === axis.value));
    // The plot measures the page, which is quicker while the server's rows are not laid out.
    const body = this.root.querySelector("tbody");
    if (!body?.querySelector("[data-key]")) body?.replaceChildren();
    if (x && y) this.plot?.show({ names: columns[0], x, y, rows, tones, isCurve: Boolean(plot?.isCurve) && x.name === plot?.x, legend });

    const order = readOrder(columns, this.sort);
    columns.forEach((column, index) => (this.head.cells[index].ariaSort = column !== order.column ? null : order.isDescending ? "descending" : "ascending"));
    const pages = Math.max(1, Math.ceil(rows.length / pageRows));
    this.page = Math.min(this.page, pages);
    const first = (this.page - 1) * pageRows;
    const shown = sortRows(rows, order).slice(first, first + pageRows);
    if (body) morphChildren(body, shown.map((row) => this.rowElement(row)));
    this.range.textContent = `${first + 1}–${first + shown.length} of ${rows.length}`;
    this.pager.hidden = pages === 1;
    this.earlier.disabled = this.page === 1;
    this.later.disabled = this.page === pages;
  }

  /**
   * @param {number} row
   * @returns {HTMLElement}
   */
  rowElement(row) {
    const { columns } = this.data;
    const made = document.createElement("tr");
    made.dataset.key = columns[0].texts[row];
    for (const column of columns) {
      const [cell, text, href] = [made.insertCell(), column.texts[row], linkOf(column, row)];
      cell.className = `${column.isFigure ? "figure" : column.isLabelled ? "labelled" : ""} ${column.tones[row] ?? ""}`;
      cell.setAttribute("data-column", column.name);
      // A long note is cut short in the row, and is whole in its tooltip.
      if (text) cell.append(href ? element("a", { href }, text) : column.isProse ? element("span", { title: text }, text) : text);
    }
    return made;
  }
}

/** Starts the tables that are in sight and not yet started. */
export function startTables() {
  for (const root of document.querySelectorAll(".data-table")) {
    if (root instanceof HTMLElement && !updaters.has(root) && !root.closest("details:not([open])")) new DataTable(root);
  }
}
