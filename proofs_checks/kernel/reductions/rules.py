"""The rules of inference for statements. Each says in a sentence why it is sound."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lemmacheck.proofs_checks.kernel import certificate
from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.conditions import conditions_of
from lemmacheck.proofs_checks.kernel.reductions.information import MEANS
from lemmacheck.proofs_checks.kernel.reductions.laws import LAWS
from lemmacheck.proofs_checks.kernel.reductions.laws.vectors import inner_product
from lemmacheck.proofs_checks.kernel.reductions.means import LINEAR
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope, membership
from lemmacheck.proofs_checks.kernel.reductions.spectra import spectrum_start
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing, implies
from lemmacheck.proofs_checks.kernel.reductions.steps import Inference
from lemmacheck.proofs_checks.kernel.reductions.theorems import check_fact
from lemmacheck.proofs_checks.kernel.signs.context import NEGATION
from lemmacheck.proofs_checks.kernel.terms.quotients import Term
from lemmacheck.theory.language.shapes import check_assumption, index_sort, shape_of, shape_of_sort
from lemmacheck.theory.language.sorts import Law, Matrix, Sort, Vector
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    gap,
    gap_relation,
    limits,
    minus,
    plus,
    range_of,
    ranged,
    times,
)

FALSE = Relation(">", NIL, NIL)
NOT_IT = "a step does not give the fact that it states"
Trusts = set[str]


def derive(at: Standing, steps: Sequence[Inference], trusts: Trusts) -> Standing:
    """Checks the steps in turn, and notes what they take on trust."""
    for step in steps:
        new = [step.fact, *(premise for premise in step.premises if premise not in at.facts)]
        for fact in new:
            check_fact(fact, at.scope.sorts)
        for term in step.terms:
            shape_of(term, at.scope.sorts)
        if not at.scope.signs.absurd:
            at.need([*step.premises, *_dimensions([*new, *step.terms])])
            if step.rule in LAWS:
                law = LAWS[step.rule]
                require(law.gives(at, step.premises, *step.terms) == step.fact, NOT_IT)
                trusts.update(filter(None, [law.trusted]))
            else:
                require(step.rule in RULES, f"there is no rule {step.rule!r:.40}")
                RULES[step.rule](at, step, trusts)
        at = at.adding(step.fact, step.learn)
    return at


def _dimensions(nodes: Sequence[Expr | Assumption]) -> set[Relation]:
    """Any integer variable fits in `eye`, but only a positive one is a dimension."""
    parts = (part for node in nodes for part in walk(node))
    units = (part for part in parts if isinstance(part, Apply) and part.head == "eye")
    return {Relation(">=", size, UNIT) for unit in units for size in unit.args}


def _shows(at: Standing, steps: Sequence[Inference], fact: Assumption, trusts: Trusts) -> None:
    derive(at, steps, trusts).need([fact])


def evident(at: Standing, step: Inference, trusts: Trusts) -> None:
    """The fact is evident, or is a premise written in another way."""
    at.need([step.fact], step.premises)


def combine(at: Standing, step: Inference, trusts: Trusts) -> None:
    """The gap is a sum of multiples of the first premises' gaps, and a rest of the right sign.

    The multiplier of an inequality is not negative. The other premises may give these signs.
    """
    scope, fact = at.scope, step.fact
    assert isinstance(fact, Relation) and len(step.terms) <= len(step.premises)
    wanted, rest, strict = gap_relation(fact), gap(fact), False
    require(wanted != "!=", NOT_IT)
    for premise, multiplier in zip(step.premises, step.terms, strict=False):
        assert isinstance(premise, Relation) and shape_of(multiplier, scope.sorts).scalar
        own = gap_relation(premise)
        if own != "==":
            require(own != "!=" and wanted != "==", NOT_IT)
            at.need([Relation(">=", multiplier, NIL)], step.premises)
            strict |= own == ">" and at.holds(Relation(">", multiplier, NIL), step.premises)
        rest = call("-", rest, call("*", multiplier, gap(premise)))
    shape_of(rest, scope.sorts)
    at.need([Relation(">=" if strict else wanted, rest, NIL)], step.premises)


def scalar(at: Standing, step: Inference, trusts: Trusts) -> None:
    """A claim that holds for all numbers holds for these terms, which meet its assumptions."""
    assert step.lemma and isinstance(step.fact, Relation)
    scope, claim = at.scope, step.lemma.claim
    values = dict(zip(claim.domains, step.terms, strict=True))
    for part in (*claim.links, *claim.assumptions):
        check_assumption(part, claim.domains)
    for name, term in values.items():
        value = scope.value(term)
        assert isinstance(value, Term)
        require(scope.signs.is_integer(value) or not claim.domains[name].integer, NOT_IT)
    for assumption in claim.assumptions:
        instance = substitute(assumption, values)
        defined = (fact for fact, granted in conditions_of(scope, instance) if not granted)
        at.need([*defined, instance], step.premises)
    require(implies(scope, substitute(claim.links[0], values), step.fact), NOT_IT)
    trusts.update(certificate.replay(claim, step.lemma.certificate))


def rewrite(at: Standing, step: Inference, trusts: Trusts) -> None:
    """The fact is the first premise, with some terms replaced by what the others say they equal."""
    original, *equations = step.premises
    require(_replaces(at.scope, original, step.fact, equations, at.scope.sorts), NOT_IT)


def _replaces(
    scope: Scope, old: Any, new: Any, equations: list[Any], sorts: Mapping[str, Sort]
) -> bool:
    """`sorts` are those at this place, where an index may hide a variable."""
    if old == new:
        return True
    for equation in equations:
        if isinstance(equation, Relation) and equation.op == "==":
            sides = (equation.left, equation.right)
            if sides in ((old, new), (new, old)) and (
                NIL not in sides or _are_scalars(sorts, sides)
            ):
                return True
    labels = [(type(n), getattr(n, "head", 0), getattr(n, "op", 0)) for n in (old, new)]
    if labels[0] != labels[1] or not children(old) or len(children(old)) != len(children(new)):
        return False
    if scope.branching and (isinstance(old, Predicate) or getattr(old, "head", 0) in MEANS):
        return False  # in a case, an equation holds at some outcomes only
    if isinstance(old, Predicate) and old.head == "defined":
        return False  # what is undefined has a value here, which may equal that of another term
    pairs = list(zip(children(old), children(new), strict=True))
    if isinstance(old, Binder | Over | Forall):
        kept = [fact for fact in equations if old.index not in free_variables(fact)]
        whole = [fact for fact in kept if isinstance(fact, Forall) and fact.range == range_of(old)]
        is_ordered = not (isinstance(old, Binder) and old.head == "integral")
        inside = kept + [body_at(fact, Variable(old.index)) for fact in whole if is_ordered]
        below = {**sorts, old.index: index_sort(old, sorts)}
        if old.index != new.index or not _replaces(scope, *pairs.pop(0), inside, below):
            return False
    return all(_replaces(scope, *pair, equations, sorts) for pair in pairs)


def _are_scalars(sorts: Mapping[str, Sort], terms: tuple[Expr, Expr]) -> bool:
    return all(shape_of(term, sorts).scalar for term in terms)


def instance(at: Standing, step: Inference, trusts: Trusts) -> None:
    """What holds for every member of a range holds for this one.

    A random member is taken only where nothing else is random: a mean would not treat it as fixed.
    """
    scope, general, (member,) = at.scope, step.premises[0], step.terms
    assert isinstance(general, Forall)
    shape, wanted = shape_of(member, scope.sorts), shape_of_sort(scope.member_sort(general.range))
    require((shape.dimensions, shape.sort) == (wanted.dimensions, wanted.sort), NOT_IT)
    require(shape.integer or not limits(general.range), "an index is not an integer")
    require(not shape.random or _is_sure(scope, general), "a member of a range is random")
    at.need(membership(member, general.range), step.premises)
    require(body_at(general, member) == step.fact, NOT_IT)


def _is_sure(scope: Scope, node: Any) -> bool:
    def plain(part: Any) -> bool:
        averages = isinstance(part, Apply) and part.head in MEANS
        about_laws = isinstance(part, Predicate) and part.head not in ("in", "defined")
        return not (averages or about_laws) and all(map(plain, children(part)))

    return plain(node) and not any(scope.unknowns[name].random for name in free_variables(node))


def generalise(at: Standing, step: Inference, trusts: Trusts) -> None:
    """What holds for a member of which nothing else is known holds for every member."""
    fact, (steps,) = step.fact, step.parts
    assert isinstance(fact, Forall)
    _shows(at.entering(fact, step.name), steps, body_at(fact, Variable(step.name)), trusts)


def induction_starts(at: Standing, fact: Forall, name: str) -> list[tuple[Standing, Assumption]]:
    """Where the first case and the step of an induction stand, and what each must show."""
    ends, n = limits(fact.range), Variable(name)
    assert ends
    first = at.supposing(Relation("<=", *ends))
    later = at.entering(Forall(name, call("..", ends[0], minus(ends[1], 1)), FALSE), name)
    index = (
        fact.index if fact.index != name else later.scope.fresh(name, avoid=free_variables(fact))
    )
    so_far = Forall(index, call("..", ends[0], n), body_at(fact, Variable(index)))
    later = later.adding(so_far).adding(body_at(fact, n))
    return [(first, body_at(fact, ends[0])), (later, body_at(fact, plus(n, UNIT)))]


def induction(at: Standing, step: Inference, trusts: Trusts) -> None:
    """It holds at the low end, and at each later index if it does at all those before."""
    assert isinstance(step.fact, Forall)
    starts = induction_starts(at, step.fact, step.name)
    for (inner, goal), steps in zip(starts, step.parts, strict=True):
        _shows(inner, steps, goal, trusts)


def opposite(case: Relation) -> Relation:
    return Relation(NEGATION[case.op], case.left, case.right)


def cases(at: Standing, step: Inference, trusts: Trusts) -> None:
    """At each outcome two numbers compare in the named way, or they do not."""
    left, right = step.terms
    case = Relation({"at_least": ">=", "equal": "=="}[step.name], left, right)
    require(_are_scalars(at.scope.sorts, (left, right)), NOT_IT)
    for supposed, steps in zip((case, opposite(case)), step.parts, strict=True):
        _shows(at.supposing(supposed), steps, step.fact, trusts)


def absurd(at: Standing, step: Inference, trusts: Trusts) -> None:
    """Where 0 > 0, there is no case to prove anything of."""
    at.need([FALSE])


def averaged(head: str, premise: Assumption, given: Sequence[Expr] = ()) -> Relation:
    """A relation with `E` on both sides, or a `forall` with a sum, mean or integral."""
    relation = premise.body if isinstance(premise, Forall) else premise
    assert isinstance(relation, Relation) and isinstance(premise, Forall) == (head != "E")

    def mean(side: Expr) -> Expr:
        if side == NIL:
            return side
        if isinstance(premise, Forall):
            return ranged(head, side, premise.index, premise.range)
        return call("E", side, *given)

    return Relation(relation.op, mean(relation.left), mean(relation.right))


def mean(at: Standing, step: Inference, trusts: Trusts) -> None:
    """Sums and finite means are monotone, and strictly so unless they are over nothing.

    The given terms of an expectation follow as a second premise, `known(0 | ...)`.
    """
    head, premise, fact = step.name, step.premises[0], step.fact
    given = step.premises[1].args[1:] if head == "E" and step.premises[1:] else ()  # type: ignore[union-attr]
    require(head in ("E", *LINEAR) and fact == averaged(head, premise, given), NOT_IT)
    assert isinstance(fact, Relation)
    require(fact.op != "!=", NOT_IT)
    if isinstance(premise, Relation):
        require(not at.scope.branching, "a case holds at some outcomes only, and has no mean")
        at.need([] if fact.op == "==" else [Predicate("integrable", (gap(premise),))])
        return
    assert isinstance(premise, Forall)
    ends = limits(premise.range)
    require(head == "sum" or not ends, NOT_IT)
    is_law = not ends and isinstance(shape_of(premise.range, at.scope.sorts).sort, Law)
    require(is_law == (head == "mean"), NOT_IT)
    if gap_relation(fact) == ">" and not is_law:
        require(ends, "a set may be empty")
        at.need([Relation("<=", *ends)] if ends else [], step.premises)


def pairing_start(at: Standing, fact: Relation, name: str) -> tuple[Standing, Relation]:
    """A fresh vector or matrix, and what a relation of such values says when paired with it."""
    size, relation = shape_of(gap(fact), at.scope.sorts).dimensions, gap_relation(fact)
    whole = relation == "==" and len(size) == 2
    sort = Matrix(size[0], size[1]) if whole else Vector(size[0])
    inner, v = Standing(at.scope.declare(name, sort), at.facts), Variable(name)
    if relation == ">":
        inner = inner.supposing(Relation(">", call("dot", v, v), NIL))
    image = gap(fact) if relation == "==" else times(gap(fact), v)
    return inner, Relation(relation, inner_product(inner, v, image), NIL)


def pairing(at: Standing, step: Inference, trusts: Trusts) -> None:
    """What is orthogonal to everything is 0, and the semidefinite order is that of the quadratic
    forms. Countably many fixed vectors decide both, unless the order is strict and random."""
    fact, (steps,) = step.fact, step.parts
    assert isinstance(fact, Relation)
    strict = gap_relation(fact) == ">" and not at.scope.is_random(gap(fact))
    require(gap_relation(fact) in (">=", "==") or strict, NOT_IT)
    inner, goal = pairing_start(at, fact, step.name)
    _shows(inner, steps, goal, trusts)


def spectrum(at: Standing, step: Inference, trusts: Trusts) -> None:
    """Functions of one symmetric matrix are all diagonal in the basis of its eigenvectors."""
    (matrix,), (steps,) = step.terms, step.parts
    assert isinstance(step.fact, Relation)
    inner, goals = spectrum_start(at, step.fact, matrix, step.name, step.premises)
    derive(inner, steps, trusts).need(goals)


RULES: dict[str, Callable[[Standing, Inference, Trusts], None]] = {
    rule.__name__: rule
    for rule in (evident, combine, scalar, rewrite, instance, generalise, induction)
    + (cases, absurd, mean, pairing, spectrum)
}
