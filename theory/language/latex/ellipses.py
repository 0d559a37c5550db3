r"""Sums and products that are written with dots: `a_1 + \dots + a_n`."""

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.terms import ONE, ZERO, Term, subterms

DOTS = Term("dots")
Run = list[tuple[str, Term]]  # terms or factors, each with the operator before it


def filled(head: str, run: Run, near: int, of_numbers: bool) -> Run:
    """The run with a `sum` or a `prod` for its dots, where they can stand for one thing only."""
    gaps = [position for position, (_, term) in enumerate(run) if term.head == "dots"]
    if not gaps:
        return run
    gap, (sign, _) = gaps[0], run[gaps[0]]
    used = {part.text for _, term in run for part in subterms(term)}
    index = next((Term("symbol", text=letter) for letter in "ijkl" if letter not in used), None)
    if index and len(gaps) == 1 and sign in "+-*" and gap + 1 < len(run):
        for start in range(max(gap - 3, 0), gap):
            signs, terms = zip(*run[start : gap + 2], strict=True)
            before, after = run[max(start - 1, 0) : start], run[gap + 2 : gap + 3]
            found = _powers(terms, index) if head == "sum" else None
            found = found or _entries(terms, index, [term for _, term in before + after])
            if found and set(signs) == {sign} and (of_numbers or found[0].head != "symbol"):
                whole = Term(head, (found[0], index, Term("range", found[1:])))
                return [*run[:start], (sign, whole), *run[gap + 2 :]]
    raise Unreadable(near, r"the rule of these dots is not plain; write \sum or \prod")


def _powers(terms: tuple[Term, ...], index: Term) -> tuple[Term, Term, Term] | None:
    r"""`1 + x + \dots + x^n`, as its general term and its limits."""
    *first, _, last = terms
    if last.head != "^" or len(first) < 2:
        return None
    base, high = last.args
    expected = [ONE, base, Term("^", (base, Term("number", text="2")))]
    return (Term("^", (base, index)), ZERO, high) if first == expected[: len(first)] else None


def _entries(
    terms: tuple[Term, ...], index: Term, beside: list[Term]
) -> tuple[Term, Term, Term] | None:
    """Terms that differ in one subscript, which counts up from 0, from 1 or from `k + 1`."""
    *first, _, last = terms
    pairs: set[tuple[Term, Term]] = set()
    body = _general(first[0], last, index, pairs)
    if body is None or len(pairs) != 1:
        return None
    ((low, high),) = pairs
    lows = [_place(term, last, index, high) for term in first]
    if any(_place(term, last, index, high) for term in beside):
        return None
    if low in (ZERO, ONE) and high.head != "neg":
        counts = [Term("number", text=str(int(low.text) + step)) for step in range(len(first))]
        return (body, low, high) if lows == counts else None
    is_next = low.form == "++" and low.args[1] == ONE and low.args[0] != high
    return (body, low, high) if is_next and high.head == "symbol" and len(first) == 1 else None


def _place(term: Term, last: Term, index: Term, high: Term) -> Term | None:
    """The subscript that a term has where the last one has `high`."""
    pairs: set[tuple[Term, Term]] = set()
    is_alike = _general(term, last, index, pairs) is not None and len(pairs) == 1
    return next((low for low, end in pairs if end == high), None) if is_alike else None


def _general(one: Term, other: Term, index: Term, pairs: set[tuple[Term, Term]]) -> Term | None:
    """The two terms with `index` for the subscripts in which they differ, which join `pairs`."""
    if one._replace(args=()) != other._replace(args=()) or len(one.args) != len(other.args):
        return None
    args = []
    for a, b in zip(one.args, other.args, strict=True):
        if a != b and one.head == "symbol":
            pairs.add((a, b))
        part = a if a == b else index if one.head == "symbol" else _general(a, b, index, pairs)
        if part is None:
            return None
        args.append(part)
    return one._replace(args=tuple(args))
