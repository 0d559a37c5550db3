"""The layer's own parameters: it predicts v^T G A x, with v in R^(d+1) and A in R^((d+1) x d)."""

from collections.abc import Sequence
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.lsa.moments import features


def lsa_coefficients(v: Any, A: Any) -> list[Any]:
    """The X for which X . features = v^T G A x. Entries may be numbers of any kind, or symbols.

    G is symmetric, so the feature x_j G_st with s < t collects two products.

    >>> lsa_coefficients([1, 2], [[3], [5]])
    [3, 11, 10]
    """
    v, A = shaped(v, A)
    return [
        v[s - 1] * A[t - 1][j - 1] + v[t - 1] * A[s - 1][j - 1]
        if s < t
        else v[s - 1] * A[s - 1][j - 1]
        for j, s, t in features(len(v) - 1)
    ]


def shaped(v: Any, A: Any) -> tuple[list[Any], list[Sequence[Any]]]:
    """v and the rows of A as lists, from lists, arrays, tensors or SymPy matrices."""
    try:
        vector, rows = flat(v), [list(row) for row in _listed(A)]
    except TypeError:
        raise InputError("v must be a vector, and A a matrix") from None
    d = len(vector) - 1
    if d < 1 or len(rows) != d + 1 or any(len(row) != d for row in rows):
        raise InputError("v needs d + 1 entries, and A needs d + 1 rows of d, for some d >= 1")
    return vector, list(rows)


def flat(vector: Any) -> list[Any]:
    """The entries of a list, an array or a one-column matrix."""
    return [x[0] if isinstance(x, list) and len(x) == 1 else x for x in _listed(vector)]


def _listed(array: Any) -> Any:
    return array.tolist() if hasattr(array, "tolist") else array
