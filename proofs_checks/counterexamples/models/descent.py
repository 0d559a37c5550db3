"""A descent on a model's draws, in floating point, towards a failure that few models show."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from random import Random

from lemmacheck.proofs_checks.counterexamples.models.draws import Draw, Draws, rational
from lemmacheck.proofs_checks.counterexamples.models.floats import FLOATS
from lemmacheck.proofs_checks.counterexamples.models.samples import Sample, sample

STEPS, PATIENCE = 600, 70  # models in all, and in a row without progress
FURTHER = 40  # steps after the first failure, so that it outlasts rounding
ROUNDINGS = (0.1, 0.01, 1e-3, 1e-5, 1e-9)


def descend(start: Sample, floor: float, rng: Random, deadline: float) -> Iterator[Draws]:
    """The draws of a failing model if one is reached, rounded ever more finely."""
    best, score, width, idle = start, start.closeness(floor), 0.5, 0
    style, left = start.world.draws.style, FURTHER if start.state == "refuted" else STEPS
    while left > 0 and idle < PATIENCE and time.monotonic() < deadline:
        left, idle, given = left - 1, idle + 1, dict(best.world.draws.made)
        keys = [key for key, draw in given.items() if draw.role == "number" or rng.random() < 0.15]
        for key in rng.sample(keys, min(len(keys), rng.choice((1, 1, 2, 3, len(keys))))):
            given[key] = _nudged(given[key], width * rng.choice((0.3, 1, 3)), rng)
        found = sample(best.world.plan, Draws(style, rng, given), FLOATS, deadline)
        closeness = found.closeness(floor) if found else math.inf
        if found and closeness <= score and (found.state == "refuted" or best.state != "refuted"):
            if closeness < score - 0.01 * abs(score):
                idle, width = 0, min(2.0, width * 1.5)
            if found.state == "refuted":
                left = min(left, FURTHER)
            best, score = found, closeness
        else:
            width = max(0.01, width * 0.96)
    for tolerance in ROUNDINGS if best.state == "refuted" else ():
        made = best.world.draws.made
        yield Draws(style, None, {key: _rounded(draw, tolerance) for key, draw in made.items()})


def _nudged(draw: Draw, width: float, rng: Random) -> Draw:
    x, among = draw.value, draw.among
    if draw.role == "choice":
        value = float(rng.randint(0, int(among.high)))
    elif among.integer:
        value = x + rng.choice((-1, 1)) if abs(x) < 24 else x - math.copysign(1, x)
    elif rng.random() < 0.5 and (ends := [e for e in (among.low, among.high) if math.isfinite(e)]):
        end = rng.choice(ends)  # nearer to an end, or further from it
        value = end + (x - end) * math.exp(rng.gauss(0, width))
    else:
        value = x + rng.gauss(0, width) * (abs(x) if x and rng.random() < 0.7 else 1.0)
    value = max(among.low, min(among.high, value))
    tame = among.has(value) and (not value or 1e-6 < abs(value) < 1e6)
    return draw._replace(value=value) if tame else draw


def _rounded(draw: Draw, tolerance: float) -> Draw:
    value = draw.value if draw.among.integer else float(rational(draw.value, tolerance))
    return draw._replace(value=value) if draw.among.has(value) else draw
