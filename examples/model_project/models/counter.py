"""Next-bit prediction from transition counts."""

from itertools import pairwise

WINDOW = 8  # the planted bug: None keeps the whole prompt


def chance_of_one(prompt):
    """The probability that the next bit is 1, smoothed by one imagined transition to each bit."""
    recent = prompt[-WINDOW:] if WINDOW else prompt
    followers = [after for before, after in pairwise(recent) if before == prompt[-1]]
    return (sum(followers) + 1) / (len(followers) + 2)
