"""Measures `gridwright tune` beside Optuna and several Rust crates. Run it through tune.sh."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import by_size
import optuna_tpe
import rust_crates
from landscapes import BY_SIZE, LANDSCAPES, Landscape, Setting, bowl, reals

OURS = "Gridwright"
PROBLEM = 'objective = "max"\ngenerate = ["echo", "{seed}"]\nscore = ["cat", "{output}"]\n'
ANNEALER = {
    "START_HEAT": "1e0..1e4:log",
    "END_HEAT": "1e-2..1e2:log",
    "NEIGHBOURS": "1..50",
    "FAR_SHARE": "0.0..1.0",
    "LINEAR": "0,1",
}
# For each method and number of cases, each repeat's distance from the optimum, in percent.
Results = dict[tuple[str, int], list[float]]


def gridwright(
    parameters: dict[str, str], solver: list[str], runs: list[list[str]], problem: str = PROBLEM
) -> list[Any]:
    """Runs `tune` on one folder once for each list of flags, and returns what each run printed."""
    specs = [f"{name}={spec}" for name, spec in parameters.items()]
    command = ["gridwright", "tune", "problem.toml", "--param", *specs, "--out", "run", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problem.toml").write_text(problem)
        done = [
            subprocess.run([*command, *flags, "--", *solver], cwd=folder, capture_output=True)
            for flags in runs
        ]
    for run in done:
        if run.returncode:
            sys.exit(run.stderr.decode())
    return [json.loads(run.stdout) for run in done]


def tune(
    parameters: dict[str, str],
    solver: list[str],
    score: Callable[[Setting, int], float],
    method: str,
    cases: int,
    repeat: int,
) -> dict[int, Setting]:
    """Returns the choices after half and all the cases. `solver` and `score` are one solver."""
    budgets = cases // 2, cases
    if method in optuna_tpe.SETUPS:
        return optuna_tpe.tune(parameters, score, method, budgets, repeat)
    if method in rust_crates.SETUPS:
        return {cases: rust_crates.tune(parameters, score, method, cases, repeat)}
    # Our budgets include the final check. The full run extends the half, so it pays for two.
    flags = [["--budget", str(budget), "--seed", str(repeat), "-j1"] for budget in budgets]
    return {
        budget: {name: float(value) for name, value in printed["best"].items()}
        for budget, printed in zip(budgets, gridwright(parameters, solver, flags), strict=True)
    }


def simulate(landscape: Landscape, method: str, cases: int, repeat: int) -> dict[int, float]:
    score = partial(landscape.score, rng=random.Random(repeat))
    solver = ["awk", landscape.awk_program(salt=repeat)]
    found = tune(landscape.parameters, solver, score, method, cases, repeat)
    return {budget: landscape.regret(setting) for budget, setting in found.items()}


def anneal(setting: Setting, seed: int) -> float:
    environment = {name: f"{value:.9g}" for name, value in setting.items()}
    output = subprocess.check_output(["./annealer"], input=b"%d\n" % seed, env=environment)
    return float(output.split()[-1])


@cache
def true_score(items: tuple[tuple[str, float], ...]) -> float:
    return fmean(anneal(dict(items), seed) for seed in range(20_000_000, 20_000_400))


def tune_annealer(method: str, cases: int, repeat: int) -> dict[int, float]:
    found = tune(ANNEALER, [str(Path("annealer").resolve())], anneal, method, cases, repeat)
    return {budget: true_score(tuple(setting.items())) for budget, setting in found.items()}


class Record:
    """Keeps each finished repeat in a file, so that a long benchmark can be resumed."""

    def __init__(self, path: Path, cases: int, repeats: int) -> None:
        self.path, self.cases, self.repeats = path, cases, repeats
        lines = path.read_text().splitlines() if path.exists() else []
        self.known = {tuple(row[:-1]): row[-1] for row in map(json.loads, lines)}

    def results(
        self, name: str, methods: list[str], measure: Callable[[str, int, int], dict[int, float]]
    ) -> Results:
        results: Results = {}
        for repeat in range(self.repeats):
            for method in methods:
                key = name, method, self.cases, repeat
                found = self.known.get(key)
                if found is None:
                    found = measure(method, self.cases, repeat)
                    with self.path.open("a") as file:
                        print(json.dumps([*key, found]), file=file)
                for budget, value in found.items():
                    results.setdefault((method, int(budget)), []).append(value)
        return results


def print_table(rows: dict[str, Results]) -> None:
    """Prints each mean with its standard error, and each column's mean."""
    columns = list(next(iter(rows.values())))
    print("% from the optimum", *(f"{method}, {cases}" for method, cases in columns), sep=" | ")
    for name, row in rows.items():
        cells = (f"{fmean(it):.3f} ± {stdev(it) / len(it) ** 0.5:.3f}" for it in row.values())
        print(name, *cells, sep=" | ")
    means = (fmean(fmean(row[column]) for row in rows.values()) for column in columns)
    print("mean", *(f"{mean:.3f}" for mean in means), sep=" | ", flush=True)


def compare_on_landscapes(record: Record, rivals: list[str]) -> None:
    methods = [OURS, *rivals]
    print_table(
        {it.name: record.results(it.name, methods, partial(simulate, it)) for it in LANDSCAPES}
    )


def print_regrets(
    record: Record, name: str, measure: Callable[[str, int, int], dict[int, float]]
) -> None:
    """A real solver's optimum is taken to be the best result that any run found."""
    scores = record.results(name, [OURS, *optuna_tpe.SETUPS], measure)
    best = max(map(max, scores.values()))
    regrets = {key: [100 * (1 - score / best) for score in scores[key]] for key in scores}
    print_table({name: regrets})


