"""From the TeX of a document's formulas to terms. Each text is worked on once."""

from contextlib import suppress
from functools import lru_cache

from lemmacheck.theory.documents.notation.letters import Letters
from lemmacheck.theory.documents.notation.usage import Usage
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.latex import scopes
from lemmacheck.theory.language.latex.choices import Choices, Question
from lemmacheck.theory.language.latex.items import Row, parse_row
from lemmacheck.theory.language.latex.reader import Reader
from lemmacheck.theory.language.latex.terms import Term
from lemmacheck.theory.language.latex.tokens import Token, tokenize
from lemmacheck.theory.language.latex.vocabulary import word_set

_JOINING_WORDS = word_set(
    "and or if for all any each every some where when with then otherwise else st is are by since"
)
_BINDS = (r"\sum", r"\prod", "max", "min", "sup", "inf", r"\big", "lim")


@lru_cache(maxsize=64)
def operator_of(relation: str) -> str:
    """A relation as `Elaborator.relation` names it. A definition is an equation."""
    tokens = tokenize(relation)
    if len(tokens) != 1:
        return relation
    return {"gets": "==", "": "in"}.get(tokens[0].value, tokens[0].value)


class Parser:
    def __init__(self, usage: Usage, special: frozenset[str]) -> None:
        self._usage, self._special = usage, special
        self._tokens: dict[str, list[Token]] = {}
        self._rows: dict[str, tuple[Row, list[Question]]] = {}
        self._terms: dict[tuple[str, int, frozenset[str]], tuple[Term, list[Question]]] = {}
        self._free: dict[str, frozenset[str]] = {}

    def tokens(self, text: str) -> list[Token]:
        if text not in self._tokens:
            self._tokens[text] = as_mathematics(tokenize(text))
        return self._tokens[text]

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
            return self.row(text, Choices())
        except InputError:
            return []

    def reader(
        self, section: int, choices: Choices, outside: frozenset[str] = frozenset()
    ) -> Reader:
        return Reader(Letters(self._usage, section, self._special), choices, outside)

    def term_of_row(self, row: Row, section: int) -> Term:
        return self.reader(section, Choices()).side(row, 0)

    def term(self, text: str, section: int, outside: frozenset[str], choices: Choices) -> Term:
        if choices.answers_yes:
            return self.reader(section, choices, outside).side(self.row(text, choices), 0)
        key = (text, section, outside)
        if key not in self._terms:
            own = Choices()
            term = self.reader(section, own, outside).side(self.row(text, own), 0)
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
        if not any(sign in side for side in sides for sign in _BINDS):
            return frozenset()
        for side in sides:
            if side not in self._free:
                bound_by = self.reader(-1, Choices()).bound_by
                self._free[side] = frozenset(
                    scopes.free_letters(self.row_or_nothing(side), bound_by)
                )
        return frozenset().union(*(self._free[side] for side in sides))


def as_mathematics(tokens: list[Token]) -> list[Token]:
    r"""One word in `\text` is a name, and wide spaces part nothing."""
    kept = []
    for token in tokens:
        is_word = token.kind == "TEXT" and token.value.replace("-", "").isidentifier()
        if is_word and token.value.lower() not in _JOINING_WORDS:
            token = token._replace(kind="WORD", value=token.value.replace("-", "_"))
        if token.kind not in ("QUAD", "LABEL"):
            kept.append(token)
    return kept
