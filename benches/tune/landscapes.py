"""Made-up solvers whose best setting is known.

A case scores size * (1 - loss + noise), where the size depends only on the seed and varies far
more than the loss does. The lowest loss is 0. The formulas are valid in both Python and awk, so
that Optuna and Gridwright tune the same function. They may use Z, which runs from 0 on the
smallest input to 1 on the largest.
"""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

Setting = dict[str, float]
# The values of an input's N, which follows its seed. All are equally likely.
SIZES = range(60, 420)

FUNCTIONS = {
    "sq": lambda x: x * x,
    "above": lambda x, limit: float(x > limit),
    "differs": lambda x, y: float(x != y),
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
}
AWK_FUNCTIONS = """
function sq(x) { return x * x }
function above(x, limit) { return x > limit }
function differs(x, y) { return x != y }
function draw(x) { return (sin(12.9898 * x) + 1) * 43758.5453 % 1 }
"""


@dataclass(frozen=True)
class Landscape:
    name: str
    parameters: dict[str, str]
    loss: str
    crash_chance: str = "0.0"
    noise: float = 0.02
    # Some seeds gain this much and others lose it, so each seed has its own best setting.
    tilt: str = "0.0"
    # The largest input scores 1 + growth times as much as the smallest.
    growth: float = 0.0

    @cached_property
    def formulas(self) -> CodeType:
        return compile(f"({self.loss}, {self.crash_chance}, {self.tilt})", self.name, "eval")

    def evaluate(self, setting: Setting) -> tuple[float, float, float]:
        """Returns the loss, the chance of a crash and the tilt."""
        loss, chance, tilt = eval(self.formulas, {**FUNCTIONS, **setting})
        return loss, min(chance, 1.0), tilt

    def score(self, setting: Setting, seed: int, rng: random.Random) -> float:
        loss, chance, tilt = self.evaluate(setting)
        if rng.random() < chance:
            return 0.0
        taste = 2 * (seed * 0.4142135624 % 1) - 1
        scale = size(seed) * (1 + self.growth * setting.get("Z", 0.0))
        return scale * (1 - loss + taste * tilt + rng.gauss(0, self.noise))

    def awk_program(self, salt: int = 0) -> str:
        """Returns the same solver in awk. Its noise is a hash of the seed and the setting."""
        reads = "".join(
            f'{name} = "{name}" in ENVIRON ? ENVIRON["{name}"] + 0 : 1; mix = draw(mix + {name});'
            for name in self.parameters
        )
        return f"""{AWK_FUNCTIONS} {{
            Z = ($2 - {SIZES[0]}) / {SIZES[-1] - SIZES[0]}
            mix = draw($1 + {salt} / 1000); {reads}
            if (draw(mix + 1) < {self.crash_chance}) exit 1
            normal = sqrt(-2 * log(1 - draw(mix + 2))) * cos(6.283185307 * draw(mix + 3))
            taste = 2 * ($1 * 0.4142135624 % 1) - 1
            share = 1 - ({self.loss}) + taste * ({self.tilt}) + {self.noise} * normal
            share *= 1 + {self.growth} * Z
            printf "Score = %.3f\\n", 1e6 * exp(2 * ($1 * 0.6180339887 % 1)) * share
        }}"""

    def regret(self, setting: Setting) -> float:
        """Returns the expected score's distance from the optimum, in percent."""
        loss, chance, _ = self.evaluate(setting)
        return 100 * (1 - (1 - loss) * (1 - chance))


def size(seed: int) -> float:
    return 1e6 * math.exp(2 * (seed * 0.6180339887 % 1))


def reals(count: int) -> dict[str, str]:
    return {f"X{index}": "0.0..1.0" for index in range(count)}


