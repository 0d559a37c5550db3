"""Exact integrals of polynomials with rational coefficients, nested ones included."""

from collections.abc import Mapping

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.values import Undecided, integer
from lemmacheck.theory.language.tree import Apply, Binder, Expr, Variable, free_variables, walk

MAX_DEGREE, MAX_NESTING = 60, 4
MAX_PRODUCT_TERMS = 100_000


def polynomial_integral(body: Body, low: fmpq, high: fmpq) -> fmpq:
    """Raises Undecided unless the integrand is such a polynomial, of moderate size."""
    depth = 1 + sum(isinstance(node, Binder) for node in walk(body.expr))
    ring = fmpq_mpoly_ctx.get(("x", min(depth, MAX_NESTING)))
    integrand = _Converter(body, ring).convert(body.expr, {body.index: ring.gen(0)}, 1)
    total = _integrate(integrand, 0, ring.constant(low), ring.constant(high))
    return sum(total.coeffs(), fmpq(0))


def _integrate(integrand: fmpq_mpoly, place: int, low: fmpq_mpoly, high: fmpq_mpoly) -> fmpq_mpoly:
    antiderivative, gens = integrand.integral(place), integrand.context().gens()
    if antiderivative.total_degree() * max(low.total_degree(), high.total_degree()) > MAX_DEGREE:
        raise Undecided
    at = [antiderivative.compose(*gens[:place], end, *gens[place + 1 :]) for end in (low, high)]
    return at[1] - at[0]


class _Converter:
    def __init__(self, body: Body, ring: fmpq_mpoly_ctx) -> None:
        self.body, self.ring = body, ring

    def convert(self, node: Expr, bound: Mapping[str, fmpq_mpoly], depth: int) -> fmpq_mpoly:
        """`bound` has the variables of the `depth` integrals around this node."""
        if free_variables(node).isdisjoint(bound):
            return self.ring.constant(self._constant(node, bound))
        match node:
            case Variable(name):
                return bound[name]
            case Apply("neg", (x,)):
                return -self.convert(x, bound, depth)
            case Apply("+" | "-" | "*", args):
                a, b = (self.convert(arg, bound, depth) for arg in args)
                return (
                    a + b if node.head == "+" else a - b if node.head == "-" else self._times(a, b)
                )
            case Apply("/", (x, y)) if (divisor := self._constant(y, bound)) != 0:
                return self.convert(x, bound, depth) / divisor
            case Apply("^", (x, y)) if integer(n := self._constant(y, bound)) in range(MAX_DEGREE):
                base, power = self.convert(x, bound, depth), self.ring.constant(1)
                for _ in range(int(n)):
                    power = self._times(power, base)
                return power
            case Binder("integral", inner, index, low, high) if depth < self.ring.nvars():
                integrand = self.convert(inner, {**bound, index: self.ring.gen(depth)}, depth + 1)
                ends = (self.convert(end, bound, depth) for end in (low, high))
                return _integrate(integrand, depth, *ends)
        raise Undecided

    def _constant(self, node: Expr, bound: Mapping[str, fmpq_mpoly]) -> fmpq:
        value = self.body.value(node) if free_variables(node).isdisjoint(bound) else None
        if not isinstance(value, fmpq):
            raise Undecided
        return value

    def _times(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        terms = len(a) * len(b)
        if a.total_degree() + b.total_degree() > MAX_DEGREE or terms > MAX_PRODUCT_TERMS:
            raise Undecided
        self.body.budget.spend(1 + terms // 10)
        return a * b
