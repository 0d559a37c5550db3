"""Proves a scalar relation by subtracting multiples of facts, until what is left can be finished.

Each move cancels one atom of the gap against a fact that has it. The smallest gap goes first.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, of, split
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.search import Finisher, Search
from lemmacheck.theory.language.tree import Apply, Binder, Over, Relation, Variable, has_head
from lemmacheck.theory.language.writing import NIL, gap_relation

MAX_MOVES = 14  # multiples of facts in one combination
MAX_MONOMIALS = 250
MAX_MULTIPLES = 2  # of one fact that is tried alone
FACTS_A_GAP, MONOMIALS_A_GAP = 12, 25  # what costs as much as opening a small gap
NOTHING_LEFT = Line(None)  # what is left of a gap has an evident sign
Move = tuple[Line, Term]


@dataclass(frozen=True)
class Remainder:
    """What is left of a gap after some moves."""

    gap: Term
    moves: tuple[Move, ...] = ()

    def after(self, frame: Frame, line: Line, multiplier: Term) -> Remainder:
        known = frame.scalar_gap(line)
        assert known is not None
        return Remainder(self.gap - known * multiplier, (*self.moves, (line, multiplier)))


def facts_about(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    """The relations in which an atom occurs: those at hand, and those that the sources give."""
    key = ("about", atom, search.effort > 0, search.equating)
    if key not in frame.memo:
        names = frozenset().union(*(part.free for part in frame.scope.unknowns.within(atom)))
        lines = (line for line in frame.lines if names <= line.names)
        frame.memo[key] = found = [line for line in lines if _has(frame, line, atom)]
        new: list[Line] = []
        for source in (
            *search.methods.sources,
            *(() if search.equating else search.methods.bounds),
        ):
            search.tick()
            with tentatively():
                new += source(search, frame, atom)
        gaps = {(frame.scalar_gap(line), gap_relation(line.fact)) for line in found}
        search.allowance.spend(len(new) // FACTS_A_GAP)
        for line in new:
            if line in found or not (frame.unfolding or names <= line.names):
                continue
            for own in dict.fromkeys(
                [line, frame.unfolding(line) if frame.unfolding else line][::-1]
            ):
                if _has(frame, own, atom):
                    if (pair := (frame.scalar_gap(own), gap_relation(own.fact))) not in gaps:
                        gaps.add(pair)
                        found.append(own)
                    break
    return frame.memo[key]


def _has(frame: Frame, line: Line, atom: Atom) -> bool:
    gap = frame.scalar_gap(line)
    if gap is None or line.fact.op == "!=":
        return False
    atoms = gap.numerator.atoms
    return atom in atoms or any(x.head == "abs" and atom in x.args[0].atoms for x in atoms)


def is_parameter(frame: Frame, atom: Atom) -> bool:
    """Whether an atom is made of plain variables that are not random."""
    parts = frame.scope.unknowns.within(atom)
    return all(isinstance(part.tree, Variable) and not part.random for part in parts)


def is_safe(frame: Frame, term: Term) -> bool:
    """Whether a quotient's denominator is seen not to be 0."""
    return term.den.is_constant() or frame.scope.signs.shows(term.denominator, "!=")


def multipliers(frame: Frame, gap: Term, known: Term) -> Iterator[Term]:
    """The multiples of a fact's gap that cancel one of its atoms in a goal's."""
    shared = [atom for atom in known.numerator.atoms if atom in gap.numerator.atoms]
    main = [atom for atom in shared if not is_parameter(frame, atom)] or shared
    seen = set()
    for atom in main:
        ours, theirs = gap.coefficients(atom), known.coefficients(atom)
        top = max(theirs)
        for power in (power for power in ours if power >= top):
            ratio = (
                ours[power] / gap.denominator * of(atom, fmpq(*(power - top).as_integer_ratio()))
            )
            found = ratio / (theirs[top] / known.denominator)
            if found not in seen:
                seen.add(found)
                yield found


def _is_harmful(search: Search, frame: Frame, gap: Term, atom: Atom, relation: str) -> bool:
    """Whether a goal cannot hold while it has an atom of which nothing more is known."""
    if relation == "==":
        return True
    if atom.head != "var" and atom.head != "root":
        return False
    if any(atom in other.inner_atoms for a in gap.atoms for other in a.args):
        return False
    unknowns, span = frame.scope.unknowns, frame.scope.always.generator_range(atom)
    if atom.head == "root" and any(a.head == "var" and a.free <= atom.free for a in gap.atoms):
        return False
    tree = unknowns[atom.name].tree if atom.head == "var" else None
    if isinstance(tree, Apply) and tree.head in ("lambda_max", "lambda_min"):
        return False  # the facts on it come with the quadratic forms that it bounds
    word = unknowns[atom.name].word if atom.head == "var" else ()
    if word and span.low.infinite:
        ends = [{key for key, _ in unknowns[a.name].word} for a in gap.atoms if a.head == "var"]
        if {word[0][0]} in ends and {word[-1][0]} in ends:
            return False
    parts = gap.coefficients(atom)
    top = parts[max(parts)] / gap.denominator
    if span.high.infinite and not search.may_hold(frame, top):
        return True
    return bool(span.low.infinite) and max(parts) % 2 == 1 and not search.may_hold(frame, -top)


