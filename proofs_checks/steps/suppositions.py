"""What is supposed where the text is silent. A proved link lists those that it used."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import factorial
from typing import Any

from lemmacheck.proofs_checks.kernel import conditions
from lemmacheck.proofs_checks.steps.facts import Fact, Property, Step
from lemmacheck.proofs_checks.steps.scopes import fixes_value
from lemmacheck.proofs_checks.steps.terms import (
    AVERAGES,
    ZERO,
    Placed,
    Ranges,
    changed_parts,
    for_each,
    offset,
    placed_terms,
    root,
    shifted,
    terms,
)
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.likeness import Difference, differences, factors, summands
from lemmacheck.theory.language.shapes import index_sort, shape_of
from lemmacheck.theory.language.sorts import Function, Map, Matrix, Random, Sort
from lemmacheck.theory.language.sorts import Sequence as SequenceSort
from lemmacheck.theory.language.statement import Statement, asymptotic_sides
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Constant,
    Domain,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    infinity_sign,
    walk,
)
from lemmacheck.theory.language.writing import call, literal_value, minus, plus, range_of

_POINTS = [Variable(letter) for letter in "abuvwxyz"]
MAX_LEFT_OUT = 4  # first terms of a series


def positive_letters(
    step: Step, link: Relation, facts: Sequence[Assumption], sorts: Mapping[str, Sort]
) -> list[Assumption]:
    """A letter that divides, stands under a root or a logarithm, or multiplies an inequality."""
    found: list[Assumption] = []
    in_sums = link.op != "=="  # an equation needs a sum to be defined, and no sign of its terms
    placed = [pair for node in (link, *facts) for pair in _divisors(node, in_sums)]
    names = set(free_variables(link)).union(*map(free_variables, facts))
    for fact in step.facts if link.op != "==" else ():
        if fact.kind != "lemma" and isinstance(fact.says, Relation):
            letters = (
                letter for letter, _ in _divisors(fact.says, True) if isinstance(letter, Variable)
            )
            placed += [(letter, ()) for letter in letters if letter.name in names]
    if link.op not in ("==", "!="):
        placed += [(letter, ()) for letter in _multipliers(link) if facts]
        placed += _shared_factors(link, facts)
        placed += [(letter, ()) for letter in _weighing_a_fact(link, facts)]
    for letter, ranges in dict.fromkeys(placed):
        name = root(letter) or ""
        if _is_asked(step, link, letter):
            continue
        if name in dict(ranges) or not _is_number(sorts.get(name)) or not _is_silent(step, name):
            continue
        found.append(for_each(Relation(">", letter, ZERO), ranges))
    bounds = [x for x in facts if isinstance(x, Relation) and "==" not in (x.op, link.op)]
    found += [sign for one in (link, *bounds) for sign in _positive_bases(step, one, sorts)]
    return list(dict.fromkeys(found))


def _is_asked(step: Step, link: Relation, letter: Expr) -> bool:
    """Whether the link is about the sign of this letter, or of what it stands for."""
    sides, names = children(link), free_variables(link)
    equations = (
        pair
        for fact in step.facts
        if isinstance(says := fact.says, Relation) and says.op == "=="
        for pair in (children(says), children(says)[::-1])
    )
    return ZERO in sides and (
        letter in sides
        or any(terms(own) == {letter} and names <= free_variables(x) for own, x in equations)
    )


def _is_number(sort: Sort | None) -> bool:
    while isinstance(sort, SequenceSort | Map | Random):
        sort = sort.to if isinstance(sort, Map) else sort.of
    return isinstance(sort, Domain | Function)


def _shared_factors(link: Relation, facts: Sequence[Assumption]) -> Iterator[Placed]:
    """The letters that multiply both sides of what is left once shared layers are taken off."""
    pairs = [(link.left, link.right)]
    for fact in facts:
        if isinstance(fact, Relation) and fact.left == link.left:
            pairs.append((fact.right, link.right))
    for pair in pairs:
        for difference in differences(Difference(*pair)):
            for scale, binders in (*difference.scales, *_dropped_scales(difference)):
                ranges = tuple((node.index, range_of(node)) for node in binders)
                if all(map(_is_plain_range, binders)):
                    yield from ((letter, ranges) for letter in _letters(scale))


def _dropped_scales(at: Difference) -> Iterator[tuple[Expr, tuple[Binder | Over, ...]]]:
    """Where a term is dropped, the plain letters that multiply the rest of it."""
    for side, other in ((at.left, at.right), (at.right, at.left)):
        for term, _ in summands(side) if other == ZERO else ():
            parts = [part for part, _ in factors(term) if literal_value(part) is None]
            letters = [x for x in parts if isinstance(x, Variable) or has_head(x, "index")]
            yield from ((x, at.binders) for x in letters if len(letters) < len(parts))


def _is_plain_range(node: Binder | Over) -> bool:
    """Whether `forall` can run over it."""
    if isinstance(node, Over):
        return True
    return node.head != "integral" and not (infinity_sign(node.low) or infinity_sign(node.high))


def _positive_bases(step: Step, link: Relation, sorts: Mapping[str, Sort]) -> Iterator[Assumption]:
    """A power with any real exponent is defined only if its base is positive.

    In a bound, the factor that is taken once for each round is not negative, and is positive if
    it divides.
    """

    def bases(node: Any, ranges: Ranges, inner: Mapping[str, Sort]) -> Iterator[Assumption]:
        if isinstance(node, Binder | Over):
            inner = {**inner, node.index: index_sort(node, inner)}
            if _is_plain_range(node):
                yield from bases(node.body, (*ranges, (node.index, range_of(node))), inner)
            return
        if has_head(node, "^") and free_variables(base := node.args[0]):
            is_open = not root(base) or _is_silent(step, root(base) or "")
            is_whole = (
                literal_value(node.args[1]) is not None or shape_of(node.args[1], inner).integer
            )
            if is_open and not is_whole and shape_of(node, inner).scalar:
                yield for_each(Relation(">", base, ZERO), ranges)
            elif is_open and link.op != "==" and shape_of(node, inner).scalar:
                rounds = offset(node.args[1])[0]
                if isinstance(rounds, Variable) and not ranges and _is_silent(step, rounds.name):
                    yield Relation(">=", rounds, ZERO)
                if isinstance(rounds, Variable) and free_variables(base).isdisjoint(dict(ranges)):
                    yield Relation(">" if node in divisors else ">=", base, ZERO)
        for part in children(node):
            yield from bases(part, ranges, inner)

    divisors = {children(part)[1] for part in walk(link) if has_head(part, "/")}
    return bases(link, (), sorts)


def _is_silent(step: Step, name: str) -> bool:
    """Whether the text leaves the sign of a letter open."""
    return name not in step.unread and _leave_open(step.facts, name)


@lru_cache(maxsize=256)
def _leave_open(facts: tuple[Fact, ...], name: str) -> bool:
    for fact in facts:
        says = fact.says
        if name in fact.names and says == Property(name, "real"):
            return False
        if name in fact.names and re.match(r"\{ ?[-±]|arg", str(getattr(says, "parameter", ""))):
            return False  # one of a few values, of which some are negative, or a solution
        if not isinstance(says, Relation) or name not in fact.names or name in fact.general:
            continue
        if says.op == "!=" and len(fact.names) == 1:
            return False
        if fixes_value(fact) or _reaches_below_zero(says, name):
            return False
        domain = narrowed({}, says).get(name)
        if domain and ((domain.low or 0) < 0 or (domain.high is not None and domain.high <= 0)):
            return False
        if domain and domain.low is not None and ZERO.value not in domain and not fact.guards:
            return fact.likely  # the text says so itself
    return True


def _reaches_below_zero(says: Relation, name: str) -> bool:
    """`x >= -T` lets a letter be negative, though no number shows it."""
    low, high = (says.left, says.right) if says.op[0] == "<" else (says.right, says.left)
    negative = bool(free_variables(low)) and all(sign < 0 for _, sign in summands(low))
    return says.op[0] in "<>" and high == Variable(name) and negative


def _is_letter(node: Expr) -> bool:
    return isinstance(node, Variable) or (has_head(node, "index", "call") and bool(root(node)))


def _letters(node: Expr, in_sums: bool = True) -> Iterator[Expr]:
    """The letters of a product of powers, or of a sum of such products."""
    for factor, _ in factors(node):
        if _is_letter(factor):
            yield factor
        elif has_head(factor, "^", "sqrt"):
            yield from _letters(children(factor)[0], in_sums)
        elif in_sums and has_head(factor, "+", "min", "max"):
            yield from (letter for part in children(factor) for letter in _letters(part))


@lru_cache(maxsize=2048)
def _divisors(node: Assumption, in_sums: bool) -> list[Placed]:
    return list(_dividing(node, in_sums=in_sums))


def _dividing(
    node: Expr | Assumption, ranges: Ranges = (), *, in_sums: bool = True
) -> Iterator[Placed]:
    parts = children(node)
    if hasattr(node, "index"):
        span = Apply("..", parts[1:]) if len(parts) == 3 else parts[1]
        if not isinstance(node, Binder) or _is_plain_range(node):
            yield from _dividing(parts[0], (*ranges, (node.index, span)), in_sums=in_sums)
        else:
            inner = _dividing(parts[0], ranges, in_sums=in_sums)
            yield from (pair for pair in inner if node.index not in free_variables(pair[0]))
        return
    under = parts[1] if has_head(node, "/") else parts[0] if has_head(node, "sqrt", "log") else None
    if has_head(node, "^") and not (isinstance(parts[1], Number) and parts[1].value % 1 == 0):
        under = parts[0] if _is_letter(parts[0]) else None
    if under is not None and not (has_head(under, "+") and not has_head(node, "/")):
        signed = _squared_points(under) if has_head(node, "sqrt") else ()
        yield from ((x, ranges) for x in _letters(under, in_sums) if x not in signed)
    match under if in_sums and has_head(node, "/") else None:
        case Binder("sum", weight, index) as total if _is_letter(weight) and _is_plain_range(total):
            yield weight, (*ranges, (index, range_of(total)))
    for part in parts:
        yield from _dividing(part, ranges, in_sums=in_sums)


def _squared_points(node: Expr) -> list[Expr]:
    """The `x` of `sqrt(x^2)` may have either sign, unlike the `sigma` of `sqrt(sigma^2)`."""
    squares = (children(x) for x, _ in factors(node) if has_head(x, "^"))
    return [base for base, power in squares if literal_value(power) == 2 and base in _POINTS]


def _multipliers(link: Relation) -> list[Expr]:
    """The letters that are a factor of something else on both sides."""
    sides = [
        [
            letter
            for part in side
            if len([one for one, _ in factors(part) if literal_value(one) is None]) > 1
            for letter, _ in factors(part)
            if _is_letter(letter)
        ]
        for side in changed_parts(link)
    ]
    return [letter for letter in sides[0] if letter in sides[1]]


def _weighing_a_fact(link: Relation, facts: Sequence[Assumption]) -> list[Expr]:
    """The letter that a link bounds, if one inequality must be multiplied by it to meet another."""
    orders = [x for x in facts if isinstance(x, Relation) and x.op not in ("==", "!=")]
    sides = {side for x in orders for side in children(x) if children(side)}
    return [
        letter
        for letter in filter(_is_letter, children(link))
        if any({call("*", x, letter), call("*", letter, x)} & sides for x in sides)
    ]


def definedness(statement: Statement) -> list[Assumption]:
    """What gives the sides a value. What a sum's terms all need is supposed once, outside it."""

    def outside(fact: Assumption) -> Assumption:
        if not isinstance(fact, Forall):
            return fact
        return for_each(outside(fact.body), ((fact.index, fact.range),))

    links = (
        Relation("==", *x) if (x := asymptotic_sides(link)) else link for link in statement.links
    )
    return [outside(fact) for fact in conditions(replace(statement, links=tuple(links)))]


