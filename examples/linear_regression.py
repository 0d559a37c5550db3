"""An audit of a third paper. Run it with `lemmacheck audit examples/linear_regression.py`.

Ahn, Cheng, Daneshmand and Sra (2023), "Transformers learn to implement preconditioned gradient
descent for in-context learning". The weights w and the inputs x are standard normal in d
dimensions, a label is y = w . x, and one layer predicts c * mean(y_i x_i) . x_query.
"""

import sympy

from lemmacheck.proofs_checks import Paper, at_least, equal
from lemmacheck.theory import Gamma, Normal, SampleModel

paper = Paper("linear-regression", title="One step of gradient descent, learned in context")
n, d, c = sympy.symbols("n d c")
SIZES = {"n": "int [1, oo)", "d": "int [1, oo)"}
ANY_C = {**SIZES, "c": "real"}
SYMMETRY = ["the reduction to one coordinate"]


def direct_loss(scale):
    """The loss just as it is defined, for a square matrix in place of c."""
    w, x = (sympy.Matrix(sympy.symbols(f"{name}:{scale.rows}")) for name in "wx")
    prompt = SampleModel(n, latent=dict.fromkeys(w, Normal()), draw=dict.fromkeys(x, Normal()))
    y = w.dot(x)
    prediction = (scale * prompt.mean(y * x)).dot(x)
    return prompt.expect((prediction - y) ** 2)


def loss():
    """The same for every d at once.

    The query is standard normal, so the loss is E|c mean(y x) - w|^2, and each coordinate adds the
    same. Seen from the first one, the rest of y is normal, with a chi-squared variance.
    """
    w, x, rest, variance = sympy.symbols("w x rest variance")
    prompt = SampleModel(
        n,
        latent={w: Normal(), variance: Gamma((d - 1) / 2, 2)},
        draw={x: Normal(), rest: Normal(0, variance)},
    )
    return d * prompt.expect((c * prompt.mean((w * x + rest) * x) - w) ** 2)


@paper.symbolic("theorem-1", vars=ANY_C, title="The best step size", cites=SYMMETRY)
def best_step():
    """The loss is least at c = n/(n + d + 1), where it is d(d + 1)/(n + d + 1)."""
    derived = loss()
    [best] = sympy.solve(derived.diff(c), c)
    yield equal(best, n / (n + d + 1), label="the stationary point")
    yield equal(derived.subs(c, best), d * (d + 1) / (n + d + 1), label="its loss")
    yield at_least(sympy.factor(derived - derived.subs(c, best)), 0, label="any other c")


@paper.symbolic("theorem-1/step-loss", vars=ANY_C, title="The loss", cites=SYMMETRY)
def quadratic():
    """The loss is d (c^2 (n + d + 1)/n - 2c + 1)."""
    return equal(loss(), d * (c**2 * (n + d + 1) / n - 2 * c + 1))


@paper.symbolic("theorem-1/step-symmetry", vars=SIZES, sizes="d = 1 to 3", title="One coordinate")
def symmetry():
    """The loss by symmetry is the loss as defined."""
    for size in (1, 2, 3):
        yield equal(direct_loss(c * sympy.eye(size)), loss().subs(d, size), at={"d": size})


@paper.symbolic("theorem-1/matrices", vars=SIZES, sizes="d = 2", title="A matrix for c")
def matrices():
    """With a matrix C in place of c, the loss is stationary at n/(n + d + 1) I."""
    C = sympy.Matrix(2, 2, sympy.symbols("c:4"))
    best = dict(zip(C, n / (n + 3) * sympy.eye(2), strict=True))
    return equal(direct_loss(C).diff(C).subs(best), sympy.zeros(2))


# A tempting guess, which is not in the paper: with c = 1, the layer beats predicting 0.
paper.claim("guess", "d*(d + 1)/n <= d", vars=SIZES, expect="refuted", title="A unit step helps")
paper.claim("guess/corrected", "d*(d + 1)/n <= d", vars=SIZES, assume=["n >= d + 1"])
