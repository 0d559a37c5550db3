"""The certified minimum against values computed elsewhere, and the certificate on its own."""

import json
from pathlib import Path

import numpy as np
import pytest
import sympy
from flint import fmpq_mat

from lemmacheck import InputError, derive_lsa, optimum
from lemmacheck.numerics.lsa.certificate import (
    is_positive_definite,
    minors,
    proposals,
    proved_bound,
)
from lemmacheck.theory.lsa.moments import moments
from lemmacheck.theory.lsa.setting import numeric_setting

EXPECTED = Path(__file__).parents[2] / "data" / "lsa.jsonl"
CASES = [json.loads(line) for line in EXPECTED.read_text().splitlines()]


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["true_minimum"]], ids=lambda c: f"d{c['d']}-n{c['n']}"
)
def test_expected_minima(case):
    setting = {name: case[name] for name in ("d", "n", "p", "prior")}
    best = optimum(**setting)
    assert str(best.relaxed) == case["optimal_relaxed_loss"]
    assert best.relaxed <= best.lower <= best.upper and best.lower <= best.projected
    assert best.tight
    assert float(best.lower) == pytest.approx(case["true_minimum"], abs=1e-10)
    assert best.upper == derive_lsa(**setting).loss(best.v, best.A)


def test_a_minimum_known_in_closed_form():
    best = optimum(1, n=1, p="1/2")
    assert best.lower <= sympy.Rational(47, 108) - sympy.sqrt(3) / 72 <= best.upper
    assert float(best.projected) == pytest.approx(0.43064, abs=1e-5)


def test_a_gap_is_reported():
    best = optimum(2, n=5, p="0.99")
    assert not best.tight and 1e-6 < best.gap < 1e-4
    assert "not tight" in str(best) and best.to_json()["tight"] is False


def test_a_singular_matrix_falls_back_on_the_relaxed_bound():
    best = optimum(1, n=10, p=1)
    assert best.lower == sympy.Rational(13, 72) and best.tight and best.projected is None
    assert optimum(1, n=10, p=0).upper == sympy.Rational(1, 2)


def test_a_seed_fixes_the_result():
    assert optimum(1, n=2, p=0.3, seed=-5) == optimum(1, n=2, p=0.3, seed=-5)


def test_minors_vanish_on_products():
    rng = np.random.default_rng(0)
    W = np.outer(rng.integers(-9, 9, 3), rng.integers(-9, 9, 6)).ravel()
    assert len(minors(2)) == 45
    assert all(W[i] * W[j] == W[k] * W[m] for i, j, k, m in minors(2))


def test_wrong_multipliers_never_prove_too_much():
    loss, rng = moments(2, numeric_setting(10, "1/2")).numbers, np.random.default_rng(0)
    multipliers = proposals(loss, 2)[-1][0]
    noisy = [multipliers + rng.normal(0, 10.0**-k, 45) for k in range(1, 8) for _ in range(3)]
    bounds = [proved_bound(loss, 2, candidate) for candidate in noisy]
    assert None in bounds and bounds[-1] is not None
    assert all(bound is None or float(bound) < 0.254604776714 for bound in bounds)
    assert proved_bound(loss, 2, 0 * multipliers) is None


def test_definiteness_agrees_with_sympy():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(60):
        root = rng.integers(-2, 3, (3, 3))
        matrix = (root @ root.T - rng.integers(2) * np.eye(3, dtype=int)).tolist()
        seen.add(truth := sympy.Matrix(matrix).is_positive_definite)
        assert is_positive_definite(fmpq_mat(matrix)) == truth
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("d", "options", "message"),
    [(5, {}, "limit of 4"), (1, {"n": None}, "needed for n"), (1, {"prior": "beta(a,1)"}, "for a")],
)
def test_bad_input_is_named(d, options, message):
    with pytest.raises(InputError, match=message):
        optimum(d, **{"n": 3, "p": 0.5, **options})
