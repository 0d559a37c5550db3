import ast
import operator
import re
from pathlib import Path

import pytest
import z3
from flint import fmpq_mpoly_ctx

LINES = Path(__file__).with_name("goals.txt").read_text().splitlines()
GOALS = dict(line.split(" |", 1) for line in LINES if not line.startswith("#"))
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
RELATIONS = {">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


def polynomial(node, ring):
    match node:
        case ast.Name(name):
            return ring.gen(ring.variable_to_index(name))
        case ast.Constant(value):
            return ring.constant(value)
        case ast.UnaryOp(ast.USub(), operand):
            return -polynomial(operand, ring)
        case ast.BinOp(base, ast.Pow(), ast.Constant(power)):
            return polynomial(base, ring) ** power
    return OPERATORS[type(node.op)](polynomial(node.left, ring), polynomial(node.right, ring))


def condition(text, ring):
    left, relation, right = re.split("([<>=!]=|[<>])", text.replace("^", "**"))
    p = polynomial(ast.parse(f"{left.strip()} - ({right})", mode="eval").body, ring)
    return (-p, relation.replace("<", ">")) if "<" in relation else (p, relation)


def read_implication(text, names=None):
    ring = fmpq_mpoly_ctx.get(tuple(names or dict.fromkeys(re.findall("[A-Za-z]", text))), "lex")
    facts, goal = text.split("|")
    return [condition(f, ring) for f in facts.split(";") if f.strip()], condition(goal, ring)


def z3_finds_a_counterexample(facts, goal):
    unknowns = z3.Reals(" ".join(goal[0].context().names()))

    def formula(p, relation):
        terms = [
            z3.Product(
                z3.RealVal(str(c)), *(x for x, k in zip(unknowns, m, strict=True) for _ in range(k))
            )
            for m, c in p.terms()
        ]
        return RELATIONS[relation](z3.Sum(z3.RealVal(0), *terms), 0)

    solver = z3.SolverFor("QF_NRA")
    solver.set("timeout", 200)
    solver.add(*(formula(*fact) for fact in facts), z3.Not(formula(*goal)))
    return solver.check() == z3.sat


@pytest.fixture
def read():
    """Turns "x > 0; y > x | y > 0" into facts and a goal."""
    return read_implication


@pytest.fixture
def is_false():
    return z3_finds_a_counterexample


@pytest.fixture
def implications():
    return {name: read_implication(text) for name, text in GOALS.items()}


@pytest.fixture(params=GOALS)
def implication(request):
    return read_implication(GOALS[request.param])
