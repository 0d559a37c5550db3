"""At sizes that the author names: can the hypotheses be met, and does the bound say anything?"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from flint import ctx

from lemmacheck.numerics.balls.evaluate import enclose
from lemmacheck.proofs_checks.audits.comparisons import Comparison
from lemmacheck.proofs_checks.audits.item import Case, Item, Sizes
from lemmacheck.proofs_checks.audits.scripts import read
from lemmacheck.proofs_checks.audits.showing import show_case, show_point
from lemmacheck.proofs_checks.audits.sides import FAULTS, Outcome, Status, judge, show_side, to_ball
from lemmacheck.proofs_checks.audits.tally import PRECISIONS, comparisons_of
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.tree import (
    Claim,
    Expr,
    Number,
    Relation,
    free_variables,
    substitute,
)

Answer = tuple[bool | None, str]  # yes, no or unknown, and the same in words

_FALSE = Relation("<", Number(Fraction(1)), Number(Fraction(0)))


def at_sizes(item: Item, sizes: Sizes, seed: int) -> list[dict[str, Any]]:
    """The `sizes` of a result."""
    rows = []
    for case in sizes.cases:
        with ctx.workprec(PRECISIONS[0]):
            answers = _computed(sizes, case) if sizes.function else _typed(item, sizes, case, seed)
        (met, _), (informative, _) = answers
        text = "; ".join(words for _, words in answers if words)
        rows.append({"at": show_case(case), "met": met, "informative": informative, "text": text})
    return rows


def _typed(item: Item, sizes: Sizes, case: Case, seed: int) -> tuple[Answer, Answer]:
    """A typed claim's bound is its last side. Variables that the case leaves out stay free."""
    claim = read(item)
    if not isinstance(claim, Claim):
        raise InputError("at_sizes is for a claim about scalars alone")
    for name in case.keys() - claim.domains.keys():
        raise InputError(f"at_sizes names {name}, which is not a variable of the claim")
    for name, value in case.items():
        if rational(value, name) not in claim.domains[name]:
            return (False, f"the hypotheses are not met ({name} is not in its domain)"), (None, "")
    claim = _fixed(claim, {name: _number(value) for name, value in case.items()})
    # The hypotheses can be met exactly when a false claim under them has a counterexample.
    found = decide(replace(claim, links=(_FALSE,)), timeout=item.timeout, seed=seed)
    if found.verdict == "refuted":
        where = f", as at {show_point(found.witness)}" if found.witness else ""
        met: Answer = True, f"the hypotheses can be met{where}"
    elif found.vacuous:
        met, claim = (False, "the hypotheses cannot be met"), replace(claim, assumptions=())
    else:
        met = None, "it is not known whether the hypotheses can be met"
    return met, _typed_bound(claim, sizes.trivial, item.timeout, seed)


def _typed_bound(claim: Claim, trivial: Any, timeout: float, seed: int) -> Answer:
    last = claim.links[-1]
    if last.op in ("==", "!="):
        return None, ""
    if not free_variables(last.right):
        return _informative(enclose(last.right, ctx.prec), trivial, upper=last.op[0] == "<")
    if trivial is None:
        return None, ""
    idle = Relation(">=" if last.op[0] == "<" else "<=", last.right, _number(trivial))
    found = decide(replace(claim, links=(idle,)), timeout=timeout, seed=seed)
    if found.verdict == "refuted":
        return True, f"the bound beats the trivial {trivial} at {show_point(found.witness or {})}"
    if found.verdict == "proved":
        return False, f"the bound says nothing, since it never beats the trivial {trivial}"
    return None, f"the bound was not seen to beat the trivial {trivial}"


def _number(value: Any) -> Expr:
    return parse_expression(rational_text(rational(value)))


def _fixed(claim: Claim, values: dict[str, Expr]) -> Claim:
    def put(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple(
            Relation(r.op, substitute(r.left, values), substitute(r.right, values))
            for r in relations
        )

    domains = {name: domain for name, domain in claim.domains.items() if name not in values}
    return Claim(put(claim.links), domains, put(claim.assumptions))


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


def _informative(bound: Any, trivial: Any, *, upper: bool = True) -> Answer:
    if bound is None:
        return None, ""
    free = 0 if trivial is None else rational(trivial, "trivial")
    (outcome,) = judge(Comparison(">=" if upper else "<=", bound, free), floats=True)
    words = f"the bound is {_rough(outcome.left)}"
    unknown = outcome.status in (Status.OPEN, Status.AGREES) or to_ball(outcome.left).is_nan()
    if trivial is None or unknown:
        return None, words
    if outcome.status in FAULTS:
        return True, f"{words}, which beats the trivial {trivial}"
    return False, f"{words}, which says nothing beside the trivial {trivial}"


def _rough(side: Any) -> str:
    ball = to_ball(side)
    if ball.is_integer() and abs(ball) < 10**7:
        return str(ball.unique_fmpz())
    return f"{float(ball):.3g}" if 1e-300 < abs(ball) < 1e300 else show_side(side, 3)
