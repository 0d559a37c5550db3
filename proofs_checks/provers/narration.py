"""A proof as a few lines that a referee can follow."""

from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.provers.polynomial.portfolio import describe
from lemmacheck.proofs_checks.provers.search import Node
from lemmacheck.proofs_checks.replay.binders import binders_in
from lemmacheck.proofs_checks.replay.certificate import trusted
from lemmacheck.proofs_checks.replay.context import NEGATION, Fact
from lemmacheck.proofs_checks.replay.formulas import Formula, from_term, is_number
from lemmacheck.proofs_checks.replay.reader import CONVERGES, Goal
from lemmacheck.proofs_checks.replay.rules import polynomial_problem
from lemmacheck.proofs_checks.replay.terms import BINDERS, ZERO, Term, of

MAX_LINES, MAX_WIDTH = 40, 160
# The name of a proof's method is that of the first of these rules which it uses.
METHOD_NAMES = {
    "induction": "induction",
    "stirling": "Stirling's series",
    "table": "a textbook formula",
    "termwise": "telescoping or an antiderivative",
    "monotone": "monotonicity",
    "concave": "concavity",
    "boxes": "bisection in ball arithmetic",
    "solver": "real algebra (z3)",
    "polynomial": "a polynomial certificate",
}


def show(formula: Formula, above: int = 0) -> str:
    """A formula in the plain syntax, bracketed if it binds less tightly than `above`."""
    if isinstance(formula, str):
        loose = is_number(formula) and not formula.isdigit()
        return f"({formula})" if loose and above > 2 else formula
    head, *args = formula
    if head in BINDERS:
        return f"{head}({show(args[0])}, {args[1]}, {show(args[2])}, {show(args[3])})"
    if head == "exp" and args == ["1"]:
        return "e"
    if head == "^" and args[1] == "1/2":
        return f"sqrt({show(args[0])})"
    if head == "^" and args[0][0] == "exp" and is_number(args[1]):
        return show(["exp", args[1] if args[0][1] == "1" else ["*", args[1], args[0][1]]])
    if head == "rgamma":
        return show(["/", "1", ["gamma", *args]], above)
    if head not in ("+", "-", "*", "/", "^", "neg"):
        return f"{head}({', '.join(map(show, args))})" if args else head
    level, text = _operation(head, args)
    return f"({text})" if level < above else text


def _operation(head: str, args: list[Formula]) -> tuple[int, str]:
    match head:
        case "+":
            parts = sorted((show(arg, 1) for arg in args), key=lambda part: part.startswith("-"))
            return 1, " + ".join(parts).replace("+ -", "- ")
        case "-":
            return 1, f"{show(args[0], 1)} - {show(args[1], 2)}"
        case "neg":
            return 1, f"-{show(args[0], 2)}"
        case "*":
            text = "*".join(show(arg, 2) for arg in args)
            return 2, "-" + text[3:] if text.startswith("-1*") else text
        case "/":
            return 2, f"{show(args[0], 2)}/{show(args[1], 3)}"
    return 3, f"{show(args[0], 4)}^{show(args[1], 4)}"


def _term(term: Term) -> str:
    text = show(from_term(term))
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 3] + "..."


def _inequality(term: Term, relation: str) -> str:
    """With the negative monomials on the right, or as a product if it has several factors."""
    constant, factors = term.factors()
    if len(factors) > 1 or any(power > 1 and len(f.num) > 1 for f, power in factors):
        parts = [from_term(f) if k == 1 else ["^", from_term(f), str(k)] for f, k in factors]
        text = show(["*", *["-1"] * (constant < 0), *parts])
        if len(text) <= MAX_WIDTH:
            return f"{text} {relation} 0"
    right = sum((monomial * -c for c, monomial in term.monomials() if c < 0), ZERO)
    return f"{_term(term + right)} {relation} {_term(right)}"


def _statement(goal: Goal, known: set[Fact]) -> str:
    if goal.relation == CONVERGES:
        claim = f"{_term(goal.term)} converges"
    elif goal.term.value is not None:
        claim = "this case cannot occur"
    else:
        claim = _inequality(goal.term, goal.relation)
    new = [_inequality(*fact) for fact in goal.context.facts if fact not in known]
    return f"where {' and '.join(new[:3])}: {claim}" if new else claim


