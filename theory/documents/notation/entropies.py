"""Shannon's measures of information, each written with joint entropies."""

import re
from collections.abc import Collection

from lemmacheck.theory.language.latex.terms import Term, run_of

_H = Term("symbol", text="H")
_FORMS = {"H": re.compile(r",*(\|,*)?"), "I": re.compile(r",*[;:],*(\|,*)?")}


def unmultiplied(call: Term) -> Term:
    """In `H(XY)` and in `P_{XY}(xy)` nothing is multiplied."""
    symbol, *arguments = call.args
    if symbol.text in _FORMS:
        joints = (_joint(each.args) if is_listing(each) else each for each in arguments)
        return call._replace(args=(symbol, *joints))
    letters = _side_by_side(arguments[0]) if len(arguments) == 1 else ()
    if symbol.text in ("P", "p") and len(letters) == len(symbol.args) > 1:
        return Term("call", (symbol, *letters), form="," * (len(letters) - 1))
    return call


def is_listing(term: Term) -> bool:
    """Whether a term is capitals side by side."""
    letters = _side_by_side(term)
    return bool(letters) and all(letter.text[0].isupper() for letter in letters)


def _side_by_side(term: Term) -> tuple[Term, ...]:
    is_run = term.head == "factors" and set(term.form) == {"*"}
    return term.args if is_run and all(part.head == "symbol" for part in term.args) else ()


def _joint(variables: Collection[Term]) -> Term:
    """Their order does not matter."""
    listed = tuple(sorted(variables))
    return Term("apply", listed, "joint") if listed[1:] else listed[0]


def by_joint_entropies(call: Term) -> Term | None:
    """`H(X, Y)`, `H(X | Y)`, `I(X; Y)` or `I(X; Y | Z)`, if its arguments are random variables."""
    symbol, *arguments = call.args
    form = _FORMS.get(symbol.text) if not symbol.args else None
    if not (form and call.form and form.fullmatch(call.form)):
        return None
    groups: list[set[Term]] = [set()]
    for argument, mark in zip(arguments, f"{call.form},", strict=True):
        groups[-1].update(argument.args if argument.text == "joint" else [argument])
        groups += [set()] * (mark != ",")
    if not all(map(_is_variable, set().union(*groups))):
        return None
    given = groups.pop() if "|" in call.form else set()
    if symbol == _H:
        signed = [("+", groups[0] | given), ("-", given)]
    else:
        one, other = (group | given for group in groups)
        signed = [("+", one), ("+", other), ("-", one | other), ("-", given)]
    run = [(sign, Term("call", (_H, _joint(each)))) for sign, each in signed if each]
    return run_of("terms", run)


def _is_variable(term: Term) -> bool:
    """A capital, but not the P and Q of a cross-entropy."""
    return term.head == "symbol" and term.text[0].isupper() and term.text[0] not in "PQ"
