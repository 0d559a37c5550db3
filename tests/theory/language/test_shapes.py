"""Shapes, against NumPy's and against what each refusal must say."""

import random

import numpy as np
import pytest

from lemmacheck.theory import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_term
from lemmacheck.theory.language.shapes import ShapeError, shape_of
from lemmacheck.theory.language.sorts import Matrix, Random, Vector
from lemmacheck.theory.language.tree import Apply, Domain, Variable

VARS = {
    "x": "vector d",
    "y": "vector d",
    "u": "vector",
    "A": "matrix d d",
    "B": "matrix m d",
    "X": "random real",
    "I": "random int",
    "Y": "sequence of random vector d",
    "f": "function d convex smooth L",
    "h": "function d",
    "a": "sequence of real",
    "g": "map to vector d",
    "q": "map to random real",
    "pi": "map to law of opaque",
    "S": "set of vector d",
    "D": "law of opaque",
    "N": "norm",
    "z": "opaque",
    "n": "int [0, oo)",
    "k": "int",
    "c": "real",
}
SORTS = read_statement("0 <= 1", VARS).sorts


@pytest.mark.parametrize(
    ("term", "dimensions", "is_random", "integer"),
    [
        ("B*A^n*x/c", ("m",), False, False),
        ("transpose(B)", ("d", "m"), False, False),
        ("outer(u, Y[n])", ("", "d"), True, False),
        ("grad(f, E(Y[1]))", ("d",), False, False),
        ("E(X | z)", (), True, False),
        ("g(z, X)", ("d",), True, False),
        ("g(Y)", ("d",), True, False),
        ("q(z)", (), True, False),
        ("Y[1][k]", (), True, False),
        ("mean(g(w), w in D)", ("d",), False, False),
        ("mean(k, w in pi(z))", (), False, False),
        ("sup(norm(w, dual(N)), w in S)", (), False, False),
        ("indicator(c > 0 or X > 0)", (), True, True),
        ("indicator(Y[1] in S)", (), True, True),
        ("P(X > 0)", (), False, False),
        ("k^n*floor(c) - binomial(k, n)", (), False, True),
        ("n^k", (), False, False),
        ("sum(2^n, n, -1, 1)", (), False, False),
        ("integral(k, k, 0, 1)", (), False, False),
        ("sum(X, X, 1, 2)", (), False, True),
        ("sum(x, x, 1, n)", (), False, True),
    ],
)
def test_shape_of(term, dimensions, is_random, integer):
    shape = shape_of(parse_term(term, SORTS), SORTS)
    assert (shape.dimensions, shape.random, shape.integer) == (dimensions, is_random, integer)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("A + c == A", "+ cannot join a matrix d d and a scalar; write c*eye(d)"),
        ("2*c - 1 <= A", "a scalar and a matrix d d; write (2*c - 1)*eye(d)"),
        ("x + u == x", "a vector d and a vector"),
        ("x + 0 == x", "a vector d and a scalar"),
        ("x == 1", "a vector d and a scalar"),
        ("x*y == 0", "a vector d by a vector d; write dot or outer"),
        ("transpose(x) == 0", "write dot or outer"),
        ("A*B == 0", "a matrix d d by a matrix m d"),
        ("x >= 0", "a vector d has no order"),
        ("B >= 0", "a matrix m d has no order"),
        ("1/A == 0", "write inv"),
        ("A^-1 == 0", "write inv"),
        ("A^c == 0", "must be an integer"),
        ("x^2 == 0", "write norm(x)^2"),
        ("abs(x) == 0", "write norm"),
        ("norm(c) == 0", "write abs"),
        ("norm(x, 3) == 0", "a norm is named by"),
        ("norm(A, 1) == 0", "a matrix has only"),
        ("trace(B) == 0", "a square matrix, not a matrix m d"),
        ("dot(x) == 0", "dot cannot take 1 argument"),
        ("f(u) == 0", "takes a vector d, not a vector"),
        ("f(x, y) == 0", "map to real"),
        ("grad(h, x) == 0", "grad needs a function that is"),
        ("f == 0", "write a value"),
        ("a + 1 == 0", "write an entry"),
        ("z == z", "`opaque` has no arithmetic"),
        ("x(1) == 0", "a product needs *"),
        ("b[1] == 0", "declare b as a sequence"),
        ("a[c] == 0", "an index must be an integer"),
        ("a[n/2] == 0", "an index must be an integer"),
        ("a[I] == 0", "an index cannot be random"),
        ("a[1..n] == 0", "a slice stands only"),
        ("sum(c, j, 1, I) == 0", "a limit cannot be random"),
        ("sum(a[j], j, 1, oo) == 0", "finite integer limits"),
        ("prod(x, j, 1, n) == 0", "prod takes a scalar"),
        ("integral(norm(x), t, 0, 1) == 0", "integral takes scalars alone"),
        ("sum(x, d, 1, n) == 0", "d is a dimension or a function's constant"),
        ("sup(f(x), L in 1..n) == 0", "L is a dimension or a function's constant"),
        ("sum(trace(eye(j)), j, 1, n) == 0", "a free int variable"),
        ("sum(1, w in D) == 0", "sum runs over a set, not a law of opaque"),
        ("mean(1, w in S) == 0", "mean runs over a law"),
        ("mean(1, w in pi(X)) == 0", "cannot depend on something random"),
        ("Var(x) == 0", "is a scalar, not a vector d"),
        ("P(X) == 0", "an event is needed"),
        ("E(X > 0) == 0", "write P(...) or indicator(...)"),
        ("P(X > 0 | X > 1) == 0", "write P(a and b)/P(b)"),
        ("P(x == y) == 0", "a side of an event is a scalar"),
        ("P(c in S) == 0", "a scalar cannot be in a set of vector d"),
        ("p(X > 0) == 0", "there is no function p"),
        ("X <~ 1", "cannot be random"),
        ("c <~ 1 <~ 2", "has one link"),
        ("c <= O(1) + 1", "only as the last term"),
        ("c < 1 + O(1)", "O stands only in"),
        ("c <= 1 - O(1)", "O stands only in"),
        ("forall j in 1..n: j > 0", "forall is for assumptions"),
        ("independent(X, I)", "for assumptions only"),
    ],
)
def test_refusals(claim, cause):
    with pytest.raises(InputError) as error:
        read_statement(claim, VARS)
    assert cause in str(error.value)


