"""A statement's proof as a few lines in its own terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lemmacheck.proofs_checks.kernel import LAWS, Inference
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.statement import Statement, sort_conditions
from lemmacheck.theory.language.tree import (
    Apply,
    Forall,
    Number,
    Predicate,
    Relation,
    children,
    free_variables,
    has_head,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, UNIT, call, literal, literal_value, plus, times

MAX_TEXT = 90  # characters in one formula of a line
MAX_LINES = 12
OF_A_CLASS = ("below", "above", "interpolation", "lipschitz")  # their first term is the function
# These are too plain for a line each.
REGROUPING = ("cut", "shift", "telescope", "next-power", "finite-sum", "sift")
METHODS = {
    "induction": "induction",
    "cases": "cases",
    "mean": "term by term",
    "combine": "combination",
    "scalar": "scalar lemma",
    "rewrite": "substitution",
}


def every_step(steps: Sequence[Inference]) -> Iterator[Inference]:
    for step in steps:
        yield step
        for part in step.parts:
            yield from every_step(part)


def method_name(steps: Sequence[Inference]) -> str:
    rules = {step.rule for step in every_step(steps)}
    return next((name for rule, name in METHODS.items() if rule in rules), "normal form")


def tidy(node: Any) -> Any:
    """A tree as a person would write it: `n + 1 - 1` is n, and `1/c*y` is y/c."""
    node = with_children(node, [tidy(part) for part in children(node)])
    match node:
        case Apply("+" | "-", (left, Number())):
            base, offset = left, literal_value(call(node.head, NIL, node.args[1])) or 0
            if (
                isinstance(left, Apply)
                and left.head in ("+", "-")
                and isinstance(left.args[1], Number)
            ):
                base = left.args[0]
                offset += literal_value(call(left.head, NIL, left.args[1])) or 0
            whole = literal_value(base)
            return plus(base, literal(offset)) if whole is None else literal(whole + offset)
        case Apply("*", (Apply("/", (one, below)), factor)) if one == UNIT:
            return call("/", factor, below)
        case Apply("/", (Apply("/", (top, first)), second)):
            return call("/", top, times(first, second))
        case Relation(op, Apply("-", (left, right)), zero) if zero == NIL:
            return Relation(op, left, right)
    return node


@dataclass(frozen=True)
class Reason:
    """One line. `factor` is the multiple of it that is added up, and None if it is not added."""

    text: str
    factor: Any = None


@dataclass(frozen=True, eq=False)
class Node:
    """A fact and its step, with the nodes of the premises and of what each subproof ends with."""

    fact: Any
    step: Inference | None = None
    premises: tuple[Node, ...] = ()
    parts: tuple[Node | None, ...] = ()
    instances: tuple[Node, ...] = ()  # in the last subproof, which may use them without a name


def _linked(steps: Sequence[Inference], outer: dict[Any, Node]) -> dict[Any, Node]:
    known = dict(outer)
    for step in steps:
        premises = tuple(known.get(fact, Node(fact)) for fact in step.premises)
        inner = [(_linked(part, known), part) for part in step.parts]
        parts = tuple(nodes[part[-1].fact] if part else None for nodes, part in inner)
        instances = (n[x.fact] for n, part in inner[-1:] for x in part if x.rule == "instance")
        known.setdefault(step.fact, Node(step.fact, step, premises, parts, tuple(instances)))
    return known


class Narrator:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.told = statement, dict[Node, list[Reason]]()

    def text(self, node: Any) -> str:
        return to_plain(tidy(node), self.statement.sorts)

    def short(self, node: Any) -> str:
        text = self.text(node)
        return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 4] + " ..."

    def lines(self, *nodes: Node | None) -> list[str]:
        reasons = (reason for node in nodes for reason in self.reasons(node))
        factors: dict[str, set[Any]] = {}
        for reason in reasons:
            factors.setdefault(reason.text, set()).add(reason.factor)
        lines = []
        for text, (factor, *others) in factors.items():
            shown = factor not in (None, UNIT) and not others and len(self.text(factor)) < 40
            lines.append(text + (f", times {self.text(factor)}" if shown else ""))
        return lines

    def reasons(self, node: Node | None) -> list[Reason]:
        """Why a fact holds, down to assumptions and laws."""
        if node and node not in self.told:
            self.told[node] = list(dict.fromkeys(self._reasons(node)))
        return self.told[node] if node else []

    def _used(self, *nodes: Node | None) -> list[Reason]:
        return [replace(reason, factor=None) for node in nodes for reason in self.reasons(node)]

    def _reasons(self, node: Node) -> list[Reason]:
        step, fact = node.step, node.fact
        if step is None:
            assumed = fact in self.statement.assumptions
            while isinstance(fact, Forall):
                fact = fact.body
            return [Reason(self.short(fact), UNIT)] if assumed else []
        if step.rule in LAWS:
            return [self._law(step), *self._used(*node.premises)]
        match step.rule:
            case "combine":
                return [
                    x
                    for pair in zip(node.premises, step.terms, strict=False)
                    for x in self._scaled(*pair)
                ]
            case "scalar":
                bounds = self._bounds_on(fact) if not node.premises else []
                return [*self._used(*node.premises, *bounds), Reason(self._lemma(step))]
            case "pairing":
                return [Reason(f"paired with any {step.name}"), *self._used(*node.parts)]
            case "mean":
                how = "at each outcome" if step.name == "E" else "term by term"
                inside = self.lines(node.premises[0]) or ["by the signs"]
                return [Reason(f"{how}: {line}" if ": " not in line else line) for line in inside]
            case "induction":
                claim = self.text(fact.body)
                inside = self.lines(node.parts[1]) or self.lines(*node.instances)
                head = f"induction on {step.name}" + f": {claim}" * (len(claim) <= MAX_TEXT)
                return [Reason(head), *(Reason(f"in the step: {line}") for line in inside)]
            case "cases":
                case = Relation("==" if step.name == "equal" else ">=", *step.terms)
                return [Reason(f"cases on {self.short(case)}"), *self._used(*node.parts)]
            case "spectrum":
                head = f"at each eigenvalue {step.name} of {self.short(step.terms[0])}"
                return [Reason(head), *self._used(*node.premises, *node.parts)]
        first, *others = list[Node | None]([*node.parts, *node.premises, None])
        return [*self.reasons(first), *self._used(*others)]

    def _bounds_on(self, fact: Relation) -> list[Node]:
        """The assumptions on a fact's variables. A lemma takes short ones without naming them."""
        names, granted = free_variables(fact), set(sort_conditions(self.statement))
        assumed = (x for x in self.statement.assumptions if x not in granted)
        return [Node(x) for x in assumed if isinstance(x, Relation) and free_variables(x) <= names]

    def _scaled(self, node: Node, factor: Any) -> Iterator[Reason]:
        """A multiplier is told for an inequality, which it must not turn."""
        for reason in self.reasons(node):
            if reason.factor is None or node.fact.op == "==":
                yield replace(reason, factor=None)
            else:
                yield replace(reason, factor=times(factor, reason.factor))

    def _law(self, step: Inference) -> Reason:
        title, terms = LAWS[step.rule].title, step.terms[step.rule in OF_A_CLASS :]
        if step.rule in REGROUPING:
            return Reason("regrouping the terms of sums and powers")
        if step.rule == "square":
            return Reason(f"the square of {self.short(terms[0])}", UNIT)
        place = " and ".join(dict.fromkeys(map(self.text, terms)))
        shown = terms and len(place) <= MAX_TEXT and not isinstance(step.fact, Predicate)
        return Reason(f"{title} at {place}" if shown else title, UNIT)

    def _lemma(self, step: Inference) -> str:
        """A stock lemma has its own letters. Any other is a multiplied-out gap, in v0, v1, ..."""
        assert step.lemma
        claim, text = step.lemma.claim, self.text(step.fact)
        if "v0" in claim.domains:
            has_products = any(has_head(x, "dot", "trace") for x in walk(step.fact))
            plain = len(text) <= MAX_TEXT // 2 and not has_products
            return f"{text}, as for any numbers" if plain else "an inequality between numbers"
        if not children(claim.links[0].left) and not children(claim.links[0].right):
            return "squaring both sides"
        return f"{text if len(text) <= MAX_TEXT else to_plain(claim.links[0])}, as for any numbers"


def narrate(steps: Sequence[Inference], links: Sequence[Any], statement: Statement) -> list[str]:
    narrator, nodes, lines = Narrator(statement), _linked(steps, {}), []
    for link in links:
        own = narrator.lines(nodes.get(link))
        own = own or ["the two sides compare so once they are multiplied out"]
        lines += [f"for {narrator.short(link)}:"] * (len(links) > 1) + own
    more = [f"and {len(lines) - MAX_LINES} more steps"] if len(lines) > MAX_LINES else []
    return lines[:MAX_LINES] + more
