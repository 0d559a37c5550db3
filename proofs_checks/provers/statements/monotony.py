"""Methods that go inside a root, a logarithm or an exponential, by its being monotone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, of
from lemmacheck.proofs_checks.provers.statements.elimination import combined, is_parameter
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import Apply, Relation
from lemmacheck.theory.language.writing import NIL, gap_relation

# For a >= b: the comparison, and what else it needs.
INCREASING = {
    "sqrt": ("sqrt(a) >= sqrt(b)", ["b >= 0", "a >= 0"]),
    "log": ("log(a) >= log(b)", ["b > 0", "a > 0"]),
    "exp": ("exp(a) >= exp(b)", []),
}
MAX_COMPARED = 6


def _roots(term: Term) -> int:
    return sum(order > 1 or atom.head == "abs" for atom, order in term.gens)


def _sides(frame: Frame, gap: Term) -> tuple[Term, Term] | None:
    """A gap as a - b with b >= 0, where to square both would leave fewer roots."""
    if not _roots(gap):
        return None
    parts = [m * c / gap.denominator for c, m in gap.monomials()]
    options = [sum((-p for p in parts if _roots(p) and frame.scope.signs.shows(p, "<=")), ZERO)]
    options.append(sum((-p for p in parts if frame.scope.signs.shows(p, "<=")), ZERO))
    for b in options:
        if b != ZERO and _roots((gap + b) ** 2 - b**2) < _roots(gap):
            return gap + b, b
    return None


def by_squaring(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """a >= b from a >= 0 and a^2 >= b^2."""
    if relation != ">=" or all(is_parameter(frame, atom) for atom in gap.atoms):
        return None
    if not (sides := _sides(frame, gap)):
        return None
    (a, b), tree = sides, frame.scope.tree
    squares = search.prove_gap(replace(frame, goals=(), memo={}), a**2 - b**2)
    sign = squares and search.prove_gap(frame, a)
    if not (squares and sign):
        return None
    values = {"a": tree(a), "b": tree(b)}
    return stock_lemma(frame, "a >= b", ["a >= 0", "a^2 >= b^2"], values, [squares, sign])


def squared_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """a^2 >= b^2 from a >= b >= 0, for the facts that have an atom under a root."""
    scope = frame.scope
    tree = scope.tree(of(atom))
    particular = [new for line in general_lines(frame) for new in instances(frame, line, [tree])]
    for line in (*frame.lines, *particular):
        gap = frame.scalar_gap(line)
        if gap is None or gap_relation(line.fact) == "!=" or not atom.free <= gap.free:
            continue
        if line.fact.op != "==" and (sides := _sides(frame, gap)):
            a, b = sides
            total = combined(search, frame, Relation(">=", scope.tree(a + b), NIL), [(line, ONE)])
            fact = Relation(">=", scope.tree(a**2 - b**2), NIL)
            if total:
                yield frame.derived("combine", fact, [line, total], terms=(scope.tree(a + b),))


def compared_arguments(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The same increasing function of two terms at hand, if those can be compared."""
    scope = frame.scope
    if is_parameter(frame, atom) or not (
        atom.args or isinstance(scope.unknowns[atom.name].tree, Apply)
    ):
        return
    for head, (text, needs) in INCREASING.items():
        nodes = terms_at_hand(frame, head)[:MAX_COMPARED]
        for ours in (node for node in nodes if atom in scope.term(node).atoms):
            for other in nodes:
                for a, b in ((ours.args[0], other.args[0]), (other.args[0], ours.args[0])):
                    if scope.term(a) == scope.term(b):
                        continue
                    signs = [Relation(">" if head == "log" else ">=", x, NIL) for x in (a, b)]
                    defined = not needs or all(map(scope.shows, signs))
                    if defined and (line := search.prove(frame, Relation(">=", a, b))):
                        values = {"a": a, "b": b}
                        yield from filter(
                            None, [stock_lemma(frame, text, [*needs, "a >= b"], values, [line])]
                        )
