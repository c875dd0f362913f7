// Filtering and sorting the rows of a table. Rust has worded and ranked every cell. A row is its index.
// The filter is that of `--where`, and `tests/fixtures/filters.json` holds the two to the same results.

/**
 * @typedef {object} TableColumn
 * @property {string} name
 * @property {boolean} isFigure
 * @property {boolean} isChange Whether its plot always shows zero.
 * @property {boolean} isProse Whether it is text that cannot be an axis.
 * @property {boolean} isLabelled Whether its words need its name beside them on a narrow screen.
 * @property {string[]} texts
 * @property {(number | null)[]} [values] Left out if no cell has a number.
 * @property {(number | null)[]} [ranks] The numbers to sort by, unless they are the values.
 * @property {Record<number, string>} tones
 * @property {{start: string, ends: (string | null)[]}} [links]
 */

/** The rank of a failure is this number or its negative, whichever is worse. */
export const FAILED = Number.MAX_VALUE;

const RELATION = /(<=|>=|!=|==|=|<|>)/;
/** @type {Record<string, (order: number) => boolean>} */
const RELATIONS = {
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
  "!=": (order) => order !== 0,
  "==": (order) => order === 0,
  "=": (order) => order === 0,
  "<": (order) => order < 0,
  ">": (order) => order > 0,
};

/** @type {(text: string) => string} A space would end a term, so it is typed as `_`. */
export const typed = (text) => text.replaceAll(" ", "_");
/** @type {(text: string) => string} */
const searched = (text) => typed(text).replaceAll(",", "").toLowerCase();
/** @type {(text: string) => number} NaN for a word. */
const numberIn = (text) => (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN);

/**
 * @param {TableColumn} column
 * @returns {(number | null)[]}
 */
export function ranksOf(column) {
  return column.ranks ?? column.values ?? [];
}

/**
 * @param {TableColumn} column
 * @param {string} relation
 * @param {string} wanted
 * @returns {(row: number) => boolean}
 */
function conditionTest({ texts, values, isFigure }, relation, wanted) {
  const number = numberIn(wanted.replaceAll(",", ""));
  const wantedWord = wanted.toLowerCase();
  /** @type {(row: number) => number} NaN between a number and a word: they differ, but neither is the larger. */
  const orderOf = (row) => {
    const value = isFigure ? values?.[row] : null;
    if (typeof value === "number") return value - number;
    if (!Number.isNaN(number)) return numberIn(texts[row]) - number;
    const word = typed(texts[row]).toLowerCase();
    return Number(word > wantedWord) - Number(word < wantedWord);
  };
  return (row) => texts[row] !== "" && RELATIONS[relation](orderOf(row));
}

/**
 * The test for one term: a condition such as `size>=20`, a word to find, or `-word` to leave out.
 * @param {string} term
 * @param {TableColumn[]} columns
 * @returns {(row: number) => boolean}
 * @throws {RangeError} If a condition cannot be applied.
 */
function termTest(term, columns) {
  const [name, relation, wanted, ...more] = term.split(RELATION);
  if (!relation) {
    const isLeftOut = /^-\D/.test(term);
    const word = searched(term.slice(Number(isLeftOut)));
    return (row) => isLeftOut !== columns.some(({ texts }) => searched(texts[row]).includes(word));
  }
  if (!name || !wanted || more.length > 0) throw new RangeError(`${term} is no condition. Write one as n>=80, and put a space between two.`);
  const names = columns.map((column) => typed(column.name));
  // `n` and `N` may both be variables, so an exact match comes first.
  const index = names.includes(name) ? names.indexOf(name) : names.findIndex((known) => known.toLowerCase() === name.toLowerCase());
  if (index < 0) throw new RangeError(`No column is called ${name}. There are: ${names.join(", ")}.`);
  return conditionTest(columns[index], relation, wanted);
}

/**
 * The rows that pass every term of the filter.
 * @param {TableColumn[]} columns
 * @param {string} filter
 * @returns {number[]}
 * @throws {RangeError} If a condition cannot be applied.
 */
export function filterRows(columns, filter) {
  const terms = filter.replace(new RegExp(`[ \t]*${RELATION.source}[ \t]*`, "g"), "$1").split(/\s+/);
  const tests = terms.filter((term) => !["", "and", "&&"].includes(term)).map((term) => termTest(term, columns));
  return columns[0].texts.map((_, row) => row).filter((row) => tests.every((test) => test(row)));
}

/**
 * @param {TableColumn[]} columns
 * @param {string} sort A column's name, with `-` in front for descending order.
 * @returns {{column: TableColumn | undefined, isDescending: boolean}}
 */
export function readOrder(columns, sort) {
  const ascending = columns.find(({ name }) => name === sort);
  return { column: ascending ?? columns.find(({ name }) => `-${name}` === sort), isDescending: !ascending };
}

/**
 * Empty cells come last in both directions.
 * @param {number[]} rows
 * @param {ReturnType<typeof readOrder>} order
 * @returns {number[]}
 */
export function sortRows(rows, { column, isDescending }) {
  if (!column) return rows;
  const keys = ranksOf(column).map((rank) => (rank === null ? Infinity : isDescending ? -rank : rank));
  return [...rows].sort((a, b) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]));
}
