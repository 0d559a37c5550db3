"""Textbook facts that the rules do not derive. A proof that uses one names it in `trusts`."""

from typing import NamedTuple

from flint import fmpq

from lemmacheck.proofs_checks.replay.calculus import derivative
from lemmacheck.proofs_checks.replay.context import Context
from lemmacheck.proofs_checks.replay.errors import require
from lemmacheck.proofs_checks.replay.formulas import Formula, from_tree
from lemmacheck.proofs_checks.replay.reader import CONVERGES, Goal, Reader
from lemmacheck.proofs_checks.replay.rules import Step
from lemmacheck.proofs_checks.replay.terms import PI, Atom, Term, variable
from lemmacheck.theory.language.plain import parse_expression


class Identity(NamedTuple):
    """`left == right`, and left converges, wherever each expression in `positive` is > 0."""

    title: str
    variables: str
    positive: tuple[str, ...]
    left: str
    right: str


IDENTITIES = {
    "gamma": Identity(
        "Euler's gamma integral",
        "abc",
        ("a", "b", "c"),
        "integral(t^(a-1)*exp(-b*t^c), t, 0, oo)",
        "gamma(a/c)/(c*b^(a/c))",
    ),
    "beta": Identity(
        "Euler's beta integral",
        "ab",
        ("a", "b"),
        "integral(t^(a-1)*(1-t)^(b-1), t, 0, 1)",
        "beta(a, b)",
    ),
    "beta-prime": Identity(
        "Euler's beta integral",
        "ab",
        ("a", "b"),
        "integral(t^(a-1)/(1+t)^(a+b), t, 0, oo)",
        "beta(a, b)",
    ),
    "exp-series": Identity(
        "the series of exp", "x", ("x",), "sum(x^k/factorial(k), k, 0, oo)", "exp(x)"
    ),
    "log-series": Identity(
        "the series of log", "x", ("x", "1-x"), "sum(x^k/k, k, 1, oo)", "-log(1-x)"
    ),
    "zeta-2": Identity("Euler's value of zeta(2)", "", (), "sum(1/k^2, k, 1, oo)", "pi^2/6"),
    "zeta-4": Identity("Euler's value of zeta(4)", "", (), "sum(1/k^4, k, 1, oo)", "pi^4/90"),
    "duplication": Identity(
        "Legendre's duplication formula",
        "x",
        ("x",),
        "gamma(2*x)",
        "4^x*gamma(x)*gamma(x+1/2)/(2*sqrt(pi))",
    ),
}
STIRLING = "Stirling's series, whose remainders alternate in sign"


def formula(text: str, identity: Identity) -> Formula:
    return from_tree(parse_expression(text, tuple(identity.variables)))


def identity(goal: Goal, step: Step) -> list[Goal]:
    entry, outer = IDENTITIES[step["name"]], Reader(goal.context)
    values = [outer.read(value) for value in step["at"]]
    names = [Atom("var", name=name) for name in entry.variables]
    reader = Reader(outer.context, dict(zip(names, values, strict=True)))
    for text in entry.positive:
        reader.need(reader.read(formula(text, entry)), ">")
    left = reader.read(formula(entry.left, entry))
    conditions = [
        other
        for other in reader.goals
        if other.relation != CONVERGES or other.term.atom not in left.atoms
    ]
    reader.goals = []
    difference = left - reader.read(formula(entry.right, entry))
    rest = Goal(reader.context.assume(difference, "=="), goal.term, goal.relation)
    return [*outer.goals, *conditions, *reader.goals, rest]


def stirling_remainder(terms: int, order: int) -> Term:
    """A derivative of what log gamma(x) leaves after some terms of the series, made positive.

    Each remainder is completely monotonic up to its sign (Alzer, Math. Comp. 66, 1997).
    """
    require(terms in range(8) and order in range(6), "too many terms or derivatives")
    x = variable("x")
    reader = Reader(Context(["x"]).assume(x, ">"))
    series = (x - fmpq(1, 2)) * reader.apply("log", x) - x + reader.apply("log", PI * 2) / 2
    for k in range(1, terms + 1):
        series += x ** (1 - 2 * k) * (fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1)))
    remainder = reader.apply("log", reader.apply("gamma", x)) - series
    for _ in range(order):
        remainder = derivative(reader, remainder, "x")
    return remainder * (-1) ** (terms + order)


def stirling(goal: Goal, step: Step) -> list[Goal]:
    reader = Reader(goal.context)
    x = reader.read(step["at"])
    reader.need(x, ">")
    remainder = reader.at("x", x, stirling_remainder(step["terms"], step["order"]))
    return [*reader.goals, Goal(reader.context.assume(remainder, ">"), goal.term, goal.relation)]


def angle_sum(goal: Goal, step: Step) -> list[Goal]:
    """The addition theorems, which follow from exp(i(a + b)) = exp(ia) exp(ib)."""
    reader = Reader(goal.context)
    a, b = reader.read(step["a"]), reader.read(step["b"])
    (sin_a, cos_a), (sin_b, cos_b), (sin_ab, cos_ab) = (
        (reader.apply("sin", angle), reader.apply("cos", angle)) for angle in (a, b, a + b)
    )
    context = reader.context.assume(sin_ab - sin_a * cos_b - cos_a * sin_b, "==")
    context = context.assume(cos_ab - cos_a * cos_b + sin_a * sin_b, "==")
    return [*reader.goals, Goal(context, goal.term, goal.relation)]
