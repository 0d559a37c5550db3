"""Finds the constant that `<~` or `O` hides, and proves the bound with it."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import rate_certificate, with_constant
from lemmacheck.proofs_checks.provers.attempt import Attempt, Proof
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Fixed
from lemmacheck.theory.language.statement import Statement, as_claim
from lemmacheck.theory.language.tree import Expr, Variable, free_variables
from lemmacheck.theory.language.writing import UNIT, call, literal, plus, times

MULTIPLES = (1, 2, 4, 16, 256, 65536)
MAX_TRIED = 14  # constants that no point has refuted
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
    for power in (1, 2, 3, 4):
        if down:
            yield times(*(part if power == 1 else call("^", part, power) for part in down))
        for group in groups:
            yield plus(1, *(part if power == 1 else call("^", part, power) for part in group))
            if len(group) > 1:
                yield times(*(call("^", plus(1, part), power) for part in group))
    yield from (call("exp", plus(*group)) for group in groups)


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


def prove_rate(
    statement: Statement, deadline: float, effort: int, with_sorts: Prover
) -> Proof | None:
    """The smallest constants that survive a quick search for a witness are tried in turn."""

    def prove(part: Statement, level: int, end: float) -> Proof | None:
        claim = as_claim(part)
        if claim is None:
            return with_sorts(part, end, level)
        attempt = attempts[repr(part)] = attempts.get(repr(part)) or Attempt(claim)
        return None if attempt.hopeless else attempt.round(level, end)

    attempts: dict[str, Attempt] = {}
    survivors = list(itertools.islice(_survivors(statement, deadline), MAX_TRIED))
    for level in range(2 * effort + 1):
        for count, constant in enumerate(survivors):
            now = time.monotonic()
            if now > deadline:
                return None
            positive, bound = with_constant(statement, constant)
            share = min(0.5 * 2**level, (deadline - now) / min(3, len(survivors) - count))
            proof = prove(bound, level, now + share)
            if proof and (
                sign := prove(positive, 0, deadline + 1) or prove(positive, 2, deadline + 1)
            ):
                certificate = rate_certificate(constant, sign.certificate, proof.certificate)
                steps = [
                    f"with the constant C = {to_plain(constant, statement.sorts)}",
                    *proof.steps,
                ]
                return Proof(
                    proof.method, steps, sorted({*sign.trusts, *proof.trusts}), certificate
                )
    return None
