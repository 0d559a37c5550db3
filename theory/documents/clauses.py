r"""A row of a formula cut into clauses: at punctuation, at words, and at wide spaces.

a &\le b, \quad \text{for all } x > 0    && \text{(by convexity)}
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmacheck.theory.documents.normal_form import is_relation
from lemmacheck.theory.documents.symbols import Symbol, outermost
from lemmacheck.theory.documents.vocabulary import ARGUMENTS, LOGIC, OPERATORS

Unit = list[Symbol]  # one symbol, or a bracket with all that it holds

QUANTIFIERS = ("\\forall", "\\exists")
SPACING = ("&", "\\quad", "\\,", " ")
_CONDITIONS = (
    r"for|if|when(ever)?|provided|unless|otherwise|else|with|w\.\s?[ph]|a\.\s?[se]\b|almost|on|as"
    r"|under|uniformly|in|s\.\s?t\b|such|subject|given|assuming|whp|at|over|i\.\s?o\b|where|since"
)
CONDITION = re.compile(rf"[\s(\[,;]*(?!as (desired|claimed|required)|since)({_CONDITIONS})\b", re.I)
REMARK = re.compile(
    r"[\s(\[,;]*(by|since|because|using|use|from|due|via|see|cf|as (desired|claimed|required))\b",
    re.I,
)
CONNECTIVE = re.compile(
    r"[\s,;]*(and|or|so|then|thus|hence|therefore|i\.\s?e|which|implies|but|while|whereas|is|are"
    r"|holds?|iff|let|we|that)\b",
    re.I,
)


@dataclass
class Clause:
    separator: str  # what stands before it: some of `,;.&`, and `_` for a wide space
    units: list[Unit] = field(default_factory=list)
    starts_row: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return [each for unit in self.units for each in unit]

    @property
    def solid(self) -> list[Unit]:
        return [unit for unit in self.units if head(unit) not in SPACING]

    @property
    def relations(self) -> list[str]:
        return [head(unit) for unit in self.units if compares(unit)]


def head(unit: Unit) -> str:
    return unit[0].text


def compares(unit: Unit) -> bool:
    return is_relation(head(unit)) and head(unit) not in LOGIC


def joins(unit: Unit) -> bool:
    return head(unit) in OPERATORS or compares(unit)


def _is_phrase(units: list[Unit], index: int, after_operand: bool) -> bool:
    r"""Whether a `\text` is prose. `\text{KL}(p, q)` and `a + \text{error term}` are names."""
    said = units[index][0].words
    following = head(units[index + 1]) if index + 1 < len(units) else ""
    if said is None or following in ("^", "_"):
        return False
    before = next((u for u in reversed(units[max(index - 4, 0) : index]) if head(u) != "\\,"), None)
    if before and joins(before):
        return False
    if CONDITION.match(said) or REMARK.match(said) or CONNECTIVE.match(said):
        return True
    spaced = said[0] == " " or len(said.split()) > 2 or said[0] in "([" or said.endswith(": ")
    return (spaced and after_operand and following != "(") or said.strip().endswith(":")


def names_a_side(solid: list[Unit]) -> bool:
    r"""Whether a formula opens as `\text{(I)} \le` does."""
    said = solid[0][0].words if len(solid) > 1 and joins(solid[1]) else None
    return bool(
        said
        and re.fullmatch(r"\s*([Tt]erm\W?)?\(?\w{1,3}\)?\s*", said)
        and not (CONDITION.match(said) or CONNECTIVE.match(said))
    )


def clauses_of(units: list[Unit], compared: bool) -> list[Clause]:
    """`compared` says whether the chain that this row may go on with has a relation."""
    clauses, last = [Clause("", starts_row=True)], None
    solid = [index for index, unit in enumerate(units) if head(unit) not in SPACING]
    following, relations = dict(zip([-1, *solid], solid, strict=False)), 0
    remaining, position, quantified = sum(map(compares, units)), -1, False
    subject = solid[0] if not compared and names_a_side([units[i] for i in solid[:2]]) else None
    compared = compared and bool(solid) and joins(units[solid[0]])
    for index, unit in enumerate(units):
        text, operand = head(unit), last is not None and not joins(last)
        cut = ""
        if text in (",", ";") or (text == ":" and quantified) or _is_stop(units, index):
            cut = text
        elif text in ("&", "\\quad") and last is None:
            clauses[-1].separator += "&" if text == "&" else "_"
            continue
        elif text in ("&", "\\quad") and operand and position in following:
            after = units[following[position]]
            negates = head(after) == "-" and text == "&" and compared and remaining > 0
            if (not joins(after) or negates) and (compared or relations or text == "\\quad"):
                cut = "&" if text == "&" else "_"
        elif text == "\\," and quantified and operand and remaining and position in following:
            named = relations or is_letter(sides(clauses[-1])[0])
            cut = "_" if named and not joins(units[following[position]]) else ""
        elif text == "\\," and operand and (compared or relations) and position in following:
            is_last = all(
                head(u) in (*SPACING, ",", ".") for u in units[following[position] + 1 :][:3]
            )
            before = units[max(position - 1, 0) : position + 1]
            cut = "_" if is_last and _is_aside(before, units[following[position]]) else ""
        if text not in SPACING:
            position = index
        if cut:
            if clauses[-1].solid:
                clauses.append(Clause(""))
            clauses[-1].separator += cut
            last, compared, relations = None, False, 0
            quantified = quantified and cut == ","
            continue
        is_phrase = index != subject and _is_phrase(units, index, operand)
        opens = text in LOGIC or text in QUANTIFIERS or is_phrase
        resumes = compares(unit) and last is None and _ends_with_remark(clauses[-1])
        if (opens or resumes) and clauses[-1].solid:
            clauses.append(Clause(""))
            compared, relations = False, 0
        quantified = quantified or text in QUANTIFIERS
        clauses[-1].units.append(unit)
        if text not in SPACING:
            last = None if opens else unit
            relations, remaining = relations + compares(unit), remaining - compares(unit)
    return _with_lists([clause for clause in clauses if clause.solid])


def _is_aside(before: list[Unit], bracket: Unit) -> bool:
    r"""The bracket of `2 \, (i \ne 1)` holds a condition, and that of `\Pr \, (X > 1)` an event."""
    is_fraction = list(map(head, before)) == ["{", "{"]
    is_value = is_fraction or bool(re.fullmatch("[(0-9a-oq-z]", head(before[-1])))
    return is_value and head(bracket) == "(" and any(map(compares, outermost(bracket[1:-1])))


def _ends_with_remark(clause: Clause) -> bool:
    return bool(clause.solid) and (clause.solid[-1][0].words or "").rstrip().endswith(")")


def opens_with_words(clause: Clause) -> bool:
    units = clause.solid
    said = units[0][0].words
    if said is None:
        return False
    apart = bool(clause.separator.strip(",")) and not clause.relations
    several = said.endswith(" ") and " " in said.strip()
    return _is_phrase(units, 0, True) or (apart and not clause.starts_row) or several


def _is_stop(units: list[Unit], index: int) -> bool:
    """A point with a symbol right after it is a decimal point, or stands for a product."""
    if head(units[index]) != ".":
        return False
    if index + 1 == len(units):
        return index == 0 or head(units[index - 1]) != "."
    after = units[index + 1]
    return head(after) in (*SPACING, *QUANTIFIERS, *LOGIC) or after[0].words is not None


def _with_lists(clauses: list[Clause]) -> list[Clause]:
    """Commas stay inside a side in `a, b > 0`, `t = 1, \\dots, T` and `0 < p, q < 1`."""
    joined: list[Clause] = []
    for index, clause in enumerate(clauses):
        before = joined[-1] if joined else None
        if (
            before
            and clause.separator == ","
            and _goes_on(before, clause, clauses[index + 1 :][:9])
        ):
            before.units += [[Symbol(",", ",", clause.units[0][0].at)], *clause.units]
        else:
            joined.append(clause)
    return joined


def _goes_on(before: Clause, clause: Clause, later: list[Clause]) -> bool:
    first = clause.solid[0]
    if head(first) in (*LOGIC, *QUANTIFIERS) or opens_with_words(clause) or joins(first):
        return head(first) == "-" and not clause.relations
    if not any(map(compares, before.units[-200:])):
        quantified = head(before.units[0]) in QUANTIFIERS or before.units[0][0].words is not None
        return not quantified or is_short(sides(clause)[0])
    if clause.relations:
        left, right = sides(before), sides(clause)
        bounds = len(left) == len(right) == 2 and {*before.relations, *clause.relations} <= _BELOW
        return bounds and is_number(left[0]) and is_letter(left[1]) and is_letter(right[0])
    listed = head(before.units[-1]) in ("\\dots", ".") or head(first) in ("\\dots", ".")
    for other in later if not (listed or is_number(clause.solid)) else ():
        if other.separator != "," or other.relations:
            return other.separator != ","
    return head(first) != "(" or listed


_BELOW = {"<", "\\le"}


def sides(clause: Clause) -> list[list[Unit]]:
    found: list[list[Unit]] = [[]]
    for unit in clause.solid:
        if compares(unit):
            found.append([])
        elif found[-1] or not (head(unit) in QUANTIFIERS or unit[0].words is not None):
            found[-1].append(unit)
    return found


def is_number(side: list[Unit]) -> bool:
    allowed = ("\\frac", "\\pi", "\\infty", "\\sqrt")
    return all(not s.text[-1].isalpha() or s.text in allowed for unit in side for s in unit)


def is_letter(side: list[Unit]) -> bool:
    """One letter, perhaps with a font or an accent, a subscript, a star or bars."""
    if len(side) == 1 and head(side[0]) in ("\\lvert", "\\lVert"):
        side = outermost(side[0][1:-1])
    shape = "".join(_shape(unit) for unit in side if head(unit) != "|")
    return re.fullmatch(r"(a|c\{)(_.|\^\*|')*(,(a|c\{)(_.|\^\*|')*)*", shape) is not None


def _shape(unit: Unit) -> str:
    text = head(unit)
    if [each.text for each in unit] in (["{", "*", "}"], ["{", "\\star", "}"]):
        return "*"
    if text in OPERATORS or len(unit) > 1 or not text[-1].isalpha():
        return text[-1]
    return "c" if ARGUMENTS.get(text) == 1 else "a"


def is_short(side: list[Unit]) -> bool:
    return is_letter(side) or is_number(side) or sum(map(len, side)) <= 3


def is_bound(clause: Clause) -> bool:
    r"""Whether it does no more than place letters: `x > 0`, `k \in [n]`, `t = 1, \dots, T`."""
    relations, parts = set(clause.relations), sides(clause)
    if relations & {"\\in", "\\notin", "\\subset", "\\subseteq"}:
        return is_short(parts[0]) or head(parts[0][0]) == "("
    if relations == {"="}:
        return is_letter(parts[0]) and any(head(unit) == "," for unit in parts[-1])
    ordered = bool(relations) and relations <= {"<", ">", "\\le", "\\ge", "\\ne"}
    return ordered and any(map(is_letter, parts)) and all(map(is_short, parts))


def spelt_out(clauses: Sequence[Clause]) -> list[Symbol]:
    r"""Their symbols, with a formula inside a `\text` taken out of it."""
    symbols: list[Symbol] = []
    for clause in clauses:
        if symbols and clause.separator:
            symbols.append(Symbol(",", ",", symbols[-1].at))
        symbols += [part for s in clause.symbols if s.text != "&" for part in s.parts or [s]]
    return symbols
