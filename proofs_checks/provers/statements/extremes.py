"""Methods for suprema and infima, maxima and minima over a range."""

from __future__ import annotations

from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import (
    Atom,
    Term,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
)
from lemmacheck.proofs_checks.provers.statements.instances import slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.theory.language.tree import (
    Over,
    Relation,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.writing import (
    NIL,
    renamed,
)


def _extreme(frame: Frame, atom: Atom) -> Over | None:
    tree = frame.scope.unknowns[atom.name].tree if atom.head == "var" else None
    return tree if isinstance(tree, Over) and tree.head in ("sup", "inf", "max", "min") else None


def extreme_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An extreme against its value at each member of its range that is at hand."""
    scope = frame.scope
    if node := _extreme(frame, atom):
        listed = [fact.args[0] for fact in scope.predicates if fact.head == "in"]
        own = {slot for slot, arg in slots(node.body) if arg == Variable(node.index)}
        used = [arg for goal in frame.goals for slot, arg in slots(goal) if slot in own]
        for member in dict.fromkeys([*listed, *map(Variable, frame.indices), *used]):
            if free_variables(member) <= scope.sorts.keys():
                yield from filter(None, [frame.law("extreme-bound", node, member)])


def by_least_bound(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """A supremum on the smaller side is at most whatever bounds each of its values."""
    scope = frame.scope
    for atom in gap.numerator.atoms if relation == ">=" else ():
        if (node := _extreme(frame, atom)) and (line := gap.linear_in(atom)):
            factor, side = line[0] / gap.denominator, -1 if node.head in ("sup", "max") else 1
            if scope.signs.shows(factor * side, ">"):
                bound = scope.tree(-line[1] / line[0])
                whole = renamed(node, scope.fresh(node.index))
                found = frame.law(
                    "extreme-least", whole, bound, prove=lambda x: search.prove(frame, x)
                )
                if found:
                    goal = Relation(">=", scope.tree(gap), NIL)
                    return combined(search, frame, goal, [(found, factor * side)])
    return None
