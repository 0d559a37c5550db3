"""The proof of Theorem 2, step by step: exact, in the limit of hard attention.

Coordinates in statements count from 1, as in the paper.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from lemmacheck.proofs_checks import Comparison, Paper, equal
from lemmacheck.theory import bayes_predictor, transition_counts

from ..claims import PATIENT, inside, nonnegative, positive, unit
from .bayes import LOGIT, LOGS
from .hard_attention import (
    PRINTED,
    REPAIRED,
    START,
    UNDER_24,
    attend,
    embed,
    hidden_units,
    last_hidden_units,
    limit_output,
    whole_weights,
)
from .notation import COUNTS, LIKELIHOOD, NAME, PAIR, integers_from

section = Paper(NAME)

SHORT = "the experiments' two tasks and every sequence up to length 5, with hard attention"
NEIGHBOURS = [
    {"previous": a, "token": b} for a, b in [(START, START), *product((START, 0, 1), (0, 1))]
]
ALL_NEIGHBOURS = "all 7 pairs of a token and the one that it attends to"


def short_prompts() -> Iterator[dict[str, str]]:
    return ({"prompt": "".join(bits)} for n in range(1, 6) for bits in product("01", repeat=n))


def tokens(prompt: str) -> list[int]:
    return list(map(int, prompt))


@section.exhaustive(
    "theorem-2/step-embedding",
    title="Step 1: the embedding",
    cases={"token": [START, 0, 1]},
    coverage="all 3 tokens",
    complete=True,
)
def _(token: int | str) -> Comparison:
    """A token's embedding holds its value, a 1, a 0 and whether it is a real token, then zeros."""
    (x,) = embed(whole_weights(PRINTED)[0], [token])
    return equal(list(x), [int(token == 1), 1, 0, int(token != START)] + [0] * (len(x) - 4))


@section.exhaustive(
    "theorem-2/step-43",
    title="(43) against (24): where the position encoding enters",
    cases=short_prompts,
    coverage=SHORT,
    expect="refuted",
    printed="(43) adds the encoding after W_K, and the proof cites (24), which adds it before. "
    "In (24) the encoding also has the head's width, and cannot be added to x",
    correction="take the encodings in R^d, and set W_K[1, 3] = 1 and the key encoding of offset 1 "
    "to beta e_3",
    note="With W_K = 0, (24) makes the first layer's attention uniform, whatever the encoding.",
)
def _(prompt: str) -> Comparison:
    """Under the attention of (24), the printed weights give the Bayes predictor."""
    output = limit_output(PAIR, tokens(prompt), UNDER_24, built_for=len(prompt))
    return equal(output, bayes_predictor(PAIR, prompt)[1], names=("output", "Bayes"))


@section.exhaustive(
    "theorem-2/step-43/corrected",
    title="Weights that fit (24)",
    cases=short_prompts,
    coverage=SHORT,
)
def _(prompt: str) -> Comparison:
    """Under the attention of (24), the repaired weights give the same counts as (43) does."""
    return equal(*(last_hidden_units(tokens(prompt), variant) for variant in (REPAIRED, PRINTED)))


@section.exhaustive(
    "theorem-2/step-scores",
    title="Step 2: only the previous position scores",
    cases={"query": [START, 0, 1], "key": [START, 0, 1], "offset": [0, 1, 2]},
    coverage="all pairs of tokens, at offsets 0, 1 and 2; by (44) the others are as 2",
    complete=True,
)
def _(query: int | str, key: int | str, offset: int) -> Comparison:
    """By (43) and (44), the first layer's score is beta at offset 1, and 0 at any other."""
    embedding, layer, _ = whole_weights(PRINTED, 2)
    x_t, x_i = embed(embedding, [query, key])
    return equal(
        (layer["W_K"] @ x_i + layer["p_K"][offset]) @ (layer["W_Q"] @ x_t), int(offset == 1)
    )


POSITION = positive("beta") | integers_from(2, "t")
section.claim(
    "theorem-2/step-attention",
    "1 - exp(beta)/(exp(beta) + t - 1) == (t - 1)/(exp(beta) + t - 1) <= (t - 1)/exp(beta)",
    vars=POSITION,
    title="The attention weights sum to 1, and close in on the previous position",
)
section.claim(
    "theorem-2/step-limit",
    "abs((exp(beta)*v + rest)/(exp(beta) + (t - 1)) - v) <= (t - 1)/exp(beta)",
    vars=POSITION | unit("v") | nonnegative("rest"),
    assume=["rest <= t - 1"],
    title="The attention's output tends to the previous value v",
    timeout=PATIENT,
)