def bowl(count: int, depth: float) -> str:
    centres = [0.3, 0.72, 0.18, 0.6, 0.85, 0.4, 0.25, 0.66, 0.5, 0.78, 0.35, 0.12]
    weights = [1.0, 0.6, 1.4, 0.4]
    return " + ".join(
        f"{depth * weights[index % 4]:.3f} * sq(X{index} - {centres[index]})"
        for index in range(count)
    )


LANDSCAPES = [
    Landscape("bowl-2", reals(2), bowl(2, 0.15)),
    Landscape("bowl-12", reals(12), bowl(12, 0.06)),
    Landscape(
        "ridge-4",
        reals(4),
        "0.3 * sq(X1 - 0.15 - 0.8 * sq(X0)) + 0.04 * sq(X0 - 0.75)"
        " + 0.2 * sq(X2 + X3 - 0.9) + 0.02 * sq(X2 - X3 - 0.4)",
    ),
    Landscape(
        "cliff-3",
        reals(3),
        "0.05 * (0.7 - X0) + 0.25 * above(X0, 0.7) + 0.1 * sq(X1 - 0.3) + 0.1 * sq(X2 - 0.6)",
    ),
    Landscape(
        "slanted-cliff-4",
        reals(4),
        "0.04 * (1.1 - X0 - X1) + 0.1 * above(X0 + X1, 1.1) + 0.06 * sq(X0 - X1 + 0.3)"
        " + 0.1 * sq(X2 - 0.75) + 0.05 * sq(X3 - 0.3)",
    ),
    Landscape(
        "crash-5",
        reals(5),
        "0.03 * (1.2 - X0 - X1) + 0.05 * sq(X0 - X1 - 0.2)"
        " + 0.1 * sq(X2 - 0.3) + 0.1 * sq(X3 - 0.7) + 0.05 * sq(X4 - 0.5)",
        crash_chance="above(X0 + X1, 1.2) + above(0.1, X2)",
    ),
    Landscape(
        "timeouts-4",
        reals(4),
        "0.04 * (0.6 - X3) + " + bowl(3, 0.1),
        crash_chance="0.5 * above(X3, 0.6) * (X3 - 0.6)",
    ),
    Landscape("idle-10", reals(10), bowl(3, 0.12)),
    Landscape(
        "mixed-6",
        {
            "HEAT": "1e0..1e6:log",
            "WIDTH": "1..50",
            "MODE": "0,1,2,3",
            "ORDER": "0,1,2",
            **reals(2),
        },
        "0.05 * (1.0 - exp(-sq(log(HEAT) - 9.0) / 14.0)) + 0.012 * sq(log(WIDTH / 12.0))"
        " + 0.012 * differs(MODE, 2.0) + 0.006 * differs(ORDER, 1.0)"
        " + 0.08 * sq(X0 - 0.2 - 0.2 * MODE) + 0.05 * sq(X1 - 0.4)",
    ),
    Landscape(
        "two-peaks-3",
        reals(3),
        "0.06 * (1.0 - exp(-(sq(X0 - 0.8) + sq(X1 - 0.25)) / 0.04))"
        " * (1.0 - 0.7 * exp(-(sq(X0 - 0.3) + sq(X1 - 0.7)) / 0.12)) + 0.05 * sq(X2 - 0.4)",
    ),
    Landscape(
        "quiet-6",
        reals(6),
        "0.08 * sqrt(sq(X4 - 0.37)) + 0.1 * sq(X5 - X0) + " + bowl(4, 0.15),
        noise=0.001,
    ),
    Landscape("tastes-4", reals(4), bowl(4, 0.1), noise=0.005, tilt="0.08 * (X0 - X1 + X2)"),
    # The search was developed on the landscapes above, and not on those below.
    Landscape(
        "choices-6",
        {**{f"C{index}": "0,1,2,3" for index in range(5)}, "STEPS": "1..8"},
        "0.01 * differs(C0, 3.0) + 0.006 * differs(C1, 0.0) + 0.008 * differs(C2, C0)"
        " + 0.003 * differs(C3, 1.0) + 0.002 * sq(C4 - 2.0) + 0.001 * sq(STEPS - 6.0)",
    ),
    Landscape(
        "plateau-4",
        reals(4),
        "0.05 - 0.05 * exp(-(sq(X0 - 0.2) + sq(X1 - 0.75) + sq(X2 - 0.85) + sq(X3 - 0.35)) / 0.12)",
    ),
    Landscape(
        "valley-8",
        reals(8),
        "0.03 * sq(X0 - 0.1) + "
        + " + ".join(f"0.12 * sq(X{index + 1} - X{index} - 0.11)" for index in range(7)),
    ),
    Landscape(
        "skewed-7",
        reals(7),
        " + ".join(
            f"0.004 * (exp(5.0 * (X{index} - {centre})) - 5.0 * (X{index} - {centre}) - 1.0)"
            for index, centre in enumerate([0.95, 0.3, 1.0, 0.55, 0.8, 0.4, 0.7])
        ),
        noise=0.04,
    ),
    Landscape(
        "island-4",
        reals(4),
        bowl(4, 0.15),
        crash_chance="above(sq(X0 - 0.4) + sq(X1 - 0.55) + sq(X2 - 0.35), 0.16)",
    ),
]

