// Starts `gridwright serve` in the tests' folder, and writes records for it to show.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binary, file, folder, tokens } from "./browser.js";

/** Serves a folder, and returns the server's origin, its printed address and a function that stops it. `visit` logs in by itself. */
export async function serve(runs) {
  mkdirSync(join(folder, runs), { recursive: true });
  const server = spawn(binary, ["serve", runs, "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const stop = () => server.kill();
  process.on("exit", stop);
  const [address] = await once(createInterface(server.stdout), "line");
  const { origin, search } = new URL(address);
  tokens.set(origin, search.slice(1));
  return { origin, address, stop };
}

/** Writes a run of Black and White whose cases took these shifts; 0 is a wrong answer. `extra` goes into every record. */
export function recordRun(name, costs, { planned = costs.length, ...manifest } = {}, extra = {}) {
  mkdirSync(join(folder, name, "cases"), { recursive: true });
  const limits = { time_ms: 1000, memory_bytes: 1 << 30, output_bytes: 1 << 26 };
  const cases = { generated: { seeds: `1-${planned}`, recipe: {} } };
  const basics = { format: 1, puzzle: "black-white", command: ["./mine"], threads: 1, solver_sha1: "", cases, size: null, limits, shards: 1 };
  file(`${name}/run.json`, JSON.stringify({ ...basics, ...manifest }));
  const records = costs.map((cost, index) => ({
    index,
    case: `${index + 1}`.padStart(4, "0"),
    size: 20 + ((index * 7) % 80),
    input_sha1: `${index}`.padStart(40, "0"),
    verdict: cost ? "accepted" : "wrong",
    detail: cost ? "" : "two groups are left",
    score: cost ? 100 - cost / 10 : 0,
    cost: cost || null,
    wall_ms: 5 + (index % 90),
    cpu_ms: 4 + (index % 90),
    peak_bytes: 1 << 22,
    variables: { steps: index * 100, kind: index % 2 ? "odd" : "even" },
    ...extra,
  }));
  file(`${name}/results.jsonl`, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

/** The texts of a column, in the table that `table` selects or else in all tables. */
export const column = (page, name, table = "") => page.$$eval(`${table} td[data-column="${name}"]`, (cells) => cells.map((cell) => cell.textContent));
