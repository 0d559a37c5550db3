"""Each side condition of each rule: a goal that a certificate gives, and one that it must not."""

import pytest

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.polynomials.positivstellensatz import check

X, Y = {"1 0": "1"}, {"0 1": "1"}


def fact(index, power=1):
    return {"fact": index, "power": power}


def free(p, power=1):
    return {"polynomial": p, "power": power}


def product(*factors, weight="1", multiplier=()):
    terms = [{"weight": weight, "factors": list(factors)}]
    return {"rule": "sum", "terms": terms, "multiplier": list(multiplier)}


def plus(*sums):
    return {"rule": "sum", "terms": [term for one in sums for term in one["terms"]]}


def box(*bounds):
    return {"rule": "bernstein", "bounds": list(bounds)}


def sturm(facts, *cuts):
    return {"rule": "sturm", "variable": 0, "facts": facts, "cuts": list(cuts)}


def power(n, larger, proof, sign=None):
    return {"rule": "power", "power": n, "larger": larger, "sign": sign, "proof": proof}


def substitute(index, side, sign, proof):
    node = {"rule": "substitute", "fact": index, "variable": 0, "side": side}
    return node | {"sign": sign, "proof": proof}


def branch(rule, p, relation, **proofs):
    return {"rule": rule, "polynomial": p, "relation": relation, **proofs}


FIRST, SECOND = product(fact(0)), product(fact(1))
PAIRS = {
    "the identity is exact": (FIRST, "x > 0 | x > 0", "x > 0 | x > 1/10^40"),
    "a weak fact is not strict": (FIRST, "x >= 0 | x >= 0", "x >= 0 | x > 0"),
    "a weak fact may vanish": (FIRST, "x > 0 | x != 0", "x >= 0 | x != 0"),
    "a weak fact is no equation": (FIRST, "x == 0 | x == 0", "x >= 0 | x == 0"),
    "a weight turns the sign": (
        product(fact(0), weight="-1"),
        "x == 0 | x <= 0",
        "x >= 0 | x <= 0",
    ),
    "a zero weight is not strict": (
        product(fact(0), weight="0"),
        "x > 0 | 0 >= 0",
        "x > 0 | 0 > 0",
    ),
    "a square may vanish": (product(free(X, 2)), "| x^2 >= 0", "| x^2 > 0"),
    "an odd power keeps both signs": (product(fact(0, 3)), "x > 0 | x^3 > 0", "x != 0 | x^3 > 0"),
    "only zero cancels a free factor": (
        product(free(Y), fact(0)),
        "x == 0 | x*y >= 0",
        "x >= 0 | x*y >= 0",
    ),
    "nonzero terms may cancel": (
        plus(FIRST, SECOND),
        "x != 0; y == 0 | x + y != 0",
        "x != 0; y != 0 | x + y != 0",
    ),
    "a factor's proof is checked": (
        product(free(X) | {"relation": ">", "proof": FIRST}),
        "x > 0 | x > 0",
        "y > 0 | x > 0",
    ),
    "a multiplier may not vanish": (
        product(fact(1), multiplier=[fact(0)]),
        "y > 0; x*y >= 0 | x >= 0",
        "y >= 0; x*y >= 0 | x >= 0",
    ),
    "a multiplier may not be negative": (
        product(fact(1), multiplier=[fact(0)]),
        "y > 0; x*y >= 0 | x >= 0",
        "y != 0; x*y >= 0 | x >= 0",
    ),
    "an even power needs a sign": (
        power(2, X, SECOND, FIRST),
        "x >= 0; x^2 >= y^2 | x >= y",
        "y >= 0; x^2 >= y^2 | x >= y",
    ),
    "a power keeps strictness": (power(3, X, FIRST), "x^3 > y^3 | x > y", "x^3 >= y^3 | x > y"),
    "equal squares are not equal": (
        power(2, X, SECOND, FIRST),
        "x >= 0; x^2 == y^2 | x >= y",
        "x >= 0; x^2 == y^2 | x == y",
    ),
    "a lemma may not use itself": (
        branch("lemma", X, ">", proof=SECOND, then=SECOND),
        "y > 0; x > 0 | x > 0",
        "y > 0 | x > 0",
    ),
    "the boundary is in one of the cases": (
        branch("cases", X, ">", then=product(fact(0, 2)), **{"else": product(fact(0, 2))}),
        "| x^2 >= 0",
        "| x^2 > 0",
    ),
    "the negation of a strict goal is weak": (
        {"rule": "contradiction", "proof": plus(FIRST, SECOND)},
        "x >= 0 | x >= 0",
        "x >= 0 | x > 0",
    ),
    "an inequality does not fix its variable": (
        substitute(0, 1, product(), plus()),
        "x == y | x == y",
        "x >= y | x == y",
    ),
    "a slope may not vanish": (
        substitute(1, 1, FIRST, plus()),
        "y > 0; x*y == 0 | x == 0",
        "y >= 0; x*y == 0 | x == 0",
    ),
    "a negative slope turns the fact": (
        substitute(0, -1, product(), FIRST),
        "x <= 0 | x <= 0",
        "x <= 0 | x >= 0",
    ),
    "a closed lower end": (box(0, 1), "x > 0; x <= 1 | x > 0", "x >= 0; x <= 1 | x > 0"),
    "a closed upper end": (box(0, 1), "x >= 0; x < 1 | x < 1", "x >= 0; x <= 1 | x < 1"),
    "a closed half-line": (box(0), "x < -2 | x^3 < -8", "x <= -2 | x^3 < -8"),
    "every corner": (
        box(0, 1, 2, 3),
        "x >= 0; x <= 1; y > 0; y <= 1 | 1 - x + y > 0",
        "x >= 0; x <= 1; y >= 0; y <= 1 | 1 - x + y > 0",
    ),
    "an unbounded variable is even": (box(), "| x^2 + 1 > 0", "| x^3 + 1 > 0"),
    "an unbounded variable may be zero": (box(), "| x^2 >= 0", "| x^2 > 0"),
    "zero is not positive": (box(), "| 0 >= 0", "| 0 > 0"),
    "coefficients show no equation": (box(0), "x >= 0 | x >= 0", "x >= 0 | x == 0"),
    "a disequation is no bound": (box(0), "x > 0 | x > 0", "x != 0 | x > 0"),
    "a bound is linear": (box(0), "x > 0 | x > 0", "x^2 > 0 | x > 0"),
    "a bound has one variable": (box(0), "x > 0 | x > 0", "x + y > 0 | x > 0"),
    "a double root": (sturm([], "0"), "| (x^2 - 2)^2 >= 0", "| (x^2 - 2)^2 > 0"),
    "a root at an end": (sturm([0]), "x > 1 | x^3 > 1", "x >= 1 | x^3 > 1"),
    "two close roots": (sturm([]), "| x^2 + 1/10^60 >= 0", "| x^2 - 1/10^60 >= 0"),
    "a far root": (sturm([0]), "x >= 0 | x^2 + 10^40 > 0", "x >= 0 | 10^40 - x^2 > 0"),
    "a cut at a root": (sturm([], "0"), "| (x - 1)^2 >= 0", "| x^2 > 0"),
    "a cut at a root of a fact": (sturm([0], "0"), "x > 1 | x > -1", "x >= 0 | x > 0"),
    "sturm has one variable": (sturm([0]), "x > 0 | x > 0", "x + y > 0 | x > 0"),
}


