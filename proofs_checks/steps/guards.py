"""A fact is offered only where its own hypotheses hold at the instance."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Mapping
from dataclasses import replace

from lemmacheck.proofs_checks.provers.statements import needed, prove_statement
from lemmacheck.proofs_checks.steps.choosing import is_ambient
from lemmacheck.proofs_checks.steps.consequences import projected
from lemmacheck.proofs_checks.steps.facts import (
    Content,
    Fact,
    Goal,
    Property,
    Step,
    names_in,
)
from lemmacheck.proofs_checks.steps.instances import Instance, instances, merged
from lemmacheck.proofs_checks.steps.premises import Premise, statement_of
from lemmacheck.proofs_checks.steps.scopes import is_range
from lemmacheck.proofs_checks.steps.suppositions import on_chance, positive_letters
from lemmacheck.proofs_checks.steps.terms import (
    ZERO,
    for_each,
    index_letters,
    instance,
    match,
    offset,
    placed_terms,
    root,
    terms,
)
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
)

GUARD_SECONDS = 0.3
MAX_ABOUT = 6  # facts from which one hypothesis is proved, besides bounds
_IMPLIED = {"convex": ("strong",), "symmetric": ("psd", "pd"), "psd": ("pd",)}


class Guards:
    """Proves the hypotheses of the facts that are chosen for one link."""

    def __init__(self, step: Step, goal: Goal) -> None:
        self.step, self.goal = step, goal
        self.places = {fact: place for place, fact in enumerate(step.facts)}
        self.plain = [fact for fact in step.facts if not fact.guards]
        self._small = [f for f in self.plain if is_ambient(f) or isinstance(f.says, Property)]
        self.premises: dict[Instance, Premise] = {}

    def premise(self, fact: Fact) -> Premise:
        return Premise(fact.says, self.places[fact], fact.sorts, fact.caveats)

    def ambient(self, names: set[str]) -> list[Premise]:
        """The bounds on these letters and on those that they bring in, and their classes."""
        small, names = self._small, set(names)
        for _ in range(2):
            names = names.union(*(f.names for f in small if _subject(f) & names))
        return [self.premise(fact) for fact in small if fact.names <= names]

    def admit(self, one: Instance) -> bool:
        support = self._known(one)
        if support is None or self._hides_point(one):
            return False
        caveats = list(one.fact.caveats)
        witnessed = self._witnessed(one)
        for guard in one.fact.guards:
            found = self._discharge(guard, witnessed, caveats)
            if found is None:
                return False
            support += found
        fact, sorts = one.fact, one.own_sorts
        moved = [name for name, value in one.binding.items() if value != Variable(name)]
        if fact.kind == "line" and not fact.quantified and (moved or one.ranges):
            if any(offset(one.binding[name])[0] is None for name in moved) and not fact.sources:
                return False
            letters = ", ".join(sorted(one.binding))
            caveats.append(f"what a line says for one {letters} holds wherever it is used")
        place = self.places[one.fact]
        self.premises[one] = Premise(one.says, place, sorts, tuple(caveats), tuple(support))
        return True

    def _hides_point(self, one: Instance) -> bool:
        """Whether a gradient was taken past a letter that is itself defined by the point."""
        if not (one.derived and has_head(children(one.derived)[0], "grad")):
            return False
        return any(
            fact.defined[0] in one.fact.names and not fact.fixed_names.isdisjoint(one.fact.general)
            for fact in self.step.facts
            if fact.defined and len(fact.defined) == 1
        )

    def _witnessed(self, one: Instance) -> Instance:
        """With values, from the facts in force, for letters that only its hypotheses have."""
        fact, binding = one.fact, dict(one.binding)
        for guard in fact.guards if set(fact.general) - fact.names else ():
            left = guard.names.intersection(fact.general) - fact.names - binding.keys()
            if not left or len(guard.names) == 1 or not isinstance(guard.says, Relation):
                continue
            targets = list(placed_terms(instance(guard.says, binding)))
            stated = (x.says for old in self._beside(one) for x in instances(old, targets))
            pattern = Apply(guard.says.op, children(guard.says))
            found = (
                match(pattern, Apply(says.op, children(says)), fact.general, binding)
                for says in stated
                if isinstance(says, Relation)
            )
            binding = next(filter(None, found), binding)
        return one if binding == one.binding else replace(one, binding=binding)

    def _beside(self, one: Instance) -> list[Fact]:
        """The relations from which its hypotheses may be proved, the latest first."""
        return [
            fact
            for fact in reversed(self.step.facts)
            if isinstance(fact.says, Relation) and fact.is_usable and fact is not one.fact
            if not fact.likely and all(map(is_range, fact.guards))
        ]

    def _known(self, one: Instance) -> list[Premise] | None:
        """A random point may go under a conditional mean if it is fixed by then."""
        needed = one.held_constant(self.goal.sorts)
        if not needed:
            return None if needed is None else []
        fixed = on_chance(self.step, [one.says], one.sorts(self.goal.sorts), self.goal.guessed)
        supposed = [_over(one, Premise(says)) for says in needed]
        return supposed if all(premise.says in fixed for premise in supposed) else None

    def _discharge(self, guard: Fact, one: Instance, caveats: list[str]) -> list[Premise] | None:
        binding = {name: value for name, value in one.binding.items() if name not in guard.general}
        if isinstance(guard.says, Property):
            return self._property(guard.says, binding, one, caveats)
        says = instance(guard.says, binding)
        bound = {index for index, _ in one.ranges}
        for fact in self.step.facts:
            if not bound & fact.fixed_names and _restates(fact, guard, says):
                return [self.premise(fact)]
        name = str(guard.defined[0]) if guard.defined else ""
        if (
            name
            and binding.get(name, Variable(name)) == Variable(name)
            and self._is_free(name, one.fact)
        ):
            caveats.append(to_plain(says, guard.sorts))
            return []
        if guard.general or not isinstance(says, Relation):
            return None
        sorts = one.sorts(self.goal.sorts)
        within = [Premise(limit) for index, span in one.ranges for limit in _limits(index, span)]
        names = set(free_variables(says)).union(*(names_in(limit.says) for limit in within))
        premises = [p for p in self.ambient(names) if not names_in(p.says) & bound]
        premises += self._about(says, one, sorts)
        supposed = positive_letters(self.step, self.goal.relation, [one.says], sorts)
        premises += [Premise(sign) for sign in supposed if free_variables(sign) <= names - bound]
        used = _follows(says, sorts, [*premises, *within])
        if used is not None:
            return [_over(one, premise) for premise in used if premise not in within]
        if guard.soft and self._may_keep(guard, says, one):
            return [_over(one, Premise(says, sorts=guard.sorts))]
        may = not free_variables(says) & bound and self._may_suppose(says, sorts)
        return [Premise(says, sorts=merged(guard.sorts, one.own_sorts))] if may else None

    def _may_keep(self, guard: Fact, says: Relation, one: Instance) -> bool:
        """A term lies where it is defined, and a letter keeps the range that its proof gave it.

        That is not supposed if there is a second branch or range.
        """
        fact = one.fact
        if fact.defined:
            name = fact.defined[0]
            others = [f for f in self.step.facts if f.defined and f.defined[0] == name]
            recurs = isinstance(fact.says, Relation) and name in free_variables(fact.says.right)
            open_ = free_variables(says) - {i for i, span in one.ranges if has_head(span, "..")}
            return bool(open_) and not recurs and all(old.says == fact.says for old in others)
        ranges = [f for f in self.plain if f.is_bound and f.names == guard.names]
        ranges += [g for f in self.step.facts for g in f.guards if g.names == guard.names]
        own = {other.says for other in fact.guards}
        rival = any(isinstance(f.says, Relation) and f.says not in own for f in ranges)
        same = says == guard.says and guard.names.isdisjoint(dict(one.ranges))
        return same and says.op != "==" and not rival

    def _about(self, says: Relation, one: Instance, sorts: Mapping[str, Sort]) -> list[Premise]:
        """The facts that speak only of a hypothesis's own terms, and definitions behind them."""
        bound = {index for index, _ in one.ranges}
        is_simple = all(map(is_range, one.fact.guards))  # then it may itself serve a hypothesis
        facts = [
            fact
            for fact in self._beside(one)
            if not is_ambient(fact) and not bound & fact.fixed_names
            if not (fact.guards and is_simple)
        ]
        names = free_variables(says)
        near = [f for f in facts if f.fixed_names <= names or (f.defined and f.defined[0] in names)]
        found = self._admitted(near, says, sorts)
        for first in [] if is_simple else [x for x in found if x.fact.defined]:
            behind = [f for f in facts if f.defined and f.defined[0] in first.fact.names - names]
            found += self._admitted(behind, first.says, first.sorts(sorts))
        return [self.premises[other] for other in found]

    def _admitted(
        self, facts: list[Fact], at: Assumption, sorts: Mapping[str, Sort]
    ) -> list[Instance]:
        targets = list(placed_terms(at))
        found = (replace(one, around=sorts) for fact in facts for one in instances(fact, targets))
        admitted = (one for one in found if one.fits(self.goal.sorts) and self.admit(one))
        return list(itertools.islice(admitted, MAX_ABOUT))

    def _property(
        self, wanted: Property, binding: dict[str, Expr], one: Instance, caveats: list[str]
    ) -> list[Premise] | None:
        value = binding.get(wanted.name, Variable(wanted.name))
        if wanted.trait == "real":
            return []
        if wanted.trait == "integer":
            sort = one.sorts(self.goal.sorts).get(wanted.name)
            whole = isinstance(sort, Domain) and sort.integer
            if whole and (wanted.name in one.fact.names or value == Variable(wanted.name)):
                return []
        parameter = wanted.parameter
        if parameter is not None and not isinstance(parameter, str):
            parameter = instance(parameter, binding)
        held = [
            f for f in self.plain if isinstance(f.says, Property) and f.says.name == root(value)
        ]
        for fact in held:
            assert isinstance(fact.says, Property)
            same = (fact.says.trait, fact.says.parameter) == (wanted.trait, parameter)
            if same or fact.says.trait in _IMPLIED.get(wanted.trait, ()):
                return [self.premise(fact)]
        elsewhere = any(getattr(fact.says, "trait", "") == "in" for fact in held)
        counted = {index for index, span in one.ranges if has_head(span, "..")}
        is_subset = re.fullmatch(r"[A-Z](_.*)?", str(parameter)) and "_cal" not in str(parameter)
        elsewhere |= bool(is_subset and counted & free_variables(value))
        elsewhere |= any(value == projected(fact) for fact in self.step.facts)
        if wanted.trait == "in" and not elsewhere and root(value) not in self.step.unread:
            caveats.append(f"{to_plain(value)} is in {parameter}")
            return []
        return None

    def _is_free(self, name: str, lemma: Fact) -> bool:
        """Whether nothing gives a lemma's letter another meaning. One that it shows must occur."""
        lines = (fact.names for fact in self.step.facts if fact.kind == "line")
        is_idle = name in lemma.names.difference(self.goal.sorts, *lines)
        return not is_idle and not any(
            name in fact.names and (fact.kind == "hypothesis" or fact.defined)
            for fact in self.step.facts
            if not fact.defined or fact.defined[0] == name
        )

    def _may_suppose(self, says: Relation, sorts: Mapping[str, Sort]) -> bool:
        """An index is taken to be in the range of a fact, unless the text gives it another."""
        names = free_variables(says)
        indices = [children(x)[1] for x in terms(self.goal.relation) if has_head(x, "index")]
        if says in [Relation(">=", index, ZERO) for index in indices if free_variables(index)]:
            return True  # or a side of the link has no value
        whole = {name for name in names if getattr(sorts.get(name), "integer", False)}
        counter, end = (offset(side)[0] for side in children(says))
        last = says.op == "<=" and isinstance(end, Variable)
        last = last and root(counter or ZERO) in index_letters(self.goal.relation)
        if not (whole == names or (whole and last)) or not names:
            return False
        if says.op == "==" or names & set(self.step.unread):
            return False
        sides = [{name: (d.low is None) for name, d in narrowed({}, says).items()}]
        return not any(
            fact.names == names and isinstance(fact.says, Relation) and fact.is_bound
            and (not sides[0] or fact.says.op == "==" or sides[0] == {
                name: domain.low is None for name, domain in narrowed({}, fact.says).items()
            })
            for fact in self.plain
        )  # fmt: skip


