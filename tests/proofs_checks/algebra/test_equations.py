import pytest
import sympy

from lemmacheck.proofs_checks.algebra.equations import solutions
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.symbolic import to_sympy
from lemmacheck.theory.language.tree import Apply


def solved(text):
    """The solutions in x as floats, where a is 3."""
    claim = read_claim(text)
    gap = Apply("-", (claim.links[0].left, claim.links[0].right))
    found = map(to_sympy, solutions(gap, "x", claim.domains))
    return [float(value.subs(dict.fromkeys(value.free_symbols, 3))) for value in found]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a*x + 1 == x", "-1/2"),
        ("x^2 + a*x == 10", "-5"),
        ("(x - a)*(exp(x) + x) == 0", "3"),
        ("2*exp(-a*x^2) == 1", "sqrt(log(2)/3)"),
        ("log(a/x) == 2", "3*exp(-2)"),
        ("2^x == a", "log(3)/log(2)"),
        ("x^a == 8", "2"),
        ("sqrt(x + a) == 4", "13"),
        ("max(x, 2*x) == a", "3/2"),
        ("min(x, a) == 1", "1"),
        ("floor(x/a) == 2", "6"),
        ("tan(x) == a", "atan(3)"),
        ("atan(x) == 1", "tan(1)"),
        ("2*sin(x) == 1", "5*pi/6"),
    ],
)
def test_a_solution_is_among_the_candidates(text, value):
    assert pytest.approx(float(sympy.S(value))) in solved(text)


@pytest.mark.parametrize("text", ["exp(x) == -1", "exp(x) + x == a", "1/x == 0", "1/0 == x"])
def test_an_equation_with_no_formula_gives_no_candidate(text):
    assert solved(text) == []
