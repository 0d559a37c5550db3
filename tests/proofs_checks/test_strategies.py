"""The strategies draw exact values of the promised kind, and shrink to simple ones."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from lemmacheck import InputError
from lemmacheck.proofs_checks import strategies
from lemmacheck.proofs_checks.counterexamples.libraries import no_borrowed_constants

quick = settings(max_examples=30, derandomize=True, database=None, deadline=None)


def simplest(strategy, condition=lambda value: True, seed=0):
    options = settings(max_examples=1000, database=None, phases=[Phase.generate, Phase.shrink])
    with no_borrowed_constants():
        return find(
            strategy,
            condition,
            settings=settings(options, deadline=None),
            random=random.Random(seed),
        )


def exact(array):
    return all(type(entry) is Fraction for entry in array.flat)


@quick
@given(strategies.probabilities(), strategies.rationals(low="1/3", high="3/7"))
def test_numbers_lie_in_their_ranges(p, x):
    assert 0 < p < 1
    assert Fraction(1, 3) <= x <= Fraction(3, 7)


@quick
@given(strategies.transition_tensors(states=3, order=2), strategies.simplex_points(interior=False))
def test_distributions_sum_to_exactly_one(tensor, point):
    assert tensor.shape == (3, 3, 3)
    assert exact(tensor) and exact(point)
    assert (tensor.sum(axis=-1) == 1).all() and (tensor > 0).all()
    assert point.sum() == 1


@quick
@given(
    strategies.task_families(states=3, order=2, min_tasks=2),
    strategies.prompts(states=3, min_length=2),
)
def test_families_fit_prompts(tasks, prompt):
    assert len(tasks) >= 2
    assert all(0 < likelihood < 1 for likelihood in tasks.likelihoods(prompt))


@quick
@given(strategies.psd_matrices(), strategies.psd_matrices(definite=True))
def test_definiteness_by_sympy(semidefinite, definite):
    assert exact(semidefinite)
    assert (semidefinite == semidefinite.T).all()
    assert sympy.Matrix(semidefinite).is_positive_semidefinite
    assert sympy.Matrix(definite).is_positive_definite


SIZE = st.shared(st.integers(1, 4), key="size")


@quick
@given(strategies.lsa_parameters(SIZE), strategies.vectors(SIZE))
def test_a_shared_size_makes_the_shapes_agree(parameters, x):
    v, A = parameters
    assert type(v @ A @ x) is Fraction


def test_the_simplest_values():
    assert simplest(strategies.probabilities()) == Fraction(1, 2)
    assert simplest(strategies.probabilities(interior=False)) == 0
    assert simplest(strategies.simplex_points(3)).tolist() == [Fraction(1, 3)] * 3
    assert simplest(strategies.psd_matrices(2, definite=True)).tolist() == [[1, 0], [0, 1]]
    assert simplest(strategies.prompts(), lambda x: x[-2:] == (1, 0)) == (1, 0)


@pytest.mark.parametrize(
    ("condition", "denominator"),
    [
        (lambda p: p > Fraction(1, 2), 3),
        (lambda p: p > Fraction(9, 10), 11),
        (lambda p: p < Fraction(1, 5), 6),
        (lambda p: Fraction(3, 5) < p < Fraction(7, 10), 3),
    ],
)
def test_probabilities_shrink_to_the_least_denominator(condition, denominator):
    assert simplest(strategies.probabilities(), condition).denominator == denominator


def test_a_family_shrinks_to_few_simple_tasks():
    tasks = simplest(strategies.task_families(), lambda t: len(set(t.likelihoods("0110"))) > 1)
    assert len(tasks) == 2
    assert max(entry.denominator for entry in np.array(tasks.matrices).flat) == 3


def test_matrices_shrink_to_small_whole_ones():
    pairs = st.tuples(strategies.psd_matrices(SIZE), strategies.psd_matrices(SIZE))
    found = [
        simplest(pairs, lambda pair: (pair[0] @ pair[1] != pair[1] @ pair[0]).any(), seed)
        for seed in range(5)
    ]
    assert sum(len(a) == 2 for a, _ in found) >= 3  # a size does not always shrink all the way
    assert all(abs(entry) in (0, 1, 2) for pair in found for entry in np.ravel(pair))


@pytest.mark.parametrize(
    "call",
    [
        lambda: strategies.vectors(0),
        lambda: strategies.prompts(min_length=5, max_length=2),
        lambda: strategies.task_families(states=1),
        lambda: strategies.probabilities(max_denominator=1),
        lambda: strategies.rationals(low=2, high=1),
    ],
)
def test_impossible_sizes_are_refused(call):
    with pytest.raises(InputError):
        call()
