"""Witnesses written by hand, whose verdicts can be worked out on paper."""

import pytest

from lemmacheck.proofs_checks.kernel import Rejected, check_model, is_model
from lemmacheck.theory.language.claims import read_statement

HALVES, QUARTERS = {"@weights": ["1/2"] * 2}, {"@weights": ["1/4"] * 4}
XYZ = dict.fromkeys("XYZ", "random real")
PARITY = {"X": list("0011"), "Y": list("0101"), "Z": list("0110"), **QUARTERS}


def sides(claim, sorts, witness, assume=()):
    statement = read_statement(claim, sorts, assume)
    values = check_model(statement, witness, "refuted").values
    return values["left"], values["right"]


def table(*rows):
    return [dict(zip(("at", "value", "grad"), map(str, row), strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("claim", "sorts", "witness", "expected"),
    [
        ("norm(x, 1) <= norm(x)", {"x": "vector"}, {"x": ["3", "-4"]}, ("7", "5")),
        ("norm(x, oo) > norm(x)^2", {"x": "vector"}, {"x": ["1", "-2"]}, ("2", "5")),
        ("x == 0", {"x": "vector 2"}, {"x": ["0", "1"]}, ("[0, 1]", "[0, 0]")),
        ("norm(x) <= 1.41421356", {"x": "vector"}, {"x": ["1", "1"]}, None),
        ("norm(x)*norm(x) < 2", {"x": "vector"}, {"x": ["1", "1"]}, None),
        ("A >= 0", {"A": "matrix 2 2"}, {"A": [["0", "0"], ["0", "-1"]]}, None),
        ("A > 0", {"A": "matrix 2 2"}, {"A": [["1", "1"], ["1", "1"]]}, None),
        ("trace(eye()) <= c", {}, {"c": "2", "@d": "3"}, ("3", "2")),
        ("Var(X) <= E(X)", {"X": "random real"}, {"X": ["0", "4"], **HALVES}, ("4", "2")),
        ("E(X*Y*Z) == E(X)*E(Y)*E(Z)", XYZ, PARITY, ("0", "1/8")),
        ("P(X > 0 or Y > 0 and Z > 0) == 1", XYZ, PARITY, ("3/4", "1")),
        ("E(Z | X, Y) == E(Z | X)", XYZ, PARITY, ("0", "1/2")),
        (
            "sum(x[k], k, 1, n) == y",
            {"x": "sequence of vector", "y": "vector", "n": "int"},
            {"x": {}, "y": ["1", "0"], "n": "-1"},
            ("[0, 0]", "[1, 0]"),
        ),
        (
            "sup(g(s), s in S) <= sum(g(s), s in S)",
            {"g": "map to real", "S": "set of opaque"},
            {"S": ["a", "b"], "g": [{"at": ["a"], "value": "1"}, {"at": ["b"], "value": "-3"}]},
            ("1", "-2"),
        ),
        (
            "mean(z^2, z in D) <= mean(z, z in D)^2",
            {"D": "law of real"},
            {"D": [{"at": "0", "weight": "3/4"}, {"at": "2", "weight": "1/4"}]},
            ("1", "1/4"),
        ),
        (
            "norm(x, N) <= norm(x, dual(N))",
            {"x": "vector", "N": "norm"},
            {"x": ["1", "-3"], "N": {"p": "1", "weights": ["2"]}},
            ("5", "3"),
        ),
    ],
)
def test_a_witness_refutes(claim, sorts, witness, expected):
    found = sides(claim, sorts, witness)
    assert expected in (None, found)


@pytest.mark.parametrize(
    ("claim", "sorts", "witness", "part"),
    [
        ("E(log(X)) <= 0", {"X": "random real"}, {"X": ["1", "0"], **HALVES}, "log(X)"),
        ("x[3] >= 0", {"x": "vector"}, {"x": ["1", "1"]}, "x[3]"),
        ("inv(A) == A", {"A": "matrix 1 1"}, {"A": [["0"]]}, "inv(A)"),
        ("A >= 0", {"A": "matrix 2 2"}, {"A": [["1", "1"], ["0", "1"]]}, "A - 0"),
        ("sqrt(x[1])^2 == x[1]", {"x": "vector"}, {"x": ["-1"]}, "sqrt(x[1])"),
    ],
)
def test_an_undefined_part_is_named(claim, sorts, witness, part):
    statement = read_statement(claim, sorts, [])
    assert check_model(statement, witness, "undefined").part == part
    with pytest.raises(Rejected):
        check_model(statement, witness, "refuted")


@pytest.mark.parametrize(
    ("sort", "value", "cause"),
    [
        ("vector 2", ["1"], "1 entries, not 2"),
        ("vector", [], "dimension"),
        ("vector", ["1"] * 33, "from 1 to 32"),
        ("vector", [1], "string"),
        ("vector", ["y"], "not a number"),
        ("vector", ["1/0"], "no value"),
        ("matrix 2 2", [["1", "2"], ["3"]], "not 2"),
        ("matrix 2 2 symmetric", [["1", "2"], ["3", "4"]], "not symmetric"),
        ("matrix 2 2 psd", [["0", "0"], ["0", "-1"]], "not psd"),
        ("matrix 3 3 psd", [["1", "1", "-1"], ["1", "1", "1"], ["-1", "1", "1"]], "not psd"),
        ("matrix 2 2 pd", [["1", "1"], ["1", "1"]], "not pd"),
        ("sequence of real (0, 1)", {"1": "1"}, "domain"),
        ("sequence of int", {"1": "1/2"}, "domain"),
        ("sequence of real", {"1": "1", "01": "2"}, "index"),
        ("random real", ["1", "2"], "each weight"),
        ("set of real", ["1/2", "0.5"], "twice"),
        ("set of real", [str(i) for i in range(201)], "at most 200"),
        ("law of real", [{"at": "0", "weight": "1/2"}], "sum to 1"),
        ("map to real", [{"at": ["1"], "value": "0"}, {"at": ["1.0"], "value": "1"}], "twice"),
        ("norm", {"p": "2", "weights": ["0"]}, "positive"),
        ("norm", {"p": "3", "weights": []}, "p is"),
        ("opaque", "1", "label"),
        ("function real", table((0, 0, 0), (0, 1, 0)), "twice"),
        ("function real convex", table((0, 0, 1), (1, 0, 0)), "no function"),
        ("function real convex smooth 1", table((0, 0, 0), (1, 1, 2)), "no function"),
        ("function real strongly-convex 3", table((0, 0, 0), (1, 1, 2)), "no function"),
        ("function real smooth 1", table((0, 0, 0), (1, "1/2", 0)), "no function"),
        ("function real strongly-convex 2 smooth 2", table((0, 0, 0), (1, 2, 2)), "no function"),
        ("function real convex differentiable", table((0, 0, 0), (1, 1, 1)), "no function"),
    ],
)
def test_a_value_outside_its_sort_is_rejected(sort, value, cause):
    with pytest.raises(Rejected, match=cause):
        sides("c < c", {"v": sort}, {"c": "0", "v": value})


@pytest.mark.parametrize(
    ("sort", "rows"),
    [
        ("function real strongly-convex 2 smooth 2", [(x, x * x, 2 * x) for x in (-1, 0, 3)]),
        ("function real smooth 2", [(x, -x * x, -2 * x) for x in (-1, 0, 3)]),
        ("function real convex", [(-1, 1, -1), (0, 0, "1/3"), (2, 2, 1)]),
    ],
)
def test_the_table_of_a_member_of_the_class_is_accepted(sort, rows):
    assert sides("f(0) > 0", {"f": sort}, {"f": table(*rows)}) == ("0", "0")


@pytest.mark.parametrize(
    ("assumption", "met"),
    [
        ("independent(X, Y)", True),
        ("independent(X + Y, Z)", False),
        ("independent(X, Y, Z)", False),
        ("independent(X, X)", False),
        ("known(Z | X, Y)", True),
        ("known(Z | X)", False),
        ("E(Z | X) == 1/2", True),
        ("X <= 1/2", False),
        ("X != Y", False),
        ("1/X > 0", False),
        ("forall t in 1..0: X > 5", True),
        ("forall t in 0..1: X <= t", False),
    ],
)
def test_assumptions_are_checked_by_counting(assumption, met):
    assert is_model(read_statement("X == X", XYZ, [assumption]), PARITY) is met


@pytest.mark.parametrize(
    ("claim", "sorts", "witness", "cause"),
    [
        ("a[1] < a[2]", {"a": "sequence of real"}, {"a": {"1": "0"}}, "does not list a at 2"),
        ("f(1) < 0", {"f": "function real"}, {"f": table((0, 0, 0))}, "does not list f"),
        ("X < 0", {"X": "random real"}, {"X": ["0", "1"], "@weights": ["1", "0"]}, "positive"),
        ("X < 0", {"X": "random real"}, {"X": ["0"] * 257, "@weights": ["1/257"] * 257}, "256"),
        ("x == y", {"x": "vector", "y": "vector"}, {"x": ["1"], "y": ["1", "0"]}, "not 1"),
        ("x == 0", {"x": "vector"}, {"x": ["1"], "y": "1"}, "no other"),
        ("sup(z, z in S) < 0", {"S": "set of real"}, {"S": []}, "over nothing"),
        ("1/c < sup(z, z in S)", {"S": "set of real"}, {"S": [], "c": "0"}, "over nothing"),
        ("norm(x)*norm(x) <= 2", {"x": "vector"}, {"x": ["1", "1"]}, "not seen to fail"),
        ("norm(A) < norm(A)", {"A": "matrix 2 2"}, {"A": [["1", "1"], ["0", "1"]]}, "evaluated"),
        ("n <~ 1", {"n": "int [1, oo)"}, {"n": "1000000"}, "certificate"),
    ],
)
def test_what_a_witness_does_not_show_is_rejected(claim, sorts, witness, cause):
    with pytest.raises(Rejected, match=cause):
        sides(claim, sorts, witness)


def test_a_written_supremum_needs_a_range_in_a_model_too():
    statement = read_statement("sup(z, z in S) < 0", {"S": "set of real"}, [])
    assert is_model(statement, {"S": ["1"]})
    assert not is_model(statement, {"S": []})


def test_conditioning_on_a_whole_sequence_is_not_decided():
    sorts = {"W": "sequence of random real"}
    with pytest.raises(Rejected):
        sides("E(W[1] | W) == W[1]", sorts, {"W": {"1": ["0", "1"]}, **HALVES})


def test_a_tower_of_matrix_powers_is_worked_in_balls():
    witness = {"A": [["3"]]}
    assert sides("trace(((A^200)^200)^200) < 0", {"A": "matrix 1 1"}, witness)[1] == "0"


SEQUENCE = {"W": "sequence of random real", "X": "random real"}
COIN = {"W": {"1": ["0", "1"]}, "X": ["0", "1"], **HALVES}


@pytest.mark.parametrize(
    ("claim", "sorts", "assume", "witness"),
    [
        # A whole sequence has entries that the witness does not list.
        ("E(X*W[1]) == E(X)*E(W[1])", SEQUENCE, ["independent(W, X)"], COIN),
        ("E(X*W[1]) == E(X)*E(W[1])", SEQUENCE, ["independent(W[1..1], X)"], COIN),
        ("Var(W[1]) == 0", SEQUENCE, ["known(W | 1)"], COIN),
        ("E(X | W[1..1]) == X", SEQUENCE, ["known(X | W[1])"], COIN),
        # Equal arguments, spelt in two ways.
        (
            "g(c) == g(r)",
            {"g": "map to real"},
            ["c == r"],
            {"c": "1/2", "r": "0.5", "g": [{"at": ["1/2"], "value": "0"}]},
        ),
        (
            "grad(f, c) == grad(f, r)",
            {"f": "function real convex"},
            ["c == r"],
            {"c": "0", "r": "0", "f": table((0, 0, 1), ("0.0", 0, -1))},
        ),
        # The dual of a weighted norm has the reciprocal weights.
        (
            "dot(x, x) <= norm(x, N)*norm(x, dual(N))",
            {"x": "vector", "N": "norm"},
            [],
            {"x": ["1", "0"], "N": {"p": "oo", "weights": ["1/9", "9", "5"]}},
        ),
        # A dimension is positive, an empty sum is 0, and a class needs mu <= L.
        ("trace(eye(n)) >= 1", {"n": "int"}, [], {"n": "0"}),
        ("sum(P(k > 0), k, 1, n) >= 0", {"n": "int"}, [], {"n": "-3"}),
        (
            "c <= r",
            {"f": "function real strongly-convex c smooth r"},
            [],
            {"c": "2", "r": "1", "f": []},
        ),
        # Leading minors do not make a matrix semidefinite, nor does a form make it symmetric.
        ("trace(A) >= 0", {"A": "matrix"}, ["A >= 0"], {"A": [["0", "0"], ["0", "-1"]]}),
        ("transpose(A) == A", {"A": "matrix"}, ["A >= 0"], {"A": [["1", "1"], ["-1", "1"]]}),
        # A tie between irrational sides breaks no link.
        ("norm(A) <= frobenius(A)", {"A": "matrix"}, [], {"A": [["1", "1"], ["0", "0"]]}),
        ("lambda_max(A) <= norm(A)", {"A": "matrix psd"}, [], {"A": [["2", "1"], ["1", "1"]]}),
    ],
)
@pytest.mark.parametrize("verdict", ["refuted", "undefined"])
def test_no_model_breaks_a_true_claim(claim, sorts, assume, witness, verdict):
    statement = read_statement(claim, sorts, assume)
    assert set(witness) - {"@weights"} == set(statement.sorts)
    with pytest.raises(Rejected):
        check_model(statement, witness, verdict)
