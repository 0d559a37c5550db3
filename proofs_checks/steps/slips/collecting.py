"""Each side of an equation as a sum of terms with coefficients."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from lemmacheck.proofs_checks.steps.slips.coefficients import is_product, split
from lemmacheck.proofs_checks.steps.slips.sites import ADDING
from lemmacheck.proofs_checks.steps.terms import ZERO
from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.tree import Expr, Relation, children, has_head
from lemmacheck.theory.language.writing import call, literal, literal_value, times

MOST_TERMS = 64
Monomial = tuple[Fraction, list[Expr], list[Expr]]
Coefficients = tuple[Expr, Fraction, Fraction]  # a term, with the left one and the right one


def unequal_terms(link: Relation) -> list[Coefficients]:
    """Each term whose coefficients differ, if both sides have the same terms."""
    found = _differences(link)
    return found if all(left and right for _, left, right in found) else []


def lost_term(link: Relation) -> tuple[int, int, Expr] | None:
    """Where one side only lacks a term of the other: that side, the sign, and the term."""
    match _differences(link):
        case [(term, left, right)] if not (left and right):
            number = left or right
            _, above, below = split(term)
            whole = times(literal(abs(number)), *above)
            whole = call("/", whole, times(*below)) if below else whole
            return int(not right), 1 if number > 0 else -1, whole
    return None


def drops_a_term(old: Expr, new: Expr) -> bool:
    """Whether a side comes to what another does without one of its terms."""
    without = (call("-" if sign > 0 else "+", old, term) for term, sign in summands(old))
    return any(not _differences(Relation("==", rest, new)) for rest in without)


def _differences(link: Relation) -> list[Coefficients]:
    shown: dict[Hashable, Expr] = {}
    totals: list[dict[Hashable, Fraction]] = [defaultdict(Fraction), defaultdict(Fraction)]
    for side, total in zip(children(link), totals, strict=True):
        for number, above, below in _expanded(side):
            term = call("/", _product(above), _product(below)) if below else _product(above)
            shown.setdefault(key := spelling(term), term)
            total[key] += number
    left, right = totals
    return [(term, left[key], right[key]) for key, term in shown.items() if left[key] != right[key]]


def _product(factors: list[Expr]) -> Expr:
    return times(*(x if n == 1 else call("^", x, n) for x, n in Counter(factors).items()))


def _repeated(factors: list[Expr]) -> Iterator[Expr]:
    """A square or a cube is its base, two or three times."""
    for factor in factors:
        power = literal_value(children(factor)[1]) if has_head(factor, "^") else None
        yield from children(factor)[:1] * int(power or 0) if power in (2, 3) else [factor]


def _expanded(side: Expr) -> list[Monomial]:
    found: list[Monomial] = []
    for term, sign in summands(side):
        number, above, below = split(term)
        above, below = [*_repeated(above)], [*_repeated(below)]
        whole: list[list[Monomial]] = [[(Fraction(1), [factor], [])] for factor in above]
        opened = [
            _expanded(factor) if has_head(factor, *ADDING) or is_product(factor) else kept
            for factor, kept in zip(above, whole, strict=True)
        ]
        for parts in product(*(opened if prod(map(len, opened)) <= MOST_TERMS else whole)):
            top = [factor for part in parts for factor in part[1]]
            bottom = below + [factor for part in parts for factor in part[2]]
            found.append((sign * number * prod(part[0] for part in parts), top, bottom))
    return found


@lru_cache(4096)
def spelling(term: Expr) -> Hashable:
    """The same for two terms that differ only in the order of sums and products."""
    if (value := literal_value(term)) is not None:
        return value
    if has_head(term, *ADDING):
        kept = [(sign, spelling(part)) for part, sign in summands(term) if part != ZERO]
        return kept[0][1] if len(kept) == 1 and kept[0][0] == 1 else _bag(iter(kept))
    if is_product(term):
        number, above, below = split(term)
        if number == 1 and len(above) == 1 and not below:
            return spelling(above[0])
        return number, _bag(map(spelling, above)), _bag(map(spelling, below))
    inner = children(term)
    return (getattr(term, "head", ""), *map(spelling, inner)) if inner else term


def _bag(parts: Iterator[Hashable]) -> Hashable:
    return frozenset(Counter(parts).items())
