"""What the ranks of some factors say of a product, and of its other factors."""

from collections.abc import Mapping
from typing import Literal

from lemmacheck.theory.documents.notation.families import NAMED, PARAMETERS, Family, family_of
from lemmacheck.theory.language.latex.elaboration import Rank
from lemmacheck.theory.language.latex.terms import Term

# `shaped` is a vector or a matrix, and `likely matrix` counts only where nothing else is known.
Wanted = Rank | Literal["shaped", "likely matrix"] | None


def wishes_of(
    factors: list[Term], ranks: list[Rank | None], flipped: list[bool], wanted: Wanted, dotted: bool
) -> Mapping[int, Wanted]:
    """What the factors of unknown rank should be, by position, if the product is as `wanted`.

    `flipped` tells which factors are transposed, and `dotted` whether a dot is written.
    """
    unknown = [position for position, rank in enumerate(ranks) if rank is None]
    shaped = [p for p, rank in enumerate(ranks) if rank not in (None, "scalar") or flipped[p]]
    if not unknown:
        return {}
    if not shaped and wanted == "scalar":
        return {} if dotted and len(factors) == 2 else dict.fromkeys(unknown, "scalar")
    capitals = [p for p in unknown if _leading(factors[p]).is_capital]
    likely = [p for p in unknown if not _is_parameter(factors[p])] or unknown
    last = max([*shaped, likely[-1]])
    wishes: dict[int, Wanted] = {
        position: "likely matrix"
        for position in capitals
        if shaped and (position < shaped[-1] or ranks[shaped[-1]] == "matrix")
    }
    if wanted == "scalar" and flipped[shaped[0]] and shaped[0] < last:
        wishes |= {shaped[0]: "row", last: "vector"}
    for start in [p for p in shaped if "row" in (ranks[p], wishes.get(p))]:  # as in x^T A y
        end = next((p for p in range(start + 1, len(ranks)) if ranks[p] == "vector"), last)
        wishes |= {p: "matrix" for p in capitals if start < p < end}
        if end > start and end not in capitals and not flipped[end]:
            wishes[end] = "vector"
    if ranks[last] is None and last not in wishes:
        is_open = "vector" not in ranks or rank_of_product(ranks[:last], dotted) == "scalar"
        is_scale = shaped and _is_parameter(factors[last]) and "matrix" not in ranks
        if (
            wanted in ("vector", "shaped", "row")
            and is_open
            and not (is_scale and wanted == "shaped")
        ):
            wishes[last] = wanted
            wishes |= {p: "likely matrix" for p in capitals if p < last and p not in wishes}
        elif wanted == "matrix" and "matrix" not in ranks:
            is_outer = "vector" in ranks or (flipped[last] and last not in capitals)
            wishes[capitals[-1] if capitals else last] = "row" if is_outer else "matrix"
        elif last and ranks[last - 1] == "matrix" and last not in capitals and wanted != "matrix":
            wishes[last] = None if _is_parameter(factors[last]) else "vector"
    elif wanted == "vector" or (wanted == "matrix" and "vector" not in ranks):
        wishes[last] = wanted
    return {position: wish for position, wish in wishes.items() if ranks[position] is None}


def _leading(term: Term) -> Family:
    """The family whose letter a factor is known by."""
    while term.head in ("^", "transpose", "neg", "terms", "sum", "E", "factors"):
        term = term.args[-1 if term.head in ("terms", "factors") else 0]
    return family_of(term) if term.head in NAMED else Family("opaque", "?")


def _is_parameter(term: Term) -> bool:
    family = _leading(term)
    return family.letter in PARAMETERS and not {"bf", "hat"} & set(family.marks)


def numerators(product: Term) -> list[Term]:
    return [part for sign, part in zip(product.form, product.args, strict=True) if sign != "/"]


def rank_of_product(ranks: list[Rank | None], dotted: bool) -> Rank | None:
    """The rank of a product, as far as it does not turn on the factors that are unknown."""
    stack: list[Rank | None] = []
    for rank in ranks:
        opening = [
            p for p, held in enumerate(stack) if held == "row" or (dotted and held == "vector")
        ]
        if rank == "vector" and opening:
            del stack[opening[-1] :]
        elif rank != "scalar":
            stack.append(rank)
    if not stack:
        return "scalar"
    if "row" in stack:
        return "matrix" if "vector" in stack else None if None in stack else "row"
    return stack[-1] if stack[-1] != "vector" or not dotted or None not in stack else None
