"""Attempts to get a false claim through each rule, each beside a true twin that it accepts.

The step is made by hand. The search then proves whatever goals it leaves, if it can, and the whole
is replayed. So a false claim gets through if the rule leaves out a side condition.
"""

import math
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.kernel import certificate
from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.rules.table import ENTRIES
from lemmacheck.proofs_checks.kernel.terms.formulas import from_tree
from lemmacheck.proofs_checks.provers.attempt import Attempt
from lemmacheck.proofs_checks.provers.portfolio import Portfolio
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.plain import parse_expression

ROUNDS = 2
NOT_FORMULAS = ("is", "name", "variable", "index", "apply", "tree")


def claim(text):
    """`claim; x: real [0, 1]; assumption; ...`."""
    statement, *rest = map(str.strip, text.split(";"))
    domains = dict(map(str.strip, part.split(":")) for part in rest if ":" in part)
    return read_claim(statement, domains, [part for part in rest if ":" not in part])


def formula(value):
    if isinstance(value, list):
        return list(map(formula, value))
    if isinstance(value, dict):
        return {name: formula(item) for name, item in value.items()}
    if isinstance(value, tuple):  # a condition: a formula and a relation
        return [formula(value[0]), value[1]]
    if value in ("oo", "-oo"):
        return ["oo"] if value == "oo" else ["neg", ["oo"]]
    return from_tree(parse_expression(value)) if isinstance(value, str) else value


def step(rule, **arguments):
    named = {name.rstrip("_"): value for name, value in arguments.items()}
    return {"rule": rule} | {k: v if k in NOT_FORMULAS else formula(v) for k, v in named.items()}


def searched(goals):
    search = Portfolio()
    for level in range(ROUNDS):
        if (nodes := search.run(goals, level, math.inf)) is not None:
            return [node.certificate() for node in nodes]
    raise Rejected("a goal is left open")


def gets_through(text, first):
    """Whether the claim is accepted with this step on its last goal."""
    *others, last = certificate.claim_goals(claim(text))
    try:
        own = {**first, "proofs": searched(certificate.apply(last, first))}
        certificate.replay(claim(text), {"format": 1, "proofs": [*searched(others), own]})
    except Rejected:
        return False
    return True


def either_way(first):
    """The normal form of an equation has either sign, and a primitive must have the same."""
    yield first
    if first["rule"] == "termwise":
        yield {**first, "primitive": ["neg", first["primitive"]]}


def monotone(low, high, anchor, over="1", **options):
    return step("monotone", variable="x", low=low, high=high, anchor=anchor, over=over, **options)


def concave(low, high, limits=(False, False)):
    return step("concave", variable="x", low=low, high=high, over="1", limits=list(limits))


def induction(low, high="oo"):
    return step("induction", variable="n", low=low, high=high)


def termwise(index, primitive, **options):
    return step("termwise", which=0, index=index, primitive=primitive, **options)


def dominated(index, primitive, plus="0", **options):
    return step("dominated", index=index, primitive=primitive, plus=plus, **options)


def sides(left, function, over="1"):
    return step("both-sides", left=left, over=over, apply=function)


def lemma(that, conditions, **at):
    return step("lemma", that=that, is_=">=", if_=conditions, at=at)


