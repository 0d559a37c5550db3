"""Textbook facts that the rules do not derive. A proof that uses one names it in `trusts`."""

from functools import cache
from typing import NamedTuple

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.normal_forms.calculus import derivative
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import CONVERGES, Goal, Normaliser
from lemmacheck.proofs_checks.kernel.rules.logic import Step
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.formulas import Formula, difference
from lemmacheck.proofs_checks.kernel.terms.quotients import PI, Atom, Term, variable
from lemmacheck.theory.language.claims import read_claim


class Entry(NamedTuple):
    """A relation that holds, with its sides defined, wherever the conditions do.

    Its series or integral is never 0, so it still converges when a factor is moved outside.
    """

    title: str
    variables: str  # one letter each; n and k are integers
    conditions: tuple[str, ...]
    statement: str


_GAMMA, _BETA = "Euler's gamma integral", "Euler's beta integral"
_BINOMIAL, _GEOMETRIC = "the binomial theorem", "the geometric series, integrated term by term"
_ZETA_2, _ZETA_4 = "Euler's value of zeta(2)", "Euler's value of zeta(4)"
ENTRIES = {
    "gamma": Entry(
        _GAMMA,
        "abc",
        ("b > 0", "a*c > 0"),
        "integral(t^(a-1)*exp(-b*t^c), t, 0, oo) == gamma(a/c)/(abs(c)*b^(a/c))",
    ),
    "beta": Entry(
        _BETA, "ab", ("a > 0", "b > 0"), "integral(t^(a-1)*(1-t)^(b-1), t, 0, 1) == beta(a, b)"
    ),
    "beta-prime": Entry(
        _BETA,
        "abc",
        ("a > 0", "b > 0", "c > 0"),
        "integral(t^(a*c-1)/(1+t^c)^(a+b), t, 0, oo) == beta(a, b)/c",
    ),
    "log-gamma": Entry(
        _GAMMA,
        "ab",
        ("a > 0", "b > 0"),
        "integral(t^(b-1)*(-log(t))^(a-1), t, 0, 1) == gamma(a)/b^a",
    ),
    "exp-series": Entry(
        "the series of exp",
        "xn",
        ("x != 0", "n >= 0"),
        "sum(binomial(j, n)*x^j/factorial(j), j, 0, oo) == x^n*exp(x)/factorial(n)",
    ),
    "binomial-series": Entry(
        "the binomial series",
        "xa",
        ("0 < x < 1", "a > 0"),
        "sum(gamma(j+a)/(gamma(a)*factorial(j))*x^j, j, 0, oo) == (1-x)^(-a)",
    ),
    "log-series": Entry(
        "the series of log", "x", ("x != 0", "-1 <= x < 1"), "sum(x^j/j, j, 1, oo) == -log(1-x)"
    ),
    "rational-series": Entry(  # 1/(b*j + a) is the integral of t^(b*j + a - 1)
        _GEOMETRIC,
        "abcn",
        ("b > 0", "b*n + a > 0", "c > a"),
        "sum(1/((b*j+a)*(b*j+c)), j, n, oo)"
        " == integral((t^(b*n+a-1) - t^(b*n+c-1))/(1-t^b), t, 0, 1)/(c-a)",
    ),
    "alternating-series": Entry(
        _GEOMETRIC,
        "abn",
        ("b > 0", "b*n + a > 0"),
        "sum((-1)^j/(b*j+a), j, n, oo) == (-1)^n*integral(t^(b*n+a-1)/(1+t^b), t, 0, 1)",
    ),
    "zeta-2": Entry(_ZETA_2, "", (), "sum(1/j^2, j, 1, oo) == pi^2/6"),
    "zeta-2-odd": Entry(_ZETA_2, "", (), "sum(1/(2*j-1)^2, j, 1, oo) == pi^2/8"),
    "zeta-2-alternating": Entry(_ZETA_2, "", (), "sum((-1)^j/j^2, j, 1, oo) == -pi^2/12"),
    "zeta-4": Entry(_ZETA_4, "", (), "sum(1/j^4, j, 1, oo) == pi^4/90"),
    "zeta-4-odd": Entry(_ZETA_4, "", (), "sum(1/(2*j-1)^4, j, 1, oo) == pi^4/96"),
    "zeta-4-alternating": Entry(_ZETA_4, "", (), "sum((-1)^j/j^4, j, 1, oo) == -7*pi^4/720"),
    "binomial-term": Entry(
        _BINOMIAL, "nkx", ("0 <= k <= n", "x > 0"), "(1+x)^n >= binomial(n, k)*x^k"
    ),
    "binomial-tail": Entry(
        _BINOMIAL,
        "nkx",
        ("0 <= k <= n", "0 < x <= 1"),
        "(1+x)^n >= x^k*sum(binomial(n, j), j, 0, k)",
    ),
}
STIRLING = "Stirling's series, whose remainders alternate in sign"


