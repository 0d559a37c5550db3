"""The two sides of a typed claim along one variable, near its witness. Nothing here decides."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import at_rising_precision, compile_expression
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root
from lemmacheck.numerics.balls.values import Budget, NoValue, Undecided, Value, holds
from lemmacheck.proofs_checks.kernel import Rejected, read_witness
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.reports.html.chart import LARGEST
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Claim, Domain, Relation, free_variables

_STEPS, _MOST_BITS = 60, 1024
_WORK = 20_000  # operations for one value
_MOST_AXES, _MOST_TRIES = 4, 400
_PLAIN_VALUES = [Fraction(n, 20) for n in (10, 40, 5, 20, 100, 2, 600, -10, 20_000, -40, 0)]


class Sample(NamedTuple):
    """`gap` is left minus right, computed before rounding. A value that is missing is None."""

    at: float
    left: float | None
    right: float | None
    gap: float | None
    fails: bool


@dataclass
class Slice:
    variable: str
    integer: bool
    others: dict[str, str]
    witness: float | None
    samples: list[Sample]


def slice_of(result: Result) -> Slice | None:
    """The most telling slice through the witness, or through a plain point if there is none."""
    try:
        claim = read_claim(result.statement, result.vars, result.assume)
        link = next(
            (link for link in claim.links if to_plain(link, claim.domains) == result.link),
            claim.links[0],
        )
        texts = result.witness or _plain_point(claim)
        point = {name: _value(at) for name, at in read_witness(claim, texts).items()}
    except (InputError, NoValue, Rejected):
        return None
    slices = []
    for name in sorted(free_variables(link))[:_MOST_AXES]:
        centre = _float(point[name])
        if centre is not None:
            samples = _window(claim, link, point, name, zoom=result.verdict == "refuted")
            others = {other: texts[other] for other in claim.domains if other != name}
            marked = centre if result.witness else None
            slices.append(Slice(name, claim.domains[name].integer, others, marked, samples))
    drawable = [found for found in slices if _drawn(found.samples) > 2]
    return max(drawable, key=_interest, default=None)


def _drawn(samples: list[Sample]) -> int:
    return sum(sample.left is not None or sample.right is not None for sample in samples)


def _interest(found: Slice) -> tuple[bool, int]:
    """Best is a slice on which the claim both holds and fails."""
    outcomes = {sample.fails for sample in found.samples if sample.gap is not None}
    return len(outcomes) == 2, _drawn(found.samples)


def _plain_point(claim: Claim) -> dict[str, str]:
    """A point that meets the assumptions, with different values for the variables if it can."""
    choices = []
    for place, domain in enumerate(claim.domains.values()):
        ends = [end for end in (domain.low, domain.high) if end is not None]
        near = [sum(ends) / Fraction(2), *(end + step for end in ends for step in (1, -1))]
        values = [value for value in dict.fromkeys(_PLAIN_VALUES + near) if value in domain]
        choices.append(values[place % 3 :] + values[: place % 3])
    for chosen in itertools.islice(itertools.product(*choices), _MOST_TRIES):
        point = dict(zip(claim.domains, chosen, strict=True))
        if _admissible(claim, {name: to_fmpq(value) for name, value in point.items()}):
            return {name: str(value) for name, value in point.items()}
    raise Undecided


def _window(
    claim: Claim, link: Relation, point: Mapping[str, Value], name: str, *, zoom: bool
) -> list[Sample]:
    """Samples around the point, closing in until a narrow violation can be seen."""
    domain, centre = claim.domains[name], Fraction(_float(point[name]) or 0)
    radius = _radius(domain, centre, zoom)
    windows = []
    for shrink in (1, 30, 1000) if zoom and not domain.integer else (1,):
        places = [to_fmpq(at) for at in _grid(domain, centre, radius / shrink)]
        samples = [_sample(claim, link, {**point, name: at}, name) for at in (*places, point[name])]
        windows.append(sorted(samples, key=lambda sample: sample.at))
        if sum(sample.fails for sample in samples) > 3:
            return windows[-1]
    return windows[0]


def _radius(domain: Domain, centre: Fraction, zoom: bool) -> Fraction:
    if abs(centre) > 100:  # what happens near 0 is on another scale
        return abs(centre) * 3 / 4
    if domain.integer:
        return max(abs(centre), Fraction(15))
    if zoom and 0 < abs(centre) < Fraction(1, 8):
        return 3 * abs(centre)
    return max(abs(centre), Fraction(2 if zoom else 3))


def _grid(domain: Domain, centre: Fraction, radius: Fraction) -> Iterator[Fraction]:
    low = centre - radius if domain.low is None else max(domain.low, centre - radius)
    high = centre + radius if domain.high is None else min(domain.high, centre + radius)
    places = (low + (high - low) * step / _STEPS for step in range(_STEPS + 1))
    rounded = {Fraction(round(at)) for at in places} if domain.integer else places
    return (at for at in rounded if at in domain and abs(at) < LARGEST)


def _sample(claim: Claim, link: Relation, point: Mapping[str, Value], name: str) -> Sample:
    at = _float(point[name]) or 0.0
    if not _admissible(claim, point):
        return Sample(at, None, None, None, False)
    left, right, gap = _sides(link, point)
    fails = gap is not None and holds(link.op, gap) is False
    return Sample(at, _float(left), _float(right), _float(gap), fails)


def _admissible(claim: Claim, point: Mapping[str, Value]) -> bool:
    gaps = ((assumed.op, _sides(assumed, point)[2]) for assumed in claim.assumptions)
    return all(gap is not None and holds(op, gap) is not False for op, gap in gaps)


def _sides(relation: Relation, point: Mapping[str, Value]) -> list[Value | None]:
    """Left, right, and their difference, with as many bits as its sign takes, within reason."""
    values: list[Value | None] = [None] * 3

    def attempt() -> None:
        for place, side in enumerate((relation.left, relation.right)):
            with suppress(NoValue):
                values[place] = compile_expression(side, Budget(_WORK))(point)
        left, right = values[:2]
        if left is not None and right is not None:
            values[2] = gap = left - right
            if isinstance(gap, arb) and gap.rel_accuracy_bits() < 8 and _is_sharp(left, right):
                raise Undecided

    with suppress(Undecided):
        at_rising_precision(attempt, last=_MOST_BITS)
    return values


def _is_sharp(*values: Value) -> bool:
    """More bits cannot help a sum or an integral whose enclosure is wide for want of work."""
    return all(isinstance(value, fmpq) or value.rel_accuracy_bits() > 40 for value in values)


def _value(coordinate: Coordinate) -> Value:
    if isinstance(coordinate, fmpq):
        return coordinate
    with ctx.workprec(_MOST_BITS):
        if isinstance(coordinate, Root):
            return coordinate.ball()
        return compile_expression(coordinate, Budget(_WORK))({})


def _float(value: Value | None) -> float | None:
    if value is None:
        return None
    ball = arb(value)
    number = 0.0 if ball.contains(0) else float(ball)
    return number if math.isfinite(number) and abs(number) < LARGEST else None
