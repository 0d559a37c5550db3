"""Rational functions as a paper would print them: factored, and each factor collected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq, fmpq_mpoly

from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.expectations.engine import Expansion
from lemmacheck.theory.expectations.ratio import Ratio, terms_of

_MOST_TERMS_TRIED = 40  # a longer polynomial is collected in one way only
_MOST_PRINTED = 100  # terms


@dataclass(frozen=True)
class Product:
    """A number times powers of names and of sums. A negative power stands in the denominator."""

    coefficient: Fraction
    factors: tuple[tuple[str | Sum, int], ...] = ()


Sum = tuple[Product, ...]
_OTHERS = Product(Fraction(1), (("n", 1),)), Product(Fraction(-1))  # n - 1, the other chains


def size(terms: Sum) -> int:
    """About how many signs a reader has to take in. The familiar n - 1 counts as one."""
    return sum(
        1
        + _digits(term.coefficient)
        + sum(
            (1 if isinstance(base, str) or base == _OTHERS else 1 + size(base)) + (abs(power) != 1)
            for base, power in term.factors
        )
        for term in terms
    )


def _digits(number: Fraction) -> int:
    return sum(1 + abs(k).bit_length() * 3 // 10 for k in number.as_integer_ratio() if abs(k) > 1)


def too_long(values: Iterable[Ratio]) -> int | None:
    """The most terms in an irreducible factor, if that is more than a paper would print."""
    wholes = [x for value in values for x in (value.top, value.bottom) if len(x) > _MOST_PRINTED]
    most = max((len(factor) for whole in wholes for factor, _ in whole.factor()[1]), default=0)
    return most if most > _MOST_PRINTED else None


def shortest(entry: Expansion) -> Sum:
    """An expectation as one product, or as the sum of its parts if that is much shorter."""
    whole = (factored(entry.total()),)
    if entry.has_numeric_weights():
        return whole
    parts = tuple(factored(weight * moment) for weight, moment in entry.terms if moment)
    return parts if parts and 4 * size(parts) < 3 * size(whole) else whole


def as_computed(entry: Expansion) -> Sum:
    """The sum of an expectation's parts, with no search for a short form."""
    parts = [entry.total()] if entry.has_numeric_weights() else [w * m for w, m in entry.terms if m]
    return tuple(map(_quotient, filter(None, parts))) or (Product(Fraction(0)),)


def _quotient(ratio: Ratio) -> Product:
    top, bottom = ratio.over_integers()
    below = () if bottom.is_one() else ((_monomials(bottom), -1),)
    return Product(Fraction(1), ((_monomials(top), 1), *below))


def _monomials(polynomial: fmpq_mpoly) -> Sum:
    names = polynomial.context().names()
    return tuple(
        Product(to_fraction(c), tuple((x, int(k)) for x, k in zip(names, ks, strict=True) if k))
        for ks, c in terms_of(polynomial)
    )


def factored(ratio: Ratio) -> Product:
    """The irreducible factors, each in its shortest form.

    >>> from lemmacheck.theory.expectations.ratio import ring_of
    >>> p = Ratio.of(ring_of("p"), "p")
    >>> factored(p * p / 2)
    Product(coefficient=Fraction(1, 2), factors=(('p', 2),))
    """
    top, bottom = _product(ratio.top), _product(ratio.bottom)
    below = tuple((base, -power) for base, power in bottom.factors)
    return Product(top.coefficient / bottom.coefficient, top.factors + below)


def _product(polynomial: fmpq_mpoly) -> Product:
    coefficient, irreducibles = polynomial.factor()
    factors: list[tuple[str | Sum, int]] = []
    for factor, power in irreducibles:
        if len(factor) == 1:
            factors.append((str(factor), int(power)))
            continue
        terms = min(_collections(factor), key=size)
        ends = terms[0].coefficient > 0, terms[-1].coefficient > 0
        if not any(ends) or (not all(ends) and _typical_value(factor) < 0):
            terms, coefficient = _scaled(terms, -1), coefficient * (-1) ** int(power)
        factors.append((terms if terms[0].coefficient > 0 else terms[::-1], int(power)))
    return Product(to_fraction(coefficient), _in_order(factors))


def _in_order(factors: Iterable[tuple[str | Sum, int]]) -> tuple[tuple[str | Sum, int], ...]:
    """Names first, then sums from the shortest."""
    return tuple(
        sorted(factors, key=lambda f: (0, f[0]) if isinstance(f[0], str) else (size(f[0]), ""))
    )


def _typical_value(polynomial: fmpq_mpoly) -> fmpq:
    """At a large n and small chances, so that the factors are n - 1 and 1 - p."""
    names = polynomial.context().names()
    return polynomial(*(fmpq(1000) if name == "n" else fmpq(1, 3) for name in names))


def _scaled(terms: Sum, number: Fraction | int) -> Sum:
    return tuple(replace(term, coefficient=term.coefficient * number) for term in terms)


def _collections(polynomial: fmpq_mpoly) -> Iterator[Sum]:
    """In powers of n - 1 or of n. Without n, in powers of one of the first two variables."""
    ring, few = polynomial.context(), len(polynomial) <= _MOST_TERMS_TRIED
    names = [name for name, k in zip(ring.names(), polynomial.degrees(), strict=True) if k > 0]
    if names[0] == "n" and len(names) > 1 and few:
        shifted = [x + 1 if str(x) == "n" else x for x in ring.gens()]
        yield _in_powers(polynomial.compose(*shifted), "n", _OTHERS)
    for name in names[: 2 if few and names[0] != "n" else 1]:
        yield _in_powers(polynomial, name, name)


def _in_powers(polynomial: fmpq_mpoly, name: str, base: str | Sum) -> Sum:
    ring = polynomial.context()
    place = ring.variable_to_index(name)
    by_power: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for exponents, coefficient in terms_of(polynomial):
        rest = (*exponents[:place], 0, *exponents[place + 1 :])
        by_power.setdefault(int(exponents[place]), {})[rest] = coefficient
    terms: list[Product] = []
    for power in sorted(by_power, reverse=True):
        term = _product(ring.from_dict(by_power[power]))
        if power:
            terms.append(replace(term, factors=((base, power), *term.factors)))
        else:
            terms += _opened(term)
    return tuple(terms)


def _opened(term: Product) -> Sum:
    """A lone bracket inside a sum is dropped."""
    match term.factors:
        case ((tuple() as inner, 1),) if abs(term.coefficient) == 1:
            return _scaled(inner, term.coefficient)
    return (term,)
