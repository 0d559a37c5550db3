"""A relation among rational functions of one symmetric matrix, as one about its eigenvalues."""

from collections.abc import Sequence

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.laws.matrices import symmetric
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.proofs_checks.kernel.reductions.unknowns import REAL
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Random
from lemmacheck.theory.language.tree import Apply, Assumption, Expr, Relation, Variable
from lemmacheck.theory.language.writing import NIL, UNIT, call, gap


def spectrum_start(
    at: Standing, fact: Relation, matrix: Expr, name: str, premises: Sequence[Assumption] = ()
) -> tuple[Standing, list[Relation]]:
    """A fresh eigenvalue, and the goals: each inverse has a value there, and the relation holds.

    It lies between the extreme ones, and meets the premises, which are about polynomials.
    """
    scope, value, goals = at.scope, Variable(name), list[Relation]()
    at.need([symmetric(matrix)])
    key = scope.tensor(matrix).key

    def at_eigenvalue(node: Expr) -> Expr:
        if shape_of(node, scope.sorts).scalar:
            return node
        if scope.value(node).key == key:
            return value
        match node:
            case Apply("eye", _) if scope.tensor(node).size == scope.tensor(matrix).size:
                return UNIT
            case Apply("transpose", (inside,)):
                return at_eigenvalue(inside)
            case Apply("inv", (inside,)):
                goals.append(Relation("!=", divisor := at_eigenvalue(inside), NIL))
                return call("/", 1, divisor)
            case Apply("^", (_, exponent)) if not scope.shows(Relation(">=", exponent, NIL)):
                pass
            case Apply("+" | "-" | "neg" | "*" | "/" | "^", parts):
                return Apply(node.head, tuple(map(at_eigenvalue, parts)))
        raise Rejected("this is no function of one matrix")

    def relation(own: Assumption) -> Relation:
        assert isinstance(own, Relation)
        if own.op == "!=" or len(shape_of(gap(own), scope.sorts).dimensions) != 2:
            raise Rejected("this is no relation that holds eigenvalue by eigenvalue")
        return Relation(own.op, at_eigenvalue(own.left), at_eigenvalue(own.right))

    known = list(map(relation, premises))
    require(not goals, "a premise has an inverse")
    last = relation(fact)
    sort = Random(REAL) if scope.is_random(matrix) else REAL
    inner = Standing(scope.declare(name, sort), at.facts)
    lowest, highest = call("lambda_min", matrix), call("lambda_max", matrix)
    for case in (Relation("<=", lowest, value), Relation("<=", value, highest), *known):
        inner = inner.supposing(case)
    return inner, [*goals, last]
