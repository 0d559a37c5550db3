"""Theorem 5: retrieval and learning for S states and order m."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from hypothesis.strategies import fixed_dictionaries, one_of

from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most, equal
from lemmacheck.theory import (
    MarkovTasks,
    TransitionCounts,
    add_one_predictor,
    bayes_predictor,
    transition_counts,
)

from ..claims import counts, inside, positive, random, random_sequences, real, sequences, sizes
from .concentration import deviation
from .drawing import AT_SIZE, drawn_families, drawn_prompts
from .finite_prior import FAMILY, LIKELY, alike, drawn
from .notation import (
    DELTA,
    EACH,
    NAME,
    bayes,
    chain_probability,
    followed_by,
    integers_from,
    prompts,
    ranked,
    rho_unif,
    total,
    value,
)
from .pool import POOLED, RATE, falls_like_a_root, within_the_bound
from .sampling import EQ_47, EQ_48, at_delta
from .task_retrieval import EQ_11, KNOWN, LEADS, gap

section = Paper(NAME)

LONGEST = {(3, 1): 4, (2, 2): 6, (3, 2): 4, (4, 1): 3}  # by (states, order)
SHAPES = "(S, m) = (3, 1), (2, 2), (3, 2) and (4, 1), on all sequences to lengths 4, 6, 4 and 3"
RETRIEVAL = EQ_11.replace("n - 1", "n - m")


@cache
def short_prompts(states: int, order: int) -> list[TransitionCounts]:
    return list(prompts(range(order + 1, LONGEST[states, order] + 1), states, order))


section.parts(
    "theorem-5",
    title="Retrieval and learning for S states and order m",
    latex=r"|f_{K,j}(s_{1:n}) - P^{(k^*)}_{u_n, j}| \le (K - 1)\, e^{-(n - m)\Delta}",
    uses=["lemma-1"],
)
L_K = "mu*prod(Q[k][c]^N[c], c, 1, C)"
section.claim(
    "theorem-5/part-i",
    f"abs({bayes(L_K, 'Q[k][j]')} - Q[best][j]) <= {RETRIEVAL}",
    vars={"Q": "sequence of sequence of real (0, 1]", "N": "sequence of int [0, oo)"}
    | sequences("D")
    | sizes("K C j best n m")
    | positive("mu")
    | real("Delta"),
    assume=["n >= m + 1", f"{EACH} D[k] == -sum(N[c]*log(Q[k][c]), c, 1, C)/(n - m)", *LEADS],
    proof=[
        f"{EACH} use theorem-5/part-i/step-weight with Q[c] = Q[k][c]; D = D[k]; t = n - m",
        f"use theorem-1/step-39 with L[k] = {L_K}; G[k] = Q[k][j]; t = n - m",
    ],
    title="Task retrieval",
    note="A cell c is a context and a next token. The prompt has N[c] of it, and task k gives it "
    "the chance Q[k][c]. The cell j has the prompt's last context, and D is (21) in the counts.",
)
section.claim(
    "theorem-5/part-i/step-weight",
    "mu*prod(Q[c]^N[c], c, 1, C) == mu*exp(-t*D)",
    vars={"Q": "sequence of real (0, 1]", "N": "sequence of int [0, oo)"}
    | sizes("C")
    | positive("mu t")
    | real("D"),
    assume=["D == -sum(N[c]*log(Q[c]), c, 1, C)/t"],
    proof=["prod(Q[c]^N[c], c, 1, C) == exp(sum(N[c]*log(Q[c]), c, 1, C))"],
    title="The likelihood is exp(-(n - m) D), with t = n - m",
)


@section.property(
    "theorem-5/part-i/drawn",
    given=one_of(
        [
            fixed_dictionaries(
                {"tasks": drawn_families(S, m), "sequence": drawn_prompts(m + 1, states=S, order=m)}
            )
            for S, m in LONGEST
        ]
    ),
    examples=KNOWN[-5:],
    trials=40,
    **AT_SIZE,
)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Iterator[Comparison]:
    """In four shapes of chain, the likelihood that lemmacheck computes is the product over the
    transitions, and its Bayes predictor is within the bound of the best task."""
    best, rival = ranked(tasks, sequence)[:2]
    yield equal(chain_probability(tasks, 0, sequence.sequence()), tasks.likelihoods(sequence)[0])
    pairs = zip(bayes_predictor(tasks, sequence), tasks.matrices[best][sequence.last], strict=True)
    at = {"K": len(tasks), "n": sequence.length, "m": sequence.order}
    bound = value(RETRIEVAL, **at, Delta=gap(tasks, sequence, best, rival))
    yield at_most(max(abs(mixed - own) for mixed, own in pairs), bound)


U, BIAS, TOKENS = "log(2*(S + 1)/delta)", "(S - 1)/(gamma*(n - m) + S)", "forall j in 1..S:"
V, W, ADD_ONE = total("L[k]*G[j][k]"), total("L[k]"), "(N[j] + 1)/(Nu + S)"
SHAPE = integers_from(2, "S") | sizes("Nu n m") | inside("gamma")
VISITED = ["n >= m + 1", "Nu >= gamma*(n - m)"]
section.claim(
    "theorem-5/part-ii",
    f"P(max(abs({V}/{W} - N[j]/Nu), j in 1..S) <= {at_delta(EQ_48, U)} + {BIAS}) >= 1 - delta",
    vars=FAMILY
    | SHAPE
    | random_sequences("L")
    | positive("rho")
    | {"G": "sequence of sequence of random real [0, 1]", "N": "sequence of int [0, oo)"},
    assume=[
        *VISITED,
        f"{TOKENS} N[j] <= Nu",
        *drawn("L[k]"),
        *LIKELY,
        f"{TOKENS} {EACH} known(G[j][k] | task[k])",
        f"{TOKENS} {EACH} E(L[k]*G[j][k]) == rho*{ADD_ONE}",
        f"K >= {at_delta(EQ_47, U)}",
    ],
    proof=[
        f"use proposition-1/step-49 with X[k] = L[k]; m = rho; u = {U}",
        f"{TOKENS} use theorem-5/part-ii/step-smoothing with x = N[j]",
        f"{TOKENS} use proposition-1/step-49 with X[k] = L[k]*G[j][k]; m = rho*{ADD_ONE}; u = {U}",
        f"{TOKENS} use proposition-1/step-ratio with W = {W}; V = {V}; A = rho*{ADD_ONE}",
        f"use proposition-1/step-eight with u = {U}",
        f"use theorem-5/part-ii/step-union with fK[j] = {V}/{W}; f[j] = {ADD_ONE}; "
        f"h[j] = N[j]/Nu; x = abs({W}/K - rho); y[j] = abs({V}/K - rho*{ADD_ONE}); bias = {BIAS}; "
        f"b = {deviation('rho', U)}; B = {at_delta(EQ_48, U)} + {BIAS}; q = delta/(S + 1)",
    ],
    example=alike(58, L="1")
    | {"G": dict.fromkeys("12", alike(58, G="1/2")["G"]), "N": dict.fromkeys("12", "1")}
    | {"S": "2", "Nu": "2", "n": "3", "m": "1", "gamma": "1/2", "rho": "1", "delta": "99/100"},
    title="Task learning",
    latex=r"|f_{K,j} - \hat P_{u_n, j}| \le 8 \sqrt{\frac{\log(2(S + 1)/\delta)}{K \rho}} "
    r"+ \frac{S - 1}{\gamma (n - m) + S}",
    cites=["the posterior mean of a uniform Dirichlet prior is the add-one rule"],
    note="The last context was left Nu times, N[j] of them to the token j. Task k gives the prompt "
    "the likelihood L[k], and j the chance G[j][k]. The mean of their product is cited.",
    cost=3,
)


@section.property(
    "theorem-5/part-ii/drawn",
    given={"sequence": drawn_prompts(2, states=3) | drawn_prompts(3, order=2)},
    examples=[{"sequence": transition_counts("00", states=3)}],
    trials=15,
    **POOLED,
)
def _(sequence: TransitionCounts) -> Comparison:
    """With three states, and with order 2, the Bayes predictor of a random family is within the
    bound of the frequencies."""
    S, N, t = sequence.states, sum(sequence.current), sequence.length - sequence.order
    assume(N > 0, "the last context was left before")
    bias = value(BIAS, S=S, gamma=Fraction(N, t), n=sequence.length, m=sequence.order)
    frequencies = [count / N for count in sequence.current]
    return within_the_bound(sequence, frequencies, value(U, S=S, delta=DELTA), bias)


section.property(
    "theorem-5/part-ii/rate",
    given={"sequence": drawn_prompts(1, states=3) | drawn_prompts(2, order=2)},
    examples=[{"sequence": transition_counts("00", states=3)}],
    trials=25,
    **RATE,
)(falls_like_a_root)
section.claim(
    "theorem-5/part-ii/step-smoothing",
    f"(x + 1)/(Nu + S) <= 1 and abs((x + 1)/(Nu + S) - x/Nu) <= (S - 1)/(Nu + S) <= {BIAS}",
    vars=counts("x") | SHAPE,
    assume=[*VISITED, "x <= Nu"],
    title="The smoothing bias",
)
WORST, FARTHEST = "max(abs(fK[j] - h[j]), j in 1..S)", "max(y[j], j in 1..S)"
section.claim(
    "theorem-5/part-ii/step-union",
    f"P({WORST} <= B) >= 1 - (S + 1)*q",
    vars=random_sequences("fK y")
    | sequences("f h")
    | random("x")
    | real("b bias B q")
    | positive("rho")
    | sizes("S"),
    assume=[
        f"{TOKENS} abs(fK[j] - f[j]) <= (x + y[j])/rho and abs(f[j] - h[j]) <= bias",
        f"{TOKENS} P(y[j] >= b) <= q",
        "P(x >= b) <= q and 2*b/rho + bias <= B",
    ],
    proof=[
        f"{TOKENS} use theorem-3/step-sum with fK = fK[j]; f = f[j]; h = h[j]",
        f"forall i in 1..S: y[i] <= {FARTHEST}",
        f"forall i in 1..S: abs(fK[i] - h[i]) <= (x + {FARTHEST})/rho + bias",
        f"P({FARTHEST} >= b) <= sum(P(y[j] >= b), j, 1, S) <= S*q",
        f"use proposition-1/step-union with error = {WORST}; y = {FARTHEST}",
    ],
    title="The union bound over S numerators and one denominator",
)


@section.exhaustive(
    "theorem-5/part-ii/step-sequences",
    title="The cited mean and the bias, on real sequences",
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


section.unchecked(
    "theorem-5/transformers",
    "The results on pretrained transformers carry over to S states and order m in the same way.",
    title="The extension to transformers",
    reason="the paper gives neither a statement nor a proof",
)
