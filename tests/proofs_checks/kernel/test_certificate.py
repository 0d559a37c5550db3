"""A stored certificate outlives a stronger sign test, and another way of printing polynomials."""

import itertools
import json
import subprocess
import sys
from functools import lru_cache
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.kernel import (
    SIGNS,
    Context,
    Interval,
    Line,
    Rejected,
    apply,
    claim_goals,
    replay,
    with_notes,
)
from lemmacheck.proofs_checks.kernel import certificate as rules
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.claims import read_claim

RELEASED = Path(__file__).parents[2] / "data/released/first"
usual_estimates = Context._estimates


def noted(goals, proofs):
    return [
        {**with_notes(goal, step), "proofs": noted(apply(goal, step), step["proofs"])}
        for goal, step in zip(goals, proofs, strict=True)
    ]


def stored(name):
    """The claims of a released report, with their certificates in format 2."""
    for result in json.loads((RELEASED / name).read_text())["results"]:
        if result["verdict"] == "proved" and result.get("certificate", {}).get("proofs"):
            claim = read_claim(result["statement"], result["vars"], result.get("assume", []))
            proofs = noted(claim_goals(claim), result["certificate"]["proofs"])
            yield result["id"], claim, json.loads(json.dumps({"format": 2, "proofs": proofs}))


def stronger_estimates(context, poly):
    """Also sums and products of two facts."""
    yield from usual_estimates(context, poly)
    facts = [fact for fact in context.facts if fact.relation in (">", ">=")][:6]
    for (a, op), (b, other) in itertools.combinations(facts, 2):
        for both in (a + b, a * b):
            if set(both.atoms) <= set(poly.atoms):
                known = Interval.with_signs(SIGNS[op] | SIGNS[other])
                yield known + context.range(poly - both)
                yield -known + context.range(poly + both)


def strengthen(patch):
    """Adds those estimates, and Sturm's theorem for a polynomial in one atom."""
    usual_sign = Context._factor_sign

    def sign(context, factor):
        signs = usual_sign(context, factor)
        if len(signs) > 1 and len(factor.gens) == 1 and factor.den.is_one():
            span, line = context.generator_range(*factor.gens[0]), Line([(factor.num, "==")], 0)
            low = -line.reach() if span.low.infinite else span.low.value
            high = line.reach() if span.high.infinite else span.high.value
            if line.sign_changes(low) == line.sign_changes(high) and not line.is_root(low):
                return SIGNS[">" if factor.num(low) > 0 else "<"]
        return signs

    unshared = lru_cache(rules._within.__wrapped__)  # contexts remember the signs that they saw
    patch.setattr(rules, "_within", unshared)
    patch.setattr(Context, "_estimates", stronger_estimates)
    patch.setattr(Context, "_factor_sign", sign)


def replays(claim, certificate):
    try:
        replay(claim, certificate)
    except Rejected:
        return False
    return True


def without_notes(data):
    if isinstance(data, list):
        return list(map(without_notes, data))
    if not isinstance(data, dict):
        return data
    return {k: without_notes(v) for k, v in data.items() if k not in ("proves", "problem", "box")}


def test_the_audits_certificates_survive_a_stronger_sign_test(monkeypatch):
    certificates = list(stored("audit.json"))
    strengthen(monkeypatch)
    assert len(certificates) > 50
    assert any(len(claim_goals(claim)) < len(c["proofs"]) for _, claim, c in certificates)
    assert [id for id, *proof in certificates if not replays(*proof)] == []


@pytest.mark.parametrize(
    ("text", "assume"),
    [
        ("(z^2 - z + 1)*(x^2 - x*y + y^2) >= 0", []),  # a factor is dropped
        ("(x^2 - x + 1)*(exp(x) - 1 - x) >= 0", []),
        ("x^4 + y^4 >= 1/8", ["x^2 - x + 1 > 0", "x + y >= 1"]),  # a fact is left out
    ],
)
def test_it_is_the_notes_that_carry_these_over(text, assume, monkeypatch):
    claim = read_claim(text, {}, assume)
    certificate = prove(claim, timeout=60).certificate
    strengthen(monkeypatch)
    assert replays(claim, certificate)
    assert not replays(claim, without_notes(certificate))


def test_a_note_is_not_believed():
    true, false = (read_claim("x^3 >= x", {}, [f"x^5 >= {n}"]) for n in (1, 0))
    certificate = prove(true, timeout=60).certificate
    assert "problem" in certificate["proofs"][0]
    assert not replays(false, certificate)
    assert not replays(read_claim("x^3 >= x + 1", {}, ["x^5 >= 1"]), certificate)
    certificate = prove(read_claim("exp(x) >= 1 + x"), timeout=60).certificate
    assert "proves" in certificate["proofs"][0]
    assert not replays(read_claim("exp(x) >= 1 + 2*x"), certificate)


def test_certificates_survive_another_way_of_printing_polynomials():
    script = """
import functools, sys, lemmacheck
from lemmacheck.proofs_checks.kernel import Term
Term.key = functools.cached_property(lambda t: f"{t.den.str()[::-1]}:{t.num.str()[::-1]}{t.gens}")
Term.key.__set_name__(Term, "key")
for term in vars(sys.modules[Term.__module__]).values():
    if isinstance(term, Term):
        vars(term).pop("key", None)
print([replay.id for replay in lemmacheck.verify(sys.argv[1]) if replay.replayed is False])
"""
    line = [sys.executable, "-c", script, RELEASED / "audit.json"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
