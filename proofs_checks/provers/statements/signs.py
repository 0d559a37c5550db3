"""The sign of a term from those of its parts, without multiplying it out."""

from __future__ import annotations

from itertools import takewhile

from lemmacheck.proofs_checks.kernel import is_linear_binder, of
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import inside, summed
from lemmacheck.theory.language.tree import Apply, Assumption, Expr, Relation, has_head, walk
from lemmacheck.theory.language.writing import NIL, body_at

# For each head, the ways to its sign: the signs that its arguments need. `?` is the one asked.
_RULES: dict[str, tuple[str, list[tuple[str, ...]]]] = {
    "*": ("a*b", [("?", "?")]),
    "/": ("a/b", [("?", ">")]),
    "+": ("a + b", [("?", ">="), (">=", "?")]),
    "sqrt": ("sqrt(a)", [("?",)]),
    "^": ("a^b", [(">", "")]),
    "min": ("min(a, b)", [("?", "?")]),
    "max": ("max(a, b)", [("?", ""), ("", "?")]),
}


def sign_by_parts(search: Search, frame: Frame, node: Expr, op: str) -> Line | None:
    """That a scalar is `>` or `>=` 0."""
    goal = Relation(op, node, NIL)

    def work() -> Line | None:
        if found := frame.evident(goal):
            return found
        if search.is_false(frame, frame.scope.term(node)):
            return None
        with tentatively():
            if found := _from_parts(search, frame, node, op):
                return frame.evident(goal, found)
        return search.prove(frame, goal)

    return frame.remembered(("sign", goal, search.effort), work)


def knowing_divisors(frame: Frame, goal: Assumption) -> Frame:
    """The frame that has learnt that each absolute value by which a gap divides is positive."""
    kinked = (
        x
        for x in (Line(goal), *frame.lines)
        if any(has_head(y, "max", "min") for y in walk(x.fact))
    )
    gaps = [gap for line in kinked if (gap := frame.scalar_gap(line))]
    for atom in dict.fromkeys(x for gap in gaps for x in gap.denominator.atoms if x.head == "abs"):
        signs, (inner,) = frame.scope.signs, atom.args
        if signs.shows(inner, "!=") and not signs.shows(of(atom), ">"):
            line = stock_lemma(frame, "abs(a) > 0", ["a != 0"], {"a": frame.scope.tree(inner)}, [])
            frame = frame.learning(line) if line else frame
    return frame


def _from_parts(search: Search, frame: Frame, node: Expr, op: str) -> Line | None:
    if is_linear_binder(node, frame.scope) and op == ">=":
        inner, index = inside(frame, node)
        line = sign_by_parts(search, inner, body_at(node, index), op)
        return line and summed(frame, node, inner, line)
    if not isinstance(node, Apply) or node.head not in _RULES:
        return None
    text, ways = _RULES[node.head]
    for way in ways if len(ways[0]) == len(node.args) else ():
        values = dict(zip("ab", node.args, strict=False))
        needs = {
            name: sign.replace("?", op) for name, sign in zip(values, way, strict=True) if sign
        }
        found = (sign_by_parts(search, frame, values[name], need) for name, need in needs.items())
        if len(lines := list(takewhile(bool, found))) == len(needs):
            assume = [f"{name} {need} 0" for name, need in needs.items()]
            return stock_lemma(frame, f"{text} {op} 0", assume, values, list(filter(None, lines)))
    return None
