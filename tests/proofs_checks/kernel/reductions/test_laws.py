"""Each law against exact models, whose evaluator shares nothing with the normal forms."""

import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.kernel import (
    FAULTS,
    LAWS,
    Rejected,
    assumed,
    start,
    with_constant,
)
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.shapes import ShapeError, check_assumption
from lemmacheck.theory.language.tree import Predicate, Relation, substitute

TEXT = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name("laws.txt").read_text())
APPLIES, DOES_NOT, NEEDS_SYMMETRY = (table.splitlines() for table in TEXT.split("\n\n"))


def apply(write, row, without=None, bare=False):
    """The statement that a law's fact follows from the assumptions. Raises if the law refuses."""
    name, text = row.split(":", 1)
    terms, *assume = (part.strip() for part in text.split(";"))
    kept = [fact for fact in assume if fact != without]
    statement = write.statement("c == c", [fact.lstrip("+") for fact in kept], row)
    at = start(statement, statement.assumptions if bare else assumed(statement))
    premises = [write.fact(fact) for fact in kept if fact[0] != "+"]
    fact = LAWS[name].gives(at, premises, *map(write.term, filter(None, terms.split(" & "))))
    fact = substitute(fact, {at.scope.unknowns.unnamed: write.term("floor(trace(eye()))")})
    if isinstance(fact, Relation):
        check_assumption(fact, statement.sorts)
    return replace(statement, links=(fact,))


def refuses(write, row, **options):
    try:
        apply(write, row, **options)
    except (Rejected, ShapeError, *FAULTS):
        return True
    return False


@pytest.mark.parametrize("row", APPLIES)
def test_a_law_holds_in_models_and_needs_each_assumption(write, row):
    statement = apply(write, row)
    (fact,) = statement.links
    if isinstance(fact, Predicate) and fact.head == "known":
        mean = write.term("E(W[i] | W[j])")
        statement = replace(statement, links=(Relation("==", mean, fact.args[0]),))
    if fact != Predicate("integrable", getattr(fact, "args", ())):  # in a finite model all are
        hunt = ModelHunt(statement)
        assert hunt.quick(math.inf) is None and hunt.tried >= 3
    for fact in (part.strip() for part in row.split(";")[1:]):
        assert refuses(write, row, without=fact), fact


@pytest.mark.parametrize("row", DOES_NOT)
def test_a_law_refuses_what_it_is_not_about(write, row):
    assert refuses(write, row)


@pytest.mark.parametrize("row", NEEDS_SYMMETRY)
def test_an_order_does_not_bring_symmetry(write, row):
    assert refuses(write, row, bare=True) and not refuses(write, row)


def test_each_law_meets_models():
    assert {row.split(":")[0] for row in APPLIES} == set(LAWS)


RATE = {"K": "constant real (0, oo)", "n": "int [1, oo) -> oo", "x": "real -> 1", "m": "int"}


@pytest.mark.parametrize("constant", ["m", "n", "K*x", "trace(eye())", "sum(K, k, 1, m)"])
def test_the_constant_of_a_rate_depends_on_constants_only(write, constant):
    with pytest.raises(Rejected, match="depends on what it may not"):
        with_constant(read_statement("m*n <~ K*n*x", RATE), write.term(constant))


def test_the_constant_of_a_rate_is_positive_by_facts_on_constants_only(write):
    rate = read_statement("n <~ n", RATE, ["K <= 5", "K >= m", "m >= 2"])
    positive, _ = with_constant(rate, write.term("K - 1"))
    assert positive.assumptions == (write.fact("K <= 5"),)
    assert ModelHunt(positive).quick(math.inf)


@pytest.mark.parametrize(
    ("rate", "holds"),
    [
        ("3/n <~ 1", True),
        ("5 <~ 1", False),
        ("16/n <~ 1", True),  # from n = 4 on
        ("17/n <~ 1", False),
        ("16*abs(x - 1) <~ -1", True),
        ("17*(1 - x) <~ 1", False),
        ("(x - 1)/(x - 1) <~ 1", True),
        ("x == 1 + O(1/16)", True),
        ("0 == 5 + O(1)", False),
        ("0 >= 5 - O(1)", False),
        ("0 <= 5 + O(0)", True),
    ],
)
def test_the_bound_of_a_rate_with_the_constant_4(write, rate, holds):
    _, bound = with_constant(read_statement(rate, RATE), write.term("4"))
    hunt = ModelHunt(bound)
    assert bool(hunt.quick(math.inf) or (not holds and hunt.thorough(math.inf))) != holds


def test_a_bound_that_holds_everywhere_assumes_nothing_of_the_limits(write):
    rate = read_statement("16/n <~ 1", RATE, ["m >= 2"])
    _, bound = with_constant(rate, write.term("4"), everywhere=True)
    assert bound.assumptions == rate.assumptions and ModelHunt(bound).quick(math.inf)
