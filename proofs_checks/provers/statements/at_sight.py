"""Relations that are one law as they are written, and so need no search."""

from __future__ import annotations

from itertools import takewhile

from lemmacheck.proofs_checks.provers.statements.consequences import MAX_PARTS
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import replaced
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Over,
    Relation,
    children,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import call


def norm_law(frame: Frame, goal: Relation) -> Line | None:
    """A norm against the sum or the product of two others, or against a sum of norms."""
    match goal:
        case Relation(
            "<=",
            Apply("norm" | "frobenius" as head) as norm,
            Apply(
                "+" | "*" as op,
                (Apply("norm" | "frobenius", (a, *_)), Apply("norm" | "frobenius", (b, *_))),
            ),
        ):
            if op == "*":
                laws = [frame.law("submultiplicative", call(head, call("*", a, b)))]
            else:
                laws = [frame.law("triangle", norm, part) for part in (a, call("neg", a))]
            return next(filter(None, (x and frame.evident(goal, x) for x in laws)), None)
        case Relation(
            "<=",
            Apply("norm" | "frobenius" | "abs", (Binder() | Over(), *_)) as norm,
            Binder() | Over(),
        ):
            line = frame.law("norm-of-sum", norm)
            return line and frame.evident(goal, line)
    return None


def by_each_part(search: Search, frame: Frame, goal: Relation) -> Line | None:
    """A maximum is below what each of its parts is below, and equals the part that is above the
    others. So it is with a minimum."""
    ways = [("max", goal.left, goal.right), ("min", goal.right, goal.left)]
    for head, whole, bound in ways + [(x, b, a) for x, a, b in ways if goal.op == "=="]:
        parts = children(whole)
        if not has_head(whole, head) or has_head(bound, head) or len(parts) > MAX_PARTS:
            continue
        keys = [frame.scope.value(x).key for x in (*parts, bound)]
        if goal.op == "==" and keys[-1] not in keys[:-1]:
            continue
        order, op = 1 if head == "max" else -1, goal.op.replace("==", "<=")
        found = (search.compare(frame, Relation(op, *(x, bound)[::order])) for x in parts)
        if len(lines := list(takewhile(bool, found))) < len(parts):
            return None
        values = {f"a{place}": part for place, part in enumerate(parts)}
        c = f"a{keys.index(keys[-1])}" if goal.op == "==" else "c"
        text = f" {goal.op} ".join([f"{head}({', '.join(values)})", c][::order])
        assume = [f" {op} ".join([name, c][::order]) for name in values if name != c]
        line = stock_lemma(frame, text, assume, values | {"c": bound}, list(filter(None, lines)))
        return line and frame.evident(goal, line)
    return None


def by_substituting(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """Puts its value in the place of a square that an equation gives, inside a function."""
    if not isinstance(goal, Relation) or search.depth > 1 or frame.scope.branching:
        return None
    if any(isinstance(x, Binder | Over) for x in walk(goal)):
        return None
    for line in frame.lines:
        match line.fact:
            case Relation("==", Apply("^") as power, value) if power not in walk(value):
                calls = (x for x in walk(goal) if has_head(x, "exp", "log", "sqrt"))
                if any(power in walk(x) for x in calls):
                    new = search.prove(frame, replaced(goal, power, value))
                    return new and frame.derived("rewrite", goal, [new, line])
    return None
