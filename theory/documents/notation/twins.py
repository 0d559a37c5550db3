r"""Spellings that print a little differently: `\bar x` and `\overline x`, `\mathbf x` and `\bm x`.

Most authors mix them freely, and some give them two meanings. A spelling can have a meaning of its
own only if the text introduces it, or sets it beside its twin.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from lemmacheck.theory.documents.notation.passages import Passages
from lemmacheck.theory.language.latex.tokens import Token

Spelling = tuple[str, str]  # a command, and the letter under it
_TWINS = {"overline": "bar", "widehat": "hat", "widetilde": "tilde", "boldsymbol": "mathbf"}
_SPELLING = re.compile(
    rf"\\({'|'.join([*_TWINS, *_TWINS.values()])})\{{(?=(?:\\\w+\{{)*(\\[A-Za-z]+|[A-Za-z]))"
)
_BOLD_GREEK = re.compile(r"\\mathbf\{(\\[a-z]+)\}(?=_)")
_ONE_NAME = re.compile(r"(\\\w+\{)+\\?[A-Za-z]+\}+([_^](\w|\{[^{}]*\})|')*(\([^()]*\))?")
_INTRODUCING = ("=", ":=", r"\in", r"\sim", r"\gets")


def told_apart(passages: Passages) -> set[Spelling]:
    """The spellings that may mean something else than their twins."""
    introduced: set[Spelling] = set()
    apart: set[Spelling] = set()
    for formula, _ in passages.formulas:
        apart.update(_with_twins(set(_SPELLING.findall(formula.tex.text))))
        heads = [link.left for link in formula.links[:1] if link.relation in _INTRODUCING]
        for tex in heads if formula.links else [formula.tex]:
            introduced.update(_SPELLING.findall(tex.text)[:2] * bool(_ONE_NAME.fullmatch(tex.text)))
    return apart.union(_with_twins(introduced))


def idle_bold(texts: Iterable[str]) -> frozenset[str]:
    r"""The Greek sequences that stand both plain and in `\mathbf`, which leaves them plain."""
    whole = " $ ".join(texts)
    return frozenset(letter for letter in _BOLD_GREEK.findall(whole) if f"{letter}_" in whole)


def unbolded(text: str, letters: Collection[str]) -> str:
    return _BOLD_GREEK.sub(lambda found: found[1] if found[1] in letters else found[0], text)


def _with_twins(seen: Collection[Spelling]) -> Iterator[Spelling]:
    return (each for each in seen if (_TWINS.get(each[0]), each[1]) in seen)


def renamed(tokens: list[Token], text: str, apart: Collection[Spelling]) -> list[Token]:
    """The tokens of a text, with a mark on the names of the spellings that are told apart."""
    found = [each for each in _SPELLING.finditer(text) if each.groups() in apart] if apart else []
    accents = {each.start() for each in found}
    letters = {each.start(2) for each in found if each[1] == "boldsymbol"}
    return [
        token._replace(value=f"{token.value}_{'wide' if token.kind == 'ACCENT' else 'italic'}")
        if token.start in (accents if token.kind == "ACCENT" else letters)
        and token.kind in ("ACCENT", "LETTER")
        else token
        for token in tokens
    ]
