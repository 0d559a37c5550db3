"""Random rules on random goals: wherever a goal fails, one of the goals left must fail too.

Most rules speak of one point at a time, and the failure must be at that very point. The others
vary a variable or an index, and it is looked for along that line. mpmath gives the values, so
integrals and infinite sums are left to `test_rules.py`.
"""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from lemmacheck.proofs_checks.kernel import (
    Context,
    Goal,
    Normaliser,
    Rejected,
    apply,
    certificate,
    from_term,
    polynomial_problem,
)
from lemmacheck.proofs_checks.provers.polynomial.levels import find

REALS = ["-2", "-1", "-1/2", "0", "1/3", "1", "3/2", "2", "3"]
LINE = [Fraction(k, 12) for k in range(-24, 37)]
LINE += [end + Fraction(side, 1000) for end in map(Fraction, REALS) for side in (1, -1)]
ENDS, RELATIONS = ["-2", "-1", "0", "1", "2", "3"], [">", ">=", ">=", "==", "!="]
ON_SUMS = ("cut", "reindex", "logs-of-product", "termwise")
ON_A_BOX = ("monotone", "concave", "boxes")


def small(random, names="xyn", depth=2):
    if depth == 0 or random.random() < 0.25:
        return random.choice(names) if names and random.random() < 0.7 else random.choice(REALS)
    if random.random() < 0.3:
        head = random.choice(["exp", "log", "abs", "sqrt", "sin", "floor", "atan"])
        return [head, small(random, names, depth - 1)]
    return [random.choice("++--**/"), *(small(random, names, depth - 1) for _ in range(2))]


def random_goal(random, rule):
    """With its conditions for being defined as facts, as in a proof."""
    facts = [
        (small(random, depth=1), random.choice(RELATIONS)) for _ in range(random.randint(0, 2))
    ]
    formula = small(random, "" if rule == "evaluate" else "xyn", 3)
    if rule in ON_A_BOX:
        low, high = sorted(random.sample(ENDS, 2), key=int)
        facts += [(["-", "x", low], random.choice([">", ">="])), (["-", high, "x"], ">=")]
        formula = small(random, "x", 3)
    if rule == "induction":
        facts.append((["-", "n", random.choice("012")], ">="))
        formula = small(random, "nny", 3)
    if rule in ON_SUMS:
        head = "prod" if rule == "logs-of-product" or random.random() < 0.2 else "sum"
        whole = [head, small(random, "kkx"), "k", random.choice("012"), "n"]
        formula = [random.choice("+-"), small(random, depth=1), whole]
    normaliser = Normaliser(Context("xyn", "n"))
    for fact, relation in facts:
        normaliser.need(normaliser.read(fact), relation)
    term = normaliser.read(formula)
    return Goal.of(normaliser.context, term, random.choice(RELATIONS))