def _divided(node: Node) -> str:
    over = node.step["over"]
    return "the difference" + ("" if over == "1" else f", divided by {show(over)},")


def _monotone(node: Node) -> str:
    step = node.step
    x, anchor = step["variable"], show(step["anchor"])
    if node.goal.relation == "==":
        shape = f"is constant in {x}"
    elif step["anchor"] in (step["low"], step["high"]):
        shape = f"{'increases' if step['anchor'] == step['low'] else 'decreases'} in {x}"
    else:
        shape = f"decreases in {x} up to {anchor} and increases after it"
    place = f"as {x} -> {anchor}" if step.get("limit") or "oo" in anchor else f"at {x} = {anchor}"
    return f"{_divided(node)} {shape}, and the relation holds {place}"


def _polynomial(node: Node) -> str:
    facts, goal, gens = polynomial_problem(node.goal, node.step["using"])
    names = [show(from_term(of(atom, fmpq(1, order))), 4) for atom, order in gens]
    return describe(node.step["certificate"], facts, goal, names)


def _binder_reason(node: Node) -> str:
    step = node.step
    atom = binders_in(node.goal.term)[step.get("which", -1)]
    kind = {"prod": "product"}.get(atom.head, atom.head)
    match step["rule"]:
        case "cut":
            return f"split the {kind} at {atom.name} = {show(step['at'])}"
        case "reindex":
            return f"put ({show(step['scale'])})*{atom.name} + {show(step['shift'], 2)} for {atom.name}"
        case "logs-of-product":
            return "write the product as exp of a sum of logs"
    if step["primitive"] == "0":
        return f"compare what is under the {kind} with 0"
    change = "differences" if atom.head == "sum" else "derivative"
    return f"compare what is under the {kind} with the {change} of {show(step['primitive'])}"


def _reason(node: Node) -> str:
    step = node.step
    match step["rule"]:
        case "polynomial":
            return _polynomial(node)
        case "solver":
            return "by real algebra, on z3's word"
        case "cases":
            return f"take the cases {show(step['on'])} {step['is']} 0 and {NEGATION[step['is']]} 0"
        case "have":
            return f"first, {show(step['that'])} {step['is']} 0"
        case "contradict":
            return f"no point meets {_inequality(*node.goal.context.facts[step['fact']])}"
        case "rewrite":
            return f"put {show(step['as'])} for {show(step['atom'])}"
        case "define":
            return f"let {step['name']} = {show(step['as'])}"
        case "lemma":
            at = ", ".join(f"{name} = {show(value)}" for name, value in step["at"].items())
            return f"use {show(step['that'])} {step['is']} 0 at {at}"
        case "summands":
            return f"the difference is {show(step['first'])} plus a rest, and each is taken alone"
        case "factors":
            return f"{show(step['first'])} is a factor, and each factor is taken alone"
        case "both-sides":
            power = isinstance(step["apply"], int)
            return (
                f"raise both sides to the power {step['apply']}"
                if power
                else f"take {step['apply']} of both sides"
            )
        case "monotone":
            return _monotone(node)
        case "concave":
            ends = f"{show(step['low'])} and {show(step['high'])}"
            return f"{_divided(node)} is concave in {step['variable']}, and the relation holds at {ends}"
        case "induction":
            return f"by induction on {step['variable']} from {show(step['low'])}"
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


def _lines(node: Node, known: set[Fact], depth: int) -> Iterator[str]:
    yield f"{'  ' * depth}{_statement(node.goal, known)} -- {_reason(node)}"
    for child in node.children:
        yield from _lines(child, known.union(node.goal.context.facts), depth + 1)


def narrate(nodes: list[Node], known: set[Fact]) -> list[str]:
    """One line for each goal, under the goal that it serves. What is evident has no line."""
    lines = [line for node in nodes for line in _lines(node, known, 0)]
    if len(lines) > MAX_LINES:
        return [*lines[: MAX_LINES - 1], f"... and {len(lines) - MAX_LINES + 1} more steps"]
    return lines or [
        "in normal form, the difference of the sides has the required sign at a glance"
    ]


def _rules(nodes: list[Node]) -> set[str]:
    return {node.step["rule"] for node in nodes}.union(*(_rules(n.children) for n in nodes))


def method_name(nodes: list[Node]) -> str:
    used = _rules(nodes)
    return next(
        (name for rule, name in METHOD_NAMES.items() if rule in used), "normal form and signs"
    )
