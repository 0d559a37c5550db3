"""Instances of `forall` facts, at the indices and arguments that some terms suggest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from lemmacheck.proofs_checks.kernel import Term, membership
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Forall,
    Predicate,
    Relation,
    Variable,
    body_of,
    free_variables,
    size,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import NIL, body_at, limits, literal

MAX_INSTANCES = 12  # of one fact, for one set of terms
SHORT = 10  # nodes in a relation that is instantiated before it is asked for
Slot = tuple[str, int, int]  # a sequence or function, how deep in its brackets, which argument


def _owner(node: Expr) -> tuple[str, int]:
    if isinstance(node, Apply) and node.head in ("index", "call", "grad"):
        name, depth = _owner(node.args[0])
        return name, depth + 1
    return node.name if isinstance(node, Variable) else "", 0


@lru_cache(maxsize=4096)
def slots(node: Any) -> tuple[tuple[Slot, Expr], ...]:
    """Each index and argument inside a term or a fact, with the place where it stands."""
    found = []
    for part in walk(node):
        if isinstance(part, Apply) and part.head in ("index", "call", "grad", "slice"):
            name, depth = _owner(part.args[0])
            for place, arg in enumerate(part.args[1:]):
                found.append(((name, depth, 0 if part.head == "slice" else place), arg))
    return tuple(dict.fromkeys(found))


def _members(frame: Frame, fact: Forall, targets: Iterable[tuple[Slot, Expr]]) -> Iterator[Expr]:
    scope, index = frame.scope, Variable(fact.index)
    patterns = [(slot, arg) for slot, arg in slots(fact.body) if fact.index in free_variables(arg)]
    for slot, target in targets:
        for pattern in (arg for own, arg in patterns if own == slot):
            if not free_variables(target) <= scope.sorts.keys():
                continue
            if pattern == index:
                yield target
            elif (
                limits(fact.range) and free_variables(pattern) - {fact.index} <= scope.sorts.keys()
            ):
                with tentatively():
                    start, after = (
                        scope.value(substitute(pattern, {fact.index: literal(k)})) for k in (0, 1)
                    )
                    wanted = scope.value(target)
                    if all(isinstance(x, Term) for x in (start, after, wanted)):
                        slope = (after - start).value  # type: ignore[operator]
                        if slope in (1, -1):
                            yield scope.tree((wanted - start) * slope)  # type: ignore[operator]


def instance(frame: Frame, line: Line, member: Expr) -> Line | None:
    """A `forall` fact at a member that is evidently in its range."""

    def work() -> Line | None:
        fact = line.fact
        with tentatively():
            shape = shape_of(member, frame.scope.sorts)
            whole = shape.integer and not shape.random
            fits = whole or not limits(fact.range)
            if fits and all(map(frame.at.holds, membership(member, fact.range))):
                return frame.derived("instance", body_at(fact, member), [line], terms=(member,))
        return None

    return frame.remembered(("instance", line, member), work)


def instances(
    frame: Frame, line: Line, terms: Iterable[Any], *, broadly: bool = False
) -> list[Line]:
    """Instances with no `forall` left. `broadly` tries the frame's own indices as well."""
    targets = list(dict.fromkeys(pair for term in terms for pair in slots(term)))
    own = [Variable(name) for name in frame.indices] if broadly else []
    waiting, found = [line], list[Line]()
    while waiting and len(found) < MAX_INSTANCES:
        general = waiting.pop()
        members = list(_members(frame, general.fact, targets))
        if not members or broadly:
            listed = (f.args for f in frame.scope.predicates if f.head == "in")
            members += own + [member for member, span in listed if span == general.fact.range]
        for member in dict.fromkeys(members):
            if particular := instance(frame, general, member):
                (waiting if isinstance(particular.fact, Forall) else found).append(particular)
    return found


def general_lines(frame: Frame) -> list[Line]:
    return frame.remembered(
        "general", lambda: [x for x in frame.lines if isinstance(x.fact, Forall)]
    )


def is_background(fact: Any) -> bool:
    """Whether a fact is of the kind that normal forms use: a predicate, a sign or a short bound."""
    if isinstance(fact, Predicate):
        return True
    if fact.op == "==" or not isinstance(fact, Relation):
        return False
    return size(fact) <= (4 * SHORT if NIL in (fact.left, fact.right) else SHORT)


def prepared(frame: Frame, *terms: Any) -> Frame:
    """The frame with the instances that some terms suggest, and the background of those."""
    general = general_lines(frame)
    if not general:
        return frame
    front = [line for line in general if not is_background(body_of(line.fact))]
    found = [new for line in front for new in instances(frame, line, terms)]
    facts = [*terms, *(line.fact for line in found)]
    facts += [line.fact for line in frame.lines if isinstance(line.fact, Relation)]
    back = [line for line in general if line not in front]
    background = [new for line in back for new in instances(frame, line, facts, broadly=True)]
    for line in sorted(background, key=lambda line: size(line.fact)):
        with tentatively():
            frame = frame.learning(line)
    return frame.adding(found)
