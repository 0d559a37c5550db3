"""What is in force at a step: the sorts of the names, and the facts that normal forms may use."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.tensors import Tensor, Words
from lemmacheck.proofs_checks.kernel.reductions.unknowns import (
    INTEGER,
    REAL,
    Unknown,
    Unknowns,
    UnknownSigns,
)
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.intervals import Interval
from lemmacheck.proofs_checks.kernel.terms.quotients import Term, variable
from lemmacheck.theory.language.shapes import shape_of, shape_of_sort
from lemmacheck.theory.language.sorts import Law, Matrix, Random, Set, Sort, Vector
from lemmacheck.theory.language.tree import (
    Assumption,
    Domain,
    Expr,
    Forall,
    Predicate,
    Relation,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.writing import (
    NIL,
    Ranged,
    gap,
    gap_relation,
    limits,
    range_of,
    times,
)

MAX_SIGN_FACT = 12  # monomials; a longer relation is used only by the steps that name it
Value = Term | Tensor | Unknown  # the last for what has no arithmetic


class Scope:
    """It never changes: learning something gives another.

    `branching` is set once something random has been supposed for the sake of a case. What holds
    from then on may fail at other outcomes, so the inside of a mean is read in `sure`.
    """

    def __init__(
        self, sorts: Mapping[str, Sort], normalise: Callable[[Scope, Expr], Value]
    ) -> None:
        self.unknowns = Unknowns()
        self.always: Context = UnknownSigns.of(self.unknowns)
        self.words = Words(self.unknowns, self.always)
        self.signs: Context = self.always
        self.sorts: dict[str, Sort] = {}
        self.predicates: tuple[Predicate, ...] = ()
        self.depth = 0  # of the binders that a normal form has gone into
        self._normalise = normalise
        self._sure: Scope | None = None
        self.memo: dict[Any, Any] = {}
        for name, sort in sorts.items():
            self._add(name, sort)
        self.unknowns.unnamed = self.fresh("dimension")
        self._add(self.unknowns.unnamed, Domain(True, NIL.value + 1, None, False))

    def _add(self, name: str, sort: Sort) -> None:
        require(self.unknowns.sorts.setdefault(name, sort) == sort, "a name has two sorts")
        self.sorts[name] = sort
        random = shape_of_sort(sort).random
        own = sort.of if isinstance(sort, Random) else sort
        self.unknowns.add(Unknown(name, Variable(name), own, frozenset([name]), random))

    def _twin(self) -> Scope:
        twin = copy.copy(self)
        twin.memo = {}
        return twin

    @property
    def branching(self) -> bool:
        return self._sure is not None

    @property
    def sure(self) -> Scope:
        return self._sure or self

    # New scopes

    def fresh(self, stem: str, sort: Sort | None = None, avoid: Iterable[str] = ()) -> str:
        taken, name, count = {*self.sorts, *avoid}, stem, 0
        while name in taken or (sort and self.unknowns.sorts.get(name, sort) != sort):
            count += 1
            name = f"{stem}{count}"
        return name

    def declare(self, name: str, sort: Sort) -> Scope:
        require(name not in self.sorts, "a name is not fresh")
        twin = self._twin()
        twin.sorts = dict(self.sorts)
        twin._add(name, sort)
        twin._sure = self._sure and self._sure.declare(name, sort)
        return twin

    def learn(self, fact: Assumption) -> Scope:
        """Lets normal forms and the test of signs use a fact."""
        if isinstance(fact, Predicate):
            twin = self._twin()
            twin.predicates += (fact,)
            twin._sure = self._sure and self._sure.learn(fact)
            return twin
        size = self.gap(fact) if isinstance(fact, Relation) else None
        if not isinstance(fact, Relation) or not isinstance(size, Term):
            return self
        signs = self.signs
        if len(size.num) <= MAX_SIGN_FACT:
            signs = signs.assume(size, gap_relation(fact))
        if signs is self.signs:
            return self
        twin = self._twin()
        twin.signs = signs
        return twin

    def suppose(self, fact: Relation) -> Scope:
        """The scope of a case."""
        twin = self.learn(fact)._twin()
        if self.is_random(fact.left) or self.is_random(fact.right):
            twin._sure = self.sure
        return twin

    def member_sort(self, span: Expr) -> Sort:
        if limits(span):
            return INTEGER
        among = self.value(span)
        assert isinstance(among, Unknown) and isinstance(among.sort, Set | Law)
        return among.sort.of

    def enter(self, node: Ranged | Forall, name: str) -> tuple[Scope, list[Assumption]]:
        """The scope in which a fresh name is in a binder's range, and the facts that say so."""
        span = range_of(node)
        inner, facts = self.declare(name, self.member_sort(span)), membership(Variable(name), span)
        for fact in facts:
            inner = inner.learn(fact)
        return inner, facts

    def beneath(self, name: str, span: Expr) -> Scope:
        """The scope in which a binder's body is put in normal form.

        Of the index it knows the lower limit only. That can be met whatever the other variables
        are, so what holds here without the index also holds outside, where the range may be empty.
        """
        ends = limits(span)
        key = ("beneath", name, ends and ends[0])
        if key not in self.memo:
            inner = self.declare(name, self.member_sort(span))
            inner = inner.learn(Relation("<=", ends[0], Variable(name))) if ends else inner
            inner.depth += 1
            if inner._sure:
                inner._sure = self.sure.beneath(name, span)
            self.memo[key] = inner
        return self.memo[key]

    # Normal forms

    def value(self, node: Expr) -> Value:
        found = self.memo.get(node)
        if found is None:
            found = self.memo[node] = self._normalise(self, node)
        return found

    def term(self, node: Expr) -> Term:
        found = self.value(node)
        assert isinstance(found, Term)
        return found

    def tensor(self, node: Expr) -> Tensor:
        found = self.value(node)
        if not isinstance(found, Tensor):
            raise Rejected("a number stands where a vector or a matrix must")
        return found

    def gap(self, relation: Relation) -> Term | Tensor:
        found = self.value(gap(relation))
        assert not isinstance(found, Unknown)
        return found

    def tree(self, value: Value) -> Expr:
        if isinstance(value, Unknown):
            return value.tree
        return self.unknowns.tree(value) if isinstance(value, Term) else self.words.tree(value)

    def within(self, value: Value) -> Iterator[Unknown]:
        """The unknowns that a value is made of, without going into them."""
        if isinstance(value, Unknown):
            yield value
        elif isinstance(value, Term):
            yield from self.unknowns.within(value)
        else:
            for word, c in value.parts.items():
                yield from (self.unknowns[key] for key, _ in word)
                yield from self.unknowns.within(c)

    def unknown(
        self,
        label: str,
        args: Iterable[tuple[Value, Expr]],
        build: Callable[..., Expr],
        sort: Sort = REAL,
        *,
        span: Interval | None = None,
        random: bool | None = None,
    ) -> Value:
        """A function of some values, each given with a tree of its shape. `build` writes it."""
        args = list(args)
        # No tree is 0 in every shape, so a tensor that is 0 keeps the one that it came from.
        zeros = {i: times(0, tree) for i, (v, tree) in enumerate(args) if _is_zero_tensor(v)}
        names = frozenset().union(*map(free_variables, zeros.values()))
        key = f"?{label}({','.join(value.key for value, _ in args)}{sorted(names) or ''})"
        if key not in self.unknowns:
            parts = [part for value, _ in args for part in self.within(value)]
            parts += [self.unknowns[name] for name in names]
            tree = build(*(zeros.get(i) or self.tree(value) for i, (value, _) in enumerate(args)))
            if random is None:
                random = shape_of_sort(sort).random or any(part.random for part in parts)
            own = sort.of if isinstance(sort, Random) else sort
            free = frozenset().union(*(part.free for part in parts))
            height = max((part.height for part in parts), default=0)
            self.unknowns.add(Unknown(key, tree, own, free, random, height, span or Interval()))
        return self.of(self.unknowns[key])

    def of(self, unknown: Unknown) -> Value:
        if isinstance(unknown.sort, Domain):
            return variable(unknown.key)
        if isinstance(unknown.sort, Vector | Matrix):
            return self.words.of(((unknown.key, False),))
        return unknown

    # Questions

    def is_random(self, node: Expr) -> bool:
        return shape_of(node, self.sorts).random

    def shows(self, relation: Relation) -> bool:
        """Whether a relation is evident."""
        return self.signs.absurd or self.has_sign(self.gap(relation), gap_relation(relation))

    def has_sign(self, value: Term | Tensor, relation: str) -> bool:
        if isinstance(value, Term):
            return self.signs.shows(value, relation)
        if relation == "==" or not value.parts:
            zero = all(self.signs.shows(c, "==") for c in value.parts.values())
            return zero and relation in ("==", ">=")
        wanted = {">=": ("psd", "pd"), ">": ("pd",)}.get(relation, ())
        return self.words.definiteness(value, self.signs) in wanted


def _is_zero_tensor(value: Value) -> bool:
    return isinstance(value, Tensor) and not value.parts


def membership(member: Expr, span: Expr) -> list[Assumption]:
    """The facts that put a term in a range."""
    if ends := limits(span):
        return [Relation("<=", ends[0], member), Relation("<=", member, ends[1])]
    return [Predicate("in", (member, span))]
