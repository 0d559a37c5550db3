"""The checker of a statement's witnesses: evaluate its own tree in the model. It never searches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from flint import ctx

from lemmacheck.numerics.balls.display import value_text
from lemmacheck.numerics.balls.evaluate import MAX_OPERATIONS
from lemmacheck.numerics.balls.values import Budget, NoValue, Undecided, Undefined
from lemmacheck.proofs_checks.kernel.certificate import replay
from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.exact_signs import exact_sign
from lemmacheck.proofs_checks.kernel.models.arithmetic import Exact, enclosure
from lemmacheck.proofs_checks.kernel.models.evaluation import Model, Outside
from lemmacheck.proofs_checks.kernel.models.listed import Listed
from lemmacheck.proofs_checks.kernel.models.paths import path_claim, read_path
from lemmacheck.proofs_checks.kernel.models.values import Spread, lift, outcomes
from lemmacheck.proofs_checks.kernel.reductions.rates import is_rate
from lemmacheck.proofs_checks.kernel.witness import Evidence
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.shapes import check_statement
from lemmacheck.theory.language.sorts import Tending
from lemmacheck.theory.language.statement import Statement, asymptotic_sides, sort_conditions
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    free_variables,
    walk,
)

PRECISIONS = (256, 2048)  # bits
Answer = TypeVar("Answer")


def check_model(
    statement: Statement,
    witness: Mapping[str, Any],
    verdict: str,
    certificate: dict[str, Any] | None = None,
) -> Evidence:
    """Raise Rejected unless the witness shows this verdict. A path needs its certificate."""
    if verdict == "refuted" and is_rate(statement):
        _require_sense(statement)
        claim = path_claim(statement, read_path(statement, witness))
        if certificate is None:
            raise Rejected("a path needs the certificate of its conditions")
        return Evidence("refuted", trusts=replay(claim, certificate))
    evidence = examine_model(statement, witness)
    require(evidence.verdict == verdict, f"the claim is {evidence.verdict} at the witness")
    return evidence


def examine_model(
    statement: Statement, witness: Mapping[str, Any], budget: Budget | None = None
) -> Evidence:
    """How a statement fails in a model. Raises Rejected unless it certainly does."""
    far_out = any(isinstance(sort, Tending) for sort in statement.sorts.values())
    require(not far_out, "one point shows nothing about a limit")
    return _in_model(statement, witness, budget, partial(_evidence, statement))


def is_model(
    statement: Statement, witness: Mapping[str, Any], budget: Budget | None = None
) -> bool:
    """True only for a witness that is shown to meet the sorts and the assumptions."""
    try:
        return _in_model(statement, witness, budget, partial(_has_extrema_finite, statement))
    except Rejected:
        return False


def has_extrema(statement: Statement) -> bool:
    """Whether a link has a sup, inf, max or min over an index, and so assumes a range not empty."""
    return any(_is_extremum(part) for link in statement.links for part in walk(link))


def _is_extremum(part: Expr) -> bool:
    return isinstance(part, Over) and part.head in ("sup", "inf", "max", "min")


def _has_extrema_finite(statement: Statement, model: Model) -> bool:
    try:
        for link in statement.links if has_extrema(statement) else ():
            for side in asymptotic_sides(link) or (link.left, link.right):
                model.value(side)
    except Undefined:
        _require_ranges(statement, model)
    return True


def _require_sense(statement: Statement) -> None:
    try:
        check_statement(statement)
    except InputError as error:
        raise Rejected(str(error)) from None


def _in_model(
    statement: Statement, witness: Any, budget: Budget | None, ask: Callable[[Model], Answer]
) -> Answer:
    """Ask a question of a model of the assumptions, at rising precision."""
    _require_sense(statement)
    budget = budget or Budget(MAX_OPERATIONS)
    for precision in PRECISIONS:
        try:
            with ctx.workprec(precision):
                model = Listed(statement.sorts, witness, Exact(exact_sign), budget)
                _require_admissible(statement, model)
                return ask(model)
        except Outside as outside:
            raise Rejected(outside.reason) from None
        except Undecided:
            continue
        except (InputError, Undefined) as error:
            raise Rejected(f"the witness cannot be read: {_cause(error)}") from None
        except RecursionError:
            raise Rejected("the witness is nested too deeply") from None
    raise Rejected("the claim could not be evaluated at the witness")


def _cause(error: Exception) -> str:
    return "a number in it has no value" if isinstance(error, NoValue) else str(error)


def _require_admissible(statement: Statement, model: Model) -> None:
    for assumption in (*sort_conditions(statement), *statement.assumptions):
        with suppress(Undefined):
            if model.holds(assumption):
                continue
        raise Rejected(f"the witness does not meet {to_plain(assumption, statement.sorts)}")


def _evidence(statement: Statement, model: Model) -> Evidence:
    links = statement.links
    try:
        if is_rate(statement):
            for side in asymptotic_sides(links[0]) or ():
                model.value(side)
            raise Rejected("only a path refutes a claim with <~ or O")
        failures = [failure for link in links for failure in _failures(link, model)]
    except Undefined as failure:
        _require_ranges(statement, model)
        part = failure.part
        return Evidence("undefined", part=to_plain(part, statement.sorts) if part else None)
    for link, values in failures:
        if values is not None:
            named = to_plain(link, statement.sorts) if len(links) > 1 else None
            return Evidence("refuted", values, named)
    if failures:
        raise Undecided
    raise Rejected("the claim is not seen to fail at the witness")


def _failures(link: Relation, model: Model) -> Iterator[tuple[Relation, dict[str, str] | None]]:
    """The sides at each outcome where a link fails, and None where that cannot be told."""
    pairs = lift(lambda *pair: pair, *model.sides(link))
    for place, (left, right) in enumerate(outcomes(pairs), 1):
        try:
            if not model.related(link.op, left, right):
                where = {"outcome": str(place)} if type(pairs) is Spread else {}
                yield link, _side_texts(left, right) | where
        except Undefined:
            raise Undefined(_gap(link)) from None
        except Undecided:
            yield link, None


def _gap(link: Relation) -> Expr:
    """The difference that the semidefinite order needs to be symmetric."""
    return Apply("-", (link.right, link.left) if link.op[0] == "<" else (link.left, link.right))


def _require_ranges(statement: Statement, model: Model) -> None:
    """An undefined part ends the evaluation, perhaps before a supremum shows its empty range."""
    parts = [part for link in statement.links for part in walk(link)]
    indices = {part.index for part in parts if isinstance(part, Binder | Over)}
    for part in parts:
        if isinstance(part, Over) and _is_extremum(part):
            plain = not free_variables(part.range) & indices
            require(plain and model.members(part.range, {}), f"a {part.head} may run over nothing")


def _side_texts(left: Any, right: Any) -> dict[str, str]:
    for digits in (8, 20, 50):
        texts = {"left": _text(left, digits), "right": _text(right, digits)}
        if texts["left"] != texts["right"]:
            return texts
    return {"left": _text(left, 8), "right": _text(right, 8)}


def _text(value: Any, digits: int) -> str:
    if isinstance(value, tuple):
        return "[" + ", ".join(_text(x, digits) for x in value) + "]"
    return value_text(enclosure(value), digits)
