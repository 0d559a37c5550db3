"""Expressions as they stand in a certificate, in JSON.

A string is a rational or a variable. A list is a head and its arguments: `["+", "x", "1/2"]`,
`["pi"]`, `["sum", body, "k", low, high]`. `+` and `*` take any number of arguments.
`["opaque", "f", "x"]` is the value at x of a function f of which nothing is known.
"""

import re
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.terms.quotients import BINDERS, INFINITY, Atom, Generator, Term
from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Constant,
    Expr,
    Number,
    Relation,
    Variable,
)

Formula = Any
_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def is_number(formula: Formula) -> bool:
    return isinstance(formula, str) and formula.lstrip("-")[:1].isdigit()


def read_number(text: str) -> fmpq:
    """Digits only, so that a short text is never a long number."""
    require(_NUMBER.fullmatch(text), "a number is malformed")
    return fmpq(*map(fmpz, text.split("/")))


def from_tree(node: Expr) -> Formula:
    match node:
        case Number():
            return rational_text(node.value)
        case Variable():
            return node.name
        case Constant():
            return [node.name]
        case Apply():
            return [node.head, *map(from_tree, node.args)]
        case Binder(head, body, index, low, high):
            return [head, from_tree(body), index, from_tree(low), from_tree(high)]
    raise Rejected("a range that is a set has no scalar form")


def difference(relation: Relation) -> Formula:
    return ["-", from_tree(relation.left), from_tree(relation.right)]


def to_tree(formula: Formula) -> Expr:
    if is_number(formula):
        value = read_number(formula)
        size: Expr = Number(Fraction(abs(int(value.p))))
        if value.q > 1:
            size = Apply("/", (size, Number(Fraction(int(value.q)))))
        return Apply("neg", (size,)) if value < 0 else size
    if isinstance(formula, str):
        return Variable(formula)
    head, *args = formula
    if head in BINDERS:
        return Binder(head, to_tree(args[0]), args[1], to_tree(args[2]), to_tree(args[3]))
    if head == "rgamma":  # at a pole this is undefined, where rgamma is 0, so it has no enclosure
        return Apply("/", (Number(Fraction(1)), Apply("gamma", (to_tree(args[0]),))))
    if head == "psi" and args[0] == "0":
        return Apply("digamma", (to_tree(args[1]),))
    if head in ("+", "*"):
        return reduce(lambda left, right: Apply(head, (left, right)), map(to_tree, args))
    return Apply(head, tuple(map(to_tree, args))) if args else Constant(head)


@lru_cache(maxsize=5000)
def from_term(term: Term) -> Formula:
    if term == -INFINITY:
        return ["neg", ["oo"]]
    top = _polynomial(term.gens, term.num)
    return top if term.den.is_one() else ["/", top, _polynomial(term.gens, term.den)]


def from_atom(atom: Atom) -> Formula:
    args = [from_term(arg) for arg in atom.args]
    match atom.head:
        case "var":
            return atom.name
        case "root":
            return args[0]
        case "opaque":
            return [atom.head, atom.name, *args]
        case "pow":
            return ["^", *args]
        case "parity":
            return ["^", "-1", *args]
        case "sum" | "prod" | "integral":
            return [atom.head, args[0], atom.name, *args[1:]]
    return [atom.head, *args]


def _polynomial(gens: tuple[Generator, ...], poly: fmpq_mpoly) -> Formula:
    summands = []
    for powers, coefficient in poly.terms():
        factors: list[Formula] = [] if coefficient == 1 else [str(coefficient)]
        for (atom, order), power in zip(gens, powers, strict=True):
            if power:
                base = from_atom(atom)
                factors.append(base if power == order else ["^", base, str(fmpq(power, order))])
        summands.append(_joined("*", factors, "1"))
    return _joined("+", summands, "0")


def _joined(head: str, parts: list[Formula], unit: str) -> Formula:
    return [head, *parts] if len(parts) > 1 else parts[0] if parts else unit
