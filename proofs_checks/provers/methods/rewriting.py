"""Putting equals for equals: equations among the facts, changes of variable, sums of angles."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.algebra.shapes import is_rational, transcendental
from lemmacheck.proofs_checks.kernel import (
    ONE,
    Atom,
    Context,
    Normaliser,
    Term,
    number,
    of,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step


def _equations(task: Task) -> Iterator[Term]:
    context = task.goal.context
    for term, relation in task.samples.facts:
        if relation == "==" or (relation == ">=" and context.shows(term, "==")):
            yield term
    for x in sorted(task.goal.term.free):
        span = context.range(variable(x))
        if span.low == span.high:
            yield variable(x) - number(span.low.value)


def _is_sibling(atom: Atom, other: Atom) -> bool:
    """Two sums over one range are better compared term by term."""
    return atom != other and atom.head == other.head == "sum" and atom.args[1:] == other.args[1:]


def by_equations(task: Task) -> Iterator[Move]:
    """Solves an equation for its most complicated atom, and removes that atom from the goal."""
    return (move for move in _solved(task) if not _brings_a_radical(task, move))


def by_radicals(task: Task) -> Iterator[Move]:
    """The same where a polynomial goal would get a root of several variables, a last resort."""
    return (move for move in _solved(task) if _brings_a_radical(task, move))


def _brings_a_radical(task: Task, move: Move) -> bool:
    terms = (task.goal.term, *(fact.term for fact in task.samples.facts))
    if not all(map(is_rational, terms)):
        return False
    value = task.scratch().read(move.step["as"])
    return len(value.free) > 1 and not is_rational(value)


def _solved(task: Task) -> Iterator[Move]:
    goal, equations = task.goal, list(_equations(task))
    for equation in equations:
        if defined := _defined_variable(task, equation, equations):
            yield from _by_roots(task, equation, defined)
        atoms = sorted(equation.atoms, key=lambda atom: -len(atom.key))
        for atom in atoms if atoms[0].head == "var" else atoms[:1]:
            if any(_is_sibling(atom, other) for other in goal.term.atoms):
                break
            line = equation.linear_in(atom)
            used = (
                atom.name in goal.term.free if atom.head == "var" else atom in goal.term.inner_atoms
            )
            if used and line and 0 not in task.samples.signs(line[0]):
                yield Move(step("rewrite", atom=of(atom), as_=-line[1] / line[0]))
                break
        else:
            for x in sorted(equation.free & goal.term.free):
                yield from _by_roots(task, equation, x, cost=int(defined is not None))


def _by_roots(task: Task, equation: Term, x: str, cost: int = 0) -> Iterator[Move]:
    context = task.goal.context
    for root in roots(context, equation, x):
        if context.is_integer(root) or x not in context.integers:
            yield Move(step("rewrite", atom=variable(x), as_=root), cost)


def _defined_variable(task: Task, equation: Term, equations: list[Term]) -> str | None:
    """The one variable of an equation that is in no other, and under no function in the goal."""
    term = task.goal.term
    busy = [other.free for other in equations if other != equation]
    busy += [atom.free for atom in term.atoms if atom.head != "var"]
    own = equation.free.difference(*busy)
    return min(own) if len(own) == 1 and own <= term.free else None


def change_variable(task: Task) -> Iterator[Move]:
    """Names a ratio, a difference or an argument, if the goal then has fewer variables."""
    goal = task.goal
    real = sorted(goal.term.free - goal.context.integers)
    if len(goal.term.free) < 2 or not transcendental(goal.term):
        return
    pairs = list(itertools.combinations(map(variable, real), 2))
    arguments = (atom.args[atom.head == "psi"] for atom in transcendental(goal.term) if atom.args)
    values = [argument for argument in arguments if len(argument.free) > 1]
    values += [a / b for a, b in pairs] + [a - b for a, b in pairs] + [a * b for a, b in pairs]
    name = goal.context.fresh(integer=False)
    for value in dict.fromkeys(values):
        if not value.free <= goal.context.variables:
            continue
        context = goal.context.declare(name, False).assume(variable(name) - value, "==")
        for x in (x for x in real if x in value.free):
            for root in roots(context, value - variable(name), x)[:1]:
                with candidate():
                    if len(_after(context, goal.term, x, root, goal.relation).free) < len(
                        goal.term.free
                    ):
                        rewrite = Move(step("rewrite", atom=variable(x), as_=root))
                        yield Move(step("define", name=name, as_=value), then=rewrite)
                        return


def invert_lambert(task: Task) -> Iterator[Move]:
    """Takes w = W(u) as the variable, so that u is w*exp(w)."""
    context = task.goal.context
    for atom in task.goal.term.inner_atoms:
        if atom.head != "lambertw" or not (real := sorted(atom.free - context.integers)):
            continue
        if not context.shows(atom.args[0], "!="):
            yield cases(atom.args[0], ">=" if context.shows(atom.args[0], "<=") else ">")
            return
        name = context.fresh(integer=False)
        inner, w = Normaliser(context.declare(name, False)), variable(name)
        law = atom.args[0] - w * inner.apply("exp", w)
        for root in roots(inner.context, law, real[0]):
            # Only a fact outlives the rewriting, so w > -1 is made one.
            rewrite = Move(step("rewrite", atom=variable(real[0]), as_=root))
            at_end = Move(step("rewrite", atom=w, as_=-ONE))
            split = Move(step("cases", on=w + 1, is_=">"), then=at_end, aside=rewrite)
            back = Move(step("rewrite", atom=w, as_=of(atom)))
            stated = Move(step("have", that=law, is_="=="), then=split, aside=back)
            yield Move(step("define", name=name, as_=of(atom)), then=stated)


def _after(context: Context, term: Term, x: str, value: Term, relation: str) -> Term:
    normaliser = Normaliser(context, {Atom("var", name=x): value})
    changed = normaliser.read(term)
    return normaliser.context.simplify(changed, relation).term


def expand_angles(task: Task) -> Iterator[Move]:
    """Writes the sine and cosine of a sum, or of a multiple, by those of the parts."""
    goal = task.goal
    angles = list(
        dict.fromkeys(a.args[0] for a in goal.term.inner_atoms if a.head in ("sin", "cos"))
    )
    for angle in sorted(angles, key=lambda angle: -len(angle.key)) if len(angles) > 1 else ():
        ratios = [(angle / other).value for other in angles if other != angle]
        if len(angle.num) > 1 and not any(ratios):
            coefficient, monomial = next(angle.monomials())
            part = monomial * coefficient / angle.denominator
        elif multiples := [ratio for ratio in ratios if ratio and 1 < ratio <= 8 and ratio.q <= 4]:
            part = angle * fmpq(1, multiples[0].p)
        else:
            continue
        yield Move(step("angle-sum", a=part, b=angle - part), cost=int(goal.relation != "=="))
        return
