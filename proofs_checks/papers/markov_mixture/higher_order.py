"""Theorem 5: retrieval and learning for S states and order m."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from hypothesis.strategies import fixed_dictionaries, one_of

from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most, equal, strategies
from lemmacheck.theory import (
    MarkovTasks,
    TransitionCounts,
    add_one_predictor,
    bayes_predictor,
    transition_counts,
)

from .drawing import AT_SIZE, drawn_families, drawn_prompts
from .notation import (
    DELTA,
    NAME,
    PATIENT,
    chain_probability,
    counts,
    followed_by,
    inside,
    integers_from,
    nonnegative,
    positive,
    prompts,
    ranked,
    real,
    rho_unif,
    unit,
)
from .pool import POOLED, RATE, errors, falls_like_a_root, rarely_above
from .sampling import sampling_error, sampling_step
from .task_retrieval import KNOWN, decay

section = Paper(NAME)

LONGEST = {(3, 1): 4, (2, 2): 6, (3, 2): 4, (4, 1): 3}  # by (states, order)
SHAPES = "(S, m) = (3, 1), (2, 2), (3, 2) and (4, 1), on all sequences to lengths 4, 6, 4 and 3"
FAMILIES = {
    "tasks": one_of([strategies.task_families(states=S, order=m, min_tasks=2) for S, m in LONGEST])
}


@cache
def short_prompts(states: int, order: int) -> list[TransitionCounts]:
    return list(prompts(range(order + 1, LONGEST[states, order] + 1), states, order))


@section.property(
    "theorem-5",
    title="Task retrieval for S states and order m",
    latex=r"|f_{K,j}(s_{1:n}) - P^{(k^*)}_{u_n, j}| \le (K - 1)\, e^{-(n - m)\Delta}",
    given=one_of(
        [
            fixed_dictionaries(
                {"tasks": drawn_families(S, m), "sequence": drawn_prompts(m + 1, states=S, order=m)}
            )
            for S, m in LONGEST
        ]
    ),
    examples=KNOWN[-5:],
    trials=80,
    remark=f"{AT_SIZE}, in four shapes; part (i) is proved beneath, and part (ii) is sampled",
    uses=["lemma-1"],
    cost=2,
)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Comparison:
    """With K >= 2 tasks, each probability of the Bayes predictor is within
    (K - 1) exp(-(n - m) Delta) of that of the task of least cross-entropy on the prompt."""
    K, (best, rival) = len(tasks), ranked(tasks, sequence)[:2]
    pairs = zip(bayes_predictor(tasks, sequence), tasks.matrices[best][sequence.last], strict=True)
    error = max(abs(mixed - own) for mixed, own in pairs)
    return at_most(error, (K - 1) * decay(tasks, sequence, best, rival))


section.follows(
    "theorem-5/part-i",
    "Part (i) holds for every S, m, n and K >= 2, when all transition probabilities are positive.",
    title="Retrieval, for all sizes",
    proved_by=[
        *(f"theorem-5/step-{step}" for step in ["counts", "exponential", "weights", "gap"]),
        "lemma-1/step-prior",
        "theorem-1/step-sums",
        "theorem-5/step-bound",
    ],
    cites=["Bayes' rule", "the law of total probability", "induction over the cells and the tasks"],
)
section.claim(
    "theorem-5/step-append",
    "(others*P^N)*P == others*P^(N + 1)",
    vars=unit("others") | {"P": "real (0, 1]"} | counts("N"),
    title="One more transition raises the count of one cell",
)


@section.property(
    "theorem-5/step-counts",
    title="The likelihood in the counts",
    given=FAMILIES,
    trials=20,
    remark=SHAPES,
    proved_by=["theorem-5/step-append"],
    cites=["induction on the length"],
)
def _(tasks: MarkovTasks) -> Iterator[Comparison]:
    """The product over a sequence's transitions is the product over the table's cells, each raised
    to its count."""
    for prompt in short_prompts(tasks.states, tasks.order):
        by_tokens = chain_probability(tasks, 0, prompt.sequence())
        yield equal(by_tokens, tasks.likelihoods(prompt)[0], at={"sequence": prompt})


# One cell has probability P and count N. Its context was seen Nu times, among t transitions.
CELL = {"P": "real (0, 1]"} | counts("N") | integers_from(1, "Nu t")
section.claim(
    "theorem-5/step-log",
    "log(P^N) == N*log(P) == t*(Nu/t)*(N/Nu)*log(P)",
    vars=CELL,
    title="Each cell's share of -(n - m) D, with t = n - m",
)
section.claim(
    "theorem-5/step-exponential",
    "exp(-t*D)*P^N == exp(-t*(D - (Nu/t)*(N/Nu)*log(P)))",
    vars=CELL | real("D"),
    title="The likelihood is exp(-(n - m) D), cell by cell",
)
section.claim(
    "theorem-5/step-weights",
    "mu*w/(mu*w + mu*W) == w/(w + W)",
    vars=positive("mu w") | nonnegative("W"),
    title="The first context's probability cancels",
)
section.claim(
    "theorem-5/step-gap",
    "exp(-t*D) <= exp(-t*Dbest)*exp(-t*Delta)",
    vars=real("D Dbest Delta") | integers_from(1, "t"),
    assume=["D - Dbest >= Delta"],
    title="Each other task's weight is exponentially smaller",
)
section.claim(
    "theorem-5/step-bound",
    "abs((w*P + V)/(w + W) - P) == abs((V - W*P)/(w + W)) <= W/(w + W) <= W/w <= B",
    vars=positive("w") | nonnegative("V W B") | unit("P"),
    assume=["V <= W", "W <= B*w"],
    title="The other tasks' weight bounds the error",
)


@section.property(
    "theorem-5/part-ii",
    title="Task learning for S states and order m",
    latex=r"|f_{K,j} - \hat P_{u_n, j}| \le 8 \sqrt{\frac{\log(2(S + 1)/\delta)}{K \rho}} "
    r"+ \frac{S - 1}{\gamma (n - m) + S}",
    given={"sequence": drawn_prompts(2, 4, states=3) | drawn_prompts(3, 6, order=2)},
    examples=[{"sequence": transition_counts("00", states=3)}],
    trials=20,
    remark=f"three states, and order 2; {POOLED}",
    uses=["proposition-1"],
)
def _(sequence: TransitionCounts) -> Comparison:
    """Let u = log(2 (S + 1)/delta), and let the last context have been left gamma (n - m) times.
    If K >= 32 u/rho, then with probability 1 - delta each probability of the Bayes predictor is
    within 8 sqrt(u/(K rho)) + (S - 1)/(gamma (n - m) + S) of the empirical frequency."""
    S, N = sequence.states, sum(sequence.current)
    assume(N > 0, "the last context was left before")
    u, rho = math.log(2 * (S + 1) / DELTA), float(rho_unif(sequence))
    K = math.ceil(32 * u / rho)
    distances = errors(sequence, K, [count / N for count in sequence.current])
    return rarely_above(distances, sampling_error(u, K, rho) + (S - 1) / (N + S), K)


section.property(
    "theorem-5/part-ii/rate",
    given={"sequence": drawn_prompts(1, 32, states=3) | drawn_prompts(2, 32, order=2)},
    examples=[{"sequence": transition_counts("00", states=3)}],
    trials=15,
    **RATE,
)(falls_like_a_root)
sampling_step(section, "theorem-5/part-ii/step-sampling", "Each probability's sampling error")
section.claim(
    "theorem-5/part-ii/step-union",
    "(S + 1)*2*exp(-log(2*(S + 1)/delta)) == delta",
    vars=integers_from(2, "S") | inside("delta"),
    title="The union bound over S numerators and one denominator",
)
section.claim(
    "theorem-5/part-ii/step-dirichlet",
    "(gamma(x + 2)/gamma(N + S + 1))/(gamma(x + 1)/gamma(N + S)) == (x + 1)/(N + S)",
    vars=counts("x N") | integers_from(2, "S"),
    title="One more count multiplies the Dirichlet integral by the add-one rule",
)
section.claim(
    "theorem-5/part-ii/step-smoothing",
    "abs((x + 1)/(N + S) - x/N) <= (S - 1)/(N + S) <= (S - 1)/(gamma*t + S)",
    vars=counts("x") | integers_from(1, "N t") | integers_from(2, "S") | inside("gamma"),
    assume=["x <= N", "N >= gamma*t"],
    title="The smoothing bias, with t = n - m",
)


@section.exhaustive(
    "theorem-5/part-ii/step-sequences",
    title="The last two steps, on real sequences",
    cases=lambda: ({"sequence": s} for shape in LONGEST for s in short_prompts(*shape)),
    coverage=SHAPES,
)
def _(sequence: TransitionCounts) -> Iterator[Comparison]:
    """The uniform prior's predictor is the add-one rule, and is within (S - 1)/(N + S) of the
    frequencies after a context that was left N times."""
    S, N = sequence.states, sum(sequence.current)
    assume(N > 0, "the last context was left before")
    for j, smoothed in enumerate(add_one_predictor(sequence)):
        yield equal(smoothed, rho_unif(followed_by(sequence, j)) / rho_unif(sequence), at={"j": j})
        bias = abs(smoothed - Fraction(sequence.current[j], N))
        yield at_most(bias, Fraction(S - 1, N + S), at={"j": j})


section.claim(
    "theorem-5/part-ii/step-triangle",
    "abs(fK - P) <= sampling + smoothing",
    vars=real("fK f P sampling smoothing"),
    assume=["abs(fK - f) <= sampling", "abs(f - P) <= smoothing"],
    title="The two errors add up",
    timeout=PATIENT,
)
section.unchecked(
    "theorem-5/transformers",
    "The results on pretrained transformers carry over to S states and order m in the same way.",
    title="The extension to transformers",
    reason="the paper gives neither a statement nor a proof",
)
