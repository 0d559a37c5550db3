"""The trees of functions, gradients and logarithms in a document."""

from __future__ import annotations

from lemmacheck.theory.documents.notation.entropies import by_joint_entropies
from lemmacheck.theory.documents.notation.families import Family, family_of, function_of
from lemmacheck.theory.documents.notation.ranks import argument_of
from lemmacheck.theory.documents.notation.readings import AT_AN_OUTCOME
from lemmacheck.theory.documents.notation.variables import SORTS, Variables
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import Rank, Value
from lemmacheck.theory.language.latex.terms import ZERO, Term, spelt
from lemmacheck.theory.language.tree import Apply, Domain, Expr, Number

_RELU = (Family("call", "ReLU"), Family("call", "relu"))
_COVARIANCE = (Family("call", "Cov"), Family("call", "cov"))


class Calls(Variables):
    def named(self, term: Term) -> Value:
        if term.head == "symbol":
            return self._symbol(term)
        return self._call(term) if term.head == "call" else self._gradient(term)

    def function(self, symbol: Term, point: Rank | None = None) -> Expr | None:
        """A real function of one scalar or vector, if that is what a symbol is."""
        family = function_of(symbol)
        point = point or self.rank(argument_of(family, 0))
        plain = family not in self.known.dependence.random and not self._hidden(family)
        plain &= family not in self.known.extents.limits  # only an opaque function can be whole
        if not plain or self.rank(family) != "scalar" or point not in ("scalar", "vector"):
            return None
        counted = None if any(map(self._is_drawn, symbol.args)) else self._counted(symbol.args)
        if counted is None:
            return None
        is_smooth = family in self.known.differentiated
        sort = sorts.Function(
            sorts.UNNAMED if point == "vector" else None, differentiable=is_smooth
        )
        usual = point == self.known.ranks.table.get(argument_of(family, 0), "scalar")
        return self._indexed(family, sort, counted, usual=usual, shown=spelt(symbol))

    def _as_function(self, call: Term) -> tuple[Expr, Value] | None:
        symbol, *points = call.args
        if len(points) != 1 or call.form or self._bound_callee(symbol):
            return None
        tree = self.argument(points[0])
        shape = self.shape(tree)
        point: Rank = ("scalar", "vector", "matrix")[len(shape.dimensions)]
        function = self.function(symbol, point)
        return (function, Value(tree, point)) if function else None

    def _is_drawn(self, index: Term) -> bool:
        is_free = index.head == "symbol" and not index.args and index not in self.bound
        return is_free and index.text in self.known.dependence.drawn

    def _bound_callee(self, symbol: Term) -> list[Expr]:
        forms = (symbol, Term("symbol", text=symbol.text))
        bound = [form for form in forms if form in self.bound]
        return [self.bound[form][0] for form in bound[:1]]

    def _inputs(self, term: Term) -> list[Expr]:
        symbol, *points = term.args if term.head == "call" else (term,)
        family = family_of(term)
        indices = () if symbol in self.bound else symbol.args
        drawn = sorts.Random(Domain())
        listed = [
            self.mapped(Family("opaque", f"{index.text} drawn"), [], drawn)
            if self._is_drawn(index)
            else self.argument(index)
            for index in indices
        ]
        listed += map(self.argument, points)
        return [*self._bound_callee(symbol), *listed, *self._hidden(family)]

    def _rank_of_call(self, term: Term) -> Rank:
        """A function that takes matrices to matrices takes numbers to numbers."""
        family = family_of(term)
        rank = self.rank(family)
        if family.text in ("diag", "Diag") and len(term.args) == 2:
            inside = self.known.ranks.plainly(term.args[1], self.place.section)
            return "matrix" if inside == "vector" else rank
        keeps = len(term.args) == 2 and rank == self.rank(argument_of(family, 0))
        if (
            not keeps
            or rank == "scalar"
            or family.is_capital
            or family in self.known.ranks.declared
        ):
            return rank
        return self.known.ranks.plainly(term.args[1], self.place.section) or rank

    def _call(self, term: Term) -> Value:
        if "entropy" in self.known.conventions.special and (joint := by_joint_entropies(term)):
            self.notes.supposed["H and I are Shannon's measures, and entropies are finite"] = None
            return self.value(joint)
        if self.known.is_at_outcome(term) and term.args[1] not in self.bound:
            self.notes.supposed[AT_AN_OUTCOME] = None
            return self._symbol(term.args[0])
        family = family_of(term)
        is_relu = family in _RELU and len(term.args) == 2
        if is_relu and (inside := self.value(term.args[1])).rank == "scalar":
            return Value(Apply("max", (inside.tree, self.scalar(ZERO))))
        is_cov = family in _COVARIANCE and len(term.args) == 2
        if is_cov and self.value(term.args[1]).rank == "vector":
            return self.value(_covariance_matrix(term.args[1]))
        if found := self._as_function(term):
            return Value(Apply("call", (found[0], found[1].tree)))
        is_largest = family == Family("call", "sigma_max") and len(term.args) == 2
        if is_largest and (matrix := self.value(term.args[1])).rank == "matrix":
            return Value(Apply("norm", (matrix.tree,)))
        rank = self._rank_of_call(term)
        usual = rank == self.known.ranks.table.get(family, "scalar")
        marks = term.form if term.form.strip(",") else ""
        variant = (marks, len(self._bound_callee(term.args[0])), len(self._hidden(family)))
        tree = self.mapped(
            family,
            self._inputs(term),
            self._sort(family, rank),
            variant=variant,
            usual=usual,
            shown=spelt(term.args[0]),
        )
        return Value(tree, rank)

    def _gradient(self, term: Term) -> Value:
        inner = term.args[0]
        if inner.head == "call" and not term.text and (found := self._as_function(inner)):
            return Value(Apply("grad", (found[0], found[1].tree)), found[1].rank)
        family = family_of(term)
        rank = self.rank(family)
        by = [
            self.argument(index)
            for part in term.args[1:]
            for index in part.args
            if part.head == "symbol"
        ]
        is_random = family_of(inner) in self.known.dependence.random
        order = "hessian" if term.text.endswith("^{2}") else "grad"
        named = Family(
            "grad", f"{order}_{self.known.names.shortened(family.text)}", family.form + inner.form
        )
        to = (
            sorts.Matrix(kind="symmetric")
            if (order, rank) == ("hessian", "matrix")
            else SORTS[rank]
        )
        to = sorts.Random(to) if is_random else to
        return Value(self.mapped(named, [*self._inputs(inner), *by], to), rank)

    def logarithm(self, term: Term, inside: Expr) -> Expr:
        bases = self.known.conventions.log_bases
        tree = Apply("log", (inside,))
        if term.text and "floored log" in self.known.conventions.special:
            return self.mapped(Family("opaque", "floored_log"), [inside], Domain())
        if not (bases and term.text):
            return tree
        base = next(iter(bases)) if len(bases) == 1 else None
        if base is None:
            base = self.mapped(Family("opaque", "log_base"), [], Domain(), shown="the base of log")
        elif isinstance(base, Number):
            self.notes.supposed[f"log is to base {base.value}"] = None
        return Apply("/", (tree, Apply("log", (base,))))


def _covariance_matrix(vector: Term) -> Term:
    def mean(term: Term) -> Term:
        return Term("E", (term, Term("law")))

    def square(term: Term) -> Term:
        return Term("factors", (term, Term("transpose", (term,))), form="**")

    return Term("terms", (mean(square(vector)), square(mean(vector))), form="+-")
