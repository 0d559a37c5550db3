"""A fact of each round, averaged and summed over the rounds: the usual last step of a rate."""

from __future__ import annotations

from lemmacheck.proofs_checks.kernel import range_key
from lemmacheck.proofs_checks.provers.statements.elimination import as_multiple
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instance,
    is_background,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.probability import mean_of
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import inside, summed, written_sums
from lemmacheck.theory.language.tree import Assumption, Relation, has_head, walk
from lemmacheck.theory.language.writing import range_of

MAX_FACTS = 3


def by_summing(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """For a goal that has a sum of means over the range of an inequality."""
    if search.depth > 1 or not isinstance(goal, Relation) or goal.op in ("==", "!="):
        return None
    nodes = (x for x in written_sums(frame) if x.head == "sum" and x in walk(goal))
    node = next((x for x in nodes if any(has_head(y, "E") for y in walk(x))), None)
    if node is None or frame.scope.branching:
        return None
    key = range_key(frame.scope, range_of(node))
    facts = [
        line
        for line in general_lines(frame)
        if getattr(body := line.fact.body, "op", "") in ("<=", ">=") and not is_background(body)
        if range_key(frame.scope, line.fact.range) == key
    ]
    for general in facts[:MAX_FACTS]:
        inner, index = inside(frame, node)
        line = instance(inner, general, index)
        mean = line and mean_of(inner, line, ())
        if mean and (found := as_multiple(search, frame, goal, summed(frame, node, inner, mean))):
            return found
    return None
