"""Goes inside a sum or a mean over a law, and sums what holds of one term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    Atom,
    Term,
    averaged,
    is_linear_binder,
    membership,
    occurrences,
    of,
    pulled_out,
    range_key,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    facts_about,
    is_parameter,
    is_safe,
    multipliers,
)
from lemmacheck.proofs_checks.provers.statements.instances import Slot, prepared, slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    body_at,
    gap_relation,
    plus,
    range_of,
    times,
)
from lemmacheck.theory.language.writing import gap as gap_of

MAX_LIFTED, MAX_MEMBERS = 12, 4
Ranged = Binder | Over


def sums_in(frame: Frame, core: Term) -> list[Ranged]:
    """The ways of writing a product as one sum, by taking its other factors inside."""
    scope = frame.scope
    found = occurrences(scope, core) if any(part.height for part in scope.within(core)) else ()
    return [
        pulled_out(scope, u.tree, around) for u, around in found if is_linear_binder(u.tree, scope)
    ]


def written_sums(frame: Frame) -> list[Ranged]:
    """The binders of the frame's goals and relations that are inside no other."""

    def work() -> list[Ranged]:
        facts = [*frame.goals, *(x.fact for x in frame.lines if isinstance(x.fact, Relation))]
        nodes = (x for fact in facts for x in walk(fact) if isinstance(x, Binder | Over))
        return [x for x in dict.fromkeys(nodes) if free_variables(x) <= frame.scope.sorts.keys()]

    return frame.remembered("written sums", work)


def inside(frame: Frame, node: Ranged, *others: Ranged) -> tuple[Frame, Variable]:
    """The frame of one term of a sum. At hand are the terms of the sums over the same range."""

    def work() -> tuple[Frame, Variable]:
        inner, index = frame.entering(node)
        same = [x for x in written_sums(frame) if range_key(frame.scope, range_of(x)) == key]
        terms = [body_at(x, index) for x in (*same, node, *others)]
        return aiming_at(prepared(inner, *terms), *terms, *frame.goals), index

    key = range_key(frame.scope, range_of(node))
    return frame.remembered(("inside", node, others), work)


def summed(frame: Frame, node: Ranged, inner: Frame, line: Line) -> Line:
    """A relation of one term, summed over the range."""
    general = frame.generalised(node, inner, line)
    return frame.derived("mean", averaged(node.head, general.fact), [general], name=node.head)


def scaled(search: Search, frame: Frame, core: Term) -> Iterator[Line]:
    """The facts about a product's atoms, each multiplied so as to have the product in it."""
    scope = frame.scope
    atoms = [a for a in core.numerator.atoms if not is_parameter(frame, a)] or core.numerator.atoms
    for line in dict.fromkeys(x for atom in atoms for x in facts_about(search, frame, atom)):
        known, relation = frame.scalar_gap(line), gap_relation(line.fact).replace(">=", ">")
        assert known is not None
        for multiplier in multipliers(frame, core, known):
            multiplier = multiplier if search.may_hold(frame, multiplier) else -multiplier
            if is_safe(frame, multiplier) and (
                relation == "==" or search.may_hold(frame, multiplier)
            ):
                parts = [
                    scope.tree(m * c / (known * multiplier).denominator)
                    for c, m in (known * multiplier).monomials()
                ]
                fact = Relation(relation.replace(">", ">="), plus(*parts), NIL)
                if found := combined(search, frame, fact, [(line, multiplier)]):
                    yield found


def summed_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """What is known of one term of a sum, summed."""
    for node in sums_in(frame, of(atom))[:2]:
        inner, index = inside(frame, node)
        core = inner.scope.term(body_at(node, index))
        for count, line in enumerate(scaled(search, inner, core)):
            if count == MAX_LIFTED:
                break
            yield summed(frame, node, inner, line)


def same_range(frame: Frame, first: Ranged, second: Ranged) -> bool:
    keys = [(x.head, range_key(frame.scope, range_of(x))) for x in (first, second)]
    return keys[0] == keys[1]


def total(node: Ranged, index: Variable, body: Expr) -> Ranged:
    """Another sum over the same range, of a term in the frame from `inside`."""
    return replace(node, index=index.name, body=body)


def weighted(inner: Frame, line: Line, weight: Expr, *signs: Line) -> Line:
    """An inequality as a gap, times a weight that is not negative."""
    fact = Relation(">=", times(weight, gap_of(line.fact)), NIL)
    return inner.derived("combine", fact, [line, *signs], terms=(weight,))


def members_at_hand(frame: Frame, node: Ranged) -> list[Expr]:
    """The members of a binder's range at which the goals read what its terms read."""
    scope, span = frame.scope, range_of(node)
    own = {slot for slot, arg in slots(node.body) if arg == Variable(node.index)}
    facts = [*frame.goals, *(x.fact for x in frame.lines if isinstance(x.fact, Relation))]
    used = [arg for fact in facts for slot, arg in free_slots(fact) if slot in own]
    if not own and isinstance(node, Binder):  # as with a power, where the term itself is written
        parts = dict.fromkeys(x for goal in frame.goals for x in walk(goal))
        names = (x for x in parts if isinstance(x, Variable) and x.name in scope.sorts)
        integers = (x for x in names if shape_of(x, scope.sorts).integer)
        used = [x for x in integers if node.body != body_at(node, x) in parts]
    found = []
    for member in dict.fromkeys(x for x in used if free_variables(x) <= scope.sorts.keys()):
        with tentatively():
            found += [member] if all(map(frame.at.holds, membership(member, span))) else []
    return found[:MAX_MEMBERS]


def free_slots(node: Any) -> Iterator[tuple[Slot, Expr]]:
    """The indices and arguments that stand outside every binder."""
    if not any(isinstance(x, Binder | Over) for x in walk(node)):
        yield from slots(node)
    elif not isinstance(node, Binder | Over):
        yield from (pair for part in children(node) for pair in free_slots(part))
