"""A first pass over all formulas, which counts how each letter is used and declared."""

from collections.abc import Mapping

from lemmacheck.theory.documents.notation import declarations
from lemmacheck.theory.documents.notation.declarations import Said
from lemmacheck.theory.documents.notation.families import PARAMETERS
from lemmacheck.theory.documents.notation.parsing import Parser
from lemmacheck.theory.documents.notation.passages import Passages
from lemmacheck.theory.documents.notation.usage import (
    Usage,
    Written,
    looks_like_index,
    written_as,
)
from lemmacheck.theory.documents.tree import Display, Link, Math
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.items import Row, cut
from lemmacheck.theory.language.shapes import shape_of_sort
from lemmacheck.theory.language.sorts import Sort

GIVEN = 1000  # the weight of a declaration in a notation file
_CONSTANTS = {"e", "pi"}  # unless the text gives them a meaning or a range
_ARITHMETIC = {"NUMBER", "PAIR", "LETTER", "SIGN", "SLASH", "ROOT", "FENCE"}


def survey(
    usage: Usage, parser: Parser, passages: Passages, said: list[Said], given: Mapping[str, Sort]
) -> None:
    for text, place in passages.texts():
        usage.survey(parser.row_or_nothing(text), place.section)
    for link, place in passages.links():
        _survey_link(usage, parser, link, place.section)
    for formula, _ in passages.formulas:
        texts = [side.text for link in formula.links for side in (link.left, link.right)]
        texts += [tex.text for link in formula.links for tex in link.conditions]
        rows = map(parser.row_or_nothing, texts or [formula.tex.text])
        usage.survey_formula([item for row in rows for item in row])
    usage.find_other_counters()
    if all(stem != "Delta" for stem, _ in usage.ending):
        usage.operators.add(Written("Delta", False))  # it only ever stands as in `\Delta x`
    for number, what, place in said:
        if what in ("function", "operator", "factor"):
            for row in subjects_of(parser, passages.formulas[number][0]):
                written = written_as(row[0]) if len(row) == 1 else None
                if written and what == "factor":
                    usage.values.update([(written, place.section), (written, None)])
                elif written:
                    usage.functions.setdefault(written, set()).add(place.section)
                    usage.operators.update([written] * (what == "operator"))
        elif what == "iterate":
            for row in subjects_of(parser, passages.formulas[number][0]):
                if len(row) == 1 and looks_like_index(row[0].script("UP") or []):
                    usage.stepped.update(filter(None, [written_as(row[0])]))
        elif what == "named":
            usage.bound |= {passages.formulas[number][0].tex.text.lstrip("\\")} & _CONSTANTS
    for name, sort in given.items():
        _survey_given(usage, name, sort, {place.section for _, place in passages.formulas})


def _survey_given(usage: Usage, name: str, sort: Sort, sections: set[int]) -> None:
    indexed = isinstance(sort, sorts.Sequence)
    written = Written(name.rstrip("_"), indexed)
    if isinstance(
        sort.of if isinstance(sort, sorts.Sequence) else sort, sorts.Function | sorts.Map
    ):
        usage.functions[written] = sections
    else:
        usage.values.update({(written, scope): GIVEN for scope in (*sections, None)})
    if shape_of_sort(sort).integer:
        usage.counted.update((name, scope) for scope in (*sections, None))


def _survey_link(usage: Usage, parser: Parser, link: Link, section: int) -> None:
    left, right = (parser.row_or_nothing(side.text) for side in (link.left, link.right))
    lone = [row[0] for row in cut(left, ["COMMA"])[0] if len(row) == 1]
    subjects = [written for written in map(written_as, lone) if written]
    usage.ending.update((written.stem, section) for written in subjects)
    rank = declarations.rank_of_members(right) if link.relation == r"\in" else None
    if link.relation == r"\in":
        usage.bound |= {item.value for item in lone if not item.scripts} & _CONSTANTS
    if (link.relation == ":=" or rank) and len(left) == 1 and left[0].is_bare("LETTER"):
        usage.survey_introduction(left[0].value, right)
    if link.relation == r"\to" and (named := function_named(left)):
        if written := written_as(named[0]):
            usage.functions.setdefault(written, set()).add(section)
    elif rank or link.relation in (r"\le", r"\ge", "<", ">", r"\succ", r"\succeq"):
        compared = [written_as(right[0])] if len(right) == 1 and not rank else []
        for written in filter(None, [*subjects, *compared]):
            usage.values.update([(written, section), (written, None)])
    if link.relation == ">" and link.right.text == "0" and Written("K", False) in subjects:
        usage.note(usage.continuous, "K", section)  # a Lipschitz constant, unless it is counted
    if rank == "scalar" or declarations.is_counting(right):
        facts = usage.counted if declarations.is_counting(right) else usage.continuous
        for written in subjects if link.relation == r"\in" else ():
            if not written.subscripted:
                usage.note(facts, written.stem, section)
    if link.relation in ("=", ":=", r"\gets") and len(left) == 1 and subjects:
        is_numeral = all(item.kind != "LETTER" for item in right) and link.relation == "="
        usage.bound.update([left[0].value] if not (left[0].scripts or is_numeral) else [])
        if _is_step_size(subjects[0], right):
            usage.values.update([(subjects[0], section), (subjects[0], None)])
        above = left[0].script("UP") or []
        if looks_like_index(above) and len(above) > 1 and len(right) > 1:
            usage.stepped.update(subjects if subjects[0].stem != "e" else [])
        if looks_like_index(above) and link.relation == ":=" and subjects[0].stem == "e":
            usage.stepped.update(subjects)


def _is_step_size(written: Written, value: Row) -> bool:
    r"""Whether a letter is given by arithmetic, as in `\eta_t = 1 / t`, and no measure."""
    kinds = {item.kind for item in value}
    is_computed = bool(kinds & {"NUMBER", "PAIR"}) and kinds <= _ARITHMETIC
    return written.subscripted and written.stem in PARAMETERS - {"mu", "nu"} and is_computed


def subjects_of(parser: Parser, formula: Math | Display) -> list[Row]:
    """The terms of which the words around a formula speak."""
    row = parser.row_or_nothing(formula.links[0].left.text if formula.links else formula.tex.text)
    if len(row) == 1 and row[0].is_fence("curly", "round") and row[0].script("DOWN"):
        row = row[0].parts[0]  # a whole sequence, as in (X_t)_{t > 0}
    row = function_named(row) or row
    return [part for part in cut(row, ["COMMA"])[0] if part and part[0].kind != "DOTS"]


def function_named(left: Row) -> Row | None:
    """The `f` of `f : A`."""
    return left[:1] if len(left) > 2 and left[1].is_bare("STOP", ":") else None
