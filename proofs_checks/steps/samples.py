"""An assumption on the mean over one sample, for the sample that a round draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.steps.facts import Fact, Goal
from lemmacheck.proofs_checks.steps.instances import merged
from lemmacheck.proofs_checks.steps.terms import offset, placed_terms, root
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Random
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    substitute,
    walk,
    with_children,
)


def at_samples(facts: Sequence[Fact], goal: Goal) -> Iterator[Fact]:
    """`E[g(x, z)] = h(x)` for every `x` gives the mean of `g(x, z[t])` that the link takes."""
    draws = list(dict.fromkeys(_draws(goal.relation)))
    for fact in facts if draws else ():
        if fact.kind == "line" or not fact.general or not isinstance(fact.says, Relation):
            continue
        for drawn, given in draws:
            letter = (root(drawn) or "").rstrip("_")
            says = _conditioned(fact.says, letter, drawn, given, fact)
            names = free_variables(says)
            if says != fact.says and letter not in names:
                known = merged(fact.sorts, goal.sorts)
                yield replace(
                    fact,
                    says=says,
                    sorts={name: known[name] for name in names if name in known},
                    caveats=(*fact.caveats, f"{to_plain(drawn)} is a fresh sample of {letter}"),
                )


def _draws(link: Relation) -> Iterator[tuple[Expr, Expr]]:
    """The entries that are last arguments under a mean given the past, each with that past."""
    for mean, ranges in placed_terms(link):
        given = children(mean)[1:] if has_head(mean, "E") and not ranges else ()
        if len(given) == 1 and has_head(given[0], "index"):
            base, now = offset(children(given[0])[1])
            for term in (children(x)[-1] for x in walk(children(mean)[0]) if has_head(x, "call")):
                at = offset(children(term)[1]) if has_head(term, "index") else None
                if at in ((base, now), (base, now + 1)) and base is not None:
                    yield term, given[0]


def _conditioned(node: Any, letter: str, drawn: Expr, given: Expr, fact: Fact) -> Any:
    """With each mean over the sample, in which nothing else is random, given the past."""
    body = None
    if isinstance(node, Over) and node.head == "mean" and node.index == letter:
        body = node.body
    elif has_head(node, "E") and children(node)[1:] in ((), (Variable(f"under_{letter}"),)):
        inside = free_variables(children(node)[0])
        random = {name for name in inside if isinstance(fact.sorts.get(name), Random)}
        body = children(node)[0] if random == {letter} else None
    if body is not None:
        return Apply("E", (substitute(body, {letter: drawn}), given))
    parts = [_conditioned(part, letter, drawn, given, fact) for part in children(node)]
    return with_children(node, parts)
