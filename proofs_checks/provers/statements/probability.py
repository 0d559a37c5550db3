"""Methods for expectations: outcome by outcome, the tower property, and cases on an event."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from lemmacheck.proofs_checks.kernel import (
    ONE,
    Atom,
    Term,
    Unknown,
    averaged,
    is_known,
    occurrences,
    of,
)
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import MAX_LIFTED, scaled
from lemmacheck.proofs_checks.provers.statements.unfolding import solved
from lemmacheck.proofs_checks.provers.statements.vectors import HOLE, applied
from lemmacheck.theory.language.tree import Apply, Expr, Predicate, Relation
from lemmacheck.theory.language.writing import NIL, call, gap, plus, times

Given = tuple[Expr, ...]


def mean_parts(unknown: Unknown) -> tuple[Expr, Given] | None:
    tree = unknown.tree
    return (tree.args[0], tree.args[1:]) if isinstance(tree, Apply) and tree.head == "E" else None


def means_in(frame: Frame, core: Term) -> Iterator[tuple[Expr, Given]]:
    """The ways of writing a product as one mean, by taking its other factors inside."""
    scope = frame.scope
    for unknown, around in occurrences(scope, core):
        parts = mean_parts(unknown)
        if parts and is_known(scope.sure, around(unknown.tree), parts[1]):
            yield around(parts[0]), parts[1]


def mean_of(frame: Frame, line: Line, given: Given) -> Line | None:
    """A relation that holds almost surely, with the mean of each side."""
    finite = line.fact.op == "==" or frame.at.holds(Predicate("integrable", (gap(line.fact),)))
    if frame.scope.branching or not finite:
        return None
    premises = [line, Line(Predicate("known", (NIL, *given)))] if given else [line]
    return frame.derived("mean", averaged("E", line.fact, given), premises, name="E")


def averaged_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """What is known at each outcome, or given something finer, averaged."""
    scope = frame.scope
    for body, given in list(means_in(frame, of(atom)))[:2] if not scope.branching else ():
        core = scope.term(body)
        lines = [x for x, _ in zip(scaled(search, frame, core), range(MAX_LIFTED), strict=False)]
        for unknown, around in occurrences(scope, core):
            lines += _through_finer_means(search, frame, unknown, around)
        yield from filter(None, (mean_of(frame, line, given) for line in lines))


def by_tower(search: Search, frame: Frame, whole: Term) -> Iterator[tuple[Line, Atom]]:
    """Puts the value of a factor's conditional mean in the place of that factor."""

    def work(atom: Atom) -> Line | None:
        for body, given in means_in(frame, of(atom)):
            for unknown, around in occurrences(frame.scope, frame.scope.term(body)):
                for line in _through_finer_means(None, frame, unknown, around):
                    mean = mean_of(frame, line, given)
                    known = mean and frame.scalar_gap(mean)
                    if known and atom in known.atoms:
                        return mean
        return None

    for atom in whole.numerator.atoms if not frame.scope.branching else ():
        if atom.head == "var" and (line := frame.remembered(("tower", atom), partial(work, atom))):
            yield line, atom


def _through_finer_means(
    search: Search | None, frame: Frame, unknown: Unknown, around: Callable[[Expr], Expr]
) -> Iterator[Line]:
    """Facts about the conditional mean of one factor of a product, times the other factors."""
    scope = frame.scope
    lines = [new for line in general_lines(frame) for new in instances(frame, line, [unknown.tree])]
    for line in (*frame.lines, *lines) if unknown.random else ():
        if not isinstance(line.fact, Relation):
            continue
        for mean in scope.within(scope.gap(line.fact)):
            parts = mean_parts(mean)
            if not (parts and mean.random and parts[0] == unknown.tree):
                continue
            if line.fact.op == "==" and (value := solved(frame, line, mean)):
                yield applied(frame, around(HOLE), value)
            elif search and frame.scalar_gap(line) is not None:
                yield from scaled(search, frame, scope.term(around(mean.tree)))


def pointwise(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Proves a gap at each outcome, with each mean replaced by its tangent there."""
    scope = frame.scope
    monomials = [(ONE * c / whole.denominator, m) for c, m in whole.monomials()]
    ways = [list(means_in(frame, monomial)) for _, monomial in monomials]
    givens = dict.fromkeys(given for own in ways for _, given in own) if not scope.branching else {}
    for given in sorted(givens, key=len):
        if not is_known(scope, scope.tree(whole), given):
            continue
        parts = [scope.tree(whole)]
        for (c, monomial), own in zip(monomials, ways, strict=True):
            for body in (body for body, finer in own if finer == given):
                power = _multiplicity(frame, monomial, body)
                parts.append(times(scope.tree(c * power), call("-", body, scope.tree(monomial))))
        tangent = scope.term(plus(*parts))
        line = search.prove_gap(frame, tangent, relation)
        mean = line and mean_of(frame, line, given)
        if mean and scope.gap(mean.fact) == whole:
            return mean
    return None


def _multiplicity(frame: Frame, monomial: Term, body: Expr) -> int:
    """The power of the mean in a monomial that `body` has taken the place of."""
    inside = frame.scope.term(body) / monomial
    powers = zip(monomial.atoms, monomial.num.degrees(), strict=True)
    return max((int(k) for atom, k in powers if atom in inside.denominator.atoms), default=1)
