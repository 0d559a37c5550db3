"""The rows of a formula joined into chains, and each chain cut into links."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lemmacheck.theory.documents import clauses as cl
from lemmacheck.theory.documents.clauses import Clause, Unit, compares, head, joins
from lemmacheck.theory.documents.normal_form import mark_of
from lemmacheck.theory.documents.symbols import Symbol, outermost, solid, symbol, to_tex
from lemmacheck.theory.documents.tree import Branch, Link, Mark, Tex
from lemmacheck.theory.documents.vocabulary import CLOSING, LARGE, LOGIC, OPENING, OPERATORS

_RESTRICTS = re.compile(
    r"\b(even|odd|large|small|integers?|positive|negative|prime|surely|probability|eventually)\b"
)
_TAG = re.compile(r"\(([A-Z]?\.?\d+(\.\d+)*[a-z]?|[a-z]|[ivx]+|\*+|(\\(star|dagger))+)\)")
_TWO_WAYS = "this row may go on from the last, or start a new claim"
_SYMBOL = re.compile(r"\\(?:text|begin|end|ref)\{[^{}]*\}|:=|=:|(?:\\not(?=\\))?\\[A-Za-z]+|\\.|\S")
_OPENING_WORDS = re.compile(r"(\\(forall|exists|,)|\\text\{[^{}]* \}|\s)*")
ROW = "\\\\"


@dataclass
class _Chain:
    units: list[Unit]
    joint: Any = ""
    lead: str = ""
    conditions: list[Tex] = field(default_factory=list)
    doubts: list[tuple[int, str]] = field(
        default_factory=list
    )  # from this unit on, to its side's end
    marks: list[tuple[int, Mark]] = field(default_factory=list)  # for the relation before this unit
    compared: bool = False
    stopped: bool = False  # punctuation or words came after its last unit


@dataclass
class Split:
    links: list[Link]
    terms: list[Tex]


def split_symbols(symbols: Sequence[Symbol], one_formula: bool = False) -> Split:
    """In `one_formula`, as in `multline`, rows never start anew."""
    chains = _Chains(one_formula)
    for row in _rows(outermost(solid(symbols))):
        chains.add_row(row)
    chains.finish()
    split = Split([], chains.unplaced)
    for chain in chains.chains:
        if chain.compared:
            split.links += _links(chain)
        elif chain.units:
            split.terms.append(_side(chain.units, "")[0])
    return split


def split_formula(tex: Tex) -> tuple[Link, ...]:
    r"""The links of any formula of the tree. Of a condition, without its opening words.

    >>> [link.relation for link in split_formula(Tex(r"\forall 0<x\le 1"))]
    ['<', '\\le']
    """
    found = _SYMBOL.finditer(tex.text, _OPENING_WORDS.match(tex.text).end())  # type: ignore[union-attr]
    return tuple(split_symbols([symbol(m[0], tex.location(m.start())) for m in found], True).links)


def _rows(units: list[Unit]) -> list[list[Unit]]:
    """A system of equations behind a brace counts as the rows that it has."""
    rows: list[list[Unit]] = [[]]
    for unit in units:
        alone = all(head(other) in cl.SPACING for other in rows[-1][:9])
        if head(unit) == ROW:
            rows.append([])
        elif head(unit) == "\\begin{cases}" and alone:
            rows += _rows(outermost(unit[1:-1]))
        else:
            rows[-1].append(unit)
    return rows


def _restricts(said: str) -> bool:
    return bool(_RESTRICTS.search(re.sub(r"\\(ref|cite)\{[^{}]*\}", "", said)))


def _condition(clauses: Sequence[Clause]) -> Tex:
    symbols = _spelt_out(clauses)
    kept = [i for i, each in enumerate(symbols) if (each.words or each.text).strip(" .,;\\")]
    return to_tex(symbols[kept[0] : kept[-1] + 1] if kept else symbols)


def _words(clause: Clause) -> str:
    first = clause.solid[0][0]
    return ((first.parts[0] if first.parts else first).words or "") if first.words else ""


def _spelt_out(clauses: Sequence[Clause]) -> list[Symbol]:
    symbols: list[Symbol] = []
    for clause in clauses:
        if symbols and clause.separator:
            symbols.append(Symbol(",", ",", symbols[-1].at))
        symbols += [part for s in clause.symbols if s.text != "&" for part in s.parts or [s]]
    return symbols


class _Chains:
    def __init__(self, one_formula: bool) -> None:
        self.chains: list[_Chain] = []
        self.unplaced: list[Tex] = []  # conditions with nothing to govern
        self._one_formula = one_formula
        self._leading: list[Tex] = []  # conditions that stand before their chains
        self._closing: list[Tex] = []  # those that the latest row ended with
        self._row_start = self._last_row_start = 0
        self._joint, self._lead = "", ""

    def add_row(self, units: list[Unit]) -> None:
        clauses = cl.clauses_of(units, bool(self.chains) and self.chains[-1].compared)
        if not clauses:
            return
        self._last_row_start, self._row_start, self._closing = self._row_start, len(self.chains), []
        first = True
        while clauses:
            clauses = self._add(clauses, first)
            first = False
        if self.chains and head(next(u for u in units[::-1] if head(u) not in cl.SPACING)) in ",;.":
            self.chains[-1].stopped = True

    def finish(self) -> None:
        """A condition at the very end also holds for the rows above that have none."""
        for chain in self.chains:
            if chain.lead != "where":
                chain.conditions = chain.conditions or list(self._closing)
        if not self.chains:
            self.unplaced = self._leading

    def _add(self, clauses: list[Clause], first: bool) -> list[Clause]:
        """Take the first clause, or several that belong together, and give back the rest."""
        clause, rest = clauses[0], clauses[1:]
        opening = clause.solid[0]
        if head(opening) in LOGIC:
            self._joint = LOGIC[head(opening)]
            return _without_first(clause) + rest
        if head(opening) in cl.QUANTIFIERS:
            return self._add_condition(clauses, first)
        if head(opening) in ("\\because", "\\triangleright") or cl.opens_with_words(clause):
            return self._add_words(clauses, first)
        if self.chains and not (first or self._joint or self._lead) and self._is_aside(clause):
            return rest
        self._add_statement(clause, first)
        return rest

    def _add_words(self, clauses: list[Clause], first: bool) -> list[Clause]:
        clause, said = clauses[0], clauses[0].solid[0][0].words or "since"
        after = _without_first(clause) + clauses[1:]
        stated = bool(after) and bool(after[0].relations)
        defines = stated and after[0].relations[0] in ("=", ":=", "\\doteq") and not cl.is_bound(after[0])
        if defines and re.fullmatch(r"[\s,;]*(where|with)\s*", said):
            self._restrict([_condition([clause] if clause.relations else clauses[:2])])
            self._joint, self._lead = "words", "where"
            return after
        if cl.CONDITION.match(said):
            return self._add_condition(clauses, first)
        connects = cl.CONNECTIVE.match(said) or (first and not cl.REMARK.match(said))
        if connects and (stated or not after or cl.opens_with_words(after[0]) or first):
            if cl.CONNECTIVE.match(said) or stated:
                word = said.strip(" ,;").lower()
                self._joint = self._joint or (word if word in ("and", "or", "iff") else "words")
                self._joint = "implies" if word == "implies" else self._joint
                self._lead = f"{self._lead} {said.strip(' ,;')}".strip() * (word != self._joint)
                if after or word in ("and", "or") or first:
                    return after
                self._joint = self._lead = ""
        if first and stated and not self.chains:
            return after
        apart = clause.separator.strip(",") or said.lstrip()[:1] in ("(", "[")
        if cl.REMARK.match(said) or ((apart or first) and not _restricts(said)):
            self._remark(mark_of("comment", _spelt_out(clauses)))
            return []
        return self._add_condition(clauses, first)

    def _add_condition(self, clauses: list[Clause], first: bool) -> list[Clause]:
        """It runs over the bounds that follow it. Before a statement, it governs that."""
        leads = first or bool(self._joint) or not self.chains
        count = 1
        while count < len(clauses):
            clause = clauses[count]
            said = _words(clause)
            listed = not clause.relations and not said and head(clause.solid[0]) not in LOGIC
            continues = cl.is_bound(clause) and not re.match(r"\W*(then|so|where)\b", said)
            quantifies = head(clause.solid[0]) in cl.QUANTIFIERS or re.match(r"\W*(s\.|such)", said)
            bare = len(clauses[count - 1].solid) == 1 and not clauses[count - 1].solid[0][0].parts
            if head(clause.solid[0]) in LOGIC or cl.REMARK.match(said):
                break
            if not (listed or continues or quantifies or (bare and not leads)):
                break
            if (
                leads
                and count == len(clauses) - 1
                and clause.relations
                and not (said or quantifies)
            ):
                break
            count += 1
        condition, rest = _condition(clauses[:count]), clauses[count:]
        if leads and (any(clause.relations for clause in rest) or not self.chains):
            waiting = self._leading if self._lead else []
            self._leading = [*waiting, condition]
            self._joint = self._joint or ("and" if self.chains and not first else "")
            self._lead = self._lead or " "
        else:
            self._restrict([condition])
        return rest

    def _restrict(self, conditions: list[Tex]) -> None:
        for chain in self.chains[min(self._row_start, len(self.chains) - 1) :]:
            if chain is self.chains[-1] or not chain.conditions or self._closing:
                chain.conditions += conditions
            chain.stopped = True
        self._closing += conditions

    def _remark(self, mark: Mark) -> None:
        if self.chains:
            self.chains[-1].marks.append((len(self.chains[-1].units), mark))

    def _is_aside(self, clause: Clause) -> bool:
        """A tag, a remark or a condition that has no words to announce it."""
        units, last = clause.solid, Clause("", self.chains[-1].units)
        spelt = to_tex(clause.symbols).text.replace("\\,", "")
        if _TAG.fullmatch(spelt):
            self._remark(Mark("tag", spelt[1:-1]))
            return True
        if len(units) == 1 and head(units[0]) in "([" and len(units[0]) > 2:
            inner = cl.clauses_of(outermost(units[0][1:-1]), False)
            said = _words(inner[0]) if inner else ""
            worded = said or any(mark in spelt for mark in ("\\ref{", "\\cite{", "\\because"))
            if worded and not (cl.CONDITION.match(said) or _restricts(said)):
                self._remark(mark_of("comment", _spelt_out(inner)))
                return True
            if worded or any(each.relations for each in inner) or "\\forall" in spelt:
                self._restrict([_condition(inner)])
                return True
        if not clause.relations and re.match(r"\\(ref|cite)\{", spelt):
            self._remark(mark_of("comment", clause.symbols))
            return True
        if joins(units[0]) or not self.chains[-1].compared:
            return False
        parts = cl.sides(clause)
        fixes = clause.relations == ["="] and cl.is_letter(parts[0]) and cl.is_number(parts[1])
        limits = set(clause.relations) <= {"<", ">", "\\le", "\\ge", "\\to"} and len(parts) > 1
        loose = (fixes or (limits and cl.is_letter(parts[0]))) and "&" not in clause.separator
        if (
            (cl.is_bound(clause) and (clause.relations == ["="] or not cl.is_bound(last)))
            or not clause.relations
            or (loose and not cl.is_letter(cl.sides(last)[0]) and not _alike(last, clause))
        ):
            if not clause.relations and "," not in clause.separator:
                self.chains[-1].doubts.append((len(last.units) - 1, _APART))
            self._restrict([_condition([clause])])
            return True
        return False

    def _add_statement(self, clause: Clause, first: bool) -> None:
        last = self.chains[-1] if self.chains else None
        opening, announced = clause.solid[0], bool(self._joint or self._lead)
        goes_on, doubt = False, ""
        if last and (compares(opening) or (first and not announced)):
            goes_on, doubt = self._continues(last, clause)
        if last and goes_on:
            units = clause.solid
            ending = next((u for u in last.units[::-1] if head(u) not in cl.SPACING), opening)
            if joins(ending) and head(ending) == head(opening) and head(opening) != "-":
                while last.units and last.units.pop() is not ending:  # repeated after the break
                    pass
            chain = last
            self._row_start = min(self._row_start, len(self.chains) - 1)
        else:
            joint = self._joint or ("" if first or not last else "and")
            defining = last and last.lead == "where" and joint == "and"
            lead = "where" if defining else self._lead.strip()
            chain = _Chain([], joint, lead, list(self._leading))
            units = clause.solid
            if last and not (first or announced) and _may_be_condition(last, clause):
                doubt = r"this may be a condition or a second claim; put \text{for} or \text{and} before it"
                last.doubts += [(index, doubt) for index in range(len(last.units))]
            if doubt == _TWO_WAYS and last:
                last.doubts.append((len(last.units) - 1, doubt))
            self.chains.append(chain)
        chain.doubts += [(len(chain.units), doubt)] if doubt else []
        chain.units += clause.units if units else []
        chain.compared, chain.stopped = chain.compared or bool(clause.relations), False
        self._joint = self._lead = ""

    def _continues(self, last: _Chain, clause: Clause) -> tuple[bool, str]:
        """Whether a row goes on from the chain before it, and any doubt about that."""
        units = clause.solid
        opening, ending = units[0], Clause("", last.units[-20:]).solid[-1:] or [units[0]]
        if compares(opening):
            beside = self.chains[self._last_row_start + 1 : self._row_start]
            several = any(chain.joint == "and" for chain in beside) and self._row_start == len(
                self.chains
            )
            return True, "this row may go on from either claim of the last" * several
        if joins(ending[0]) and not last.stopped:
            twice = head(ending[0]) == head(opening) == "-"
            return True, "an operator ends one row and starts the next" * twice
        if head(opening) == "-" and clause.relations and (last.compared or last.stopped):
            if last.stopped:
                return False, ""
            before = clause.units[: next(i for i, u in enumerate(clause.units) if compares(u)) + 2]
            if not clause.separator and any(head(unit) == "&" for unit in before[-3:]):
                return False, ""
            return (True, "") if self._one_formula else (False, _TWO_WAYS)
        if head(opening) in OPERATORS or head(opening) in CLOSING:
            return True, ""
        if last.stopped or (clause.relations and last.compared and not self._one_formula):
            return False, ""
        return (False, _TWO_WAYS) if clause.relations else (True, _APART)


_APART = "a part stands alone, and may or may not multiply what is before it"


def _alike(first: Clause, second: Clause) -> bool:
    return (
        first.relations == second.relations
        and first.relations != ["="]
        and cl.is_short(cl.sides(first)[0])
    )


def _may_be_condition(last: _Chain, clause: Clause) -> bool:
    """After `sin x <= x`, a plain `a + b <= 1` may be either a condition or a claim."""

    def plain(symbols: list[Symbol]) -> bool:
        return all(
            len(each.text) == 1 and each.text not in "^(|" or compares([each]) for each in symbols
        )

    ordered = set(clause.relations) <= {"<", ">", "\\le", "\\ge"} and bool(clause.relations)
    simpler = plain(clause.symbols) and not plain(Clause("", Clause("", last.units).solid).symbols)
    return (
        ordered
        and simpler
        and "&" not in clause.separator
        and last.compared
        and not cl.is_bound(clause)
    )


def _without_first(clause: Clause) -> list[Clause]:
    start = clause.units.index(clause.solid[0])
    rest = Clause("", clause.units[start + 1 :])
    return [rest] if rest.solid else []


def _side(units: list[Unit], at: str) -> tuple[Tex, str]:
    """A side without its alignment, and a doubt if rows inside brackets have no operator between."""
    kept: list[Symbol] = []
    depth, broken, doubt = 0, False, ""
    for each in (one for unit in units for one in unit):
        text = each.text
        depth += text.startswith(("\\begin{", "\\substack")) - text.startswith("\\end{")
        if not depth and text in ("&", ROW, "\\quad"):
            broken = broken or text == ROW
            continue
        if text in ("\\,", " ") and (not kept or broken or _is_joint(kept[-1].text)):
            continue
        if (
            kept
            and kept[-1].text == "\\,"
            and (_is_joint(text) or text in CLOSING)
            and text not in OPENING
        ):
            kept.pop()
        if (
            broken
            and kept
            and not (_is_joint(kept[-1].text) or text in (*OPERATORS, *CLOSING, ","))
        ):
            doubt = doubt if compares([each]) or text in ("|", "\\mid") else _APART
        broken = False
        kept.append(each)
    while kept and kept[-1].text in ("\\,", " ", "\\square", "\\blacksquare"):
        kept.pop()
    return to_tex(kept, at), doubt


def _is_joint(text: str) -> bool:
    return text in OPERATORS or text in OPENING or text in LARGE or text in (",", "\\mid", ":")


def _branches(units: list[Unit]) -> tuple[Branch, ...]:
    whole = [unit for unit in units if head(unit) not in cl.SPACING]
    if len(whole) != 1 or head(whole[0]) != "\\begin{cases}":
        return ()
    found = []
    rows: list[list[Unit]] = [[]]
    for unit in outermost(whole[0][1:-1]):
        rows.append([]) if head(unit) == ROW else rows[-1].append(unit)
    for row in rows:
        clauses = cl.clauses_of([unit for unit in row], True) if row else []
        cells = [index for index, unit in enumerate(row) if head(unit) == "&" and index]
        if cells:
            value, condition = row[: cells[0]], cl.clauses_of(row[cells[0] + 1 :], False)
        elif clauses:
            value, condition = clauses[0].units, clauses[1:]
        else:
            continue
        while value and head(value[-1]) in (*cl.SPACING, ",", ";", "."):
            value = value[:-1]
        at = row[0][0].at
        found.append(Branch(_side(value, at)[0], to_tex(_spelt_out(condition), at)))
    return tuple(found)


def _links(chain: _Chain) -> list[Link]:
    cuts = [index for index, unit in enumerate(chain.units) if compares(unit)]
    edges = [-1, *cuts, len(chain.units)]
    places = [chain.units[index][0].at for index in cuts]
    sides = [
        _side(chain.units[start + 1 : end], at)
        for start, end, at in zip(edges, edges[1:], [places[0], *places], strict=False)
    ]
    links = []
    for number, cut in enumerate(cuts):
        relation, (start, end) = chain.units[cut][0], (edges[number], edges[number + 2])
        (left, left_doubt), (right, right_doubt) = sides[number : number + 2]
        doubts = [why for index, why in chain.doubts if start < index < end or index == cut]
        marks = [
            mark for index, mark in chain.marks if cut < index <= end or index <= cut == cuts[0]
        ]
        links.append(
            Link(
                left,
                relation.text,
                right,
                str(relation.at),
                row=relation.row,
                chained=number > 0,
                joint="" if number else chain.joint,
                lead=chain.lead,
                marks=(*relation.marks, *marks),
                conditions=tuple(chain.conditions),
                branches=_branches(chain.units[cut + 1 : end]),
                doubt=next(iter(doubts), left_doubt or right_doubt),
            )
        )
    return links
