"""Shannon's measures of information, each written with joint entropies, and mass functions."""

import re
from collections.abc import Collection, Iterator

from lemmacheck.theory.language.latex.terms import ONE, Term, run_of, subterms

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


def laws_of_masses(sides: Collection[Term]) -> Iterator[tuple[Term, str, Term]]:
    """What holds of each `P_X(x)` that is summed over all x: it adds up to 1, and gives H(X)."""
    parts = list(dict.fromkeys(part for side in sides for part in subterms(side)))
    for total in (part for part in parts if part.head == "sum"):
        body, index, among = total.args
        for mass in dict.fromkeys(subterms(body)):
            variable = _distributed(mass) if mass.args[1:] == (index,) else None
            if variable is None or not _is_alphabet(among, variable):
                continue
            yield total._replace(args=(mass, index, among)), "==", ONE
            entropy = Term("call", (_H, variable))
            for logarithm in [part for part in parts if part.head == "log" and entropy in parts][
                :1
            ]:
                surprise = logarithm._replace(args=(mass, *logarithm.args[1:]))
                weighted = Term("factors", (mass, surprise), form="**")
                yield entropy, "==", Term("neg", (total._replace(args=(weighted, index, among)),))


def _distributed(mass: Term) -> Term | None:
    """The X of `P_X(x)`."""
    symbol = mass.args[0] if mass.head == "call" else ONE
    letter, _, label = symbol.text.partition("_")
    below = (Term("symbol", text=label), *symbol.args) if label else symbol.args
    is_single = len(below) == 1 and _is_variable(below[0]) and len(below[0].text) == 1
    return below[0] if letter in ("P", "p") and is_single else None


def _is_alphabet(among: Term, variable: Term) -> bool:
    r"""Whether a sum has no range, or runs over the `\mathcal{X}` of X."""
    alphabet = variable._replace(text=f"{variable.text}_cal")
    return among.head == "members" and among.args in ((), (alphabet,))


def _is_variable(term: Term) -> bool:
    """A capital, but not the P and Q of a cross-entropy."""
    return term.head == "symbol" and term.text[0].isupper() and term.text[0] not in "PQ"
