"""The small edits of a link, the likeliest slips first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.slips.coefficients import fitted, is_product, nearby, rescaled
from lemmacheck.proofs_checks.steps.slips.collecting import lost_term
from lemmacheck.proofs_checks.steps.slips.copies import are_alike, is_letter
from lemmacheck.proofs_checks.steps.slips.sites import (
    ADDING,
    Edit,
    Kind,
    Site,
    replacing,
    shape_or_none,
    sites,
)
from lemmacheck.proofs_checks.steps.terms import AVERAGES, instance, root, shifted
from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.shapes import Shape
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Number,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import UNIT, call, literal_value

MOST_LETTERS, MOST_TERMS = 12, 16
_TURNED = {"<=": (">=",), ">=": ("<=",), "<": (">",), ">": ("<",), "==": ("<=", ">=")}
_OPPOSITE = {"+": "-", "-": "+", "min": "max", "max": "min"}
_FACTORS = (Fraction(2), Fraction(1, 2))


def edits(
    link: Relation, sorts: Mapping[str, Sort], facts: Sequence[Relation], probe: ModelProbe
) -> Iterator[Edit]:
    """The letters and terms that an edit brings in come from the link and from these facts."""
    places = sites(link, sorts)
    summed = [site for site in places if site.is_summand and site.use == "value"]
    letters = _letters([link, *facts])
    yield from (Edit("direction", replace(link, op=op)) for op in _TURNED.get(link.op, ()))
    yield from _unit_coefficients(places)
    yield from _signs(places)
    for site in summed:
        yield from (rescaled(site, factor) for factor in fitted(probe, link, site))
    yield from _terms(link, places, facts)
    yield from _exponents(link, places)
    yield from _indices(places)
    yield from _counts(link, places)
    yield from _throughout(link, places)
    yield from _numbers(link, places, summed)
    yield from _means([link, *facts], places)
    yield from _other_letters(link, places, letters)
    yield from _operators(places)
    yield from _factors(places, summed, letters)


def _unit_coefficients(places: list[Site]) -> Iterator[Edit]:
    """A number that multiplies, left out. This one needs no values to be fitted to."""
    for site in places:
        number = isinstance(site.term, Number) and site.term != UNIT and site.use != "index"
        if number and isinstance(site.parent, Site) and has_head(site.around, "*"):
            yield replacing("constant", site.parent, children(site.parent.term)[1 - site.place])


def _signs(places: list[Site]) -> Iterator[Edit]:
    for site in places:
        term, parts = site.term, children(site.term)
        if site.use not in ("value", "exponent") or site.shape is None or site.shape.sort:
            continue
        if has_head(term, "neg"):
            yield replacing("sign", site, parts[0])
        elif has_head(term, "+", "-"):
            assert isinstance(term, Apply)
            old, new = [parts[1], call("neg", parts[1])][:: 1 if term.head == "+" else -1]
            yield Edit("sign", site.with_term(Apply(_OPPOSITE[term.head], parts)), site, old, new)
            if term.head == "-" and not has_head(parts[0], *ADDING):
                yield replacing("sign", site, call("-", *reversed(parts)))
        elif site.is_summand and not _has_sign(site):
            yield replacing("sign", site, call("neg", term))


def _has_sign(site: Site) -> bool:
    first = site.term
    while is_product(first):
        first = children(first)[0]
    after = has_head(site.around, "+", "-") and site.place == 1
    return after or has_head(site.around, "neg") or has_head(first, "neg")


def _exponents(link: Relation, places: list[Site]) -> Iterator[Edit]:
    for site in places:
        term, parts = site.term, children(site.term)
        if site.use != "value" or site.shape is None or not site.shape.scalar:
            continue
        if has_head(term, "^"):
            yield replacing("exponent", site, parts[0])
            for power in (shifted(parts[1], 1), shifted(parts[1], -1)):
                if literal_value(power) not in (0, 1):
                    yield replacing("exponent", site, call("^", parts[0], power))
        elif has_head(term, "sqrt"):
            yield replacing("exponent", site, parts[0])
        elif _is_base(site):
            yield replacing("exponent", site, call("^", term, 2))
            if link.op == "==":
                yield replacing("exponent", site, call("sqrt", term))


def _is_base(site: Site) -> bool:
    """Whether it is one factor with no power, such as a letter, a norm or a bracket."""
    term = site.term
    if isinstance(term, Number) or is_product(term) or has_head(site.around, "^", "sqrt"):
        return False
    return not has_head(term, *ADDING) or is_product(site.around or term)


def _indices(places: list[Site]) -> Iterator[Edit]:
    for site in places:
        parent = site.parent
        if site.use == "index" and isinstance(parent, Site) and parent.use != "index":
            shown = parent if has_head(parent.term, "index") else site
            for by in (1, -1):
                moved = shifted(site.term, by)
                new = moved if shown is site else call("index", children(parent.term)[0], moved)
                yield replacing("index", shown, new)


def _counts(link: Relation, places: list[Site]) -> Iterator[Edit]:
    """A sum has one term more or fewer than the factor that counts them."""
    lasts = {part.high for part in walk(link) if isinstance(part, Binder)}
    for site in places:
        if site.use == "value" and site.term in lasts and has_head(site.around, "*"):
            yield from (replacing("index", site, shifted(site.term, by)) for by in (1, -1))


def _throughout(link: Relation, places: list[Site]) -> Iterator[Edit]:
    """One slip all through a side: a count is off by one, or the exponents lost their sign."""
    for side in (site for site in places if site.around is None):
        own = [site for site in places if site.side == side.side and site.use != "value"]
        counters = Counter(site.term for site in own if isinstance(site.term, Variable))
        for letter in (term for term, times in counters.items() if times > 1):
            name = root(letter) or ""
            if name in free_variables(side.term):
                for new in (shifted(letter, 1), shifted(letter, -1)) * _is_number(letter, side):
                    moved = side.with_term(instance(side.term, {name: new}))
                    yield Edit("index", moved, side, letter, new, "everywhere")
        if sum(map(_has_variable_power, walk(side.term))) > 1:
            turned = _inverted(side.term)
            yield Edit("sign", side.with_term(turned), side, side.term, turned, "exponents")


def _is_number(term: Expr, site: Site) -> bool:
    shape = shape_or_none(term, site.sorts)
    return shape is not None and shape.scalar


def _has_variable_power(term: Expr) -> bool:
    return has_head(term, "^", "exp") and literal_value(children(term)[-1]) is None


def _inverted(term: Expr) -> Expr:
    parts = [*children(term)]
    if not _has_variable_power(term):
        return with_children(term, [*map(_inverted, parts)])
    parts[-1] = children(parts[-1])[0] if has_head(parts[-1], "neg") else call("neg", parts[-1])
    return with_children(term, parts)


def _numbers(link: Relation, places: list[Site], summed: list[Site]) -> Iterator[Edit]:
    """What no fit finds: a number inside a function, and the factor 2 of an inequality."""
    for site in places:
        free = link.op == "==" or not is_product(site.around or site.term)
        if free and isinstance(site.term, Number) and site.use in ("value", "exponent"):
            yield from (replacing("constant", site, other) for other in nearby(site.term))
    for site in summed:
        yield from (rescaled(site, factor) for factor in _FACTORS if literal_value(site.term) != 0)


def _means(formulas: list[Relation], places: list[Site]) -> Iterator[Edit]:
    """An expectation that was left out."""
    parts = [part for formula in formulas for part in walk(formula) if has_head(part, "E")]
    for given in list(dict.fromkeys(children(part)[1:] for part in parts))[:2]:
        for site in places:
            lone = not is_product(site.term) and not has_head(site.term, *ADDING, "E")
            whole = site.use == "value" and lone and not site.within(*AVERAGES)
            random = whole and site.shape and site.shape.random and not site.shape.sort
            averaged = any(has_head(part, *AVERAGES) for part in walk(site.term))
            if random and not averaged and _fits(mean := call("E", site.term, *given), site):
                yield replacing("mean", site, mean)


def _letters(formulas: Iterable[Relation]) -> list[Expr]:
    found = [part for formula in formulas for part in walk(formula) if is_letter(part)]
    return list(dict.fromkeys(found))


def _fits(term: Expr, site: Site) -> Shape | None:
    """The shape of a term, if it could stand at a site."""
    known = free_variables(term) <= site.sorts.keys()
    new, old = known and shape_or_none(term, site.sorts), site.shape
    if not new or old is None or (new.sort, new.dimensions) != (old.sort, old.dimensions):
        return None
    whole = site.use == "index" or (site.use == "exponent" and old.integer)
    return None if whole and (not new.integer or new.random) else new


def _other_letters(link: Relation, places: list[Site], letters: list[Expr]) -> Iterator[Edit]:
    """One letter for another, at one place and then all through one side."""
    others: dict[tuple[Any, ...], list[Expr]] = {}
    groups: dict[tuple[int, Expr], list[Site]] = {}
    free = free_variables(link)
    for site in places:
        if not is_letter(site.term) or (site.use != "index" and root(site.term) not in free):
            continue
        key = (site.shape, site.use, id(site.sorts))
        if key not in others:
            others[key] = [letter for letter in letters if _fits(letter, site)][:MOST_LETTERS]
        if root(site.term) in free:
            groups.setdefault((site.side, site.term), []).append(site)
        kind: Kind = "index" if site.use == "index" else "letter"
        yield from (replacing(kind, site, new) for new in _likely(link, site, others[key]))
    for (side, old), (first, *rest) in groups.items():
        for new in others[first.shape, first.use, id(first.sorts)] if rest else ():
            if new != old and all(_fits(new, site) for site in rest):
                sides = [*children(link)]
                sides[side] = _swapped(sides[side], old, new)
                yield Edit("letter", with_children(link, sides), first, old, new, "everywhere")


def _likely(link: Relation, site: Site, letters: list[Expr]) -> Iterator[Expr]:
    """In an inequality an unrelated letter would say nothing, unless it is an index."""
    for new in letters:
        if new != site.term and (
            link.op == "==" or site.use == "index" or are_alike(site.term, new)
        ):
            yield new


def _swapped(node: Expr, old: Expr, new: Expr) -> Expr:
    if node == old:
        return new
    parts = children(node)
    kept = parts[1:] if isinstance(node, Over) or has_head(node, *AVERAGES, "norm") else ()
    changed = [_swapped(part, old, new) for part in parts[: len(parts) - len(kept)]]
    return with_children(node, [*changed, *kept])


def _operators(places: list[Site]) -> Iterator[Edit]:
    """A lost plus sign, a fraction upside down, and a maximum for a minimum."""
    for site in places:
        term, parts = site.term, children(site.term)
        if site.use != "value" or not isinstance(term, Apply):
            continue
        if term.head in ("min", "max"):
            yield replacing("letter", site, Apply(_OPPOSITE[term.head], parts))
        elif term.head == "/" and _fits(parts[1], site):
            yield replacing("factor", site, call("/", *reversed(parts)))
        if is_product(term) and site.is_summand:
            for before, after in _cuts(term):
                if _fits(before, site) and _fits(after, site):
                    yield replacing("sign", site, call("+", before, after))


def _cuts(term: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each way to write a product as two."""
    if isinstance(term, Apply) and is_product(term):
        left, right = term.args
        if term.head == "*":
            yield left, right
        yield from ((before, call(term.head, after, right)) for before, after in _cuts(left))


