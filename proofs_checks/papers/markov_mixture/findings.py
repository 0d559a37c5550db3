"""What the audit found, in a sentence for each cause."""

from lemmacheck.proofs_checks import Paper


def declare(paper: Paper) -> None:
    paper.finding(
        "Equation 30 (Lemma 3) gives the chance of the wrong token after a 1. "
        "Its numerator must be N11 + 1, as its own proof derives.",
        "eq-30",
        "lemma-3",
        "lemma-5/gap-eq-30",
    )
    paper.finding(
        "Theorem 2's network serves one prompt length at a time, since its last matrix carries "
        "n + 1. The readout can recover n + 1 instead.",
        "theorem-2/minimiser/step-one-network",
    )
    paper.finding(
        "Equation 43 adds the positions after W_K, and the architecture (24) before it. "
        "One more entry of W_K mends this.",
        "theorem-2/step-43",
    )
    paper.finding(
        "Theorem 4 must ask that the prompt have a length that the loss sees, T0 <= n <= T - 1.",
        "theorem-4/step-70",
        "theorem-4/gap-range",
    )
    paper.finding(
        "Delta has no value in Theorem 1 if K = 1, or in Corollary 1 if all tasks tie.",
        "theorem-1/gap-one-task",
        "corollary-1/gap-all-tied",
    )
    paper.finding("Lemma 5 must ask for n >= 2.", "lemma-5/gap-length-one")
    paper.finding(
        "The argument for (19) leaves a factor sqrt(log K); (70) avoids it.",
        "eq-19/step-same-argument",
    )
    paper.finding(
        "Theorem 3 applies to none of the paper's experiments. It needs at least 1420 tasks for "
        "every prompt, and they have at most 1024.",
        "theorem-3/never-applies",
    )
    paper.finding(
        "Bound (18) of Theorem 4 holds for any predictor, since its constant may depend on T.",
        "theorem-4/trivial",
    )
    paper.finding(
        "The scan cuts the root of (74) short, before Delta_K. The final rate has the whole root.",
        "eq-74",
        "eq-74/sampled",
        "theorem-4/step-74",
        "theorem-4/step-triangle",
        "theorem-4/step-explicit",
    )
    paper.finding(
        "The scan has (n + 1) 2^(2n - 1) in Lemma 4, where the proofs use (n + 1)^2 2^(n - 1).",
        "lemma-4/part-ii/step-floor",
        "theorem-3/step-threshold",
        "theorem-4/step-floor",
    )