N0, N1 = "n: int [0, oo)", "n: int [1, oo)"
# Each row: the step, the true claim and the false one, and the false one's step if it is another.
# A claim `0*binder == 0` says only that the binder converges.
# fmt: off
ATTEMPTS = {
    "cases: the boundary belongs to one side": (
        step("cases", on="x", is_=">"), "abs(x) + x^2 > x; x != 0", "abs(x) + x^2 > 0"),
    "cases: on a term that is undefined": (
        step("cases", on="log(x)", is_=">"), "x^2 + 1 > x; x > 0", "x^2 > x/2; x > -1"),
    "have: is proved before it is used": (
        step("have", that="x - y", is_=">"), "exp(x) > exp(y); x > y + 1", "x > y"),
    "contradict: may not use the fact that it denies": (
        step("contradict", fact=0), "y > 0; exp(x) < 1 + x", "y > 0; exp(x) <= 1 + x"),
    "rewrite: needs the equation": (
        step("rewrite", atom="x", as_="y"), "exp(x) == exp(y); x == y", "exp(x) == exp(y); x >= y"),
    "define: an old name": (
        step("define", name="u", as_="x^2"), "exp(x^2) >= 1 + x^2", "u >= x^2"),
    "define: a quotient is no integer": (
        step("define", name="m", as_="n/2"), f"n^2 >= n; {N0}", f"n^2 >= 2*n; {N0}"),
    "lemma: its conditions are owed": (
        lemma("u^3 - u", [("u - 1", ">=")], u="x"), "x^3 >= x; x^5 >= x^2 + 1",
        "x^3 >= x; x >= 0"),
    "lemma: its variables are not the goal's integers": (
        lemma("n^2 - n", [("n - 1", ">=")], n="x"), f"x^2 >= x; x^5 >= x^2 + 1; {N0}",
        f"x^2 >= x; {N0}", lemma("n^2 - n", [], n="x")),
    "lemma: a free variable is not captured by an index": (
        lemma("integral(u, s, 0, 1) - 1/2", [("u - 1/2", ">=")], u="t"), "t >= 1/2; t^3 >= 1/8",
        "t >= 1/2", lemma("integral(t, s, 0, 1) - 1/2", [])),
    "summands: one must be strict": (
        step("summands", first="x^2"), "x^2 + exp(y) - y > 0", "x^2 + y^2 > 0",
        step("summands", first="x^2", strict=True)),
    "summands: nonzero parts can cancel": (
        step("summands", first="x"), "x + exp(y) > y; x > 0", "x + y != 0; x > 0; y < 0"),
    "factors: must multiply to the term": (
        step("factors", first="exp(x) - 1 - x", second="exp(y) - y"),
        "(exp(x) - 1 - x)*(exp(y) - y) >= 0", "(exp(x) - 1 - x)*(exp(y) - y) >= 1"),
    "both-sides: squaring a negative side": (
        sides("x", 2), "x >= sqrt(y); x^2 >= y; x >= 0; y > 0", "x >= sqrt(y); x^2 >= y; y > 0"),
    "both-sides: squaring an equation": (
        sides("x", 2), "x == y; x^2 == y^2; x >= 0; y >= 0", "x == y; x^2 == y^2; x >= 0"),
    "both-sides: dividing by a negative scale": (
        sides("x", "exp", "2"), "x >= y; exp(x) >= exp(y)", "y >= x; exp(x) >= exp(y)",
        sides("x", "exp", "-1")),
    "both-sides: the power 0": (
        sides("x", 1), "x >= y; x > 0; x^3 >= y^3", "x >= y; x > 0", sides("x", 0)),
    "monotone: a pole inside the range": (
        monotone("-oo", "oo", "0"), "x/(1+x^2) <= x^2 + x", "1/(1-x) >= 1; x >= 0; x != 1",
        monotone("0", "oo", "0")),
    "monotone: a pole of tan": (
        monotone("0", "3", "0"), "x >= sin(x); x: real [0, 3]",
        "tan(x) >= 0; x: real [2, 3]"),
    "monotone: a zero of the scale inside the range": (
        monotone("0", "oo", "0", "(x+1)^2"), "exp(x) >= (x+1)^2*exp(-x); x >= 0",
        "x*(x-1) <= 0; x > 1", monotone("0", "oo", "0", "(x-1)^2")),
    "monotone: a negative scale": (
        monotone("0", "oo", "0", "2"), "x >= sin(x); x >= 0", "x <= sin(x); x >= 0",
        monotone("0", "oo", "0", "-1")),
    "monotone: the point lies outside the range": (
        monotone("0", "oo", "0"), "x >= sin(x); x >= 0", "x >= sin(x); x >= -1"),
    "monotone: an end that moves": (
        monotone("0", "oo", "0"), "x >= atan(x); x >= 0", "x <= atan(x); x >= 0",
        monotone("0", "0*x", "0")),
    "monotone: an anchor that moves": (
        monotone("0", "oo", "0"), "exp(x) >= 1 + x; x >= 0", "exp(x) >= 2 + x; x >= 0",
        monotone("0", "oo", "x + 2")),
    "monotone: strict at the anchor": (
        monotone("-oo", "oo", "0", strict=True), "exp(x) > 1 + x; x != 0", "exp(x) > 1 + x"),
    "monotone: a jump": (
        monotone("0", "oo", "0"), "x - atan(x) >= 0; x >= 0", "x - 2*floor(x) >= 0; x >= 0"),
    "monotone: 0^x jumps at 0": (
        monotone("0", "oo", "0"), "2^x + x^3 >= 1 + x/2; x >= 0", "0^x + x >= 1; x >= 0"),
    "monotone: between the integers": (
        monotone("0", "oo", "0"), "x >= atan(x); x: int [0, oo)",
        "x - x^2 >= 0; x: int [0, oo)"),
    "monotone: other facts about the variable are not used": (
        monotone("0", "oo", "0"), "x^3 + x >= atan(x); x^2 >= 1; x >= 0",
        "x^3 - 3*x >= 0; x^2 >= 1; x >= 0"),
    "monotone: a limit is not the value at a closed end": (
        monotone("0", "oo", "0", limit=True), "x - log(x+1) >= 0; x > 0",
        "x - 2*log(x+1) >= 0; x > 0"),
    "monotone: a limit says nothing of the end itself": (
        monotone("0", "oo", "0", limit=True, strict=True), "x > atan(x); x > 0",
        "x > atan(x); x >= 0"),
    "monotone: a limit of 0 is not positive": (
        monotone("0", "oo", "oo", "x", strict=True), "1/x > log(1 + 1/x); x > 0",
        "y/x > log(1 + y/x); x > 0; y >= 0"),
    "monotone: an infinite limit of the wrong sign": (
        monotone("0", "1", "1"), "x - 1 >= log(x); x: real (0, 1]",
        "log(x) + 1 >= 0; x: real (0, 1]", monotone("0", "1", "0", limit=True)),
    "monotone: an integral whose limits meet at a pole": (
        monotone("0", "1", "0"), "integral(exp(t^2), t, -x, x) >= 2*x; x: real (0, 1]",
        "integral(1/t, t, x, 2*x) <= x; x: real (0, 1]"),
    "concave: a kink": (
        concave("-1", "1"), "cos(x) >= x^2/2; x: real [-1, 1]", "abs(x) >= 1/2; x: real [-1, 1]"),
    "concave: a pole": (
        concave("-1", "1"), "cos(x) >= x^4/2; x: real [-1, 1]",
        "2 - 1/x^2 >= 0; x: real [-1, 1]; x != 0", step(
            "concave", variable="x", low="-1", high="1", over="x^2", limits=[False, False])),
    "concave: both ends count": (
        concave("0", "pi/2"), "sin(x) >= 2*x/pi; x >= 0; x <= pi/2",
        "sin(x) >= 2*x/3; x >= 0; x <= pi/2"),
    "concave: no equation": (
        concave("0", "1"), "sin(x) >= x*sin(1); x: real [0, 1]",
        "sin(x) == x*sin(1); x: real [0, 1]"),
    "induction: over the reals": (
        induction("0"), f"2^n >= n + 1; {N0}", "2^n >= n + 1; n >= 0"),
    "induction: from a fraction": (
        induction("1"), f"2^n >= n + 1; {N1}", f"n^2 - 2*n + 3/4 >= 0; {N1}",
        induction("1/2")),
    "induction: below the start": (
        induction("4"), "2^n >= n^2; n: int [4, oo)", "2^n >= n^2; n: int [3, oo)"),
    "induction: beyond the end": (
        induction("0", "1"), "2^n <= n + 1; n: int [0, 1]", "2^n <= n + 1; n: int [0, 2]"),
    "induction: over a gap in the hypotheses": (
        induction("0"), f"2^n >= n + 1; {N0}; n != 2", f"2^n >= n^2; {N0}; n != 2"),
    "evaluate: a ball around 0": (
        step("evaluate", bits=3000), "exp(10^-500) > 1", "atan(1/2) + atan(1/3) > pi/4"),
    "evaluate: no equation": (
        step("evaluate", bits=3000), "exp(10^-500) != 1", "exp(10^-500) == 1"),
    "boxes: all of them are needed": (
        step("boxes", tree="00..0.."), "exp(x) > 2*x; x: real [0, 1]",
        "exp(x) > 3*x; x: real [0, 1]", step("boxes", tree="00..")),
    "boxes: an unbounded variable": (
        step("boxes", tree="00..0.."), "exp(x) > 2*x; x: real [0, 1]", "cos(x) > x; x >= 0"),
    "boxes: a narrow dip at a kink": (
        step("boxes", tree="0.."), "abs(x - 1/3) + 1/2 > x/2; x: real [0, 1]",
        "abs(x - 1/3) > 1/100; x: real [0, 1]"),
    "cut: beyond the end of a sum": (
        step("cut", which=0, at="1"), f"sum(1/k, k, 1, n) >= 1; {N1}",
        f"sum(1/k, k, 1, n) >= 1; {N0}"),
    "cut: before its start": (
        step("cut", which=0, at="1"), f"sum(1/(k+1), k, 1, n) >= 1/2; {N1}",
        "sum(1/(k+1), k, 3, n) >= 1/3; n: int [2, oo)", step("cut", which=0, at="1")),
    "cut: a part of a divergent integral": (
        step("cut", which=0, at="1"), "0*integral(exp(-x*t), t, 0, oo) == 0; x > 0",
        "0*integral(exp(-x*t), t, 0, oo) == 0; x >= 0"),
    "reindex: a sum is not stretched": (
        step("reindex", which=0, scale="1", shift="1"),
        f"sum(1/k, k, 1, n) == sum(1/(k+1), k, 0, n-1); {N1}",
        f"sum(1/k, k, 2, 2*n) == sum(1/k, k, 1, n); {N1}",
        step("reindex", which=0, scale="2", shift="0")),
    "reindex: a scale that may be 0": (
        step("reindex", which=0, scale="x", shift="0"),
        "integral(exp(-t), t, 0, x) <= x; x > 0", "integral(exp(-t), t, 0, 1+x) <= x; x >= 0"),
    "logs-of-product: a factor of 0": (
        step("logs-of-product", which=0), f"prod(1 + 1/k, k, 1, n) >= 1; {N1}",
        f"prod(1 - 1/k, k, 1, n) > 0; {N1}"),
    "termwise: a sum that runs backward is empty": (
        termwise("k", "k*(k-1)"), "sum(k, k, 1, n) == n*(n+1)/2; n: int [0, oo)",
        "sum(k, k, 1, n) == n*(n+1)/2; n: int [-2, oo)"),
    "termwise: an integral that runs backward": (
        termwise("t", "t"), "integral(exp(t^2), t, 0, x) >= x; x >= 0",
        "integral(exp(t^2), t, 0, x) >= x"),
    "termwise: strict, over a range with no length": (
        termwise("t", "0", strict=True), "integral(exp(t^2), t, 0, x) > 0; x > 0",
        "integral(exp(t^2), t, 0, x) > 0; x >= 0"),
    "termwise: strict, over no terms": (
        termwise("k", "0", strict=True), f"sum(1/k, k, 1, n) > 0; {N1}",
        "sum(1/k, k, 1, n) > 0; n: int [0, oo)"),
    "termwise: an antiderivative with a pole": (
        termwise("t", "atan(t)"), "integral(1/(1+t^2), t, -x, x) == 2*atan(x); x > 0",
        "integral(1/(1+t^2), t, -x, x) == -2*atan(1/x); x > 0", termwise("t", "-atan(1/t)")),
    "termwise: an antiderivative with a jump": (
        termwise("t", "exp(t)"), "integral(exp(t), t, 0, x) == exp(x) - 1; x > 0",
        "integral(exp(t), t, 0, x) == exp(x) - 1 + floor(x); x > 0",
        termwise("t", "exp(t) + floor(t)")),
    "termwise: a primitive that is simpler on the range": (
        termwise("k", "2^k"), f"sum(2^k, k, 1, n) == 2^(n+1) - 2; {N1}",
        f"sum(2^k, k, 1, n) == 2^(n+1) - 1; {N1}", termwise("k", "2^k + max(k - n, 0)")),
    "termwise: a series keeps its limit": (
        termwise("k", "-x/(k+x)"), "sum(1/((k+x)*(k+x+1)), k, 0, oo) == 1/x; x > 0",
        "sum(1/((k+x)*(k+x+1)), k, 0, oo) == 1/x - 1; x > 0", termwise("k", "x - x/(k+x)")),
    "termwise: a primitive in two indices": (
        termwise("k", "-x/k"), "x*sum(1/(k*(k+1)), k, 1, oo) == x",
        "sum(1/(1+k^2), k, -oo, oo) <= x; x > 0", termwise("j", "(j - k)/(1 + k^2)")),
    "termwise: a primitive with no limit": (
        termwise("k", "-2/2^k"), "sum(1/2^k, k, 0, oo) == x + 2; x^3 == 0",
        "sum(1/2^k, k, 0, oo) <= x; x > 1", termwise("k", "-(-1)^k")),
    "proper: a pole at an end": (
        step("proper"), "0*integral(1/t, t, x, 1) == 0; x > 0",
        "0*integral(1/t, t, x, 1) == 0; x >= 0"),
    "proper: an infinite range": (
        step("proper"), "0*integral(exp(t), t, 0, x) == 0", "0*integral(exp(t), t, 0, oo) == 0"),
    "enclosed: a divergent series": (
        step("enclosed"), "0*sum(1/k^2, k, 1, oo) == 0", "0*sum(1/(k*log(k)), k, 2, oo) == 0"),
    "enclosed: a principal value": (
        step("enclosed"), "0*integral(t/(1+t^4), t, -oo, oo) == 0",
        "0*integral(t/(1+t^2), t, -oo, oo) == 0"),
    "dominated: from both sides": (
        dominated("k", "-2/k"), "0*sum(1/(k^2+x), k, 1, oo) == 0; x > 0",
        "0*sum(1/k^2 - x/k, k, 1, oo) == 0; x > 0"),
    "dominated: by what diverges": (
        dominated("t", "-1/t"), "0*integral(1/(t^2+x), t, 1, oo) == 0; x > 0",
        "0*integral(1/(t+x), t, 1, oo) == 0; x > 0", dominated("t", "log(t)")),
    "dominated: by itself": (
        dominated("k", "0", "sum(1/k^2, k, 1, oo)"), "0*sum(1/(k^2+x), k, 1, oo) == 0; x > 0",
        "0*sum(1/k, k, 1, oo) == 0", dominated("k", "0", "sum(1/k, k, 1, oo)")),
    "table: outside an entry's conditions": (
        step("table", name="log-series", at=["x"]), "0*sum(x^k/k, k, 1, oo) == 0; x: real (0, 1)",
        "0*sum(x^k/k, k, 1, oo) == 0; x: real (0, 1]"),
    "table: a real for an integer": (
        step("table", name="binomial-term", at=["n", "2", "x"]),
        "(1+x)^n >= n*(n-1)/2*x^2; x > 0; n: int [2, oo)",
        "(1+x)^n >= binomial(n, 1/2)*sqrt(x) + 1; x > 0; n: int [1, oo)",
        step("table", name="binomial-term", at=["n", "1/2", "x"])),
    "stirling: the remainders alternate": (
        step("stirling", at="x", terms=0, order=0),
        "log(gamma(x)) > (x - 1/2)*log(x) - x + log(2*pi)/2; x > 1",
        "log(gamma(x)) > (x - 1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x); x > 1",
        step("stirling", at="x", terms=1, order=0)),
    "angle-sum: the signs": (
        step("angle-sum", a="x", b="y"), "cos(x+y) == cos(x)*cos(y) - sin(x)*sin(y)",
        "cos(x+y) == cos(x)*cos(y) + sin(x)*sin(y)"),
}
# fmt: on


