"""Conventions that a document states in words, anywhere in it."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from lemmacheck.theory.documents.notation.passages import Passages, Place
from lemmacheck.theory.documents.tree import Display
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
    r"(?<!non-)(?<!not necessarily )(?<!not )Euclidean|Hilbert|inner product"
    r"|\b(?:ell|[lL])\}?\s*[_^]\{?2"
    r"|\b(?:2\$?|two)-norm|spectral|operator|Frobenius|standard|usual|(?:\||Vert)\s*_\{?2"
)
_GENERAL_NORM = re.compile(
    r"\b(?:arbitrary|general|generic|non-Euclidean) norm|\bdual norm|\bBanach space"
    r"|\bnormed (?:\w+ )?space|\b(?:with respect to|w\.r\.t\.?) (?:a|some|any) norm"
    r"|\bnorms? (?:is|are) (?:arbitrary|not necessarily)"
)
_SETS_THE_SCENE = re.compile(
    r"\b(?:let|throughout|assume|suppose|consider|we work|all norms)\b", re.I
)
_DUAL_NORM = re.compile(r"(?:\\\||Vert)\s*_\{?(?:\*|\\star|\\ast)")
_CONSTANTS_CHANGE = re.compile(
    r"constants?\b.*\b(?:(?:may|can|might|allowed to) (?:\w+ )?(?:change|vary|differ|be different)"
    r"|(?:chang|vary|varies|differ).*(?:line to line|place to place|line by line|occurrence)"
    r"|not (?:necessarily )?(?:be )?the same (?:at|in|on) (?:each|every))"
    r"|\bgeneric (?:\w+ )?constant",
    re.IGNORECASE,
)
_LONE_LETTER = re.compile(r"(?<=[$,])\s*\\?([A-Za-z]+)(?:_\{?\w\}?|')?\s*(?=[$,>])")
_SPECIAL = {
    "Gamma": re.compile(r"gamma\$?[ -]function", re.I),
    "B": re.compile(r"beta function", re.I),
    "entropy": re.compile(r"joint entropy|conditional entropy|mutual information", re.I),
    "rounding": re.compile(r"\$(?:\[|\\\{)[^$,]{1,9}\$.*\b(?:integer|integral|fractional) part"),
    "information": re.compile(r"\$I\$ (?:be|is|denotes?) the (?:\w+ ){0,2}information"),
    "named means": re.compile(  # such as `E_n` and `E_i`, which are then not conditional
        r"\$\\mathbb\{E\}_\{?[a-z]\}?(?:\[\\cdot\])?\$ (?:be|is|denotes?|for) the "
        r"(?:empirical|sample|(?:mean|expectation) (?:in|under|when) (?!.*\bcondition))"
    ),
    "matrix norm": re.compile(
        rf"^(?!.*(?:Euclid|vector)).*{_BARE_NORM}.* (?:spectral|operator norm|singular value)"
    ),
    "floored log": re.compile(
        r"\$\\log\s*\(?[a-z]\)?\s*(?:\$ (?:for|to (?:mean|denote)|means) \$|:=)"
        r"[^$]*\\(?:max|vee)"
    ),
}
_CONDITIONING = re.compile(
    r"[Cc]ondition(?:ed|ing|al|ally) on|conditional expectation"
    r"|expectations? (?:\S+ ){0,4}(?:with respect to|w\.r\.t\.?|over|given) "
)
_OTHER_NORM = (
    r"(?:\b(?:sup|supremum|max|maximum|uniform|nuclear|trace|total variation)"
    r"|\$(?:\\ell|L)\s*[_^]\{?(?:1|p|\\infty)\}?\$)[ -]norm"
)
_IN_OTHER_NORM = re.compile(
    rf"\b(?:equip|endow|[Aa]ll norms|[Nn]orms are)\w*\b.*{_OTHER_NORM}"
    r"|\\in\s*(?:L|\\ell)\s*[_^]\{?(?:1|p|\\infty)(?!\w)"
    r"|\$\\\|\s*\w\s*\\\|\s*:?=\s*\\(?:max|sup|sum|int)_\{?[a-z](?!\s*[:\\]\s*(?:\\?\||neq?))"
)
# The usual settings, each with the words by which a text leaves it.
_DEPARTURES = {
    "constraints": re.compile(
        r"\bsubject to \$|\bminimi[sz]e \$[^$]+\$ over (?!\$\\mathbb)"
        r"|\bminimi[sz]es? it over (?:the|a) "
    ),
    "objective": re.compile(
        r"\bmaximi[sz]e \$|\bminimi[sz]e \$[^$]*\)\s*\+|\\min_\{[^{}]*\\in\s*(?!\\mathbb|\s)"
        r"|\b(?:composite|regulari[sz]ed|constrained) (?:\w+ )?(?:problem|objective)"
    ),
    "projections": re.compile(
        r"\b(?:Bregman|KL|entropic|weighted|oblique) projection|\bnon-?convex set"
        r"|\bset of (?:\S+ ?)?(?:sparse|low.rank)|\bonto the (?:unit )?(?:sphere|manifold)"
    ),
    "subgradients": re.compile(
        r"Clarke|(?:limiting|chet) sub|super(?:gradient|differential)|weakly.convex"
        r"|\$ (?:be|is) (?:concave|non-?convex)"
    ),
    "gradients": re.compile(r"Riemannian (?:\w+ )?gradient"),
    "samples": re.compile(
        r"\$ (?:is|be|forms?) a Markov chain|Markov(?:ian)? (?:noise|sampl|data)"
        r"|without.replacement|reshuffl"
    ),
}
_PROBLEM = re.compile(
    r"(?:\\min|min\w*\})_(?:\w|\{\\?\w+(?:\\in ?(?P<set>.{1,30}?))?\})\W{0,4}\\?\w+\("
)
_LONGEST_SENTENCE = 1000


@dataclass
class Conventions:
    log_bases: set[Expr | None] = field(default_factory=set)  # None is a base that is a letter
    general_norm: set[int] = field(default_factory=set)  # the sections that speak of one
    norm_is_set: bool = False  # whether that is the setting, and no passing remark
    euclidean: bool = False  # whether the text says that the bare norm is the usual one
    changing: set[str] = field(default_factory=set)  # constants that change from line to line
    conditioning: set[Place] = field(default_factory=set)  # where means are said to be conditional
    special: set[str] = field(default_factory=set)  # the special functions that the text names
    departures: dict[int, set[str]] = field(default_factory=dict)  # by section

    def has_general_norm(self, section: int) -> bool:
        return section in self.general_norm or (self.norm_is_set and not self.euclidean)


def conventions_of(passages: Passages) -> Conventions:
    found = Conventions()
    for sentence in passages.sentences:
        text = passages.spelt_out(sentence)[:_LONGEST_SENTENCE]
        if re.search(r"\bmeasured? (?:\w+ )?in bits\b", text):
            found.log_bases.add(_base("2"))
        elif "log" in text or "Log" in text:
            found.log_bases |= _log_bases(text)
        if "norm" in text or "Banach" in text:
            named, usual = _NAMES_THE_NORM.search(text), _EUCLIDEAN.search(text)
            found.euclidean |= bool(named and usual)
            if not usual and (named or _GENERAL_NORM.search(text)):
                found.general_norm.add(sentence.place.section)
                found.norm_is_set |= bool(named or _SETS_THE_SCENE.search(text))
        if _IN_OTHER_NORM.search(text):
            found.general_norm.add(sentence.place.section)
        left = {name for name, words in _DEPARTURES.items() if words.search(text)}
        found.departures.setdefault(sentence.place.section, set()).update(left)
        if "onstant" in text and _CONSTANTS_CHANGE.search(text):
            found.changing |= set(_LONE_LETTER.findall(text)) & set("CcKMAB") or {"C", "c"}
        if _CONDITIONING.search(text):
            found.conditioning.add(sentence.place)
        found.special |= {name for name, words in _SPECIAL.items() if words.search(text)}
    if _is_constrained(passages):
        for left in found.departures.values():
            left.add("constraints")
    if found.general_norm and not found.norm_is_set:
        texts = (formula.tex.text for formula, _ in passages.formulas)
        found.norm_is_set = any(map(_DUAL_NORM.search, texts))
    return found


def _is_constrained(passages: Passages) -> bool:
    """Whether a document displays problems, and each of them is over less than the whole space."""
    displays = (formula for formula, _ in passages.formulas if isinstance(formula, Display))
    sets = [found["set"] for one in displays if (found := _PROBLEM.match(one.tex.text))]
    is_denied = any("nconstrained" in sentence.text for sentence in passages.sentences)
    return bool(sets) and not is_denied and all(x and r"\mathbb{R}" not in x for x in sets)


def _log_bases(text: str) -> set[Expr | None]:
    """What a sentence says `\\log` is to, if not to e."""
    if _NATURAL.search(text) and r"\ln" not in text:
        return set()
    if said := _IS_LOG_TO.search(text):
        return {_base(said[1])}
    base = _BASE.search(text)
    is_written_out = r"\log_" in text and not re.search(r"\\log\b(?!\s*_)", text)
    if not base or not _LOGARITHM.search(text) or is_written_out:
        return set()
    return {_base((base[1] or base[2]).lower())}


def _base(word: str) -> Expr | None:
    digits = _NUMBERS.get(word, word)
    is_base = re.fullmatch("[0-9]{1,9}", digits) and int(digits) > 1
    return Number(Fraction(digits)) if is_base else None
