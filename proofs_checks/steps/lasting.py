"""How long a fact stays in force."""

from __future__ import annotations

import re
from typing import Literal

from lemmacheck.proofs_checks.steps.conditions import Context
from lemmacheck.proofs_checks.steps.facts import Fact
from lemmacheck.proofs_checks.steps.scopes import fixes_value, is_range, is_recurrence
from lemmacheck.proofs_checks.steps.terms import ZERO, root, terms
from lemmacheck.proofs_checks.steps.wording import Said
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.language.sorts import Vector
from lemmacheck.theory.language.tree import Domain, Number, Relation, Variable, children

Setup = Literal["", "preliminaries", "setting"]  # what a section does for those after it
_SETTING = re.compile(
    r"\bset-?up\b|^(the |general |our |problem )*(setting|problem|model|framework)s?( and|$)|"
    r"problem (statement|formulation|definition)|assumptions"
)
_PRELIMINARIES = re.compile(r"prelimin|notation|background")
_EXPERIMENTS = re.compile(r"\b(experiment|simulation|(numerical|empirical) (result|stud|evalu))")

_INSTANCES = re.compile(r"\b(lower bound|counter-?example|hard instance)")


def setup_of(title: str, inherited: Setup) -> Setup:
    if _SETTING.search(title):
        return "setting"
    return "preliminaries" if _PRELIMINARIES.search(title) else inherited


def outlives_block(
    fact: Fact, context: Context, sets_up: Setup, *, defines: bool, describes: bool
) -> bool:
    """Notation lasts, with the ranges of its constants, and so does what sets the scene."""
    if not fact.defined and cues.is_occasional(context.sentence):
        return False
    if fact.defined and picks_a_point(fact, context):
        return False
    if describes and not fact.defined and not (_has_running_letter(fact) or fixes_value(fact)):
        return True
    if fact.kind != "hypothesis":
        return fact.kind == "assumption" or bool(fact.defined and not fixes_value(fact))
    if cues.is_standing(context.sentence):
        return True
    if fixes_value(fact) or context.phrase.use == "exists":
        return False
    if _bounds_constants(fact):
        return bool(sets_up)
    if sets_up == "setting" and not _has_running_letter(fact):
        return True
    return (defines and fact.emphatic) or bool(sets_up and "assum" in context.lead)


def picks_a_point(fact: Fact, context: Context) -> bool:
    """`Convexity with y = x - g gives` and `take w = w*` choose a point, and name nothing."""
    phrase, says = context.phrase, fact.says
    if phrase.use_word == "with" and re.match(r"(, )?(gives|yields|implies|shows)\b", phrase.after):
        return True
    letters = isinstance(says, Relation) and all(isinstance(x, Variable) for x in children(says))
    name = str(fact.defined[0]) if fact.defined else ""
    return letters and not fact.emphatic and bool(re.fullmatch("[u-z]", name))


def outlives_section(fact: Fact, older: set[str], title: str) -> bool:
    """An equation for an older symbol is a special case, and so is `n = ...` in passing.

    What experiments choose for the theory's symbols holds for them alone, as a hard instance does.
    """
    if _EXPERIMENTS.search(title) and (not fact.defined or fact.defined[0] in older):
        return False
    if _INSTANCES.search(title) and not fact.emphatic:
        return False
    if not fact.defined or fact.emphatic or is_recurrence(fact):
        return True
    name = str(fact.defined[0])
    return name not in older and not (len(fact.defined) == 1 and re.fullmatch("[a-z]", name))


def is_choice(fact: Fact) -> bool:
    value = fact.says.right if isinstance(fact.says, Relation) else None
    return bool(fact.defined) and not (isinstance(value, Number) and value.value % 1 == 0)


def is_update(fact: Fact) -> bool:
    """`x = x - g` is an assignment, and no equation."""
    says = fact.says
    return bool(fact.defined) and isinstance(says, Relation) and says.left in terms(says.right)


def is_only_capped(sign: Fact, said: Said) -> bool:
    """`Let eta <= 1/L` leaves a step size positive."""
    says = sign.says
    if not isinstance(says, Relation) or (says.op, says.right) != (">", ZERO) or sign.guards:
        return False
    caps = [fact.says for fact in said.facts if fact.names & sign.names]
    capped = all(
        isinstance(cap, Relation) and cap.op[0] == "<" and cap.left == says.left for cap in caps
    )
    return bool(caps) and capped and not _has_running_letter(sign)


def _bounds_constants(fact: Fact) -> bool:
    """Whether it is the range of a constant, or of the entries of a sequence, and of no `x`."""
    says = fact.says
    if fact.guards or not isinstance(says, Relation) or says.op == "==":
        return False
    entries = isinstance(says.right, Number) and root(says.left) and fact.general
    return bool(entries) or (is_range(fact) and not _has_running_letter(fact))


def _has_running_letter(fact: Fact) -> bool:
    """`d`, `m`, `n` and `f` keep their meaning through a document, and `x` does not."""
    values = (name for name, sort in fact.sorts.items() if isinstance(sort, Domain | Vector))
    return any(re.fullmatch("[a-ce-lo-z]", name) and name not in fact.general for name in values)
