"""Typed claims, which take the same way as those of `lemmacheck check`."""

from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import Item
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim


def read(item: Item) -> Claim | Statement:
    return read_statement(item.statement, item.settings["vars"], item.settings["assume"])


def claim(item: Item, context: Context) -> Result:
    from lemmacheck.proofs_checks.audits.tightness import tightness
    from lemmacheck.proofs_checks.deciding.engine import decide

    tree = read(item)
    result = decide(tree, id=item.id, timeout=item.timeout, seed=context.seed)
    if isinstance(tree, Claim) and result.verdict in ("proved", "tested"):
        result.tightness = tightness(tree, context.seed)
    return result
