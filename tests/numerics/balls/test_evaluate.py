from random import Random

import pytest
from flint import arb, ctx, fmpq
from mpmath import mp

from lemmacheck.numerics.balls.evaluate import compile_expression, enclose
from lemmacheck.numerics.balls.values import (
    Budget,
    NoValue,
    Undecided,
    Undefined,
    holds,
    simplest_between,
)
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import to_plain


def value(text, precision=64, **point):
    with ctx.workprec(precision):
        return compile_expression(parse_expression(text), Budget(10**6))(point)


def test_random_values_hold_mpmath_overlap_and_tighten(reference):
    rng, checked, tight = Random(0), 0, 0
    for _ in range(2500):
        expr = reference.expression(rng, 3)
        x = fmpq(rng.randint(-900, 3000), 701)
        function = compile_expression(expr, Budget())
        try:
            with ctx.workprec(rng.randint(8, 120)):
                rough = function({"x": x})
            with ctx.workprec(200):
                fine = arb(function({"x": x}))
            expected = reference.value(expr, mp.mpf(int(x.p)) / int(x.q))
        except (ArithmeticError, ValueError):
            continue
        if {"floor", "ceil"} & set(to_plain(expr).replace("(", " ").split()) and fine.is_exact():
            continue  # mpmath's rounding may fall on either side of an integer
        assert reference.meets(rough, expected) and reference.meets(fine, expected), to_plain(expr)
        checked += 1
        tight += bool(fine.rad() < (abs(fine) + 1) * 1e-40)
    assert checked > 1200 and tight > 0.99 * checked


def test_a_wide_ball_answers_for_every_point_in_it(reference):
    rng, answers = Random(1), {"value": 0, Undefined: 0}
    for _ in range(2500):
        function = compile_expression(reference.expression(rng, 3), Budget())
        centre, radius = fmpq(rng.randint(-8, 16), 4), fmpq(1, 2 ** rng.randint(0, 6))

        def outcome(x, function=function):
            try:
                return arb(function({"x": x}))
            except NoValue as failure:
                return type(failure)

        wide = outcome(arb(centre, radius))
        for inner in (outcome(centre + radius * k / 2) for k in range(-2, 3)):
            if Undecided not in (type(wide) is type and wide, type(inner) is type and inner):
                assert inner is wide or wide.overlaps(inner)
                answers[Undefined if wide is Undefined else "value"] += 1
    assert min(answers.values()) > 300


@pytest.mark.parametrize(
    "text, expected",
    {
        "0.1 + 0.2": "3/10",
        "0^0 + 0^(1/2) + 0^pi": "1",
        "(-2)^3 + (-1)^(10^30)": "-7",
        "(8/27)^(-2/3) + sqrt(1/16)": "5/2",
        "log(1) + exp(0) + cos(0) + erf(0)": "2",
        "factorial(20)": "2432902008176640000",
        "binomial(5, 7) + binomial(5, -1)": "0",
        "binomial(-3, 3) + binomial(1/2, 2)": "-81/8",
        "binomial(10^16, 10^16 - 1)": "10000000000000000",
        "beta(2, 3)": "1/12",
        "floor(-pi) + ceil(e) + floor(-7/2)": "-5",
        "min(3, pi, 4) + max(1, 1/2)": "4",
        "sum(1/k, k, 1, 4) + sum(1/0, k, 5, 4)": "25/12",
        "prod(k, k, 3, 5) * prod(log(0), k, 1, 0)": "60",
        "integral(1/0, t, 2, 2)": "0",
        "integral(t^2/2 - 1, t, 3, 0)": "-3/2",
        "integral(integral(s*t, s, 0, t), t, 0, 2)": "2",
        "integral(integral((a + (b - a)/2)^2, a, 0, 1), b, 0, 1)": "7/24",
        "integral(t*integral(t, t, 0, t), t, 0, 2)": "2",
    }.items(),
)
def test_exact_values(text, expected):
    found = value(text)
    assert isinstance(found, fmpq) and str(found) == expected


@pytest.mark.parametrize(
    "text, part",
    {
        "1 + 0*(1/(2 - 2))": "1/(2 - 2)",
        "log(0)^0": "log(0)",
        "exp(sqrt(3 - pi))": "sqrt(3 - pi)",
        "1 + 0^(-pi)": "0^(-pi)",
        "2*(-8)^(1/3)": "(-8)^(1/3)",
        "1/factorial(-1)": "factorial(-1)",
        "1 + beta(-1, 1)": "beta(-1, 1)",
        "1 + binomial(-1, 1/2)": "binomial(-1, 1/2)",
        "1 + sum(k, k, 1, 5/2)": "sum(k, k, 1, 5/2)",
        "sum(1/(k - 3), k, 1, 5)": "1/(k - 3)",
    }.items(),
)
def test_the_part_without_a_value_is_named(text, part):
    with pytest.raises(Undefined) as failure:
        value(text)
    assert to_plain(failure.value.part) == part


@pytest.mark.parametrize(
    "text",
    ["1/sin(pi)", "tan(pi/2)", "(-1)^(sqrt(2)^2)", "sqrt(sin(pi))", "9^9^9^9", "gamma(9^9^9)"],
)
def test_what_balls_cannot_tell_is_undecided(text):
    with pytest.raises(Undecided):
        enclose(parse_expression(text), 64)


@pytest.mark.parametrize(
    "text, expected",
    {
        "exp(-10^6)": lambda: mp.exp(-(10**6)),
        "(1 + 1/10^16)^(10^16)": lambda: (1 + mp.mpf(10) ** -16) ** 10**16,
        "(1 + 1/10^3000)^(10^3000)": lambda: +mp.e,
        "factorial(10^16)": lambda: mp.factorial(10**16),
        "binomial(2*10^9, 10^9)": lambda: mp.binomial(2 * 10**9, 10**9),
        "1 - erf(10^6/sqrt(2))": lambda: mp.erfc(10**6 / mp.sqrt(2)),
        "log(10^40)/(10^40)^(1/100)": lambda: mp.log(10**40) / mp.mpf(10) ** (mp.mpf(2) / 5),
    }.items(),
)
def test_extreme_sizes_keep_their_relative_accuracy(reference, text, expected):
    with ctx.workprec(300):
        ratio = enclose(parse_expression(text), 128) / arb(mp.nstr(expected(), 70))
        assert abs(ratio - 1) < 1e-25


def test_a_floor_just_below_an_integer_is_never_rounded_up():
    text = "floor(sin(1)^2 + cos(1)^2 - 1/10^200)"
    assert value(text).contains(0) and value(text, 1000) == 0


@pytest.mark.parametrize("op", ["<=", "<", ">=", ">", "==", "!="])
def test_a_ball_around_zero_decides_no_comparison(op):
    assert holds(op, arb(0, 1)) is None
    assert holds(op, fmpq(0)) is holds(op, arb(0)) is (op in ("<=", ">=", "=="))


def test_simplest_between_agrees_with_listing_fractions():
    rng = Random(2)
    for _ in range(300):
        low = fmpq(rng.randint(-60, 60), rng.randint(1, 15))
        high = low + fmpq(rng.randint(1, 20), rng.randint(1, 60))
        listed = (
            fmpq(p, q)
            for q in range(1, 100)
            for p in sorted(range(int((low * q).floor()), int((high * q).ceil()) + 1), key=abs)
        )
        assert simplest_between(low, high) == next(x for x in listed if low < x < high)
