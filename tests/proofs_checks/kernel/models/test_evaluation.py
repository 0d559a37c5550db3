"""Values in random models, against NumPy."""

from random import Random

import numpy as np
import pytest

from lemmacheck.proofs_checks.kernel import check_model
from lemmacheck.theory.language.claims import read_statement

SORTS = {"M": "matrix 3 3", "R": "matrix 2 3", "x": "vector 3", "X": "random real"}
WEIGHTS = np.array([0.125, 0.375, 0.5])
TERMS = {
    "det(M)": lambda M, **_: np.linalg.det(M),
    "dot(x, inv(M + 30*eye(3))*x)": lambda M, x, **_: x @ np.linalg.solve(M + 30 * np.eye(3), x),
    "trace(M^3*outer(x, M*x))": lambda M, x, **_: np.trace(M @ M @ M @ np.outer(x, M @ x)),
    "norm(R) + 2*norm(transpose(R))": lambda R, **_: 3 * np.linalg.norm(R, 2),
    "frobenius(R*M)": lambda R, M, **_: np.linalg.norm(R @ M),
    "lambda_min(M + transpose(M))": lambda M, **_: np.linalg.eigvalsh(M + M.T)[0],
    "lambda_max(M + transpose(M))": lambda M, **_: np.linalg.eigvalsh(M + M.T)[-1],
    "norm(x)^3 - norm(x, 1)^2": lambda x, **_: np.linalg.norm(x) ** 3 - np.abs(x).sum() ** 2,
    "Var(exp(X))": lambda X, **_: np.cov(np.exp(X), aweights=WEIGHTS, ddof=0),
    "E(Var(X | X^2)) + Var(E(X | X^2))": lambda X, **_: np.cov(X, aweights=WEIGHTS, ddof=0),
    "E(norm(X*x))": lambda X, x, **_: WEIGHTS @ np.abs(X) * np.linalg.norm(x),
    "prod(x[i] + 1/2, i, 1, 3)": lambda x, **_: np.prod(x + 0.5),
}


@pytest.mark.parametrize("term", TERMS)
def test_a_term_has_numpy_s_value(term):
    statement, rng = read_statement(f"{term} == 10^9", SORTS, []), Random(term)
    for _ in range(5):
        shapes = {"M": (3, 3), "R": (2, 3), "x": (3,), "X": (3,)}
        arrays = {
            name: np.reshape([rng.randint(-3, 3) for _ in range(np.prod(shape))], shape)
            for name, shape in shapes.items()
        }
        witness = {name: array.astype(str).tolist() for name, array in arrays.items()}
        witness["@weights"] = WEIGHTS.astype(str).tolist()
        top, _, bottom = check_model(statement, witness, "refuted").values["left"].partition("/")
        value = 0 if top == "about 0" else float(top) / float(bottom or 1)
        assert value == pytest.approx(TERMS[term](**arrays), rel=1e-6, abs=1e-9)
