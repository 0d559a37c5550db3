"""The exact sign of an expression with no variable."""

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.formulas import from_tree
from lemmacheck.theory.language.tree import Expr


def exact_sign(expr: Expr) -> int | None:
    """-1, 0 or 1 if the expression is seen to be defined and to have that sign, and else None."""
    normaliser = Normaliser(Context())
    try:
        signs = normaliser.context.sign(normaliser.read(from_tree(expr)))
    except Rejected:
        return None
    return min(signs) if len(signs) == 1 and not normaliser.goals else None
