"""How likely an edit is to mend a real slip, and not to stand in for a fact that was missed.

A missed fact can hardly turn one number or sign of an equation into another. It easily puts one
letter for another, or makes a term vanish, so those edits need more to speak for them.
"""

from collections.abc import Sequence

from lemmacheck.proofs_checks.steps.facts import Step
from lemmacheck.proofs_checks.steps.slips.repairs import Candidate
from lemmacheck.proofs_checks.steps.slips.sites import Edit, Kind
from lemmacheck.proofs_checks.steps.terms import AVERAGES, has_head, root, summands
from lemmacheck.theory.language.sorts import Map
from lemmacheck.theory.language.tree import Relation, children, free_variables, walk

THRESHOLD, HIGHEST = 0.45, 0.99
# The scores of alarms that have no edit.
MISCOUNTED, MISPLACED_INDEX, FLICKER, UNPAIRED = 0.7, 0.65, 0.6, 0.45
CONFIRMED = 0.1  # what is added where the next link has the same fault
UNPROVED = 0.15  # and taken off where an edit was only tested
ENOUGH_MODELS = 3
SHORT = 14  # nodes. Many a short link is one edit away from a true one by chance
# For an equation, and for an inequality.
_BASE: dict[Kind, tuple[float, float]] = {
    "constant": (0.9, 0.75),
    "sign": (0.9, 0.75),
    "exponent": (0.8, 0.7),
    "index": (0.7, 0.6),
    "factor": (0.7, 0.4),
    "mean": (0.5, 0.65),
    "letter": (0.6, 0.45),
    "term": (0.6, 0.55),
    "direction": (0.5, 0.7),
}
_ARITHMETIC = ("constant", "sign")


def ranked(step: Step, link: Relation, found: Sequence[Candidate]) -> list[tuple[float, Candidate]]:
    """The candidates that would be worth an alarm, the best first."""
    if any(one.trivial and not _is_arithmetic(link, one.edit) for one in found):
        return []  # the link replaces one thing by another, for a reason that was missed
    scored = [(score(step, link, one), one) for one in found if _is_telling(link, one)]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].alone))
    return [pair for pair in scored if pair[0] >= THRESHOLD]


def score(step: Step, link: Relation, one: Candidate) -> float:
    edit, equation = one.edit, link.op == "=="
    plain = _is_arithmetic(link, edit)
    changed = set().union(*(free_variables(part) for part in (edit.old, edit.new) if part))
    against = [
        0.2 * (not one.tight and edit.kind != "direction" and one.copied <= 0),
        0.25 * _is_opaque(edit),
        0.15
        * (sum(1 for _ in walk(link)) < SHORT and edit.kind not in (*_ARITHMETIC, "direction")),
        0.1 * (not plain and not changed.isdisjoint(step.unread)),
        doubt(step, plain),
    ]
    return round(min(HIGHEST, _BASE[edit.kind][not equation] + 0.1 * one.copied - sum(against)), 2)


def unproved_score(one: Candidate, score: float) -> float:
    """Sides that an edit makes equal in several models are equal for a reason."""
    exact = one.tight > 0 and not one.trivial and (one.alone or one.models >= ENOUGH_MODELS)
    sure = one.edit.kind in (*_ARITHMETIC, "exponent", "index") or one.copied > 0
    restated = one.edit.kind == "direction" and one.copied > 0
    return round(score - UNPROVED, 2) if (exact and sure) or restated else 0.0


def doubt(step: Step, plain: bool) -> float:
    """What the prose takes off a score. No reason explains a `plain` fault of arithmetic."""
    reason = step.outside or step.unusable
    return 0.25 * step.may_define + 0.15 * bool(step.hedge) + (0.05 if plain else 0.3) * reason


def _is_arithmetic(link: Relation, edit: Edit) -> bool:
    return link.op == "==" and edit.kind in _ARITHMETIC and not _is_opaque(edit)


def _is_opaque(edit: Edit) -> bool:
    """Whether it changes the name or an argument of a term whose laws are not known."""
    return edit.site is not None and any(
        has_head(site.term, "call") and isinstance(site.sorts.get(root(site.term) or ""), Map)
        for site in edit.site.ancestors()
    )


def _is_telling(link: Relation, one: Candidate) -> bool:
    """Any inequality can be weakened until it holds, and that says nothing."""
    edit = one.edit
    if edit.kind == "direction":
        return one.failing == 1 or link.op != "==" or one.copied > 0
    if edit.site and edit.site.use == "name" and _is_opaque(edit):
        return False
    if edit.kind == "term":
        return one.tight == 1 and _is_lost_term(link, one)
    if link.op == "==":
        return True
    if edit.kind in ("letter", "factor") and (one.weaker or one.alone) and one.failing < 1:
        return False
    restored = one.copied > 0 and edit.kind in ("sign", "exponent", "mean")
    return one.tight > 0 or restored or (not one.weaker and one.failing > 0.5)


def _is_lost_term(link: Relation, one: Candidate) -> bool:
    """Not a whole side, nor a term that may vanish or have a sign for a reason in the prose."""
    term = one.edit.new or one.edit.old
    assert term is not None
    bare = next(summands(term))[1]
    if bare in children(link):
        return False
    own = any(bare == part for side in children(link) for _, part in summands(side))
    vanishing = any(has_head(part, *AVERAGES, "dot") for part in walk(term))
    if one.edit.verb == "add" and own:
        return link.op == "==" and not vanishing and one.alone
    return not vanishing and (one.edit.verb == "remove" or not one.alone)
