import math
import random

import pytest

from lemmacheck.proofs_checks.kernel import hypotheses
from lemmacheck.proofs_checks.provers.attempt import Attempt, prove
from lemmacheck.proofs_checks.provers.samples import Samples
from lemmacheck.theory.language.claims import read_claim

NAMES = [f"x{i}" for i in range(10)]


def points(domains, assume):
    claim = read_claim("0 == 0", domains, assume)
    samples = Samples(hypotheses(claim), frozenset(domains))
    return [{name: float(point.values[name]) for name in domains} for point in samples]


def linear_program(seed):
    """Rows with row . (x, 1) >= 0, which a random point meets with a little room."""
    rng = random.Random(seed)
    inside = [rng.randint(-9, 9) for _ in NAMES]
    rows = [[rng.choice([0, 0, 0, 1, -1, 2]) for _ in NAMES] for _ in range(16)]
    return [[*row, 1 - sum(c * x for c, x in zip(row, inside, strict=True))] for row in rows]


def written(row):
    return " + ".join(f"({c})*{x}" for c, x in zip(row, [*NAMES, "1"], strict=True)) + " >= 0"


@pytest.mark.parametrize("seed", range(3))
def test_points_are_found_in_a_narrow_polytope(seed):
    rows = linear_program(seed)
    found = points(dict.fromkeys(NAMES, "real"), [*map(written, rows)])
    assert len({tuple(point.values()) for point in found}) > 10
    for values in ([*point.values(), 1] for point in found):
        assert all(sum(c * x for c, x in zip(row, values, strict=True)) > -1e-9 for row in rows)


@pytest.mark.parametrize("seed", range(3))
def test_a_linear_claim_is_proved_up_to_the_optimum_and_given_up_beyond_it(seed):
    from scipy.optimize import linprog

    rows = linear_program(seed)
    goal = [a + 2 * b + c for a, b, c in zip(*rows[:3], strict=True)][:-1]
    matrix, limits = [[-c for c in row[:-1]] for row in rows], [row[-1] for row in rows]
    least = linprog(goal, matrix, limits, bounds=(None, None)).fun
    holds, fails = (
        read_claim(written([*goal, f"{room - least:.9f}"]), assume=[*map(written, rows)])
        for room in (1e-6, -1e-6)
    )
    assert prove(holds, timeout=60).trusts == []
    assert Attempt(fails).hopeless


def test_points_meet_integer_and_transcendental_facts():
    found = points({"n": "int [1, oo)", "x": "real (0, oo)"}, ["x <= log(1 + n)", "n*x >= 1"])
    assert len(found) > 5
    for n, x in (point.values() for point in found):
        assert n == int(n) and 1 / n - 1e-9 <= x <= math.log(1 + n) + 1e-9


def test_an_equation_in_one_variable_gives_its_zeros():
    (point,) = points({"x": "real [0, 1]"}, ["cos(x) == x"])
    assert math.cos(point["x"]) == pytest.approx(point["x"], abs=1e-14)
