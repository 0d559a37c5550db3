"""Methods for matrices: inverses, the semidefinite order, traces, eigenvalues and determinants."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    ONE,
    Atom,
    Tensor,
    Term,
    Word,
    identity,
    of,
    spectrum_start,
    split,
)
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.matrix_facts import (
    has_matrices,
    order_facts,
    rank_one_parts,
)
from lemmacheck.proofs_checks.provers.statements.schwarz import rooted
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    same_range,
    sums_in,
    total,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.likeness import as_product, factors
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Relation,
    children,
    free_variables,
    has_head,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, body_at, call, gap

MAX_FORMS = 6
EXTREME = ("lambda_max", "lambda_min", "norm")


def _is_matrix_goal(frame: Frame, goal: Assumption) -> bool:
    value = frame.scope.gap(goal) if isinstance(goal, Relation) and has_matrices(frame) else None
    return isinstance(value, Tensor) and value.size[1] is not None


def by_definiteness(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A determinant is not 0 where its matrix is definite, and a form has its matrix's sign."""
    match goal:
        case Relation("!=" | ">", Apply("det", (matrix,)), zero) if zero == NIL:
            line = frame.law("definite-determinant", matrix, prove=lambda x: search.prove(frame, x))
            return line and frame.derived("evident", goal, [line])
        case Relation(">=", Apply("dot", (u, Apply("*", (matrix, v)))), zero) if zero == NIL:
            is_form = u == v and isinstance(frame.scope.value(matrix), Tensor)
            order = is_form and search.prove(frame, Relation(">=", matrix, NIL))
            line = frame.law("form", u, premises=[order]) if order else None
            return line and frame.derived("evident", goal, [line])
    return None


