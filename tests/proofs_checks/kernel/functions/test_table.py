"""The tables of functions agree with one another and with mpmath, and an opaque atom has none."""

import pytest
from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls import functions as balls
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    Balls,
    Context,
    Normaliser,
    Rejected,
    claim_goals,
    derivative,
    is_continuous,
    variable,
)
from lemmacheck.proofs_checks.kernel.functions import table
from lemmacheck.proofs_checks.kernel.normal_forms.calculus import limit
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import tree
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.symbolic import to_sympy

INTERNAL = {"root", "pow", "parity", "rgamma", "psi"}


def test_each_layer_has_one_record_for_each_function_and_no_defaults():
    assert set(balls.FUNCTIONS) == {*tree.FUNCTIONS, *tree.OPERATORS}
    assert set(table.FORMS) == set(tree.FUNCTIONS) | INTERNAL
    assert not set(table.FUNCTIONS) & set(table.REWRITTEN)
    assert table.Function._field_defaults == balls.Function._field_defaults == {}


@pytest.mark.parametrize("head", tree.FUNCTIONS)
def test_a_function_has_one_value_in_every_layer(head, oracle):
    args = ["x", "y"][: tree.FUNCTIONS[head] or 2]
    point = {"x": fmpq(3, 7), "y": fmpq(1, 5)}
    expected = oracle.value([head, *args], {x: oracle.number(v) for x, v in point.items()})
    written = parse_expression(f"{head}({', '.join(args)})")
    normaliser = Normaliser(Context(point))
    term = normaliser.read([head, *args])
    with ctx.workprec(100):
        values = [
            balls.FUNCTIONS[head].at(*(point[x] for x in args)),
            Balls({x: arb(value) for x, value in point.items()}).term(term),
            to_sympy(written, {x: to_sympy(parse_expression(str(v))) for x, v in point.items()}),
        ]
    assert list(map(float, values)) == pytest.approx([float(expected)] * 3, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "domain", "verdict"),
    [
        ("asin(x) >= x", "real [0, 1]", "proved"),
        ("asin(x) + acos(x) == pi/2", "real [-1, 1]", "proved"),
        ("cos(acos(x)) == x", "real [-1, 1]", "proved"),
        ("acos(x) >= 0", "real [-1, 1]", "proved"),
        ("asin(x) >= x", "real [0, 2]", "undefined"),
        ("asin(x) <= 3*x/2", "real [0, 1]", "refuted"),
        ("digamma(x + 1) == digamma(x) + 1/x", "real (0, oo)", "proved"),
        ("digamma(x) < log(x)", "real (0, oo)", "proved"),
        ("digamma(x) < x", "real [0, 1]", "undefined"),
        ("lambertw(x)*exp(lambertw(x)) == x", "real (0, oo)", "proved"),
        ("lambertw(x) <= x", "real [0, oo)", "proved"),
        ("lambertw(x) <= log(x)", "real [1, oo)", "refuted"),
        ("lambertw(x) <= 0", "real [-1, 0]", "undefined"),
        ("Phi(x) + Phi(-x) == 1", "real", "proved"),
        ("1 - Phi(x) <= exp(-x^2/2)/(x*sqrt(2*pi))", "real (0, oo)", "proved"),
        ("1 - Phi(x) <= exp(-x^2)", "real [0, oo)", "refuted"),
        ("integral(asin(t), t, 0, 1/2) < x", "real [0.1279, 1]", "proved"),  # 0.127824...
        ("integral(Phi(t), t, 0, 1) < x", "real [0.684, 1]", "refuted"),  # 0.684373...
    ],
)
def test_claims_about_the_special_functions(text, domain, verdict):
    assert decide(read_claim(text, {"x": domain}), timeout=20).verdict == verdict


def test_a_variable_may_have_the_name_of_one_of_them():
    claim = read_claim("Phi*asin + lambertw <= digamma*acos*NormCDF(1)")
    assert claim.undeclared == ("Phi", "acos", "asin", "digamma", "lambertw")
    fields = claim_fields(claim)
    assert read_claim(fields["statement"], fields["vars"]).links == claim.links
    with pytest.raises(InputError):
        read_claim("phi(0) == 1/2")


@pytest.mark.parametrize("name", ["a", "n"])
def test_nothing_is_assumed_of_an_opaque_function(name):
    context = Context("n", "n").assume(variable("n"), ">")
    normaliser = Normaliser(context)
    term = normaliser.read(["opaque", name, "n"])
    assert term.free == {"n"} and not normaliser.goals
    assert term == normaliser.read(["opaque", name, ["-", ["+", "n", "1"], "1"]])
    assert term != normaliser.read(["opaque", "b", "n"])
    assert context.sign(term) == {-1, 0, 1} and not context.is_integer(term)
    assert not is_continuous(term, "n")
    assert not Balls({"n": arb(1)}).term(term).is_finite()
    with pytest.raises(Rejected):
        derivative(normaliser, term, "n")
    with pytest.raises(Rejected):
        limit(normaliser, term / variable("n"), "n", INFINITY, -1)


def test_a_head_with_no_record_is_refused():
    link = tree.Relation(">=", tree.Apply("a", (tree.Variable("n"),)), parse_expression("0"))
    with pytest.raises(Rejected, match="no function a"):
        claim_goals(tree.Claim((link,), {"n": tree.Domain(integer=True)}))
