"""Seeded property tests: whatever the checker accepts, z3 finds no counterexample to."""

import copy
import math
import os
import random
import time

from flint import fmpq, fmpq_mpoly_ctx

from lemmacheck.proofs_checks.kernel import z3_implies
from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.polynomials.positivstellensatz import check
from lemmacheck.proofs_checks.provers.narration.certificates import describe
from lemmacheck.proofs_checks.provers.polynomial.levels import find

SCALE = int(os.environ.get("LEMMACHECK_FUZZ_SCALE", "1"))
RELATIONS = [">", ">=", ">", ">=", "==", "!="]


def accepted(facts, goal, certificate):
    try:
        check(facts, goal, certificate)
    except Rejected:
        return False
    return True


def random_polynomial(rng, ring):
    def factor():
        x, y = rng.choice(ring.gens()), rng.choice(ring.gens())
        a, b = rng.randint(-2, 2), rng.randint(-2, 2)
        return rng.choice([x, x + a, a - x, x - y, x + b * y + a, x * y + a, x * x - y, x * x + a])

    def product():
        return math.prod(factor() ** rng.choice([1, 1, 2]) for _ in range(rng.randint(1, 2)))

    return rng.choice([factor, factor, product, lambda: product() + product()])()


def random_implication(rng):
    ring = fmpq_mpoly_ctx.get(("x", rng.randint(1, 3)), rng.choice(["lex", "degrevlex"]))
    facts = [
        (side * x + rng.choice([0, 0, 1, 2, -1]), rng.choice([">", ">="]))
        for x in ring.gens()
        for side in (1, -1)
        if rng.random() < 0.45
    ]
    facts += [
        (random_polynomial(rng, ring), rng.choice(RELATIONS)) for _ in range(rng.randrange(3))
    ]
    rng.shuffle(facts)
    goal = random_polynomial(rng, ring)
    if facts and rng.random() < 0.5:
        goal = goal**2 + rng.choice(facts)[0] * rng.choice([*facts, (1,)])[0]
    return facts, (goal, rng.choice(RELATIONS))


def test_random_goals_get_only_valid_certificates(is_false):
    rng, found = random.Random(0), 0
    for _ in range(400 * SCALE):
        facts, goal = random_implication(rng)
        if certificate := find(facts, goal, effort=1, deadline=math.inf):
            assert accepted(facts, goal, certificate), (facts, goal)
            assert not is_false(facts, goal), (facts, goal)
            assert describe(certificate, facts, goal, goal[0].context().names())
            found += 1
    assert found > 100 * SCALE


def test_the_solver_agrees_with_a_second_translation(is_false):
    rng = random.Random(3)
    for _ in range(60 * SCALE):
        facts, goal = random_implication(rng)
        if is_false(facts, goal):
            assert z3_implies(facts, goal, time.monotonic() + 1) is not True, (facts, goal)
        elif find(facts, goal, effort=0, deadline=math.inf):
            assert z3_implies(facts, goal, time.monotonic() + 1) is not False, (facts, goal)


def test_leaf_rules_with_random_arguments(is_false):
    rng, count = random.Random(1), 0
    for _ in range(2000 * SCALE):
        facts, goal = random_implication(rng)
        chosen = [index for index in range(len(facts)) if rng.random() < 0.8]
        cuts = [str(fmpq(rng.randint(-12, 12), 4)) for _ in range(rng.randrange(5))]
        certificate = rng.choice(
            [
                {"rule": "bernstein", "bounds": chosen},
                {"rule": "sturm", "variable": 0, "facts": chosen, "cuts": cuts},
            ]
        )
        if accepted(facts, goal, certificate):
            assert not is_false(facts, goal), (facts, goal, certificate)
            count += 1
    assert count > 100 * SCALE


def near_miss(rng, facts, goal):
    """The implication with one condition shifted, turned round or given another relation."""
    conditions = [*facts, goal]
    index = rng.randrange(len(conditions))
    p, relation = conditions[index]
    shift = rng.choice([1, -1]) * rng.choice([fmpq(1), fmpq(1, 10**30)])
    conditions[index] = rng.choice(
        [(p + shift, relation), (-p, relation), (p, rng.choice(RELATIONS)), (p**0, ">")]
    )
    return conditions[:-1], conditions[-1]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(rng, certificate):
    certificate = copy.deepcopy(certificate)
    spots = list(places(certificate))
    (holder, key), (other, other_key) = rng.choice(spots), rng.choice(spots)
    if rng.random() < 0.2:
        del holder[key]
    else:
        values = [copy.deepcopy(other[other_key]), 0, 1, 2, -1, "0", "-1", None, [], {}, *RELATIONS]
        holder[key] = rng.choice(values)
    return certificate


def test_altered_goals_and_certificates(implications, is_false):
    rng, rejected, kept = random.Random(2), 0, 0
    for facts, goal in implications.values():
        certificate = find(facts, goal, effort=0, deadline=math.inf)
        for _ in range(30 * SCALE if certificate else 0):
            altered = near_miss(rng, facts, goal)
            if not accepted(*altered, rng.choice([certificate, mutated(rng, certificate)])):
                rejected += 1
            elif altered != (facts, goal):
                assert not is_false(*altered), altered
                kept += 1
    assert rejected > 500 and kept > 50
