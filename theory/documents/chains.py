"""The clauses of a formula's rows joined into chains, each with its conditions and remarks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmacheck.theory.documents import clauses as cl
from lemmacheck.theory.documents.clauses import Clause, Unit, compares, head, joins, spelt_out
from lemmacheck.theory.documents.normal_form import mark_of
from lemmacheck.theory.documents.symbols import Symbol, outermost, to_tex
from lemmacheck.theory.documents.tree import Joint, Mark, Tex
from lemmacheck.theory.documents.vocabulary import CLOSING, LOGIC, OPERATORS

APART = "a part stands alone, and may or may not multiply what is before it"
_TWO_WAYS = "this row may go on from the last, or start a new claim"
_EITHER = r"this may be a condition or a second claim; put \text{for} or \text{and} before it"
_LOGIC: dict[str, Joint] = {"\\implies": "implies", "\\impliedby": "implied", "\\iff": "iff"}
_JOINTS: dict[str, Joint] = {"and": "and", "or": "or", "iff": "iff", "implies": "implies"}
_RESTRICTS = re.compile(
    r"\b(even|odd|large|small|integers?|positive|negative|prime"
    r"|surely|probability|eventually|often|asymptotically|approximately|expectation$)\b"
)
_CONSTRAINS = re.compile(r"\W*(s\.\s?t\b|subject to|such that)")
_TAG = re.compile(r"\(([A-Z]?\.?\d+(\.\d+)*[a-z]?|[a-z]|[ivx]+|\*+|(\\(star|dagger))+)\)")


@dataclass
class Chain:
    """A doubt or a mark comes with the number of units that stand before it."""

    units: list[Unit]
    joint: Joint = ""
    lead: str = ""
    conditions: list[Tex] = field(default_factory=list)
    doubts: list[tuple[int, str]] = field(default_factory=list)
    marks: list[tuple[int, Mark]] = field(default_factory=list)
    doubt: str = ""  # about all its links
    compared: bool = False
    stopped: bool = False  # punctuation or words came after its last unit


def _restricts(said: str) -> bool:
    return bool(_RESTRICTS.search(re.sub(r"\\(ref|cite)\{[^{}]*\}", "", said)))


def _condition(clauses: Sequence[Clause]) -> Tex:
    symbols = spelt_out(clauses)
    kept = [i for i, each in enumerate(symbols) if (each.words or each.text).strip(" .,;\\")]
    return to_tex(symbols[kept[0] : kept[-1] + 1] if kept else symbols)


def _words(clause: Clause) -> str:
    first = clause.solid[0][0]
    return ((first.parts[0] if first.parts else first).words or "") if first.words else ""


def _extent(clauses: list[Clause], leads: bool) -> int:
    """How many clauses a condition has: it runs over the bounds and the words that follow it."""
    for count, clause in enumerate(clauses[1:], 1):
        said, opening, before = _words(clause), head(clause.solid[0]), clauses[count - 1].solid
        such = bool(re.match(r"\W*(s\.|such)", said))
        is_last = count == len(clauses) - 1 and bool(clause.relations)
        if opening in LOGIC or cl.REMARK.match(said) or re.match(r"\W*(then|so|where)\b", said):
            return count
        claims = not said or (such and not cl.is_bound(clause))
        if leads and is_last and claims and opening not in cl.QUANTIFIERS:
            return count
        words_alone = len(before) == 1 and not (before[0][0].parts or leads)
        words_alone = words_alone and "," not in clause.separator
        goes_on = not clause.relations and not (said and clause.separator)
        if not (goes_on or such or words_alone or cl.is_bound(clause) or opening in cl.QUANTIFIERS):
            return count
    return len(clauses)


class Chains:
    def __init__(self, one_formula: bool) -> None:
        self.chains: list[Chain] = []
        self.unplaced: list[Tex] = []  # conditions with nothing to govern
        self._one_formula = one_formula
        self._leading: list[Tex] = []  # conditions that stand before their chains
        self._closing: list[Tex] = []  # those that the latest row ended with
        self._row_start = self._last_row_start = 0
        self._joint: Joint = ""
        self._lead = ""
        self._restricted = 0  # how many chains the conditions so far have dealt with
        self._constrained = False  # what follows are the constraints of a problem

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
            self.unplaced += self._leading

    def _add(self, clauses: list[Clause], first: bool) -> list[Clause]:
        """Take the first clause, or several that belong together, and give back the rest."""
        clause, rest = clauses[0], clauses[1:]
        opening = clause.solid[0]
        if head(opening) in LOGIC:
            self._joint = _LOGIC[head(opening)]
            return _without_first(clause) + rest
        leads = first and head(opening) == "(" and opening[1:2] and opening[1].text == "\\forall"
        if leads and any(each.relations for each in clauses):
            self._leading, self._lead = [to_tex(opening[1:-1])], " "
            return _without_first(clause) + rest
        if head(opening) in cl.QUANTIFIERS:
            return self._add_condition(clauses, first)
        is_side = not any(c.compared for c in self.chains[-1:]) and cl.names_a_side(clause.solid)
        is_worded = cl.opens_with_words(clause) and not is_side
        if head(opening) in ("\\because", "\\triangleright") or is_worded:
            return self._add_words(clauses, first)
        if self.chains and not (first or self._joint or self._lead) and self._is_aside(clause):
            return rest
        self._add_statement(clause, first)
        return rest

    def _add_words(self, clauses: list[Clause], first: bool) -> list[Clause]:
        clause, said = clauses[0], clauses[0].solid[0][0].words or "since"
        after = _without_first(clause) + clauses[1:]
        stated = bool(after) and bool(after[0].relations)
        defines = stated and after[0].relations[0] in ("=", ":=") and not cl.is_bound(after[0])
        if defines and re.fullmatch(r"[\s,;]*(where|with)\s*", said):
            self._restrict([_condition([clause] if clause.relations else clauses[:2])])
            self._joint, self._lead = "words", "where"
            return after
        if self._lead and stated and _CONSTRAINS.match(said):  # after `there is a C`
            return after
        if cl.CONDITION.match(said):
            return self._add_condition(clauses, first)
        connective = cl.CONNECTIVE.match(said)
        if (connective and (stated or first or not after or cl.opens_with_words(after[0]))) or (
            first and stated and not cl.REMARK.match(said)
        ):
            words = said.strip(" ,;")
            joint = _JOINTS.get(words.lower())
            if after or joint or first:
                self._joint = self._joint or joint or "words"
                self._lead = "" if joint else f"{self._lead} {words}".strip()
                return after
        if first and stated and not self.chains:
            return after
        apart = clause.separator.strip(",") or said.lstrip()[:1] in ("(", "[")
        if cl.REMARK.match(said) or ((apart or first) and not _restricts(said)):
            resumed = [index for index, each in enumerate(clauses) if compares(each.solid[0])]
            end = resumed[0] if resumed else len(clauses)
            self._remark(mark_of("comment", spelt_out(clauses[:end])))
            return clauses[end:]
        return self._add_condition(clauses, first)

    def _add_condition(self, clauses: list[Clause], first: bool) -> list[Clause]:
        """Before a statement it governs that. On a row of its own, it may look either way."""
        leads = first or bool(self._joint) or not self.chains
        count = _extent(clauses, leads)
        condition, rest = _condition(clauses[:count]), clauses[count:]
        stated = any(clause.relations for clause in rest)
        if self.chains and _CONSTRAINS.match(_words(clauses[0])) and not self.chains[-1].compared:
            self._constrained = True
        if leads:
            self._leading = [*(self._leading if self._lead else []), condition]
        if leads and (stated or not self.chains):
            self._joint = self._joint or ("and" if self.chains and not first else "")
            self._lead = self._lead or " "
        elif self._joint in _LOGIC.values():
            self.unplaced.append(condition)
        else:
            self._restrict([condition])
        return rest

    def _restrict(self, conditions: list[Tex]) -> None:
        """They hold for the chains of this row since the last that had conditions of its own."""
        for chain in self.chains[
            min(max(self._row_start, self._restricted), len(self.chains) - 1) :
        ]:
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
                self._remark(mark_of("comment", spelt_out(inner)))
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
                self.chains[-1].doubts.append((len(last.units) - 1, APART))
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
            chain = Chain([], joint, lead, list(self._leading))
            if last and not (first or announced) and _may_be_condition(last, clause):
                last.doubt = chain.doubt = _EITHER
            if doubt == _TWO_WAYS and last:
                last.doubts.append((len(last.units) - 1, doubt))
            if self._closing and lead != "where":
                self._restricted, self._closing = len(self.chains), []
            if self._constrained:
                chain.doubt = "this is a constraint of a problem, not a claim"
            self.chains.append(chain)
        chain.doubts += [(len(chain.units), doubt)] if doubt else []
        chain.units += clause.units
        chain.compared, chain.stopped = chain.compared or bool(clause.relations), False
        self._joint, self._lead = "", ""

    def _continues(self, last: Chain, clause: Clause) -> tuple[bool, str]:
        """Whether a row goes on from the chain before it, and any doubt about that."""
        units = clause.solid
        opening, ending = units[0], Clause("", last.units[-20:]).solid[-1:] or [units[0]]
        if compares(opening):
            beside = self.chains[self._last_row_start + 1 : self._row_start]
            fresh = self._row_start == len(self.chains)
            several = fresh and any(chain.joint == "and" for chain in beside)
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
        return (False, _TWO_WAYS) if clause.relations else (True, APART)


def _alike(first: Clause, second: Clause) -> bool:
    return (
        first.relations == second.relations
        and first.relations != ["="]
        and cl.is_short(cl.sides(first)[0])
    )


def _may_be_condition(last: Chain, clause: Clause) -> bool:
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
