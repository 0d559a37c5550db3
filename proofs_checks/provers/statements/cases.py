"""Proofs by cases: on the event of an indicator, or on the sign inside an absolute value."""

from lemmacheck.proofs_checks.kernel import Term, opposite
from lemmacheck.proofs_checks.provers.statements.elimination import is_parameter
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at
from lemmacheck.theory.language.tree import Apply, Assumption, Relation, Variable, substitute, walk
from lemmacheck.theory.language.writing import NIL

MAX_ABSOLUTE_VALUES = 3


def in_cases(search: Search, frame: Frame, goal: Assumption, case: Relation) -> Line | None:
    """Proves a goal where two numbers compare by >= or ==, and where they do not."""
    parts = []
    for supposed in (case, opposite(case)):
        inner = aiming_at(frame.nested(frame.at.supposing(supposed)), *frame.goals)
        if not (line := search.prove(inner, goal)):
            return None
        parts.append((inner, line))
    name = "equal" if case.op == "==" else "at_least"
    return frame.closed("cases", goal, parts, terms=(case.left, case.right), name=name)


def by_event(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Splits on the event of an indicator."""
    for unknown in sorted(frame.scope.unknowns.within(whole), key=lambda part: part.key):
        match unknown.tree:
            case Apply("indicator", (Apply(">=" | "==" as op, (left, right)),)):
                goal = Relation(relation, frame.scope.tree(whole), NIL)
                return in_cases(search, frame, goal, Relation(op, left, right))
    return None


def by_index(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """Splits on a written `indicator(k == i)`, and puts i for k where the two are equal."""
    for term in walk(goal) if isinstance(goal, Relation) else ():
        match term:
            case Apply("indicator", (Apply("==", (Variable(name) as k, i)),)):
                case = Relation("==", k, i)
                if {case, opposite(case)} & set(frame.supposed):
                    continue
                same, apart = (frame.nested(frame.at.supposing(x)) for x in (case, opposite(case)))
                there = search.prove(same, substitute(goal, {name: i}))
                if there and (elsewhere := search.prove(apart, goal)):
                    here = same.derived("rewrite", goal, [there, Line(case)])
                    parts = [(same, here), (apart, elsewhere)]
                    return frame.closed("cases", goal, parts, terms=(k, i), name="equal")
    return None


def by_sign(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Splits on the sign inside an absolute value, which is also how min and max are written."""
    inside = [
        a.args[0] for a in whole.inner_atoms if a.head == "abs" and not is_parameter(frame, a)
    ]
    if not 0 < len(inside) <= min(MAX_ABSOLUTE_VALUES, 1 + search.effort):
        return None
    case = Relation(">=", frame.scope.tree(inside[0]), NIL)
    goal = Relation(relation, frame.scope.tree(whole), NIL)
    settled = {case, opposite(case)} & set(frame.supposed)
    return None if settled else in_cases(search, frame, goal, case)
