"""Interval operations against brute force on small sets of rationals."""

import itertools
import operator
from fractions import Fraction
from random import Random

import pytest
from flint import arb, fmpq

from lemmacheck.proofs_checks.kernel.terms.intervals import BOTTOM, POSITIVE, TOP, End, Interval

ENDS = [-2, -1, 0, 1, 2]
POINTS = [fmpq(k, 2) for k in range(-4, 5)] + [fmpq(-100), fmpq(100), fmpq(1, 100), fmpq(-1, 100)]


def has(interval, x):
    low, high = interval.low, interval.high
    above = low.infinite or (x > low.value if low.nudge else x >= low.value)
    return bool(above and (high.infinite or (x < high.value if high.nudge else x <= high.value)))


def every_interval():
    lows = [BOTTOM, *(End(0, fmpq(end), nudge) for end in ENDS for nudge in (0, 1))]
    highs = [TOP, *(End(0, fmpq(end), nudge) for end in ENDS for nudge in (0, -1))]
    for low, high in itertools.product(lows, highs):
        if members := [x for x in POINTS if has(Interval(low, high), x)]:
            yield Interval(low, high), members


@pytest.mark.parametrize("operation", [operator.add, operator.mul])
def test_sums_and_products_hold_every_result_and_attain_their_closed_ends(operation):
    pairs = list(itertools.product(every_interval(), repeat=2))
    for (first, xs), (second, ys) in Random(0).sample(pairs, 1500):
        found, results = operation(first, second), [operation(x, y) for x in xs for y in ys]
        assert all(has(found, result) for result in results)
        assert all(e.value in results for e in (found.low, found.high) if not e.infinite | e.nudge)


def test_operations_on_one_interval():
    for interval, members in every_interval():
        assert interval.signs == {(x > 0) - (x < 0) for x in members}
        for x in members:
            assert has(-interval, -x) and has(abs(interval), abs(x))
            assert has(interval**2, x**2) and has(interval**3, x**3)
            assert x == 0 or has(interval.inverse(), 1 / x)
            assert x.q > 1 or has(interval.integers(), x)


def test_an_increasing_function_keeps_an_end_closed(oracle):
    for interval, members in every_interval():
        found = interval.increasing(arb.exp, POSITIVE)
        assert has(found, 1) == (0 in members)
        assert all(oracle.contains(found, oracle.mp.exp(oracle.number(x))) for x in members[:9])


@pytest.mark.parametrize("power", [-5000, -2075, -2001, -1999, 0, 1999, 2001, 2075, 5000])
@pytest.mark.parametrize("mantissa", [1, -1, Fraction(1, 3), Fraction(-1, 3), 2**100 + 1])
def test_ends_are_rounded_outward(power, mantissa):
    value = fmpq(*mantissa.as_integer_ratio()) * fmpq(2) ** power
    found = Interval.around(arb(value))
    assert has(found, value)
    assert found.signs == {1 if value > 0 else -1}
