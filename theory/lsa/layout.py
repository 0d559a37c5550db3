"""Factored formulas as text and as LaTeX, with names for the factors that are too long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from flint import fmpz

from lemmacheck.theory.lsa.factoring import Product, Sum, size

_LONGEST_PRODUCT = 40  # in the units of `size`: about what a line of a page holds


@dataclass(frozen=True)
class Notation:
    """How to write a name, a power, a product and a quotient."""

    name: Callable[[str], str]
    power: str
    times: str
    quotient: Callable[[str, str, bool], str]

    def write(self, terms: Sum) -> str:
        """A whole formula. One that is a single bracket loses it."""
        match terms:
            case (Product(coefficient, ((tuple() as inner, 1),)),) if coefficient == 1:
                terms = inner
        text = "".join((" - " if x.coefficient < 0 else " + ") + self._term(x) for x in terms)
        return text[3:] if text.startswith(" + ") else "-" + text[3:]

    def _term(self, term: Product) -> str:
        above = [(base, power) for base, power in term.factors if power > 0]
        below = [(base, -power) for base, power in term.factors if power < 0]
        top = self._factors(abs(term.coefficient.numerator), above)
        bottom = self._factors(term.coefficient.denominator, below)
        if bottom == ["1"]:
            return self.times.join(top)
        return self.quotient(self.times.join(top), self.times.join(bottom), len(bottom) > 1)

    def _factors(self, number: int, factors: Sequence[tuple[str | Sum, int]]) -> list[str]:
        written = [] if number == 1 and factors else [str(fmpz(number))]  # str(int) has a limit
        for base, power in factors:
            text = self.name(base) if isinstance(base, str) else f"({self.write(base)})"
            written.append(text if power == 1 else text + self.power.format(power))
        return written


def _slash(top: str, bottom: str, several: bool) -> str:
    return f"{top}/({bottom})" if several else f"{top}/{bottom}"


def _fraction(top: str, bottom: str, several: bool) -> str:
    return rf"\frac{{{_unbracketed(top)}}}{{{_unbracketed(bottom)}}}"


def _unbracketed(text: str) -> str:
    depth = 0
    for place, character in enumerate(text, 1):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text[1:-1] if place == len(text) > 1 else text
    return text


@cache
def _latex_name(name: str) -> str:
    from lemmacheck.theory.language.latex_printing import to_latex
    from lemmacheck.theory.language.tree import Variable

    if name.endswith("]"):
        return name.replace("[", "_{").replace("]", "}")
    return {"c1": "c_{1}", "c2": "c_{2}"}.get(name) or to_latex(Variable(name))


TEXT = Notation(str, "**{}", "*", _slash)
LATEX = Notation(_latex_name, "^{{{}}}", " ", _fraction)


class Abbreviations:
    """Gives the names Q[1], Q[2], ... to long factors, so that each is written out once."""

    def __init__(self) -> None:
        self.names: dict[Sum, str] = {}

    def shortened(self, terms: Sum) -> Sum:
        return tuple(replace(term, factors=self._fitted(term)) for term in terms)

    def _fitted(self, term: Product) -> tuple[tuple[str | Sum, int], ...]:
        """Factors come from the shortest, and each side of the quotient has room for a line."""
        room = {True: _LONGEST_PRODUCT, False: _LONGEST_PRODUCT}
        factors: list[tuple[str | Sum, int]] = []
        for base, power in term.factors:
            if not isinstance(base, str):
                room[power > 0] -= size(base)
                if room[power > 0] < 0 or base in self.names:
                    base = self.names.setdefault(base, f"Q[{len(self.names) + 1}]")
            factors.append((base, power))
        return tuple(factors)
