// The tables' filters, orders and axes, which need no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { figureAxis, numberAxis, wordAxis } from "../report/axis.js";
import { FAILED, filterRows, readOrder, sortRows } from "../report/rows.js";

const { columns, filters, orders } = JSON.parse(readFileSync(new URL("../../tests/fixtures/filters.json", import.meta.url)));
const names = (rows) => rows.map((row) => columns[0].texts[row]).join(" ");

test("a filter keeps the rows that the server keeps", () => {
  for (const [filter, expected] of Object.entries(filters)) {
    if (expected === null) assert.throws(() => filterRows(columns, filter), RangeError, filter);
    else assert.equal(names(filterRows(columns, filter)), expected, filter);
  }
});

test("rows come in the order in which the server walks them", () => {
  for (const [sort, expected] of Object.entries(orders)) assert.equal(names(sortRows([0, 1, 2, 3], readOrder(columns, sort))), expected, sort);
});

test("an axis holds its values and tells its ticks apart, at any magnitude", () => {
  for (const values of [[0], [7], [1, 2], [-3, 0.5], [96.001, 96.004], [1e-9, 3e-9], [1e12, 1e12 + 50], [0, 1e15]]) {
    const { share, ticks } = numberAxis(values, 4);
    assert.ok(values.every((value) => share(value) > 0 && share(value) < 1), `${values}`);
    assert.ok(ticks.length >= 1 && ticks.length <= 7, `${values}`);
    assert.equal(new Set(ticks.map((tick) => tick.label)).size, ticks.length, `${values}`);
  }
  assert.deepEqual(wordAxis(new Map([[3, "b"], [2, "a"]]), 5).ticks, [{ share: 0.25, label: "a" }, { share: 0.75, label: "b" }]);
});

test("failures stand apart at their own end of an axis, and leave most of it to the values", () => {
  const { ticks, share, breaks } = figureAxis([96, FAILED, 99], 4);
  assert.deepEqual(ticks.map((tick) => tick.label), ["96", "97", "98", "99", "failed"]);
  assert.ok(share(99) < breaks[0] && breaks[0] < share(FAILED));
  assert.ok(share(99) - share(96) > 0.7);
  assert.deepEqual(figureAxis([-FAILED], 4).ticks, [{ share: 0, label: "failed" }]);
  assert.deepEqual(figureAxis([0, 3e6], 4).ticks.map((tick) => tick.label), ["0", "1M", "2M", "3M"]);
});
