import json
import math
import subprocess
import sys
import time

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from lemmacheck.proofs_checks.kernel import z3_implies
from lemmacheck.proofs_checks.kernel.polynomials.positivstellensatz import check
from lemmacheck.proofs_checks.provers.narration.certificates import describe
from lemmacheck.proofs_checks.provers.polynomial.levels import find


def test_true_goals_get_a_certificate_that_replays(implication):
    certificate = find(*implication, effort=2, deadline=math.inf)
    assert certificate
    check(*implication, json.loads(json.dumps(certificate)))


def test_a_taylor_polynomial_of_high_degree():
    (x,) = fmpq_mpoly_ctx.get(("x",), "lex").gens()
    taylor = sum(x**k / math.factorial(k) for k in range(31))  # even order, so it has no real root
    certificate = find([], (taylor, ">"), effort=0, deadline=math.inf)
    check([], (taylor, ">"), certificate)
    assert find([], (taylor - fmpq(1, 100), ">"), effort=1, deadline=math.inf) is None


NEAR_MISSES = [
    "| (a+b+c)^2 <= 2*(a^2+b^2+c^2)",
    "p >= 0; p <= 1 | p*(1-p)*(1-3*p+3*p^2) < 1/12",
    "p >= 0; p <= 1 | p*(1-p)*(1-3*p+3*p^2) <= 1/12 - 1/10^30",
    "x >= 0; y >= 0 | x^4 + y^4 + 1/8 >= x*y + 1/10^30",
    "s^2 == x | s >= 0",
    "| x^2 != 2",
    "x >= 1; x <= 1 | -1 >= 0",
]


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_false_goals_get_no_certificate(read, text):
    assert find(*read(text), effort=1, deadline=math.inf) is None
    assert z3_implies(*read(text), math.inf) is False


@pytest.mark.parametrize(
    "text",
    ["x > 0; y > x | y > 0", "x^2 < 0 | -1 >= 0", "y^2 < -1 | x > 0", "x == 1/3 | 3*x == 1"],
)
def test_the_solver_confirms_true_goals(read, text):
    assert z3_implies(*read(text), math.inf) is True


def test_nothing_is_tried_after_the_deadline(read):
    implication = read("| x^2 >= 0")
    assert find(*implication, effort=2, deadline=time.monotonic() - 1) is None
    assert z3_implies(*implication, time.monotonic() - 1) is None


def test_a_ring_without_variables():
    ring = fmpq_mpoly_ctx.get((), "lex")
    true, false = (ring.constant(1), ">"), (ring.constant(-1), ">=")
    for facts, goal in [([], true), ([false], false)]:
        check(facts, goal, find(facts, goal, effort=0, deadline=math.inf))
    assert find([true], false, effort=2, deadline=math.inf) is None


def test_earlier_searches_do_not_change_a_certificate(read):
    text = "m > 0; m <= s; s <= L; h > 0; h*(m+L) <= 2 | h*(m+s) <= 2"
    first = find(*read(text), effort=0, deadline=math.inf)
    find(*read(text.replace("s) <= 2", "s) <= 1")), effort=2, deadline=math.inf)
    assert first == find(*read(text), effort=0, deadline=math.inf) is not None


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("| a^2 + b^2 >= 2*a*b", "it equals (a - b)^2"),
        ("c > 0; p < 1 | 2*c > 2*c*p", "it equals 2*c*(1 - p)"),
        ("| x^4 - x + 1 > 0", "by Sturm's theorem"),
        ("x > 0; y > 0 | x^2 + y > 0", "no coefficient is negative"),
    ],
)
def test_descriptions(read, text, line):
    facts, goal = read(text)
    certificate = find(facts, goal, effort=0, deadline=math.inf)
    assert describe(certificate, facts, goal, goal[0].context().names()) == line


def test_low_effort_loads_no_solver():
    script = """
import math, sys, flint
from lemmacheck.proofs_checks.provers.polynomial import levels
a, b, c = flint.fmpq_mpoly_ctx.get(("x", 3), "lex").gens()
vasc = (a*a + b*b + c*c)**2 - 3*(a**3*b + b**3*c + c**3*a), ">="
levels.find([], vasc, effort=1, deadline=math.inf)
print(sorted({"numpy", "scipy", "clarabel", "z3", "sympy"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
