"""Where a proof stands: its scope, and the facts that have been assumed or derived so far."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.reductions.conditions import (
    conditions_of,
    is_evidently_defined,
    is_evidently_invertible,
)
from lemmacheck.proofs_checks.kernel.reductions.information import is_integrable, is_known
from lemmacheck.proofs_checks.kernel.reductions.means import amount
from lemmacheck.proofs_checks.kernel.reductions.normal_form import new_scope
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope
from lemmacheck.proofs_checks.kernel.signs.context import SIGNS
from lemmacheck.proofs_checks.kernel.terms.quotients import Term
from lemmacheck.theory.language.statement import Statement, sort_conditions
from lemmacheck.theory.language.tree import (
    Assumption,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    Ranged,
    body_at,
    gap_relation,
)

SHORT = 20  # nodes; a longer assumption is used only by the steps that name it


class Unmet(Rejected):
    def __init__(self, fact: Assumption) -> None:
        super().__init__("a step needs a fact that has not been shown")
        self.fact = fact


@dataclass(frozen=True)
class Standing:
    scope: Scope
    facts: frozenset[Assumption]

    def adding(self, fact: Assumption, learn: bool = False) -> Standing:
        scope = self.scope.learn(fact) if learn or isinstance(fact, Predicate) else self.scope
        return Standing(scope, self.facts | {fact})

    def supposing(self, case: Relation) -> Standing:
        return Standing(self.scope.suppose(case), self.facts | {case})

    def entering(self, node: Ranged | Forall, name: str) -> Standing:
        scope, facts = self.scope.enter(node, name)
        return Standing(scope, self.facts.union(facts))

    def holds(self, fact: Assumption, premises: Sequence[Assumption] = ()) -> bool:
        """Whether a fact stands, is evident, or is another way of writing one of the premises."""
        scope = self.scope
        if fact in self.facts or scope.signs.absurd:
            return True
        match fact:
            case Relation():
                if scope.shows(fact) or is_evidently_invertible(scope, fact):
                    return True
                return any(isinstance(p, Relation) and implies(scope, p, fact) for p in premises)
            case Forall():
                name = scope.fresh(fact.index, scope.member_sort(fact.range))
                return self.entering(fact, name).holds(body_at(fact, Variable(name)))
            case Predicate("defined", (node,)):
                return is_evidently_defined(scope, node)
            case Predicate("integrable", (node,)):
                return is_integrable(scope, amount(scope.sure, node))
            case Predicate("known", (node, *given)):
                return is_known(scope.sure, node, tuple(given))
            case Predicate("in", args):
                listed = (other.args for other in scope.predicates if other.head == "in")
                keys = [scope.value(arg).key for arg in args]
                return any([scope.value(arg).key for arg in other] == keys for other in listed)
        return False

    def need(self, facts: Iterable[Assumption], premises: Sequence[Assumption] = ()) -> None:
        for fact in facts:
            if not self.holds(fact, premises):
                raise Unmet(fact)


def implies(scope: Scope, premise: Relation, fact: Relation) -> bool:
    """Whether two relations have one gap, up to a rational factor, and the first says more."""
    known, wanted = scope.gap(premise), scope.gap(fact)
    signs, allowed = SIGNS[gap_relation(premise)], SIGNS[gap_relation(fact)]
    if not (isinstance(known, Term) and isinstance(wanted, Term)):
        return known.key == wanted.key and gap_relation(premise) == gap_relation(fact)
    if known.value is not None or wanted.value is not None:
        return known == wanted and signs <= allowed
    ratio = wanted.num.leading_coefficient() / known.num.leading_coefficient()
    return known * ratio == wanted and {s if ratio > 0 else -s for s in signs} <= allowed


def assumed(statement: Statement) -> dict[Assumption, Assumption | None]:
    """The facts that a proof starts from, each with the assumption that it comes from, if any.

    An assumption that holds is defined, so it brings its conditions along.
    """
    scope = new_scope(statement.sorts)
    facts: dict[Assumption, Assumption | None] = dict.fromkeys(sort_conditions(statement))
    for link in statement.links:
        facts |= {fact: None for fact, granted in conditions_of(scope, link) if granted}
    for assumption in statement.assumptions:
        facts.setdefault(assumption, assumption)
    for assumption in statement.assumptions:
        for fact, _ in conditions_of(scope, assumption):
            facts.setdefault(fact, assumption)
    return facts


def start(statement: Statement, facts: Iterable[Assumption]) -> Standing:
    """Signs and short facts are learnt, the shortest first: another's normal form may need it."""
    scope, listed = new_scope(statement.sorts), list(facts)
    scope.unknowns.finite_means = Predicate("finite_means", ()) in listed
    parts = (part for node in (*statement.links, *statement.assumptions) for part in walk(node))
    sums = (part for part in parts if isinstance(part, Over) and part.head == "sum")
    scope.unknowns.summed = {set_name(node.range) for node in sums}
    for fact in sorted(listed, key=lambda fact: (isinstance(fact, Relation), _length(fact))):
        if (
            not isinstance(fact, Relation)
            or NIL in (fact.left, fact.right)
            or _length(fact) <= SHORT
        ):
            scope = scope.learn(fact)
    return Standing(scope, frozenset(listed))


def set_name(span: Expr) -> str:
    """The variable that is a set, or the sequence or the map that gives it."""
    return span.name if isinstance(span, Variable) else set_name(children(span)[0])


def _length(fact: Assumption) -> int:
    """Its number of terms. What a certificate may use unnamed depends on it, so it must stay."""
    return sum(1 for _ in walk(fact))
