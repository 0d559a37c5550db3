"""Random claims, for the printers and the readers to pass between them."""

from fractions import Fraction
from itertools import pairwise

import pytest

from lemmacheck.theory.language.tree import (
    BINDERS,
    FUNCTIONS,
    RELATIONS,
    Apply,
    Binder,
    Claim,
    Constant,
    Domain,
    Number,
    Relation,
    Variable,
)

NAMES = "x y n d B O lambda gamma Gamma beta eps p_hat x_1 p_01 theta_hat_n x_star y_prime a_b_c"
NUMBERS = [Fraction(text) for text in ["0", "1", "2", "3", "10", "1000", "0.5", "12.25", "0.001"]]


def random_tree(rng, depth, bound=()):
    roll = rng.random()
    if depth == 0 or roll < 0.1:
        leaves = [Variable(rng.choice([*NAMES.split(), *bound])), Number(rng.choice(NUMBERS))]
        return rng.choice([*leaves, *leaves, Constant(rng.choice(["e", "pi"]))])
    if roll < 0.7:
        head = rng.choice(["+", "-", "*", "*", "/", "^", "neg"])
        count = 1 if head == "neg" else 2
    elif roll < 0.9:
        head = rng.choice(list(FUNCTIONS))
        count = FUNCTIONS[head] or rng.choice([2, 3])
    else:
        index = rng.choice("ktj")
        high = rng.choice([random_tree(rng, depth - 1, bound), Constant("oo")])
        body = random_tree(rng, depth - 1, (*bound, index))
        return Binder(rng.choice(BINDERS), body, index, random_tree(rng, 0, bound), high)
    return Apply(head, tuple(random_tree(rng, depth - 1, bound) for _ in range(count)))


@pytest.fixture
def random_claim():
    def draw(rng):
        sides = [random_tree(rng, rng.randint(0, 4)) for _ in range(rng.choice([2, 2, 3]))]
        links = [Relation(rng.choice(RELATIONS), *pair) for pair in pairwise(sides)]
        return Claim(tuple(links), dict.fromkeys(NAMES.split(), Domain()))

    return draw
