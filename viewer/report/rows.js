// Filtering and sorting the rows of a table. Rust has worded every cell.

/** @typedef {[text: string, value?: number | null, link?: string | null, tone?: string]} TableCell */
/** @typedef {{cells: TableCell[], tone?: string}} TableRow */
/** @typedef {{name: string, isFigure: boolean, isChange: boolean, isAxis: boolean, isLabelled: boolean}} TableColumn */

/** @type {Record<string, (order: number) => boolean>} */
const RELATIONS = {
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
  "!=": (order) => order !== 0,
  "=": (order) => order === 0,
  "<": (order) => order < 0,
  ">": (order) => order > 0,
};
/** @type {Intl.Collator | undefined} Made when first needed, since it is slow to load. */
let collator;
/** @type {(a: string, b: string) => number} */
const naturalOrder = (a, b) => (collator ??= new Intl.Collator("en", { numeric: true, sensitivity: "accent" })).compare(a, b);

/** @type {(text: string) => string} A long figure is shown with commas between its thousands. */
const ungrouped = (text) => text.replace(/(?<=\d),(?=\d{3})/g, "");

/**
 * A column's name as it is typed in a filter.
 * @param {TableColumn} column
 * @returns {string}
 */
export function filterName(column) {
  return column.name.replace(/\s+/g, "_");
}

/**
 * The test for one term: a condition such as `size>=20`, a word to find, or `-word` to leave out.
 * @param {string} term
 * @param {TableColumn[]} columns
 * @returns {(row: TableRow) => boolean}
 * @throws {RangeError} If a condition cannot be applied.
 */
function termTest(term, columns) {
  const condition = /^([^<>=!]+)(<=|>=|!=|=|<|>)=?(.*)$/.exec(term);
  if (!condition) {
    const isLeftOut = /^-\D/.test(term);
    const word = ungrouped(term.slice(isLeftOut ? 1 : 0)).toLowerCase();
    return (row) => isLeftOut !== row.cells.some(([text]) => ungrouped(text).toLowerCase().includes(word));
  }
  const [, name, relation, wanted] = condition;
  const names = columns.map(filterName);
  // `n` and `N` may both be variables.
  const index = names.includes(name) ? names.indexOf(name) : names.findIndex((known) => naturalOrder(known, name) === 0);
  if (index < 0) throw new RangeError(`No column is called ${name}. There are: ${names.join(", ")}.`);
  if (wanted === "") return () => true;
  const holds = RELATIONS[relation];
  const number = Number(ungrouped(wanted));
  if (columns[index].isFigure && Number.isNaN(number)) throw new RangeError(`${names[index]} holds numbers, and ${wanted} is none.`);
  return (row) => {
    const [text, value] = row.cells[index];
    if (typeof value === "number" && !Number.isNaN(number)) return holds(Number(ungrouped(text)) === number ? 0 : value - number);
    return !columns[index].isFigure && holds(naturalOrder(text.replace(/\s+/g, "_"), wanted));
  };
}

/**
 * The rows that pass every term of the filter.
 * @param {TableRow[]} rows
 * @param {TableColumn[]} columns
 * @param {string} filter
 * @returns {TableRow[]}
 * @throws {RangeError} If a condition cannot be applied.
 */
export function filterRows(rows, columns, filter) {
  const terms = filter.replace(/\s*(<=|>=|!=|==|=|<|>)\s*/g, "$1").split(/\s+/);
  const tests = terms.filter(Boolean).map((term) => termTest(term, columns));
  return rows.filter((row) => tests.every((test) => test(row)));
}

/**
 * Sorts by a column: numbers, then words. Cells with neither come last in both directions.
 * @param {TableRow[]} rows
 * @param {TableColumn} column
 * @param {number} index
 * @param {boolean} isDescending
 * @returns {TableRow[]}
 */
export function sortRows(rows, column, index, isDescending) {
  const sign = isDescending ? -1 : 1;
  /** @type {(cell: TableCell) => number} */
  const rank = ([text, value]) => (typeof value === "number" ? 0 : text && !column.isFigure ? 1 : 2);
  return [...rows].sort((first, second) => {
    const a = first.cells[index];
    const b = second.cells[index];
    return rank(a) - rank(b) || sign * (rank(a) === 0 ? Number(a[1]) - Number(b[1]) : naturalOrder(a[0], b[0]));
  });
}
