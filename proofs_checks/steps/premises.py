"""What a link is proved from: instances of facts, and what is supposed where the text is silent."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps.facts import Content, Property, names_in
from lemmacheck.proofs_checks.steps.instances import merged
from lemmacheck.theory.language import sorts as kinds
from lemmacheck.theory.language.claims import assemble_statement
from lemmacheck.theory.language.sorts import Function, Matrix, Sort
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import Domain, Relation, free_variables

_MATRIX_KINDS = ("", "symmetric", "psd", "pd")


@dataclass(frozen=True)
class Premise:
    """An instance of the fact at `place` among a step's facts, or with no place a supposition."""

    says: Content
    place: int | None = None
    sorts: Mapping[str, Sort] = field(default_factory=dict, compare=False)
    caveats: tuple[str, ...] = ()
    support: tuple[Premise, ...] = ()  # from which the fact's hypotheses follow at this instance


def statement_of(
    link: Relation, sorts: Mapping[str, Sort], premises: Sequence[Premise]
) -> Statement:
    """A link under its premises, as a statement that stands alone. Raises InputError."""
    known = merged(sorts, *(premise.sorts for premise in premises))
    contents = list(dict.fromkeys(premise.says for premise in premises))
    assumptions = [says for says in contents if not isinstance(says, Property)]
    names = set().union(*map(free_variables, [link, *assumptions]))
    for says in contents:
        # The class of a function also gives the signs of its constants.
        if isinstance(says, Property) and says.name in known and names & names_in(says):
            known[says.name] = narrowed_sort(known[says.name], says)
            names |= names_in(says)
    used = {name: known[name] for name in sorted(names) if name in known}
    return as_statement(assemble_statement([link], used, assumptions))


def narrowed_sort(sort: Sort, said: Property) -> Sort:
    if isinstance(sort, kinds.Sequence | kinds.Random):
        return replace(sort, of=narrowed_sort(sort.of, said))
    value = None if isinstance(said.parameter, str) else said.parameter
    match sort, said.trait:
        case Domain(), "integer":
            return replace(sort, integer=True)
        case Function(), "convex":
            return replace(sort, convex=True, differentiable=False)
        case Function(), "smooth":
            return replace(sort, smooth=value, differentiable=False)
        case Function(), "strong":
            return replace(sort, convex=True, strong=value, differentiable=False)
        case Matrix(), "symmetric" | "psd" | "pd":
            return replace(sort, kind=max(sort.kind, said.trait, key=_MATRIX_KINDS.index))
    return sort


def with_support(premises: Iterable[Premise]) -> list[Premise]:
    """These premises, and all on which their hypotheses rest."""
    found = [part for one in premises for part in (one, *with_support(one.support))]
    return list(dict.fromkeys(found))
