"""Linear programming: find products of the facts, the negated goal and squares that add up to 0."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, negation, variables
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.simplex import feasible
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

MAX_PRODUCTS = 3000


class Product(NamedTuple):
    value: fmpq_mpoly
    factors: tuple[Node, ...]
    relation: str


def combine(prover: Prover, region: Region, goal: Condition) -> Node | None:
    p, relation = goal
    if relation not in (">", ">="):
        return None
    indices = region.usable() if p.is_constant() else region.relevant(p)
    facts = [*region.facts, negation(goal)]
    basic = [of_fact(facts, i) for i in [len(region.facts), *indices]]
    used = sorted({x for product in basic for x in variables(product.value)})
    degree = max(int(product.value.total_degree()) for product in basic)
    squares = [] if degree == 1 else _squares(region, used)
    plans = [(1, degree), (2, degree), (degree + 1, degree + 1)] if degree > 1 else [(1, 1), (2, 2)]
    for length, most in plans:
        products = _products(prover, basic + squares, length, most)
        if products is None:
            return None
        minus = Product(-(p**0), (steps.unsigned(-(p**0)),), "==")
        zeros = multiples(region, basic, used, most)
        products += zeros + [times(minus, zero) for zero in zeros]
        if terms := _solve(prover.afford, [Product(p**0, (), ">"), *products]):
            return _conclusion(terms, len(region.facts))
    return None


def linear_combination(facts: Sequence[Condition], goal: Condition) -> Node | None:
    """The facts' weights in Farkas's lemma. For a linear problem, none means that it is false."""
    known = [*facts, negation(goal)]
    products = [of_fact(known, i) for i in range(len(known))]
    one = goal[0] ** 0
    minus = Product(-one, (steps.unsigned(-one),), "==")
    products += [times(minus, zero) for zero in products if zero.relation == "=="]
    terms = _solve(lambda _: True, [Product(one, (), ">"), *products])
    return _conclusion(terms, len(facts)) if terms else None


def of_fact(facts: list[Condition], index: int) -> Product:
    p, relation = facts[index]
    if relation == "!=":
        return Product(p**2, (steps.fact(index, 2),), ">")
    return Product(p, (steps.fact(index),), relation)


def _squares(region: Region, used: list[int]) -> list[Product]:
    atoms = [region.ring.gen(x) for x in used]
    pairs = itertools.combinations([*atoms, region.ring.constant(1)], 2)
    bases = [*atoms, *(a + s * b for a, b in pairs for s in (-1, 1) if len(atoms) <= 4)]
    return [Product(base**2, (steps.unsigned(base, 2),), ">=") for base in bases]


def _products(prover: Prover, basic: list[Product], length: int, most: int) -> list[Product] | None:
    """All products of up to `length` inequalities with a degree of at most `most`."""
    basic = [b for b in basic if b.relation != "=="]
    degrees = [max(1, int(b.value.total_degree())) for b in basic]
    layer = [(b, i, degrees[i]) for i, b in enumerate(basic)]
    found = list(basic)
    for _ in range(length - 1):
        wanted = [
            (a, j, degree + degrees[j])
            for a, i, degree in layer
            for j in range(max(i, 1), len(basic))
            if degree + degrees[j] <= most
        ]
        if len(found) + len(wanted) > MAX_PRODUCTS or not prover.afford(len(wanted) / 10):
            return None
        layer = [(times(a, basic[j]), j, degree) for a, j, degree in wanted]
        found += [product for product, *_ in layer]
    return found


def times(a: Product, b: Product) -> Product:
    relation = ">" if a.relation == b.relation == ">" else ">="
    return Product(a.value * b.value, a.factors + b.factors, relation)


def monomials(region: Region, used: Sequence[int], degree: int) -> Iterator[fmpq_mpoly]:
    """The monomials of at most this degree, in rising degree."""
    for count in range(degree + 1):
        for chosen in itertools.combinations_with_replacement(used, count):
            yield math.prod(map(region.ring.gen, chosen), start=region.ring.constant(1))


def multiples(region: Region, facts: list[Product], used: list[int], most: int) -> list[Product]:
    """Each equation times monomials, up to a degree of `most`."""
    return [
        Product(m * f.value, (steps.unsigned(m), *f.factors), "==")
        for f in facts
        if f.relation == "=="
        for m in itertools.islice(monomials(region, used, most - int(f.value.total_degree())), 300)
    ]


def _solve(
    afford: Callable[[float], bool], products: list[Product]
) -> list[tuple[fmpq, Product]] | None:
    """Weights that make the products add up to 0, with some weight on a strict one."""
    if not afford(sum(len(product.value) for product in products) / 25):
        return None
    columns = _cancellable({j: dict(q.value.terms()) for j, q in enumerate(products)})
    rows = {m: i for i, m in enumerate(dict.fromkeys(itertools.chain(*columns.values())), 1)}
    matrix = [
        {rows[m]: c for m, c in column.items()} | {0: fmpq(int(products[j].relation == ">"))}
        for j, column in columns.items()
    ]
    size = len(rows) * len(matrix)
    if not matrix or not afford(size / 300):
        return None
    weights = feasible(matrix, len(rows) + 1, lambda: afford(0.5 + size / 800))
    kept = list(columns)
    return [(w, products[kept[j]]) for j, w in weights.items()] if weights else None


def _cancellable(columns: dict[int, dict[tuple, fmpq]]) -> dict[int, dict[tuple, fmpq]]:
    """Drop each product with a monomial that no other product can cancel."""
    signed = {j: {(m, c > 0) for m, c in column.items()} for j, column in columns.items()}
    while True:
        present = set().union(*signed.values())
        stuck = {(m, up) for m, up in present if (m, not up) not in present}
        if not stuck:
            return {j: columns[j] for j in signed}
        signed = {j: own for j, own in signed.items() if own.isdisjoint(stuck)}


def _conclusion(terms: list[tuple[fmpq, Product]], denied: int) -> Node:
    """A direct sum where the negated goal enters only on its own; else a contradiction."""
    own = [(w, q) for w, q in terms if steps.fact(denied) in q.factors]
    rest = [(w, q) for w, q in terms if steps.fact(denied) not in q.factors]
    if len(own) == 1 and len(own[0][1].factors) == 1:
        return steps.total(*(steps.term(w / own[0][0], *q.factors) for w, q in rest))
    return steps.contradiction(*(steps.term(w, *q.factors) for w, q in terms))
