"""Methods for expectations: outcome by outcome, and by the tower property."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeGuard

from lemmacheck.proofs_checks.kernel import (
    MEANS,
    ONE,
    ZERO,
    Atom,
    Normaliser,
    Term,
    Unknown,
    averaged,
    derivative,
    is_known,
    is_linear_binder,
    occurrences,
    of,
    variable,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    Remainder,
    combined,
    is_safe,
    multipliers,
)
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instances,
    is_background,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import MAX_LIFTED, scaled, sums_in
from lemmacheck.proofs_checks.provers.statements.terms import replaced, terms_at_hand
from lemmacheck.proofs_checks.provers.statements.unfolding import solved
from lemmacheck.proofs_checks.provers.statements.vectors import HOLE, applied
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Expr,
    Predicate,
    Relation,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import NIL, call, gap, minus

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


def is_mean(node: Expr) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.head in MEANS


def _averaged_term(node: Apply) -> Expr:
    if node.head == "Var":
        return call("^", minus(node.args[0], call("E", *node.args)), 2)
    return call("indicator", node.args[0]) if node.head == "P" else node.args[0]


def written_means(frame: Frame) -> list[tuple[Expr, Given]]:
    """The scalars whose means the goals and facts have, each with what is given."""

    def work() -> list[tuple[Expr, Given]]:
        nodes = (x for x in terms_at_hand(frame, *MEANS) if shape_of(x, frame.scope.sorts).scalar)
        return [(_averaged_term(x), x.args[1:]) for x in nodes]

    return frame.remembered("written means", work)


def knowing_signs(frame: Frame, goal: Assumption) -> Frame:
    """The frame that has learnt the signs of the means at hand, where their terms' are evident."""
    facts = [goal]
    if not frame.scope.unknowns.finite_means and any(map(is_mean, walk(goal))):
        facts += [line.fact for line in frame.lines if isinstance(line.fact, Relation)]
    nodes = (x for fact in facts for x in walk(fact) if is_mean(x))
    for node in dict.fromkeys(nodes) if not frame.scope.branching else ():
        scope, body = frame.scope, _averaged_term(node)
        if free_variables(node) <= scope.sorts.keys() and shape_of(node, scope.sorts).scalar:
            with tentatively():
                signs = (frame.evident(Relation(op, body, NIL)) for op in (">", ">="))
                sign = next(filter(None, signs), None)
                line = sign and mean_of(frame, sign, node.args[1:])
                if line and not scope.shows(line.fact):
                    frame = frame.learning(line)
    return frame