def random_step(random, rule, goal):
    pick, coin = random.choice, random.random() < 0.5
    some, whole = small(random), pick(["0", "1", "2", "n", ["-", "n", "1"]])
    low, high = sorted(random.sample(ENDS, 2), key=int) if coin else ("-2", "3")
    segment = {"variable": "x", "low": low, "high": high, "over": pick(["1", "1", some])}
    using = list(range(len(goal.context.facts)))
    first = from_term(pick([goal.term, *(factor for factor, _ in goal.term.factors()[1])]))
    arguments = {
        "cases": lambda: {"on": some, "is": pick(RELATIONS)},
        "have": lambda: {"that": some, "is": pick(RELATIONS)},
        "contradict": lambda: {"fact": random.randint(0, 1)},
        "rewrite": lambda: {"atom": pick("xyn"), "as": some},
        "define": lambda: {"name": pick("uux"), "as": some},
        "lemma": lambda: {
            "at": {"u": some},
            "if": [[small(random, "u", 1), pick(RELATIONS)]],
            "that": small(random, "u"),
            "is": pick(RELATIONS),
        },
        "summands": lambda: {"first": some, "strict": coin},
        "factors": lambda: {"first": first, "second": ["/", from_term(goal.term), first]},
        "both-sides": lambda: {
            "left": some,
            "over": small(random, depth=0),
            "apply": pick(["log", "exp", 2, 3]),
        },
        "monotone": lambda: {
            **segment,
            "anchor": pick([low, high, "0"]),
            "strict": random.random() < 0.5,
            "limit": random.random() < 0.2,
        },
        "concave": lambda: {**segment, "limits": [random.random() < 0.2, False]},
        "induction": lambda: {"variable": "n", "low": pick("012"), "high": ["oo"]},
        "evaluate": lambda: {"bits": pick([2, 10, 80])},
        "boxes": lambda: {"tree": pick([".", "0..", "00..0..", "0.0.."])},
        "cut": lambda: {"which": 0, "at": whole},
        "reindex": lambda: {"which": 0, "scale": pick(["1", "-1", "2"]), "shift": whole},
        "logs-of-product": lambda: {"which": 0},
        "termwise": lambda: {
            "which": 0,
            "index": "k",
            "primitive": small(random, "kkx"),
            "strict": coin,
        },
        "table": lambda: {"name": "binomial-term", "at": ["n", whole, some]},
        "stirling": lambda: {"at": some, "terms": random.randint(0, 3), "order": int(coin)},
        "angle-sum": lambda: {"a": some, "b": small(random, depth=1)},
        "solver": lambda: {"using": using},
        "polynomial": lambda: {"using": using, "certificate": weak_certificate(goal, using)},
    }
    return {"rule": rule, **arguments[rule]()}


def weak_certificate(goal, using):
    """One for >=, whatever the goal's own relation is."""
    facts, (target, _), _ = polynomial_problem(goal, using)
    return find(facts, (target, ">="), effort=0, deadline=math.inf) or {}


def fails(oracle, goal, point):
    met = all(oracle.holds(term, relation, point) for term, relation in goal.context.facts)
    return met and not oracle.holds(goal.term, goal.relation, point)


def nearby(oracle, goal, step, point):
    """The points at which a goal that was left may account for a failure at this one."""
    if step["rule"] in ("define", "lemma"):
        with suppress(ZeroDivisionError):
            point = {**point, "u": oracle.value(step.get("as") or step["at"]["u"], point)}
    lines = {name: range(-6, 9) for name in goal.context.variables - point.keys()}
    if "variable" in step:
        lines[step["variable"]] = LINE if step["variable"] == "x" else range(7)
    for values in product(*lines.values()):
        yield point | dict(zip(lines, map(oracle.number, values), strict=True))


def fuzz(oracle, rule, rounds):
    """Says of each step that it was taken, and of each failure that it was passed on, or lost."""
    random = Random(rule)
    for _ in range(rounds):
        try:
            goal = random_goal(random, rule)
            step = random_step(random, rule, goal)
            left = apply(goal, step)
        except (Rejected, LookupError):
            continue
        yield "taken"
        for _ in range(4):
            point = {name: oracle.number(random.choice(REALS)) for name in "xy"}
            point["n"] = oracle.number(random.randint(-1, 5))
            with suppress(OverflowError):
                if fails(oracle, goal, point):
                    passed = any(
                        fails(oracle, part, other)
                        for part in left
                        for other in nearby(oracle, part, step, point)
                    )
                    yield "passed on" if passed else f"lost: {goal.term}, {step}, {point}"


@pytest.mark.parametrize("rule", certificate.SIGN_RULES)
def test_the_goals_left_imply_the_goal(oracle, rule):
    counts = Counter(fuzz(oracle, rule, 40))
    assert counts.keys() <= {"taken", "passed on"}
    assert counts["taken"] >= 3


@pytest.mark.parametrize("rule", ["summands", "both-sides", "monotone", "induction", "termwise"])
@pytest.mark.parametrize("kept", [slice(1, None), slice(-1)])
def test_a_rule_that_drops_a_goal_is_noticed(oracle, rule, kept, monkeypatch):
    sound = certificate.SIGN_RULES[rule]
    monkeypatch.setitem(certificate.SIGN_RULES, rule, lambda *args: sound(*args)[kept])
    assert any(outcome.startswith("lost") for outcome in fuzz(oracle, rule, 1000))