@pytest.mark.parametrize("name", ATTEMPTS)
def test_a_rule_takes_the_true_claim_and_not_its_false_twin(name):
    first, true, false, *other = ATTEMPTS[name]
    assert any(gets_through(true, each) for each in either_way(first))
    assert not any(gets_through(false, each) for each in either_way(other[0] if other else first))


SUM, SERIES = f"sum(1/k, k, 1, n) >= x; {N1}", "sum(x^k, k, 1, oo) >= y; x: real (0, 1)"
PRODUCT = "prod(1 + x^k, k, 1, oo) >= y; x: real (0, 1)"


@pytest.mark.parametrize(
    ("text", "first", "reason"),
    [
        ("x > y", step("rewrite", atom="2*x", as_="y"), "only an atom"),
        ("x > y", step("contradict", fact=-1), "not there"),
        ("x > y", step("polynomial", using=[0], certificate={}), "not there"),
        ("x*y == 0", step("factors", first="x", second="y"), "an inequality"),
        ("x != y", monotone("0", "1", "0"), "an inequality or an equation"),
        ("x > y", monotone("x - 1", "oo", "0"), "an end depends"),
        ("x > y", monotone("0", "oo", "x"), "anchor depends"),
        ("x > y", monotone("oo", "oo", "0"), "empty"),
        ("x > y", monotone("0", "2", "1", limit=True), "at an end"),
        ("x > y", monotone("0", "2", "oo"), "at an end"),
        ("x == y", concave("0", "1"), "an inequality"),
        ("x > y", concave("0", "oo"), "infinite"),
        ("x > y", step("evaluate", bits=50), "not a constant"),
        ("x^2 + 1 == y; x: real [0, 1]; y: real [0, 2]", step("boxes", tree="."), "no equation"),
        ("x^2 > 0; x: real [0, 1]", step("boxes", tree="0" * 5000), "halved too often"),
        ("x^2 > 0; x: real [0, 1]", step("boxes", tree="." * 300_000), "too many boxes"),
        ("x > y", step("stirling", at="x", terms=10**6, order=0), "too many"),
        ("x > y", step("table", name="binomial-term", at=["x", "1", "y"]), "not an integer"),
        ("x > y", step("proper"), "no rule"),
        (SUM, step("reindex", which=0, scale="2", shift="0"), "no such change"),
        (SUM, step("reindex", which=0, scale="1", shift="1/2"), "no such change"),
        (SUM, step("logs-of-product", which=0), "not a finite product"),
        (SUM, termwise("j", "j*k"), "written in the index k"),
        (SUM.replace(">=", "!="), termwise("k", "0"), "an inequality or an equation"),
        (SERIES, step("reindex", which=0, scale="-1", shift="0"), "not reversed"),
        (SERIES, termwise("k", "k"), "diverges"),
        (PRODUCT, step("logs-of-product", which=0), "not a finite product"),
        (PRODUCT, termwise("k", "0"), "cannot be gathered"),
        ("0*sum(x^k, k, 1, oo) == 0", step("proper"), "not an integral"),
        ("0*integral(floor(1/t), t, 0, 2) == 0", step("proper"), "may jump"),
    ],
)
def test_a_step_that_does_not_fit_its_goal_is_refused(text, first, reason):
    with pytest.raises(Rejected, match=reason):
        certificate.apply(certificate.claim_goals(claim(text))[-1], first)