def finite(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """That a term has a finite mean, from the same of each term of its sums."""
    if not (isinstance(goal, Predicate) and goal.head == "integrable"):
        return None
    value, inner = frame.scope.value(goal.args[0]), frame
    nodes: list[Expr]
    if isinstance(value, Term):
        nodes = [x for _, part in value.monomials() for x in sums_in(frame, part)[:1]]
    else:
        nodes = [part.tree for part in frame.scope.within(value)]
    for node in nodes:
        if not frame.at.holds(Predicate("integrable", (node,))):
            line = frame.law("finite-sum", node, prove=partial(search.prove, frame))
            inner = inner.learning(line) if line else inner
    return inner.evident(goal)


def mean_of(frame: Frame, line: Line, given: Given, search: Search | None = None) -> Line | None:
    """A relation that holds almost surely, with the mean of each side."""
    if frame.scope.branching:
        return None
    wanted, premises = Predicate("integrable", (gap(line.fact),)), [line]
    if line.fact.op != "==" and not frame.at.holds(wanted):
        if not (shown := search and search.prove(frame, wanted)):
            return None
        premises.append(shown)
    if given or premises[1:]:
        premises.insert(1, Line(Predicate("known", (NIL, *given))))
    return frame.derived("mean", averaged("E", line.fact, given), premises, name="E")


def with_averages(frame: Frame, goal: Assumption) -> Frame:
    """The frame with the mean of each long random relation, where the goal takes such a mean."""
    givens = dict.fromkeys(x.args[1:] for x in walk(goal) if is_mean(x))
    scope, found = frame.scope, []
    for given in [x for x in givens if all(free_variables(y) <= scope.sorts.keys() for y in x)][:2]:
        for line in frame.lines:
            fact = line.fact
            if isinstance(fact, Relation) and not is_background(fact) and not line.step:
                with tentatively():
                    if any(map(is_mean, walk(fact))) and not is_known(scope, gap(fact), given):
                        found.append(mean_of(frame, line, given))
    return frame.adding(list(filter(None, found)))


def averaged_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """What is known at each outcome, or given something finer, averaged."""
    scope = frame.scope
    for body, given in list(means_in(frame, of(atom)))[:2] if not scope.branching else ():
        core = scope.term(body)
        lines = [x for x, _ in zip(scaled(search, frame, core), range(MAX_LIFTED), strict=False)]
        for unknown, around in occurrences(scope, core):
            lines += _through_finer_means(search, frame, unknown, around)
        if scope.unknowns.finite_means and search.effort < 2:
            lines = [line for line in lines if not _has_new_gradient(frame, line)]
        yield from filter(None, (mean_of(frame, line, given) for line in lines))


def _has_new_gradient(frame: Frame, line: Line) -> bool:
    """Whether a fact takes a gradient where nothing at hand does. Its mean would meet nothing."""
    scope = frame.scope
    at_hand = {scope.value(node).key for node in terms_at_hand(frame, "grad")}
    own = (x for x in walk(line.fact) if isinstance(x, Apply) and x.head == "grad")
    closed = (x for x in own if free_variables(x) <= scope.sorts.keys())
    return any(scope.value(node).key not in at_hand for node in closed)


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


def slope(frame: Frame, term: Term, name: str) -> Term:
    """A derivative, as a guess at a multiplier. It is 0 where there is none to be used."""
    with tentatively():
        found = frame.scope.term(
            frame.scope.tree(derivative(Normaliser(frame.scope.signs), term, name))
        )
        return found if is_safe(frame, found) else ZERO
    return ZERO


def _tangent(frame: Frame, whole: Term, given: Given) -> Term:
    """A gap plus the multiples of `X - E(X)` that make it stationary in each mean."""
    scope, tangent = frame.scope, whole
    for key in sorted(whole.free):
        for unknown, around in occurrences(scope, variable(key)):
            parts = mean_parts(unknown)
            if parts and parts[1] == given:
                change = scope.term(around(parts[0])) - variable(key)
                tangent += slope(frame, whole, key) * change
        if (terms := _before_the_means(frame, scope.unknowns[key], given)) is not None:
            tangent += slope(frame, whole, key) * (terms - variable(key))
    return tangent


def _before_the_means(frame: Frame, unknown: Unknown, given: Given) -> Term | None:
    """The sum whose mean a sum of means is."""
    node = unknown.tree
    if is_linear_binder(node, frame.scope) and len(means := set(filter(is_mean, walk(node)))) == 1:
        (mean,) = means
        total = replaced(node, mean, mean.args[0])
        if frame.scope.value(call("E", total, *given)) == variable(unknown.key):
            return frame.scope.term(total)
    return None


def pointwise(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Proves a gap at each outcome, with each mean replaced by its tangent there."""
    scope = frame.scope
    if scope.branching:
        return None
    found = (
        mean_parts(u) for key in sorted(whole.free) for u, _ in occurrences(scope, variable(key))
    )
    for given in sorted(dict.fromkeys(parts[1] for parts in found if parts), key=len):
        if not is_known(scope, scope.tree(whole), given):
            continue
        tangent = _tangent(frame, whole, given)
        line = search.prove_gap(frame, tangent, relation) if tangent != whole else None
        mean = line and mean_of(frame, line, given, search)
        if mean and scope.gap(mean.fact) == whole:
            return mean
    return None


def with_bounded_means(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Puts a mean in the place of a parameter that bounds it, and goes on outcome by outcome."""
    scope, left = frame.scope, Remainder(whole)

    def means(term: Term) -> set[str]:
        return {part.key for part in scope.within(term) if mean_parts(part)}

    if not search.effort or relation != ">=" or scope.branching or not means(whole):
        return None
    for line in frame.lines:
        known = frame.scalar_gap(line)
        if (
            known is not None
            and line.fact.op != "!="
            and means(known)
            and not means(known) & means(left.gap)
        ):
            for factor in multipliers(frame, left.gap, known):
                if is_safe(frame, factor) and not means(factor) and search.may_hold(frame, factor):
                    left = left.after(frame, line, factor)
                    break
    if not left.moves or search.is_false(frame, left.gap):
        return None
    last = pointwise(search, frame, left.gap, relation)
    goal = Relation(relation, scope.tree(whole), NIL)
    return last and combined(search, frame, goal, [*left.moves, (last, ONE)])


def by_conditioning(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Proves a gap given what a mean inside one of its means is given, and averages that."""
    scope = frame.scope
    means = [(u, parts) for u in scope.within(whole) if (parts := mean_parts(u))]
    if not search.effort or scope.branching or any(given for _, (_, given) in means):
        return None
    inner = (x.args[1:] for _, (body, _) in means for x in walk(body) if is_mean(x))
    for given in filter(None, dict.fromkeys(inner)):
        finer = whole
        for unknown, (body, _) in means:
            change = scope.term(call("E", body, *given)) - variable(unknown.key)
            finer += slope(frame, whole, unknown.key) * change
        line = search.prove_gap(frame, finer, relation)
        mean = line and mean_of(frame, line, (), search)
        if mean and scope.gap(mean.fact) == whole:
            return mean
    return None


def known_factors(search: Search, frame: Frame, whole: Term) -> Iterator[tuple[Line, Atom]]:
    """Puts the value that a mean is assumed to have in its place, where it multiplies another."""
    unknowns = frame.scope.unknowns
    means = [a for a in whole.numerator.atoms if a.head == "var" and mean_parts(unknowns[a.name])]
    for line in frame.lines if len(means) > 1 else ():
        known = frame.scalar_gap(line) if getattr(line.fact, "op", "") == "==" else None
        if known is not None and len(known.atoms) == 1 and (atom := known.atoms[0]) in means:
            parts = (part for power, part in whole.coefficients(atom).items() if power)
            if any(other in part.atoms for part in parts for other in means):
                yield line, atom
