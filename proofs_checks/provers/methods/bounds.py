"""Removing one atom from a goal by a bound on it: a hypothesis, a lemma, or Stirling's series.

The lemmas are not trusted. Each is proved, by the other methods, inside the proof that uses it.
"""

import itertools
from collections.abc import Iterator
from functools import cache

from flint import fmpq

from lemmacheck.proofs_checks.algebra.shapes import collect, transcendental
from lemmacheck.proofs_checks.kernel import (
    BINDERS,
    ONE,
    ZERO,
    Atom,
    Formula,
    Normaliser,
    Term,
    from_tree,
    of,
    stirling_remainder,
    table_difference,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.integers import is_stepping
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.theory.language.plain import parse_expression

# For each function: expressions in u that are >= 0, each with those that must be > 0 or >= 0.
Lemma = tuple[str, tuple[tuple[str, str], ...]]
_POSITIVE, _FROM_0, _FROM_1 = (("u", ">"),), (("u", ">="),), (("u - 1", ">="),)
LEMMAS: dict[str, list[Lemma]] = {
    "exp": [
        ("exp(u) - 1 - u", ()),
        ("1/(1 - u) - exp(u)", (("1 - u", ">"),)),
        ("1 + u + u^2/2 - exp(u)", (("-u", ">="),)),
        ("exp(u) - 1 - u - u^2/2", _FROM_0),
        ("1 + u + u^2 - exp(u)", (("1 - u", ">="),)),
        ("exp(u) - 1 - u - u^2/2 - u^3/6", ()),
    ],
    "log": [
        ("u - 1 - log(u)", _POSITIVE),
        ("log(u) - 1 + 1/u", _POSITIVE),
        ("log(u) - 2*(u - 1)/(u + 1)", _FROM_1),
        ("(u - 1/u)/2 - log(u)", _FROM_1),
        ("2*(u - 1)/(u + 1) - log(u)", (*_POSITIVE, ("1 - u", ">="))),
        ("log(u) - (u - 1/u)/2", (*_POSITIVE, ("1 - u", ">="))),
    ],
    "sin": [
        ("u - sin(u)", _FROM_0),
        ("sin(u) - u + u^3/6", _FROM_0),
        ("1 - sin(u)", ()),
        ("1 + sin(u)", ()),
    ],
    "cos": [
        ("cos(u) - 1 + u^2/2", ()),
        ("1 - u^2/2 + u^4/24 - cos(u)", ()),
        ("1 - cos(u)", ()),
        ("1 + cos(u)", ()),
    ],
    "atan": [("u - atan(u)", _FROM_0), ("atan(u) - u/(1 + u^2)", _FROM_0)],
    "erf": [("erf(u) - 1 + exp(-u^2)", _FROM_0), ("2*u/sqrt(pi) - erf(u)", _FROM_0)],
}
NO_LEMMAS = (*BINDERS, "gamma")  # while one of these is left, bounding the rest gains nothing
INCREASING = ("exp", "log", "erf", "atan")
TANGENT_SCALES = (fmpq(1), fmpq(2), fmpq(1, 2), fmpq(4), fmpq(1, 4))
MAX_INSTANCES = 120
FAR = 4


@cache
def _formula(text: str) -> Formula:
    return from_tree(parse_expression(text, ("u", "v")))


def eliminate(task: Task, known: Term, atom: Atom, relation: str = ">=") -> Term | None:
    """The multiple of a known inequality that holds all of the goal's dependence on an atom."""
    goal, parts = task.goal, known.coefficients(atom)
    if len(parts.keys() - {0}) != 1 or atom not in goal.term.atoms:
        return None
    power, own = max(parts), goal.term.coefficients(atom)
    if any(exponent % power for exponent in own):
        return None
    bound = -parts.get(power * 0, ZERO) / parts[power]
    rest = sum((c * bound ** int(exponent / power) for exponent, c in own.items()), ZERO)
    share = goal.term - rest
    wanted = "==" if goal.relation == "==" else ">="
    fits = relation == "==" or task.samples.allow(share / known, ">=")
    return share if fits and task.samples.allow(rest, wanted) else None


def _use(task: Task, share: Term, cost: int, source: Move | None = None) -> Iterator[Move]:
    """Splits a share off the goal. `source` is the step that shows the share not to be negative."""
    goal = task.goal
    if source and share == goal.term:
        yield Move(source.step, cost)
        return
    then = source if source and goal.context.shows(goal.term - share, ">=") else None
    for strict in (False, True) if goal.relation == ">" else (False,):
        options = {"strict": True} if strict else {}
        yield Move(step("summands", first=share, **options), cost, then=then, aside=source)


def _hard_atoms(term: Term) -> list[Atom]:
    hard = set(transcendental(term))
    return sorted(hard.intersection(term.atoms), key=lambda atom: (-len(atom.key), atom.key))


def by_facts(task: Task) -> Iterator[Move]:
    goal = task.goal
    for known, relation in reversed(task.samples.facts) if goal.relation != "!=" else ():
        if relation == "!=" or (goal.relation == "==" and relation != "=="):
            continue
        atoms = _hard_atoms(known)
        for atom in atoms[:1] if known.has_binder else atoms:
            with candidate():
                if share := eliminate(task, known, atom, relation):
                    harder = len(transcendental(goal.term - share)) > len(transcendental(goal.term))
                    yield from _use(task, share, cost=int(harder and atom is not atoms[0]))


def by_stirling(task: Task) -> Iterator[Move]:
    for atom in _hard_atoms(task.goal.term) if task.goal.relation in (">", ">=") else ():
        inner = atom.args[0].atom
        if atom.head == "psi":
            at, order = atom.args[1], int(atom.args[0].value or 0) + 1
        elif atom.head == "log" and inner and inner.head == "gamma":
            at, order = inner.args[0], 0
        else:
            continue
        whole = task.goal.term.free & task.goal.context.integers
        cost = int(is_stepping(task) or not (order or whole))  # a proof without trust comes first
        for shift, terms in itertools.product((0, 1, -1) if order else (0, 1), range(5)):
            with candidate():
                known = task.scratch().at("x", at + shift, stirling_remainder(terms, order))
                if share := eliminate(task, known, atom):
                    fact = Move(step("stirling", at=at + shift, terms=terms, order=order))
                    yield from _use(task, share, cost, fact)
        if order and len(task.goal.term.free) == 1 and task.samples.signs(at - FAR) >= {1, -1}:
            yield cases(at - FAR, ">", cost)  # nearer the pole, boxes do better than the series
        return


def _binomial_shapes(task: Task) -> Iterator[tuple[str, Term, Term]]:
    """Entries of the table, with the n and k at which they might bound something in the goal."""
    term = task.goal.term
    gammas = [atom.args[0] for atom in term.atoms if atom.head == "gamma" and atom.free]
    for top, shift in itertools.product(gammas, (0, 1)):
        for atom in term.atoms:
            if atom.head == "sum":
                yield "binomial-tail", top - 1 + shift, atom.args[2]
        for other, offset in itertools.product(gammas, (0, 1)):
            if other != top and task.samples.allow(top - other, ">="):
                yield "binomial-term", top - 1 + shift, other - 1 + offset


def by_binomial_theorem(task: Task) -> Iterator[Move]:
    """Bounds a binomial, or a sum of them, by (1 + x)^n / x^k at a few natural x."""
    goal = task.goal
    if goal.relation not in (">", ">=") or is_stepping(task):
        return
    reals = [variable(name) for name in sorted(goal.term.free - goal.context.integers)]
    odds = [ONE, *(ratio for p in reals for ratio in (p / (1 - p), (1 - p) / p))]
    for name, n, k in _binomial_shapes(task):
        for x in odds + [k / bottom for bottom in (n, n - k) if bottom != ZERO]:
            with candidate():
                yield from _by_entry(task, name, [n, k, x])


def _by_entry(task: Task, name: str, at: list[Term]) -> Iterator[Move]:
    known = table_difference(task.scratch(), name, at)
    known = known.numerator * task.samples.side(known.denominator)
    shared = [a for a in _hard_atoms(task.goal.term) if a in known.atoms and a.head != "exp"]
    if shared and (share := eliminate(task, known, shared[0])):
        yield from _use(task, share, cost=0, source=Move(step("table", name=name, at=at)))


def _arguments(task: Task, atom: Atom) -> Iterator[Term]:
    """Where to take a lemma about the atom's function: at its argument, and against others'."""
    term, normaliser, arg = task.goal.term, task.scratch(), atom.args[0]
    if atom.head == "exp":
        products = collect(term, lambda other: other.head == "exp")
        for first, second in itertools.permutations(dict.fromkeys([*products, ONE]), 2):
            if atom in first.atoms:
                yield normaliser.apply("log", first / second)
        return
    if atom.head != "log":
        yield arg
        return
    known = [term, *(fact.term for fact in task.samples.facts)]
    others = [a.args[0] for t in known for a in t.atoms if a.head == "log" and a.free and a != atom]
    own = term.coefficients(atom)[max(term.coefficients(atom))]
    alike = [
        (m, (c / own).value) for m, c in collect(term, lambda a: a.head == "log").items() if m.atom
    ]
    yield normaliser.apply("exp", sum((m * c for m, c in alike if c is not None), ZERO))
    for scale, other in itertools.product(TANGENT_SCALES, dict.fromkeys([*others, ONE])):
        yield arg / other / scale


def _instances(task: Task, atom: Atom) -> Iterator[tuple[Lemma, dict[str, Term]]]:
    if atom.head in INCREASING:
        terms = [task.goal.term, *(fact.term for fact in task.samples.facts)]
        others = dict.fromkeys(
            a for t in terms for a in t.atoms if a.head == atom.head and a != atom
        )
        conditions = (*(_POSITIVE if atom.head == "log" else ()), ("v - u", ">="))
        for other in others:
            for u, v in itertools.permutations((atom.args[0], other.args[0])):
                yield (f"{atom.head}(v) - {atom.head}(u)", conditions), {"u": u, "v": v}
    if atom.head == "lambertw":  # its exp and its log are rewritten, which turns these into bounds
        for lemma in (("exp(u) - 1", _FROM_0), ("log(u)", _FROM_1), *LEMMAS["log"][:2]):
            yield lemma, {"u": of(atom)}
    if atom.head in LEMMAS:
        places = list(dict.fromkeys(_arguments(task, atom)))
        for lemma, u in itertools.product(LEMMAS[atom.head], places):
            yield lemma, {"u": u}


def by_lemmas(task: Task) -> Iterator[Move]:
    goal = task.goal
    if goal.relation not in (">", ">=") or any(a.head in NO_LEMMAS for a in goal.term.atoms):
        return
    instances = ((a, *found) for a in _hard_atoms(goal.term) for found in _instances(task, a))
    for atom, (text, conditions), at in itertools.islice(instances, MAX_INSTANCES):
        with candidate():
            normaliser = Normaliser(
                goal.context, {Atom("var", name=name): v for name, v in at.items()}
            )
            if not all(
                task.samples.allow(normaliser.read(_formula(c)), op) for c, op in conditions
            ):
                continue
            known = normaliser.read(_formula(text))
            known = known.numerator * (task.samples.side(known.denominator) or 0)
            if share := eliminate(task, known, atom):
                given = [[_formula(condition), op] for condition, op in conditions]
                lemma = step("lemma", at=at, if_=given, that=_formula(text), is_=">=")
                yield from _use(task, share, cost=0, source=Move(lemma))
