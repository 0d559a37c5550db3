"""Methods that go inside a root, a logarithm or an exponential, by its being monotone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, of, split
from lemmacheck.proofs_checks.provers.statements.elimination import combined, is_parameter
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.norms import compared_norms
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import Apply, Relation
from lemmacheck.theory.language.writing import NIL, call

# For a >= b: the comparison, and what else it needs.
INCREASING = {
    "sqrt": ("sqrt(a) >= sqrt(b)", ["b >= 0", "a >= 0"]),
    "log": ("log(a) >= log(b)", ["b > 0", "a > 0"]),
    "exp": ("exp(a) >= exp(b)", []),
}
MAX_COMPARED, MAX_ROOTS, MAX_PARTS = 6, 4, 6


def _roots(term: Term) -> int:
    return sum((q > 1 and atom.head != "exp") or atom.head == "abs" for atom, q in term.gens)


def _sides(frame: Frame, gap: Term) -> tuple[Term, Term] | None:
    """A gap as a - b with b >= 0, where to square both would leave fewer roots."""
    if not 0 < _roots(gap) <= MAX_ROOTS:
        return None
    scope = frame.scope
    main = frozenset(k for a in gap.atoms if not is_parameter(frame, a) for k in a.free)
    parts = [core * c for core, c in split(scope, gap, main).items()]
    if len(parts) > MAX_PARTS:
        return None
    negative = [part for part in parts if scope.signs.shows(part, "<=")]
    rooted = [part for part in negative if _roots(part)]
    for chosen in (rooted, negative, *([part] for part in rooted if len(rooted) > 1)):
        b = -sum(chosen, ZERO)
        if b != ZERO and _roots((gap + b) ** 2 - b**2) < _roots(gap):
            return gap + b, b
    return None


def by_squaring(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """a >= b from a >= 0 and a^2 >= b^2."""
    if relation != ">=" or all(is_parameter(frame, atom) for atom in gap.atoms):
        return None
    if not (sides := _sides(frame, gap)):
        return None
    a, b = map(frame.scope.tree, sides)
    plain = frame.remembered("no goals", lambda: replace(frame, goals=(), memo={}))
    squares = search.prove(plain, Relation(">=", call("^", a, 2), call("^", b, 2)))
    sign = squares and search.prove(frame, Relation(">=", a, NIL))
    if not (squares and sign):
        return None
    return stock_lemma(frame, "a >= b", ["a >= 0", "a^2 >= b^2"], {"a": a, "b": b}, [squares, sign])


def squared_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """a^2 >= b^2 from a >= b >= 0, and so with ==, for the facts that have an atom under a root."""
    scope = frame.scope
    tree = scope.tree(of(atom))
    particular = [new for line in general_lines(frame) for new in instances(frame, line, [tree])]
    for line in (*frame.lines, *particular, *compared_norms(frame)):
        gap = frame.scalar_gap(line)
        if gap is None or line.fact.op == "!=" or not atom.free <= gap.free:
            continue
        if sides := _sides(frame, gap):
            a, b = sides
            relation, total = "==" if line.fact.op == "==" else ">=", scope.tree(a + b)
            fact = Relation(relation, scope.tree(a**2 - b**2), NIL)
            if sign := combined(search, frame, Relation(">=", total, NIL), [(line, ONE)]):
                yield frame.derived("combine", fact, [line, sign], terms=(total,))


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
