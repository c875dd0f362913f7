"""Tunes the solver in examples/tour with Optuna. Each trial is one run over ten seeds.

Install Optuna with pip, and then run: python3 examples/tune_with_optuna.py
"""

from pathlib import Path

import optuna

from gridwright import runs

PROBLEM = Path(__file__).parent / "tour" / "tour.toml"


def objective(trial: optuna.Trial) -> float:
    # The solver reads each parameter from an environment variable.
    env = {"PASSES": trial.suggest_int("PASSES", 0, 8)}
    return runs.run(PROBLEM, seeds="1-10", env=env, scratch=True).value


# A higher value is always better, even for a problem whose score is minimised.
study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
study.optimize(objective, n_trials=6)
print(study.best_params)
