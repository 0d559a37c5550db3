"""Finds the constant that `<~` or `O` hides, and proves the bound with it."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import rate_certificate, with_constant
from lemmacheck.proofs_checks.provers.attempt import Attempt, Proof
from lemmacheck.proofs_checks.provers.statements.narration import tidy
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Fixed
from lemmacheck.theory.language.statement import Statement, as_claim
from lemmacheck.theory.language.tree import Expr, Variable, free_variables, has_head, walk
from lemmacheck.theory.language.writing import UNIT, call, literal, plus, times

MULTIPLES = (1, 2, 4, 16, 256, 65536)
MAX_TRIED = 14  # constants that no point has refuted
GENEROUS, GLANCE_SECONDS = 256, 0.2
SEARCH_SECONDS = 0.25  # for a point against one shape
Prover = Callable[[Statement, float, int], Proof | None]


def _shapes(statement: Statement) -> Iterator[Expr]:
    """How a constant may grow with the variables that it is allowed to depend on."""
    yield UNIT
    used = set().union(*map(free_variables, (*statement.links, *statement.assumptions)))
    fixed = {n: s.of for n, s in statement.sorts.items() if isinstance(s, Fixed) and n in used}
    up: list[Expr] = []
    down: list[Expr] = []
    for name, domain in fixed.items():
        value = Variable(name)
        if domain.low is None or domain.high is None:
            up.append(value if domain.low is not None and domain.low >= 0 else call("abs", value))
        if domain.low is not None and domain.low_open:
            down.append(call("/", 1, plus(value, literal(-domain.low))))
        if domain.high is not None and domain.high_open:
            down.append(call("/", 1, call("-", literal(domain.high), value)))
    groups = [group for group in dict.fromkeys(map(tuple, (up, down, up + down))) if group]
    for power in (1, 2, 3, 4, 6):
        if down:
            yield times(*(_raised(part, power) for part in down))
        for group in groups:
            yield plus(1, *(_raised(part, power) for part in group))
            if len(group) > 1:
                yield times(*(_raised(plus(1, part), power) for part in group))
    for power in (1, 2):
        yield from (call("exp", _raised(plus(*group), power)) for group in groups)


def _raised(base: Expr, power: int) -> Expr:
    return base if power == 1 else call("^", base, power)


def _is_refuted(statement: Statement, deadline: float, *, thorough: bool = False) -> bool:
    if claim := as_claim(statement):
        hunt, soon = Hunt(claim, 0), min(deadline, time.monotonic() + SEARCH_SECONDS)
        return bool(hunt.quick(deadline) or (thorough and hunt.thorough(soon)))
    return ModelProbe(statement).test(statement.links[0]).fails


def _survivors(statement: Statement, deadline: float) -> Iterator[Expr]:
    """The least few multiples of each shape, if a search finds no point against a large one."""
    shapes = list(_shapes(statement))
    for shape in shapes:
        if time.monotonic() > deadline:
            return
        bounds = {k: with_constant(statement, k)[1] for m in MULTIPLES for k in [times(m, shape)]}
        tested = list(bounds.values())[-1 if len(shapes) == 1 else -2]
        if not _is_refuted(tested, deadline, thorough=len(shapes) > 1):
            alive = (k for k, bound in bounds.items() if not _is_refuted(bound, deadline))
            yield from itertools.islice(alive, 3 if len(shapes) == 1 else 2)


class _Rate:
    def __init__(self, statement: Statement, deadline: float, with_sorts: Prover) -> None:
        self.statement, self.deadline, self.with_sorts = statement, deadline, with_sorts
        self.attempts: dict[str, Attempt] = {}

    def _prove(self, part: Statement, level: int, end: float) -> Proof | None:
        claim = as_claim(part)
        if claim is None:
            return self.with_sorts(part, end, level)
        attempt = self.attempts[repr(part)] = self.attempts.get(repr(part)) or Attempt(claim)
        return None if attempt.hopeless else attempt.round(level, end)

    def by(self, constant: Expr, everywhere: bool, level: int, end: float) -> Proof | None:
        positive, bound = with_constant(self.statement, constant, everywhere)
        proof, late = self._prove(bound, level, min(end, self.deadline)), self.deadline + 1
        sign = proof and (self._prove(positive, 0, late) or self._prove(positive, 2, late))
        if not (proof and sign):
            return None
        certificate = rate_certificate(constant, everywhere, sign.certificate, proof.certificate)
        first = f"with the constant C = {to_plain(tidy(constant), self.statement.sorts)}"
        trusts = sorted({*sign.trusts, *proof.trusts})
        return Proof(proof.method, [first, *proof.steps], trusts, certificate)

    def at_a_glance(self, constant: Expr) -> Proof | None:
        if _is_refuted(with_constant(self.statement, constant, True)[1], self.deadline):
            return None
        end = time.monotonic() + GLANCE_SECONDS
        return self.by(constant, True, 0, end) or self.by(constant, True, 1, end)

    def by_shape(self) -> Proof | None:
        """A generous multiple of the right shape is quickly proved, even away from the limits.

        That tells the shape better than a search does, whose point may have to lie very far out.
        """
        shapes = list(_shapes(self.statement))
        shapes.sort(key=lambda shape: sum(has_head(x, "+") for x in walk(shape)))
        end = (time.monotonic() + self.deadline) / 2
        for shape in shapes if len(shapes) > 1 else ():
            if time.monotonic() < end and (proof := self.at_a_glance(times(GENEROUS, shape))):
                smaller = (self.at_a_glance(times(m, shape)) for m in MULTIPLES if m < GENEROUS)
                return next(filter(None, smaller), proof)
        return None


def prove_rate(
    statement: Statement, deadline: float, effort: int, with_sorts: Prover
) -> Proof | None:
    """The smallest constants that survive a quick search for a witness are tried in turn."""
    rate = _Rate(statement, deadline, with_sorts)
    if proof := rate.by_shape():
        return proof

    def tries() -> Iterator[tuple[Expr, int]]:
        found = []
        for constant in itertools.islice(_survivors(statement, deadline), MAX_TRIED):
            found.append(constant)
            yield constant, 0
        yield from ((k, level) for level in range(1, 2 * effort + 1) for k in found)

    for constant, level in tries():
        now = time.monotonic()
        if now > deadline:
            return None
        end = now + min(0.5 * 2**level, (deadline - now) / 2)
        if proof := rate.by(constant, False, level, end):
            return proof
    return None
