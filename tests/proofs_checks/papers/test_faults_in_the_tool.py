"""A fault in lemmacheck's own mathematics, or in a statement's formula, fails an audit item."""

import inspect
import textwrap
from importlib import import_module

import pytest

from lemmacheck.proofs_checks.papers.lsa_optimality import general_form, notation
from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa
from lemmacheck.proofs_checks.papers.markov_mixture import pool
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov

CAUGHT = ("refuted", "failed")
MARKOV = "proofs_checks.papers.markov_mixture"
# The function, the text to replace in it, and the item that must notice.
FAULTS = [
    (
        "theory.expectations.laws:Uniform.moments",
        "(k + 1))",
        "(k + 1 + (k == 5)))",
        "lemma-4/step-two-chains",
    ),
    ("theory.lsa.moments:_dependent_moments", "(n * (n - 1))", "(n * n)", "lemma-2"),
    (
        "theory.lsa.powers:mixed_moment",
        "/ (r + 1)",
        "/ (r + 1 + (r == 3))",
        "lemma-4/corrected/entry",
    ),
    (
        "theory.lsa.closed_form:_merge",
        "sympy.Max(s, u), ",
        "sympy.Min(s, u), ",
        "lemma-4/corrected/entry-formula",
    ),
    (
        "theory.lsa.general:entry_in_powers",
        "two * prod",
        "one * prod",
        "lemma-4/corrected/step-given-kernel",
    ),
    (
        "theory.markov.marginal:_uniform_factors",
        "len(row) - 1",
        "1",
        "theorem-5/part-ii/step-sequences",
    ),
    (
        "numerics.markov.posteriors:_likelihood",
        "+= count",
        "+= min(count, 20)",
        "lemma-1/posterior",
    ),
    ("numerics.markov.prefixes:bayes_prefixes", "+= logs", "+= 0.999 * logs", "lemma-1/posterior"),
    ("models.lsa:LSA.forward", ".mT / n", ".mT / (n + 0.01)", "proposition-3/any-network-d1"),
    ("theory.markov.predictors:bayes_weights", "a * b", "b", "lemma-1/posterior"),
    (
        "numerics.markov.samplers:sample_tasks",
        "np.ones(states)",
        "2 * np.ones(states)",
        "proposition-1/rate",
    ),
    (
        "numerics.markov.samplers:sample_tasks",
        "np.ones(states)",
        "2 * np.ones(states)",
        "theorem-5/part-ii/rate",
    ),
    (
        "models.transformer:Attention.forward",
        "self.p_V, self.W_V",
        "self.p_V.flip(0), self.W_V",
        "theorem-2/architecture",
    ),
    ("models.transformer:Attention.weights", "triu(1)", "triu(2)", "theorem-2/architecture"),
    (f"{MARKOV}.notation:cross_entropy", "total /", "total * 2 /", "theorem-1/drawn"),
]


@pytest.fixture(autouse=True)
def nothing_remembered():
    def forget():
        for remembering in (
            notation.derived,
            general_form.general,
            general_form._written_out,
            general_form.in_the_time,
            pool.pool,
        ):
            remembering.cache_clear()
        import_module("lemmacheck.theory.lsa.powers").mixed_moment.cache_clear()

    forget()
    yield
    forget()


def plant(monkeypatch, place, old, new):
    """Change the function itself, so that every module that imported it has the fault."""
    module, _, path = place.partition(":")
    function = import_module(f"lemmacheck.{module}")
    for name in path.split("."):
        function = getattr(function, name)
    source, scope = textwrap.dedent(inspect.getsource(function)), {}
    assert old in source
    exec(source.replace(old, new), dict(inspect.unwrap(function).__globals__), scope)
    monkeypatch.setattr(inspect.unwrap(function), "__code__", inspect.unwrap(scope[name]).__code__)


@pytest.mark.parametrize(("place", "old", "new", "id"), FAULTS, ids=[row[3] for row in FAULTS])
def test_the_audit_catches_the_fault(monkeypatch, place, old, new, id):
    if place.startswith("models."):
        pytest.importorskip("torch")
    plant(monkeypatch, place, old, new)
    paper = lsa if f"{lsa.name}/{id}" in lsa.ids and "markov" not in place else markov
    assert paper.run(id).verdict in CAUGHT
