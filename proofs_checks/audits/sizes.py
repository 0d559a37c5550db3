"""At sizes that the author names: can the hypotheses be met, and does the bound say anything?"""

from typing import Any

from flint import ctx

from lemmacheck.proofs_checks.audits.comparisons import Comparison
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import Case, Item, Sizes
from lemmacheck.proofs_checks.audits.showing import decimal, show_case
from lemmacheck.proofs_checks.audits.sides import FAULTS, Outcome, Status, judge, to_ball
from lemmacheck.proofs_checks.audits.tally import PRECISIONS, comparisons_of
from lemmacheck.theory.errors import InputError

Answer = tuple[bool | None, str]  # yes, no or unknown, and the same in words


def at_sizes(item: Item, sizes: Sizes, context: Context) -> list[dict[str, Any]]:
    rows = []
    for case in sizes.cases:
        if sizes.function is None:
            from lemmacheck.proofs_checks.audits.tightness import claim_at_size

            met, informative = claim_at_size(item, case, sizes.trivial, context.seed)
        else:
            with ctx.workprec(PRECISIONS[0]):
                met, informative = _computed(sizes, case)
        text = "; ".join(filter(None, [met[1], informative[1]]))
        rows.append(
            {"at": show_case(case), "met": met[0], "informative": informative[0], "text": text}
        )
    return rows


def _computed(sizes: Sizes, case: Case) -> tuple[Answer, Answer]:
    assert sizes.function is not None
    returned = sizes.function(**case)
    if not (isinstance(returned, tuple) and len(returned) == 2):
        raise InputError("an at_sizes function must return (hypotheses, bound); either may be None")
    return _met(returned[0]), _informative(returned[1], sizes.trivial)


def _met(hypotheses: Any) -> Answer:
    if hypotheses is None:
        return None, ""
    outcomes = [o for c in comparisons_of(hypotheses) for o in judge(c, floats=True)]
    unmet = [outcome for outcome in outcomes if outcome.status in FAULTS]
    if unmet:
        return False, f"the hypotheses are not met ({', '.join(map(_need, unmet))})"
    if any(outcome.status in (Status.AGREES, Status.OPEN) for outcome in outcomes):
        return None, "it is not known whether the hypotheses are met"
    return True, "the hypotheses are met"


def _need(outcome: Outcome) -> str:
    comparison = outcome.comparison
    if outcome.status is Status.UNDEFINED:
        return f"{comparison.label} is undefined"
    left = comparison.label or _rough(outcome.left)
    return f"it needs {left} {comparison.op} {_rough(outcome.right)}"


def _informative(bound: Any, trivial: Any) -> Answer:
    if bound is None:
        return None, ""
    (outcome,) = judge(Comparison("<", bound, 0 if trivial is None else trivial), floats=True)
    words = f"the bound is {_rough(outcome.left)}"
    if trivial is None or outcome.status is Status.OPEN:
        return None, words
    if outcome.status in FAULTS:
        return False, f"{words}, which says nothing, since {_rough(outcome.right)} always holds"
    return True, f"{words}, below the trivial {_rough(outcome.right)}"


def _rough(side: Any) -> str:
    ball = to_ball(side)
    if ball.is_integer() and abs(ball) < 10**7:
        return str(ball.unique_fmpz())
    return f"{float(ball):.3g}" if 1e-300 < abs(ball) < 1e300 else decimal(ball, 3)
