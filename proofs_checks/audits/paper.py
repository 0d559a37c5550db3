"""The class in which the audit of a paper is written."""

from lemmacheck.proofs_checks.audits.item import Model
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.results.result import Result


class Paper(Outline):
    """The statements and proof steps of one paper, each with a check.

    An id such as `lemma-3/step-tail` places an item under `lemma-3`. A statement uses its own
    `step-*` items, and `X/corrected` is the correction of `X`. Where a method decorates a function,
    the docstring is the statement, and the function returns or yields comparisons.

    >>> from lemmacheck.proofs_checks import at_most
    >>> paper = Paper("notes")
    >>> @paper.exhaustive("lemma-1", cases={"n": range(10)}, coverage="n up to 9")
    ... def _(n):
    ...     "n^2 is at most 2^n."
    ...     return at_most(n**2, 2**n)
    >>> result = paper.run("lemma-1")
    >>> result.verdict, result.witness
    ('refuted', {'n': '3'})
    """

    def run(
        self,
        id: str,
        *,
        seed: int = 0,
        model: Model = None,
        plant: tuple[str, str] | None = None,
    ) -> Result:
        """Run one item, and those that its proof rests on, in this process.

        `plant=(old, new)` first replaces text in the claim and its `proof`, or in the source of
        the item's function, and ignores `proved_by`: a test then sees the fault caught.
        """
        from lemmacheck.proofs_checks.audits.running import run_one

        return run_one(self, id, seed=seed, model=model, plant=plant)
