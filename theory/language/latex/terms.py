"""A formula as it is bracketed, before anything has a sort."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Term(NamedTuple):
    """The heads, with their arguments:

    - `number`, `constant`: none, and `text` spells it.
    - `symbol`: its indices. `text` is its name, and `form` says how the indices are written.
    - `call`: a symbol, then the arguments, which `form` separates. `grad`: a call.
    - `terms`, `factors`: a run, with one operator for each in `form`. A `.` is a written dot,
      and a `:` is a full stop that was typed for one.
    - `neg`, `/`, `^`, `transpose`, `dot`, `trace`, `det`, `O`, and the functions of the tree.
    - `norm`: its content, and perhaps its subscript, which `text` spells.
    - BINDERS: the body, the symbol that is bound, and a range. A range is `range` (integers),
      `interval`, or `members` of a term, with the condition that describes them if there is one.
    - `E`, `Var`, `P`: the body, a `law` with the subscript in it, then what is given.
    - `indicator`: an event. Events are `relation` (with `text`), `and`, `or` and `holds`.
    - `apply`: an operation of which we know only that it is a function of its arguments.
    - `opaque`: something not understood, spelt by `text`, with the symbols that occur in it.
      `form` lists the letters that are bound inside it.
    """

    head: str
    args: tuple[Term, ...] = ()
    text: str = ""
    form: str = ""


BINDERS = ("sum", "prod", "integral", "sup", "inf", "max over", "min over")
EVENTS = ("relation", "and", "or", "holds")
ZERO, ONE = Term("number", text="0"), Term("number", text="1")
INFINITY, EULER = Term("constant", text="oo"), Term("constant", text="e")


def run_of(head: str, run: list[tuple[str, Term]]) -> Term:
    """`terms` or `factors`, unless there is only one and nothing is done to it."""
    if len(run) == 1 and run[0][0] in "+*":
        return run[0][1]
    return Term(head, tuple(term for _, term in run), form="".join(sign for sign, _ in run))


def subterms(term: Term) -> Iterator[Term]:
    stack = [term]
    while stack:
        top = stack.pop()
        yield top
        if top.args:
            stack += top.args[::-1]


def spelt(term: Term) -> str:
    """A term on one line. Different terms are spelt differently."""
    if term.head == "opaque" or not term.args:
        return term.text
    name = term.text if term.head in ("symbol", "apply") else f"{term.head} {term.text}".strip()
    return f"{name}{term.form}({', '.join(map(spelt, term.args))})"