def ordered_matrices(
    step: Step, parts: Sequence[Assumption], sorts: Mapping[str, Sort]
) -> list[Property]:
    """Matrices in the semidefinite order are symmetric, and one that is inverted is definite."""
    orders = [
        part
        for part in parts
        if isinstance(part, Relation) and part.op not in ("==", "!=") and not asymptotic_sides(part)
        if any(len(shape_of(side, sorts).dimensions) == 2 for side in children(part))
    ]
    found = []
    for side in (side for part in orders for side in children(part)):
        for term, _ in summands(side):
            matrices = [x for x, _ in factors(term) if shape_of(x, sorts).dimensions]
            inverted = len(matrices) == 1 and has_head(matrices[0], "inv")
            letter = children(matrices[0])[0] if inverted else (*matrices, ZERO)[0]
            name = root(letter) if len(matrices) == 1 and not has_head(letter, "call") else None
            if name and name not in step.unread and shape_of(letter, sorts).square:
                found.append(Property(name, "pd" if inverted else "symmetric"))
    return found


def counted_sums(parts: Sequence[Assumption]) -> list[Binder]:
    """The finite sums, and their kin, whose limits do not hang on another's index."""
    placed = dict.fromkeys(pair for part in parts for pair in placed_terms(part))
    return [
        term
        for term, ranges in placed
        if isinstance(term, Binder) and term.head != "integral"
        if not infinity_sign(term.high) and not infinity_sign(term.low)
        if free_variables(range_of(term)).isdisjoint(dict(ranges))
    ]


