from fractions import Fraction
from random import Random

import pytest

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples import z3_models
from lemmacheck.proofs_checks.counterexamples.probe import Found, Probe
from lemmacheck.theory.language.claims import read_claim

NATURAL = {"x": "int [1, oo)", "y": "int [1, oo)"}


@pytest.mark.parametrize(
    ("text", "domains", "fails"),
    [
        ("37*x + 101*y != 1000003", NATURAL, lambda x, y: 37 * x + 101 * y == 1000003),
        ("floor(x/7) != 1234", {}, lambda x: x // 7 == 1234),
        ("max(x, y) - min(x, 3*y) != 1763", {}, lambda x, y: max(x, y) - min(x, 3 * y) == 1763),
        ("sqrt(x) != 977/13", {"x": "real (0, oo)"}, lambda x: x == Fraction(977, 13) ** 2),
        ("exp(1/(13*x - 977)) > 0", {}, lambda x: 13 * x == 977),
    ],
)
def test_a_model_is_a_point_where_the_claim_fails(text, domains, fails, monkeypatch):
    monkeypatch.setattr(z3_models, "SOLVER_SECONDS", 60)
    with pytest.raises(Found) as found:
        z3_models.models(Probe(read_claim(text, domains), Random(0), Budget()))
    assert fails(**{name: Fraction(str(value)) for name, value in found.value.point.items()})