def by_spectrum(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A relation among functions of one symmetric matrix, at each of its eigenvalues."""
    if not (isinstance(goal, Relation) and _is_matrix_goal(frame, goal)):
        return None
    scope = frame.scope
    nodes = (x for x in dict.fromkeys(walk(goal)) if free_variables(x) <= scope.sorts.keys())
    matrices = [x for x in nodes if isinstance(scope.value(x), Tensor)] if search.depth < 5 else []
    simple = [x for x in matrices if list(scope.tensor(x).parts.values()) == [ONE]]
    for matrix in sorted(simple, key=lambda x: len(repr(x)))[:4]:
        with tentatively():
            name = scope.fresh("s", avoid=scope.unknowns.sorts)
            known = [x for x in frame.lines if _is_equation_in(frame, x, matrix, name)]
            at, goals = spectrum_start(frame.at, goal, matrix, name, [x.fact for x in known])
            inner = frame.nested(at)
            for end in ("lambda_min", "lambda_max"):
                for line in _eigenvalue_bounds(inner, call(end, matrix)):
                    inner = inner.learning(line)
            for one in goals:
                if not (last := search.prove(inner, one)):
                    return None
                inner = inner.learning(last)
            assert last
            fields = {"terms": (matrix,), "name": name, "premises": tuple(x.fact for x in known)}
            line = frame.closed("spectrum", goal, [(inner, last)], **fields)
            return replace(line, needs=(*line.needs, *known))
    return None


def _is_equation_in(frame: Frame, line: Line, matrix: Expr, name: str) -> bool:
    """Whether a fact is an equation among polynomials of one matrix, as Q*Q == Q is."""
    if getattr(line.fact, "op", "") == "==" and not frame.scope.shows(line.fact):
        with tentatively():
            return len(spectrum_start(frame.at, line.fact, matrix, name)[1]) == 1
    return False


def _eigenvalue_bounds(frame: Frame, node: Apply) -> Iterator[Line]:
    """From the facts that put a matrix above or below a multiple of the identity."""
    own = frame.scope.tensor(node.args[0]).parts
    for line in order_facts(frame):
        parts = frame.scope.gap(line.fact).parts  # type: ignore[union-attr]
        if len(own) == 1 and parts.keys() == {(), *own} and len(parts) == 2:
            bound = frame.scope.tree(-parts[()] / parts[next(iter(own))])
            yield from filter(None, [frame.law("rayleigh-attained", node, bound, premises=[line])])


def by_cancelling(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """An equation with inverses, multiplied on either side by the matrices that they invert."""
    if not (isinstance(goal, Relation) and goal.op == "==" and _is_matrix_goal(frame, goal)):
        return None
    inverted = [x.args[0] for x in walk(goal) if isinstance(x, Apply) and x.head == "inv"]
    if search.depth > 2 or NIL in (goal.left, goal.right):
        return None
    rows, columns = identity(frame.at, call("transpose", goal.left)), identity(frame.at, goal.left)
    sides = [(m, columns) for m in inverted] + [(rows, m) for m in inverted]
    for left, right in dict.fromkeys([*sides, *itertools.permutations(inverted, 2)]):
        with tentatively():
            prove = lambda fact: search.prove(frame, fact)  # noqa: E731
            if line := frame.law("cancel", left, right, goal.left, goal.right, prove=prove):
                return line
    return None


def traces_of_orders(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The trace of each order at hand, times the semidefinite factors of an atom's word."""
    unknown = frame.scope.unknowns[atom.name] if atom.head == "var" else None
    words = frame.scope.words
    if not (unknown and unknown.word and words.size(unknown.word[0])[0] is not None):
        return
    turns = [unknown.word[k:] + unknown.word[:k] for k in range(len(unknown.word))]
    for line in order_facts(frame):
        for word, part in itertools.product(turns, frame.scope.gap(line.fact).parts):  # type: ignore[union-attr]
            if word[: len(part)] == part and words.is_semidefinite_word(rest := word[len(part) :]):
                weight = words.word_tree(rest) if rest else identity(frame.at, gap(line.fact))
                yield from filter(None, [frame.law("trace-order", weight, premises=[line])])


def by_trace(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """A gap that is the trace of one matrix, from that matrix's being semidefinite."""
    if relation != ">=" or not has_matrices(frame):
        return None
    scope, words = frame.scope, frame.scope.words
    traces = {
        k: u.word
        for k in whole.free
        if (u := scope.unknowns[k]).word and words.size(u.word[0])[0] is not None
    }
    parts = split(scope, whole, frozenset(traces))
    rest = parts.pop(ONE, None)
    if not parts or not all(core.atom and core.atom.name in traces for core in parts):
        return None
    first, *others = (words.of(traces[core.atoms[0].name]) * c for core, c in parts.items())
    matrix = sum(others, first)
    if rest is not None:
        matrix += Tensor(matrix.size, {(): rest / words.dimension(matrix.size[0])})
    tree = scope.tree(matrix)
    line = search.prove(frame, Relation(">=", tree, NIL))
    return line and frame.law("trace-order", identity(frame.at, tree), premises=[line])


def by_quadratic_form(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """A gap that is the form of one matrix at one vector, from that matrix's being semidefinite."""
    scope, words = frame.scope, frame.scope.words
    if relation != ">=" or not search.effort or not has_matrices(frame):
        return None
    forms = {k: u.word for k in whole.free if (u := scope.unknowns[k]).word}
    forms = {k: word for k, word in forms.items() if words.size(word[0])[0] is None}
    ends = {letter[0] for word in forms.values() for letter in (word[0], word[-1])}
    parts = split(scope, whole, frozenset(forms))
    if len(ends) != 1 or not all(core.atom and core.atom.name in forms for core in parts):
        return None
    vector = scope.unknowns[ends.pop()]
    middles = {forms[core.atoms[0].name][1:-1]: c for core, c in parts.items()}
    if not any(middles) or vector.key not in search.statement.sorts:
        return None
    size = words.size((vector.key, False))[0]
    line = search.prove(frame, Relation(">=", scope.tree(Tensor((size, size), middles)), NIL))
    return line and frame.law("form", vector.tree, premises=[line])


def by_rayleigh(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Bounds a norm or an extreme eigenvalue on the smaller side, by bounding the matrix."""
    scope = frame.scope
    for atom in whole.numerator.atoms if relation == ">=" and has_matrices(frame) else ():
        node = scope.unknowns[atom.name].tree if atom.head == "var" else None
        if isinstance(node, Apply) and node.head in EXTREME and (pair := whole.linear_in(atom)):
            factor = pair[0] / whole.denominator * (1 if node.head == "lambda_min" else -1)
            if scope.signs.shows(factor, ">"):
                bound, prove = scope.tree(-pair[1] / pair[0]), lambda x: search.prove(frame, x)
                if line := frame.law("rayleigh-attained", node, bound, prove=prove):
                    goal = Relation(">=", scope.tree(whole), NIL)
                    return combined(search, frame, goal, [(line, factor)])
    return None


def _identity_for(frame: Frame, node: Apply) -> Line | None:
    """An equation that writes an inverse or a determinant in simpler ones."""
    law = "rank-one-inverse" if node.head == "inv" else "rank-one-determinant"
    for parts in rank_one_parts(frame, node.args[0]):
        if line := frame.law(law, *parts):
            return frame.derived("evident", Relation("==", node, line.fact.right), [line])
    return frame.law("determinant-parts", node) if node.head == "det" else None


def by_identities(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Rewrites the determinants of products, and whatever has a change of rank one."""
    if not has_matrices(frame):
        return None
    used: list[Line] = []

    def rewritten(node: Any) -> Any:
        if not isinstance(node, Apply):
            return node
        if node.head in ("inv", "det") and (line := _identity_for(frame, node)):
            used.append(line)
            return line.fact.right
        return with_children(node, [rewritten(part) for part in children(node)])

    before = frame.scope.tree(whole)
    after = rewritten(before)
    line = search.prove(frame, Relation(relation, after, NIL)) if used else None
    return line and frame.derived("rewrite", Relation(relation, before, NIL), [line, *used])


def matrix_inequalities(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The laws on numbers that the norms and determinants at hand suggest."""
    if has_matrices(frame):
        yield from frame.remembered("matrix laws", lambda: [x for x in _scalar_laws(frame) if x])


def _scalar_laws(frame: Frame) -> Iterator[Line | None]:
    scope = frame.scope
    for node in terms_at_hand(frame, "norm", "frobenius"):
        value = scope.tensor(node.args[0])
        if value.size[1] is not None:
            yield frame.law("norm-by-frobenius", node.args[0])
            yield frame.law("transposed-norm", node.args[0])
            if terms_at_hand(frame, "lambda_max"):
                yield frame.law("norm-by-eigenvalue", node.args[0])
        yield from _products(frame, node)
        written = factors(node.args[0])
        for k in range(1, len(written) - 1 if not node.args[1:] else 0):
            cut = call("*", as_product(written[:k]), as_product(written[k:]))
            yield frame.law("submultiplicative", call(node.head, cut))
        for word in value.parts if len(value.parts) == 1 and not node.args[1:] else ():
            for k in (k for k in range(1, len(word)) if scope.words.size(word[k])[0] is not None):
                halves = map(scope.words.word_tree, (word[:k], word[k:]))
                yield from _products(frame, call(node.head, call("*", *halves)))
    yield from _weighted_products(frame)
    for line in filter(frame.lines.__contains__, order_facts(frame)):
        yield frame.law("trace-order", identity(frame.at, gap(line.fact)), premises=[line])
    determinants = [node.args[0] for node in terms_at_hand(frame, "det")]
    for line in order_facts(frame):
        for a, b in itertools.permutations(determinants, 2):
            yield frame.law("determinant-order", a, b, premises=[line])
    for a, b in itertools.permutations(determinants, 2):
        yield frame.law("determinant-order", a, b)
    has_logarithm = terms_at_hand(frame, "log")
    for matrix in determinants if terms_at_hand(frame, "trace") else ():
        yield frame.law("determinant-by-trace", matrix)
        for other in (identity(frame.at, matrix), *determinants) if has_logarithm else ():
            yield frame.law("log-determinant", matrix, other) if other != matrix else None
    for node in terms_at_hand(frame, "trace"):
        if len(word := next(iter(scope.tensor(node.args[0]).parts), ())) == 1:
            letter = scope.words.word_tree(word)
            yield frame.law("gram", letter, identity(frame.at, letter))
            yield frame.law("trace-of-inverse", letter) if terms_at_hand(frame, "inv") else None
    for node in terms_at_hand(frame, "lambda_min", "lambda_max"):
        yield from _eigenvalue_bounds(frame, node)


def _weighted_products(frame: Frame) -> Iterator[Line | None]:
    """Cauchy-Schwarz for each vector that a matrix weighs, with each that its inverse does."""
    forms, orders = [], [line for line in order_facts(frame) if line in frame.lines]
    for node in terms_at_hand(frame, "dot"):
        match node.args:
            case (u, Apply("*", (matrix, v))) if u == v:
                forms.append((matrix, u))
    for (matrix, u), (other, v) in itertools.permutations(forms[:MAX_FORMS], 2):
        if other == call("inv", matrix):
            for w, name in itertools.product((v, call("neg", v)), ("square", "roots", "young")):
                yield frame.law(f"weighted-{name}", matrix, u, w, premises=orders)
    for (matrix, u), (other, v) in itertools.combinations(forms[:MAX_FORMS], 2):
        if other == matrix and (line := frame.law("form-schwarz", matrix, u, v, premises=orders)):
            yield line
            yield from rooted(frame, line) if terms_at_hand(frame, "sqrt") else ()


def summed_forms(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """A sum of values of one quadratic form, as a trace with the sum of the outer products."""
    if not any(has_head(x, "outer") for s in written_sums(frame) for x in walk(s)):
        return
    for node in sums_in(frame, of(atom))[:1]:
        inner, index = frame.entering(node)
        own = inner.scope.term(body_at(node, index)).atom
        word = inner.scope.unknowns[own.name].word if own and own.head == "var" else ()
        words = inner.scope.words
        if len(word) > 2 and words.size(word[0])[0] is None:
            factor, outer = words.word_tree(word[1:-1]), words.word_tree((word[-1], word[0]))
            if index.name not in free_variables(factor):
                line = frame.law("trace-of-sum", total(node, index, outer), factor)
                yield from filter(None, [line])


def opened_sums(search: Search, frame: Frame, whole: Term) -> Iterator[tuple[Line, Atom]]:
    """In an equation with a sum of inner products, takes a word's other letters into its sum."""
    scope, words = frame.scope, frame.scope.words
    dots = [x for x in written_sums(frame) if _has_dot(x)] if search.equating else []

    def opened(node: Binder, place: int, word: Word) -> Line | None:
        rest = word[place + 1 :] + word[:place]
        if has_head(node.body, "outer"):
            factor = words.word_tree(words.reversed(rest) if word[place][1] else rest)
            return frame.law("trace-of-sum", node, factor)
        if len(shape_of(node, scope.sorts).dimensions) == 1 and _has_dot(node):
            vector = words.word_tree(words.reversed(rest) if place else rest)
            return frame.law("dot-of-sum", node, vector)
        return None

    for atom in (x for x in whole.numerator.atoms if dots and x.head == "var"):
        word = scope.unknowns[atom.name].word
        for place, (key, _) in enumerate(word if word[1:] else ()):
            node = scope.unknowns[key].tree
            is_alike = isinstance(node, Binder) and any(same_range(frame, node, x) for x in dots)
            if is_alike and isinstance(node, Binder) and (line := opened(node, place, word)):
                yield line, atom
                break


def _has_dot(node: Expr) -> bool:
    return any(has_head(x, "dot") for x in walk(node))


def _products(frame: Frame, norm: Apply) -> Iterator[Line | None]:
    product = norm.args[0]
    if isinstance(product, Apply) and product.head == "*":
        yield frame.law("submultiplicative", norm)
        if norm.head == "frobenius":
            turned = call("*", *(call("transpose", part) for part in product.args[::-1]))
            yield frame.law("submultiplicative", call("frobenius", turned))
            yield frame.law("transposed-norm", product.args[1])
        for head, part in zip(("norm", norm.head), product.args, strict=True):
            yield from _products(frame, call(head, part))
