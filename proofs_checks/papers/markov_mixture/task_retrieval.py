"""Theorem 1 and Corollary 1: with few tasks, the Bayes predictor retrieves the best-fitting one."""

import re
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from lemmacheck.numerics import sample_sequences, sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most, equal, undefined
from lemmacheck.theory import MarkovTasks, TransitionCounts, bayes_predictor, transition_counts

from ..claims import (
    PATIENT,
    inside,
    nonnegative,
    positive,
    ranging_over,
    real,
    sequences,
    sifting,
    sizes,
    unit,
)
from .drawing import AT_SIZE, drawn_families, drawn_prompts
from .notation import (
    COUNTS,
    EACH,
    GRID,
    LIKELIHOOD,
    NAME,
    PAIR,
    ball,
    bayes,
    cross_entropy,
    integers_from,
    loss,
    loss_text,
    non_degenerate,
    prompts,
    ranked,
    total,
    value,
)
from .sampling import log_likelihoods

section = Paper(NAME)
DRAWN = {"tasks": drawn_families(), "sequence": drawn_prompts(3)}
EXTREMES = MarkovTasks.binary([("0.001", "0.001"), ("0.999", "0.999")])  # nearly attains (11)
PROMPTS = [prompt for prompt in prompts(range(3, 9)) if non_degenerate(prompt)]
CROWD = MarkovTasks.binary([("0.01", "0.01"), *[("0.99", "0.99")] * 63])  # the same, with K = 64
LONG = [transition_counts(text) for text in ("0" * 63 + "1" * 65, "0110" * 32, "0110111011")]
KNOWN = [
    {"tasks": tasks, "sequence": sequence}
    for tasks in (PAIR, GRID, EXTREMES, CROWD)
    for sequence in (*PROMPTS[: 20 if tasks is CROWD else None], *LONG)
]

EQ_41 = "(K - m)*exp(-(n - 1)*Delta)"
EQ_11 = EQ_41.replace("m", "1")

# The prompt has the counts N and ends in s. Task k is (p[k], q[k]), and D[k] its cross-entropy (7).
PROMPT = COUNTS | integers_from(2, "n") | inside("mu")
COUNTED = ["N00 + N01 > 0", "N10 + N11 > 0", "n == N00 + N01 + N10 + N11 + 1"]
EQ_7 = (
    f"((N00 + N01)*{loss_text('N01/(N00 + N01)', 'p')} "
    f"+ (N10 + N11)*{loss_text('N10/(N10 + N11)', 'q')})/(n - 1)"
)
TASKS = ranging_over("sequence of real (0, 1)")("p q") | sequences("D") | sizes("K")
SETTING = PROMPT | TASKS | {"s": "int [0, 1]"} | real("Delta")
L_K, D_K = (re.sub(r"\b[pq]\b", r"\g<0>[k]", text) for text in (f"mu*{LIKELIHOOD}", EQ_7))
G_K = "((1 - s)*p[k] + s*(1 - q[k]))"
TIES = {"tie": "sequence of int [0, 1]"} | sizes("K m")
TIED = [f"{total('tie[k]')} == m", f"{EACH} tie[k]*(D[k] - least) == 0"]
TIED += [f"{EACH} D[k] - least >= Delta*(1 - tie[k])"]
LEADS = ["best <= K", f"{EACH} D[k] - D[best] >= Delta*(1 - indicator(k == best))"]
WEIGHTS = sequences("L G D") | positive("t mu") | real("Delta")
WEIGHED = [f"{EACH} L[k] == mu*exp(-t*D[k])", f"{EACH} 0 <= G[k] <= 1"]
BY_35 = f"{EACH} use theorem-1/step-35 with p = p[k]; q = q[k]; D = D[k]"

F_K, G_BEST = bayes(L_K, G_K), G_K.replace("k", "best")
DEFINED = [*COUNTED, f"{EACH} D[k] == {D_K}"]
section.claim(
    "theorem-1",
    f"abs({F_K} - {G_BEST}) <= {EQ_11}",
    vars=SETTING | sizes("best"),
    assume=[*DEFINED, *LEADS],
    proof=[BY_35, f"use theorem-1/step-39 with L[k] = {L_K}; G[k] = {G_K}; t = n - 1"],
    title="Task retrieval",
    latex=r"|f_K(s_{1:n}) - P^{(k^*)}_{s_n, 1}| \le (K - 1)\, e^{-(n-1)\Delta}",
    uses=["lemma-1", "remark-1"],
    note="The fraction is the Bayes predictor, by Lemma 1 and Remark 1. The prompt has the counts "
    "N and ends in s. Delta is any lower bound on the best task's lead, such as the lead itself.",
)
section.claim(
    "eq-12",
    f"abs(f - {G_BEST}) <= abs(f - {F_K}) + {EQ_11}",
    vars=SETTING | sizes("best") | real("f"),
    assume=[*DEFINED, *LEADS],
    proof=["use theorem-1", f"use theorem-3/step-sum with fK = f; f = {F_K}; h = {G_BEST}"],
    title="Retrieval by a trained model",
    latex=r"|f_\theta - P^{(k^*)}_{s_n, 1}| "
    r"\le \varepsilon_{\mathrm{opt}} + (K - 1) e^{-(n-1) \Delta}",
    note="Any prediction f meets this. It says something only with a budget on the optimisation "
    "error, which the trained checks add.",
)