def _restates(fact: Fact, guard: Fact, says: Content) -> bool:
    """Whether a fact is the hypothesis itself, whatever it calls its general letters."""
    renamed: dict[str, Expr] = {}
    if len(fact.general) == len(guard.general) and fact.fixed_names.isdisjoint(guard.general):
        pairs = zip(fact.general, guard.general, strict=True)
        renamed = {old: Variable(new) for old, new in pairs if old != new}
    elif not set(guard.general) <= set(fact.general):
        return False

    def said(content: Content) -> Content:
        if not isinstance(content, Property):
            return instance(content, renamed)
        return replace(content, name=root(renamed.get(content.name, Variable(content.name))) or "")

    granted = {other.says for other in guard.guards}
    return said(fact.says) == says and all(said(other.says) in granted for other in fact.guards)


def _subject(fact: Fact) -> frozenset[str]:
    return frozenset([fact.says.name]) if isinstance(fact.says, Property) else fact.names


def _limits(index: str, span: Expr) -> list[Assumption]:
    is_interval = has_head(span, "call") and root(span) == "reals_from_to"
    if not (is_interval or has_head(span, "..")):
        return [Predicate("in", (Variable(index), span))]
    low, high = children(span)[-2:]
    return [Relation(">=", Variable(index), low), Relation("<=", Variable(index), high)]


def _follows(
    says: Relation, sorts: Mapping[str, Sort], premises: list[Premise]
) -> list[Premise] | None:
    try:
        statement = statement_of(says, merged(sorts), premises)
    except InputError:
        return None
    used = _needs(statement.links, tuple(statement.sorts.items()), statement.assumptions)
    return None if used is None else [premise for premise in premises if premise.says in used]


@functools.lru_cache(maxsize=4096)
def _needs(
    links: tuple[Relation, ...],
    sorts: tuple[tuple[str, Sort], ...],
    assumptions: tuple[Assumption, ...],
) -> tuple[Content, ...] | None:
    statement = Statement(links, dict(sorts), assumptions)
    proof = prove_statement(statement, timeout=GUARD_SECONDS, effort=0)
    return None if proof is None else needed(statement, proof)[0].assumptions


def _over(one: Instance, premise: Premise) -> Premise:
    """What was used at each index of an instance's ranges, with those indices bound."""
    says = premise.says
    says = says if isinstance(says, Property) else for_each(says, one.ranges)
    support = tuple(_over(one, inner) for inner in premise.support)
    return replace(premise, says=says, sorts=merged(premise.sorts, one.own_sorts), support=support)
