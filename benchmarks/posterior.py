"""The posterior from transition counts, against mpmath updating it token by token."""

import harness
import mpmath
import numpy as np

from lemmacheck import posterior
from lemmacheck.numerics import sample_sequences
from lemmacheck.theory import MarkovTasks

TASKS, TOKENS, DIGITS = 1024, 100_000, 50
TIMED_TOKENS = 1000  # the slow way costs the same for every token, so a prefix is timed and scaled


def token_by_token(pairs, sequence):
    """The weights by Bayes' rule, one multiplication a task and token, normalised once."""
    with mpmath.workdps(DIGITS + 10):
        chances = [(mpmath.mpf(p), mpmath.mpf(q)) for p, q in pairs]
        matrices = [((1 - p, p), (q, 1 - q)) for p, q in chances]
        weights = [mpmath.mpf(1)] * len(pairs)
        for i, j in zip(map(int, sequence), map(int, sequence[1:]), strict=False):
            weights = [w * matrix[i][j] for w, matrix in zip(weights, matrices, strict=True)]
        total = mpmath.fsum(weights)
        return [w / total for w in weights]


def from_counts(pairs, sequence):
    """From the same text to mpmath numbers: reading the tasks and the sequence is timed too."""
    return posterior(MarkovTasks.binary(pairs), sequence, digits=DIGITS).weights


def rows():
    rng = np.random.default_rng(0)
    pairs = [(f"{p:.6f}", f"{q:.6f}") for p, q in rng.uniform(0.01, 0.99, (TASKS, 2))]
    tokens = sample_sequences(MarkovTasks.binary(pairs[:1]), 1, TOKENS, seed=rng)[0]
    sequence = "".join(map(str, tokens))

    prefix, slow = sequence[:TIMED_TOKENS], []
    theirs = harness.seconds(lambda: slow.extend(token_by_token(pairs, prefix)))
    for exact, other in zip(from_counts(pairs, prefix), slow, strict=True):
        if abs(exact - other) > 10 ** (1 - DIGITS) * other:
            raise SystemExit("the two posteriors differ")
    ours = harness.seconds(lambda: from_counts(pairs, sequence), repeats=5)
    work = f"`posterior`, {TASKS} tasks, {TOKENS:,} tokens, {DIGITS} digits"
    remark = f"in process; theirs scaled from {TIMED_TOKENS} tokens"
    scaled = theirs * TOKENS / TIMED_TOKENS
    return [harness.Row(work, "mpmath, token by token", ours, scaled, remark)]