def _factors(places: list[Site], summed: list[Site], letters: list[Expr]) -> Iterator[Edit]:
    """A factor too many, and a letter that was lost from a product or a denominator."""
    for site in places:
        parent = site.parent
        if site.use == "value" and isinstance(parent, Site) and is_product(parent.term):
            rest = children(parent.term)[1 - site.place]
            if has_head(parent.term, "/") and site.place == 0:
                rest = call("/", 1, rest)
            lone = not is_product(site.term) and not isinstance(site.term, Number)
            if lone and _fits(rest, parent):
                yield replacing("factor", parent, rest)
    scalars: dict[int, list[Expr]] = {}
    for site in summed:
        if id(site.sorts) not in scalars:
            number = replace(site, term=UNIT)
            found = [x for x in letters if (shape := _fits(x, number)) and not shape.random]
            scalars[id(site.sorts)] = found[: MOST_LETTERS // 2]
        if not site.within("call", "grad", "norm", "dot") and literal_value(site.term) != 0:
            for letter in scalars[id(site.sorts)]:
                yield replacing("factor", site, call("*", letter, site.term))
                yield replacing("factor", site, call("/", site.term, letter))


def _terms(link: Relation, places: list[Site], facts: Sequence[Relation]) -> Iterator[Edit]:
    """A term that was lost from a side, and one too many."""
    if link.op == "==" and (missing := lost_term(link)):
        for site in (site for site in places if site.around is None and site.side == missing[0]):
            yield _adding(site, *missing[1:])
    sides = [side for formula in (link, *facts) for side in children(formula)]
    found = [term for side in sides for term, _ in summands(side) if literal_value(term) != 0]
    for site in (site for site in places if site.around is None):
        own = {term for term, _ in summands(site.term)}
        lost = [term for term in dict.fromkeys(found) if term not in own and _fits(term, site)]
        for term in lost[:MOST_TERMS]:
            yield from (_adding(site, sign, term) for sign in (1, -1))
    for site in places:
        parent = site.parent
        if site.is_summand and isinstance(parent, Site) and has_head(parent.term, "+", "-"):
            rest = children(parent.term)[1 - site.place]
            rest = call("neg", rest) if has_head(parent.term, "-") and not site.place else rest
            if site.use == "value":
                yield Edit("term", parent.with_term(rest), site, site.term, None, "remove")


def _adding(side: Site, sign: int, term: Expr) -> Edit:
    longer = side.with_term(call("+" if sign > 0 else "-", side.term, term))
    return Edit("term", longer, side, None, term if sign > 0 else call("neg", term), "add")