def forward_ranges(parts: Sequence[Assumption]) -> list[Assumption]:
    """A sum has some terms, and one that ends where another does lies inside that one."""
    sums = counted_sums(parts)
    pairs = [(term.high, shifted(term.low, by)) for by in (-1, 0) for term in sums]
    pairs += [
        (inner.low, outer.low)
        for inner, outer in itertools.permutations(sums, 2)
        if inner.high == outer.high and isinstance(outer.low, Number)
    ]
    return [Relation(">=", *pair) for pair in pairs if offset(pair[0])[0] != offset(pair[1])[0]]


def square_roots(parts: Sequence[Assumption], sorts: Mapping[str, Sort]) -> list[Assumption]:
    """A matrix that is raised to the power 1/2 is the square of that psd root."""
    found = []
    for term, ranges in dict.fromkeys(pair for part in parts for pair in placed_terms(part)):
        half = children(term)[0] if has_head(term, "inv") else term
        name = root(half) or "" if has_head(half, "call") else ""
        if name.startswith("root") and sorts.get(name) == Map(Matrix(kind="psd")):
            square = children(half)[1] if half is term else Apply("inv", children(half)[1:])
            found.append(for_each(Relation("==", Apply("*", (term, term)), square), ranges))
    return found


def exponential_series(parts: Sequence[Assumption]) -> list[Assumption]:
    """The series of the exponential has its sum, from whichever of its first terms it starts."""
    found = []
    for term, ranges in dict.fromkeys(pair for part in parts for pair in placed_terms(part)):
        match term:
            case Binder("sum", body, index, Number(first), Constant("oo")) | Over(
                "sum", body, index, Apply("call", (Variable("integers_from"), Number(first)))
            ) if first in range(MAX_LEFT_OUT + 1):
                k = Variable(index)
            case _:
                continue
        match body:
            case Apply("/", (Apply("^", (x, power)), Apply("factorial", (count,)))):
                if power == count == k and index not in free_variables(x):
                    head = (call("/", call("^", x, n), factorial(n)) for n in range(1, int(first)))
                    total = minus(call("exp", x), plus(int(first > 0), *head))
                    found.append(for_each(Relation("==", term, total), ranges))
    return found


