"""The trees of norms, inner products and matrix roots in a document."""

from lemmacheck.theory.documents.notation.calls import Calls
from lemmacheck.theory.documents.notation.families import Family, family_of, function_of, inner_name
from lemmacheck.theory.documents.notation.usage import Written
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import Mismatch, Rank, Value, weighted_norm
from lemmacheck.theory.language.latex.operators import NAMED_NORMS
from lemmacheck.theory.language.latex.terms import Term, subterms
from lemmacheck.theory.language.tree import Apply, Domain, Expr, free_variables

_ONE, _TWO = (Term("number", text=digit) for digit in "12")
_A_HALF = (Term("/", (_ONE, _TWO)), Term("factors", (_ONE, _TWO), form="*/"))
_MINUS_A_HALF = (Term("neg", _A_HALF[:1]), Term("factors", (Term("neg", (_ONE,)), _TWO), form="*/"))
_NORM = Family("opaque", "any_norm")


class Norms(Calls):
    def power(self, term: Term) -> Value:
        base, exponent = term.args
        if base.head == "norm" and exponent == _TWO and len(base.args) == 2:
            root = self.value(base).tree
            if isinstance(root, Apply) and root.head == "sqrt":
                return Value(root.args[0])
        is_inverse = exponent in _MINUS_A_HALF
        if (is_inverse or exponent in _A_HALF) and (matrix := self.value(base)).rank == "matrix":
            psd = sorts.Matrix(kind="psd")
            root = self.mapped(Family("apply", "root"), [matrix.tree], psd, shown="a square root")
            return Value(Apply("inv", (root,)) if is_inverse else root, "matrix")
        return super().power(term)

    def norm(self, term: Term) -> Value:
        """The 1-norm of a function is not that of a vector: it may be less than its 2-norm."""
        kind = NAMED_NORMS.get(term.text)
        if kind not in ("1", "oo") or not self._is_function_valued(term.args[0]):
            return super().norm(term)
        inside = self.value(term.args[0])
        if inside.rank != "vector":
            return self.other_norm(term, inside)
        name = self.variable(Family("opaque", f"norm_L{kind}"), sorts.Norm(), shown=f"L^{kind}")
        return Value(Apply("norm", (inside.tree, name)))

    def unknown(self, term: Term, cause: str) -> Value:
        if term.head == "apply" and term.text == "entry" and term.args[0].head == "dot":
            return self._subscripted_product(term)
        if term.head == "apply" and term.text == "otimes" and len(term.args) == 2:
            is_outer = self.known.ranks.table.get(family_of(term)) == "matrix"
            left, right = map(self.value, term.args)
            if is_outer and left.rank == right.rank == "vector":
                return Value(Apply("outer", (left.tree, right.tree)), "matrix")
        return super().unknown(term, cause)

    def _subscripted_product(self, term: Term) -> Value:
        """An inner product with a subscript is that of a matrix, or of a space."""
        product, *below = term.args
        left, right = map(self.value, product.args)
        name = inner_name(term)
        if name in ("2", "F"):
            return self.value(product)
        weight = self._subscript(below[0], "matrix") if len(below) == 1 else None
        is_fixed = weight is not None or (name and self.bound.keys().isdisjoint(below))
        if left.rank != "vector" or right.rank != "vector" or not is_fixed:
            return self.whole(term, "scalar")
        weighted = Apply("*", (weight or self._gram(name), right.tree))
        return Value(Apply("dot", (left.tree, weighted)))

    def _gram(self, space: str) -> Expr:
        shown = f"the matrix of the inner product with subscript {space}"
        return self.variable(
            Family("opaque", f"gram_{space}"), sorts.Matrix(kind="psd"), shown=shown
        )

    def absolute(self, term: Term, inside: Value) -> Value:
        """Single bars are the norm of a vector in a document that has no double ones."""
        named = [family_of(part) for part in subterms(term) if part.head in ("symbol", "call")]
        is_set = any(f.is_capital and (f.kind == "symbol" or "cal" in f.marks) for f in named)
        if inside.rank != "vector" or is_set or self.known.has_norms:
            return super().absolute(term, inside)
        return self.bare_norm(inside)

    def _is_function_valued(self, term: Term) -> bool:
        if term.head != "symbol":
            is_arithmetic = term.head in ("terms", "factors", "neg", "sum")
            return is_arithmetic and any(map(self._is_function_valued, term.args))
        known = self.known
        if family_of(term) in known.in_function_space:
            return True
        if family_of(term) in known.ranks.declared:
            return False
        is_variable = term.text[0] in "XYZ" and known.settled(term) in known.variables
        is_declared = Written(term.text, bool(term.args)) in known.usage.functions
        return is_variable or is_declared or function_of(term) in known.counts

    def bare_norm(self, inside: Value) -> Value:
        conventions = self.known.conventions
        is_doubtful = "matrix norm" in conventions.special and inside.rank == "vector"
        is_doubtful = is_doubtful and all(name[0].isupper() for name in free_variables(inside.tree))
        if not (is_doubtful or conventions.has_general_norm(self.place.section)):
            usual = "the spectral norm" if inside.rank == "matrix" else "Euclidean"
            self.notes.supposed[f"a bare norm is {usual}"] = None
            return super().bare_norm(inside)
        if inside.rank == "matrix":
            return self.operation("matrix_norm", [inside], "scalar", "")
        return Value(Apply("norm", (inside.tree, self.variable(_NORM, sorts.Norm()))))

    def other_norm(self, term: Term, inside: Value) -> Value:
        below = term.args[1:]
        if inside.rank == "vector":
            if NAMED_NORMS.get(term.text) == "star":
                dual = Apply("dual", (self.variable(_NORM, sorts.Norm()),))
                return Value(Apply("norm", (inside.tree, dual)))
            weight = self._subscript(below[0], "matrix") if below else None
            if weight is not None:
                return weighted_norm(inside.tree, weight)
            if below and (point := self._subscript(below[0], "vector")):
                local = self.mapped(Family("opaque", "norm_at"), [inside.tree, point], Domain())
                return Value(Apply("abs", (local,)))
            if term.text in self.known.spaces and not (below and below[0] in self.bound):
                return weighted_norm(inside.tree, self._gram(term.text))
            if term.text in ("p", "q", "H_cal", "H", "X_cal"):
                self.notes.supposed[f"the norm with subscript {term.text} is a norm"] = None
                name = self.variable(Family("opaque", f"norm_{term.text}"), sorts.Norm())
                return Value(Apply("norm", (inside.tree, name)))
        symbols = [p for part in below for p in subterms(part) if p.head == "symbol"]
        args = [
            inside.tree,
            *(self.named(p).tree for p in symbols if p in self.bound or self._is_counter(p)),
        ]
        size = self.mapped(Family("opaque", f"norm {term.text}"), args, Domain())
        return Value(Apply("abs", (size,)))

    def _subscript(self, below: Term, rank: Rank) -> Expr | None:
        """The matrix that weighs a norm, or the point at which a local one is taken."""
        try:
            value = self.value(below)
        except Mismatch:
            return None
        return value.tree if value.rank == rank else None
