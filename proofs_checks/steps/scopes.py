"""The facts in force at a place, and the ways in which one of them ends."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.terms import index_letters
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.tree import Apply, Number, Relation, Variable, children, has_head

MAX_FACTS = 1000  # in force at once; the oldest give way
SHORT = 3  # letters


@dataclass
class Scope:
    facts: list[Fact] = field(default_factory=list)
    own: set[Fact] = field(default_factory=set)  # stated in this proof, statement or section
    doubts: dict[str, str] = field(default_factory=dict)  # by letter, or "=", or "" for all
    unread: set[str] = field(default_factory=set)  # the letters of formulas that were not read
    pinned: set[str] = field(default_factory=set)  # indices that stand for one value
    introduced: set[str] = field(default_factory=set)  # by `let` or `for all`, as arbitrary
    likely: set[str] = field(default_factory=set)  # the names in facts that hold on an event
    cited: list[str] = field(default_factory=list)  # labels
    words: str = ""  # of the statement and its proof so far, in which conditions are named
    opaque_hypothesis: bool = False  # a hypothesis was not read

    def copy(self) -> Scope:
        return replace(
            self,
            facts=[*self.facts],
            own={*self.own},
            doubts={**self.doubts},
            unread={*self.unread},
            pinned={*self.pinned},
            introduced={*self.introduced},
            likely={*self.likely},
            cited=[*self.cited],
        )

    def inner(self) -> Scope:
        """The scope of a section, a statement or a proof that begins here."""
        return replace(self.copy(), own=set())

    def add(self, fact: Fact) -> None:
        """A definition ends the one before it, and a hypothesis ends one that it contradicts."""
        same = [old for old in self.facts if old.defined == fact.defined] if fact.defined else []
        if repeats := [old for old in same if (old.says, old.general) == (fact.says, fact.general)]:
            self.facts = [old for old in self.facts if old not in repeats or fact.guards]
        if rivals := [old for old in same if _rivals(old, fact)]:
            self._redefine(rivals[0], str((fact.defined or "")[0]))
        supposed = self.facts if fact.kind in ("hypothesis", "definition") else []
        if clashes := [old for old in supposed if old.names == fact.names and _clash(old, fact)]:
            self.retract(clashes.__contains__, own_only=False)
        if fact.kind != "line" and (stationary := _stationary(fact)):
            self._move_minimiser(*stationary)
        self.facts.append(fact)
        self.own.add(fact)
        if len(self.facts) > MAX_FACTS:
            del self.facts[:-MAX_FACTS]
            self.own.intersection_update(self.facts)

    def drop(self, facts: set[Fact]) -> None:
        """End these alone. The lines that used them stay."""
        if facts:
            self.facts = [fact for fact in self.facts if fact not in facts]

    def reinstate(self, fact: Fact) -> None:
        """Put back in force what was said elsewhere."""
        if fact not in self.facts:
            self.add(fact)
            self.own.discard(fact)

    def _move_minimiser(self, function: str, point: str) -> None:
        """A point that is now said to minimise one function no longer minimises another."""
        older = ((old, _stationary(old)) for old in self.facts if old not in self.own)
        places = {old.location for old, at in older if at and at[1] == point and at[0] != function}
        self.facts = [
            old
            for old in self.facts
            if old in self.own or old.location not in places or point not in old.names
        ]

    def _redefine(self, old: Fact, name: str) -> None:
        start = self.facts.index(old)
        self.facts[start:] = [
            fact
            for fact in self.facts[start:]
            if fact.defined != old.defined and not (fact.kind == "line" and name in fact.names)
        ]

    def retract(
        self, ends: Callable[[Fact], bool], *, guard: bool = False, own_only: bool = True
    ) -> None:
        """End some hypotheses. The lines since then go with them, or keep them as guards."""
        ended: list[Fact] = []
        kept = []
        for fact in self.facts:
            if fact.kind != "line" and (fact in self.own or not own_only) and ends(fact):
                ended.append(fact)
            elif not ended or fact.kind not in ("line", "lemma"):
                kept.append(fact)
            elif guard:
                missing = [old for old in ended if old not in fact.guards]
                kept.append(replace(fact, guards=(*fact.guards, *missing)))
                self.own.add(kept[-1])
        self.facts = kept

    def reopen(self, goal: Fact, supposed: Collection[Fact]) -> None:
        """What was assumed for a while ends where the text sets out to show it."""
        says = goal.says
        if not isinstance(says, Relation):
            return
        equations = [x for f in self.facts if isinstance(x := f.says, Relation) and x.op == "=="]
        forms = {says, *(replace(says, left=x.right) for x in equations if x.left == says.left)}
        self.retract(lambda fact: fact in supposed and fact.says in forms, guard=True)

    def forget(self, names: Collection[str]) -> None:
        """These letters now mean something new."""
        self.facts = [
            fact
            for fact in self.facts
            if fact.names.isdisjoint(set(names) - set(fact.general))
            or (fact.kind == "assumption" and not fact.is_bound)
            or (fact.defined and fact.defined[0] not in names and fact not in self.own)
        ]
        self.pinned -= set(names)

    def note_unread(self, letters: set[str], subscripts: set[str]) -> None:
        """A short formula may give its letters a range. A long one is about something else."""
        self.unread |= letters - subscripts if len(letters) <= SHORT else set()

    def doubt(self, letters: Iterable[str], why: str) -> None:
        for letter in letters:
            self.doubts.setdefault(letter, why)

    def speaks_of(self, name: str) -> bool:
        return any(name in fact.fixed_names for fact in self.facts)

    def behind(self, names: frozenset[str]) -> frozenset[str]:
        """These names, and those from which they are defined."""
        definitions = [fact for fact in self.facts if fact.defined]
        while more := [f for f in definitions if f.defined and f.defined[0] in names]:
            definitions = [fact for fact in definitions if fact not in more]
            names = names.union(*(fact.fixed_names for fact in more))
        return names

    def is_defined(self, key: tuple[object, ...] | None, *, here: bool = False) -> bool:
        return any(f.defined == key and (f in self.own or not here) for f in self.facts)


def fixes_value(fact: Fact) -> bool:
    """Whether it gives a letter a number, as `t = 0` does."""
    says = fact.says
    return (
        isinstance(says, Relation)
        and says.op == "=="
        and isinstance(says.left, Variable)
        and len(fact.names) == 1
    )


def is_recurrence(fact: Fact) -> bool:
    says = fact.says
    stepped = isinstance(says, Relation) and has_head(says.left, "index") and fact.general
    return bool(fact.defined and stepped)


def is_range(fact: Fact) -> bool:
    """Whether it only says where letters lie, and nothing of any entry of a sequence."""
    says = fact.says
    if isinstance(says, Property):
        return says.trait in ("integer", "real", "in")
    return fact.is_bound and not index_letters(says) and getattr(says, "op", "") != "=="


def _stationary(fact: Fact) -> tuple[str, str] | None:
    """The names in `grad(f, x) == 0`."""
    match fact.says:
        case Relation("==", Apply("grad", (Variable(function), Variable(point))), Number(0)):
            return function, point
    return None


def _rivals(old: Fact, new: Fact) -> bool:
    """Two branches of one definition have different guards, and a repetition ends nothing."""
    match children(new.says)[0] if old.general and isinstance(new.says, Relation) else None:
        case Apply("index", (_, Apply("+", (Variable(last), Number(1))))) if last.isupper():
            return False  # it only adds the entry after the last round
    guards = [{guard.says for guard in fact.guards} for fact in (old, new)]
    return old.says != new.says and (guards[0] == guards[1] or not all(guards))


def _clash(old: Fact, new: Fact) -> bool:
    """Whether two facts on one letter leave it one value at most, as those of two cases do."""
    first, second = old.says, new.says
    if old.kind not in ("hypothesis", "definition") or old.guards or new.guards:
        return False
    if not (isinstance(first, Relation) and isinstance(second, Relation)) or first == second:
        return False
    if (first.left, first.right) == (second.right, second.left):
        first = Relation(first.op.translate(str.maketrans("<>", "><")), first.right, first.left)
    if (first.left, first.right) == (second.left, second.right):
        ops = {first.op, second.op}
        return {op[0] for op in ops} == {"<", ">"} or ("==" in ops and bool(ops & {"<", ">", "!="}))
    if fixes_value(old):
        return old.kind == "hypothesis" or new.kind == "hypothesis"
    bounds = narrowed({}, first)
    if not bounds or bounds.keys() != narrowed({}, second).keys():
        return False
    both = list(narrowed(bounds, second).values())
    return not both or both[0].low == both[0].high
