"""SymPy constants as sides. SymPy only holds them: balls and the checker decide."""

from typing import Any

import sympy
from flint import arb, ctx

from lemmacheck.numerics.balls import evaluate
from lemmacheck.numerics.balls.values import NoValue
from lemmacheck.proofs_checks.kernel import exact_sign
from lemmacheck.theory.language.sympy_reading import expression_from_sympy
from lemmacheck.theory.language.tree import Apply


def enclose(constant: Any) -> arb:
    """A ball that contains a constant, and NaN if it has no real value or none was found."""
    try:
        return evaluate.enclose(expression_from_sympy(constant), ctx.prec)
    except NoValue:
        return arb.nan()


def sign_of_difference(left: Any, right: Any) -> int | None:
    """The sign of `left - right`, 0 included, where the checker's normal form finds it."""
    sides = (expression_from_sympy(sympy.S(side)) for side in (left, right))
    return exact_sign(Apply("-", tuple(sides)))