@pytest.mark.parametrize("assumption", ["c <~ 1", "c <= O(1)"])
def test_a_rate_is_no_assumption(assumption):
    with pytest.raises(InputError, match="K: constant real"):
        read_statement("c <~ 1", VARS, [assumption])


@pytest.mark.parametrize(("name", "other"), [("E", "Expect"), ("P", "Prob")])
def test_a_declared_letter_is_not_called(name, other):
    for call in (f"{name}(X | X)", f"{name}[X]"):
        with pytest.raises(InputError, match=other):
            read_statement(f"{call} >= 0", {name: "real", "X": "random real"})


def test_the_literal_zero_takes_any_shape():
    assert len(read_statement("x == 0 and 0 <= A and 0 != B", VARS).links) == 3


def _only(ndim, function):
    def checked(*values):
        if [value.ndim for value in values] != ndim:
            raise ValueError
        return function(*values)

    return checked


def _times(a, b):
    return a * b if 0 in (a.ndim, b.ndim) else _only([2, b.ndim], np.matmul)(a, b)


NUMPY = {
    "+": (2, lambda a, b: np.stack([a, b]).sum(axis=0)),
    "*": (2, _times),
    "dot": (2, _only([1, 1], np.dot)),
    "outer": (2, _only([1, 1], np.outer)),
    "transpose": (1, _only([2], np.transpose)),
    "det": (1, _only([2], np.linalg.det)),
    "frobenius": (1, _only([2], np.linalg.norm)),
    "sin": (1, _only([0], np.sin)),
}


def test_a_term_fits_exactly_when_numpy_computes_it_without_broadcasting():
    sorts = {"c": Domain(), "x": Vector(2), "y": Random(Vector(3)), "A": Matrix(2, 2)}
    sorts |= {"B": Matrix(2, 3), "C": Matrix(3, 2)}
    sizes = {"c": (), "x": (2,), "y": (3,), "A": (2, 2), "B": (2, 3), "C": (3, 2)}
    pool = [(Variable(name), np.ones(size), name == "y") for name, size in sizes.items()]
    rng, refused = random.Random(0), 0
    for _ in range(2000):
        head = rng.choice(list(NUMPY))
        terms, values, randoms = zip(*rng.choices(pool[:150], k=NUMPY[head][0]), strict=True)
        term = Apply(head, terms)
        try:
            value = np.asarray(NUMPY[head][1](*values))
        except ValueError:
            refused += 1
            with pytest.raises(ShapeError):
                shape_of(term, sorts)
        else:
            shape = shape_of(term, sorts)
            assert (shape.dimensions, shape.random) == (value.shape, any(randoms))
            pool.append((term, np.ones(value.shape), any(randoms)))
    assert refused > 300 and len(pool) > 300
