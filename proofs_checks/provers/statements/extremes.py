"""Methods for suprema and infima, maxima and minima over a range."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from lemmacheck.proofs_checks.kernel import (
    Atom,
    Term,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import members_at_hand, written_sums
from lemmacheck.theory.language.tree import (
    Over,
    Relation,
    Variable,
)
from lemmacheck.theory.language.writing import (
    NIL,
    limits,
    renamed,
)

EXTREMES = ("sup", "inf", "max", "min")


def _extreme(frame: Frame, atom: Atom) -> Over | None:
    tree = frame.scope.unknowns[atom.name].tree if atom.head == "var" else None
    return tree if isinstance(tree, Over) and tree.head in EXTREMES else None


def extreme_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An extreme against its value at each member of its range that is at hand."""

    def bounds(node: Over) -> list[Line]:
        listed = [fact.args[0] for fact in frame.scope.predicates if fact.head == "in"]
        ends = limits(node.range) or ()
        members = [*members_at_hand(frame, node), *listed, *map(Variable, frame.indices), *ends]
        lines = (frame.law("extreme-bound", node, member) for member in dict.fromkeys(members))
        return list(filter(None, lines))

    written = (x for x in written_sums(frame) if isinstance(x, Over) and x.head in EXTREMES)
    for node in dict.fromkeys(filter(None, [*written, _extreme(frame, atom)])):
        yield from frame.remembered(("extreme", node), partial(bounds, node))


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
