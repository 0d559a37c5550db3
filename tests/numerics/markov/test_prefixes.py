from fractions import Fraction

import numpy as np
import pytest

from lemmacheck import InputError, posterior
from lemmacheck.numerics import add_one_prefixes, bayes_prefixes, empirical_prefixes
from lemmacheck.numerics.markov import prefixes
from lemmacheck.theory import MarkovTasks, add_one_predictor, empirical_predictor

SHAPES = [(2, 1), (3, 1), (2, 3), (3, 2)]


def random_law(rng, size):
    weights = rng.integers(1, 20, size).tolist()
    return [Fraction(weight, sum(weights)) for weight in weights]


@pytest.mark.parametrize(("states", "order"), SHAPES)
def test_every_prefix_matches_the_exact_predictors(monkeypatch, states, order):
    monkeypatch.setattr(prefixes, "_BLOCK", 8)
    rng, shape = np.random.default_rng(0), {"states": states, "order": order}
    matrices = [[random_law(rng, states) for _ in range(states**order)] for _ in range(4)]
    tasks = MarkovTasks(matrices, prior=random_law(rng, 4), initial=random_law(rng, states**order))
    tokens = rng.integers(states, size=(5, 25), dtype=np.uint8)
    found = np.stack(
        [
            bayes_prefixes(tasks, tokens),
            add_one_prefixes(tokens, alpha="1/2", **shape),
            empirical_prefixes(tokens, **shape),
        ]
    )
    assert np.isnan(found[:, :, : order - 1]).all()
    for b in range(5):
        for t in range(order - 1, 25):
            prefix = tokens[b, : t + 1]
            exact = [
                posterior(tasks, prefix).predictive,
                add_one_predictor(prefix, alpha="1/2", **shape),
                empirical_predictor(prefix, **shape) or [np.nan] * states,
            ]
            np.testing.assert_allclose(found[:, b, t], np.array(exact, float), rtol=1e-12)


def test_a_task_recovers_from_far_below_float_range():
    tasks = MarkovTasks.binary([(0.1, 0.9), (0.9, 0.1)])
    tokens = [0] * 2000 + [1] * 2000
    exact = np.array(posterior(tasks, tokens).predictive, float)
    np.testing.assert_allclose(bayes_prefixes(tasks, [tokens])[0, -1], exact, rtol=1e-8)
    assert exact[1] > 0.8


def test_an_impossible_prefix_is_nan_and_spares_the_others():
    found = bayes_prefixes(MarkovTasks.binary([(0, 0.5), (0.5, 0)]), [[0, 1, 1, 0], [1, 0, 0, 0]])
    np.testing.assert_array_equal(found[:, :, 1], [[0.25, 1, 1, np.nan], [0.75, 0, 0, 0]])


@pytest.mark.parametrize("tokens", [[0, 1], [[0.0, 1.0]], [[0, 2]], [[-1, 0]], [[0], [0, 1]]])
def test_bad_batches(tokens):
    with pytest.raises(InputError):
        add_one_prefixes(tokens)


@pytest.mark.parametrize("tasks", ["x", [[0.5, 0.5]], [[[0.5, 0.4]] * 2], [[[0.5, 0.5]] * 3]])
def test_bad_task_arrays(tasks):
    with pytest.raises(InputError):
        bayes_prefixes(tasks, [[0, 1]])
