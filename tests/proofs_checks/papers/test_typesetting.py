"""The HTML page can typeset every statement of the bundled audits."""

import pytest

from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa_optimality
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov_mixture
from lemmacheck.reports.html.mathml import typeset


@pytest.mark.parametrize("name", ["lsa", "markov"])
def test_every_statement_has_latex_that_is_understood(name):
    paper = {"lsa": lsa_optimality, "markov": markov_mixture}[name]
    for id in paper.ids:
        latex = paper[id].options.get("latex")
        if latex or id.count("/") == 1:
            mathml = typeset(latex or "")
            assert latex and mathml and "\\" not in mathml, id
