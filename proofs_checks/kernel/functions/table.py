"""One record for each function. No field has a default, and a head with no record is refused.

Besides the language's functions there are `root(f)`, which is f itself and stands only under a
fractional power; `pow(a, b)` with b >= 0; `parity(n)` = (-1)^n; `rgamma` = 1/gamma; and
`psi(m, x)`, the derivative of order m + 1 of log gamma. The atoms `gamma` and `psi` have x > 0.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from flint import arb, fmpq

from lemmacheck.proofs_checks.kernel.functions import powers, ranges, special
from lemmacheck.proofs_checks.kernel.functions.interfaces import Builder
from lemmacheck.proofs_checks.kernel.terms.intervals import NOT_NEGATIVE, POSITIVE, Interval, meet
from lemmacheck.proofs_checks.kernel.terms.quotients import ONE, PI, ZERO, Term

# From a Builder and the arguments to the normal form. It asks for the function's domain.
Form: TypeAlias = Callable[..., Term]


class Function(NamedTuple):
    """A function that stands in terms as an atom. All but `form` are about that atom."""

    form: Form
    ball: Callable[..., arb]
    range: Callable[..., Interval]  # from what is Known, and the arguments
    integer: bool  # its values are integers
    continuous_in: int | None  # the argument in which it is continuous, where it is defined
    slope: Form | None  # in that argument, from a Builder, the atom's value and the arguments
    far_out: tuple[Term | None, Term | None] | Literal["bounded"]  # its limits at -oo and oo


UNKNOWN = (None, None)
FUNCTIONS = {
    "exp": Function(
        form=powers.exp,
        ball=arb.exp,
        range=ranges.increasing(arb.exp, POSITIVE),
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: value,
        far_out=(ZERO, None),
    ),
    "log": Function(
        form=powers.log,
        ball=arb.log,
        range=ranges.log,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: ONE / x,
        far_out=UNKNOWN,
    ),
    "root": Function(
        form=lambda build, x: x,
        ball=lambda x: x,
        range=lambda known, x: meet(NOT_NEGATIVE, known.signed_range(x)),
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: ONE,
        far_out=UNKNOWN,
    ),
    "pow": Function(
        form=powers.kept_power,
        ball=pow,
        range=ranges.power,
        integer=False,
        continuous_in=0,  # and not in the exponent: 0^x jumps at 0
        slope=lambda build, value, x, exponent: build.divide(value * exponent, x),
        far_out=UNKNOWN,
    ),
    "abs": Function(
        form=powers.absolute,
        ball=abs,
        range=lambda known, x: abs(known.signed_range(x)),
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: build.divide(value, x),
        far_out=UNKNOWN,
    ),
    "floor": Function(
        form=special.floor,
        ball=arb.floor,
        range=ranges.floor,
        integer=True,
        continuous_in=None,
        slope=None,
        far_out=UNKNOWN,
    ),
    "parity": Function(
        form=lambda build, n: powers.power(build, -ONE, n),
        ball=arb.cos_pi,
        range=lambda known, n: ranges.UNIT,
        integer=True,
        continuous_in=None,
        slope=None,
        far_out="bounded",
    ),
    "sin": Function(
        form=special.sine,
        ball=arb.sin,
        range=ranges.sine,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: build.apply("cos", x),
        far_out="bounded",
    ),
    "cos": Function(
        form=special.cosine,
        ball=arb.cos,
        range=lambda known, x: ranges.sine(known, x + PI / 2),
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: -build.apply("sin", x),
        far_out="bounded",
    ),
    "atan": Function(
        form=lambda build, x: PI / 4 * x if x in (ONE, -ONE) else special.odd("atan", x),
        ball=arb.atan,
        range=ranges.arctangent,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: ONE / (x * x + 1),
        far_out=(-PI / 2, PI / 2),
    ),
    "asin": Function(
        form=special.arcsine,
        ball=arb.asin,
        range=ranges.arcsine,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: build.divide(ONE, build.apply("sqrt", 1 - x * x)),
        far_out=UNKNOWN,
    ),
    "erf": Function(
        form=lambda build, x: special.odd("erf", x),
        ball=arb.erf,
        range=ranges.increasing(arb.erf, ranges.OPEN_UNIT),
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: build.apply("exp", -x * x) * 2 / build.apply("sqrt", PI),
        far_out=(-ONE, ONE),
    ),
    "lambertw": Function(
        form=special.lambert,
        ball=arb.lambertw,
        range=ranges.lambert,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: build.divide(build.apply("exp", -value), value + 1),
        far_out=UNKNOWN,
    ),
    "gamma": Function(
        form=special.gamma,
        ball=arb.gamma,
        range=ranges.gamma,
        integer=False,
        continuous_in=0,
        slope=lambda build, value, x: value * build.apply("psi", ZERO, x),
        far_out=UNKNOWN,
    ),
    "rgamma": Function(
        form=special.inverse_gamma,
        ball=arb.rgamma,
        range=lambda known, x: NOT_NEGATIVE if known.is_integer(x) else Interval(),
        integer=False,
        continuous_in=0,
        slope=None,
        far_out=UNKNOWN,
    ),
    "psi": Function(
        form=special.polygamma,
        ball=ranges.polygamma_ball,
        range=ranges.polygamma,
        integer=False,
        continuous_in=1,
        slope=lambda build, value, order, x: build.apply("psi", order + 1, x),
        far_out=UNKNOWN,
    ),
}


def _hyperbolic(side: int) -> Form:
    return lambda build, x: (powers.exp(build, x) + powers.exp(build, -x) * side) / 2


def _normal_distribution(build: Builder, x: Term) -> Term:
    return (build.apply("erf", x / build.apply("sqrt", ONE * 2)) + 1) / 2


# These are written with the functions above, and so leave no atom of their own.
_UNARY: dict[str, Callable[[Builder, Term], Term]] = {
    "sqrt": lambda build, x: powers.rational_power(build, x, fmpq(1, 2)),
    "ceil": lambda build, x: -special.floor(build, -x),
    "tan": lambda build, x: build.divide(special.sine(build, x), special.cosine(build, x)),
    "acos": lambda build, x: PI / 2 - special.arcsine(build, x),
    "tanh": lambda build, x: (powers.exp(build, x * 2) - 1) / (powers.exp(build, x * 2) + 1),
    "factorial": lambda build, x: special.gamma(build, x + 1),
}
REWRITTEN: dict[str, Form] = {
    **_UNARY,
    "max": lambda build, *args: powers.extreme(build, 1, *args),
    "min": lambda build, *args: powers.extreme(build, -1, *args),
    "sinh": _hyperbolic(-1),
    "cosh": _hyperbolic(1),
    "Phi": _normal_distribution,
    "beta": special.beta,
    "binomial": special.binomial,
    "digamma": special.digamma,
}
FORMS = {head: function.form for head, function in FUNCTIONS.items()} | REWRITTEN
