"""Hands a goal to the scalar provers, with each unknown as a variable."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

from lemmacheck.proofs_checks.kernel import INTEGER, REAL, Lemma, Term, Unknown, Unknowns, variable
from lemmacheck.proofs_checks.provers.attempt import Attempt, Proof
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.tree import (
    Claim,
    Domain,
    Expr,
    Relation,
    Variable,
    size,
    substitute,
)
from lemmacheck.theory.language.writing import NIL, gap_relation, literal

SHORT = 24  # nodes; a longer fact is left out if it has a sequence or a function that a goal lacks
MAX_FACTS, MAX_UNKNOWNS = 14, 16
STOCK_SECONDS, SPARE_SECONDS = 10.0, 60.0
Known = tuple[Term, str, Line | None]  # a gap and its relation to 0; no line if the scope shows it
_LEMMAS: dict[str, tuple[int, dict[str, Any] | None]] = {}


def facts_around(frame: Frame, term: Term, reach: int = 1) -> list[Known]:
    """The scalar facts on a term's unknowns, and on plain variables that those bring in."""

    def own(line: Line) -> list[Known]:
        gap = frame.scalar_gap(line)
        is_news = gap is not None and not frame.scope.signs.shows(gap, gap_relation(line.fact))
        return [(gap, gap_relation(line.fact), line)] if gap is not None and is_news else []

    def work() -> list[Known]:
        unknowns, names, sorts = frame.scope.unknowns, term.free, frame.scope.sorts
        letters = frozenset().union(*(unknowns[key].free for key in names))
        known: list[Known] = [(gap, sign, None) for gap, sign in frame.scope.signs.facts]
        for line in frame.lines:
            others = (sorts.get(name) for name in line.names - letters)
            if size(line.fact) <= SHORT or all(isinstance(sort, Domain) for sort in others):
                known += frame.remembered(("known", line), partial(own, line))
        for _ in range(reach):
            for gap, _, _ in known:
                plain = all(isinstance(unknowns[key].tree, Variable) for key in gap.free - names)
                if gap.free & term.free and (plain or len(gap.num) <= 3):
                    names |= gap.free
        return [fact for fact in known if fact[0].free <= names and fact[0].free]

    return frame.remembered(("around", term.free, reach), work)


def _bounds(unknown: Unknown, name: Variable) -> Iterator[Relation]:
    for end, relation in ((unknown.span.low, ">"), (unknown.span.high, "<")):
        if not end.infinite:
            value = literal(Fraction(int(end.value.p), int(end.value.q)))
            yield Relation(relation + "=" * (not end.nudge), name, value)


def _needs(frame: Frame, term: Term) -> Iterator[Known]:
    """What the scope shows of the parts of a term, which a lemma needs in order to be defined."""
    signs = frame.scope.signs
    parts = [
        arg for atom in term.inner_atoms if atom.head in ("root", "log", "pow") for arg in atom.args
    ]
    for whole in (term, *(arg for atom in term.inner_atoms for arg in atom.args)):
        parts += [factor for factor, _ in whole.denominator.factors()[1]]
    for part in dict.fromkeys(parts):
        relation = next((r for r in (">", "<", ">=", "!=") if signs.shows(part, r)), None)
        if relation and part.free and not frame.scope.always.shows(part, relation):
            yield part, relation, None


def scalar_lemma(
    frame: Frame,
    gap: Term,
    relation: str,
    facts: Sequence[Known],
    level: int,
    deadline: float,
    spelt: bool = False,
) -> Line | None:
    """`gap relation 0`, if the scalar provers find it by their round `level`.

    With `spelt` each unknown is a formula in plain variables, and the provers are given that.
    """
    scope = frame.scope
    facts = sorted(facts, key=lambda fact: len(fact[0].num))[:MAX_FACTS]
    terms = [gap, *(fact[0] for fact in facts)]
    facts = [need for term in terms for need in _needs(frame, term)] + facts
    keys = sorted(frozenset().union(*(term.free for term in terms)))
    formulas = [scope.unknowns[key] for key in keys] if spelt else []
    keys = sorted(frozenset().union(*(x.free for x in formulas))) if spelt else keys
    if len(keys) > MAX_UNKNOWNS:
        return None
    names, plain = {key: Variable(f"v{k}") for k, key in enumerate(keys)}, Unknowns()
    plain.update({key: replace(scope.unknowns[key], tree=names[key]) for key in keys})
    plain.update({x.key: replace(x, tree=substitute(x.tree, names)) for x in formulas})
    assumptions = [b for key in keys for b in _bounds(scope.unknowns[key], names[key])]
    assumptions += [Relation(sign, plain.tree(term), NIL) for term, sign, _ in facts]
    domains: dict[str, Domain] = {
        names[key].name: INTEGER if scope.signs.is_integer(variable(key)) else REAL for key in keys
    }
    link = Relation(relation, plain.tree(gap), NIL)
    claim = Claim((link,), domains, tuple(dict.fromkeys(assumptions)))
    certificate = _certificate(claim, level, deadline)
    if certificate is None:
        return None
    return frame.derived(
        "scalar",
        Relation(relation, scope.tree(gap), NIL),
        [line for _, _, line in facts if line],
        terms=tuple(scope.unknowns[key].tree for key in keys),
        lemma=Lemma(claim, certificate),
    )


def stock_lemma(
    frame: Frame,
    text: str,
    assume: Sequence[str],
    values: Mapping[str, Expr],
    premises: Sequence[Line],
) -> Line | None:
    """A small claim about real numbers, at some terms. The premises show what is not evident."""
    claim = stock_claim(text, tuple(assume))
    certificate = _certificate(claim, 3, time.monotonic() + STOCK_SECONDS)
    if certificate is None:
        return None
    terms = tuple(values[name] for name in claim.domains)
    fact = substitute(claim.links[0], values)
    return frame.derived("scalar", fact, premises, terms=terms, lemma=Lemma(claim, certificate))


@cache
def stock_claim(text: str, assume: tuple[str, ...]) -> Claim:
    return read_claim(text, {}, assume)


def _certificate(claim: Claim, level: int, deadline: float) -> dict[str, Any] | None:
    """The same small lemmas come up again and again, so the answers are kept."""
    key = repr(claim)
    tried, found = _LEMMAS.get(key, (-1, None))
    if found is None and tried < level:
        attempt = Attempt(claim)
        for round_ in range(tried + 1, level + 1):
            if attempt.hopeless or time.monotonic() >= deadline:
                break
            if proof := _round(attempt, round_, deadline):
                found = proof.certificate
                break
        if len(_LEMMAS) > 5000:
            _LEMMAS.clear()
        if found or time.monotonic() < deadline:
            _LEMMAS[key] = level, found
    return found


def _round(attempt: Attempt, level: int, deadline: float) -> Proof | None:
    """Where there is time to spare, a round that a busy machine cut short is given it again."""
    seconds, start, processor = 0.4 * 2**level, time.monotonic(), time.process_time()
    proof = attempt.round(level, min(deadline, start + seconds))
    now, share = time.monotonic(), (time.process_time() - processor) / seconds
    if proof or now < start + seconds or share > 0.5 or deadline - now < SPARE_SECONDS:
        return proof
    return Attempt(attempt.claim).round(level, now + seconds / max(share, 0.05))
