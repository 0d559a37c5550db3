"""Theorem 2's network, against Bayes' rule worked token by token."""

import itertools

import numpy as np
import pytest

from lemmacheck import InputError
from lemmacheck.models import BayesConstruction
from lemmacheck.models.transformer import Transformer
from lemmacheck.theory import MarkovTasks

PAIR = np.array([[[0.7, 0.3], [0.7, 0.3]], [[0.4, 0.6], [0.4, 0.6]]])
TASKS = np.array([*PAIR, [[0.1, 0.9], [0.8, 0.2]]])


def bayes(sequence):
    weights = np.ones(len(TASKS))
    for a, b in itertools.pairwise(sequence):
        weights *= TASKS[:, a, b]
    return weights @ TASKS[:, sequence[-1], 1] / weights.sum()


def test_the_repaired_network_is_bayes_at_every_position():
    sequences = list(itertools.product((0, 1), repeat=6))
    expected = [[bayes(sequence[:n]) for n in range(1, 7)] for sequence in sequences]
    found = BayesConstruction(TASKS, length=6).predict(sequences)[..., 1]
    np.testing.assert_allclose(found, expected, atol=1e-14, rtol=0)


@pytest.mark.parametrize(
    ("variant", "length", "output"),
    [("equation-43", 2, 1 / 2), ("equation-43", 5, 27 / 50), ("equation-24", 2, 0.44634)],
)
def test_the_printed_weights_on_01(variant, length, output):
    network = BayesConstruction(PAIR, length=length, variant=variant)
    assert network.predict([[0, 1]])[0, -1, 1] == pytest.approx(output, abs=5e-6)


def test_it_is_the_trained_class_at_the_theorems_sizes():
    network = BayesConstruction(TASKS, length=4).network()
    assert type(network) is Transformer
    assert [block.attention.W_Q.weight.shape for block in network.blocks] == [(2, 16), (16, 16)]
    assert [block.W_1.out_features for block in network.blocks] == [4, 4]


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        (np.full((1, 3, 3), 1 / 3), "two-state"),
        ([[[1, 0], [0.5, 0.5]]], "no zero entry"),
        (MarkovTasks.binary([(0.3, 0.7), (0.6, 0.4)], prior=[0.1, 0.9]), "uniform prior"),
    ],
)
def test_tasks_outside_the_theorem_are_refused(tasks, message):
    with pytest.raises(InputError, match=message):
        BayesConstruction(tasks, length=3)