def gap(tasks: MarkovTasks, prompt: TransitionCounts, best: int, rival: int) -> arb:
    return cross_entropy(tasks, rival, prompt) - cross_entropy(tasks, best, prompt)


@section.property("theorem-1/drawn", given=DRAWN, examples=KNOWN, trials=60, **AT_SIZE)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Comparison:
    """The Bayes predictor that lemmacheck computes is within the bound (11) of the best task."""
    assume(non_degenerate(sequence), "both states are left")
    best, rival = ranked(tasks, sequence)[:2]
    error = abs(bayes_predictor(tasks, sequence)[1] - tasks.matrices[best][sequence.last][1])
    Delta = gap(tasks, sequence, best, rival)
    return at_most(error, value(EQ_11, K=len(tasks), n=sequence.length, Delta=Delta))


@section.at_sizes("theorem-1", [{"n": 128, "K": K} for K in (2, 8, 32, 128, 1024)], trivial=1)
def _(n: int, K: int) -> tuple[None, float]:
    """The median bound over 20 families, each on 200 prompts from unseen chains."""
    rng = np.random.default_rng(0)
    unseen = sample_sequences(sample_tasks(200, margin=0.01, seed=rng), 200, n, seed=rng)
    sample = [transition_counts(tokens) for tokens in unseen]
    logs = [log_likelihoods(sample_tasks(K, margin=0.01, seed=rng), sample) for _ in range(20)]
    leaders = np.sort(np.concatenate(logs))[:, -2:]
    return None, float(np.median((K - 1) * np.exp(leaders[:, 0] - leaders[:, 1])))


section.claim(
    "theorem-1/step-35",
    f"mu*{LIKELIHOOD} == mu*exp(-(n - 1)*D)",
    vars=PROMPT | inside("p q") | real("D"),
    assume=[*COUNTED[:2], f"D == {EQ_7}"],
    title="(35): the likelihood is exp(-(n - 1) D)",
    timeout=PATIENT,
)
sifting(section, "theorem-1/step-best")
section.claim(
    "theorem-1/step-39",
    f"abs({bayes()} - G[best]) <= {EQ_11.replace('(n - 1)', 't')}",
    vars=WEIGHTS | sizes("K best"),
    assume=[*WEIGHED, *LEADS],
    proof=[
        "use theorem-1/step-best with i = best; a[k] = 1",
        "use theorem-1/step-best with i = best; a = G",
        "use corollary-1/step-42 with tie[k] = indicator(k == best); m = 1; least = D[best]; "
        "c = G[best]",
    ],
    title="(36) to (39): the other tasks' weights bound the error",
)


@section.exhaustive(
    "theorem-1/gap-one-task",
    title="Delta when K = 1",
    cases={"K": range(1, 5)},
    coverage="K up to 4",
    expect="undefined",
    weight=1,
    correction="ask for K >= 2, or let Delta be infinite; with one task the error is 0",
)
def _(K: int) -> Comparison:
    """The gap Delta of (10) exists for every number of tasks."""
    rivals = ranked(MarkovTasks(GRID.matrices[:K]), transition_counts("010"))[1:]
    return equal(len(rivals), K - 1) if rivals else undefined("Delta, a minimum over no tasks")


section.claim(
    "theorem-1/sharper",
    "abs((w*P + V)/(w + W) - P) <= R*B/(1 + B)",
    vars=positive("w") | nonnegative("V W B") | unit("P R"),
    assume=["abs(V - W*P) <= R*W", "W <= B*w"],
    title="A bound that is never vacuous",
    ours=True,
    note="The best task has weight w and predicts P. The others weigh W, and V is the weighted sum "
    "of their predictions. B is the bound of (11), and no two predictions differ by more than R.",
)


@section.certificate(
    "theorem-1/experiment-gaps",
    title="The gaps quoted for Figure 2",
    method="ball arithmetic",
    cites=["the ergodic theorem"],
)
def _() -> Iterator[Comparison]:
    """For the experiments' two tasks, Delta tends to within 0.01 of 0.45 on long prompts from the
    chain (0.8, 0.2), and to within 0.01 of 0.33 on those from (0.5, 0.2)."""
    for chain, quoted in [(("0.8", "0.2"), "0.45"), (("0.5", "0.2"), "0.33")]:
        p, q = map(Fraction, chain)
        c0 = ball(q / (p + q))  # the stationary share of state 0
        first, second = (c0 * loss(p, P[0][1]) + (1 - c0) * loss(q, P[1][0]) for P in PAIR.matrices)
        miss = abs(abs(first - second) - arb(quoted))
        yield at_most(miss, Fraction(1, 100), at={"p": p, "q": q})


