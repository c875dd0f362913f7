"""Tuning by the size of the input: one `tune --by` beside Optuna on each third of the sizes."""

import random
import subprocess
from collections.abc import Callable
from functools import cache
from statistics import fmean

import optuna_tpe
from landscapes import SIZES, Landscape, Setting

# Each range of sizes, with its setting.
Groups = list[tuple[range, Setting]]
# The score of a setting, given a seed and a size.
Score = Callable[[Setting, int, int], float]

THIRDS = [SIZES[third * len(SIZES) // 3 : (third + 1) * len(SIZES) // 3] for third in range(3)]
GOLDEN = 0.7548776662
PROBLEM = f"""objective = "max"
scoring = "absolute"
parameters = ["_", "N"]
generate = ["awk", "BEGIN {{ s = ARGV[1]; print s, {SIZES[0]} + int({len(SIZES)} * (s * {GOLDEN} % 1)) }}", "{{seed}}"]
score = ["cat", "{{output}}"]
"""  # noqa: E501


def size_of(seed: int, sizes: range = SIZES) -> int:
    return sizes[int(len(sizes) * (seed * GOLDEN % 1))]


def setting_at(groups: Groups, size: int) -> Setting:
    """As in the code that `tune` prints, the outer ranges have no end."""
    return next((setting for sizes, setting in groups if size < sizes.stop), groups[-1][1])


def with_size(setting: Setting, size: int) -> Setting:
    return {**setting, "Z": (size - SIZES[0]) / (SIZES[-1] - SIZES[0])}


def optuna_on_thirds(
    parameters: dict[str, str], score: Score, method: str, cases: int, repeat: int
) -> dict[int, Groups]:
    """Returns the choices after half and all the cases, which the thirds share equally."""
    budgets = cases // 6, cases // 3

    def study(third: int) -> dict[int, Setting]:
        def on_third(setting: Setting, seed: int) -> float:
            return score(setting, seed, size_of(seed, THIRDS[third]))

        return optuna_tpe.tune(parameters, on_third, method, budgets, 3 * repeat + third)

    found = [study(third) for third in range(3)]
    return {3 * each: [(THIRDS[at], found[at][each]) for at in range(3)] for each in budgets}


def simulated(landscape: Landscape, repeat: int) -> Score:
    rng = random.Random(repeat)
    return lambda setting, seed, size: landscape.score(with_size(setting, size), seed, rng)


def regret(landscape: Landscape, groups: Groups) -> float:
    """Returns how far the total score lies below that of the best setting for every size."""
    settings = [with_size(setting_at(groups, size), size) for size in SIZES]
    weights = [1 + landscape.growth * setting["Z"] for setting in settings]
    return fmean(map(landscape.regret, settings), weights)


def anneal(setting: Setting, seed: int, size: int) -> float:
    environment = {name: f"{value:.9g}" for name, value in setting.items()}
    output = subprocess.check_output(["./annealer"], input=b"%d %d" % (seed, size), env=environment)
    return float(output.split()[-1])


@cache
def anneal_once(items: tuple[tuple[str, float], ...], size: int) -> float:
    return anneal(dict(items), 20_000_000 + size, size)


def true_score(groups: Groups) -> float:
    """Returns the annealer's mean score on one unseen input of each size."""
    return fmean(anneal_once(tuple(setting_at(groups, size).items()), size) for size in SIZES)
