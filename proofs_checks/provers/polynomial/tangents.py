"""Replace every square root by a rational bound that is exact where the variables are equal.

For s = sqrt(g) and any t > 0, s <= (g + t^2)/(2*t) is the tangent at s = t, and dividing g by it
gives s >= 2*t*g/(g + t^2). This reaches sums of three or more roots, which squaring cannot.
"""

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, coefficients, univariate
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import real_roots
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def bound_roots(prover: Prover, region: Region, goal: Condition) -> Node | None:
    p, relation = goal
    radicands = {s: g for s in region.roots if (g := _radicand(region, s)) is not None}
    roots = [s for s, g in radicands.items() if p.degrees()[s] == 1 and not g.is_constant()]
    if relation not in (">", ">=") or len(roots) < 3:
        return None
    for level in _diagonal_points(region):
        touches = [_touch(region, radicands, s, level) for s in roots]
        with prover.share(0.8):
            if proof := _replace(prover, region, goal, list(zip(roots, touches, strict=True))):
                return proof
    return None


def _radicand(region: Region, s: int) -> fmpq_mpoly | None:
    offset, *_, lead = parts = coefficients(region.facts[region.roots[s]][0], s)
    plain = len(parts) == 3 and lead.is_constant() and region.starts_at_zero(s)
    return -offset / lead if plain else None


def _diagonal_points(region: Region) -> list[fmpq]:
    """Values at which a hypothesis is tight when all the variables take them, or else 1."""
    first = [region.ring.gen(0)] * region.ring.nvars()
    hypotheses = [region.facts[i][0] for i in region.hypotheses]
    found = [root for f in hypotheses for root in real_roots(univariate(f.compose(*first), 0))]
    return sorted({value for value, exact in found if exact and value > 0})[:2] or [fmpq(1)]


def _touch(region: Region, radicands: dict[int, fmpq_mpoly], s: int, level: fmpq) -> fmpq_mpoly:
    """The root's value on the diagonal: exact if a constant root can express it, else rounded."""
    g = radicands[s]
    square = abs(g(*[level] * region.ring.nvars())) or fmpq(1)
    for w, constant in radicands.items():
        if constant.is_constant() and constant.leading_coefficient() > 0:
            ratio = square / constant.leading_coefficient()
            if (ratio.p * ratio.q).is_square():
                return ratio.sqrt() * region.ring.gen(w)
    return region.ring.constant(fmpq((square.p * square.q * 4**4).isqrt(), square.q * 2**4))


def _replace(
    prover: Prover, region: Region, goal: Condition, touches: list[tuple[int, fmpq_mpoly]]
) -> Node | None:
    """Bound the first root from the side that its coefficient calls for, and then the rest.

    In each case scale*p = times*((s - t)^2*outside + cofactor*f) + kept*rest, with f the
    definition of s and `rest` free of s.
    """
    if not touches:
        return prover.prove(region, goal)
    (s, t), (p, relation) = touches[0], goal
    root, index, slope = region.ring.gen(s), region.roots[s], p.derivative(s)
    f = region.facts[index][0]
    lead, side = coefficients(f, s)[-1], prover.side(region, slope)
    scale, outside, cofactor, kept = root**2 - f / lead + t**2, p**0, -1 / lead, p**0
    if side > 0:
        times, outside, cofactor = slope, root, (2 * t - root) / lead
    elif side < 0:
        times, scale = -slope, 2 * t
    else:  # p is linear in s, so it is enough that it holds at s = 0 and at the tangent
        times, kept = p - slope * root, root
    rest = (scale * p - times * (outside * (root - t) ** 2 + cofactor * f)) / kept
    if not prover.afford(2 + len(rest) / 20) or not prover.plausible(region, (rest, relation)):
        return None
    signs = prover.factors(region, [(scale, ">"), (times * outside, ">="), (kept, relation)])
    if not signs or not (proof := _replace(prover, region, (rest, relation), touches[1:])):
        return None
    return steps.total(
        steps.term(1, signs[1], steps.unsigned(root - t, 2)),
        steps.term(1, steps.unsigned(times * cofactor), steps.fact(index)),
        steps.term(1, signs[2], steps.proved((rest, relation), proof)),
        multiplier=[signs[0]],
    )
