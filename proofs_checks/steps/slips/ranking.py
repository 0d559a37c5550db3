"""How likely an edit is to mend a real slip, and not to stand in for a fact that was missed.

A missed fact can hardly turn one number or sign of an equation into another. It easily puts one
letter for another, or makes a term vanish, so those edits need more to speak for them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lemmacheck.proofs_checks.steps.facts import LOOSE_EQUATIONS, Step
from lemmacheck.proofs_checks.steps.slips.collecting import drops_a_term
from lemmacheck.proofs_checks.steps.slips.copies import are_alike, is_letter
from lemmacheck.proofs_checks.steps.slips.sites import MULTIPLYING, Edit, Kind
from lemmacheck.proofs_checks.steps.terms import AVERAGES, ZERO, root, terms
from lemmacheck.theory.documents.prose import hedges
from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.sorts import Map
from lemmacheck.theory.language.tree import Relation, children, free_variables, has_head, size, walk
from lemmacheck.theory.language.writing import literal_value

if TYPE_CHECKING:  # only workers load the provers
    from lemmacheck.proofs_checks.steps.slips.repairs import Candidate

THRESHOLD, HIGHEST = 0.5, 0.99
# The scores of alarms that have no edit.
MISCOUNTED, MISPLACED, FLICKER, RESTATED, UNPAIRED = 0.7, 0.65, 0.6, 0.55, 0.5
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
    "factor": (0.7, 0.6),
    "mean": (0.5, 0.65),
    "letter": (0.65, 0.55),
    "term": (0.6, 0.55),
    "direction": (0.55, 0.7),
}
_ARITHMETIC = ("constant", "sign")
_PIECEWISE = ("min", "max", "indicator", "P")
_UNUSED_REASON = re.compile(r"\binducti(on|ve)\b")
_LAWFUL = re.compile(  # what is called so obeys equations that are not known here
    r"\b(even|odd|projection|idempotent|orthogonal|orthonormal|conjugate|commut\w+|identically|"
    r"stochastic matrix|permutation|involution|periodic|power|indicator|binary|mask|hat)\b"
)
_LAWFUL_REASON = re.compile(
    r"\b(takes? (only )?(the |two )?values|is (binary|boolean)|"
    r"the same (distribution|law)|identically distributed)\b"
)
_OTHER_CALCULUS = re.compile(r"\bdifferentials?\b")  # whose `d` may have been read as a number


def ranked(step: Step, link: Relation, found: Sequence[Candidate]) -> list[tuple[float, Candidate]]:
    """The candidates that would be worth an alarm, the best first."""
    if any(one.trivial and not _is_arithmetic(link, one.edit) for one in found):
        # The link replaces one thing by another, perhaps for a reason that was missed.
        found = [one for one in found if _shifts_to_fit_facts(link, one)]
    numeral = literal_value(link.right) is not None and not has_head(link.right, "*")
    if link.op == "==" and numeral and any(one.restates for one in found):
        return []  # a second value belongs to a second setting
    found = [one for one in found if one.edit.kind != "mean" or not step.likely]
    scored = [(score(step, link, one), one) for one in found if _is_telling(link, one)]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].alone))
    return [pair for pair in scored if pair[0] >= THRESHOLD]


def _shifts_to_fit_facts(link: Relation, one: Candidate) -> bool:
    exact = link.op == "==" and one.tight == one.models >= ENOUGH_MODELS
    return exact and one.edit.kind == "index" and not (one.alone or one.trivial or one.undoes)


def score(step: Step, link: Relation, one: Candidate) -> float:
    edit, equation = one.edit, link.op == "=="
    plain = _is_arithmetic(link, edit)
    changed = set().union(*(free_variables(part) for part in (edit.old, edit.new) if part))
    short = size(link.left) + size(link.right) < SHORT
    against = [
        0.1 * (not one.tight and edit.kind != "direction"),
        0.25 * _is_opaque(edit),
        0.15 * (short and edit.kind not in (*_ARITHMETIC, "direction") and not one.textbook),
        0.1 * (not plain and not changed.isdisjoint(step.unread)),
        0.1 * (equation and edit.kind == "direction" and "definition" in step.words),
        doubt(step, plain),
    ]
    return round(min(HIGHEST, _BASE[edit.kind][not equation] + 0.1 * one.copied - sum(against)), 2)


def unproved_score(one: Candidate, score: float) -> float:
    """Sides that an edit makes equal in several models are equal for a reason."""
    edit = one.edit
    exact = one.tight >= ENOUGH_MODELS and not one.trivial
    if edit.site is None:
        sure = one.copied > 0
    elif edit.site.use == "index":
        sure = False  # the models have short sums, which a new limit may leave empty
    else:
        sure = exact and (one.alone or not edit.site.within("norm", "dot"))
        sure &= edit.link.op == "==" or (edit.site.side == 1 and one.copied >= 0)
        sure &= edit.link.op == "==" or not _drops_letters_of_exponent(edit)
        lost = edit.kind == "term" and one.alone and edit.link.op == "=="
        sure &= lost or edit.kind in (*_ARITHMETIC, "exponent", "index", "mean")
    return round(score - UNPROVED, 2) if sure else 0.0


def _drops_letters_of_exponent(edit: Edit) -> bool:
    """A bound may hang on such letters being whole, and small models often make them 1."""
    power = edit.old if edit.kind == "exponent" and has_head(edit.old, "^") else None
    return bool(power and children(power)[0] == edit.new and free_variables(children(power)[1]))


def doubt(step: Step, plain: bool) -> float:
    """What the prose takes off a score. No reason explains a `plain` fault of arithmetic."""
    reason = step.outside or step.unusable or bool(_UNUSED_REASON.search(step.words))
    against = [
        0.25 * step.may_define,
        (0.5 if step.hedge == "disowned" else 0.15) * bool(step.hedge),
        (0.05 if plain else 0.3) * reason,
        0.5 * bool(_OTHER_CALCULUS.search(step.words)),
        0.5 * (any(map(_LAWFUL.search, step.doubts)) or bool(_LAWFUL_REASON.search(step.words))),
        0.5 * (hedges.is_loose(step.words) or LOOSE_EQUATIONS in step.doubts),
    ]
    return sum(against)


def _is_arithmetic(link: Relation, edit: Edit) -> bool:
    return link.op == "==" and edit.kind in _ARITHMETIC and not _is_opaque(edit)


def _is_opaque(edit: Edit) -> bool:
    """Whether it changes the name or an argument of a term whose laws are not known."""
    return edit.site is not None and any(
        has_head(site.term, "call") and isinstance(site.sorts.get(root(site.term) or ""), Map)
        for site in edit.site.ancestors()
    )


def _is_telling(link: Relation, one: Candidate) -> bool:
    edit = one.edit
    if one.vanishes and not (one.alone and _is_arithmetic(link, edit) and one.failing == 1):
        return False
    if edit.site is None:
        if link.op == "==" and one.restates:
            return False  # whoever has written the bound means the equation
        # An `=` that stands for a bound is right just where the fact behind that bound is tight.
        return link.op != "==" or one.copied > 0 or one.alone == (one.failing == 1)
    label = edit.kind == "constant" and has_head(edit.site.around, "call")
    if _is_opaque(edit) and (edit.site.use == "name" or label):
        return False  # it makes one unknown thing into another
    if edit.kind == "mean" and has_head(edit.old, "call", "index"):
        assert edit.old
        if children(edit.old)[1:2] == (ZERO,):
            return False  # where a method starts is seldom random
    everywhere = one.failing == 1 or (one.alone and edit.kind == "constant" and one.copied >= 0)
    if edit.site.within(*_PIECEWISE) and (not everywhere or edit.kind in ("sign", "term")):
        return False  # it rules out a branch, as a range that was missed would
    if edit.kind in _OWN_TESTS and (one.restates or not _OWN_TESTS[edit.kind](link, one)):
        return False
    if link.op == "==":
        return True
    # Any inequality can be weakened until it holds, and that says nothing.
    if one.copied <= 0 and not one.textbook and _only_makes_room(link, edit):
        return False
    restored = one.copied > 0 and one.weaker and edit.kind in ("sign", "exponent", "mean")
    by_chance = one.alone and one.weaker and not one.copied  # as in a model where a sum is empty
    doubtful = by_chance or one.copied < 0 or edit.kind in _OWN_TESTS
    return restored or one.textbook or one.tight > doubtful


def _only_makes_room(link: Relation, edit: Edit) -> bool:
    """A product is cut into a sum, or a number grows until it cancels another term of its side."""
    assert edit.site is not None
    if edit.kind == "sign":
        return has_head(edit.old, *MULTIPLYING) and has_head(edit.new, "+")
    old, new = (children(one)[edit.site.side] for one in (link, edit.link))
    return edit.kind == "constant" and drops_a_term(old, new)


def _is_mistyped_letter(link: Relation, one: Candidate) -> bool:
    """A letter for one like it, or a number's letter at just one of its places."""
    edit = one.edit
    assert edit.site and edit.old and edit.new
    if has_head(edit.old, "min", "max"):
        return True
    bound = free_variables(edit.old) - free_variables(link)
    if one.undoes or not bound <= free_variables(edit.new):
        return False
    if are_alike(edit.old, edit.new):
        return link.op == "==" or str(root(edit.old)).lower() == str(root(edit.new)).lower()
    own, other = (set(walk(children(link)[n])) for n in (edit.site.side, 1 - edit.site.side))
    scalar = edit.site.shape is not None and edit.site.shape.scalar
    single = scalar and edit.verb == "replace" and (edit.new in own or edit.old in other)
    return single and one.alone and link.op == "=="


