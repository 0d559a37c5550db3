"""Normal forms, signs and ranges, against mpmath at a point that meets the context's facts."""

import itertools
from contextlib import suppress
from random import Random

import pytest

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.exact_signs import exact_sign
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.signs.context import SIGNS, Context
from lemmacheck.theory.language.plain import parse_expression

REALS = ["0", "0", "1", "-1", "2", "-2", "1/2", "-1/2", "1/3", "5/2", "-7/3", "4"]
CASES = 200


def situation(oracle, random):
    """A point, often a singular one, and a context of facts that hold there, often barely."""
    values = {"x": random.choice(REALS), "y": random.choice(REALS), "n": random.randint(-2, 4)}
    point = {name: oracle.number(value) for name, value in values.items()}
    context = Context("xyn", "n")
    candidates = [["-", random.choice("xyn"), random.choice(REALS)] for _ in range(4)]
    candidates += [["-", *random.sample("xyn", 2)] for _ in range(2)]
    candidates += [oracle.formula(random, 2) for _ in range(2)]
    for formula in random.sample(candidates, random.randint(0, 8)):
        with suppress(ZeroDivisionError, OverflowError, Rejected):
            oracle.value(formula, point)
            relation = random.choice([op for op in SIGNS if oracle.holds(formula, op, point)])
            normaliser = Normaliser(context)
            term = normaliser.read(formula)
            context = normaliser.context.assume(term, relation) if normaliser.exact else context
    return point, context


def is_met(oracle, goal, point):
    """Whether a side condition holds at the point, for every value of the indices around it."""
    indices = sorted(goal.context.variables - set(point))
    for values in itertools.product(map(oracle.number, range(-3, 5)), repeat=len(indices)):
        at = {**point, **dict(zip(indices, values, strict=True))}
        inside = all(oracle.holds(*fact, at) for fact in goal.context.facts)
        if inside and not oracle.holds(goal.term, goal.relation, at):
            return False
    return True


def check_reading(oracle, random):
    """Whether the formula was defined, so that there was a value to compare."""
    point, context = situation(oracle, random)
    assert not context.absurd
    assert all(oracle.holds(*fact, point) for fact in context.facts)
    formula, normaliser = oracle.formula(random, random.randint(1, 3)), Normaliser(context)
    term = normaliser.read(formula)
    met = all(is_met(oracle, goal, point) for goal in normaliser.goals)
    try:
        value = oracle.value(formula, point)
    except ZeroDivisionError:
        assert not met, (formula, point)
        return False
    assert met or not normaliser.exact, (formula, point)
    if met:
        assert abs(oracle.value(term, point) - value) < 1e-50, (formula, point)
        assert oracle.mp.sign(value) in normaliser.context.sign(term), (formula, point)
        assert oracle.contains(normaliser.context.signed_range(term), value), (formula, point)
        assert oracle.mp.isint(value) or not normaliser.context.is_integer(term), (formula, point)
    return met


@pytest.mark.parametrize("seed", range(3))
def test_a_normal_form_keeps_the_value_and_asks_for_what_defines_it(oracle, seed):
    random, compared = Random(seed), 0
    for _ in range(CASES):
        with suppress(OverflowError, Rejected):
            compared += check_reading(oracle, random)
    assert compared > CASES / 2


def test_freeing_a_variable_keeps_only_what_holds_for_all_its_values(oracle):
    random, kept = Random(0), 0
    for _ in range(CASES):
        point, context = situation(oracle, random)
        facts = context.without("x", integer=False).facts
        with suppress(OverflowError):
            assert all(oracle.holds(*fact, {**point, "x": oracle.number(17)}) for fact in facts)
            kept += len(facts)
    assert kept > CASES


def answers(oracle, seed, curious):
    """Signs and ranges as facts arrive, with or without the same questions asked on the way."""
    random = Random(seed)
    normaliser = Normaliser(Context("xyn", "n"))
    terms = [normaliser.read(oracle.formula(random, 2)) for _ in range(4)]
    facts = [normaliser.read(oracle.formula(random, random.randint(0, 2))) for _ in range(4)]
    context = normaliser.context
    for fact in facts:
        for term in terms + facts if curious else ():
            context.signed_range(term)
        context = context.assume(fact, random.choice([">", ">=", "<", "!="]))
    spans = [] if context.absurd else [context.signed_range(term) for term in terms]
    return context.facts, [(span.low, span.high) for span in spans]


def test_answers_do_not_depend_on_earlier_questions(oracle):
    for seed in range(CASES // 4):
        with suppress(Rejected):
            assert answers(oracle, seed, True) == answers(oracle, seed, False), seed


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("log(exp(1/3)) - 1/3", 0),
        ("sqrt(8) - 2*sqrt(2)", 0),
        ("gamma(-1/2) + 2*sqrt(pi)", 0),
        ("0^0 - 1", 0),
        ("sin(7*pi/6) + 1/2", 0),
        ("log(1000003*1000033) - log(1000003)", 1),
        ("sqrt(4*1000003*1000033) - 2*1000018", -1),
        ("exp(pi*sqrt(163)) - 262537412640768744", -1),
        ("exp(-10^9)", 1),
        ("(-8)^(1/3)", None),
        ("0*log(0)", None),
        ("0^(-1)", None),
        ("tan(pi/2)", None),
        ("gamma(0)/gamma(0)", None),
        ("sum(1/k, k, 1, oo)", None),
        ("sum(k, k, 1/2, 3)", None),
        ("integral(0/t, t, -1, 1)", None),
    ],
)
def test_exact_sign(text, sign):
    assert exact_sign(parse_expression(text)) == sign
