"""Conventions that a document states in words, anywhere in it."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from lemmacheck.theory.documents.notation.passages import Passages
from lemmacheck.theory.language.tree import Expr, Number

_LOGARITHM = re.compile(r"logarithm|\blogs\b|\$\\log\b[^$]{0,24}\$", re.IGNORECASE)
_BASE = re.compile(
    r"\bbase[ -](?:of |is )?\$?(\d+|two|ten|[a-df-z]\$)|\b(binary|decimal) log", re.I
)
_IS_LOG_TO = re.compile(
    r"\$\\log\s*(?:\(?[a-z]\)?\s*)?(?:\$[^$]{0,30}\$|:?=|\\equiv)\s*\\log\s*_\s*\{?(\d+)"
)
_NATURAL = re.compile(r"\bnatural\b|\bbase[ -]\$?e\b", re.IGNORECASE)
_NUMBERS = {"two": "2", "binary": "2", "ten": "10", "decimal": "10"}
_BARE_NORM = (
    r"\$(?:\\\||\\lVert|\|\|)\s*\{?(?:\\,)?\s*\\cdot\s*(?:\\,)?\}?\s*(?:\\\||\\rVert|\|\|)\s*\$"
)
_NAMES_THE_NORM = re.compile(_BARE_NORM)
_EUCLIDEAN = re.compile(
    r"Euclidean|Hilbert|inner product|\\ell\s*[_^]\{?2|\b2\$?-norm|spectral|operator|Frobenius"
)
_GENERAL_NORM = re.compile(
    r"\b(?:arbitrary|general|generic) norm|\bdual norm|\bBanach space|\bnormed (?:\w+ )?space"
    r"|\b(?:with respect to|w\.r\.t\.?) (?:a|some|any) norm",
)
_CONSTANTS_CHANGE = re.compile(
    r"constants?\b.*\b(?:chang|vary|varies|differ).*"
    r"(?:line to line|place to place|line by line|occurrence|appearance|between lines|one line to)"
    r"|constants?\b.*\b(?:not (?:necessarily )?(?:be )?the same) (?:at|in|on) (?:each|every)",
    re.IGNORECASE,
)
_LONE_LETTER = re.compile(r"(?<=[$,])\s*\\?([A-Za-z]+)(?:_\{?\w\}?|')?\s*(?=[$,>])")
_SPECIAL = {
    "Gamma": re.compile(r"gamma\$?[ -]function", re.I),
    "B": re.compile(r"beta function", re.I),
}
_LONGEST_SENTENCE = 1000


@dataclass
class Conventions:
    log_bases: set[Expr | None] = field(default_factory=set)  # None is a base that is a letter
    general_norm: set[int] = field(default_factory=set)  # the sections that speak of one
    euclidean: bool = False  # whether the text says that the bare norm is the usual one
    changing: set[str] = field(default_factory=set)  # constants that change from line to line
    special: set[str] = field(default_factory=set)  # letters that name special functions

    def has_general_norm(self, section: int) -> bool:
        return section in self.general_norm or (bool(self.general_norm) and not self.euclidean)


def conventions_of(passages: Passages) -> Conventions:
    found = Conventions()
    for sentence in passages.sentences:
        text = passages.spelt_out(sentence)[:_LONGEST_SENTENCE]
        if "log" in text or "Log" in text:
            found.log_bases |= _log_bases(text)
        if "norm" in text or "Banach" in text:
            named, usual = _NAMES_THE_NORM.search(text), _EUCLIDEAN.search(text)
            found.euclidean |= bool(named and usual)
            if not usual and (named or _GENERAL_NORM.search(text)):
                found.general_norm.add(sentence.place.section)
        if "onstant" in text and _CONSTANTS_CHANGE.search(text):
            found.changing |= set(_LONE_LETTER.findall(text)) & set("CcKMAB") or {"C", "c"}
        if "unction" in text:
            found.special |= {name for name, words in _SPECIAL.items() if words.search(text)}
    return found


def _log_bases(text: str) -> set[Expr | None]:
    """What a sentence says `\\log` is to, if not to e."""
    if said := _IS_LOG_TO.search(text):
        return {Number(Fraction(said[1][:9]))}
    base = _BASE.search(text)
    if not base or not _LOGARITHM.search(text) or (_NATURAL.search(text) and r"\ln" not in text):
        return set()
    if r"\log_" in text and not re.search(r"\\log\b(?!\s*_)", text):
        return set()
    word = (base[1] or base[2]).lower()
    word = _NUMBERS.get(word, word)
    return {
        Number(Fraction(word[:9]))
        if word.isdigit() and word.strip("0") not in ("",) and word != "1"
        else None
    }
