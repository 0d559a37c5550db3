"""Normal forms of exp, log, abs and powers. Products are split wherever the signs allow it."""

from functools import reduce

from flint import fmpq, fmpz

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.functions.interfaces import Builder
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    ONE,
    ZERO,
    Atom,
    Term,
    number,
    of,
    product,
)

MAX_EXP_MULTIPLE = 16  # exp(c*m) is a power of exp(m) when c's two parts are at most this
MAX_ROOT = 128
MAX_EXPANDED = 200  # a larger power of a positive term is written with exp and log


def exp(build: Builder, x: Term) -> Term:
    """A product, with a factor for each part of the exponent."""
    below = x.denominator
    if len(x.den) == 1:
        return product(_exp_piece(build, c, monomial / below) for c, monomial in x.monomials())
    groups: dict[object, Term] = {}  # by the powers of the atoms that are not in the denominator
    for c, monomial in x.monomials():
        powers = zip(monomial.gens, monomial.num.degrees(), strict=True)
        key = tuple((gen, int(power)) for gen, power in powers if gen[0] not in below.atoms)
        groups[key] = groups.get(key, ZERO) + monomial * c
    if len(groups) > 1:
        return product(exp(build, group / below) for group in groups.values())
    constant, _ = x.factors()
    return _exp_piece(build, constant, x / constant)


def _exp_piece(build: Builder, multiple: fmpq, piece: Term) -> Term:
    atom = piece.atom
    if atom and atom.head == "log" and _modest(multiple):
        return rational_power(build, atom.args[0], multiple)
    if atom and atom.head == "lambertw" and _modest(multiple) and build.context.shows(piece, "!="):
        return rational_power(build, atom.args[0] / piece, multiple)  # as w*exp(w) = x
    if max(abs(multiple.p), multiple.q) <= MAX_EXP_MULTIPLE:
        return of(Atom("exp", piece), multiple)
    return of(Atom("exp", piece * abs(multiple)), 1 if multiple > 0 else -1)


def _modest(exponent: fmpq) -> bool:
    return abs(exponent.p) <= MAX_EXPANDED and exponent.q <= MAX_ROOT


def _primes(value: fmpq) -> list[tuple[Term, int]]:
    """The small prime factors of a positive rational, and what is left of it."""
    found = []
    for part, side in ((value.p, 1), (value.q, -1)):
        factors = fmpz(part).factor_smooth(12) if part.bit_length() < 2000 else [(part, 1)]
        found += [(number(prime), side * int(power)) for prime, power in factors]
    return found


def _signed(build: Builder, factor: Term, relation: str) -> Term | None:
    """Whichever of a factor and its negative is known to be > 0, or >= 0."""
    return next((f for f in (factor, -factor) if build.context.shows(f, relation)), None)


def absolute(build: Builder, x: Term) -> Term:
    if (whole := _signed(build, x, ">=")) is not None:
        return whole
    constant, factors = x.factors()
    sizes = ((_signed(build, f, ">=") or of(Atom("abs", f))) ** k for f, k in factors)
    return product(sizes) * abs(constant)


def extreme(build: Builder, side: int, first: Term, *rest: Term) -> Term:
    """The largest of some terms, or with side -1 the least."""
    return reduce(lambda a, b: (a + b + absolute(build, a - b) * side) / 2, rest, first)


def _positive_part(build: Builder, x: Term) -> tuple[list[tuple[Term, int]], Term]:
    """x as a product of powers of positive terms, and a rest."""
    constant, factors = x.factors()
    parts, rest = _primes(abs(constant)), ONE if constant > 0 else -ONE
    for factor, power in factors:
        if size := _signed(build, factor, ">"):
            parts.append((size, power))
            rest *= -1 if size != factor and power % 2 else 1
        else:
            rest *= factor**power
    return parts, rest


def log(build: Builder, x: Term) -> Term:
    build.need(x, ">")
    require(x != ZERO, "the log of 0")
    parts, rest = _positive_part(build, x)
    total = sum((_log_piece(build, part) * power for part, power in parts), ZERO)
    require(rest != -ONE, "the log of a negative number")
    return total if rest == ONE else total + of(Atom("log", rest))


def _log_piece(build: Builder, x: Term) -> Term:
    if len(x.gens) != 1 or x != of(x.atoms[0], fmpq(1, x.gens[0][1])):
        return of(Atom("log", x))
    atom, order = x.gens[0]
    if atom.head == "exp":
        return atom.args[0] / order
    if atom.head == "lambertw" and build.context.shows(atom.args[0], ">"):
        return (log(build, atom.args[0]) - of(atom)) / order
    return (log(build, atom.args[0]) if atom.head == "root" else of(Atom("log", of(atom)))) / order


def rational_power(build: Builder, x: Term, exponent: fmpq) -> Term:
    if exponent.q > 1:
        build.need(x, ">=")
    if exponent < 0:
        build.need(x, "!=")
    if x == ZERO:
        return ONE if exponent == 0 else ZERO
    small = x.value is not None and exponent.q == 1 and abs(exponent) <= 10_000
    if not _modest(exponent) and not small:
        return _symbolic_power(build, x, number(exponent))
    if exponent.q == 1:
        return x ** int(exponent.p)
    parts, rest = _positive_part(build, x)
    constant, factors = rest.factors()
    if abs(constant) == 1 and all(
        k % 2 == 0 or _signed(build, factor, ">=") for factor, k in factors
    ):
        parts += [(absolute(build, factor), k) for factor, k in factors]  # as rest = |rest|
    else:
        parts.append((rest, 1))
    return product(_root_piece(part, exponent * k) for part, k in parts)


def _root_piece(x: Term, exponent: fmpq) -> Term:
    if exponent.q == 1:
        return x ** int(exponent.p)
    if len(x.gens) == 1 and x == of(x.atoms[0], fmpq(1, x.gens[0][1])):
        return of(x.atoms[0], exponent / x.gens[0][1])
    return of(Atom("root", x), exponent)


def power(build: Builder, base: Term, exponent: Term) -> Term:
    if exponent.value is not None:
        return rational_power(build, base, exponent.value)
    return _symbolic_power(build, base, exponent)


def kept_power(build: Builder, base: Term, exponent: Term) -> Term:
    """The atom `pow`, read anew."""
    build.need(exponent, ">=", exact=False)
    return power(build, base, exponent)


def _symbolic_power(build: Builder, base: Term, exponent: Term) -> Term:
    """exp(exponent * log(base)), unless the exponent is >= 0 and the base is not seen to be > 0."""
    context = build.context
    whole = context.is_integer(exponent)
    if whole and context.shows(base, "<") and not context.shows(base, ">"):
        return parity(exponent) * _symbolic_power(build, -base, exponent)
    if context.shows(base, ">") or not context.shows(exponent, ">="):
        build.need(base, ">", exact=False)
        return exp(build, exponent * log(build, base))
    if not whole:
        build.need(base, ">=", exact=False)
    if base == ZERO and context.shows(exponent, ">"):
        return ZERO
    most = int(exponent.offset.floor()) + 1 if exponent.gens and abs(exponent.offset) < 20 else 0
    spare = next((k for k in range(most, 0, -1) if context.shows(exponent - k, ">=")), 0)
    return base**spare * of(Atom("pow", base, exponent - spare))


def parity(integer: Term) -> Term:
    """(-1)^n for a polynomial with integer coefficients in integer atoms."""
    odd = [monomial for coefficient, monomial in integer.monomials() if coefficient.p % 2]
    return product(-ONE if m == ONE else of(Atom("parity", m)) for m in odd)
