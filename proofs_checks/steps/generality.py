"""In which letters a fact is general, and what it then asks of them."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from lemmacheck.proofs_checks.steps.descriptions import POINT
from lemmacheck.proofs_checks.steps.facts import Fact, Property, unsquared
from lemmacheck.proofs_checks.steps.scopes import Scope, is_range
from lemmacheck.proofs_checks.steps.terms import arguments, index_letters
from lemmacheck.theory.language.sorts import (
    Function,
    Map,
    Random,
    Sequence,
    Sort,
    Vector,
    innermost,
)
from lemmacheck.theory.language.tree import (
    Domain,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)

DefinedFrom = Callable[[str], frozenset[str]]
_DUMMY = re.compile(r"([a-z]|theta)(_bf|_vec|_prime)*")
_BARE = re.compile(r"[A-Za-z]+(_bf|_vec|_mat)?")
_COUNTERS = {"h", "i", "j", "k", "l", "s", "t", "ell", "tau"}


def generalised(
    fact: Fact,
    scope: Scope,
    defined_from: DefinedFrom,
    *,
    ranged: Collection[str] = (),
    universal: Collection[str] = (),
    fixed: Collection[str] = (),
    standing: bool = False,
) -> Fact:
    """The fact for every value of its indices, and of the `ranged` letters that are arbitrary.

    The ranges that are in force for those letters become its guards. A lemma, an assumption and
    what is `standing` also hold at every point that names nothing in particular.
    """
    if fact.likely or isinstance(fact.says, Property):
        return fact
    letters = _candidates(fact, scope, set(ranged), set(universal), standing)
    dummies = set(universal) | (letters if fact.defined else set())
    letters -= (scope.pinned - dummies) | (set(fixed) - set(universal))
    for name in fact.names - letters if letters else ():
        hidden = not isinstance(fact.sorts.get(name), Sequence | Function | Map)
        if hidden and (scope.is_defined((name,)) or name in scope.unread):
            letters -= defined_from(name) - dummies
    if not letters:
        return fact
    ranges = []
    for other in scope.facts:
        touched = letters & other.fixed_names
        if not touched or other.kind in ("line", "lemma") or other in fact.guards:
            continue
        if is_range(other):
            ranges += [other] * (other in scope.own and not touched <= set(universal))
        elif other.defined:
            if other.defined[0] in fact.names and (len(other.defined) == 1 or other in scope.own):
                letters -= touched - dummies
        elif other in scope.own:
            letters -= touched - dummies
    guards = [guard for guard in ranges if guard.names & letters]
    general = tuple(sorted({*letters, *fact.general}))
    quantified = fact.quantified or bool(letters & set(ranged))
    guards = [*bearing_on(fact, [*fact.guards, *guards])]
    return replace(fact, general=general, quantified=quantified, guards=tuple(guards))


def bearing_on(fact: Fact, guards: list[Fact]) -> tuple[Fact, ...]:
    """Without repeats, what its sorts say already, and the ranges of letters that it lacks."""
    linked = fact.names.union(*(g.names for g in guards if len(g.names) > 1 or not is_range(g)))
    whole = {Property(n, "integer") for n, sort in fact.sorts.items() if sort == Domain(True)}
    kept = {
        guard.says: guard
        for guard in guards
        if guard.says not in whole and (guard.names & linked or not _counts(guard))
    }
    return tuple(kept.values())


def _counts(guard: Fact) -> bool:
    """Whether it is the range of an index, on which nothing depends that does not show it."""
    return is_range(guard) and all(sort == Domain(True) for sort in guard.sorts.values())


def _candidates(
    fact: Fact, scope: Scope, ranged: set[str], universal: set[str], standing: bool
) -> set[str]:
    says = fact.says
    assert not isinstance(says, Property)
    indices = {
        name
        for name in indices_of(fact)
        if isinstance(fact.sorts.get(name), Domain)
        if (name[0].islower() and not name.endswith("star")) or name in ranged
    }
    if fact.defined and isinstance(says, Relation):
        places = arguments(unsquared(says.left))
        formal = set().union(*map(free_variables, places))
        plain = {part.name for part in places if isinstance(part, Variable)}
        plain &= free_variables(says.right)
        plain = {name for name in plain if _is_dummy(name, None if fact.emphatic else scope)}
        return (formal & (indices | ranged)) | plain
    passed = [
        argument
        for part in walk(says)
        if has_head(part, "call", "grad")
        for argument in children(part)[1:]
    ]
    spare, ranged = ranged - fact.names, ranged & fact.names
    if standing or fact.kind in ("lemma", "assumption"):
        points = {part.name for part in passed if isinstance(part, Variable)} & fact.names
        vectors = {n for n in points if isinstance(innermost(fact.sorts[n]), Vector)}
        dummies = {name for name in vectors if _DUMMY.fullmatch(name) and _is_dummy(name, scope)}
        tied = {n for n in fact.fixed_names - vectors - ranged if _may_be_tied(n, fact.sorts)}
        ranged |= set() if tied or POINT.name in fact.general else dummies
        ranged |= _formal_letters(fact)
    others = fact.names - ranged - indices
    if fact.kind == "lemma":
        own = _own_letters(fact, ranged, scope)
        if all(_stands_apart(name, fact, scope) for name in others - own):
            asked = set().union(*(guard.fixed_names for guard in fact.guards))
            return indices | ranged | ((own | spare) & (asked | fact.names))
    if all(_is_function(fact.sorts.get(name)) for name in others):
        return indices | ranged
    in_calls = set().union(*map(free_variables, passed))
    defining = set().union(*(other.names for other in scope.facts if other.defined))
    free = (ranged & in_calls) | ((ranged & universal) - defining)
    return indices | {name for name in free if not _is_function(fact.sorts.get(name))}


def _formal_letters(fact: Fact) -> set[str]:
    """Those of a closed form such as `g(A, B) = trace(A*B)`, which has no others."""
    says = fact.says
    if not isinstance(says, Relation) or says.op != "==" or not has_head(says.left, "call"):
        return set()
    places = arguments(says.left)
    letters = {x.name for x in places if isinstance(x, Variable) and _BARE.fullmatch(x.name)}
    values = {n for n in free_variables(says.right) if not _is_function(fact.sorts.get(n))}
    return letters if len(letters) == len(places) and letters == values else set()


def _own_letters(lemma: Fact, ranged: set[str], scope: Scope) -> set[str]:
    """The new constants that a lemma bounds, and the letters that it defines from its others."""
    guards = [guard for guard in lemma.guards if guard in scope.own or guard not in scope.facts]
    older = set().union(*(old.fixed_names for old in scope.facts if old not in scope.own))
    own = {name for guard in guards if is_range(guard) for name in guard.names} - older
    for guard in guards:
        if guard.defined and len(guard.defined) == 1:
            name, arbitrary = str(guard.defined[0]), ranged | scope.introduced | own
            others = guard.names - arbitrary - {name}
            if guard.names & arbitrary and all(_stands_apart(n, guard, scope) for n in others):
                own.add(name)
    return own


def _stands_apart(name: str, fact: Fact, scope: Scope) -> bool:
    """Whether it is a function, or a constant of the setting, which no lemma's letter moves."""
    if not isinstance(fact.sorts.get(name), Domain):
        return _is_function(fact.sorts.get(name))
    setting = (old for old in scope.facts if old not in scope.own and name in old.names)
    return not scope.is_defined((name,)) and any(old.is_small for old in setting)