def _moves(search: Search, frame: Frame, gap: Term, relation: str) -> list[Line]:
    """The facts worth trying. If some atoms have to go, those on the one that has fewest."""

    def usable(atom: Atom) -> list[Line]:
        about = facts_about(search, frame, atom)
        return [line for line in about if relation != "==" or line.fact.op == "=="]

    atoms = gap.numerator.atoms
    main = [atom for atom in atoms if not is_parameter(frame, atom)]
    harmful = [atom for atom in main if _is_harmful(search, frame, gap, atom, relation)]
    # What only weighs other terms may stay, and go when they do.
    weights = [atom for atom in harmful if _is_weight(frame, gap, atom, main)]
    harmful = [atom for atom in harmful if atom not in weights]
    if harmful:
        options = []
        for atom in sorted(harmful, key=lambda atom: -len(atom.key)):
            options.append(usable(atom))
            if len(options[-1]) <= 1:
                break
        # A sum may yet go term by term, once what has another sum inside it has gone.
        around = [a for a in main if _holds_sum(frame, a) and a not in harmful] + weights
        # A mean may go as the by-product of a fact on another, as E(f(x - g)) brings E(dot(g, v)).
        around += [a for a in harmful if search.effort and _is_mean_of_value(frame, a)]
        return [*min(options, key=len), *(line for a in around for line in usable(a))]
    return list(dict.fromkeys(line for atom in atoms for line in usable(atom)))


def _is_weight(frame: Frame, gap: Term, atom: Atom, main: list[Atom]) -> bool:
    """Whether an atom is an entry or a value, such as a step size, that never stands alone."""
    unknown = frame.scope.unknowns[atom.name] if atom.head == "var" else None
    if not unknown or unknown.random or not has_head(unknown.tree, "index", "call"):
        return False
    own = [{gap.atoms[place] for place, _ in powers} for _, powers in gap.tables[0]]
    return all(len(atoms.intersection(main)) > 1 for atoms in own if atom in atoms)


def _is_mean_of_value(frame: Frame, atom: Atom) -> bool:
    match frame.scope.unknowns[atom.name].tree if atom.head == "var" else None:
        case Apply("E", (Apply("call"), *_)):
            return True
    return False


def _holds_sum(frame: Frame, atom: Atom) -> bool:
    """Whether an atom is a function of a sum, or an inner product of one."""
    unknowns = frame.scope.unknowns
    own = unknowns[atom.name].tree if atom.head == "var" else None
    return not isinstance(own, Binder | Over) and any(x.height for x in unknowns.within(atom))


def _size(frame: Frame, gap: Term) -> float:
    main = sum(not is_parameter(frame, atom) for atom in gap.numerator.atoms)
    return main + len(gap.num) / 4