def on_chance(
    step: Step, parts: Sequence[Assumption], sorts: Mapping[str, Sort], guessed: Collection[str]
) -> list[Assumption]:
    """Means are finite, and under `E_k` what is fixed before step k is constant."""
    placed = list(dict.fromkeys(pair for part in parts for pair in placed_terms(part)))
    means = [(term, ranges) for term, ranges in placed if has_head(term, *AVERAGES)]
    if not means:
        return []
    found: list[Assumption] = [Predicate("finite_means", ())]
    random = [(term, ranges) for term, ranges in placed if _is_random(term, sorts)]
    for term, _ in random:
        first = has_head(term, "index") and children(term)[1] == _first_index(term, random)
        first &= root(term) not in step.drawn
        if first and root(term) in step.iterates and not _is_averaged(term, parts[0]):
            found.append(Predicate("known", (term,)))
    points = {*step.iterates, *_given_points(step)}
    times = [(given, r) for mean, r in means for given in children(mean)[1:2]]
    for given, ranges in dict.fromkeys(pair for pair in times if has_head(pair[0], "index")):
        base, now = offset(children(given)[1])
        for term, inner in random:
            if isinstance(term, Variable):
                fixed = term.name in guessed and not _is_averaged(term, parts[0])
            else:
                other, then = offset(children(term)[1])
                stepped = then == now and root(term) in points
                stepped = stepped and not _takes_in_round(step, term, random)
                fixed = other == base and (then < now or stepped) and inner in (ranges, ())
            if fixed and term != given:
                found.append(for_each(Predicate("known", (term, given)), ranges))
    return list(dict.fromkeys(found))


