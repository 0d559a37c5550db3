"""A claimed link becomes a step: its readings, and the facts near it."""

from __future__ import annotations

from lemmacheck.proofs_checks.steps.claiming import Claimed
from lemmacheck.proofs_checks.steps.consequences import consequences
from lemmacheck.proofs_checks.steps.facts import Fact, Goal, Step
from lemmacheck.proofs_checks.steps.library import Library
from lemmacheck.proofs_checks.steps.lines import RECENT, near
from lemmacheck.theory.documents.links import marked_otherwise
from lemmacheck.theory.documents.notation import Notation, Unread
from lemmacheck.theory.language.tree import Expr, Relation, children, free_variables


def make_step(claimed: Claimed, within: int | None, library: Library, notation: Notation) -> None:
    line, scope = claimed.line, claimed.scope
    if line is None:
        return
    try:
        if reason := line.link.doubt or marked_otherwise(line.link):
            line.reason = reason
            return
        readings = notation.read(line.link)
    except Unread as unread:
        line.reason = unread.reason
        return
    goals = tuple(
        Goal(
            r.relation,
            dict(r.sorts),
            r.supposed,
            (*sorted(r.opaque),),
            (*sorted(r.guessed),),
            r.laws,
            r.strained,
        )
        for r in readings
    )
    names = frozenset(free_variables(goals[0].relation))
    cited = [*library.cited(claimed.references, scope, within), *claimed.stated]
    cited += library.called_on(claimed.words, within) if within is not None else []
    far = [*library.lemmas(within), *library.called_on(scope.words, within)]
    far += library.cited(list(dict.fromkeys(scope.cited)), scope, within)
    if line.concludes:
        sides = (goals[0].relation.left, goals[0].relation.right)
        cited += [f for f in scope.facts if f in scope.own and _shares_side(f, sides)][-3:]
    far, cited = library.seen_from(far, scope), library.seen_from(cited, scope)
    in_proof = within is not None or bool(scope.words)
    claims = library.statements[within].claims if within in library.statements else []
    held = [f for f in scope.facts if not in_proof or f in scope.own or _serves_proof(f, claims)]
    # A line with two readings is taken in the likelier, but only by a link with the same doubt.
    far, held, cited = (
        [fact for fact in group if fact.doubt in ("", readings[0].doubt)]
        for group in (far, held, cited)
    )
    latest = [fact for fact in reversed(held) if fact in scope.own and fact.kind == "line"]
    facts = near(names, [*far, *held], latest[:RECENT], cited)
    facts += consequences(facts, goals[0], notation.departures(line.link))
    places = {fact: place for place, fact in enumerate(facts)}
    letters = {name: notation.letter(name) for name in sorted(names)}
    doubts = [
        scope.doubts[letter].replace("{}", letter)
        for letter in dict.fromkeys([*letters.values(), "", "="])
        if letter in scope.doubts
    ]
    mentioned = names.union(*(fact.names for fact in facts))
    iterates = sorted(mentioned & notation.iterates)
    line.otherwise = claimed.otherwise
    line.step = Step(
        goals,
        tuple(facts),
        cited=tuple(sorted({places[fact] for fact in cited if fact in places})),
        recent=tuple(places[fact] for fact in latest[:RECENT]),
        may_define=claimed.otherwise is not None,
        assumed=claimed.otherwise == "hypothesis",
        doubts=tuple(dict.fromkeys(doubts)),
        unread=tuple(sorted(n for n in mentioned if notation.letter(n) in scope.unread)),
        doubted=tuple(sorted(n for n in mentioned if notation.letter(n) in scope.doubts)),
        iterates=tuple(iterates),
        drawn=tuple(filter(notation.starts_at_random, iterates)),
        words=claimed.words,
        hedge=claimed.hedge,
        outside="@" in claimed.words,
        unusable=not all(map(library.knows, claimed.references)),
        likely=claimed.likely,
    )


def _serves_proof(fact: Fact, claims: list[Fact]) -> bool:
    """Of the lines of running text only the setting does, unless it says what is to be proved."""
    if fact.kind != "line" or not fact.setting:
        return fact.kind != "line"
    sides = children(fact.says)[:1] if isinstance(fact.says, Relation) else ()
    return not any(fact.says == one.says or _shares_side(one, sides) for one in claims)


def _shares_side(fact: Fact, sides: tuple[Expr, ...]) -> bool:
    says = fact.says
    if fact.kind != "line" or not isinstance(says, Relation):
        return False
    return any(side in sides and free_variables(side) for side in (says.left, says.right))
