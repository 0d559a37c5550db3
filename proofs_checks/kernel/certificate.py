"""Replays a certificate: a tree of steps, each naming a rule and proving the goals it leaves."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import CONVERGES, Goal, Normaliser
from lemmacheck.proofs_checks.kernel.rules import algebra, analysis, binders, logic, table
from lemmacheck.proofs_checks.kernel.rules.logic import Step
from lemmacheck.proofs_checks.kernel.rules.notes import as_noted
from lemmacheck.proofs_checks.kernel.signs.context import FALSE, Context
from lemmacheck.proofs_checks.kernel.terms.formulas import difference
from lemmacheck.proofs_checks.kernel.terms.quotients import variable
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import Claim, Domain, Relation

VERSION = 2
MALFORMED = "the certificate is malformed"
Rule = Callable[[Goal, Step], list[Goal]]
SIGN_RULES: dict[str, Rule] = {
    "polynomial": algebra.polynomial,
    "solver": algebra.solver,
    "cases": logic.cases,
    "have": logic.have,
    "contradict": logic.contradict,
    "rewrite": logic.rewrite,
    "define": logic.define,
    "lemma": logic.lemma,
    "summands": logic.summands,
    "factors": logic.factors,
    "both-sides": logic.both_sides,
    "monotone": analysis.monotone,
    "concave": analysis.concave,
    "induction": analysis.induction,
    "evaluate": analysis.evaluate,
    "boxes": analysis.boxes,
    "cut": binders.cut,
    "reindex": binders.reindex,
    "logs-of-product": binders.logs_of_product,
    "termwise": binders.termwise,
    "table": table.entry,
    "stirling": table.stirling,
    "angle-sum": table.angle_sum,
}
CONVERGENCE_RULES: dict[str, Rule] = {
    "proper": binders.proper,
    "enclosed": binders.enclosed,
    "dominated": binders.dominated,
    "table": table.entry,
    "cases": logic.cases,
    "have": logic.have,
    "rewrite": logic.rewrite,
    "reindex": binders.reindex,
    "cut": binders.cut,
}


def hypotheses(claim: Claim) -> Context:
    """The domains and assumptions as facts. One that cannot be written down is left out."""
    context = _within(tuple(sorted(claim.domains.items())))
    waiting: Sequence[Relation] = claim.assumptions
    for _ in range(2):  # a later assumption may be what defines an earlier one
        left_out = []
        for assumption in waiting:
            stronger = _suppose(context, assumption)
            context = stronger or context
            left_out += [] if stronger else [assumption]
        waiting = left_out
    return context


@lru_cache(maxsize=64)  # a context never changes, so claims with the same hypotheses share one
def _within(domains: tuple[tuple[str, Domain], ...]) -> Context:
    context = Context(dict(domains), (name for name, domain in domains if domain.integer))
    for name, domain in domains:
        for side, end, strict in (
            (1, domain.low, domain.low_open),
            (-1, domain.high, domain.high_open),
        ):
            if end is not None:
                gap = variable(name) - to_fmpq(end)
                context = context.assume(gap * side, ">" if strict else ">=")
    return context


@lru_cache(maxsize=256)
def _suppose(context: Context, assumption: Relation) -> Context | None:
    """An assumption that holds is defined, so it brings the conditions for that along.

    None if its normal form needs more than those, or if it has none.
    """
    normaliser = Normaliser(context)
    try:
        term = normaliser.read(difference(assumption))
        return normaliser.context.assume(term, assumption.op) if normaliser.exact else None
    except Rejected:
        return None


def claim_goals(claim: Claim) -> list[Goal]:
    """What proves a claim: for each link, that its sides are defined, and then the link."""
    context, goals = hypotheses(claim), []
    require(not context.absurd, "the assumptions have no solution, so the claim says nothing")
    for link in claim.links:
        normaliser = Normaliser(context)
        goals += normaliser.goal(normaliser.read(difference(link)), link.op)
        context = normaliser.context
    return _open(goals)


def contradiction_goals(claim: Claim) -> list[Goal]:
    """What shows that no point meets a claim's assumptions."""
    return _open([Goal(hypotheses(claim), *FALSE)])


def apply(goal: Goal, step: Step) -> list[Goal]:
    """The goals that a step leaves, less those that are evident."""
    known = CONVERGENCE_RULES if goal.relation == CONVERGES else SIGN_RULES
    require(step["rule"] in known, f"no rule {step['rule']!r:.40} proves such a goal")
    return _open(known[step["rule"]](goal, step))


def _open(goals: list[Goal]) -> list[Goal]:
    return [goal for goal in goals if not goal.evident]


def trusted(step: Step) -> set[str]:
    """What a tree of steps takes on trust."""
    own = {"solver": "z3", "stirling": table.STIRLING}.get(step["rule"])
    if step["rule"] == "table":
        own = table.ENTRIES[step["name"]].title
    return set(filter(None, [own])).union(*map(trusted, step["proofs"]))


def _replay(goals: list[Goal], proofs: list[Step]) -> None:
    """Each goal takes the next proof that proves it. The others are of goals now found evident."""
    require(isinstance(proofs, list), MALFORMED)
    spare, waiting = len(proofs) - len(goals), iter(proofs)
    require(spare >= 0, f"{len(proofs)} proofs are given for {len(goals)} goals")
    for goal in goals:
        for step in waiting:
            try:
                _replay(apply(as_noted(goal, step), step), step["proofs"])
                break
            except (Rejected, LookupError):
                if (spare := spare - 1) < 0:
                    raise


def replay(claim: Claim, certificate: dict[str, Any], *, vacuous: bool = False) -> list[str]:
    """What the certificate takes on trust. Raises Rejected unless it proves the claim.

    With `vacuous` it must prove instead that the claim's assumptions have no solution.
    """
    try:
        version = certificate["format"]
        require(type(version) is int and version > 0, MALFORMED)
        require(version <= VERSION, "the certificate has a newer format; upgrade lemmacheck")
        _replay((contradiction_goals if vacuous else claim_goals)(claim), certificate["proofs"])
        return sorted(set().union(*map(trusted, certificate["proofs"])))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected(MALFORMED) from error
    except RecursionError:
        raise Rejected("the certificate is nested too deeply") from None
