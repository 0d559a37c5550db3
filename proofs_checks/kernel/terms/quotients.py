"""Terms: quotients of polynomials over the rationals, whose unknowns are *atoms*.

An atom is a variable, pi, or a function applied to terms. A polynomial may hold a fractional power
of an atom that is not negative, so `exp(x/2)` and `exp(x)` are powers of one generator. Arithmetic
here uses only laws that hold wherever its operands are defined, so a result is defined there too,
and has the right value.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, cached_property, lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.proofs_checks.kernel.errors import require

MAX_DEGREE = 1000
MAX_BITS = 1_000_000  # in one coefficient
MAX_PRODUCT = 2_000_000  # pairs of monomials in one multiplication
MAX_WORK = 2_000_000_000  # those pairs, times the bits of their coefficients
MAX_FACTORED = 5000  # monomials
MAX_FACTOR_WORK = 50_000_000  # those times the degree squared, with several generators
MAX_KEY = 200_000  # characters in the text of one atom
BINDERS = ("sum", "prod", "integral")
OPAQUE = "opaque"
TOO_BIG = "a term is too large"


class Atom:
    """`name` is a variable's, an opaque function's, or the index of a binder.

    A binder's args are its body, low and high. Any other head but `pi` and `oo` has a record in
    `functions.table`.
    """

    def __init__(self, head: str, *args: Term, name: str = "") -> None:
        self.head, self.args, self.name = head, args, name
        self.key = name if head == "var" else f"~{head} {name}({','.join(a.text for a in args)})"
        require(len(self.key) <= MAX_KEY, TOO_BIG)
        self.has_binder: bool = head in BINDERS or any(arg.has_binder for arg in args)
        self.free: frozenset[str] = frozenset([name] if head == "var" else [])
        for position, arg in enumerate(args):
            self.free |= arg.free - {name} if position == 0 and head in BINDERS else arg.free

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Atom) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key


Generator = tuple[Atom, int]  # (a, q) is a^(1/q)
# A polynomial's monomials: each coefficient, with the places and exponents of its generators.
Table = list[tuple[fmpq, list[tuple[int, int]]]]


@cache
def ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", size), "lex")


class Term:
    """`num / den` in lowest terms over the generators that they use, with `den` monic."""

    def __init__(self, gens: tuple[Generator, ...], num: fmpq_mpoly, den: fmpq_mpoly) -> None:
        self.gens, self.num, self.den = gens, num, den
        self.infinite = len(gens) == 1 and gens[0][0].head == "oo"

    @cached_property
    def key(self) -> str:
        """Tells terms apart, quickly. Nothing that is stored may depend on it."""
        return f"{self.num}/{self.den}{list(self.gens)}"

    @property
    def text(self) -> str:
        """Orders terms and atoms, and so is a part of the certificate format."""
        return _text(self)

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(atom.free for atom, _ in self.gens))

    @cached_property
    def has_binder(self) -> bool:
        return any(atom.has_binder for atom, _ in self.gens)

    @cached_property
    def tables(self) -> list[Table]:
        """The numerator and the denominator, laid out for evaluation."""
        return [
            [(c, [(i, int(e)) for i, e in enumerate(powers) if e]) for powers, c in part.terms()]
            for part in (self.num, self.den)
        ]

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(atom for atom, _ in self.gens)

    @cached_property
    def inner_atoms(self) -> tuple[Atom, ...]:
        """Every atom at any depth, inner ones first, but none from the body of a binder."""
        found: list[Atom] = []
        for atom in self.atoms:
            for arg in atom.args[atom.head in BINDERS :]:
                found += arg.inner_atoms
            found.append(atom)
        return tuple(dict.fromkeys(found))

    @cached_property
    def value(self) -> fmpq | None:
        """The rational that this is, if it is one."""
        if self.gens:
            return None
        return fmpq(0) if self.num.is_zero() else self.num.leading_coefficient()

    @property
    def offset(self) -> fmpq:
        """The constant term of a polynomial, and 0 for any other quotient."""
        return self.num[(0,) * len(self.gens)] if self.den.is_one() else fmpq(0)

    @property
    def degree(self) -> int:
        return int(max(self.num.total_degree(), self.den.total_degree()))

    @cached_property
    def bits(self) -> int:
        """The length of the longest coefficient."""
        return int(max(c.height_bits() for c in self.num.coeffs() + self.den.coeffs()))

    @cached_property
    def is_small(self) -> bool:
        return len(self.num) + len(self.den) <= 24 and self.bits < 256

    @property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        return self.atoms[0] if len(self.gens) == 1 and self == of(self.atoms[0]) else None

    @cached_property
    def numerator(self) -> Term:
        return self if self.den.is_one() else make(self.gens, self.num)

    @cached_property
    def denominator(self) -> Term:
        return make(self.gens, self.den)

    def factors(self) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
        """A rational, and irreducible polynomials with their (perhaps negative) exponents."""
        return _factors(self)

    def monomials(self) -> Iterator[tuple[fmpq, Term]]:
        """The coefficients and monomials of the numerator."""
        for powers, coefficient in self.num.terms():
            yield coefficient, make(self.gens, self.num.context().from_dict({powers: 1}))

    def coefficients(self, atom: Atom) -> dict[Fraction, Term]:
        """The numerator as a sum over powers of an atom, which may still occur inside others."""
        if atom not in self.atoms:
            return {Fraction(0): self.numerator}
        return dict(_coefficients(self, self.atoms.index(atom)))

    def linear_in(self, atom: Atom) -> tuple[Term, Term] | None:
        """(a, b) if the numerator is a*atom + b, and the atom occurs in neither."""
        return _linear(self, atom)

    def __add__(self, other: Term | fmpq | int) -> Term:
        if self is ZERO and isinstance(other, Term):
            return other
        return _operation("+", self, other)

    def __mul__(self, other: Term | fmpq | int) -> Term:
        if isinstance(other, int) and abs(other) == 1:
            return self if other == 1 else -self
        if self is ONE and isinstance(other, Term):
            return other
        if scale := _small_number(other):
            return self._scaled(scale)
        if isinstance(other, Term) and (scale := _small_number(self)):
            return other._scaled(scale)
        return _operation("*", self, other)

    def _scaled(self, scale: fmpq) -> Term:
        require(not self.infinite, "oo is not a number")
        require(self.bits < MAX_BITS, TOO_BIG)
        return self if scale == 1 else Term(self.gens, self.num * scale, self.den)

    def __truediv__(self, other: Term | fmpq | int) -> Term:
        if scale := _small_number(other):
            return self._scaled(1 / scale)
        return _operation("/", self, other)

    def __pow__(self, exponent: int) -> Term:
        if exponent == 1:
            return self
        size = abs(exponent)
        require(self.bits * size <= MAX_BITS and self.degree * size <= MAX_DEGREE, TOO_BIG)
        result, base = ONE, self if exponent >= 0 else ONE / self
        while size:
            result = result * base if size % 2 else result
            size //= 2
            base = base * base if size else base
        return result

    def __neg__(self) -> Term:
        return self._opposite

    @cached_property
    def _opposite(self) -> Term:
        return Term(self.gens, -self.num, self.den)

    def __sub__(self, other: Term | fmpq | int) -> Term:
        return self + -other

    def __rsub__(self, other: int) -> Term:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key


def _small_number(factor: Term | fmpq | int) -> fmpq | None:
    """To multiply by one that is not 0 keeps a term in normal form."""
    value = factor.value if isinstance(factor, Term) else fmpq(factor)
    return value if value is not None and value.height_bits() < 64 else None


@lru_cache(maxsize=1000)
def number(value: fmpq | int) -> Term:
    return Term((), ring(0).constant(value), ring(0).constant(1))


def of(atom: Atom, exponent: fmpq | int = 1) -> Term:
    """A power of an atom."""
    return _power(atom, int(fmpq(exponent).p), int(fmpq(exponent).q))


@lru_cache(maxsize=20_000)
def _power(atom: Atom, top: int, bottom: int) -> Term:
    require(abs(top) <= MAX_DEGREE and bottom <= MAX_DEGREE, TOO_BIG)
    x = ring(1).gen(0)
    return make(((atom, bottom),), x ** max(top, 0), x ** max(-top, 0))


@lru_cache(maxsize=5000)
def variable(name: str) -> Term:
    return of(Atom("var", name=name))


def opaque(name: str, *args: Term) -> Term:
    """The value of some real function, defined everywhere, of which nothing else is known."""
    require(name.isidentifier(), "an opaque function has no name")
    return of(Atom(OPAQUE, *args, name=name))


def product(factors: Iterable[Term]) -> Term:
    return math.prod(factors, start=ONE)


def common(terms: Iterable[Term]) -> tuple[Generator, ...]:
    """Generators over which all these terms can be written."""
    orders: dict[Atom, int] = {}
    for term in terms:
        for atom, order in term.gens:
            orders[atom] = math.lcm(order, orders.get(atom, 1))
    return tuple(sorted(orders.items(), key=lambda gen: gen[0].key))


def lift(term: Term, gens: tuple[Generator, ...]) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """A term's numerator and denominator over generators from `common`."""
    if gens == term.gens:
        return term.num, term.den
    target = ring(len(gens))
    places = {atom.key: (place, order) for place, (atom, order) in enumerate(gens)}
    images = []
    for atom, own in term.gens:
        place, order = places[atom.key]
        images.append(target.gen(place) ** (order // own))
    if not images:
        return target.constant(term.value), target.constant(1)
    return term.num.compose(*images, ctx=target), term.den.compose(*images, ctx=target)


def relation(gen: Generator) -> tuple[int, Term] | None:
    """(k, t) if the generator's k-th power is the simpler term t."""
    atom, order = gen
    match atom.head:
        case "root":
            return order, atom.args[0]
        case "abs":
            return 2 * order, atom.args[0] * atom.args[0]
        case "cos":
            return 2 * order, 1 - of(Atom("sin", *atom.args), 2)
        case "parity":
            return 2 * order, ONE
    return None


def make(gens: tuple[Generator, ...], num: fmpq_mpoly, den: fmpq_mpoly | None = None) -> Term:
    """The normal form of a quotient of polynomials."""
    if den is None:
        den = num.context().constant(1)
    require(not den.is_zero(), "a division by zero")
    if not den.is_constant():
        shared = num.gcd(den)
        num, den = num / shared, den / shared
    lead = den.leading_coefficient()
    if lead != 1:
        num, den = num / lead, den / lead
    degrees = [int(max(pair)) for pair in zip(num.degrees(), den.degrees(), strict=True)]
    for place, gen in enumerate(gens):
        require(degrees[place] <= MAX_DEGREE, TOO_BIG)
        law = relation(gen) if degrees[place] > (gen[0].head != "root") else None
        if law and degrees[place] >= law[0]:
            return _reduce(gens, num, place, *law) / _reduce(gens, den, place, *law)
        if law and gen[0].head == "root" and (power := den.term_content().degrees()[place]):
            extra = num.context().gen(place) ** (law[0] - power)  # no root divides a denominator
            top, bottom = num * extra, den * extra
            return _reduce(gens, top, place, *law) / _reduce(gens, bottom, place, *law)
    return _trim(gens, num, den, degrees)


def _trim(gens: tuple[Generator, ...], num: fmpq_mpoly, den: fmpq_mpoly, used: list[int]) -> Term:
    """Drop unused generators, and take each fractional power as large as it can be."""
    if any(order > 1 for _, order in gens):
        columns = zip(*num.monoms(), *den.monoms(), strict=True)
        steps = [math.gcd(gen[1], *map(int, c)) for gen, c in zip(gens, columns, strict=True)]
        num, den = num.deflate(steps), den.deflate(steps)
        gens = tuple((atom, q // step) for (atom, q), step in zip(gens, steps, strict=True))
    kept = [place for place, degree in enumerate(used) if degree > 0]
    if len(kept) < len(gens):
        target, moves = ring(len(kept)), {old: new for new, old in enumerate(kept)}
        num, den = num.project_to_context(target, moves), den.project_to_context(target, moves)
        gens = tuple(gens[place] for place in kept)
    return Term(gens, num, den)


def _split(poly: fmpq_mpoly, place: int) -> dict[int, fmpq_mpoly]:
    parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for powers, coefficient in poly.terms():
        rest = (*powers[:place], 0, *powers[place + 1 :])
        parts.setdefault(int(powers[place]), {})[rest] = coefficient
    return {power: poly.context().from_dict(part) for power, part in parts.items()}


def _reduce(gens: tuple[Generator, ...], poly: fmpq_mpoly, place: int, k: int, t: Term) -> Term:
    x = poly.context().gen(place)
    parts = _split(poly, place).items()
    return sum((make(gens, part * x ** (e % k)) * t ** (e // k) for e, part in parts), ZERO)


def _operation(sign: str, first: Term, second: Term | fmpq | int) -> Term:
    """A search and its replays work out the same small terms again and again, so those are kept."""
    other = second if isinstance(second, Term) else number(second)
    small = first.is_small and other.is_small
    return (_kept if small else _worked_out)(sign, first, other)


def _worked_out(sign: str, first: Term, second: Term) -> Term:
    gens, (a, b), (c, d) = _pair(first, second)
    if sign == "+":
        return make(gens, a + c, b) if b == d else make(gens, a * d + c * b, b * d)
    return make(gens, a * c, b * d) if sign == "*" else make(gens, a * d, b * c)


_kept = lru_cache(maxsize=20_000)(_worked_out)


def _pair(
    first: Term, other: Term
) -> tuple[tuple[Generator, ...], tuple[fmpq_mpoly, fmpq_mpoly], tuple[fmpq_mpoly, fmpq_mpoly]]:
    pairs = (len(first.num) + len(first.den)) * (len(other.num) + len(other.den))
    require(pairs <= MAX_PRODUCT, TOO_BIG)
    require(first.bits + other.bits <= min(MAX_BITS, MAX_WORK // pairs), TOO_BIG)
    require(not first.infinite and not other.infinite, "oo is not a number")
    gens = common((first, other)) if other.gens and other.gens != first.gens else first.gens
    return gens, lift(first, gens), lift(other, gens)


@lru_cache(maxsize=20_000)
def _text(term: Term) -> str:
    top, bottom = (" + ".join(map(_monomial_text, part)) or "0" for part in term.tables)
    return f"{top}/{bottom}".replace("+ -", "- ") + str(list(term.gens))


def _monomial_text(monomial: tuple[fmpq, list[tuple[int, int]]]) -> str:
    c, powers = monomial
    size = f"{abs(c.p)}" + f"/{c.q}" * (c.q > 1)
    factors = [f"x{place}" + f"^{power}" * (power > 1) for place, power in powers]
    return "-" * (c < 0) + "*".join(factors if size == "1" and factors else [size, *factors])


@lru_cache(maxsize=5000)
def _coefficients(term: Term, place: int) -> dict[Fraction, Term]:
    parts = _split(term.num, place).items()
    return {Fraction(e, term.gens[place][1]): make(term.gens, part) for e, part in parts}


@lru_cache(maxsize=20_000)
def _linear(term: Term, atom: Atom) -> tuple[Term, Term] | None:
    parts = term.coefficients(atom)
    hidden = any(atom in part.inner_atoms for part in parts.values())
    if hidden or not {1} <= set(parts) <= {0, 1}:
        return None
    return parts[Fraction(1)], parts.get(Fraction(0), ZERO)


@lru_cache(maxsize=20_000)
def _factors(term: Term) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
    if term.value is not None:
        return term.value, ()
    size = len(term.num) + len(term.den)
    work = size * term.degree**2 if len(term.gens) > 1 else 0
    require(size <= MAX_FACTORED and work <= MAX_FACTOR_WORK, TOO_BIG)
    (top, above), (bottom, below) = term.num.factor(), term.den.factor()
    found = [(make(term.gens, factor), int(power)) for factor, power in above]
    found += [(make(term.gens, factor), -int(power)) for factor, power in below]
    return top / bottom, tuple(sorted(found, key=lambda pair: pair[0].text))


ZERO, ONE = number(0), number(1)
PI = of(Atom("pi"))
INFINITY = of(Atom("oo"))  # stands only as a binder's limit
