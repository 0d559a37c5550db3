"""Laws: each builds a true fact from some terms, and says in a sentence why it is true."""

from lemmacheck.proofs_checks.kernel.reductions.laws import (
    functions,
    matrices,
    probability,
    sums,
    vectors,
)
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Law

LAWS: dict[str, Law] = {
    law.name: law
    for family in (vectors, functions, sums, probability, matrices)
    for law in vars(family).values()
    if isinstance(law, Law)
}
