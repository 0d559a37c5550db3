"""What a user chooses: the prompt's size, the first state's law and the kernel's prior."""

import keyword
import math
import re
from dataclasses import dataclass
from fractions import Fraction

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.expectations.laws import Beta, Law, Uniform

DEFAULT_PRIOR = "uniform(0,1)"
MAX_DIGITS = 30  # in the numerator or denominator of any number given

Value = Fraction | str  # a number, or the name of a symbol

_FAMILIES = {"uniform": Uniform, "beta": Beta}
_PRIOR = re.compile(r"\s*([A-Za-z]+)\s*\(([^,()]*),([^,()]*)\)\s*")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,19}")
# Symbols with a meaning of their own, and the names in the generated NumPy source.
_TAKEN = {"n", "p", "c1", "c2", "np", "float", "H", "rhs", "xstar", "lsa_moments"}


@dataclass(frozen=True)
class Setting:
    """n chains of context and a query, each starting at 1 with probability p.

    Their kernel's p01 and p11 are independent draws from `prior`. `dependence` is None for
    independent first states, and otherwise the pair (c1, c2).
    """

    n: Value
    p: Value
    prior: Law
    dependence: tuple[Value, Value] | None = None

    @property
    def symbols(self) -> list[str]:
        values = [self.n, self.p, *(self.dependence or ()), *self.prior.parameters()]
        return list(dict.fromkeys(value for value in values if isinstance(value, str)))

    @property
    def symbolic_prior(self) -> bool:
        return any(isinstance(value, str) for value in self.prior.parameters())

    def fields(self) -> dict[str, str]:
        """Each choice as text, by name."""
        values = {"n": self.n, "p": self.p}
        if self.dependence:
            values["c1"], values["c2"] = self.dependence
        family = type(self.prior).__name__.lower()
        prior = f"{family}({','.join(map(value_text, self.prior.parameters()))})"
        return {name: value_text(value) for name, value in values.items()} | {"prior": prior}


def value_text(value: Value) -> str:
    return value if isinstance(value, str) else rational_text(value)


def read_setting(n: object, p: object, prior: object = DEFAULT_PRIOR) -> Setting:
    """Check the user's choices. An `n` or `p` that is None, or its own name, stays a symbol."""
    return Setting(
        "n" if is_symbol(n, "n") else Fraction(whole_number(n, "n")),
        "p" if is_symbol(p, "p") else _probability(p, "p"),
        read_prior(prior),
    )


def numeric_setting(n: object, p: object, prior: object = DEFAULT_PRIOR) -> Setting:
    """A setting with no symbol in it."""
    setting = read_setting(n, p, prior)
    if setting.symbols:
        raise InputError(f"a number is needed for {' and '.join(setting.symbols)}")
    return setting


def whole_number(value: object, what: str, limit: float = math.inf) -> int:
    """A count of at least 1, which may be written as `1e6`."""
    number = _number(value, what)
    if number.denominator != 1 or number < 1:
        raise InputError(f"{what} must be a positive whole number, not {value}")
    if number > limit:
        raise InputError(f"{what} = {number} is over the limit of {limit:,}")
    return int(number)


def read_prior(text: object) -> Law:
    """Read `uniform(low, high)` or `beta(a, b)`, where a parameter is a number or a name.

    >>> read_prior("Beta(a, 0.5)")
    Beta(a='a', b=Fraction(1, 2))
    """
    found = _PRIOR.fullmatch(text) if isinstance(text, str) else None
    if not found or found[1].lower() not in _FAMILIES:
        raise InputError(f"the prior must be uniform(low,high) or beta(a,b), not {text!r:.60}")
    family = _FAMILIES[found[1].lower()]
    first, second = (
        read_name(part.strip()) or _number(part.strip(), "a parameter of the prior")
        for part in found.groups()[1:]
    )
    numbers = [value for value in (first, second) if isinstance(value, Fraction)]
    if family is Beta and any(value <= 0 for value in numbers):
        raise InputError(f"the prior {text!r:.60} needs positive parameters")
    if family is Uniform:
        low, high = (
            0 if isinstance(first, str) else first,
            1 if isinstance(second, str) else second,
        )
        if first == second or not 0 <= low < high <= 1:
            raise InputError(f"the prior {text!r:.60} needs 0 <= low < high <= 1")
    return family(first, second)


def read_name(value: object) -> str | None:
    """The name of a user's symbol, or None if the value is no name."""
    if not (isinstance(value, str) and _NAME.fullmatch(value)):
        return None
    if value in _TAKEN or keyword.iskeyword(value) or value.lower() in ("nan", "inf", "oo"):
        raise InputError(f"the name {value} already has a meaning; choose another")
    return value


def with_dependence(setting: Setting, c1: object, c2: object) -> Setting:
    """Let the first states depend on each other. A `c1` or `c2` of None stays a symbol."""
    first: Value = "c1" if c1 is None else _number(c1, "c1")
    second: Value = "c2" if c2 is None else _number(c2, "c2")
    if setting.n == 1:
        if second not in ("c2", 0):
            raise InputError("with n = 1 there is no pair of chains, so c2 is 0")
        second = Fraction(0)
    if any(isinstance(value, Fraction) and value < 0 for value in (first, second)):
        raise InputError("c1 and c2 are sums of probabilities, so they cannot be negative")
    n, p = setting.n, setting.p
    if isinstance(n, Fraction) and isinstance(p, Fraction) and isinstance(first, Fraction):
        _check_attainable(n, p, first, second)
    return Setting(n, p, setting.prior, (first, second))


def _check_attainable(n: Fraction, p: Fraction, c1: Fraction, c2: Value) -> None:
    """If S of the n first states are 1, then c1 = E[x S] and c2 = E[x S(S-1)] for the query's x.

    Given x = 1 and the mean of S, the mean of S(S-1) is greatest when S is 0 or n, and least when
    S is one of the two integers beside its mean.
    """
    if c1 > n * p:
        raise InputError(f"no law of the first states has c1 above n p = {n * p}")
    below = math.floor(c1 / p) if p else 0
    least, most = below * (2 * c1 - (below + 1) * p), (n - 1) * c1
    if isinstance(c2, Fraction) and not least <= c2 <= most:
        raise InputError(f"with this n, p and c1, every law has c2 between {least} and {most}")


def is_symbol(value: object, name: str) -> bool:
    return (
        value is None or (value if isinstance(value, str) else getattr(value, "name", "")) == name
    )


def _probability(value: object, what: str) -> Fraction:
    number = _number(value, what)
    if not 0 <= number <= 1:
        raise InputError(f"{what} is a probability, so it must lie in [0, 1], not at {value}")
    return number


def _number(value: object, what: str) -> Fraction:
    number = rational(value, what)
    if max(abs(number.numerator), number.denominator) > 10**MAX_DIGITS:
        raise InputError(f"{what} has more than {MAX_DIGITS} digits")
    return number
