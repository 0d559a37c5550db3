import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from math import prod
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
from flint import ctx, fmpq

from lemmacheck import InputError, posterior
from lemmacheck.numerics.markov.powers import Term, sign_of_sum
from lemmacheck.theory import MarkovTasks, TransitionCounts

DATA = Path(__file__).parents[2] / "data" / "posterior.jsonl"
CASES = [json.loads(line) for line in DATA.read_text().splitlines()]
PAIR = MarkovTasks.binary([(0.3, 0.7), (0.6, 0.4)])


def rounded(value, digits):
    """Python's decimal division is correctly rounded."""
    context = Context(prec=digits, rounding=ROUND_HALF_EVEN)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def decimals(tasks, sequence, digits):
    fields = posterior(tasks, sequence, digits=digits).to_json()
    return [[Decimal(text) for text in fields[key]] for key in ("weights", "predictive")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_reference_cases(case):
    tasks = {key: case[key] for key in ("tasks", "initial", "prior")}
    expected = [[rounded(Fraction(x), 40) for x in case[key]] for key in ("weights", "predictive")]
    assert decimals(tasks, case["sequence"], 40) == expected


def random_law(rng, size):
    """Few denominators, all of 2s and 5s, so that zeros, ties and exact halves are common."""
    total = rng.choice([2, 4, 8, 20])
    cuts = [0, *sorted(rng.randint(0, total) for _ in range(size - 1)), total]
    return [Fraction(high - low, total) for low, high in zip(cuts, cuts[1:], strict=False)]


def by_definition(matrices, prior, tokens, states, order):
    def context(t):
        return int("".join(map(str, tokens[t - order : t])), states)

    steps = range(order, len(tokens))
    joint = [
        w * prod(m[context(t)][tokens[t]] for t in steps)
        for w, m in zip(prior, matrices, strict=True)
    ]
    if not any(joint):
        return None
    weights = [mass / sum(joint) for mass in joint]
    rows = [matrix[context(len(tokens))] for matrix in matrices]
    return weights, [
        sum(w * row[j] for w, row in zip(weights, rows, strict=True)) for j in range(states)
    ]


def test_every_digit_matches_exact_arithmetic():
    rng, halves = random.Random(0), 0
    for _ in range(1500):
        states, order, count = rng.choice([2, 2, 3]), rng.choice([1, 1, 2]), rng.randint(1, 5)
        matrices = [[random_law(rng, states) for _ in range(states**order)] for _ in range(count)]
        prior, digits = random_law(rng, count), rng.choice([1, 1, 2, 3, 60])
        tokens = [rng.randrange(states) for _ in range(order + rng.randint(0, 4))]
        exact, tasks = (
            by_definition(matrices, prior, tokens, states, order),
            MarkovTasks(matrices, prior=prior),
        )
        if exact is None:
            with pytest.raises(InputError, match="impossible"):
                posterior(tasks, tokens)
            continue
        assert decimals(tasks, tokens, digits) == [[rounded(x, digits) for x in xs] for xs in exact]
        longer = (
            rounded(x, digits + 30).normalize().as_tuple().digits for x in exact[0] + exact[1]
        )
        halves += any(shown[digits:] == (5,) for shown in longer)
    assert halves > 100


def counts(N00, N01, N10, N11, last=0):
    return TransitionCounts(0, last, ((N00, N01), (N10, N11)))


def test_a_far_smaller_task_decides_which_way_a_half_rounds():
    sequence = counts(10**7, 0, 0, 0)
    assert decimals(MarkovTasks.binary([(0.25, 0.5)]), sequence, 1)[1] == [
        Decimal("0.8"),
        Decimal("0.2"),
    ]
    with_rival = MarkovTasks.binary([(0.25, 0.5), (0.9, 0.5)])
    assert decimals(with_rival, sequence, 1)[1] == [Decimal("0.7"), Decimal("0.3")]


def test_long_likelihoods_in_a_short_ratio_are_an_exact_half():
    # (1/10 * 9/10)^N = (3/10 * 3/10)^N, and one more 0 -> 1 makes the ratio 1 to 3.
    pairs, n = [(0.1, 0.9), (0.3, 0.3)], 5 * 10**6
    sequence = counts(0, n + 1, n, 0, last=1)
    assert decimals(MarkovTasks.binary(pairs), sequence, 1)[0] == [Decimal("0.2"), Decimal("0.8")]
    with_rival = MarkovTasks.binary([*pairs, (0.1, 0.1)])
    assert decimals(with_rival, sequence, 1)[0][:2] == [Decimal("0.2"), Decimal("0.7")]


def test_a_tiny_weight_just_below_a_half():
    # The odds are 3.5 * 10^(-10^10), and the weight is odds/(1 + odds).
    tasks = MarkovTasks.binary([("1e-1000", 1), (1, 1)], prior=["7/9", "2/9"])
    assert decimals(tasks, counts(0, 10**7, 10**7, 0), 1)[0] == [Decimal("3e-10000000000"), 1]


def test_many_tied_tasks_on_a_half():
    tasks = MarkovTasks.binary([(Fraction(k, 8000), 0.5) for k in range(8000)])
    assert set(decimals(tasks, "110", 2)[0]) == {Decimal("0.00012")}


def test_a_near_tie_is_not_a_tie():
    tiny = Fraction(1, 10**200)
    tasks = MarkovTasks.binary([(Fraction(1, 2) + tiny, 0.5), (0.5, 0.5)], prior=[0.25, 0.75])
    assert decimals(tasks, "01", 1)[0] == [Decimal("0.3"), Decimal("0.7")]


def test_the_sign_of_a_sum_that_cancels_twice():
    n = 10**8
    terms = [
        Term(fmpq(1), ((6, n),)),
        Term(fmpq(-6), ((2, n - 1), (3, n - 1))),
        Term(fmpq(1, 5), ((5, n + 1),)),
        Term(fmpq(-1), ((25, n // 2),)),
    ]
    assert sign_of_sum(terms, 64) == 0
    assert sign_of_sum([*terms, Term(fmpq(-1), ((7, -n),))], 64) == -1


def test_ten_million_tokens():
    tokens = np.tile(np.array([0, 1, 1, 0], np.uint8), 2_500_000)
    result = posterior(PAIR, tokens, digits=40)
    with mpmath.workdps(60):
        odds = (mpmath.mpf(1) / 2) ** 5_000_000 * (mpmath.mpf(7) / 4) ** 4_999_999
        assert abs(result.weights[0] / (odds / (1 + odds)) - 1) < 1e-39


def test_mpmath_numbers_keep_their_digits_whatever_the_global_precision():
    before = mpmath.mp.prec, ctx.prec
    result = posterior(PAIR, "0110111011", digits=5000)
    assert (mpmath.mp.prec, ctx.prec) == before
    assert Decimal(result.to_json()["weights"][0]) == rounded(Fraction(49, 2097), 5000)
    with mpmath.workdps(5010):
        assert abs(result.weights[0] * 2097 - 49) < mpmath.mpf(10) ** -4997
    assert posterior(MarkovTasks.binary([(0, 1)]), "00").predictive == (1, 0)


@pytest.mark.parametrize("digits", [0, -1, 2.5, "3", 10**9])
def test_bad_digits(digits):
    with pytest.raises(InputError, match="digits"):
        posterior(PAIR, "01", digits=digits)


def test_too_many_digits_in_all():
    with pytest.raises(InputError, match="digits in all"):
        posterior(MarkovTasks.binary([(0.5, 0.5)] * 200), "01", digits=10**6)


def test_an_impossible_first_state():
    with pytest.raises(InputError, match="impossible"):
        posterior(MarkovTasks(PAIR.matrices, initial=[1, 0]), "10")


def test_threads_do_not_share_a_precision():
    tasks = MarkovTasks.binary([(Fraction(k, 41), Fraction(1, 3)) for k in range(1, 41)])

    def compute(digits):
        return posterior(tasks, "0110" * 50, digits=digits).to_json()

    before, interval, asked = flint.ctx.prec, sys.getswitchinterval(), [5, 300] * 20
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(compute, asked))
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == before
    assert found == [compute(5), compute(300)] * 20
