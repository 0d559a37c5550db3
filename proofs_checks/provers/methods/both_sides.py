"""Taking logs of both sides of a goal, or exponentials."""

import math
from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.algebra.shapes import collect, transcendental
from lemmacheck.proofs_checks.kernel import BINDERS, ONE, ZERO, Term, of
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.theory.exact import to_fmpq

MULTIPLICATIVE = ("exp", "gamma")


def _two_products(task: Task, term: Term) -> tuple[Term, Term] | None:
    """The term as left - right, if each is one product of exponentials and the like."""
    groups = collect(term, lambda atom: atom.head in MULTIPLICATIVE and bool(atom.free))
    if len(groups) != 2:
        return None
    first, second = (monomial * coefficient for monomial, coefficient in groups.items())
    positive = task.samples.side(first) > 0 or task.samples.side(second) < 0
    return (first, -second) if positive else (second, -first)


def _is_plain(term: Term) -> bool:
    """Whether it is built of exp and gamma alone, so that its log is no harder."""
    return all(atom.head in MULTIPLICATIVE for atom in transcendental(term) if atom in term.atoms)


def take_logs(task: Task) -> Iterator[Move]:
    goal = task.goal
    if not (sides := _two_products(task, goal.term)) or not transcendental(goal.term):
        return
    if any(atom.head in BINDERS for atom in goal.term.atoms):
        return
    left, right = sides
    doubtful = [side for side in sides if not task.samples.allow(side, ">=")]
    if not doubtful:
        plain = _is_plain(left) and _is_plain(right) and not _has_rate(goal.term)
        yield Move(step("both-sides", apply="log", left=left, over=ONE), cost=int(not plain))
    elif goal.relation in (">", ">=") and _is_plain(doubtful[0]):
        yield cases(doubtful[0], ">", cost=1)


def _has_rate(term: Term) -> bool:
    """A single exp(c*x), against a polynomial in x, is met more simply by differentiating."""
    hard = transcendental(term)
    rate = hard[0].args[0].atom if len(hard) == 1 and hard[0].head == "exp" else None
    return rate is not None and rate.head == "var" and rate in term.atoms


def share_out(task: Task) -> Iterator[Move]:
    """Bounds each of several exponentials by an equal share, as a union bound does."""
    goal = task.goal
    groups = collect(goal.term, lambda atom: atom.head in MULTIPLICATIVE and bool(atom.free))
    parts = sorted((m * c for m, c in groups.items()), key=task.samples.side)
    if len(parts) > 2 and goal.relation in (">", ">=") and task.samples.side(parts[-2]) < 0:
        for part in parts[:-1]:
            yield Move(step("summands", first=parts[-1] / (len(parts) - 1) + part))


def _logs(task: Task, term: Term) -> tuple[Term, Term, Term] | None:
    """(left, scale, rest) with term/scale = left - right + rest, both sides logs of products."""
    groups = collect(term, lambda atom: atom.head == "log")
    rest = groups.pop(ONE, ZERO)
    if not any(monomial.free for monomial in groups) or not all(m.atom for m in groups):
        return None
    scale = next(coefficient for monomial, coefficient in groups.items() if monomial.free)
    scale *= task.samples.side(scale)
    if scale == ZERO:
        return None
    multiples = [(c / scale).value for m, c in groups.items() if m.free]
    if None in multiples:
        return None
    scale /= math.lcm(*(int(multiple.q) for multiple in multiples if multiple))
    left = sum((m * c / scale for m, c in groups.items() if task.samples.side(c) > 0), ZERO)
    return left, scale, rest / scale


def exponentiate(task: Task) -> Iterator[Move]:
    goal = task.goal
    if found := _logs(task, goal.term):
        left, scale, rest = found
        if goal.term.has_binder or any(atom.head == "gamma" for atom in goal.term.inner_atoms):
            return
        reader = task.scratch()
        after = reader.apply("exp", goal.term / scale) - 1
        simpler = not rest.free or reader.context.shows(after, goal.relation)
        move = step("both-sides", apply="exp", left=left, over=scale)
        yield Move(move, cost=0 if simpler else 1 if len(goal.term.free) > 1 else 2)


def clear_root(task: Task) -> Iterator[Move]:
    """Isolates a root that algebra alone cannot remove, and raises both sides to its order."""
    goal = task.goal
    for atom, order in goal.term.gens:
        parts = goal.term.coefficients(atom)
        if order == 1 or atom.head == "exp" or not atom.free or len(parts) != 2:
            continue
        power = max(parts)
        own = parts[power] * of(atom, to_fmpq(power))
        left = own if task.samples.side(own) > 0 else goal.term - own
        if task.samples.allow(left, ">=") and (
            transcendental(goal.term) or len(goal.term.gens) > 2
        ):
            move = step("both-sides", apply=order, left=left, over=ONE)
            yield Move(move, cost=int(not transcendental(of(atom, fmpq(1, order)))))


def in_facts(task: Task) -> Iterator[Move]:
    """States a hypothesis about exponentials in logs, or one about logs in exponentials."""
    for term, relation in task.samples.facts:
        if relation == "!=" or term.has_binder or not transcendental(term):
            continue
        with candidate():
            reader = task.scratch()
            if sides := _two_products(task, term):
                new = reader.apply("log", sides[0]) - reader.apply("log", sides[1])
            elif found := _logs(task, term):
                new = reader.apply("exp", term / found[1]) - 1
            else:
                continue
            if not task.goal.context.shows(new, relation):
                yield Move(step("have", that=new, is_=relation))
