"""Each side of an equation as a sum of terms with coefficients."""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from itertools import product
from math import prod

from lemmacheck.proofs_checks.steps.slips.coefficients import split
from lemmacheck.proofs_checks.steps.slips.repairs import spelling
from lemmacheck.proofs_checks.steps.slips.sites import ADDING
from lemmacheck.proofs_checks.steps.terms import has_head, summands
from lemmacheck.theory.language.tree import Expr, Relation
from lemmacheck.theory.language.writing import call, times

MOST_TERMS = 64
Monomial = tuple[Fraction, list[Expr], list[Expr]]


def unequal_terms(link: Relation) -> list[tuple[Expr, Fraction, Fraction]]:
    """Each term with its two coefficients where they differ, if both sides have the same terms."""
    shown: dict[Hashable, Expr] = {}
    sides = []
    for side in (link.left, link.right):
        total: dict[Hashable, Fraction] = defaultdict(Fraction)
        for number, above, below in _expanded(side):
            term = call("/", times(*above), times(*below)) if below else times(*above)
            shown.setdefault(key := spelling(term), term)
            total[key] += number
        sides.append({key: number for key, number in total.items() if number})
    left, right = sides
    if left.keys() != right.keys():
        return []
    return [(shown[key], left[key], right[key]) for key in left if left[key] != right[key]]


def _expanded(side: Expr) -> list[Monomial]:
    found: list[Monomial] = []
    for sign, term in summands(side):
        number, above, below = split(term)
        whole: list[list[Monomial]] = [[(Fraction(1), [factor], [])] for factor in above]
        opened = [
            _expanded(factor) if has_head(factor, *ADDING) else kept
            for factor, kept in zip(above, whole, strict=True)
        ]
        for parts in product(*(opened if prod(map(len, opened)) <= MOST_TERMS else whole)):
            top = [factor for part in parts for factor in part[1]]
            bottom = below + [factor for part in parts for factor in part[2]]
            found.append((sign * number * prod(part[0] for part in parts), top, bottom))
    return found
