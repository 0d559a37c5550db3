"""What is known given other terms, and which terms have a finite mean."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.proofs_checks.kernel.reductions.scope import Scope
from lemmacheck.proofs_checks.kernel.reductions.tensors import Tensor
from lemmacheck.proofs_checks.kernel.reductions.unknowns import Unknown, Word
from lemmacheck.proofs_checks.kernel.terms.quotients import ONE, ZERO, Atom, Term, make, of
from lemmacheck.theory.language.sorts import Function
from lemmacheck.theory.language.tree import (
    EVENTS,
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    infinity_sign,
)
from lemmacheck.theory.language.writing import (
    body_at,
    call,
    literal_value,
    range_of,
)

MEANS = ("E", "Var", "P")
HEAVY = Fraction(2)  # the weight of a term that may have no finite mean
MAX_NESTED_SUMS = 3
Row = dict[tuple[Term, Word], Term]


def is_slice(node: Expr) -> bool:
    return isinstance(node, Apply) and node.head == "slice"


def is_known(scope: Scope, node: Expr, given: tuple[Expr, ...]) -> bool:
    """Whether a term is a function of the given terms and slices, and of what is not random."""
    key = ("known", node, given)
    if key not in scope.memo:
        scope.memo[key] = False  # nothing is known because it is known
        scope.memo[key] = _is_known(scope, node, given)
    return scope.memo[key]


def _is_known(scope: Scope, node: Expr, given: tuple[Expr, ...]) -> bool:
    def known(*parts: Expr) -> bool:
        return all(is_known(scope, part, given) for part in parts)

    if isinstance(node, Apply) and node.head in EVENTS:
        return known(*node.args)
    if isinstance(node, Apply) and node.head == "slice":
        whole, *ends = node.args
        index = scope.fresh("k")
        entry = call("index", whole, Variable(index))
        return node in given or known(Over("max", entry, index, call("..", *ends)))
    if not isinstance(node, Binder | Over):
        if not scope.is_random(node) or any(covers(scope, item, node) for item in given):
            return True
        for fact in scope.predicates:
            if fact.head == "known" and covers(scope, fact.args[0], node) and known(*fact.args[1:]):
                return True
        if not isinstance(node, Apply):
            return False
        return known(*node.args[node.head in MEANS :])
    if isinstance(node, Binder) and not scope.is_random(node):
        return True
    span = range_of(node)
    name = scope.unknowns.index_name("!", len(scope.sorts), scope.member_sort(span))
    if isinstance(node, Binder) and any(covers(scope, item, node) for item in given):
        return True
    return is_known(scope.enter(node, name)[0], body_at(node, Variable(name)), given)


def covers(scope: Scope, item: Expr, node: Expr) -> bool:
    """Whether a term is the listed term, or an entry of the listed slice."""
    if not (isinstance(item, Apply) and item.head == "slice"):
        return item == node or scope.value(item).key == scope.value(node).key
    if not (isinstance(node, Apply) and node.head == "index"):
        return False
    (whole, low, high), (own, index) = item.args, node.args
    same = scope.value(whole).key == scope.value(own).key
    return (
        same
        and scope.shows(Relation("<=", low, index))
        and scope.shows(Relation("<=", index, high))
    )


def split(scope: Scope, term: Term, moving: frozenset[str]) -> dict[Term, Term]:
    """A term as a sum of products: each core, made of the moving unknowns, with its coefficient."""
    below = ONE
    for factor, power in term.denominator.factors()[1]:
        below *= factor**power if factor.free & moving else ONE
    fixed_below = term.denominator / below
    moves = [bool(atom.free & moving) for atom in term.atoms]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = {}
    for powers, c in term.num.terms():
        own = tuple(int(e) if m else 0 for e, m in zip(powers, moves, strict=True))
        groups.setdefault(own, {})[tuple(int(e) - k for e, k in zip(powers, own, strict=True))] = c
    ring, parts = term.num.context(), dict[Term, Term]()
    for own, rest in groups.items():
        core = make(term.gens, ring.from_dict({own: 1})) / below
        lead = core.num.leading_coefficient()
        coefficient = make(term.gens, ring.from_dict(rest)) / fixed_below * lead
        parts[core / lead] = parts.get(core / lead, ZERO) + coefficient
    return parts


def is_integrable(scope: Scope, value: Term | Tensor) -> bool:
    """Whether a value is seen to have a finite mean, from those that are known to."""
    scope = scope.sure
    return scope.unknowns.finite_means or _moments(scope).weight(value) <= 1


def _moments(scope: Scope) -> _Moments:
    if "moments" not in scope.memo:
        scope.memo["moments"] = moments = _Moments(scope)
        moments.collect()
    return scope.memo["moments"]


class _Moments:
    """A term has weight 1/p if its p-th power has a finite mean, and 0 if it is bounded.

    By Hölder's inequality the weights of factors add up.
    """

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.open: set[str] = set()
        self.spans: dict[Fraction, list[tuple[tuple[Term, Word], Row]]] = {}

    def collect(self) -> None:
        listed = [fact.args[0] for fact in self.scope.predicates if fact.head == "integrable"]
        found = [pair for node in listed for pair in _bases(self.scope, node)]
        found += [pair for node in self._capped() for pair in _bases(self.scope, node, Fraction(0))]
        for node, weight in sorted(found, key=lambda pair: pair[1]):
            value = self.scope.value(node)
            assert not isinstance(value, Unknown)
            for level in {w for _, w in found if w >= weight}:
                row = self._reduced(self._row(value), level)
                pivot = next((k for k, c in row.items() if self.scope.signs.shows(c, "!=")), None)
                if pivot is not None:
                    self.spans.setdefault(level, []).append((pivot, row))

    def _capped(self) -> Iterator[Expr]:
        """The terms that are not negative, and that a fact bounds by something not random."""
        scope = self.scope
        for size, relation in scope.signs.facts:
            row = self._row(size) if relation in (">", ">=", "==") else {}
            for (core, _), c in row.items() if len(row) == 1 else ():
                if scope.signs.shows(c, "<") and scope.always.shows(core, ">="):
                    yield scope.tree(core)

    def _row(self, value: Term | Tensor) -> Row:
        scope = self.scope
        moving = frozenset(part.key for part in scope.within(value) if part.random)
        parts = {(): value} if isinstance(value, Term) else value.parts
        return {
            (core, word): c
            for word, term in parts.items()
            for core, c in split(scope, term, moving).items()
            if core != ONE or any(key in moving for key, _ in word)
        }

    def _reduced(self, row: Row, level: Fraction) -> Row:
        for pivot, known in self.spans.get(level, ()):
            if pivot in row:
                ratio = row[pivot] / known[pivot]
                row = {k: row.get(k, ZERO) - known.get(k, ZERO) * ratio for k in {**row, **known}}
                row = {k: c for k, c in row.items() if c != ZERO}
        return row

    def weight(self, value: Term | Tensor) -> Fraction:
        if value.key in self.open:
            return HEAVY  # nothing has a finite mean because it has one
        self.open.add(value.key)
        try:
            return self._weight(value)
        finally:
            self.open.remove(value.key)

    def _weight(self, value: Term | Tensor) -> Fraction:
        row = self._row(value)
        best = max(map(self._product, row), default=Fraction(0))
        for level in sorted(self.spans):
            if level < best:
                rest = map(self._product, self._reduced(row, level))
                best = min(best, max([level, *rest]))
        return best

    def _listed(self, key: tuple[Term, Word]) -> Fraction:
        levels = [level for level in self.spans if not self._reduced({key: ONE}, level)]
        return min(levels, default=HEAVY)

    def _product(self, key: tuple[Term, Word]) -> Fraction:
        core, word = key
        total = sum((self._letter(name) for name, _ in word), Fraction(0))
        if not self.scope.signs.range(core).bounded:
            if not self.scope.signs.range(ONE / core.denominator).bounded:
                return self._listed(key)
            powers = zip(core.gens, core.num.degrees(), strict=True)
            for (atom, order), power in powers:
                own = self._atom(atom) if power > 0 else Fraction(0)
                total += HEAVY if own > 1 else own * int(power) / order
        return min(total, self._listed(key))

    def _atom(self, atom: Atom) -> Fraction:
        scope = self.scope
        if not any(part.random for part in scope.unknowns.within(atom)) or self._is_bounded(atom):
            return Fraction(0)
        if atom.head in ("abs", "root"):
            return min(self.weight(atom.args[0]), self._listed((of(atom), ())))
        listed = self._listed((of(atom), ()))
        return (
            min(listed, self._unknown(scope.unknowns[atom.name])) if atom.head == "var" else listed
        )

    def _is_bounded(self, atom: Atom) -> bool:
        scope = self.scope
        span = scope.signs.generator_range(atom)
        if atom.head in ("exp", "abs", "pow") and not span.bounded:
            parts = [part for arg in atom.args for part in arg.atoms]
            fixed = not any(u.random for u in scope.unknowns.within(atom.args[0].denominator))
            return atom.head != "pow" and fixed and all(self._atom(part) == 0 for part in parts)
        sides = scope.signs.bounds(atom.name) if atom.head == "var" else ([], [])
        return all(
            not end.infinite
            or any(not any(u.random for u in scope.unknowns.within(b.term)) for b in bounds)
            for end, bounds in zip((span.low, span.high), sides, strict=True)
        )

    def _letter(self, key: str) -> Fraction:
        unknown = self.scope.unknowns[key]
        if not unknown.random:
            return Fraction(0)
        return min(self._listed((ONE, ((key, False),))), self._unknown(unknown))

    def _sum(self, node: Binder) -> Fraction:
        """Finitely many terms, which a fresh index stands for, weigh no more than one."""
        scope, ends = self.scope, (node.low, node.high)
        nested = sum(name.startswith("!") for name in scope.sorts) >= MAX_NESTED_SUMS
        if nested or any(infinity_sign(end) or scope.is_random(end) for end in ends):
            return HEAVY
        name = scope.unknowns.index_name("!", len(scope.sorts), scope.member_sort(range_of(node)))
        inner = scope.enter(node, name)[0]
        value = inner.value(body_at(node, Variable(name)))
        assert not isinstance(value, Unknown)
        return _moments(inner).weight(value)

    def _unknown(self, unknown: Unknown) -> Fraction:
        """A conditional mean is no larger than its argument, and a smooth function is at most
        quadratic."""
        scope, tree = self.scope, unknown.tree
        if unknown.word:
            return sum((self._letter(key) for key, _ in unknown.word), Fraction(0))
        if isinstance(tree, Binder) and tree.head == "sum":
            return self._sum(tree)
        if isinstance(tree, Apply) and tree.head in ("E", "call", "grad"):
            callee = scope.value(tree.args[0])
            if not isinstance(callee, Unknown):
                return self.weight(callee)
            point = scope.value(tree.args[-1])
            smooth = isinstance(callee.sort, Function) and callee.sort.smooth and not callee.random
            if smooth and not isinstance(point, Unknown):
                own = self.weight(point)
                return HEAVY if own > 1 else own * (2 if tree.head == "call" else 1)
        return HEAVY


def _bases(
    scope: Scope, node: Expr, weight: Fraction = Fraction(1)
) -> Iterator[tuple[Expr, Fraction]]:
    """The weights that a term's weight gives to the terms that it is a power or a norm of."""
    yield node, weight
    match node:
        case Apply("norm" | "abs" | "frobenius", (inside, *_)):
            yield from _bases(scope, inside, weight)
        case Apply("dot", (first, second)) if first == second:
            yield from _bases(scope, first, weight / 2)
        case Apply("^", (base, exponent)) if isinstance(scope.value(base), Term):
            power = literal_value(exponent) or Fraction(0)
            if power > 1 and power.denominator == 1:
                yield from _bases(scope, base, weight / power)
