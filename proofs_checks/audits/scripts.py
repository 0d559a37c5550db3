"""Reads the `proof` of a typed claim: each line is a fact to reach, or a use of another claim."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lemmacheck.proofs_checks.audits.item import Item
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.kernel import Rejected, Use, check_fact, instance_of
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_assumptions, parse_term
from lemmacheck.theory.language.shapes import index_sort
from lemmacheck.theory.language.sorts import Sequence as SequenceSort
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Claim,
    Domain,
    Expr,
    Forall,
    Predicate,
    Variable,
)

_USE = re.compile(r"((?:forall [^:]+:\s*)*)use\s+([\w.:+/-]+)(?:\s+with\s+(.*))?", re.DOTALL)
_VALUE = re.compile(r"\s*(\w+)(?:\[(\w+)\])?\s*=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Script:
    lines: list[Assumption | Use]
    theorems: dict[str, Claim | Statement]  # by their ids, without the paper's name


def read(item: Item) -> Claim | Statement:
    return read_statement(item.statement, item.settings["vars"], item.settings["assume"])


def used_ids(item: Item) -> list[str]:
    found = (_USE.fullmatch(line.strip()) for line in item.settings.get("proof", ()))
    return list(dict.fromkeys(match[2] for match in found if match))


def read_script(paper: Outline, item: Item) -> Script:
    """Raises InputError, with the number of the line at fault."""
    statement, script = as_statement(read(item)), Script([], {})
    for number, line in enumerate(item.settings["proof"], 1):
        try:
            if match := _USE.fullmatch(line.strip()):
                if paper[match[2]].kind != "claim":
                    raise InputError(f"{match[2]} is not a typed claim")
                theorem = script.theorems.setdefault(match[2], read(paper[match[2]]))
                script.lines.append(_use(match, as_statement(theorem), statement))
            else:
                for fact in parse_assumptions(line, statement.sorts):
                    check_fact(fact, statement.sorts)
                    script.lines.append(fact)
        except (InputError, Rejected) as error:
            raise InputError(f"line {number} of the proof: {error}") from None
    return script


def _use(match: re.Match[str], theorem: Statement, statement: Statement) -> Use:
    """A variable that is given no term stands for the one of the same name."""
    sorts, ranges = dict(statement.sorts), []
    prefix = parse_assumptions(f"{match[1]}0 == 0", sorts)[0]
    while isinstance(prefix, Forall):
        ranges.append((prefix.index, prefix.range))
        sorts[prefix.index], prefix = index_sort(prefix, sorts), prefix.body
    values: dict[str, Expr] = {name: Variable(name) for name in theorem.sorts}
    indices: dict[str, str] = {}
    for text in match[3].split(";") if match[3] else ():
        if not (given := _VALUE.fullmatch(text)):
            raise InputError(f'write "{text.strip()}" as "x = term" or "a[k] = term"')
        name, index, term = given.groups()
        if name not in values:
            raise InputError(f"{match[2]} has no variable {name}")
        values[name] = parse_term(term, sorts | ({index: Domain(True)} if index else {}))
        indices |= {name: index} if index else {}
    _spell_entries(theorem, values, indices, sorts)
    use = Use(match[2], values, indices, ranges, _independent(statement.assumptions))
    instance_of(theorem, use, statement.sorts)
    return use


def _spell_entries(
    theorem: Statement,
    values: dict[str, Expr],
    indices: dict[str, str],
    sorts: Mapping[str, object],
) -> None:
    """A sequence that stands for one of another domain is given by its entries."""
    index = "k"
    while index in sorts:
        index += "_"
    for name, term in values.items():
        is_whole = isinstance(theorem.sorts[name], SequenceSort) and name not in indices
        if is_whole and sorts.get(getattr(term, "name", "")) != theorem.sorts[name]:
            values[name], indices[name] = Apply("index", (term, Variable(index))), index


def _independent(assumptions: Sequence[Assumption]) -> Expr | None:
    for fact in assumptions:
        match fact:
            case Predicate("independent", (Apply("slice", (whole, _, _)),)):
                return whole
    return None