@pytest.mark.parametrize(("certificate", "true", "false"), PAIRS.values(), ids=PAIRS)
def test_side_condition(read, is_false, certificate, true, false):
    check(*read(true, "xy"), certificate)
    assert is_false(*read(false, "xy"))
    with pytest.raises(Rejected):
        check(*read(false, "xy"), certificate)


def nested(depth):
    node = FIRST
    for _ in range(depth):
        node = {"rule": "contradiction", "proof": node}
    return node


@pytest.mark.parametrize(
    "certificate",
    [
        None,
        [],
        "sum",
        {"rule": ["sum"]},
        {"rule": "oracle"},
        {"rule": "sum"},
        product(fact(-1)),
        product(fact(False)),
        product(fact(1)),
        product(fact(0), fact(0, 0)),
        product(fact(0, 1.0)),
        product(fact(0), weight=1),
        product(fact(0), weight="1/0"),
        product(fact(0), weight="1e0"),
        product(free({"1": "1"}) | {"relation": ">", "proof": FIRST}),
        product(free({"-1 0": "1"})),
        product(free(X) | {"relation": "<", "proof": FIRST}),
        branch("cases", X, "<", then=FIRST, **{"else": FIRST}),
        substitute(0, 0, product(), FIRST),
        sturm([0], 0.5),
        nested(5000),
    ],
)
def test_malformed_certificates_are_rejected(read, certificate):
    with pytest.raises(Rejected):
        check(*read("x > 0 | x > 0", "xy"), certificate)


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (product(free({"1000 0": "1"}, 1000)), "degree"),
        (product(free({"0 0": "9" * 50_000}, 1000)), "too"),
        (product(free({"1 0": "1", "0 1": "1/3", "0 0": "7"}, 1000)), "too much"),
        (product(free({f"{k} 0": f"1/{10**2000 + k}" for k in range(1000)})), "too long"),
        (branch("lemma", {"1000 1000": "1", "0 0": "1"}, ">", proof=sturm([])), "degree"),
        (branch("lemma", {"999 0": "1", "1 0": "7" * 40}, ">", proof=sturm([])), "too much"),
        (sturm([0], *["1/" + "7" * 40_000] * 3), "too much"),
    ],
)
def test_huge_computations_are_refused(read, certificate, reason):
    with pytest.raises(Rejected, match=reason):
        check(*read("x^5 > 0 | x > 0", "xy"), certificate)


def test_a_substitution_may_not_blow_up(read):
    with pytest.raises(Rejected, match="degree"):
        check(*read("x > y^100 | x^100 > 0", "xy"), substitute(0, 1, product(), FIRST))
