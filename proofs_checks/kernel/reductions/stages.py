"""A proof in stages. Each adds facts: by steps from some earlier facts, or by using a theorem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.conditions import goals_of
from lemmacheck.proofs_checks.kernel.reductions.rules import derive
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing, assumed, start
from lemmacheck.proofs_checks.kernel.reductions.steps import (
    read_fact,
    read_step,
    read_term,
    tree_json,
)
from lemmacheck.proofs_checks.kernel.reductions.theorems import Use, check_fact, instance_of
from lemmacheck.theory.language.statement import Statement, dimension_names
from lemmacheck.theory.language.tree import Assumption, Relation


def stage_start(
    statement: Statement, given: Sequence[Assumption], shown: Sequence[Assumption]
) -> Standing:
    """Where a stage stands. It has met the norms of what it shows, and knows their squares."""
    at = start(statement, given)
    for fact in shown:
        check_fact(fact, statement.sorts)
        if isinstance(fact, Relation) and not at.scope.signs.absurd:
            at.scope.gap(fact)
    return at


def replay_stages(
    statement: Statement, stages: Sequence[Any], theorems: Mapping[str, Statement]
) -> set[str]:
    """What the steps take on trust. A stage names earlier facts by their places in one list."""
    facts, trusts = list(assumed(statement)), set[str]()
    for stage in stages:
        if "theorem" in stage:
            use = _read_use(stage)
            require(use.theorem in theorems, "a stage uses a theorem that is not stated before")
            needs, new = instance_of(theorems[use.theorem], use, statement.sorts)
            require(set(needs) <= set(facts), "a theorem's assumptions have not been shown")
        else:
            new = list(map(read_fact, stage["shows"]))
            at = stage_start(statement, [facts[place] for place in stage["given"]], new)
            derive(at, list(map(read_step, stage["steps"])), trusts).need(new)
        sizes = dimension_names(Statement((), {}, tuple(new)))
        require(set(sizes) <= set(dimension_names(statement)), "a size of `eye` is no dimension")
        facts += new
    require(set(goals_of(statement)) <= set(facts), "the stages do not reach the claim")
    return trusts


def use_json(use: Use) -> dict[str, Any]:
    fields = {
        "theorem": use.theorem,
        "values": {name: tree_json(term) for name, term in use.values.items()},
        "indices": dict(use.indices),
        "ranges": [[index, tree_json(span)] for index, span in use.ranges],
        "source": use.source and tree_json(use.source),
    }
    return {key: value for key, value in fields.items() if value}


def _read_use(stage: Mapping[str, Any]) -> Use:
    indices, ranges = dict(stage.get("indices", {})), stage.get("ranges", ())
    names = [*indices.values(), *(index for index, _ in ranges)]
    require(all(name.isidentifier() for name in names), "a name is malformed")
    return Use(
        stage["theorem"],
        {name: read_term(term) for name, term in stage.get("values", {}).items()},
        indices,
        [(index, read_term(span)) for index, span in ranges],
        read_term(stage["source"]) if "source" in stage else None,
    )
