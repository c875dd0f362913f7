// The tables' filters, orders and axes, which need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { brokenAxis, numberAxis, wordAxis } from "../report/axis.js";
import { filterRows, sortRows } from "../report/rows.js";

const columns = [
  { name: "case", isFigure: false },
  { name: "verdict", isFigure: false },
  { name: "max ms", isFigure: true },
  { name: "n", isFigure: true },
  { name: "N", isFigure: true },
];
const rows = [
  { cells: [["t10"], ["accepted"], ["9.0", 9.04], ["1", 1], ["-2", -2]] },
  { cells: [["t2"], ["too slow"], [""], ["2", 2], ["1", 1]] },
  { cells: [["t1"], ["accepted"], ["10.0", 10], ["3", 3], ["1", 1]] },
];
const names = (found) => found.map((row) => row.cells[0][0]).join(" ");

test("a filter takes words and conditions", () => {
  const kept = {
    "": "t10 t2 t1",
    SLOW: "t2",
    "-accepted": "t2",
    "-2": "t10",
    "MAX_MS >= 10": "t1",
    "max_ms<100": "t10 t1",
    "max_ms=9": "t10",
    "verdict=too_slow": "t2",
    "n==1": "t10",
    "N=1 n!=2": "t1",
    "n<": "t10 t2 t1",
  };
  for (const [filter, expected] of Object.entries(kept)) assert.equal(names(filterRows(rows, columns, filter)), expected, filter);
  assert.throws(() => filterRows(rows, columns, "size>1"), /No column is called size/);
  assert.throws(() => filterRows(rows, columns, "n>many"), /holds numbers/);
});

test("rows sort by value, names as people count, and empty cells last", () => {
  const sorted = (index, isDescending) => names(sortRows(rows, columns[index], index, isDescending));
  assert.deepEqual([sorted(0, false), sorted(2, false), sorted(2, true)], ["t1 t2 t10", "t10 t1 t2", "t1 t10 t2"]);
});

test("an axis holds its values and tells its ticks apart, at any magnitude", () => {
  for (const values of [[0], [7], [1, 2], [-3, 0.5], [96.001, 96.004], [1e-9, 3e-9], [1e12, 1e12 + 50], [0, 1e15]]) {
    const { share, ticks } = numberAxis(values, 4);
    assert.ok(values.every((value) => share(["", value]) > 0 && share(["", value]) < 1), `${values}`);
    assert.ok(ticks.length >= 1 && ticks.length <= 7, `${values}`);
    assert.equal(new Set(ticks.map((tick) => tick.label)).size, ticks.length, `${values}`);
  }
  assert.deepEqual(wordAxis(["b", "a", "b"], 5).ticks, [{ share: 0.25, label: "a" }, { share: 0.75, label: "b" }]);
});

test("an axis is broken above 0 only if the values lie far from it", () => {
  const far = brokenAxis([96, 99], 4);
  assert.deepEqual(far.ticks.map((tick) => tick.label), ["0", "96", "97", "98", "99"]);
  assert.ok(far.share(["", 0]) < far.breakAt && far.breakAt < far.share(["", 96]));
  assert.ok(far.share(["", 99]) - far.share(["", 96]) > 0.7);
  const near = brokenAxis([10, 100], 4);
  assert.equal(near.breakAt, undefined);
  assert.deepEqual(near.ticks.map((tick) => tick.label), ["0", "20", "40", "60", "80", "100"]);
});
