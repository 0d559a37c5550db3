"""Single entries against the whole matrix, and late ones against numerical integration."""

import random

import numpy as np
import pytest
import sympy

from lemmacheck import InputError, derive_lsa
from lemmacheck.theory import lsa_entry


@pytest.mark.parametrize("prior", ["uniform(0,1)", "uniform(1/5,1/2)", "beta(1/2,3)", "beta(a,1)"])
def test_entries_are_those_of_the_matrix(prior):
    moments, rng = derive_lsa(3, p="2/7", prior=prior), random.Random(0)
    fields = moments.to_json()
    for _ in range(12):
        r, c = rng.randrange(30), rng.randrange(30)
        (i, s, t), (j, u, v) = moments.features[r], moments.features[c]
        in_H = lsa_entry(i, j, t, s, u, v, p="2/7", prior=prior)
        assert in_H.to_json()["value"] == fields["H"][r][c]
        assert lsa_entry(i, s, t, d=3, p="2/7", prior=prior).to_json()["value"] == fields["b"][r]


def by_quadrature(times, n, p, nodes):
    """Gauss-Legendre in p01 and p11, with powers of the kernel."""
    points, weights = np.polynomial.legendre.leggauss(nodes)
    p01, p11 = np.meshgrid((points + 1) / 2, (points + 1) / 2)
    kernel = np.stack([1 - p01, p01, 1 - p11, p11], -1).reshape(nodes, nodes, 2, 2)

    def ones(*moments):
        chance, law, now = 1, np.array([1 - p, p]), 1
        for time in sorted(moments):
            chance = chance * (np.linalg.matrix_power(kernel, time - now)[..., 1] @ law)
            law, now = np.array([0, 1]), time
        return chance

    i, j, s, t, u, v = times
    values = ones(i, j) * (ones(s, t, u, v) / n + (1 - 1 / n) * ones(s, t) * ones(u, v))
    return weights @ values @ weights / 4


def test_an_entry_at_time_1000():
    times = (500, 1000, 299, 900, 700, 1001)
    value = lsa_entry(*times, n=5, p="3/10").value
    assert float(value) == pytest.approx(by_quadrature(times, 5, 0.3, 300), abs=1e-12)


def test_two_routes_agree_at_late_times():
    times = (40, 101, 7, 90, 90, 100)
    assert lsa_entry(*times, prior="beta(1,1)").value == lsa_entry(*times).value


def test_the_closed_form_gives_the_values():
    closed = lsa_entry("j", "s", "t", n=3).value
    for j, s, t, d in [(1, 1, 1, 1), (2, 1, 4, 3), (30, 7, 20, 41)]:
        point = dict(zip(sympy.symbols("j s t d"), map(sympy.S, (j, s, t, d)), strict=True))
        assert sympy.expand(closed.xreplace(point) - lsa_entry(j, s, t, d=d, n=3).value) == 0


def test_the_closed_form_covers_every_order_of_the_times():
    closed = lsa_entry(2, 2, 4, 8, "u", "v", n=3, p="1/3").value
    for u, v in [(1, 2), (1, 5), (3, 9), (5, 6), (8, 8), (9, 12)]:
        point = {sympy.Symbol("u"): sympy.S(u), sympy.Symbol("v"): sympy.S(v)}
        assert closed.xreplace(point) == lsa_entry(2, 2, 4, 8, u, v, n=3, p="1/3").value


def test_a_closed_form_defines_what_it_names():
    entry = lsa_entry(1, 1, "s", "s", "u", "u")
    assert entry.to_json()["where"]["T4"] == "Max(s, u)"
    assert "  where T4 = Max(s, u)" in str(entry) and "  where P11(k) = " in str(entry)
    assert "  where m0(k) = " in str(lsa_entry(1, 1, 1, 1, "t", "t", n=1, p=1))
    assert r"T_{4} &= \max" in entry._repr_latex_()


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        ((1, 2), {}, "6 times"),
        ((0, 1, 1), {"d": 2}, "positive whole number"),
        ((3, 1, 1), {"d": 2}, "past the last one, 2"),
        ((1, 1, 4), {"d": 2}, "past the last one, 3"),
        ((10**6,) * 6, {}, "over the limit"),
        ((3000,) * 6, {"prior": "beta(1/10,2)"}, "over the limit"),
        ((20,) * 6, {"prior": "beta(a,b)"}, "over the limit of 13"),
        (("j", 1, 1), {"prior": "beta(2,2)"}, "closed form"),
        (("n", 1, 1), {}, "already has a meaning"),
        (("T1", 1, 1), {}, "already has a meaning"),
    ],
)
def test_bad_times_are_named(times, options, message):
    with pytest.raises(InputError, match=message):
        lsa_entry(*times, **options)
