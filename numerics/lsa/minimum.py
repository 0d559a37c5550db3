"""The true minimum of one-layer linear self-attention, enclosed between two exact numbers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mat

from lemmacheck.numerics.lsa.certificate import proposals, proved_bound
from lemmacheck.numerics.lsa.prompts import Floats
from lemmacheck.numerics.lsa.search import Landscape
from lemmacheck.theory.exact import rational, rational_text, to_fmpq
from lemmacheck.theory.expectations.conversion import to_rational
from lemmacheck.theory.lsa.moments import moments
from lemmacheck.theory.lsa.parameters import lsa_coefficients
from lemmacheck.theory.lsa.quadratic import Quadratic
from lemmacheck.theory.lsa.setting import DEFAULT_PRIOR, numeric_setting, whole_number

MAX_D = 4
TOLERANCE = sympy.Rational(1, 10**9)
_STARTS_PER_DIMENSION = 16
_PLACES = 15  # decimal places of the lower bound


@dataclass(frozen=True, repr=False)
class Optimum:
    """relaxed <= lower <= the least loss of any real (v, A) <= upper, as SymPy rationals."""

    relaxed: Any  # the least loss of any linear function of the features
    lower: Any
    upper: Any  # the loss of this v and A
    v: Any
    A: Any
    projected: Any  # the loss of the parameters found nearest to X*; None where H is singular

    @property
    def gap(self) -> Any:
        return self.upper - self.lower

    @property
    def tight(self) -> bool:
        """Whether the minimum is known to within 1e-9."""
        return bool(self.gap <= TOLERANCE)

    def to_json(self) -> dict[str, Any]:
        fields = {
            name: _exact(getattr(self, name)) for name in ("relaxed", "lower", "upper", "gap")
        }
        return fields | {
            "tight": self.tight,
            "projected": None if self.projected is None else _exact(self.projected),
            "v": [str(x) for x in self.v],
            "A": [[str(x) for x in row] for row in self.A.tolist()],
        }

    def __repr__(self) -> str:
        return f"<Optimum between {_decimal(self.lower)} and {_decimal(self.upper, up=True)}>"

    def __str__(self) -> str:
        verdict = "tight to 1e-9" if self.tight else "not tight: the minimum lies in this gap"
        projected = "none, as H is singular and X* is not unique"
        if self.projected is not None:
            projected = f"{_decimal(self.projected, up=True)}  the parameters found nearest to X*"
        return "\n".join(
            [
                f"relaxed    {_decimal(self.relaxed)}  the best linear function of the features",
                f"lower      {_decimal(self.lower)}  proved for every real v and A",
                f"upper      {_decimal(self.upper, up=True)}  the loss of the v and A below",
                f"projected  {projected}",
                f"gap        {float(self.gap):<14.1e}  {verdict}",
                f"v  {_row(self.v)}",
                "A  " + "\n   ".join(map(_row, self.A.tolist())),
            ]
        )


def _exact(value: Any) -> str:
    return rational_text(rational(value))


def _decimal(value: Any, *, up: bool = False) -> str:
    """Twelve places, rounded away from the minimum so that a printed bound is still one."""
    return f"{int((sympy.ceiling if up else sympy.floor)(value * 10**12)) / 10**12:.12f}"


def _row(values: Any) -> str:
    return " ".join(f"{float(x):14.9f}" for x in values)


def optimum(d: int, *, n: object, p: object, prior: str = DEFAULT_PRIOR, seed: int = 0) -> Optimum:
    """Find the best parameters of one layer by multistart, and certify their loss from below.

    >>> optimum(2, n=100, p="3/10")
    <Optimum between 0.245416191869 and 0.245416191870>
    """
    d = whole_number(d, "d", MAX_D)
    loss = moments(d, numeric_setting(n, p, prior)).numbers
    xstar, relaxed, rank = loss.minimum()
    random = np.random.default_rng([abs(seed), seed < 0])
    starts = random.normal(size=(_STARTS_PER_DIMENSION * d, d + 1))
    path = proposals(loss, d)
    hints = [v for _, v in path[-1:]]  # where the certificate is tight, it points at the minimum
    v, A = _search(loss, d, np.vstack([*hints, starts]))
    certified = _certify(loss, d, [multipliers for multipliers, _ in path])
    lower = relaxed if certified is None else max(relaxed, certified)
    projected = None
    if rank == xstar.nrows():
        projected = to_rational(_loss(loss, *_search(_distance_to(xstar), d, starts)))
    return Optimum(
        relaxed=to_rational(relaxed),
        lower=to_rational(lower),
        upper=to_rational(_loss(loss, v, A)),
        v=sympy.ImmutableMatrix(v),
        A=sympy.ImmutableMatrix(A),
        projected=projected,
    )


def _search(loss: Quadratic, d: int, starts: Floats) -> tuple[list[Fraction], list[list[Fraction]]]:
    v, A = Landscape.of(loss, d).descend(starts)
    v_exact, *A_exact = ([Fraction(f"{x:.14e}") for x in row] for row in [v, *A])
    return v_exact, A_exact


def _loss(loss: Quadratic, v: list[Fraction], A: list[list[Fraction]]) -> fmpq:
    return loss.at(fmpq_mat([[to_fmpq(x)] for x in lsa_coefficients(v, A)]))


def _distance_to(X: fmpq_mat) -> Quadratic:
    """The squared Euclidean distance to X."""
    size = X.nrows()
    identity = fmpq_mat([[int(r == c) for c in range(size)] for r in range(size)])
    return Quadratic(identity, X, (X.transpose() * X)[0, 0])


def _certify(loss: Quadratic, d: int, path: list[Floats]) -> fmpq | None:
    """The last bound on the path that can be proved, if any. Rounding may spoil the very last."""
    for back in (1, 2, 3, 5, 8, 13, 21):
        if back <= len(path) and (bound := proved_bound(loss, d, path[-back])) is not None:
            return fmpq((bound * 10**_PLACES).floor(), 10**_PLACES)
    return None
