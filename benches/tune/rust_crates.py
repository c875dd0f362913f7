"""The optimisers of several Rust crates, each alone. `crates/` has the program that runs them."""

import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, mode

from landscapes import Setting


@dataclass(frozen=True)
class Setup:
    # CMA-ES compares only within a generation, so each generation runs on one new seed.
    generation: int | None = None
    # The other methods compare all their trials, so all run on the same seeds.
    seeds: int = 1


SETUPS = {
    "basin": Setup(generation=41),  # It also tries the generation's mean.
    "cmaes": Setup(generation=40),
    "tpe": Setup(seeds=10),
    "optimizer-tpe": Setup(seeds=10),
    "optimizer-gp": Setup(seeds=20),
}


def value(spec: str, coordinate: float) -> float:
    """Mirrors the coordinate into 0..1, and returns the value that lies there."""
    fraction = 1 - abs(coordinate % 2 - 1)
    if "," in spec:
        choices = spec.split(",")
        return float(choices[min(int(fraction * len(choices)), len(choices) - 1)])
    ends = spec.removesuffix(":log").split("..")
    low, high = map(float, ends)
    is_log = spec.endswith(":log")
    real = float(low * (high / low) ** fraction if is_log else low + (high - low) * fraction)
    return round(real) if ends[0].isdigit() else real


def average(spec: str, coordinates: list[float]) -> float:
    if "," in spec:
        return mode(value(spec, at) for at in coordinates)
    return value(spec, fmean(1 - abs(at % 2 - 1) for at in coordinates))


def tune(
    parameters: dict[str, str],
    score: Callable[[Setting, int], float],
    method: str,
    budget: int,
    repeat: int,
) -> Setting:
    """Returns the average of CMA-ES's later points, or of another method's five best."""
    setup = SETUPS[method]
    first_seed = random.Random(repeat).randrange(101, 1_000_000)
    command = ["./crates", method, str(len(parameters)), str(repeat)]
    tried: list[tuple[float, list[float]]] = []
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as child:
        assert child.stdin and child.stdout
        point = json.loads(child.stdout.readline())
        for trial in range(budget // setup.seeds):
            pairs = zip(parameters.items(), point, strict=True)
            setting = {name: value(spec, at) for (name, spec), at in pairs}
            start = first_seed + (trial // setup.generation if setup.generation else 0)
            cost = -fmean(score(setting, start + step) for step in range(setup.seeds))
            tried.append((cost, point))
            print(cost, file=child.stdin)
            point = json.loads(child.stdout.readline())
    kept = tried[len(tried) // 2 :] if setup.generation else sorted(tried)[:5]
    return {
        name: average(spec, [point[axis] for _, point in kept])
        for axis, (name, spec) in enumerate(parameters.items())
    }