# The search by size was developed on other landscapes than these.
BY_SIZE = [
    Landscape("smooth-2", reals(2), "0.15 * sq(X0 - 0.15 - 0.7 * Z) + 0.1 * sq(X1 - 0.4)"),
    Landscape(
        "smooth-6",
        reals(6),
        "0.12 * sq(X4 - 0.9 + 0.75 * sqrt(Z)) + 0.1 * sq(X5 - 0.2 - 0.6 * sq(Z)) + "
        + bowl(4, 0.08),
        growth=4.0,
    ),
    Landscape(
        "smooth-ridge-4",
        reals(4),
        "0.2 * sq(X0 + X1 - 0.6 - 0.8 * Z) + 0.03 * sq(X0 - X1)"
        " + 0.1 * sq(X2 - 0.8 + 2.4 * Z * (1.0 - Z)) + 0.06 * sq(X3 - 0.7)",
    ),
    Landscape(
        "smooth-timeouts-3",
        reals(3),
        "0.06 * (0.9 - 0.6 * Z - X2) + " + bowl(2, 0.1),
        crash_chance="above(X2, 0.9 - 0.6 * Z)",
    ),
    Landscape(
        "curved-timeouts-3",
        {"WIDTH": "1..200:log", **reals(2)},
        "0.01 * log(120.0 / (1.0 + 9.0 * Z) / WIDTH) + " + bowl(2, 0.1),
        crash_chance="above(WIDTH * (1.0 + 9.0 * Z), 120.0)",
    ),
    Landscape(
        "step-3",
        reals(3),
        "0.15 * sq(X2 - 0.25 - 0.5 * above(Z, 0.45)) + " + bowl(2, 0.1),
    ),
    Landscape(
        "step-choice-5",
        {"MODE": "0,1,2", "WIDTH": "1..50", **reals(3)},
        "0.025 * differs(MODE, 2.0 * above(Z, 0.7))"
        " + 0.012 * sq(log(WIDTH / (24.0 - 18.0 * above(Z, 0.7)))) + " + bowl(3, 0.08),
    ),
    # Its steps lie just where Optuna's ranges meet.
    Landscape(
        "step-thirds-4",
        reals(4),
        "0.12 * sq(X2 - 0.2 - 0.55 * above(Z, 0.333)) + 0.12 * sq(X3 - 0.8 + 0.5 * above(Z, 0.667))"
        " + " + bowl(2, 0.1),
    ),
    Landscape("still-3", reals(3), bowl(3, 0.12)),
    # Larger inputs are more sensitive, but have the same optimum.
    Landscape("still-8", reals(8), f"(0.4 + 1.2 * Z) * ({bowl(8, 0.08)})", growth=4.0),
]