def false_gains(record: Record) -> None:
    runs, gains = 40 * record.repeats, 0
    for repeat in range(runs):
        solver = ["awk", Landscape("flat", reals(3), "0.0").awk_program(salt=repeat)]
        flags = ["--budget", "150", "--seed", str(repeat), "-j1"]
        gains += gridwright(reals(3), solver, [flags])[0]["check"]["outcome"] == "better"
    print(f"Where the parameters do nothing, {gains} of {runs} runs claimed a gain.")


def tune_by_size(
    parameters: dict[str, str], solver: list[str], cases: int, repeat: int
) -> by_size.Groups:
    seeds = f"{101 + 100_000 * repeat}-{100_000 * (repeat + 1)}"
    flags = ["--by", "N", "--budget", str(cases), "--seeds", seeds, "--seed", str(repeat), "-j1"]
    [printed] = gridwright(parameters, solver, [flags], by_size.PROBLEM)
    return [
        (range(it["from"], it["to"] + 1), {name: float(it["best"][name]) for name in parameters})
        for it in printed["groups"]
    ]


def on_sizes(
    parameters: dict[str, str],
    solver: list[str],
    score: by_size.Score,
    method: str,
    cases: int,
    repeat: int,
) -> dict[int, by_size.Groups]:
    """Optuna gets `cases` for each third of the sizes, and `tune` gets half as many in all."""
    if method == OURS:
        return {3 * cases // 2: tune_by_size(parameters, solver, 3 * cases // 2, repeat)}
    return by_size.optuna_on_thirds(parameters, score, method, 3 * cases, repeat)


def landscapes_by_size(record: Record) -> None:
    def measure(landscape: Landscape, method: str, cases: int, repeat: int) -> dict[int, float]:
        solver = ["awk", landscape.awk_program(salt=repeat)]
        score = by_size.simulated(landscape, repeat)
        found = on_sizes(landscape.parameters, solver, score, method, cases, repeat)
        return {budget: by_size.regret(landscape, groups) for budget, groups in found.items()}

    methods = [OURS, *optuna_tpe.SETUPS]
    print_table({it.name: record.results(it.name, methods, partial(measure, it)) for it in BY_SIZE})


def annealer_by_size(record: Record) -> None:
    def measure(method: str, cases: int, repeat: int) -> dict[int, float]:
        solver = [str(Path("annealer").resolve())]
        found = on_sizes(ANNEALER, solver, by_size.anneal, method, cases, repeat)
        return {budget: by_size.true_score(groups) for budget, groups in found.items()}

    print_regrets(record, "annealer-by-size", measure)


def false_splits(record: Record) -> None:
    runs, splits = 40 * record.repeats, 0
    still = [it for it in BY_SIZE if it.name.startswith("still")]
    for repeat in range(runs):
        landscape = still[repeat % len(still)]
        solver = ["awk", landscape.awk_program(salt=repeat)]
        splits += len(tune_by_size(landscape.parameters, solver, 400, repeat)) > 1
    print(f"Where the best setting does not move, {splits} of {runs} runs advised a split.")


def seconds(command: list[str]) -> tuple[float, float]:
    """Returns the wall time, and the CPU time without child processes. It needs Linux."""
    began = time.monotonic()
    with subprocess.Popen(["gridwright", *command], stdout=subprocess.DEVNULL) as child:
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        wall = time.monotonic() - began
        user, system = Path(f"/proc/{child.pid}/stat").read_text().split()[13:15]
    if child.returncode:
        sys.exit(f"gridwright {command[0]} failed")
    return wall, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def overhead(_: Record) -> None:
    """The solver sleeps, so that many jobs fit on any machine. A plain run is the baseline."""
    landscape = Landscape("bowl-12", reals(12), bowl(12, 0.06))
    solver = ["--", "sh", "-c", 'sleep 0.1; exec awk "$0"', landscape.awk_program()]
    specs = [f"{name}={spec}" for name, spec in landscape.parameters.items()]
    Path("problem.toml").write_text(PROBLEM)
    for cases, jobs in [(2000, 2), (2000, 16), (20_000, 16)]:
        rest = ["problem.toml", f"-j{jobs}", *solver]
        run, run_cpu = seconds(["run", "--scratch", "--seeds", f"1-{cases}", *rest])
        wall, cpu = seconds(["tune", "--param", *specs, "--budget", str(cases), *rest])
        print(
            f"{cases} cases of 100 ms on {jobs} jobs: run {run:.1f} s, tune {wall:.1f} s."
            f" Tuning adds {wall / run - 1:.1%}, and {cpu - run_cpu:.1f} s of CPU time.",
            flush=True,
        )


def main() -> None:
    parts: dict[str, Callable[[Record], None]] = {
        "optuna": partial(compare_on_landscapes, rivals=list(optuna_tpe.SETUPS)),
        "crates": partial(compare_on_landscapes, rivals=list(rust_crates.SETUPS)),
        "annealer": partial(print_regrets, name="annealer", measure=tune_annealer),
        "by-size": landscapes_by_size,
        "annealer-by-size": annealer_by_size,
        "false-splits": false_splits,
        "false-gains": false_gains,
        "overhead": overhead,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--record", type=Path, default=Path("record.jsonl"))
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](Record(arguments.record, arguments.cases, arguments.repeats))


if __name__ == "__main__":
    main()
