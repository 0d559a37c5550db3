"""Terms that may not stand for a theorem's variables, each beside one that may."""

import pytest

from lemmacheck.proofs_checks.kernel import Rejected
from lemmacheck.proofs_checks.kernel.reductions.theorems import Use, instance_of
from lemmacheck.theory.language.tree import Domain


def use(write, theorem, values, indices=None, sorts=None):
    theorem = write.statement(theorem[0], theorem[1:])
    terms = {name: write.term(values.get(name, name)) for name in theorem.sorts}
    return instance_of(theorem, Use("it", terms, indices or {}), {**write.sorts, **(sorts or {})})


def test_a_mean_is_not_taken_at_a_random_index(write):
    theorem = ["a[i] <= 0", "forall k in 0..1: a[k] <= 0", "0 <= i", "i <= 1"]
    _, gives = use(write, theorem, {"a": "g(l)*X", "i": "J"}, {"a": "l"})
    assert gives == [write.fact("g(J)*X <= 0")]
    with pytest.raises(Rejected, match="its index may be random"):
        use(write, theorem, {"a": "E(g(l)*X)", "i": "J"}, {"a": "l"})


def test_a_series_is_defined_only_if_its_parts_are(write):
    theorem = ["sum(0*c + 1/2^k, k, 1, oo) == 1"]
    assert use(write, theorem, {"c": "r/2"})[1]
    with pytest.raises(Rejected, match="may be undefined"):
        use(write, theorem, {"c": "2/r"})


def test_no_variable_stands_in_for_the_unnamed_dimension(write):
    with pytest.raises(Rejected, match="unnamed dimension"):
        use(write, ["trace(eye()) >= 5", "x[5] == x[5]"], {}, sorts={"dimension": Domain(True)})