@pytest.mark.parametrize(
    ("first", "owed"),
    [
        (step("table", name="log-gamma", at=["x", "y"]), "x > 0"),
        (step("table", name="log-series", at=["x"]), "x < 1"),
        (step("stirling", at="x", terms=0, order=1), "x > 0"),
        (step("reindex", which=0, scale="x", shift="0"), "x < 0"),
    ],
)
def test_a_step_leaves_its_condition_as_a_goal(first, owed):
    goal = certificate.claim_goals(claim("integral(exp(t^2), t, 0, y) > x; y > 0"))[-1]
    (condition,) = certificate.claim_goals(claim(owed))
    left = [(each.term, each.relation) for each in certificate.apply(goal, first)]
    assert (condition.term, condition.relation) in left


def test_every_rule_is_attempted():
    rules = {*certificate.SIGN_RULES, *certificate.CONVERGENCE_RULES}
    assert rules - {row[0]["rule"] for row in ATTEMPTS.values()} == {"polynomial", "solver"}


# The same for what the checker sees for itself: the normal form, and the claim's hypotheses.
# fmt: off
TWINS = [
    ("x/x == 1; x > 0", "x/x == 1; x >= 0"),
    ("0*log(x) == 0; x > 0", "0*log(x) == 0; x >= 0"),
    ("sqrt(x^2) == x; x >= 0", "sqrt(x^2) == x"),
    ("sqrt(x*y) == sqrt(-x)*sqrt(-y); x < 0; y < 0", "sqrt(x*y) == sqrt(x)*sqrt(y); x*y > 0"),
    ("log(x^2) == 2*log(-x); x < 0", "log(x^2) == 2*log(x); x != 0"),
    ("(x^3)^(1/3) == x; x >= 0", "(x^3)^(1/3) == x"),
    (f"0^n == 0; {N1}", f"0^n == 0; {N0}"),
    ("x^y > 0; x > 0", "x^y > 0; x >= 0; y >= 0"),
    ("(-1)^(2*n) == 1; n: int", "(-1)^(2*n) == 1; n: real"),
    ("floor(2*n + x) == 2*n + floor(x); n: int", "floor(n/2 + x) == n/2 + floor(x); n: int"),
    ("n >= 1; n: int; n > 0", "n >= 2; n: int; 2*n > 1"),
    ("gamma(x+1) == x*gamma(x); x > 0", "gamma(x+1) == x*gamma(x); x >= 0"),
    (f"binomial(n, n) == 1; {N0}", "binomial(n, n) == 1; n: int"),
    (f"sum(1, k, 1, n) == n; {N0}", "sum(1, k, 1, n) == n; n: int"),
    (f"sum(1/x, k, 1, n) == n/x; {N0}; x > 0", f"sum(1/x, k, 1, n) >= 0; {N0}; x >= 0"),
    ("0*sum(1/k, k, 1, n) == 0; n: int", "0*sum(1/k, k, 1, n) == 0; n: real [1, oo)"),
    ("sum(sum(k, j, 1, 2), k, 1, 3) == 12", "sum(sum(k, k, 1, 2), k, 1, 3) == 12"),
    ("sum(j, k, 1, n) == n*j; n: int [0, 9]", "sum(k, j, 1, n) == sum(j, j, 1, n); n: int [0, 99]"),
    ("integral(t/t, t, 0, 1) == 1", "integral(t/t, t, -1, 1) == 2"),
    ("x > 0; log(x) > -5", "x > 0; x^2 > 1/4"),
    ("x > 0; x^3 > 0", "x > 0; x^n > 0; n: int"),
    ("x > 0; gamma(x) > 0; x >= 1", "x > 0; gamma(x) > 0"),
    ("x >= 0; sqrt(x) >= y", "x >= 0; x^y >= 0; y >= 0"),
    (f"x > 0; log(x) + sum(log(x), k, 1, n) > 0; {N0}", f"x > 0; sum(log(x), k, 1, n) >= 0; {N0}"),
    ("0*sqrt(x) == 0; x >= 0", "0*sqrt(x) == 0"),
    ("0*x^(-1/2) == 0; x > 0", "0*x^(-1/2) == 0; x >= 0"),
    ("0*x^y == 0; x >= 0; y >= 0", "0*x^y == 0; y >= 0"),
    (f"binomial(n, n+1) == 0; {N0}", "binomial(n, -n) == 0; n: int (-oo, -1]"),
    ("m + 1 > k; r >= k; m >= r", "m > k; r >= k; m >= r"),
    ("m > k; r > k; 2*m >= 2*r", "m >= k; r >= k; m <= r"),
    ("exp((x*v + x + y)/(v+1)) == exp(x)*exp(y/(v+1)); v > 0", "exp((x+y)/(v+1)) >= exp(x); v > 0"),
    ("x < x + 1 < x + 2", "x < x + 2 < x + 1"),
    ("x > 0; x > 1; x < 2", "x > 0; x > 2; x < 1"),
]
# fmt: on


