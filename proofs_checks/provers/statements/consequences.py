"""What an author reads off one fact at once, and uses in its place."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.proofs_checks.kernel import ZERO, Atom, Term
from lemmacheck.proofs_checks.provers.statements.elimination import is_safe
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import replaced, rising
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import NIL, call, literal

MAX_PARTS = 4  # of a maximum or a minimum


def consequences(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    def work() -> Iterator[Line | None]:
        for line in frame.lines:
            gap = frame.scalar_gap(line)
            if gap is not None and line.fact.op not in ("==", "!="):
                yield from _each_part(frame, line, rising(line.fact))
                yield from _divided(frame, line, gap)
                yield _with_known_means(frame, line)

    return frame.remembered("consequences", lambda: list(filter(None, work())))


def _each_part(frame: Frame, line: Line, fact: Relation) -> Iterator[Line | None]:
    """What is above a maximum is above each of its parts, and so below a minimum."""
    for head, side, bound in (("max", fact.left, fact.right), ("min", fact.right, fact.left)):
        if has_head(side, head) and len(parts := children(side)) <= MAX_PARTS:
            values = {f"a{place}": part for place, part in enumerate(parts)}
            op = fact.op if head == "max" else fact.op.replace("<", ">")
            whole = f"{head}({', '.join(values)}) {op} c"
            for name in values:
                yield stock_lemma(frame, f"{name} {op} c", [whole], values | {"c": bound}, [line])


def _with_known_means(frame: Frame, line: Line) -> Line | None:
    """A fact with the value of each mean that an equation gives, as for an unbiased estimate."""
    fact, used = line.fact, list[Line]()
    bound = {x.index for x in walk(fact) if isinstance(x, Binder | Over)}
    for other in frame.lines if not frame.scope.branching else ():
        match other.fact:
            case Relation("==", Apply("E") as mean, value) if mean in walk(fact):
                if value != NIL and not bound & other.names and not has_head(value, "E"):
                    fact, used = replaced(fact, mean, value), [*used, other]
    return frame.derived("rewrite", fact, [line, *used]) if used else None


def _divided(frame: Frame, line: Line, gap: Term) -> Iterator[Line | None]:
    """From k*x^2 <= c*x for a norm x, that k*x <= c. It holds where x is 0 too, if c >= 0."""
    scope, parts = frame.scope, set(walk(line.fact))
    norms = (x for x in dict.fromkeys(walk(line.fact)) if has_head(x, "norm", "frobenius", "abs"))
    for norm in (x for x in norms if call("^", x, literal(2)) in parts):
        if not free_variables(norm) <= scope.sorts.keys() or len((x := scope.term(norm)).gens) != 1:
            continue
        quotient = gap / x
        c = quotient.coefficients(x.atoms[0]).get(Fraction(0), ZERO) / quotient.denominator
        k = (c - quotient) / x
        if (c.free | k.free) & x.free or not (is_safe(frame, c) and is_safe(frame, k)):
            continue
        if c != ZERO and scope.signs.shows(c, ">=") and scope.signs.shows(k, ">="):
            values: dict[str, Expr] = {"x": norm, "c": scope.tree(c), "k": scope.tree(k)}
            assume = ["x >= 0", "c >= 0", "k >= 0", "k*x^2 <= c*x"]
            for text in ("k*x <= c", "k^2*x^2 <= c^2"):
                yield stock_lemma(frame, text, assume, values, [line])
