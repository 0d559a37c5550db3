"""Both bundled audits in full. The pytest plugin makes an item of each statement and step."""

from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa_optimality
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov_mixture

__all__ = ["lsa_optimality", "markov_mixture"]
