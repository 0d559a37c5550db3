"""One exhaustive check, on long sequences by count classes and on short ones by listing them."""

from fractions import Fraction
from itertools import pairwise, product

import harness

from lemmacheck.numerics import count_classes

BY_CLASSES, BY_LISTING = 128, 16


def bias_is_small(zeros, ones):
    """The add-one rule is within 1/(N + 2) of the frequency, after N transitions."""
    total = zeros + ones
    if total == 0:
        return True
    return abs(Fraction(ones + 1, total + 2) - Fraction(ones, total)) <= Fraction(1, total + 2)


def by_classes(length):
    return sum(size for counts, size in count_classes(length) if bias_is_small(*counts.current))


def by_listing(length):
    passed = 0
    for tokens in product((0, 1), repeat=length):
        followers = [after for before, after in pairwise(tokens) if before == tokens[-1]]
        passed += bias_is_small(followers.count(0), followers.count(1))
    return passed


def timed(check, length):
    def run():
        if check(length) != 2**length:
            raise SystemExit(f"{check.__name__} did not pass every sequence")

    return harness.seconds(run, repeats=3)


def rows():
    work = f"an exhaustive check of all sequences of length {BY_CLASSES}"
    against = f"length {BY_LISTING}, by listing them"
    ours, theirs = timed(by_classes, BY_CLASSES), timed(by_listing, BY_LISTING)
    return [harness.Row(work, against, ours, theirs)]