def after_copying(previous: int | str, token: int | str) -> np.ndarray:
    """The stream once a position has attended to `previous`. The start token attends to itself."""
    embedding, layer, _ = whole_weights(PRINTED)
    x = embed(embedding, [START] if token == START else [previous, token])
    return attend(layer, x, len(x) - 1, PRINTED)


@section.exhaustive(
    "theorem-2/step-copy",
    title="The first attention layer copies the previous token",
    cases=NEIGHBOURS,
    coverage=ALL_NEIGHBOURS,
    complete=True,
)
def _(previous: int | str, token: int | str) -> Comparison:
    """Coordinates 3 and 5 then hold the previous token's value and whether it is a real token."""
    wanted = [token == 1, True, previous == 1, token != START, previous != START]
    return equal(list(after_copying(previous, token)[:5]), list(map(int, wanted)))


@section.exhaustive(
    "theorem-2/step-gates",
    title="Step 3: the gates (45) and (46)",
    cases=NEIGHBOURS,
    coverage=ALL_NEIGHBOURS,
    complete=True,
)
def _(previous: int | str, token: int | str) -> Iterator[Comparison]:
    """The four gates mark which transition took place, and the printed matrices write them into
    coordinates 6 to 9."""
    x, layer = after_copying(previous, token), whole_weights(PRINTED)[1]
    s, _, r, u, v = x[:5]
    inputs = [u + v - s - r - 1, u + v + s - r - 2, u + v - s + r - 2, u + v + s + r - 3]
    marks = [int((previous, token) == pair) for pair in product((0, 1), repeat=2)]
    yield equal([max(z, 0) for z in inputs], marks, label="the gates")
    written = [0] * 5 + marks + [0] * (len(x) - 9)
    yield equal(list(layer["W_2"] @ hidden_units(layer, x)), written, label="the matrices")


section.claim(
    "theorem-2/step-uniform",
    "exp(0)/sum(exp(0), i, 1, t) == 1/t",
    vars=integers_from(1, "t"),
    title="Step 4: with zero scores the second layer averages",
)


@section.exhaustive(
    "theorem-2/step-counts",
    title="The averages are the transition counts",
    cases=short_prompts,
    coverage=SHORT,
)
def _(prompt: str) -> Comparison:
    """At the last position the second layer's hidden units are the four counts over n + 1."""
    counted = last_hidden_units(tokens(prompt), PRINTED) * (len(prompt) + 1)
    return equal(list(counted), [count for row in transition_counts(prompt).table for count in row])


section.claim(
    "theorem-2/step-logits",
    " + ".join(f"(n + 1)*{log}*max({count}/(n + 1), 0)" for count, log in LOGS.items())
    + f" == {LOGIT}",
    vars=COUNTS | inside("p q") | integers_from(1, "n"),
    title="Step 5: the second feed-forward layer gives each task's logit",
)
section.claim(
    "theorem-2/step-softmax",
    f"exp({LOGIT}) == {LIKELIHOOD}",
    vars=COUNTS | inside("p q"),
    title="Step 6: the softmax of the logits is the posterior (33)",
)


@section.exhaustive(
    "theorem-2/step-readout",
    title="The readout mixes the tasks",
    cases=short_prompts,
    coverage=SHORT,
)
def _(prompt: str) -> Comparison:
    """With (43), the network that is built for a prompt's length gives the Bayes predictor."""
    output = limit_output(PAIR, tokens(prompt), PRINTED, built_for=len(prompt))
    return equal(output, bayes_predictor(PAIR, prompt)[1])


@section.exhaustive(
    "theorem-2/minimiser/step-one-network",
    title="The printed network serves every length",
    cases=short_prompts,
    coverage=SHORT,
    expect="refuted",
    weight=3,
    printed="the last matrix carries a factor n + 1, though (2) uses one network at all lengths",
    correction="move that factor into the readout, which can compute n + 1 as "
    "2/(1 - x10 - x11 - x12 - x13)",
    note="Built for n0 and read at n, it raises each likelihood to the power (n0 + 1)/(n + 1).",
)
def _(prompt: str) -> Comparison:
    """The network that is built for length 5 gives the Bayes predictor on shorter prompts too."""
    output = limit_output(PAIR, tokens(prompt), PRINTED, built_for=5)
    return equal(output, bayes_predictor(PAIR, prompt)[1], names=("output", "Bayes"))


@section.exhaustive(
    "theorem-2/minimiser/step-one-network/corrected",
    title="A readout that finds the length",
    cases=short_prompts,
    coverage=SHORT,
)
def _(prompt: str) -> Comparison:
    """The repaired network gives the Bayes predictor on prompts of every length."""
    output = limit_output(PAIR, tokens(prompt), REPAIRED, built_for=5)
    return equal(output, bayes_predictor(PAIR, prompt)[1])
