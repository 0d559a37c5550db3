from itertools import product

import numpy as np
import pytest
from scipy import stats

from lemmacheck import InputError
from lemmacheck.numerics import sample_sequences, sample_tasks
from lemmacheck.theory import MarkovTasks


def test_tasks_are_uniform_inside_the_margin():
    p = sample_tasks(5000, margin=0.1)[:, 0, 1]
    assert p.min() >= 0.1 and stats.kstest(p, stats.uniform(0.1, 0.8).cdf).pvalue > 1e-3
    rows = sample_tasks(5000, states=4, order=2)
    assert rows.shape == (5000, 16, 4) and np.allclose(rows.sum(2), 1)
    assert stats.kstest(rows[:, 7, 2], stats.beta(1, 3).cdf).pvalue > 1e-3


def test_sequences_follow_the_mixture():
    tasks = MarkovTasks(
        [[[0.1, 0.9], [0.2, 0.8], [0.6, 0.4], [0.7, 0.3]], [[0.5, 0.5]] * 4],
        initial=[0.1, 0.2, 0.3, 0.4],
        prior=[0.8, 0.2],
    )
    tokens = sample_sequences(tasks, 20_000, 4)
    seen = np.bincount(tokens @ [8, 4, 2, 1], minlength=16)
    exact = [np.dot(tasks.prior, tasks.likelihoods(s)) for s in product([0, 1], repeat=4)]
    assert stats.chisquare(seen, 20_000 * np.array(exact, float)).pvalue > 1e-3
    assert np.array_equal(tokens, sample_sequences(tasks, 20_000, 4, seed=0))
    assert not np.array_equal(tokens, sample_sequences(tasks, 20_000, 4, seed=1))


def test_balanced_tasks_take_turns_and_never_make_an_impossible_move():
    tokens = sample_sequences(MarkovTasks.binary([(0, 1), (1, 0)]), 50, 6, balanced=True)
    assert (tokens[::2, 1:] == 0).all() and (tokens[1::2, 1:] == 1).all()


def test_bad_sizes():
    with pytest.raises(InputError, match="at least 1"):
        sample_tasks(0)
    with pytest.raises(InputError, match="margin"):
        sample_tasks(1, states=3, margin=0.4)
    with pytest.raises(InputError, match="cannot draw"):
        sample_sequences(sample_tasks(1, order=3), 1, 2)
