"""Sums of squares: m*p as squares times products of facts, plus multiples of equations."""

import itertools

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, sign, variables
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.products import (
    Product,
    monomials,
    multiples,
    of_fact,
    times,
)
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import is_narrow
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

MAX_BASIS = 150  # monomials in one square, before the useless ones are dropped
MAX_UNKNOWNS = 2500


def sum_of_squares(prover: Prover, region: Region, goal: Condition) -> Node | None:
    p, relation = goal
    indices = region.usable() if p.is_constant() else region.relevant(p)
    facts = [of_fact(region.facts, i) for i in indices if region.facts[i][1] != "!="]
    used = sorted(set(variables(p)).union(*(region.supports[i] for i in indices)))
    if relation not in (">", ">=") or not used or any(is_narrow(region.box, x) for x in used):
        return None
    tried = []
    for multiplier, degree, length in _plans(p, facts, used):
        weights = _weights(facts, p**0, degree, length)
        rooms = [degree - int(g.value.total_degree()) for g in weights]
        bases = [_basis(region, used, facts, room // 2) for room in rooms]
        if (multiplier, bases) in tried or len(bases[0]) > MAX_BASIS:
            continue
        tried.append((multiplier, bases))
        with prover.having(levels=prover.levels[:1]):
            scale = prover.factor(region, (multiplier, ">"))
        free = multiples(region, facts, used, degree)
        terms = _solve(prover, multiplier * p, weights, bases, free) if scale else None
        if scale and terms and (relation == ">=" or _make_strict(prover, region, terms)):
            return steps.total(*terms, multiplier=[] if multiplier.is_one() else [scale])
    return None


def _plans(
    p: fmpq_mpoly, facts: list[Product], used: list[int]
) -> list[tuple[fmpq_mpoly, int, int]]:
    """A multiplier, the degree of the identity and the most facts in a product, smallest first."""
    least = max(2, *(int(q.total_degree()) for q in [p, *(f.value for f in facts)]))
    one, gens = p**0, [p.context().gen(x) for x in used]
    return [
        (one, least, 1),
        (one, least, 3),
        (one, least + 1, 2),
        (one, least + 2, 2),
        (sum(gens), least + 1, 2),  # Polya's multiplier
        (1 + sum(g**2 for g in gens), least + 2, 2),
    ]


def _weights(facts: list[Product], one: fmpq_mpoly, degree: int, length: int) -> list[Product]:
    """Products of up to `length` different inequalities."""
    found = [Product(one, (), ">")]
    for f in facts:
        if f.relation != "==":
            room = degree - f.value.total_degree()
            found += [
                times(g, f)
                for g in found
                if len(g.factors) < length and g.value.total_degree() <= room
            ]
    return found


def _basis(region: Region, used: list[int], facts: list[Product], degree: int) -> list[fmpq_mpoly]:
    """Monomials in falling degree, but for those that an equation can replace by others."""
    equations = [f.value for f in facts if f.relation == "=="]
    leading = [
        region.ring.term(1, max(f.monoms(), key=lambda m: (sum(m), m[::-1]))) for f in equations
    ]
    found = itertools.islice(monomials(region, used, degree), 10 * MAX_BASIS)
    return [m for m in found if not any((m % lead).is_zero() for lead in leading)][::-1]


def _pruned(
    target: fmpq_mpoly, weights: list[Product], bases: list[list[fmpq_mpoly]], free: list[Product]
) -> list[list[fmpq_mpoly]]:
    """Drop a basis monomial if its square gives a term that nothing could cancel.

    With no facts this leaves the monomials in half the Newton polytope. Exponents are packed into
    one integer, so that multiplying monomials is adding.
    """

    def packed(p: fmpq_mpoly) -> list[tuple[int, int]]:
        return [(sum(int(e) << 16 * x for x, e in enumerate(m)), sign(c)) for m, c in p.terms()]

    given = {(m, -s) for m, s in packed(target)}
    given |= {(m, s) for f in free for m, _ in packed(f.value) for s in (1, -1)}
    blocks = [
        (packed(g.value), {packed(b)[0][0]: b for b in basis})
        for g, basis in zip(weights, bases, strict=True)
    ]
    while True:
        present = set(given)
        for g, basis in blocks:
            crossed = {a + b for a, b in itertools.combinations(basis, 2)}
            present |= {(m + c, s) for m, _ in g for c in crossed for s in (1, -1)}
            present |= {(m + 2 * b, s) for m, s in g for b in basis}
        stuck = [
            (basis, b)
            for g, basis in blocks
            for b in basis
            if any((m + 2 * b, -s) not in present for m, s in g)
        ]
        if not stuck:
            return [list(basis.values()) for _, basis in blocks]
        for basis, b in stuck:
            del basis[b]


def _solve(
    prover: Prover,
    target: fmpq_mpoly,
    weights: list[Product],
    bases: list[list[fmpq_mpoly]],
    free: list[Product],
) -> list[Node] | None:
    if not prover.afford(sum(len(basis) ** 2 for basis in bases) / 50):
        return None
    bases = _pruned(target, weights, bases, free)
    entries = [len(basis) * (len(basis) + 1) // 2 for basis in bases]
    unknowns = sum(entries) + len(free)
    work = 40 + unknowns + sum(count**3 for count in entries) / 50_000
    polynomials = [target, *(g.value for g in weights + free)]
    sizes = [max(map(abs, q.coeffs()), default=fmpq(1)) for q in polynomials]
    if not 0 < unknowns <= MAX_UNKNOWNS or not prover.afford(work):
        return None
    from lemmacheck.proofs_checks.provers.polynomial.gram import Program, decompose

    target, *scaled = [q / size for q, size in zip(polynomials, sizes, strict=True)]
    program = Program(target, scaled[: len(weights)], bases, scaled[len(weights) :])
    if not (found := decompose(program, prover.deadline)):
        return None
    blocks, amounts = found
    units = [sizes[0] / size for size in sizes[1:]]
    terms = [
        steps.term(unit * weight, *g.factors, steps.unsigned(base, 2))
        for g, unit, squares in zip(weights, units, blocks, strict=False)
        for weight, base in squares
    ]
    return terms + [
        steps.term(unit * amount, *f.factors)
        for f, unit, amount in zip(free, units[len(weights) :], amounts, strict=True)
    ]


def _make_strict(prover: Prover, region: Region, terms: list[Node]) -> bool:
    """Show that one of the terms is positive, and put the proof in it."""
    strict = [
        t
        for t in terms
        if all(region.facts[f["fact"]][1] == ">" for f in t["factors"] if "fact" in f)
    ]
    if any(all("fact" in f for f in term["factors"]) for term in strict):
        return True
    for term in sorted(strict, key=lambda term: len(term["factors"][-1]["polynomial"])):
        square = term["factors"][-1]
        with prover.share(0.3), prover.having(levels=prover.levels[:1]):
            if factor := prover.factor(region, (square["polynomial"], "!="), 2):
                term["factors"][-1] = factor
                return True
    return False
