"""Replaces what an equation defines by its value, in a goal and in the facts at hand.

A recurrence such as `x[t+1] == x[t] - g[t]` is unfolded down to the earliest entry that the goal
has, and once where the goal has only one.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.kernel import ONE, Tensor, Term, Unknown, of
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instances,
    is_background,
    prepared,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.theory.language.sorts import Map
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    body_of,
    children,
    free_variables,
    size,
    substitute,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, body_at, times

MAX_ROUNDS, MAX_NODES = 5, 1500
Round = tuple[Any, Any, list[Line]]  # a fact before and after, and the equations used
NAMES = ("index", "call", "grad")


def is_name(node: Any) -> bool:
    return isinstance(node, Variable) or (isinstance(node, Apply) and node.head in NAMES)


def solved(frame: Frame, line: Line, unknown: Unknown) -> Line | None:
    """An equation as `unknown == value`, if it is linear in that with a factor that is not 0."""
    scope, gap = frame.scope, frame.scope.gap(line.fact)
    if isinstance(gap, Term):
        atom = next((a for a in gap.atoms if a.head == "var" and a.name == unknown.key), None)
        if atom is None or atom.free <= gap.denominator.free or not (pair := gap.linear_in(atom)):
            return None
        factor, own = pair[0] / gap.denominator, of(atom)
    else:
        word = ((unknown.key, False),)
        if word not in gap.parts:
            return None
        factor, own = gap.parts[word], scope.words.of(word)  # type: ignore[assignment]
    if not scope.signs.shows(factor, "!="):
        return None
    value = own + gap * (-ONE / factor)
    if any(part is unknown or unknown.tree in walk(part.tree) for part in scope.within(value)):
        return None
    tree = scope.tree(value)
    if tree == NIL and isinstance(value, Tensor):
        tree = times(0, _same_shape(frame, unknown))
    fact = Relation("==", unknown.tree, tree)
    return frame.derived("combine", fact, [line], terms=(scope.tree(ONE / factor),))


def _same_shape(frame: Frame, unknown: Unknown) -> Expr:
    """The simplest term with the shape of an unknown, to write 0 with."""
    plain = (u for u in frame.scope.unknowns.values() if u.key in frame.scope.sorts)
    return next((u.tree for u in plain if u.sort == unknown.sort and not u.random), unknown.tree)


def _defined(frame: Frame, line: Line) -> Iterator[Unknown]:
    """What an equation may define: a name that is a whole side, or else its latest vector."""
    scope, fact = frame.scope, line.fact
    if _is_mean(fact.left):
        return  # it says what a mean is, and a mean is no name
    for side in (fact.left, fact.right):
        if is_name(side):
            parts = list(scope.within(scope.value(side)))
            yield from parts if len(parts) == 1 else []
    gap = scope.gap(fact)
    if isinstance(gap, Tensor):
        letters = [scope.unknowns[word[0][0]] for word in gap.parts if len(word) == 1]
        yield from sorted((u for u in letters if is_name(u.tree)), key=lambda u: -len(u.key))


def _offset(frame: Frame, later: Expr, earlier: Expr) -> int | None:
    """By how much one entry of a sequence comes after another, if that is a number."""
    match later, earlier:
        case Apply("index", (a, i)), Apply("index", (b, j)):
            if not free_variables(earlier) <= frame.scope.sorts.keys():
                return None
            step = (frame.scope.term(i) - frame.scope.term(j)).value
            if a == b:
                return None if step is None else int(step)
            return _offset(frame, a, b) if step == 0 else None
    return None


class Unfolding:
    """The definitions of one frame, for the sake of one goal."""

    def __init__(self, frame: Frame, goal: Any) -> None:
        self.frame, self.terms = frame, [x for x in dict.fromkeys(walk(goal)) if is_name(x)]
        self.values: dict[str, Line | None] = {}
        self.done: dict[tuple[Any, frozenset[str]], tuple[Any, list[Line]]] = {}
        self.spent: dict[Line, str] = {}
        equations = (x for x in general_lines(frame) if _is_equation(body_of(x.fact)))
        self.general = [x for x in equations if not _only_renames(frame, x, goal)]
        for line in frame.lines:
            if _is_equation(line.fact) and not _only_renames(frame, line, goal):
                self._adopt(line)

    def _adopt(self, line: Line) -> None:
        with tentatively():
            unknowns = list(_defined(self.frame, line)) if line not in self.spent else []
            for unknown in unknowns:
                if not self.values.get(unknown.key) and (rule := solved(self.frame, line, unknown)):
                    if self._is_useful(unknown, rule.fact.right):
                        self.values[unknown.key], self.spent[line] = rule, unknown.key
                    return

    def _is_useful(self, unknown: Unknown, value: Expr) -> bool:
        """A definition must not lead in a circle, and a recurrence must not run on for ever."""
        waiting, seen = [value], set()
        while waiting:
            for part in walk(waiting.pop()):
                if is_name(part) and part not in seen and (key := self._key(part)):
                    seen.add(part)
                    if key == unknown.key:
                        return False
                    waiting += [rule.fact.right] if (rule := self.values.get(key)) else []
        if all(_offset(self.frame, unknown.tree, part) is None for part in walk(value)):
            return True
        steps = [k for x in self.terms if (k := _offset(self.frame, unknown.tree, x)) is not None]
        return any(k > 0 for k in steps) or set(steps) <= {0} and self._is_first(unknown)

    def _is_first(self, unknown: Unknown) -> bool:
        rules = (rule for rule in self.values.values() if rule)
        return all(_offset(self.frame, rule.fact.left, unknown.tree) is None for rule in rules)

    def _key(self, node: Expr) -> str | None:
        scope = self.frame.scope
        if not free_variables(node) <= scope.sorts.keys():
            return None
        parts = list(scope.within(value := scope.value(node)))
        return parts[0].key if len(parts) == 1 and scope.of(parts[0]).key == value.key else None

    def _rule(self, node: Expr) -> Line | None:
        key = self._key(node)
        if key is not None and key not in self.values:
            self.values[key] = None
            for line in self.general:
                for particular in instances(self.frame, line, [node]):
                    first = next(_defined(self.frame, particular), None)
                    if first and first.key == key:
                        self._adopt(particular)
        return self.values.get(key) if key else None

    def replaced(self, node: Any, used: list[Line], bound: frozenset[str] = frozenset()) -> Any:
        """A tree with its outermost definable terms replaced. The equations join `used`."""
        if not children(node) and not isinstance(node, Variable):
            return node
        if (node, bound) not in self.done:
            own: list[Line] = []
            self.done[node, bound] = self._replaced(node, own, bound), own
        used += self.done[node, bound][1]
        return self.done[node, bound][0]

    def _replaced(self, node: Any, used: list[Line], bound: frozenset[str]) -> Any:
        frame = self.frame
        if isinstance(node, Predicate) or (frame.scope.branching and _is_mean(node)):
            return node
        if is_name(node) and not free_variables(node) & bound and (rule := self._rule(node)):
            fact = Relation("==", node, rule.fact.right)
            used.append(rule if fact == rule.fact else frame.derived("evident", fact, [rule]))
            return fact.right
        parts = list(children(node))
        if isinstance(node, Binder | Over | Forall):
            body = self._beneath(node, used) if not bound else node.body
            if body == node.body:
                before = len(used)
                body = self.replaced(body, used, bound | {node.index})
                if any(node.index in free_variables(x.fact) for x in used[before:]):
                    body, used[before:] = node.body, []
            return with_children(node, [body, *parts[1:]])
        if isinstance(node, Apply) and node.head in ("index", "slice"):
            return node  # the facts about an index are written in its own name
        if _is_mean(node):
            return with_children(node, [self.replaced(parts[0], used, bound), *parts[1:]])
        return with_children(node, [self.replaced(part, used, bound) for part in parts])

    def _beneath(self, node: Binder | Over | Forall, used: list[Line]) -> Any:
        """The body of a binder, unfolded by the definitions that hold all through its range."""
        heads = {x.args[0] for line in self.general for x in _named_sides(line.fact)}
        if isinstance(node, Forall) or not any(part in heads for part in walk(node.body)):
            return node.body
        with tentatively():
            inner, index = self.frame.entering(node)
            body, equations = body_at(node, index), list[Line]()
            inner = prepared(inner, body)
            unfolded = Unfolding(inner, body).replaced(body, equations)
            if equations and node.index not in free_variables(unfolded) - {index.name}:
                last = inner.equation(body, unfolded, equations)
                whole = self.frame.generalised(node, inner, last)
                if node.index not in free_variables(whole.fact):
                    used.append(whole)
                    return substitute(unfolded, {index.name: Variable(node.index)})
        return node.body

    def rounds(self, fact: Any) -> Iterator[Round]:
        for _ in range(MAX_ROUNDS):
            used: list[Line] = []
            new = self.replaced(fact, used)
            if not used or size(new) > MAX_NODES:
                return
            yield fact, new, list(dict.fromkeys(used))
            fact = new

    def line(self, line: Line) -> Line:
        with tentatively():
            for _, new, used in self.rounds(line.fact):
                line = self.frame.derived("rewrite", new, [line, *used])
        return line

    def unfolded_frame(self) -> Frame:
        """The frame with its relations unfolded. Facts that come up later are unfolded too."""
        pairs = [(x, self.line(x)) for x in self.frame.lines if isinstance(x.fact, Relation)]
        kept = [x for x in self.frame.lines if not isinstance(x.fact, Relation)]
        lines = (*kept, *(new for old, new in pairs if old not in self.spent))
        frame = replace(
            self.frame, lines=lines, unfolding=self.line, definitions=tuple(self.spent), memo={}
        )
        for old, new in sorted(pairs, key=lambda pair: size(pair[1].fact)):
            if new is not old and is_background(old.fact):
                with tentatively():
                    frame = frame.learning(new)
        return frame


def _only_renames(frame: Frame, line: Line, goal: Any) -> bool:
    """Whether a name is set equal to a value of a map of which nothing else speaks."""
    match body_of(line.fact):
        case Relation(_, name, Apply("call", (Variable(letter), *_))) if is_name(name):
            others = (goal, *frame.goals, *(x.fact for x in frame.lines if x is not line))
            is_map = isinstance(frame.scope.sorts.get(letter), Map)
            return is_map and not any(letter in free_variables(fact) for fact in others)
    return False


def _is_equation(fact: Any) -> bool:
    return isinstance(fact, Relation) and fact.op == "=="


def _is_mean(node: Any) -> bool:
    return isinstance(node, Apply) and node.head in ("E", "Var", "P")


def _named_sides(fact: Any) -> Iterator[Apply]:
    inner = body_of(fact)
    return (x for x in (inner.left, inner.right) if isinstance(x, Apply) and x.head in NAMES)
