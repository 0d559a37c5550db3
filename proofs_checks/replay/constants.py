"""The exact sign of an expression with no variable."""

from lemmacheck.proofs_checks.replay.context import Context
from lemmacheck.proofs_checks.replay.errors import Rejected
from lemmacheck.proofs_checks.replay.formulas import from_tree
from lemmacheck.proofs_checks.replay.reader import Reader
from lemmacheck.theory.language.tree import Expr


def exact_sign(expr: Expr) -> int | None:
    """-1, 0 or 1 if the expression is seen to be defined and to have that sign, and else None."""
    reader = Reader(Context())
    try:
        signs = reader.context.sign(reader.read(from_tree(expr)))
    except Rejected:
        return None
    return min(signs) if len(signs) == 1 and not reader.goals else None