def is_proved(text):
    attempt = Attempt(claim(text))
    return any(attempt.round(level, math.inf) for level in range(ROUNDS))


def is_evident(text):
    try:
        certificate.replay(claim(text), {"format": 1, "proofs": []})
    except Rejected:
        return False
    return True


@pytest.mark.parametrize(("true", "false"), TWINS)
def test_the_normal_form_and_the_search_take_only_the_true_twin(true, false):
    assert is_evident(true)
    assert not is_evident(false)
    assert not is_proved(false)


def test_z3_is_asked_again_about_a_step_that_names_it():
    asked = claim("x^2 + y^2 >= x*y; x > y")
    word = {"rule": "solver", "proofs": []}
    assert certificate.replay(asked, {"format": 1, "proofs": [word]}) == ["z3"]
    for other in ("x^2 + y^2 >= 3*x*y; x > y", "x^2 + y^2 > x*y; x >= y", "1 > 2"):
        with pytest.raises(Rejected, match="does not follow"):
            certificate.replay(claim(other), {"format": 1, "proofs": [word]})


def test_a_part_of_a_convergent_series_needs_no_proof_of_its_own():
    *_, goal = certificate.claim_goals(claim(f"sum(x^k, k, 0, oo) > 2*y; x: real (0, 1); {N0}"))
    left = certificate.apply(goal, step("cut", which=0, at="n"))
    assert [part.relation for part in left] == [">"]


