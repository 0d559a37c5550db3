"""The bundled audits, one folder for each paper."""

# Each paper's name, and the module that holds its `Paper`. It is imported only when it is audited.
BUNDLED = {
    "markov-mixture": f"{__name__}.markov_mixture.audit",
    "lsa-optimality": f"{__name__}.lsa_optimality.audit",
}
