import random
from fractions import Fraction

import pytest

from lemmacheck.theory import InputError
from lemmacheck.theory.language.building import MAX_DEPTH
from lemmacheck.theory.language.claims import read_claim, read_declarations
from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import claim_fields, to_plain
from lemmacheck.theory.language.tree import Apply, Constant, Domain, Number, Variable, children


def value(node):
    """Rational arithmetic on a tree with no variables."""
    if isinstance(node, Number):
        return node.value
    a, b = [*map(value, node.args), None][:2]
    operations = {"+": lambda: a + b, "-": lambda: a - b, "*": lambda: a * b, "/": lambda: a / b}
    return (operations | {"^": lambda: a**b, "neg": lambda: -a})[node.head]()


def depth(node):
    return 1 + max(map(depth, children(node)), default=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1*4", 2),
        ("1 - 2 - 3", -4),
        ("8/2/2*3", 6),
        ("0.1 + 3e-1 + .5", Fraction(9, 10)),
        ("2⁻² · 3² − [1 + 1]", Fraction(1, 4)),
    ],
)
def test_precedence_and_exact_numerals(text, expected):
    assert value(parse_expression(text)) == expected


@pytest.mark.parametrize("operators", ["+-", "*/"])
def test_a_long_run_is_shallow_and_has_the_value_that_python_gives(operators):
    rng = random.Random(0)
    run = [(rng.choice(operators), rng.randint(1, 9)) for _ in range(1500)]
    expected = Fraction(7)
    for operator, number in run:
        expected = eval(f"a {operator} b", {"a": expected, "b": number})
    tree = parse_expression("7" + "".join(f"{operator}{number}" for operator, number in run))
    assert value(tree) == expected
    assert depth(tree) < MAX_DEPTH
    assert parse_expression(to_plain(tree)) == tree


def test_random_claims_are_read_back_as_printed(random_claim):
    rng = random.Random(1)
    for _ in range(300):
        claim = random_claim(rng)
        fields = claim_fields(claim)
        assert read_claim(fields["statement"], fields["vars"]) == claim, fields["statement"]


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("𝑥² − 2·𝜖 ≤ √(π) ≠ σ₁", "x^2 - 2*epsilon <= sqrt(pi) != sigma_1"),
        ("||x| − 1| ⩾ ⌊x⌋ + ⌈floor(x)⌉", "abs(abs(x) - 1) >= floor(x) + ceil(floor(x))"),
        ("Γ(λ) × p\u0302 = n! ÷ µ", "gamma(lambda)*p_hat == factorial(n)/mu"),
        ("ln(x) < Max(1, x') and x < 2", "log(x) < max(1, x_prime) and x < 2"),
        ("0 < x < ∞", "0 < x"),
    ],
)
def test_other_spellings(pasted, typed):
    assert to_plain(read_claim(pasted)) == typed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + * 2 < 1", "column 5 .* expected a number"),
        ("2x < 1", r"column 2 .* a product needs \*"),
        ("nε < 1", r"column 2 .* a product needs \*"),
        ("x*(1 + x < 1", "column 10 .* not closed"),
        ("x < (1", "column 7 .* not closed"),
        ("x + 1", "a claim needs one of"),
        ("", "empty"),
        ("log x < 1", "column 5 .* round brackets"),
        ("1 < sqr(x)", "column 5 .* did you mean 'sqrt'"),
        ("x(1 - x) < 1", r"write x\*\("),
        ("log(x, 2) < 1", r"log\(x\)/log\(b\)"),
        ("max(x) < 1", "two or more"),
        ("sum(k, 1, n) < 1", "variable, low, high"),
        ("x < 0,5", "decimals take a point"),
        ("√x² < 1", "add brackets"),
        ("n!! < 1", "add brackets"),
        (r"x \le 1", "--latex"),
        ("x < 1\x1b", r"U\+001B"),
        ("x < oo", "oo stands only"),
        ("a != b != c", "may or may not"),
        ("__import__('os') < 1", "column 12"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message) as caught:
        read_claim(text)
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    "text",
    [
        "-" * 5000 + "x < 1",
        "exp(" * 200 + "x" + ")" * 200 + " < 1",
        "x^" * 200 + "x < 1",
        "x + " * 6000 + "x < 1",
        "x < 1e999999",
        "x < 1" + " " * 100_000,
    ],
    ids=range(6),
)
def test_limits(text):
    with pytest.raises(LimitError, match="limit"):
        read_claim(text)


def test_a_declared_name_is_a_variable():
    (link,) = read_claim("e + pi < beta(beta, 1)", {"e": "real", "beta": "real"}).links
    assert link.left == Apply("+", (Variable("e"), Constant("pi")))
    assert link.right == Apply("beta", (Variable("beta"), Number(Fraction(1))))
    assert parse_expression("sum(e, e, 1, e)").body == Variable("e")
    assert parse_expression("sum(e, e, 1, e)").high == Constant("e")


def test_a_declared_gamma_is_never_taken_for_the_function():
    with pytest.raises(InputError, match=r"gamma\*\(...\) for a product, or Gamma"):
        read_claim("gamma(1 - gamma) < 1", {"gamma": "real"})
    claim = read_claim("Gamma(x) > 0", {"gamma": "real"}, ["Gamma(x) > 1"])
    assert claim_fields(claim)["assume"] == ["Gamma(x) > 1"]


@pytest.mark.parametrize(
    ("written", "domain", "assumed"),
    [
        ("Real", Domain(), []),
        ("integer [1, inf]", Domain(True, Fraction(1), None, False, True), []),
        ("real(-1/2, 10^-2]", Domain(False, Fraction(-1, 2), Fraction(1, 100), True, False), []),
        ("real [0, pi/2)", Domain(False, Fraction(0), None, False, True), ["x < pi/2"]),
        ("int [m, 9^9^9^9]", Domain(True), ["x >= m", "x <= 9^(9^(9^9))"]),
    ],
)
def test_domains(written, domain, assumed):
    claim = read_claim("x > 0", {"x": written})
    assert claim.domains["x"] == domain
    assert claim_fields(claim)["assume"] == assumed


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("real (1, 0)", "empty"),
        ("real [1, 1)", "empty"),
        ("int (0, 1)", "empty"),
        ("real (oo, oo)", "empty"),
        ("real (0, 1/0)", "divides by zero"),
        ("(0, 1)", "write real or int"),
        ("real (0,5; 1)", "column"),
    ],
)
def test_bad_domains(written, message):
    with pytest.raises(InputError, match=f"the domain of x: .*{message}"):
        read_claim("x > 0", {"x": written})


def test_assumptions_may_be_chains_and_bring_their_own_variables():
    fields = claim_fields(read_claim("x > 0", {"x": "real"}, ["0 < a <= x"]))
    assert fields["assume"] == ["0 < a", "a <= x"]
    assert fields["undeclared"] == ["a"]


def test_declarations():
    assert read_declarations([r"p, \hat q: int", "ε: real"]) == {
        "p": "int",
        "q_hat": "int",
        "epsilon": "real",
    }
    for lines in (["x real"], ["2x: real"], ["x: real", "x: int"]):
        with pytest.raises(InputError):
            read_declarations(lines)