def nested(depth, wrap, core="x"):
    for _ in range(depth):
        core = wrap(core)
    return core


@pytest.mark.parametrize(
    "bomb",
    [
        nested(8, lambda body: ["sum", body, "k", "1", "30"]),
        nested(40, lambda inner: ["max", ["sin", inner], "y"]),
        nested(5, lambda inner: ["^", inner, "9999"], "9"),
        nested(40, lambda inner: ["^", ["+", inner, "y", "1"], "2"]),
        nested(5000, lambda inner: ["neg", inner]),
        ["^", ["+", "x", "y", ["pi"], ["e"], "9" * 999], "200"],
        ["*", *[["^", "999999999", "9999"]] * 1000],
        formula("(x + y)^200*(x + 2*y)^200 + 1"),
        "1e999999999",
    ],
    ids=[
        "sums",
        "maxima",
        "tower",
        "squares",
        "depth",
        "expansion",
        "product",
        "factors",
        "literal",
    ],
)
def test_a_step_that_is_too_large_is_refused(bomb):
    proof = {"rule": "have", "that": bomb, "is": ">", "proofs": []}
    with pytest.raises(Rejected, match="too large|too many|too deeply|malformed"):
        certificate.replay(claim("x > y"), {"format": 1, "proofs": [proof]})


def test_the_manual_has_a_line_for_each_rule_and_each_entry_of_the_table():
    page = (Path(__file__).parents[3] / "docs/internals/certificates.md").read_text()
    lines = [f"| `{rule}` |" for rule in {*certificate.SIGN_RULES, *certificate.CONVERGENCE_RULES}]
    lines += [f"| `{name}` | `{entry.statement}` |" for name, entry in ENTRIES.items()]
    assert [line for line in lines if line not in page] == []


def test_each_rule_says_why_it_is_sound():
    rules = {**certificate.SIGN_RULES, **certificate.CONVERGENCE_RULES}
    assert [name for name, rule in rules.items() if "Sound because" not in rule.__doc__] == []
