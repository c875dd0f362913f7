"""Optuna's multivariate TPE, set up as competitors use it: every trial runs the same seeds."""

import random
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import optuna
from landscapes import Setting

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore")


@dataclass(frozen=True)
class Setup:
    seeds: int
    prunes: bool


SETUPS = {"TPE, 10 seeds": Setup(10, False), "TPE, Wilcoxon, 30 seeds": Setup(30, True)}


def suggest(trial: optuna.Trial, name: str, spec: str) -> float:
    if "," in spec:
        return float(trial.suggest_categorical(name, spec.split(",")))
    low, high = spec.removesuffix(":log").split("..")
    if low.isdigit() and high.isdigit():
        return trial.suggest_int(name, int(low), int(high), log=spec.endswith(":log"))
    return trial.suggest_float(name, float(low), float(high), log=spec.endswith(":log"))


def tune(
    parameters: dict[str, str],
    score: Callable[[Setting, int], float],
    method: str,
    budgets: Sequence[int],
    repeat: int,
) -> dict[int, Setting]:
    """Maximises the score, and returns the best trial's setting after each number of cases."""
    setup, rng = SETUPS[method], random.Random(repeat)
    seeds = rng.sample(range(101, 1_000_000), setup.seeds)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(multivariate=True, seed=repeat),
        pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1),
    )
    cases, best_mean = 0, float("-inf")
    best: Setting = {}
    found: dict[int, Setting] = {}
    best_scores: dict[int, float] = {}
    while cases < max(budgets):
        trial = study.ask()
        setting = {name: suggest(trial, name, spec) for name, spec in parameters.items()}
        scores: dict[int, float] = {}
        for seed in rng.sample(seeds, len(seeds)):
            scores[seed] = score(setting, seed)
            if setup.prunes:
                trial.report(scores[seed], seed)
                if trial.should_prune():
                    break
        cases += len(scores)
        mean = fmean(scores.values())
        if len(scores) < len(seeds):
            # A pruned trial reports an estimate, as Optuna's manual advises. Its plain mean would
            # mostly say which seeds it ran, so it is scaled by the best trial's mean on them.
            same_seeds = fmean(best_scores[seed] for seed in scores)
            mean = min(mean / same_seeds if same_seeds else 0.0, 1 - 1e-9) * best_mean
        elif mean > best_mean:
            best_mean, best = mean, setting
            best_scores = scores
        study.tell(trial, mean)
        found.update(
            {budget: best for budget in budgets if cases >= budget and budget not in found}
        )
    return found
