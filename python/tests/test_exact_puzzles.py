"""Roses and Centipedes, against the statements' samples and the command."""

import json
from pathlib import Path
from types import ModuleType

import pytest
from conftest import PROJECT, Command

from gridwright import centipedes, roses


def test_the_samples_get_the_statements_answers() -> None:
    gardens = roses.read(PROJECT / "samples/roses/statement.in")
    answer = (PROJECT / "samples/roses/statement.out").read_text()
    assert "".join(f"{roses.solve(garden)}\n" for garden in gardens) == answer
    assert roses.check(gardens, answer, strict=True)

    sets = centipedes.read(PROJECT / "samples/centipedes/statement.in")
    answer = (PROJECT / "samples/centipedes/statement.out").read_text()
    assert "".join(str(centipedes.solve(one)) for one in sets) == answer
    assert centipedes.check(sets, answer, strict=True)


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        (roses, {}),
        (roses, {"cases": 2, "size": 9, "style": "maze", "density": 0.9}),
        (centipedes, {}),
        (centipedes, {"cases": 2, "size": 50, "style": "crowded", "density": 0.1, "count": 7}),
    ],
)
def test_generate_matches_the_command(command: Command, puzzle: ModuleType, options: dict) -> None:
    flags = [f"--{name}={value}" for name, value in options.items()]
    printed = command("gen", puzzle.__name__.split(".")[1], "--seed", 3, *flags).stdout
    end = "0\n" if puzzle is roses else ""
    assert "".join(map(str, puzzle.generate(3, **options))) + end == printed


def test_a_route_tramples_what_a_plain_walk_counts() -> None:
    for garden in [*roses.generate(1), *roses.generate(1, cases=1, size=151)]:
        route, half = roses.solve(garden), garden.side // 2
        place, visited = 0j, set()
        for letter in route.steps:
            place += {"U": -1j, "D": 1j, "L": -1, "R": 1}[letter]
            visited.add(place)
        turned = [[place * 1j**turns for place in visited] for turns in range(4)]
        counts = tuple(
            sum(garden.is_rose(half + int(at.imag), half + int(at.real)) for at in places)
            for places in turned
        )
        assert counts == route.by_facing == garden.walk(route.steps)
        assert max(counts) == route.trampled == route.lower_bound


@pytest.mark.parametrize("limit", ["time", "memory"])
def test_an_unproven_search_names_its_limit_and_keeps_its_route(limit: str) -> None:
    garden = roses.Garden([[row < 50] * 101 for row in range(101)])
    with pytest.raises(roses.Unproven, match=f"out of {limit}") as caught:
        roses.solve(garden, **{limit: 0})
    route = caught.value.best_route
    assert caught.value.ran_out_of == limit
    assert route.lower_bound < route.trampled == max(garden.walk(route.steps))
    assert "Not proven" in route.svg()


def test_roses_check_takes_counts_and_routes() -> None:
    gardens = roses.generate(1, cases=3)
    routes = [roses.solve(garden) for garden in gardens]
    counts = [route.trampled for route in routes]
    assert roses.check(gardens, routes) and roses.check(gardens, counts)
    assert roses.check(gardens[0], routes[0]) and roses.check(gardens[0], counts[0])
    counts[1] += 1
    assert roses.check(gardens, counts).message.startswith("Wrong answer: case 2")
    assert roses.check(gardens, counts[:1]).verdict == "malformed"


def test_an_outcome_matches_the_commands_json(command: Command) -> None:
    sets = centipedes.generate(2, size=12, style="meetings")
    Path("sets").write_text("".join(map(str, sets)))
    assert centipedes.read(Path("sets"), size=12) == sets
    lines = command("solve", "centipedes", "sets", "--size", 12, "--json").stdout.splitlines()
    for outcome, line in zip(map(centipedes.solve, sets), lines, strict=True):
        expected = json.loads(line)
        sites = [site._asdict() | {"centipedes": list(site.centipedes)} for site in outcome.sites]
        assert sites == expected["sites"]
        assert (outcome.fell_off, outcome.rounds) == (expected["fell_off"], expected["rounds"])


def test_centipedes_check_judges_on_the_sets_own_board() -> None:
    meeting = centipedes.Set([("R", 1, 0, 0), ("L", 1, 2, 0)], size=3)
    missing = centipedes.Set([("R", 1, 0, 0), ("L", 1, 2, 1)], size=3)
    assert meeting.centipedes[1] == centipedes.Centipede("L", length=1, x=2, y=0)
    assert centipedes.check(meeting, centipedes.solve(meeting))
    assert centipedes.check([meeting, missing], map(centipedes.solve, [meeting, missing]))
    assert centipedes.check(meeting, centipedes.solve(missing)).verdict == "wrong"
