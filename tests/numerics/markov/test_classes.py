from collections import Counter
from itertools import product

import pytest

from lemmacheck import InputError
from lemmacheck.numerics import count_classes
from lemmacheck.numerics.markov import classes
from lemmacheck.theory import marginal_likelihood, transition_counts


@pytest.mark.parametrize(
    ("states", "order", "longest"), [(2, 1, 11), (3, 1, 6), (2, 3, 8), (3, 2, 5)]
)
def test_classes_match_listing_every_sequence(states, order, longest):
    shape = {"states": states, "order": order}
    for length in range(order, longest + 1):
        listed = product(range(states), repeat=length)
        found = list(count_classes(length, **shape))
        assert dict(found) == Counter(transition_counts(tokens, **shape) for tokens in listed)
        assert len(found) == len(dict(found))
        assert all(transition_counts(counts.sequence(), **shape) == counts for counts, _ in found)


def test_the_probabilities_of_all_long_sequences_sum_to_one():
    found = list(count_classes(64))
    assert len(found) == 64**2 - 64 + 2
    assert sum(size * marginal_likelihood(counts) for counts, size in found) == 2


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="at least 2"):
        count_classes(1, order=2)
    with pytest.raises(InputError, match="over the limit"):
        count_classes(10**6)
    with pytest.raises(InputError, match="over the limit"):
        count_classes(20, order=19)
    monkeypatch.setattr(classes, "MAX_TABLE_ENTRIES", 10_000)
    with pytest.raises(InputError, match="over the limit"):
        count_classes(10**9, states=3)