def _given_points(step: Step) -> set[str | None]:
    """The `x` of a fact such as `E_k g[k] = grad(f, x[k])`, which could not hold otherwise."""
    found = set()
    for fact in step.facts:
        match fact.says:
            case Relation("==", Apply("E", (_, past)), Apply("grad", (_, point))):
                if has_head(point, "index") and children(point)[1:] == children(past)[1:]:
                    found.add(root(point))
    return found


def _takes_in_round(step: Step, term: Expr, random: list[Placed]) -> bool:
    """Whether `v[t]` is defined by a `g[t]` that is drawn in that very round, as a momentum is."""
    drawn = {root(x) for x, _ in random if children(x)[1:] == children(term)[1:]}
    drawn -= set(step.iterates)
    for fact in step.facts if drawn else ():
        if fact.defined and fact.defined[0] == root(term) and isinstance(fact.says, Relation):
            at = children(fact.says.left)[1:]
            entries = (x for x in walk(fact.says.right) if has_head(x, "index"))
            if any(root(x) in drawn and children(x)[1:] == at for x in entries):
                return True
    return False


def _first_index(term: Expr, random: list[Placed]) -> Expr | None:
    """0 or 1, whichever comes first among the entries of its sequence that occur."""
    at = [children(t)[1] for t, _ in random if has_head(t, "index") and root(t) == root(term)]
    return next((start for start in (ZERO, shifted(ZERO, 1)) if start in at), None)


def _is_averaged(term: Expr, node: Expr | Assumption) -> bool:
    """Whether it occurs only under means."""
    if node == term:
        return False
    return has_head(node, *AVERAGES) or all(_is_averaged(term, part) for part in children(node))


def _is_random(term: Expr, sorts: Mapping[str, Sort]) -> bool:
    """Whether it is a random letter, or an entry of a random sequence."""
    sort = sorts.get(root(term) or "")
    if has_head(term, "index"):
        single = isinstance(children(term)[0], Variable)
        return single and isinstance(sort, SequenceSort) and isinstance(sort.of, Random)
    return isinstance(term, Variable) and isinstance(sort, Random)
