"""From the TeX of a document's formulas to terms. Each text is worked on once."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache

from lemmacheck.theory.documents.notation.letters import Letters
from lemmacheck.theory.documents.notation.twins import Spelling, idle_bold, renamed, unbolded
from lemmacheck.theory.documents.notation.usage import Usage
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.latex import scopes
from lemmacheck.theory.language.latex.choices import Choices, Question
from lemmacheck.theory.language.latex.items import Row, parse_row
from lemmacheck.theory.language.latex.reader import RowReader
from lemmacheck.theory.language.latex.terms import Term
from lemmacheck.theory.language.latex.tokens import Token, tokenize
from lemmacheck.theory.language.latex.vocabulary import word_set

_JOINING_WORDS = word_set(
    "and or if for all any each every some where when with then otherwise else st is are by since"
)
_CIRCULAR = re.compile(
    r"[248]\s*\\pi\b(?![(\[^'])|\\pi\^\{?2|\\sqrt\{\\pi\b(?![(\[])"
    r"|\\pi\s*(?:r\^\{?[23]|\\Gamma\()"
)  # the number
_GRAM = re.compile(
    r"(?<![A-Za-z\\])((?:\\mathbf\{|\\boldsymbol\{)?[A-Za-z]\}?)(?:_\w|_\{\w+\})?'\s*[A-Z]?\s*\1"
)
_TRANSPOSE = re.compile(r"\\top|\^\{?(?:\\math\w\w\{)?T\}*\s*[A-Za-z]")
_PRIME = re.compile(
    r"(?<![fghF'])(?<!\\phi)(?<!\\psi)(?<!\\ell)(?<![ijkst])'(?!')"
)  # no derivative or index
_ONE_WORD = re.compile(r"[\w-]+|\([A-Za-z]{1,3}\)|[Tt]erm\W?\(?\w{1,3}\)?")
_STARTS_FACTOR = ("LETTER", "ACCENT", "OPEN", "PAIR", "ROOT", "BIG", "FUNCTION")
_BINDS = (r"\sum", r"\prod", "max", "min", "sup", "inf", r"\big", "lim", r"\int", r"\sim")


@lru_cache(maxsize=64)
def operator_of(relation: str) -> str:
    """A relation as `Elaborator.relation` names it. A definition is an equation."""
    tokens = tokenize(relation)
    if len(tokens) != 1:
        return relation
    return {"gets": "==", "": "in"}.get(tokens[0].value, tokens[0].value)


class Parser:
    def __init__(
        self, usage: Usage, special: frozenset[str], texts: list[str], apart: Collection[Spelling]
    ) -> None:
        """`texts` are all the formulas of the document. `apart` are not what their twins are."""
        self._primes, self._idle_bold = _primes_transpose(texts), idle_bold(texts)
        self._apart = apart
        self._usage, self._special = usage, special
        self._written: dict[str, list[Token]] = {}
        self._tokens: dict[str, list[Token]] = {}
        self._rows: dict[str, tuple[Row, list[Question]]] = {}
        self._terms: dict[tuple[str, int, frozenset[str]], tuple[Term, list[Question]]] = {}
        self._free: dict[str, frozenset[str]] = {}

    def tokens(self, text: str) -> list[Token]:
        if text not in self._tokens:
            self._tokens[text] = as_mathematics(self.written(text))
        return self._tokens[text]

    def written(self, text: str) -> list[Token]:
        """The tokens of a text in which words may stand."""
        if text not in self._written:
            spelt = _PRIME.sub(r"^\\top ", text) if self._primes else text
            spelt = unbolded(spelt, self._idle_bold) if self._idle_bold else spelt
            self._written[text] = renamed(tokenize(spelt, worded=True), spelt, self._apart)
        return list(self._written[text])

    def row(self, text: str, choices: Choices) -> Row:
        if choices.answers_yes or text not in self._rows:
            own = choices if choices.answers_yes else Choices()
            row = parse_row(self.tokens(text), own)
            if choices.answers_yes:
                return row
            self._rows[text] = row, list(own.asked)
        row, asked = self._rows[text]
        choices.asked.update(dict.fromkeys(asked))
        return row

    def row_or_nothing(self, text: str) -> Row:
        try:
            return self._rows[text][0] if text in self._rows else self.row(text, Choices())
        except InputError:
            return []

    def reader(
        self, section: int, choices: Choices, outside: frozenset[str] = frozenset(), text: str = ""
    ) -> RowReader:
        special = self._special | {"pi"} if _CIRCULAR.search(text) else self._special
        return RowReader(Letters(self._usage, section, special), choices, outside)

    def term_of_row(self, row: Row, section: int) -> Term:
        return self.reader(section, Choices()).side(row, 0)

    def term(self, text: str, section: int, outside: frozenset[str], choices: Choices) -> Term:
        if choices.answers_yes:
            return self.reader(section, choices, outside, text).side(self.row(text, choices), 0)
        key = (text, section, outside)
        if key not in self._terms:
            own = Choices()
            term = self.reader(section, own, outside, text).side(self.row(text, own), 0)
            self._terms[key] = term, list(own.asked)
        term, asked = self._terms[key]
        choices.asked.update(dict.fromkeys(asked))
        return term

    def likeliest(
        self, text: str, section: int, outside: frozenset[str] = frozenset()
    ) -> Term | None:
        with suppress(InputError):
            return self.term(text, section, outside, Choices())
        return None

    def forget_terms(self) -> None:
        self._terms.clear()

    def outside(self, *sides: str) -> frozenset[str]:
        """The letters that stand free on some side. It matters only where a side binds one."""
        if not any(map(binds, sides)):
            return frozenset()
        for side in sides:
            if side not in self._free:
                bound_by = self.reader(-1, Choices()).bound_by
                self._free[side] = frozenset(
                    scopes.free_letters(self.row_or_nothing(side), bound_by)
                )
        return frozenset().union(*(self._free[side] for side in sides))


def _primes_transpose(texts: Iterable[str]) -> bool:
    """Whether a document writes `X'X`, and has no other sign for a transpose."""
    whole = " $ ".join(texts)
    return len(_GRAM.findall(whole)) > 1 and not _TRANSPOSE.search(whole)


def binds(text: str) -> bool:
    """Whether a formula may have a bound index."""
    return any(sign in text for sign in _BINDS)


def as_mathematics(tokens: list[Token]) -> list[Token]:
    r"""A word in `\text` is a name, and a full stop between factors is a dot."""
    kept: list[Token] = []
    tokens = [token for token in tokens if token.kind != "QUAD"]
    for position, token in enumerate(tokens):
        following = tokens[position + 1].kind if position + 1 < len(tokens) else ""
        if token.kind == "TEXT" and token.value.lower() not in _JOINING_WORDS:
            if len(tokens) == 1 or _ONE_WORD.fullmatch(token.value):
                token = token._replace(kind="WORD", value=re.sub(r"\W", "_", token.value))
        elif (
            token.value == "."
            and kept
            and (
                (token.kind == "STOP" and following in _STARTS_FACTOR)
                or (token.kind == "DIGIT" and kept[-1].kind in ("LETTER", "CLOSE", "RBRACE"))
            )
        ):
            token = token._replace(kind="TIMES", value="stop")
        elif (not kept or kept[-1].kind == "RELATION") and _is_padded(tokens[position:][:2]):
            raise InputError("digits that start with 0 are a string, and not a number")
        hyphenated = kept and "_" in (kept[-1].value[-1:], token.value[:1])
        if hyphenated and {kept[-1].kind, token.kind} <= {"WORD", "LETTER"}:
            before = kept.pop()
            token = before._replace(kind="WORD", value=before.value + token.value)
        kept.append(token)
    return kept


def _is_padded(pair: list[Token]) -> bool:
    digits = "".join(token.value for token in pair if token.kind == "DIGIT")
    return bool(re.fullmatch(r"0\d", digits))