def eliminate(search: Search, frame: Frame, goal: Relation) -> Line | None:
    whole = frame.scope.gap(goal)
    assert isinstance(whole, Term)
    search = replace(search, equating=goal.op == "==")
    order, seen = itertools.count(), {whole}
    waiting = [(0.0, next(order), Remainder(whole))]
    opened = 0
    while waiting and opened < search.width:
        search.tick()
        left = heapq.heappop(waiting)[2]
        if opened and search.is_false(frame, left.gap, gap_relation(goal)):
            continue
        opened += 1
        if not search.allowance.spend(1 + len(left.gap.num) // MONOMIALS_A_GAP) and opened > 1:
            break
        with tentatively():
            left = _simplified(search, frame, left)
            if found := _finished(search, frame, goal, left, [_evident]):
                return found
            for child in _children(search, frame, left, gap_relation(goal)):
                if child.gap not in seen and len(child.gap.num) <= MAX_MONOMIALS:
                    seen.add(child.gap)
                    if found := _finished(search, frame, goal, child, [_evident]):
                        return found
                    cost = _size(frame, child.gap) + len(child.moves) / 2
                    cost -= 3 * search.may_hold(frame, child.gap)
                    heapq.heappush(waiting, (cost, next(order), child))
        methods, early = search.methods, opened <= 2 + search.width // 3
        finishers = [*methods.finishers, *(methods.subgoal_finishers if early else ())]
        if found := _finished(search, frame, goal, left, finishers):
            return found
    return None


def as_multiple(search: Search, frame: Frame, goal: Relation, line: Line) -> Line | None:
    """A goal that is a multiple of one fact, once the limits of their sums are aligned."""
    whole, known = frame.scalar_gap(Line(goal)), frame.scalar_gap(line)
    if whole is None or known is None:
        return None
    for multiplier in itertools.islice(multipliers(frame, whole, known), MAX_MULTIPLES):
        if is_safe(frame, multiplier):
            left = Remainder(whole).after(frame, line, multiplier)
            if left.gap != ZERO and search.is_false(frame, left.gap):
                continue
            if found := _finished(
                search, frame, goal, _simplified(search, frame, left), [_evident]
            ):
                return found
    return None


def _evident(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    likely = gap == ZERO or (relation != "==" and search.may_hold(frame, gap))
    return NOTHING_LEFT if likely and frame.scope.signs.shows(gap, relation) else None


def _finished(
    search: Search, frame: Frame, goal: Relation, left: Remainder, finishers: Sequence[Finisher]
) -> Line | None:
    for finisher in finishers:
        with tentatively():
            last = finisher(search, frame, left.gap, _wanted(frame, left, gap_relation(goal)))
            moves = left.moves if last is NOTHING_LEFT or not last else (*left.moves, (last, ONE))
            if last and (found := combined(search, frame, goal, moves)):
                return found
    return None


def _simplified(search: Search, frame: Frame, left: Remainder) -> Remainder:
    for _ in range(MAX_MOVES):
        before = left
        for simplifier in search.methods.simplifiers:
            for line, atom in simplifier(search, frame, before.gap):
                known = frame.scalar_gap(line)
                ours, theirs = (
                    left.gap.coefficients(atom),
                    known.coefficients(atom) if known else {},
                )
                if known and max(ours) >= 1 and max(theirs, default=0) == 1:
                    factor = ours[max(ours)] * of(atom, int(max(ours)) - 1) / left.gap.denominator
                    if is_safe(
                        frame, multiplier := factor / theirs[Fraction(1)] * known.denominator
                    ):
                        left = left.after(frame, line, multiplier)
        if left is before:
            break
    return left


def _children(search: Search, frame: Frame, left: Remainder, relation: str) -> Iterator[Remainder]:
    for line in _moves(search, frame, left.gap, relation) if len(left.moves) < MAX_MOVES else ():
        known, found = frame.scalar_gap(line), []
        assert known is not None
        with tentatively():
            for multiplier in multipliers(frame, left.gap, known):
                signed = line.fact.op == "==" or _may_weigh(search, frame, multiplier)
                if signed and is_safe(frame, multiplier):
                    found.append(left.after(frame, line, multiplier))
        yield from found


def _may_weigh(search: Search, frame: Frame, multiplier: Term) -> bool:
    """Late in the search, a multiplier may have a sign that takes a proof of its own."""
    if search.may_hold(frame, multiplier):
        return True
    is_late = search.effort > 1 and search.depth < 2 and len(search.models(frame).ones) > 0
    return is_late and multiplier.value is None and not search.is_false(frame, multiplier)


def _wanted(frame: Frame, left: Remainder, relation: str) -> str:
    """A strict goal needs only one strict part."""
    signs = frame.scope.signs
    strict = (gap_relation(line.fact) == ">" and signs.shows(m, ">") for line, m in left.moves)
    return ">=" if relation == ">" and any(strict) else relation


def combined(search: Search, frame: Frame, goal: Relation, moves: Sequence[Move]) -> Line | None:
    """The goal as a sum of multiples of facts, once the signs of the multipliers are proved."""
    scope, signs = frame.scope, []
    for line, multiplier in moves:
        if line.fact.op != "==" and not scope.signs.shows(multiplier, ">="):
            sign = search.by_scalars(frame, multiplier)
            if not sign and search.effort > 1 and not search.may_hold(frame, multiplier):
                sign = search.prove_gap(frame, multiplier)
            if not sign:
                return None
            signs.append(sign)
    rest = scope.gap(goal)
    for line, multiplier in moves:
        rest = rest + scope.gap(line.fact) * -multiplier
    signs += frame.squares_in(rest, *(multiplier for _, multiplier in moves))
    lines, terms = [line for line, _ in moves], tuple(scope.tree(m) for _, m in moves)
    return frame.derived("combine", goal, lines + signs, terms=terms)


def by_scalars(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """Finishes with the scalar provers: by the sign of each coefficient, or else as a whole."""
    scope = frame.scope
    if relation != "==" and not search.may_hold(frame, gap):
        return None
    main = frozenset(k for a in gap.atoms if not is_parameter(frame, a) for k in a.free)
    main = frozenset(k for k in main if not isinstance(scope.unknowns[k].tree, Variable))
    parts = split(scope, gap, main)
    if (
        relation == ">="
        and main
        and all(
            scope.signs.shows(core, ">=") and search.may_hold(frame, c) for core, c in parts.items()
        )
    ):
        lines = [search.by_scalars(frame, c) for c in parts.values()]
        moves = [(line, core) for line, core in zip(lines, parts, strict=True) if line]
        if len(moves) == len(parts):
            return combined(search, frame, Relation(">=", scope.tree(gap), NIL), moves)
    return search.by_scalars(frame, gap, relation)
