"""One variable: Sturm's theorem decides the goal, once the roots have been set apart."""

from flint import fmpq

from lemmacheck.proofs_checks.kernel import Condition, Line, negation, variables
from lemmacheck.proofs_checks.provers.polynomial.prover import Hopeless, Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import real_roots
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def decide(prover: Prover, region: Region, goal: Condition) -> Node | None:
    p = goal[0]
    if len(variables(p)) != 1:
        return None
    n, bits = int(p.total_degree()), max(c.height_bits() for c in p.coeffs())
    if not prover.afford(1 + n / 8 + n**2 * len(p) * bits / 10**6):
        return None
    proof = on_line(region, goal)
    if proof or not any(prover.points(region)):
        return proof
    if all(len(region.supports[i]) == 1 for i in region.relevant(p)):
        raise Hopeless
    return None


def on_line(region: Region, goal: Condition) -> Node | None:
    """Prove a goal in one variable from the facts in that variable alone."""
    (x,) = variables(goal[0])
    own = [i for i in region.usable() if region.supports[i] == {x}]
    cuts = _cuts(Line([*(region.facts[i] for i in own), negation(goal)], x))
    return None if cuts is None else {"rule": "sturm", "variable": x, "facts": own, "cuts": cuts}


def _cuts(line: Line) -> list[fmpq] | None:
    """Bisect until every piece is excluded, or until one is found to hold a solution."""
    reach, cuts = line.reach(), []
    known = sorted({root for f in line.factors if f.degree() <= 2 for root, _ in real_roots(f)})
    pieces = [(-reach, line.sign_changes(-reach), reach, line.sign_changes(reach))]
    while pieces:
        low, before, high, after = pieces.pop()
        roots = [a - b for a, b in zip(before, after, strict=True)]
        if line.excludes(low, high, roots):
            continue
        near = [root for root in known if low < root < high]
        middle = _middle(*near[:2]) if len(near) > 1 else _middle(low, high)
        while line.is_root(middle):
            middle = (3 * middle + (high if high - middle > middle - low else low)) / 4
        if sum(roots) <= 1 or line.holds_at(middle):
            return None
        cuts.append(middle)
        changes = line.sign_changes(middle)
        pieces += [(low, before, middle, changes), (middle, changes, high, after)]
    return sorted(cuts)


def _middle(low: fmpq, high: fmpq) -> fmpq:
    """A short number inside; halfway in order of magnitude where the ends differ widely."""
    if low < 0 < high:
        return fmpq()
    if high <= 0:
        return -_middle(-high, -low)
    if high > 8 * max(low, 1):
        return fmpq(2) ** ((low.floor().bit_length() + high.floor().bit_length()) // 2)
    scale = 2 ** (4 / (high - low)).floor().bit_length()
    return fmpq(((low + high) / 2 * scale).floor(), scale)
