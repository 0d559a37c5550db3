"""Facts about the mean of a function of one random number, from bounds at each outcome."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flint import fmpq

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, is_known, variable
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    facts_about,
    is_parameter,
    is_safe,
    multipliers,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.probability import (
    Given,
    mean_of,
    mean_parts,
    slope,
    written_means,
)
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import weighted
from lemmacheck.proofs_checks.provers.statements.terms import replaced, terms_at_hand
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Relation,
    children,
)
from lemmacheck.theory.language.writing import (
    NIL,
    call,
    gap_relation,
    minus,
    times,
)

MAX_BOUNDS = 2  # on each side
CHORD = "(b - a)*exp(k*x) <= (b - x)*exp(k*a) + (x - a)*exp(k*b)"
BENNETT = "exp(k*x) <= 1 + k*x + x^2*(exp(k*b) - 1 - k*b)/b^2"
BERNSTEIN = "exp(y) <= 1 + y + y^2/(2*(1 - c/3))"
# A bound on the exponent, and the quadratic that it allows.
QUADRATICS = (
    ("0", "exp(y) <= 1 + y + y^2/2"),
    ("1", "exp(y) <= 1 + y + (e - 2)*y^2"),
    ("7/4", "exp(y) <= 1 + y + y^2"),
)
LOGARITHM = ("log(w) <= w - 1", "log(w) >= 1 - 1/w")
PINSKER = "w*log(w) - w + 1 >= m*abs(w - 1) - m^2*(w + 2)/6"
DUALITY = "w*x <= w*log(w) + w*log(m) - w + exp(x)/m"


class Bound(NamedTuple):
    """`line` says that a term is on one side of `value`."""

    value: Expr
    line: Line


def _is_fixed(frame: Frame, term: Term, given: Given) -> bool:
    return is_known(frame.scope, frame.scope.tree(term), given)


def _moving(frame: Frame, term: Term, given: Given) -> list[str]:
    return [key for key in sorted(term.free) if not _is_fixed(frame, variable(key), given)]


def _plain_facts(frame: Frame, key: str) -> Iterator[tuple[Term, Line]]:
    """The inequalities that have an unknown. One with an absolute value gives two."""
    scope = frame.scope
    for line in frame.lines:
        gap = frame.scalar_gap(line)
        if gap is None or key not in gap.free or gap_relation(line.fact) not in (">", ">="):
            continue
        yield gap, line
        for atom in (atom for atom in gap.atoms if atom.head == "abs" and key in atom.free):
            pair = gap.linear_in(atom)
            if pair and gap.den.is_constant() and (pair[0].value or 0) < 0:
                values = {"x": scope.tree(atom.args[0]), "c": scope.tree(-pair[1] / pair[0])}
                for text in ("x <= c", "-x <= c"):
                    if side := stock_lemma(frame, text, ["abs(x) <= c"], values, [line]):
                        yield scope.term(minus(side.fact.right, side.fact.left)), side


def bounds(search: Search, frame: Frame, key: str, given: Given) -> tuple[list[Bound], list[Bound]]:
    """The lower and the upper bounds of an unknown by what is known."""
    scope, x = frame.scope, variable(key)
    sides: dict[str, dict[Expr, Line | None]] = {">=": {}, "<=": {}}
    for gap, line in _plain_facts(frame, key):
        rate = slope(frame, gap, key)
        op = next((op for op in sides if scope.signs.shows(rate, op[0])), None)
        if op and _is_fixed(frame, rate, given) and _is_fixed(frame, end := x - gap / rate, given):
            fact, factor = Relation(op, scope.tree(x), scope.tree(end)), 1 if op == ">=" else -1
            sides[op][fact.right] = combined(search, frame, fact, [(line, ONE / rate * factor)])
    span = scope.unknowns[key].span
    for op, limit in zip(sides, (span.low, span.high), strict=True):
        if not limit.infinite:
            value = scope.tree(ONE * limit.value)
            sides[op][value] = frame.evident(Relation(op, scope.tree(x), value))
    lows, highs = (
        [Bound(end, line) for end, line in side.items() if line][:MAX_BOUNDS]
        for side in sides.values()
    )
    return lows, highs


def _distance(bound: Bound) -> Expr:
    sides = bound.line.fact.left, bound.value
    return minus(*sides) if bound.line.fact.op == ">=" else minus(*sides[::-1])


def _products(search: Search, frame: Frame, keys: list[str], given: Given) -> Iterator[Line]:
    """The product of two distances to a bound is not negative."""
    first, second = (bounds(search, frame, key, given) for key in (keys[0], keys[-1]))
    pairs = (sum(first, []), sum(second, [])) if keys[1:] else first
    for a, b in itertools.product(*pairs):
        fact = Relation(">=", times(_distance(a), _distance(b)), NIL)
        yield frame.derived("combine", fact, [a.line, b.line], terms=(_distance(b),))


def _exponential_bounds(
    search: Search, frame: Frame, y: Expr, given: Given
) -> Iterator[Line | None]:
    """Quadratics above the exponential, and its chords."""
    scope, size = frame.scope, frame.scope.term(y)
    yield stock_lemma(frame, "exp(y) >= 1 + y", [], {"y": y}, [])
    for limit, text in QUADRATICS:
        if line := search.by_scalars(frame, ONE * fmpq(limit) - size):
            yield stock_lemma(frame, text, [f"y <= {limit}"], {"y": y}, [line])
    for key, rate in _linear(frame, size, given):
        lows, highs = bounds(search, frame, key, given)
        values = {"k": scope.tree(rate), "x": scope.unknowns[key].tree}
        for low, high in itertools.product(lows, highs):
            ends = values | {"a": low.value, "b": high.value}
            yield stock_lemma(frame, CHORD, ["a <= x", "x <= b"], ends, [low.line, high.line])
        for high in highs if search.effort and scope.signs.shows(rate, ">=") else ():
            cap = rate * scope.term(high.value)
            if scope.shows(Relation(">", high.value, NIL)) and _has_exponential(frame, cap):
                needs = ["x <= b", "b > 0", "k >= 0"]
                yield stock_lemma(frame, BENNETT, needs, values | {"b": high.value}, [high.line])
            if scope.signs.shows(cap, ">=") and scope.signs.shows(3 - cap, ">"):
                below = search.by_scalars(frame, cap - size)
                ends, needs = {"y": y, "c": scope.tree(cap)}, ["y <= c", "c >= 0", "c < 3"]
                yield below and stock_lemma(frame, BERNSTEIN, needs, ends, [below])


def _has_exponential(frame: Frame, exponent: Term) -> bool:
    return any(frame.scope.term(x.args[0]) == exponent for x in terms_at_hand(frame, "exp"))


def _linear(frame: Frame, term: Term, given: Given) -> Iterator[tuple[str, Term]]:
    """The one unknown that moves in a term, with its slope if that is fixed."""
    keys = _moving(frame, term, given)
    if (
        len(keys) == 1
        and _is_fixed(frame, rate := slope(frame, term, keys[0]), given)
        and rate != ZERO
    ):
        yield keys[0], rate


def _assumed_value(search: Search, frame: Frame, centre: Term) -> Expr:
    """What an equation at hand makes of a term with one mean in it. Otherwise 0 is worth a try."""
    for atom in (atom for atom in centre.numerator.atoms if not is_parameter(frame, atom)):
        for line in facts_about(search, frame, atom):
            known = frame.scalar_gap(line) if line.fact.op == "==" else None
            for multiplier in multipliers(frame, centre, known) if known else ():
                rest = centre - multiplier * (known or ZERO)
                if is_safe(frame, rest) and all(is_parameter(frame, x) for x in rest.atoms):
                    return frame.scope.tree(rest)
    return NIL


def _hoeffding(search: Search, frame: Frame, y: Expr, given: Given) -> Iterator[Line]:
    scope, mean = frame.scope, call("E", call("exp", y), *given)
    for key, rate in _linear(frame, scope.term(y), given):
        for low, high in itertools.product(*bounds(search, frame, key, given)):
            terms = mean, scope.tree(rate), scope.unknowns[key].tree, low.value, high.value
            prove = partial(search.prove, frame)
            if line := frame.law("hoeffding", *terms, premises=[low.line, high.line], prove=prove):
                centre, spread = line.fact.right.args[0].args
                value = _assumed_value(search, frame, scope.term(centre))
                if same := search.prove(frame, Relation("==", centre, value)):
                    fact = Relation("<=", mean, call("exp", call("+", value, spread)))
                    line = frame.derived("rewrite", fact, [line, same])
                yield line


def _lines(
    search: Search, frame: Frame, core: Term, key: str, given: Given
) -> Iterator[Line | None]:
    """A function's tangents at the bounds on its argument's mean, and its chords."""
    scope, x = frame.scope, variable(key)

    def at(term: Term, place: Term) -> Term:
        return scope.term(replaced(scope.tree(term), scope.tree(x), scope.tree(place)))

    mean, gaps = scope.term(call("E", scope.tree(x), *given)), []
    for line in frame.lines if mean.atom else ():
        known = frame.scalar_gap(line)
        if (
            known is not None
            and mean.free <= known.free
            and is_safe(frame, rate := slope(frame, known, *mean.free))
        ):
            place = mean - known / rate if scope.signs.shows(rate, "!=") else mean
            if all(is_parameter(frame, atom) for atom in place.atoms):
                gaps.append(
                    core - at(core, place) - at(slope(frame, core, key), place) * (x - place)
                )
    for low, high in itertools.product(*bounds(search, frame, key, given)):
        a, b = scope.term(low.value), scope.term(high.value)
        gaps.append((b - x) * at(core, a) + (x - a) * at(core, b) - (b - a) * core)
    for gap in gaps:
        yield search.by_scalars(frame, gap) or search.by_scalars(frame, -gap)


def _entropy_bounds(frame: Frame, core: Term, given: Given) -> Iterator[Line | None]:
    """The tangents of a logarithm, and what w*log(w) bounds: a distance from 1, or a pairing."""
    scope = frame.scope
    logs = [atom.args[0] for atom in core.atoms if atom.head == "log"]
    if len(logs) != 1 or not scope.signs.shows(logs[0], ">"):
        return
    w = scope.tree(logs[0])
    weight = core / scope.term(call("log", w))
    for text in LOGARITHM if scope.signs.shows(weight, ">=") else ():
        line = stock_lemma(frame, text, ["w > 0"], {"w": w}, [])
        yield line and weighted(frame, line, scope.tree(weight))
    if core != scope.term(times(w, call("log", w))):
        return
    for body in (body for body, own in written_means(frame) if own == given):
        values = {"w": w, "m": call("E", body, *given)}
        if scope.term(body) == scope.term(call("abs", minus(w, 1))):
            yield stock_lemma(frame, PINSKER, ["w > 0"], values, [])
        elif getattr(body, "head", "") == "exp" and scope.shows(Relation(">", values["m"], NIL)):
            values["x"] = children(body)[0]
            yield stock_lemma(frame, DUALITY, ["w > 0", "m > 0"], values, [])


def _exponents(frame: Frame, atom: Atom) -> Iterator[tuple[Expr, Given]]:
    """Each y for which a written mean of exp(y) has an atom, be it spelt as a power of exp."""
    for body, given in written_means(frame):
        match body:
            case Apply("exp", (y,)) if atom in frame.scope.term(call("E", body, *given)).atoms:
                yield y, given
            case Apply("^", (Apply("exp", (y,)), k)) if (
                frame.scope.term(call("E", body, *given)).atom == atom
            ):
                yield times(k, y), given


def moment_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    scope = frame.scope
    parts = mean_parts(scope.unknowns[atom.name]) if atom.head == "var" else None
    if not parts or scope.branching:
        return
    core, given = scope.term(parts[0]), parts[1]
    keys, found = _moving(frame, core, given), list[Line | None]()
    if any(part.head == "exp" for part in core.atoms):
        for y, own in _exponents(frame, atom) if search.effort else ():
            found += _exponential_bounds(search, frame, y, own)
            yield from _hoeffding(search, frame, y, own)
    elif keys and core == variable(keys[0]) * variable(keys[-1]):
        found += _products(search, frame, keys, given)
    elif search.effort and len(keys) == 1 and core != variable(keys[0]):
        found += _lines(search, frame, core, keys[0], given)
    for body, own in written_means(frame) if search.effort and terms_at_hand(frame, "log") else ():
        found += _entropy_bounds(frame, scope.term(body), given) if own == given else ()
    yield from filter(None, (line and mean_of(frame, line, given, search) for line in found))
