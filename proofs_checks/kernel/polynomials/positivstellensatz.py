"""Check that polynomial facts imply a polynomial goal, for all real values of the variables.

A certificate is a tree. Each node names a rule and holds the proofs of that rule's side
conditions; docs/internals/polynomial-certificates.md lists the rules. Nothing here searches.
"""

from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import (
    MAX_DEGREE,
    SIGNS,
    Condition,
    Meter,
    coefficients,
    negation,
    read_rational,
    sign,
    whole,
)
from lemmacheck.proofs_checks.kernel.polynomials.positivity import (
    Ends,
    Line,
    as_bound,
    bernstein_holds,
)

Facts = list[Condition]
Node = dict[str, Any]
ANY_SIGN = {-1, 0, 1}


def check(facts: Sequence[Condition], goal: Condition, certificate: Node) -> None:
    """Raise `Rejected` unless the certificate shows that the facts imply the goal."""
    try:
        require(all(relation in SIGNS for _, relation in facts), "a fact has no relation")
        _replay(Meter(goal[0].context()), list(facts), goal, certificate)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise Rejected("the polynomial certificate is malformed") from error


def _replay(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    require(goal[1] in SIGNS, "a goal has no relation")
    meter.pay(len(facts))
    _RULES[node["rule"]](meter, facts, goal, node)


def _fact(facts: Facts, index: Any) -> Condition:
    return facts[whole(index, 0, len(facts) - 1)]


def _product(meter: Meter, facts: Facts, factors: list[Node]) -> tuple[fmpq_mpoly, set[int]]:
    """A product and the signs it can have. A factor is a fact, proved, or of unknown sign."""
    product, signs = meter.ring.constant(1), {1}
    for factor in factors:
        if "fact" in factor:
            p, relation = _fact(facts, factor["fact"])
            possible = SIGNS[relation]
        elif "relation" in factor:
            p, possible = meter.read(factor["polynomial"]), SIGNS[factor["relation"]]
            _replay(meter, facts, (p, factor["relation"]), factor["proof"])
        else:
            p, possible = meter.read(factor["polynomial"]), ANY_SIGN
        power = whole(factor.get("power", 1), 1, MAX_DEGREE)
        product = meter.multiply(product, p, power)
        signs = {s * t**power for s in signs for t in possible}
    return product, signs


def _sum(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """A positive multiple of the goal equals a sum of products whose signs settle its own."""
    multiplier, signs = _product(meter, facts, node.get("multiplier", []))
    require(signs == {1}, "the multiplier is not shown to be positive")
    rest, signs = meter.multiply(multiplier, goal[0]), {0}
    for term in node["terms"]:
        weight = read_rational(term["weight"])
        product, possible = _product(meter, facts, term["factors"])
        rest = meter.add(rest, meter.multiply(product, meter.ring.constant(-weight)))
        pairs = [(s, sign(weight) * t) for s in signs for t in possible]
        signs = ANY_SIGN if any(s * t < 0 for s, t in pairs) else {s or t for s, t in pairs}
    require(rest.is_zero(), "the terms do not add up to the goal")
    require(signs <= SIGNS[goal[1]], "the signs of the terms do not give the goal")


def _power(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """a > b follows from a^n > b^n, and a >= b from a^n >= b^n, if n is odd or a >= 0."""
    p, relation = goal
    require(relation in (">", ">="), "only an inequality may be raised to a power")
    n, a, one = whole(node["power"], 1, MAX_DEGREE), meter.read(node["larger"]), p**0
    if n % 2 == 0:
        _replay(meter, facts, (a, ">="), node["sign"])
    raised = meter.add(meter.multiply(one, a, n), meter.multiply(-one, meter.add(a, -p), n))
    _replay(meter, facts, (raised, relation), node["proof"])


def _lemma(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """A condition is proved first, and then used as one more fact."""
    lemma = meter.read(node["polynomial"]), node["relation"]
    _replay(meter, facts, lemma, node["proof"])
    _replay(meter, [*facts, lemma], goal, node["then"])


def _cases(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """The goal holds where a condition does, and where it does not."""
    condition = meter.read(node["polynomial"]), node["relation"]
    require(condition[1] in SIGNS, "a case has no relation")
    _replay(meter, [*facts, condition], goal, node["then"])
    _replay(meter, [*facts, negation(condition)], goal, node["else"])


def _contradiction(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """With the negated goal as one more fact, 0 != 0."""
    meter.pay(len(goal[0]))
    _replay(meter, [*facts, negation(goal)], (meter.ring.constant(0), "!="), node["proof"])


def _substitute(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """A fact's polynomial c*x + r takes the place of x as a variable, or is 0 in an equation.

    Then x is (t - r)/c or -r/c. The sign of c is proved, so that denominators are cleared by
    powers of |c|, and |c| > 0 becomes one more fact.
    """
    p, relation = _fact(facts, node["fact"])
    x, side = whole(node["variable"], 0, meter.ring.nvars() - 1), whole(node["side"], -1, 1)
    require(p.degrees()[x] == 1, "the fact is not linear in the variable")
    offset, slope = coefficients(p, x)
    top, bottom = side * (-offset if relation == "==" else meter.ring.gen(x) - offset), side * slope
    _replay(meter, facts, (bottom, ">"), node["sign"])
    *facts, goal = [(meter.substitute(q, x, top, bottom), rel) for q, rel in [*facts, goal]]
    _replay(meter, [*facts, (bottom, ">")], goal, node["proof"])


def _bernstein(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """The goal's Bernstein coefficients, on the box that some facts give, have its sign."""
    box: Ends = {}
    for index in node["bounds"]:
        bound = as_bound(_fact(facts, index))
        if bound is None:
            raise Rejected("a fact is not a bound on one variable")
        box[bound[0]] = bound[1]
    meter.pay(len(goal[0]) * meter.ring.nvars())
    require(bernstein_holds(goal, box, meter.substitute), "the Bernstein coefficients fall short")


def _sturm(meter: Meter, facts: Facts, goal: Condition, node: Node) -> None:
    """In one variable, no point meets some of the facts and the negated goal."""
    conditions = [*(_fact(facts, index) for index in node["facts"]), negation(goal)]
    cuts = [read_rational(cut) for cut in node["cuts"]]
    for p, _ in conditions:
        meter.pay_for_roots(p, cuts, len(conditions))
    line = Line(conditions, whole(node["variable"], 0, meter.ring.nvars() - 1))
    require(line.is_unsatisfiable(cuts), "Sturm's theorem leaves a piece of the line open")


_RULES: dict[str, Callable[[Meter, Facts, Condition, Node], None]] = {
    "sum": _sum,
    "power": _power,
    "lemma": _lemma,
    "cases": _cases,
    "contradiction": _contradiction,
    "substitute": _substitute,
    "bernstein": _bernstein,
    "sturm": _sturm,
}
