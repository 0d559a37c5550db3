"""Results with sorts, in words and as SymPy objects."""

import json
from pathlib import Path

import pytest
import sympy

from lemmacheck.proofs_checks.results.notebook import statement_latex
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import witness_lines
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.theory import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.printing import claim_fields

DATA = Path(__file__).parents[2] / "data"


def result(claim, vars, witness=None):
    fields = claim_fields(read_statement(claim, vars))
    return Result(id="claim", verdict="refuted", witness=witness, **fields)


def test_a_witness_has_a_line_for_each_table_and_outcome():
    vars = {"x": "vector", "f": "function convex", "Y": "sequence of random vector"}
    vars |= {"g": "map to random real", "S": "set of int", "D": "law of opaque"}
    witness = {
        "x": ["1", "-1/2"],
        "f": [{"at": ["0", "0"], "value": "7", "grad": ["-2", "0"]}],
        "Y": {"1": [["1", "0"], ["0", "0"]]},
        "g": [{"at": ["a", "2"], "value": ["3", "4"]}],
        "S": ["1", "2"],
        "D": [{"at": "a", "weight": "1"}],
        "@weights": ["1/4", "3/4"],
    }
    assert witness_lines(result("0 <= 1", vars, witness)) == [
        "x = [1, -1/2], S = {1, 2}, D = {a with weight 1}",
        "f([0, 0]) = 7, grad(f, [0, 0]) = [-2, 0]",
        "outcome 1, with probability 1/4: Y[1] = [1, 0], g(a, 2) = 3",
        "outcome 2, with probability 3/4: Y[1] = [0, 0], g(a, 2) = 4",
    ]


def test_a_witness_of_the_wrong_form_is_still_shown_and_stays_text():
    shown = str(
        result(
            "f(1) <= a[1]", {"f": "function real", "a": "sequence of real"}, {"f": 3, "a": ["\x1b"]}
        )
    )
    assert "f = 3, a = [\\x1b]" in shown


def test_every_claim_beyond_scalars_is_typeset():
    for case in map(json.loads, (DATA / "beyond.jsonl").read_text().splitlines()):
        assert typeset(statement_latex(result(case["claim"], case["vars"])))


def test_sympy_forms_have_the_values_of_the_terms():
    vars = {"A": "matrix 2 2", "x": "vector 2"}
    relation = result("dot(x, A*x) + x[2] <= norm(x)*det(A)", vars).to_sympy()
    values = {"A": sympy.Matrix([[1, 2], [0, 3]]), "x": sympy.Matrix([3, 4])}
    at = {symbol: values[symbol.name] for symbol in relation.atoms(sympy.MatrixSymbol)}
    assert [side.subs(at).doit() for side in relation.args] == [85, 15]


@pytest.mark.parametrize(
    ("claim", "what"),
    [
        ("A >= 0", "semidefinite"),
        ("E(X) >= 0", "random real"),
        ("c <~ 1", "<~"),
        ("norm(A) > 0", "norm"),
    ],
)
def test_sympy_is_refused_where_it_has_no_form(claim, what):
    with pytest.raises(InputError, match=f"SymPy has no form for .*{what}"):
        result(claim, {"A": "matrix d d", "X": "random real"}).to_sympy()
