"""Hands sums, products and integrals of numbers alone to the scalar provers, as written."""

from __future__ import annotations

import math
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import ONE, Atom, Term, Unknown, variable
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import facts_around, scalar_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.statement import is_scalar
from lemmacheck.theory.language.tree import Binder, Domain, Relation
from lemmacheck.theory.language.writing import NIL, call, plus


def _is_formula(frame: Frame, unknown: Unknown) -> bool:
    sorts = (frame.scope.sorts.get(name) for name in unknown.free)
    return is_scalar(unknown.tree) and all(isinstance(sort, Domain) for sort in sorts)


def stepped_gammas(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Writes gamma(x + 1) with gamma(x), where that is at hand and the normal form has not."""
    for node in terms_at_hand(frame, "gamma"):
        (x,), term = node.args, frame.scope.term
        new = set(term(call("gamma", plus(x, 1))).atoms) - {*term(node).atoms, *term(x).atoms}
        if len(new) == 1 and (atom := new.pop()) in gap.numerator.atoms:
            yield from ((line, atom) for line in [frame.law("next-gamma", node)] if line)


def by_series(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """For a gap that has such a binder, and whose other terms are a factor of it."""
    scope = frame.scope
    if not any(x.height or isinstance(x.tree, Binder) for x in scope.unknowns.within(gap)):
        return None
    others = (
        f**k
        for f, k in gap.factors()[1]
        if not all(_is_formula(frame, x) for x in scope.unknowns.within(f))
    )
    factor = math.prod(others, start=ONE)
    rest = gap / factor
    parts = list(scope.unknowns.within(rest))
    if not any(isinstance(x.tree, Binder) for x in parts) or search.is_false(frame, rest, relation):
        return None
    if relation != "==" and not scope.signs.shows(factor, relation):
        return None
    names = sum((variable(name) for x in parts for name in x.free), 0 * ONE)
    facts = [x for x in facts_around(frame, names) if all(key in scope.sorts for key in x[0].free)]
    search.tick()
    line = scalar_lemma(frame, rest, relation, facts, search.effort, search.deadline, spelt=True)
    return line and combined(
        search, frame, Relation(relation, scope.tree(gap), NIL), [(line, factor)]
    )
