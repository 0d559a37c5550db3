"""The engine against listing every outcome, against SymPy's integrals, and against textbooks."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from sympy import Rational

from lemmacheck import InputError
from lemmacheck.theory import Bernoulli, Beta, Gamma, Normal, SampleModel, Uniform
from lemmacheck.theory.expectations.engine import set_partitions

n, a, b, t, x, y, mu, v = sympy.symbols("n a b t x y mu v")


def same(left, right):
    return sympy.cancel(left - right) == 0


def test_partitions_are_counted_by_the_bell_numbers():
    for size in range(8):
        partitions = {frozenset(blocks) for blocks in set_partitions(size)}
        assert len(partitions) == sympy.bell(size) == len(list(set_partitions(size)))


@pytest.mark.parametrize(
    ("law", "density", "low", "high"),
    [
        (Uniform("1/5", 3), 1, Rational(1, 5), 3),
        (Beta(3, 2), x**2 * (1 - x), 0, 1),
        (Gamma(3, "1/2"), x**2 * sympy.exp(-2 * x), 0, sympy.oo),
    ],
)
def test_moments_are_the_integrals_of_the_density(law, density, low, high):
    model, mass = SampleModel(1, draw={x: law}), sympy.integrate(density, (x, low, high))
    for k in (1, 2, 5):
        assert model.expect(x**k) == sympy.integrate(x**k * density, (x, low, high)) / mass


def test_moments_with_symbolic_parameters():
    def moment(law, k):
        return SampleModel(1, draw={x: law}).expect(x**k)

    assert same(moment(Normal(mu, v), 4), mu**4 + 6 * mu**2 * v + 3 * v**2)
    assert same(moment(Normal(0, 1 / a), 6), 15 / a**3)
    assert same(moment(Uniform(a, b), 3), (b**4 - a**4) / (4 * (b - a)))
    assert same(moment(Beta(a, b), 2), a * (a + 1) / ((a + b) * (a + b + 1)))


def test_the_sample_variance_and_its_variance():
    model = SampleModel(n, draw={x: Normal(mu, v)})
    variance = (model.mean(x**2) - model.mean(x) ** 2) * n / (n - 1)
    assert model.expect(variance) == v
    assert same(model.expect((variance - v) ** 2), 2 * v**2 / (n - 1))


def test_the_wishart_second_moment_entry_by_entry():
    z = sympy.Matrix([x, y])
    model = SampleModel(n, draw={x: Normal(), y: Normal()})
    G = model.mean(z * z.T)
    assert (model.expect(G * G) - (n + 3) / n * sympy.eye(2)).applyfunc(sympy.cancel).is_zero_matrix


def test_a_latent_law_may_depend_on_an_earlier_one():
    model = SampleModel(n, latent={t: Beta(a, b), mu: Uniform(0, t)}, draw={x: Bernoulli(mu)})
    assert same(model.expect(model.mean(x)), a / (2 * (a + b)))


def test_symbols_keep_their_assumptions_and_their_identity():
    count, twin = sympy.Symbol("n", positive=True), sympy.Dummy("x")
    model = SampleModel(count, draw={x: Normal(), twin: Normal(1, 0)})
    assert same(model.expect(model.mean(x + twin) ** 2), 1 + 1 / count)


def test_results_that_are_zero_or_constant():
    model = SampleModel(n, latent={t: Normal()}, draw={x: Normal()})
    assert model.expect(model.mean(x)) == model.expect(x * model.mean(x * t)) == 0
    assert model.expect(0) == 0
    assert model.expect(model.mean(3) * 0.5) == Rational(3, 2)


def listed(size, factors, outside):
    """The expectation by listing a latent coin, the draws and the query."""
    total = 0
    for coin, *draws in product((0, 1), *[list(product((0, 1), repeat=2))] * (size + 1)):
        chance = Fraction(1, 3) if coin else Fraction(2, 3)
        for first, second in draws:
            one, two = Fraction(1 + 2 * coin, 5), Fraction(1 + first + coin, 4)
            chance *= (one if first else 1 - one) * (two if second else 1 - two)
        means = [Fraction(sum(f(coin, *draw) for draw in draws[1:]), size) for f in factors]
        total += chance * outside(coin, *draws[0]) * prod(means)
    return total


@pytest.mark.parametrize("seed", range(8))
def test_random_products_of_means_match_a_listing(seed):
    rng = random.Random(seed)

    def function():
        c = [rng.randint(-2, 2) for _ in range(5)]
        return lambda t, x, y: c[0] + c[1] * x + c[2] * y * t + c[3] * x * y + c[4] * t

    factors, outside = [function() for _ in range(1 + seed % 4)], function()
    laws = {x: Bernoulli((1 + 2 * t) / 5), y: Bernoulli((1 + x + t) / 4)}
    for size in (1, 3):
        for count in (n, size):
            model = SampleModel(count, latent={t: Bernoulli("1/3")}, draw=laws)
            value = model.expect(outside(t, x, y) * prod(model.mean(f(t, x, y)) for f in factors))
            assert value.subs(n, size) == listed(size, factors, outside)


COIN = SampleModel(n, latent={t: Uniform()}, draw={x: Bernoulli(t)})


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: COIN.expect(1 / COIN.mean(x)), "cannot be in a denominator"),
        (lambda: COIN.expect(COIN.mean(x / t)), "cannot be in a denominator"),
        (lambda: COIN.expect(sympy.exp(x)), "not a polynomial"),
        (lambda: COIN.expect("__import__('os')"), "must be a number"),
        (lambda: COIN.expect(COIN.mean(x) ** 9), "more than 8 means"),
        (lambda: COIN.expect(x**10**9), "over the limit"),
        (lambda: COIN.mean(x * COIN.mean(x)), "inside a mean"),
        (lambda: SampleModel(0, draw={}), "positive whole number"),
        (lambda: SampleModel(x, draw={x: Normal()}), "positive whole number"),
        (lambda: SampleModel(n, draw={"x": Normal()}), "not a SymPy symbol"),
        (lambda: SampleModel(n, draw={x: Bernoulli(2)}), "0 <= p <= 1"),
        (lambda: SampleModel(n, draw={x: Uniform(1, 1)}), "low < high"),
        (lambda: SampleModel(n, draw={x: Normal(0, -1)}), "variance >= 0"),
        (lambda: SampleModel(n, draw={x: Normal(y), y: Normal()}), "symbols before it"),
        (lambda: SampleModel(n, latent={x: Normal()}, draw={x: Normal()}), "both latent"),
        (lambda: SampleModel(n, draw={t: Uniform(), x: Beta(t, 1)}).expect(x), "not polynomial"),
        (lambda: SampleModel(n, draw={t: Uniform(), x: Normal(1 / t)}).expect(x), "not polynomial"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