def indices_of(fact: Fact) -> set[str]:
    """The letters in its indices, and the counters among its arguments, as in `N(t)`."""
    if isinstance(fact.says, Property):
        return set()
    calls = [part for part in walk(fact.says) if has_head(part, "call")]
    passed = set().union(*(free_variables(one) for call in calls for one in children(call)[1:]))
    counters = {n for n in passed & _COUNTERS if n in "ijk" or fact.sorts.get(n) == Domain(True)}
    return index_letters(fact.says) | counters


def law_letters(fact: Fact) -> set[str]:
    """The letters of a formula such as `log(1 + x) <= x`, which has no others."""
    says = fact.says
    if fact.kind != "line" or not isinstance(says, Relation):
        return set()
    values = {name for name in fact.names if not _is_function(fact.sorts.get(name))}
    plain = all(re.fullmatch("[abcu-z](_num|_vec)?", name) for name in values)
    both = free_variables(says.left) & free_variables(says.right) & values
    return values if plain and both and not index_letters(says) else set()


def _is_dummy(name: str, scope: Scope | None) -> bool:
    """Whether a letter names nothing in particular, as `x_star` or a defined letter does."""
    return not name.endswith("star") and not (scope and scope.is_defined((name,)))


def _may_be_tied(name: str, sorts: Mapping[str, Sort]) -> bool:
    """Whether it is a lone vector that may belong to one point, as a gradient there does."""
    sort = sorts.get(name)
    is_vector = isinstance(sort.of if isinstance(sort, Random) else sort, Vector)
    return is_vector and not name.endswith("star")


def _is_function(sort: Sort | None) -> bool:
    return isinstance(sort, Function | Map)
