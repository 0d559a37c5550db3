"""A proof as a few lines that a referee can follow."""

from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.kernel import (
    CONVERGES,
    NEGATION,
    Fact,
    Formula,
    Goal,
    Normaliser,
    Term,
    binders_in,
    derivative,
    from_term,
    of,
    polynomial_problem,
    trusted,
)
from lemmacheck.proofs_checks.provers.narration.certificates import describe
from lemmacheck.proofs_checks.provers.narration.terms import (
    relation_text,
    show,
    term_text,
)
from lemmacheck.proofs_checks.provers.portfolio import Node
from lemmacheck.theory.language.printing import ATOM, PRODUCT

MAX_LINES = 40
# The name of a proof's method is that of the first of these rules which it uses.
METHOD_NAMES = {
    "stirling": "Stirling's series",
    "table": "a textbook formula",
    "induction": "induction",
    "termwise": "telescoping or an antiderivative",
    "monotone": "monotonicity",
    "concave": "concavity",
    "boxes": "bisection in ball arithmetic",
    "solver": "real algebra (z3)",
    "polynomial": "a polynomial certificate",
}


def _read(node: Node, formula: Formula) -> Term:
    return Normaliser(node.goal.context).read(formula)


def _text(node: Node, name: str) -> str:
    return term_text(_read(node, node.step[name]))


def _function(node: Node) -> Term:
    return node.goal.term / _read(node, node.step["over"])


def _statement(node: Node, known: set[Fact]) -> str:
    goal = node.goal
    if goal.relation == CONVERGES:
        claim = f"{term_text(goal.term)} converges"
    elif goal.term.value is not None:
        claim = "no point is left"
    elif node.step["rule"] in ("monotone", "concave"):
        claim = f"f = {term_text(_function(node))} {goal.relation} 0"
    else:
        claim = _shorter_form(goal)
    new = [relation_text(*fact) for fact in goal.context.facts if fact not in known]
    return f"where {' and '.join(new[:3])}, {claim}" if new else claim


def _shorter_form(goal: Goal) -> str:
    forms = [goal.term]
    other = goal.original if goal.original != goal.term else None
    if other and goal.context.simplify(other, goal.relation).term == goal.term:
        forms.insert(0, other)
    return min((relation_text(term, goal.relation) for term in forms), key=len)


def _monotone(node: Node) -> str:
    step = node.step
    x, anchor = step["variable"], show(step["anchor"])
    slope = derivative(Normaliser(node.goal.context), _function(node), x)
    place = f"as {x} -> {anchor}" if step.get("limit") or "oo" in anchor else f"at {x} = {anchor}"
    if node.goal.relation == "==":
        return f"df/d{x} = 0, and f is 0 {place}"
    if step["anchor"] in (step["low"], step["high"]):
        sign = ">= 0" if step["anchor"] == step["low"] else "<= 0"
    else:
        sign = f"<= 0 for {x} < {anchor} and >= 0 beyond"
    return f"df/d{x} = {term_text(slope)} is {sign}, so f is least {place}, where this holds"


def _polynomial(node: Node) -> str:
    facts, goal, gens = polynomial_problem(node.goal, node.step["using"])
    names = [show(from_term(of(atom, fmpq(1, order))), ATOM) for atom, order in gens]
    return describe(node.step["certificate"], facts, goal, names)


def _binder_reason(node: Node) -> str:
    step = node.step
    atom = binders_in(node.goal.term)[step.get("which", -1)]
    kind = {"prod": "product"}.get(atom.head, atom.head)
    match step["rule"]:
        case "cut":
            return f"split the {kind} at {atom.name} = {show(step['at'])}"
        case "reindex":
            new = ["+", ["*", step["scale"], atom.name], step["shift"]]
            return f"put {show(new)} for {atom.name}"
        case "logs-of-product":
            return "write the product as exp of a sum of logs"
    if step["primitive"] == "0":
        return f"it holds under the {kind} sign"
    change = "differences" if atom.head == "sum" else "derivative"
    return f"under the {kind} sign, compare with the {change} of {show(step['primitive'])}"


def _reason(node: Node) -> str:
    step = node.step
    match step["rule"]:
        case "polynomial":
            return _polynomial(node)
        case "solver":
            return "by real algebra, on z3's word"
        case "cases":
            return f"take the cases {_text(node, 'on')} {step['is']} 0 and {NEGATION[step['is']]} 0"
        case "have":
            return f"use {relation_text(_read(node, step['that']), step['is'])}"
        case "contradict":
            return f"no point meets {relation_text(*node.goal.context.facts[step['fact']])}"
        case "rewrite":
            return f"put {_text(node, 'as')} for {show(step['atom'])}"
        case "define":
            return f"let {step['name']} = {_text(node, 'as')}"
        case "lemma":
            at = ", ".join(f"{name} = {show(value)}" for name, value in step["at"].items())
            return f"use {show(step['that'])} {step['is']} 0 at {at}"
        case "summands":
            first = Goal.of(node.goal.context, _read(node, step["first"]), node.goal.relation)
            weak = node.goal.relation.replace(">=", ">").replace(">", ">=")
            return f"use {relation_text(first.term, weak)}, and show what is left"
        case "factors":
            return f"take the factor {show(step['first'], PRODUCT)} apart from the rest"
        case "both-sides" if isinstance(step["apply"], int):
            return f"raise both sides to the power {step['apply']}"
        case "both-sides":
            return f"take {step['apply']} of both sides"
        case "monotone":
            return _monotone(node)
        case "concave":
            ends = f"{show(step['low'])} and {show(step['high'])}"
            return f"f is concave in {step['variable']}, and this holds at {ends}"
        case "induction":
            return f"by induction on {step['variable']}, from {show(step['low'])}"
        case "boxes":
            return f"by ball arithmetic on {step['tree'].count('.')} boxes that cover the range"
        case "table" | "stirling":
            return "by " + min(trusted({**step, "proofs": []}))
        case "angle-sum":
            return f"expand the sum of the angles {show(step['a'])} and {show(step['b'])}"
        case "proper":
            return "the integrand is continuous on the closed range"
        case "enclosed" | "evaluate":
            return "by ball arithmetic"
    return _binder_reason(node)


def _lines(node: Node, known: set[Fact], depth: int, said: set[object]) -> Iterator[str]:
    """A side condition that algebra settles is stated once, however often it is needed."""
    if node.step["rule"] == "polynomial":
        if any(
            node.goal.term * side in said
            for side in ((1, -1) if node.goal.relation == "!=" else (1,))
        ):
            return
        said.add(node.goal.term)
    yield f"{'  ' * depth}{_statement(node, known)}: {_reason(node)}"
    for child in node.children:
        yield from _lines(child, known.union(node.goal.context.facts), depth + 1, said)


def narrate(nodes: list[Node], known: set[Fact]) -> list[str]:
    """One line for each goal, under the goal that it serves. What is evident has no line."""
    lines: list[str] = []
    said: set[object] = set()
    for node in nodes:
        lines += _lines(node, known, 0, said)
        known = known | {Fact(node.goal.term, node.goal.relation)}
    if len(lines) > MAX_LINES:
        return [*lines[: MAX_LINES - 1], f"... and {len(lines) - MAX_LINES + 1} more steps"]
    return lines or ["in normal form, the sign of the difference is that of its factors"]


def _rules(nodes: list[Node]) -> set[str]:
    return {node.step["rule"] for node in nodes}.union(*(_rules(n.children) for n in nodes))


def method_name(nodes: list[Node]) -> str:
    used = _rules(nodes)
    return next((name for rule, name in METHOD_NAMES.items() if rule in used), "normal form")
