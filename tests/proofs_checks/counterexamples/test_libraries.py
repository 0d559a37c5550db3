"""The one private method of Hypothesis that the search relies on."""

import pytest
from hypothesis.internal.conjecture.providers import HypothesisProvider

from lemmacheck.proofs_checks.counterexamples import libraries


def test_the_method_is_replaced_and_then_restored():
    before = HypothesisProvider._maybe_draw_constant
    with libraries.no_borrowed_constants():
        assert HypothesisProvider._maybe_draw_constant(None, "integer", {}) is None
    assert HypothesisProvider._maybe_draw_constant is before


@pytest.mark.parametrize("part", ["providers", "HypothesisProvider", "_maybe_draw_constant"])
def test_a_release_without_it_does_no_harm(monkeypatch, part):
    before = HypothesisProvider._maybe_draw_constant
    monkeypatch.setattr(libraries, "_DRAW_CONSTANT", libraries._DRAW_CONSTANT.replace(part, "gone"))
    with libraries.no_borrowed_constants():
        assert HypothesisProvider._maybe_draw_constant is before
