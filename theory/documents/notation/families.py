"""Which occurrences of letters are the same thing."""

from functools import lru_cache
from typing import NamedTuple

from lemmacheck.theory.language.latex.terms import Term, spelt
from lemmacheck.theory.language.latex.vocabulary import word_set

# Scalars by custom: step sizes, rates and tolerances.
PARAMETERS = word_set(
    "alpha beta gamma delta epsilon varepsilon eta kappa lambda mu nu rho sigma tau c"
)


class Family(NamedTuple):
    """A symbol with any values of its indices, or a function, or something opaque."""

    kind: str  # symbol, call, grad, opaque, apply; or argument and member, which stand for many
    text: str
    form: str = ""

    @property
    def letter(self) -> str:
        return self.text.partition("_")[0]

    @property
    def is_capital(self) -> bool:
        is_letter = len(self.letter) == 1 or self.letter in _CAPITAL_GREEK
        return self.kind in ("symbol", "call") and is_letter and self.text[0].isupper()

    @property
    def marks(self) -> list[str]:
        return self.text.split("_")[1:]


_CAPITAL_GREEK = word_set("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
NAMED = ("symbol", "call", "grad", "opaque", "apply")


@lru_cache(maxsize=8192)
def family_of(term: Term) -> Family:
    """The family of a term whose head is NAMED. `x_0` is one of its own here."""
    if term.head == "symbol":
        if term.args and all(index.head == "number" for index in term.args):
            numerals = "_".join(index.text.replace(".", "_") for index in term.args)
            return Family("symbol", f"{term.text}_{numerals}", f"={term.form}")
        return Family("symbol", term.text, term.form)
    if term.head == "call":
        return function_of(term.args[0])
    if term.head == "grad":
        inner = family_of(term.args[0])
        return Family("grad", inner.text, f"{inner.kind} {inner.form} {term.text}")
    if term.head == "apply":
        return Family("apply", term.text, term.form + spelt(term.args[0]))
    return Family("opaque", term.text)


def function_of(symbol: Term) -> Family:
    """The family of the calls of a symbol."""
    return Family("call", symbol.text, symbol.form.replace("S", ""))


def inner_name(product: Term) -> str:
    """The subscript of an inner product, if it may name a space: one capital, or a 2."""
    below = product.args[1:]
    name = below[0].text if len(below) == 1 and not below[0].args else "" if below else product.form
    return name if name[:1].isupper() or name == "2" else ""


def general(term: Term) -> Family:
    """The family that `x_0` would share with `x_t`."""
    return Family("symbol", term.text, term.form) if term.head == "symbol" else family_of(term)
