"""What the audit found, in a sentence for each cause."""

from lemmacheck.proofs_checks import Paper


def declare(paper: Paper) -> None:
    paper.finding(
        "Equation 10 lacks a division by X1, so its weights do not minimise the loss.", "eq-10"
    )
    paper.finding(
        "Propositions 1 and 2 fail for short prompts, where no real weights reach the best linear "
        "predictor. They hold where X2^2 >= 4 X1 X3.",
        "proposition-1",
        "proposition-2",
        "proposition-1/step-real-root",
    )
    paper.finding(
        "Lemma 4 treats the query as independent of the context, although they share the kernel. "
        "The numbers of Example 2 probably come from this.",
        "lemma-4",
        "lemma-4/step-factorise",
        "example-2",
    )
    paper.finding(
        "Proposition 3, on layers as gradient descent, has a wrong sign, factor and label.",
        "proposition-3",
        "proposition-3/step-mean-label",
        "proposition-3/step-sign",
        "proposition-3/step-recursion",
        "proposition-3/step-last-row",
    )
    paper.finding(
        "Equation 11 puts coefficients in the wrong places: its summand is d - k, not d + 1 - k.",
        "eq-11",
        "lemma-4/step-position",
    )
    paper.finding(
        "Lemma 3's proof takes one nonzero summand for a nonzero sum. The lemma is true, by "
        "another proof.",
        "lemma-3/step-one-summand",
    )
    paper.finding(
        "The entropy rate of Remark 1 is a lower bound on the cross-entropy, and is not reached.",
        "remark-1",
    )
    paper.finding(
        "The proof of Proposition 1 has a stray factor 1/n.", "proposition-1/step-last-column"
    )
    paper.finding("Not every parameter of Proposition 1 is always nonzero.", "proposition-1/dense")
    paper.finding("H in Lemma 2 can be singular, unless 0 < c1 < n p.", "lemma-2/inverse")
    paper.finding("The base case of Claim 2 is 0.", "claim-2/step-base")
    paper.finding("Lemma 1's proof ends with p^2 for p^2/2.", "lemma-1/step-conclusion")
    paper.finding("The gradient in Example 2 has x2 x2 for x2 x1.", "example-2/step-gradient")
