"""Which prompts to try, and how to shorten one that fails."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from lemmacheck.proofs_checks.model_checks.references import Tokens

LISTED = 2_100  # prompts listed in full before any is sampled: two states up to length 10
LISTED_AFTER_FAILURE = 17_000  # and to show that none shorter fails: up to length 13
SAMPLES_PER_LENGTH = 20  # at lengths too long to list, below a failure
MAX_SHORTENING_CALLS = 20_000

Fails = Callable[[Tokens], bool]


def listable(alphabet: int, lengths: range, budget: int) -> range:
    """The first lengths, as far as all their prompts together fit the budget."""
    for length in lengths:
        budget -= alphabet ** min(length, budget.bit_length() + 1)
        if budget < 0:
            return range(lengths.start, length)
    return lengths


def listed(alphabet: int, lengths: range) -> Iterator[Tokens]:
    for length in lengths:
        yield from product(range(alphabet), repeat=length)


def sampled(
    alphabet: int, lengths: range, count: int, rng: np.random.Generator
) -> Iterator[Tokens]:
    """Prompts of rising length, the longest included, each from a random Markov chain.

    Its rows are often lopsided, so long runs and rare transitions both occur.
    """
    for index in range(count if lengths else 0):
        length = lengths[((index + 1) * len(lengths) - 1) // count]
        concentration = rng.choice([0.1, 1.0, 10.0])
        rows: dict[int, np.ndarray] = {}
        tokens = [int(rng.integers(alphabet))]
        for chance in rng.random(length - 1):
            if tokens[-1] not in rows:
                rows[tokens[-1]] = rng.dirichlet([concentration] * alphabet).cumsum()[:-1]
            tokens.append(int(rows[tokens[-1]].searchsorted(chance)))
        yield tuple(tokens)


def shorten(
    prompt: Tokens, fails: Fails, alphabet: int, least: int, rng: np.random.Generator
) -> tuple[Tokens, bool]:
    """The shortest failing prompt that can be found, and whether none shorter fails for certain."""
    prompt = _descend(prompt, fails, least)
    shorter = listable(alphabet, range(least, len(prompt)), LISTED_AFTER_FAILURE)
    for candidate in filter(fails, listed(alphabet, shorter)):
        return candidate, True
    rest = range(shorter.stop, len(prompt))
    count = min(SAMPLES_PER_LENGTH * len(rest), LISTED)
    for candidate in filter(fails, sampled(alphabet, rest, count, rng)):
        prompt = _descend(candidate, fails, least)
        break
    return prompt, len(prompt) <= shorter.stop


def _descend(prompt: Tokens, fails: Fails, least: int) -> Tokens:
    """Take the first simpler prompt that still fails, for as long as there is one."""
    simpler = _simpler(prompt, least)
    for _ in range(MAX_SHORTENING_CALLS):
        candidate = next(simpler, None)
        if candidate is None:
            break
        if fails(candidate):
            prompt, simpler = candidate, _simpler(candidate, least)
    return prompt


def _simpler(prompt: Tokens, least: int) -> Iterator[Tokens]:
    """The prompt with a stretch cut out, and then with a stretch zeroed or a token lowered."""
    sizes = [1 << k for k in reversed(range(len(prompt).bit_length()))]
    stretches = [(i, i + size) for size in sizes for i in range(0, len(prompt) - size + 1, size)]
    for start, stop in stretches:
        if len(prompt) - (stop - start) >= least:
            yield prompt[:start] + prompt[stop:]
    for start, stop in stretches:
        if any(prompt[start:stop]):
            yield prompt[:start] + (0,) * (stop - start) + prompt[stop:]
    for index, token in enumerate(prompt):
        for lower in range(1, token):
            yield (*prompt[:index], lower, *prompt[index + 1 :])