def _is_lost_factor(link: Relation, one: Candidate) -> bool:
    """Not a matrix, a random factor or a bounded term, of which a missed fact may well speak."""
    edit = one.edit
    assert edit.site and edit.old and edit.new
    if one.undoes and not one.alone:
        return False
    dropped = [part for part in children(edit.old) if part not in set(walk(edit.new))]
    plain = (edit.site.is_fixed_number(x) and (link.op == "==" or is_letter(x)) for x in dropped)
    return edit.old in children(edit.new) or all(plain)


def _is_lost_term(link: Relation, one: Candidate) -> bool:
    """Not a whole side, nor a term that may vanish or have a sign for a reason in the prose."""
    term = one.edit.new or one.edit.old
    assert term is not None
    bare = summands(term)[0].term
    is_side = bare in children(link) or term in children(link)
    if is_side or any(has_head(part, *AVERAGES, "dot") for part in walk(term)):
        return False
    if link.op != "==":
        return one.edit.verb == "add" and one.copied > 0 and not one.alone and not one.undoes
    if not terms(term) <= terms(link.left) & terms(link.right):
        return False  # what only this term has may be zero
    return one.alone or (one.failing == 1 and not one.undoes and one.models >= ENOUGH_MODELS)


_OWN_TESTS = {"letter": _is_mistyped_letter, "factor": _is_lost_factor, "term": _is_lost_term}
