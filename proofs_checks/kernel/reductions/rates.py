"""What a constant has to do, to be the one that `<~` or `O` hides."""

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.theory.language.sorts import Fixed, Tending
from lemmacheck.theory.language.statement import Statement, asymptotic_sides, is_scalar
from lemmacheck.theory.language.tree import Assumption, Expr, Relation, Variable, free_variables
from lemmacheck.theory.language.writing import NIL, call, literal, minus, times


def is_rate(statement: Statement) -> bool:
    return any(map(asymptotic_sides, statement.links))


def with_constant(
    statement: Statement, constant: Expr, everywhere: bool = False
) -> tuple[Statement, Statement]:
    """That the constant is positive, by the facts on the `constant` variables alone, and that the
    bound holds with it. Together they are the definition of the rate.

    With `everywhere` the bound claims more: that it holds far from the limits too.
    """
    (link,) = statement.links
    sides = asymptotic_sides(link)
    fixed = {name: sort.of for name, sort in statement.sorts.items() if isinstance(sort, Fixed)}
    assert sides

    def is_fixed(node: Expr | Assumption) -> bool:
        return is_scalar(node) and free_variables(node) <= fixed.keys()

    require(is_fixed(constant), "the constant depends on what it may not")
    own = filter(is_fixed, statement.assumptions)
    positive = Statement((Relation(">", constant, NIL),), fixed, tuple(own))
    near: list[Assumption] = []
    for name, sort in () if everywhere else statement.sorts.items():
        if isinstance(sort, Tending) and sort.limit is None:
            near.append(Relation(">=", Variable(name), constant))
        elif isinstance(sort, Tending) and sort.limit is not None:
            distance, reach = minus(Variable(name), literal(sort.limit)), call("/", 1, constant)
            near += [Relation("!=", distance, NIL), Relation("<=", distance, reach)]
            near.append(Relation(">=", distance, call("neg", reach)))
    sorts = {n: s.of if isinstance(s, Fixed | Tending) else s for n, s in statement.sorts.items()}
    bound = Relation("<=", sides[0], times(constant, call("abs", sides[1])))
    return positive, Statement((bound,), sorts, (*statement.assumptions, *near))
