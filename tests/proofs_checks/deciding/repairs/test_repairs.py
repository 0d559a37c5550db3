import copy
import json
import math
import time
from fractions import Fraction

import pytest

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.deciding.repairs.best import best_constant
from lemmacheck.proofs_checks.deciding.repairs.ranges import add_ranges
from lemmacheck.proofs_checks.deciding.repairs.recheck import (
    at_best,
    best_text,
    check_repairs,
    range_text,
)
from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_claim

UNIT = "real (0, 1)"
SECONDS = 300  # far more than is needed, so that a busy machine changes nothing


def with_ranges(text, domains=None, assume=()):
    claim = read_claim(text, domains, assume)
    result = Result(id="", statement=text, **Hunt(claim).quick(math.inf).fields())
    add_ranges(result, claim, time.monotonic() + SECONDS)
    return claim, result


def with_best(text, domains=None, assume=()):
    claim = read_claim(text, domains, assume)
    best = json.loads(json.dumps(best_constant(claim, "C", timeout=SECONDS)))
    return at_best(claim, best), Result(id="", statement=text, verdict="proved", best=best)


@pytest.mark.parametrize(
    "text, domains, expected",
    [
        ("exp(x) <= 1 + x + x^2", {}, ["real (-oo, 1.7932]"]),
        ("1/(1 - x) <= 1 + 2*x", {"x": "real [0, 1)"}, ["real [0, 1/2]"]),
        ("x^2 <= 2", {}, ["real [-1.4142, 1.4142]"]),
        ("log(1 + x) < x", {"x": "real (-1, oo)"}, ["real (-1, 0)", "real (0, oo)"]),
        ("sqrt(x)^2 == x", {}, ["real [0, oo)"]),
        ("n^2 <= 2^n", {"n": "int [1, oo)"}, ["int [1, 2]", "int [4, oo)"]),
        ("exp(x) <= 0", {}, []),
        ("x <= y", {}, []),
    ],
)
def test_ranges_are_found_and_replay(text, domains, expected):
    claim, result = with_ranges(text, domains)
    assert [stretch["domain"] for stretch in result.holds_on] == expected
    check_repairs(claim, result)


def test_a_range_that_the_scan_gets_wrong_is_not_reported():
    _, result = with_ranges("(5 - x)*((x - 0.613)^2 - 1/10^12) >= 0", {"x": "real [0, 9]"})
    assert result.holds_on == []


def test_an_altered_range_or_worst_violation_is_rejected():
    claim, result = with_ranges("x^2 <= 2")
    wider, misstated, milder = (copy.deepcopy(result) for _ in range(3))
    wider.holds_on[0]["domain"] = "real [-1.4142, 1.4143]"
    wider.holds_on[0]["text"] = range_text(claim, wider.holds_on[0])
    misstated.holds_on[0]["text"] = "x in [-2, 2]"
    milder.worst["witness"] = {"x": "1"}
    for altered in (wider, misstated, milder):
        with pytest.raises(Rejected):
            check_repairs(claim, altered)


PINSKER = "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= C*(p-q)^2"
HOEFFDING = "log(1 - p + p*exp(t)) - p*t <= C*t^2"


@pytest.mark.parametrize(
    "text, domains, assume, direction, closed_form, value",
    [
        (PINSKER, {"p": UNIT, "q": UNIT}, [], "largest", "2", 2),
        (HOEFFDING, {"p": "real [0, 1]"}, [], "smallest", "1/8", 1 / 8),
        ("x*log(x) >= C", {"x": "real (0, oo)"}, [], "largest", "-1/e", -1 / math.e),
        ("exp(x) <= 1 + x + x^2", {}, ["x <= C"], "largest", None, 1.793282132900761),
    ],
)
def test_the_best_constant_is_enclosed(text, domains, assume, direction, closed_form, value):
    claim, result = with_best(text, domains, assume)
    best = result.best
    assert (best["direction"], best["closed_form"]) == (direction, closed_form)
    assert best["holds_at"] == closed_form or abs(Fraction(best["holds_at"]) - value) < 1e-6
    assert abs(Fraction(best["fails_at"]) - value) < 1e-9
    assert check_repairs(claim, result) == []


def test_an_integer_threshold_and_its_alterations():
    claim, result = with_best("n^2 <= 2^n", {"n": "int [1, oo)", "C": "int"}, ["n >= C"])
    assert result.best["text"] == "smallest C: proved at C = 4; false at C = 3 (n = 3)"
    for change in ({"holds_at": "3", "closed_form": "3"}, {"fails_at": "4"}, {"witness": None}):
        altered = copy.deepcopy(result)
        altered.best |= change
        if altered.best["witness"]:
            altered.best["text"] = best_text(altered.best)
        with pytest.raises(Rejected):
            check_repairs(claim, altered)


def test_no_constant_may_do():
    best = with_best("x^2 <= C")[1].best
    assert best["direction"] is best["holds_at"] is None
    assert best["text"].startswith("no sharpest value of C was found; false at C = 1")


def test_the_constant_must_occur_in_the_claim():
    with pytest.raises(InputError, match="'C' does not occur"):
        with_best("x <= 1")