@section.certificate(
    "theorem-1/experiment-tasks",
    title="Figure 2's tasks have no memory",
    method="exact arithmetic",
    ours=True,
)
def _() -> Iterator[Comparison]:
    """Both tasks of the retrieval experiment have p + q = 1, so their tokens are independent coin
    flips, and that experiment does not exercise dependence on the last state."""
    for after_zero, after_one in PAIR.matrices:
        yield equal(after_zero, after_one)


def best_tasks(tasks: MarkovTasks, prompt: TransitionCounts) -> list[int]:
    """Omega of (40). Ties are found exactly."""
    likelihoods = tasks.likelihoods(prompt)
    greatest = max(likelihoods)
    return [k for k, likelihood in enumerate(likelihoods) if likelihood == greatest]


section.claim(
    "corollary-1",
    f"abs({F_K} - {total(f'tie[k]*{G_K}')}/m) <= {EQ_41}",
    vars=SETTING | TIES | real("least"),
    assume=[*DEFINED, *TIED],
    proof=[
        BY_35,
        f"{EACH} 0 <= {G_K} <= 1",
        f"0 <= {total(f'tie[k]*{G_K}')} <= {total('tie[k]')}",
        f"use corollary-1/step-42 with L[k] = {L_K}; G[k] = {G_K}; t = n - 1; "
        f"c = {total(f'tie[k]*{G_K}')}/m",
    ],
    example=dict(zip(COUNTS, "0110", strict=True))
    | dict.fromkeys(["K", "m", "Delta"], "1")
    | {"n": "3", "mu": "1/2", "s": "0", "least": "log(2)", "D": {"1": "log(2)"}}
    | {"p": {"1": "1/2"}, "q": {"1": "1/2"}, "tie": {"1": "1"}},
    title="Task retrieval with ties",
    latex=r"\Bigl|f_K - \frac{1}{|\Omega|} \sum_{k \in \Omega} P^{(k)}_{s_n, 1}\Bigr| "
    r"\le (K - |\Omega|)\, e^{-(n-1)\Delta}",
    uses=["lemma-1", "remark-1"],
    note="The names are those of Theorem 1, and tie[k] is 1 for the m tasks of least D.",
)
BEST = "mu*exp(-t*least)"
section.claim(
    "corollary-1/step-37",
    f"0 <= L - tie*{BEST} <= (1 - tie)*{BEST}*exp(-t*Delta)",
    vars={"tie": "int [0, 1]"} | real("L D least Delta") | positive("t mu"),
    assume=["L == mu*exp(-t*D)", "tie*(D - least) == 0", "D - least >= Delta*(1 - tie)"],
    title="(37): a task that does not tie has an exponentially smaller weight",
    timeout=PATIENT,
)
section.claim(
    "corollary-1/step-42",
    f"abs({bayes()} - c) <= {EQ_41.replace('(n - 1)', 't')}",
    vars=WEIGHTS | TIES | real("least") | unit("c"),
    assume=[*WEIGHED, *TIED, f"{total('tie[k]*G[k]')} == m*c"],
    proof=[
        f"{EACH} use corollary-1/step-37 with L = L[k]; D = D[k]; tie = tie[k]",
        f"0 <= {total(f'(L[k] - tie[k]*{BEST})*G[k]')} <= {total(f'L[k] - tie[k]*{BEST}')} "
        f"<= {total(f'(1 - tie[k])*{BEST}*exp(-t*Delta)')}",
        f"use corollary-1/step-bound with V = {total('L[k]*G[k]')}; W = {total('L[k]')}; "
        f"w = {BEST}; B = (K - m)*exp(-t*Delta)",
    ],
    title="(42): the tied tasks predict c on average, and only the others move the prediction",
)
section.claim(
    "corollary-1/step-bound",
    "abs(V/W - c) <= B/m <= B",
    vars=real("V W B") | unit("c") | sizes("m") | positive("w"),
    assume=["0 <= V - m*w*c <= W - m*w <= B*w"],
    proof=[
        "W >= m*w and W > 0 and B >= 0 and B*w <= B/m*W",
        "V - W*c <= W - m*w and W*c - V <= W - m*w",
        "V/W - c <= B/m and c - V/W <= B/m",
    ],
    title="The bound B of (41), which can even be divided by the number of tied tasks",
)


@section.exhaustive(
    "corollary-1/gap-all-tied",
    title="Delta when every task ties",
    cases=lambda: ({"tasks": MarkovTasks(GRID.matrices[1:3]), "sequence": s} for s in PROMPTS),
    coverage="two mirrored tasks, on all sequences to length 8",
    expect="undefined",
    weight=1,
    correction="let Delta be infinite there; the predictor is then the tasks' mean",
)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Comparison:
    """The gap Delta of (40) exists for every family and prompt."""
    rivals = len(tasks) - len(best_tasks(tasks, sequence))
    return at_most(1, rivals) if rivals else undefined("Delta, a minimum over no tasks")
