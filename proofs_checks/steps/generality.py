"""In which letters a fact is general, and what it then asks of them."""

from collections.abc import Callable, Collection
from dataclasses import replace

from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.scopes import Scope, is_range
from lemmacheck.proofs_checks.steps.terms import arguments, has_head, index_letters
from lemmacheck.theory.language.sorts import Function, Map, Sequence, Sort
from lemmacheck.theory.language.tree import Relation, Variable, children, free_variables, walk

DefinedFrom = Callable[[str], frozenset[str]]


def generalised(
    fact: Fact,
    scope: Scope,
    defined_from: DefinedFrom,
    *,
    ranged: Collection[str] = (),
    universal: Collection[str] = (),
) -> Fact:
    """The fact for every value of its indices, and of the `ranged` letters that are arbitrary.

    The ranges that are in force for those letters become its guards.
    """
    if fact.likely or isinstance(fact.says, Property):
        return fact
    letters = _candidates(fact, scope, set(ranged), set(universal)) - scope.pinned
    for name in fact.names - letters:
        if not isinstance(fact.sorts.get(name), Sequence | Function | Map):
            letters -= defined_from(name) - set(universal)
    if not letters:
        return fact
    ranges = []
    for other in scope.facts:
        touched = (other.names - set(other.general)) & (letters - set(universal))
        if not touched or other.kind == "line" or other in fact.guards:
            continue
        if other.defined and other.defined[0] not in letters and other.defined[0] not in fact.names:
            continue
        if is_range(other):
            ranges.append(other)
        elif other in scope.own or other.kind == "definition":
            letters -= touched
    guards = [guard for guard in ranges if guard.names & letters]
    general, quantified = tuple(sorted(letters)), bool(letters & set(ranged))
    return replace(fact, general=general, quantified=quantified, guards=(*fact.guards, *guards))


def _candidates(fact: Fact, scope: Scope, ranged: set[str], universal: set[str]) -> set[str]:
    says = fact.says
    assert not isinstance(says, Property)
    indices = {name for name in index_letters(says) if name[0].islower() or name in ranged}
    if fact.defined and isinstance(says, Relation):
        own = [part for part in arguments(says.left) if not has_head(part, "index", "call")]
        formal = set().union(*map(free_variables, own))
        plain = {part.name for part in own if isinstance(part, Variable)}
        return (formal & (indices | ranged)) | (plain & free_variables(says.right))
    ranged = ranged & fact.names
    others = [fact.sorts.get(name) for name in fact.names - ranged - indices]
    if all(map(_is_function, others)):
        return indices | ranged
    passed = [
        argument
        for part in walk(says)
        if has_head(part, "call", "grad")
        for argument in children(part)[1:]
    ]
    in_calls = set().union(*map(free_variables, passed))
    defining = set().union(*(other.names for other in scope.facts if other.defined))
    free = (ranged & in_calls) | ((ranged & universal) - defining)
    return indices | {name for name in free if not _is_function(fact.sorts.get(name))}


def _is_function(sort: Sort | None) -> bool:
    return isinstance(sort, Function | Map)
