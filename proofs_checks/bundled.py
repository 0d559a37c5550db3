"""The names of the bundled audits."""

# Each paper's name, and the module that holds its `Paper`. It is imported only when it is audited.
BUNDLED = {
    "markov-mixture": "lemmacheck.proofs_checks.papers.markov_mixture.audit",
    "lsa-optimality": "lemmacheck.proofs_checks.papers.lsa_optimality.audit",
}