@cache
def _relations(text: str) -> list[tuple[Formula, str]]:
    return [(difference(link), link.op) for link in read_claim(text).links]


def table_difference(normaliser: Normaliser, name: str, values: list[Term]) -> Term:
    """An entry's left side less its right, at these values.

    Asks for the entry's conditions. That its own series or integral converges is part of the entry.
    """
    require(name in ENTRIES, "the table has no such entry")
    entry = ENTRIES[name]
    require(len(values) == len(entry.variables), "an entry takes one value for each variable")
    at = dict(zip(entry.variables, values, strict=True))
    require(all(normaliser.context.is_integer(at[x]) for x in "nk" if x in at), "not an integer")
    inner = Normaliser(normaliser.context, {Atom("var", name=x): value for x, value in at.items()})
    for formula, op in (link for text in entry.conditions for link in _relations(text)):
        inner.need(inner.read(formula), op)
    term = inner.read(_relations(entry.statement)[0][0])
    own = {atom for atom in term.atoms if not any(atom in value.inner_atoms for value in values)}
    normaliser.goals += [
        g for g in inner.goals if g.relation != CONVERGES or g.term.atom not in own
    ]
    normaliser.context = inner.context
    return term


def entry(goal: Goal, step: Step) -> list[Goal]:
    """Adds an entry of the table as one more fact.

    Sound because the entry is a textbook fact, named in `trusts`, and its conditions are left as
    goals.
    """
    normaliser = Normaliser(goal.context)
    term = table_difference(
        normaliser, step["name"], [normaliser.read(value) for value in step["at"]]
    )
    op = _relations(ENTRIES[step["name"]].statement)[0][1]
    return [*normaliser.goals, Goal(normaliser.context.assume(term, op), goal.term, goal.relation)]


def stirling_remainder(terms: int, order: int) -> Term:
    """A derivative of what log gamma(x) leaves after some terms of the series, made positive.

    Each remainder is completely monotonic up to its sign (Alzer, Math. Comp. 66, 1997).
    """
    require(terms in range(8) and order in range(6), "too many terms or derivatives")
    x = variable("x")
    normaliser = Normaliser(Context(["x"]).assume(x, ">"))
    series = (x - fmpq(1, 2)) * normaliser.apply("log", x) - x + normaliser.apply("log", PI * 2) / 2
    for k in range(1, terms + 1):
        series += x ** (1 - 2 * k) * (fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1)))
    remainder = normaliser.apply("log", normaliser.apply("gamma", x)) - series
    for _ in range(order):
        remainder = derivative(normaliser, remainder, "x")
    return remainder * (-1) ** (terms + order)


def stirling(goal: Goal, step: Step) -> list[Goal]:
    """Adds that one such remainder is positive at a point.

    Sound because of the theorem that `stirling_remainder` cites, which is named in `trusts` and
    needs only that the point is positive.
    """
    normaliser = Normaliser(goal.context)
    x = normaliser.read(step["at"])
    normaliser.need(x, ">")
    remainder = normaliser.at("x", x, stirling_remainder(step["terms"], step["order"]))
    return [
        *normaliser.goals,
        Goal(normaliser.context.assume(remainder, ">"), goal.term, goal.relation),
    ]


def angle_sum(goal: Goal, step: Step) -> list[Goal]:
    """The addition theorems, which follow from exp(i(a + b)) = exp(ia) exp(ib).

    Sound because they hold for all real angles, and the angles are shown to be defined.
    """
    normaliser = Normaliser(goal.context)
    a, b = normaliser.read(step["a"]), normaliser.read(step["b"])
    (sin_a, cos_a), (sin_b, cos_b), (sin_ab, cos_ab) = (
        (normaliser.apply("sin", angle), normaliser.apply("cos", angle)) for angle in (a, b, a + b)
    )
    context = normaliser.context.assume(sin_ab - sin_a * cos_b - cos_a * sin_b, "==")
    context = context.assume(cos_ab - cos_a * cos_b + sin_a * sin_b, "==")
    return [*normaliser.goals, Goal(context, goal.term, goal.relation)]
