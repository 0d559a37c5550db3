"""Theorem 1 and Corollary 1: with few tasks, the Bayes predictor retrieves the best-fitting one."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from lemmacheck.numerics import sample_sequences, sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most, equal, undefined
from lemmacheck.theory import MarkovTasks, TransitionCounts, bayes_predictor, transition_counts

from .drawing import AT_SIZE, drawn_families, drawn_prompts
from .notation import (
    COUNTS,
    GRID,
    INDUCTION_ON_TASKS,
    LIKELIHOOD,
    NAME,
    PAIR,
    ball,
    counts,
    cross_entropy,
    inside,
    integers_from,
    loss,
    loss_text,
    non_degenerate,
    nonnegative,
    positive,
    prompts,
    ranked,
    real,
    unit,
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

# (n - 1) D of (7), with the frequencies (5) written in the counts.
SCALED_D = (
    f"((N00 + N01)*{loss_text('N01/(N00 + N01)', 'p')} "
    f"+ (N10 + N11)*{loss_text('N10/(N10 + N11)', 'q')})"
)
BOTH_STATES = ["N00 + N01 > 0", "N10 + N11 > 0"]
SPLIT = positive("w") | nonnegative("V W B") | unit("P")


def decay(tasks: MarkovTasks, prompt: TransitionCounts, best: int, rival: int) -> arb:
    """exp(-(n - m) Delta), where Delta is the rival's cross-entropy less the best task's."""
    gap = cross_entropy(tasks, rival, prompt) - cross_entropy(tasks, best, prompt)
    return (-(prompt.length - prompt.order) * gap).exp()


@section.property(
    "theorem-1",
    title="Task retrieval",
    latex=r"|f_K(s_{1:n}) - P^{(k^*)}_{s_n, 1}| \le (K - 1)\, e^{-(n-1)\Delta}",
    given=DRAWN,
    examples=KNOWN,
    trials=80,
    remark=AT_SIZE,
    uses=["lemma-1", "remark-1"],
    proved_by=[
        "lemma-1",
        "remark-1",
        *(f"theorem-1/step-{step}" for step in ["35", "37", "sums", "38", "39"]),
        *(f"theorem-1/step-{step}" for step in ["lower", "conclusion"]),
    ],
    cites=[INDUCTION_ON_TASKS],
    note="In the steps the best task has weight w and predicts P. The others have total weight W, "
    "V is the weighted sum of their predictions, and B is the bound.",
    cost=2,
)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Comparison:
    """With K >= 2 tasks, the Bayes predictor is within (K - 1) exp(-(n - 1) Delta) of the task of
    least cross-entropy on the prompt, where Delta is that task's lead over the next."""
    assume(non_degenerate(sequence), "both states are left")
    K, (best, rival) = len(tasks), ranked(tasks, sequence)[:2]
    error = abs(bayes_predictor(tasks, sequence)[1] - tasks.matrices[best][sequence.last][1])
    return at_most(error, (K - 1) * decay(tasks, sequence, best, rival))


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
    "theorem-1/step-log-likelihood",
    f"log({LIKELIHOOD}) == N01*log(p) + N00*log(1-p) + N10*log(q) + N11*log(1-q)",
    vars=inside("p q") | COUNTS,
    title="The log-likelihood is linear in the counts",
)
section.claim(
    "theorem-1/step-cross-entropy",
    f"N01*log(p) + N00*log(1-p) + N10*log(q) + N11*log(1-q) == -{SCALED_D}",
    vars=inside("p q") | COUNTS,
    assume=BOTH_STATES,
    title="It is -(n - 1) times the cross-entropy",
)
section.claim(
    "theorem-1/step-35",
    f"{LIKELIHOOD} == exp(-{SCALED_D})",
    vars=inside("p q") | COUNTS,
    assume=BOTH_STATES,
    title="(35): the likelihood is exp(-(n - 1) D)",
)
section.claim(
    "theorem-1/step-37",
    "exp(-(n-1)*D) == exp(-(n-1)*Dbest)*exp(-(n-1)*(D - Dbest)) "
    "<= exp(-(n-1)*Dbest)*exp(-(n-1)*Delta)",
    vars=real("D Dbest Delta") | integers_from(2, "n"),
    assume=["D - Dbest >= Delta"],
    title="(37): each other task's weight is exponentially smaller",
)
section.claim(
    "theorem-1/step-sums",
    "0 <= V + x*P <= W + x <= (k + 1)*c",
    vars=nonnegative("V W x c") | unit("P") | counts("k"),
    assume=["V <= W", "W <= k*c", "x <= c"],
    title="k weights of at most c sum to at most k c: the induction step",
)
section.claim(
    "theorem-1/step-38",
    "w/(w + W)*P + V/(w + W) == (w*P + V)/(w + W)",
    vars=positive("w") | nonnegative("V W") | unit("P"),
    title="(36) and (38): the best task, split from the rest",
)
section.claim(
    "theorem-1/step-39",
    "(w*P + V)/(w + W) <= (w*P + W)/w == P + W/w <= P + B",
    vars=SPLIT,
    assume=["V <= W", "W <= B*w"],
    title="(39): the upper bound",
    note="The text says that the best task's prediction is at most 1; the step needs the others'.",
)
section.claim(
    "theorem-1/step-lower",
    "(w*P + V)/(w + W) >= w*P/(w + W) == P/(1 + W/w) >= P/(1 + B)",
    vars=SPLIT,
    assume=["W <= B*w"],
    title="The lower bound",
)
section.claim(
    "theorem-1/step-conclusion",
    "abs(f - P) <= B",
    vars=real("f") | unit("P") | nonnegative("B"),
    assume=["P/(1 + B) <= f", "f <= P + B"],
    title="The two bounds give (11)",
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
    vars=SPLIT | unit("R"),
    assume=["abs(V - W*P) <= R*W", "W <= B*w"],
    title="A bound that is never vacuous",
    ours=True,
    note="B is the bound of (11), and no two tasks' predictions differ by more than R. "
    "For two tasks this is an equality.",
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


@section.property(
    "corollary-1",
    title="Task retrieval with ties",
    latex=r"\Bigl|f_K - \frac{1}{|\Omega|} \sum_{k \in \Omega} P^{(k)}_{s_n, 1}\Bigr| "
    r"\le (K - |\Omega|)\, e^{-(n-1)\Delta}",
    given=DRAWN,
    examples=KNOWN,
    trials=50,
    remark=AT_SIZE,
    uses=["lemma-1", "theorem-1/step-35"],
    proved_by=[
        "lemma-1",
        "remark-1",
        *(f"theorem-1/step-{step}" for step in ["35", "37", "sums"]),
        *(f"corollary-1/step-{step}" for step in ["difference", "bound"]),
    ],
    cites=[INDUCTION_ON_TASKS],
    note="The steps use Theorem 1's names, with P the tied tasks' mean prediction.",
    cost=2,
)
def _(tasks: MarkovTasks, sequence: TransitionCounts) -> Comparison:
    """If m < K tasks tie for the least cross-entropy, the Bayes predictor is within
    (K - m) exp(-(n - 1) Delta) of their mean, where Delta is their lead over the next."""
    assume(non_degenerate(sequence), "both states are left")
    K, tied = len(tasks), best_tasks(tasks, sequence)
    assume((m := len(tied)) < K, "some task does not tie")
    mean = sum(tasks.matrices[k][sequence.last][1] for k in tied) / Fraction(m)
    bound = (K - m) * decay(tasks, sequence, tied[0], ranked(tasks, sequence)[m])
    return at_most(abs(bayes_predictor(tasks, sequence)[1] - mean), bound)


TIED = positive("w") | nonnegative("V W") | unit("P") | integers_from(1, "m")
section.claim(
    "corollary-1/step-difference",
    "(m*w*P + V)/(m*w + W) - P == (V - W*P)/(m*w + W)",
    vars=TIED,
    title="(42): only the other tasks move the prediction",
)
section.claim(
    "corollary-1/step-spread",
    "abs(other - P) <= 1",
    vars=unit("other P"),
    title="Two predictions differ by at most 1",
)
section.claim(
    "corollary-1/step-bound",
    "abs(V - W*P)/(m*w + W) <= W/(m*w + W) <= W/w <= B",
    vars=TIED | nonnegative("B"),
    assume=["V <= W", "W <= B*w"],
    title="The other tasks' weight bounds the error",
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


section.claim(
    "corollary-1/sharper",
    "abs(V - W*P)/(m*w + W) <= B/m",
    vars=TIED | nonnegative("B"),
    assume=["V <= W", "W <= B*w"],
    title="The bound B of (41) can be divided by the number of tied tasks",
    ours=True,
)
