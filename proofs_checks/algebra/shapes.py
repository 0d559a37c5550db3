"""Ways to take a term apart."""

from collections.abc import Callable
from functools import lru_cache

from lemmacheck.proofs_checks.kernel import Atom, Term, make, product

HARD = 20  # the complexity that each transcendental atom adds
ALGEBRAIC = ("var", "root", "abs", "floor", "parity")


def transcendental(term: Term, x: str | None = None) -> list[Atom]:
    """The atoms, at any depth, that are not algebraic and depend on x, or on some variable."""
    varying = (atom for atom in term.inner_atoms if (x in atom.free if x else atom.free))
    return [atom for atom in varying if atom.head not in ALGEBRAIC]


def is_rational(term: Term) -> bool:
    """Whether it is a rational function of its variables."""
    return all(atom.head == "var" for atom in term.atoms if atom.free)


@lru_cache(maxsize=5000)
def complexity(term: Term, x: str | None = None) -> int:
    """A rough measure of how far a sign is from algebra, in x or in every variable."""
    term = product(factor for factor, power in term.factors()[1] if power > 0 and power % 2)
    hard = transcendental(term, x)
    varying = [atom for atom in term.atoms if (x in atom.free if x else atom.free)]
    alone = all(a.free.isdisjoint(b.free) for a in hard for b in varying if a != b)
    if not hard or (alone and len(hard) <= len(varying)):
        return len(hard)  # each such atom can be taken as a variable
    powers = sum(int(term.num.degrees()[term.atoms.index(a)]) for a in hard if a in term.atoms)
    degree = max(term.coefficients(Atom("var", name=x)), default=0) if x else 0
    return HARD * len(hard) + 2 * powers + len(term.num) + int(degree)


def collect(term: Term, chosen: Callable[[Atom], bool]) -> dict[Term, Term]:
    """The numerator as monomials in the chosen atoms, each with its coefficient."""
    mask = [int(chosen(atom)) for atom in term.atoms]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = {}
    for powers, coefficient in term.num.terms():
        own = tuple(int(power) * keep for power, keep in zip(powers, mask, strict=True))
        rest = tuple(int(power) - kept for power, kept in zip(powers, own, strict=True))
        groups.setdefault(own, {})[rest] = coefficient
    build = term.num.context().from_dict
    return {make(term.gens, build({k: 1})): make(term.gens, build(v)) for k, v in groups.items()}


def part_with(term: Term, x: str) -> Term:
    """The product of the factors that depend on x."""
    return product(factor**power for factor, power in term.factors()[1] if x in factor.free)
