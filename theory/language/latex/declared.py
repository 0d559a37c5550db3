"""The letters of a lone formula. Each is what it is declared to be, or else a real number.

Nothing is guessed and nothing is opaque: what the declarations do not settle is refused.
"""

from collections import deque
from collections.abc import Mapping, Sequence

from lemmacheck.theory.language import sorts as kinds
from lemmacheck.theory.language.building import CONSTANT_BY_VALUE
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.elaboration import (
    Elaborator,
    Mismatch,
    Rank,
    Value,
    weighted_norm,
)
from lemmacheck.theory.language.latex.items import Item, Script, cut
from lemmacheck.theory.language.latex.names import decorated_name, undecorated
from lemmacheck.theory.language.latex.symbols import (
    Reader,
    Symbols,
    bracket_follows,
    holds_arguments,
)
from lemmacheck.theory.language.latex.terms import EVENTS, Term
from lemmacheck.theory.language.latex.tokens import Token
from lemmacheck.theory.language.latex.vocabulary import VARIANTS
from lemmacheck.theory.language.shapes import Shape, shape_of
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.spelling import is_reserved
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Domain,
    Expr,
    Over,
    Variable,
    free_variables,
)

_RANKS: tuple[Rank, ...] = ("scalar", "vector", "matrix")
_OPERATORS = ("E", "P", "Pr", "Var", "Cov", "E_bb", "P_bb")
_RANDOM = "expectations and probabilities need a variable that is declared `random`"


class Declared(Symbols):
    """Names the letters of a formula, and tells `x(1 - x)` from `f(1 - x)`."""

    lenient = False

    def __init__(self, tokens: list[Token], sorts: Mapping[str, Sort]) -> None:
        super().__init__()
        self._sorts = sorts
        self._letters = {token.value for token in tokens if token.kind == "LETTER"}
        following = [*(token.kind for token in tokens[1:]), ""]
        self._alone = {
            t.value for t, after in zip(tokens, following, strict=False) if after != "OPEN"
        }
        self._before_bracket: dict[str, int] = {}
        self._elsewhere: set[str] = set()

    def _bound_names(self) -> list[str]:
        return [symbol.text for _, symbol in self.bound]

    def is_variable(self, name: str) -> bool:
        return name in self._sorts or name in self._bound_names()

    def is_special(self, name: str) -> bool:
        """`Phi` and `psi` are often plain factors, as they then show by standing alone."""
        return not self.is_variable(name) and (name in ("Gamma", "B") or name not in self._alone)

    def symbol(
        self, reader: Reader, item: Item, *, called: bool = False
    ) -> tuple[Term, list[Script]]:
        if entry := self._entry(reader, item):
            return entry
        name, scripts = decorated_name(item, self._bound_names())
        return Term("symbol", text=self._usual_spelling(name)), scripts

    def _entry(self, reader: Reader, item: Item) -> tuple[Term, list[Script]] | None:
        """`x_t`, `x^{(t)}` and `x^t`, where x is declared a sequence or a vector."""
        stem, scripts = undecorated(item)
        others = tuple(script for script in scripts if script.kind != "DOWN")
        name, rest = decorated_name(Item("LETTER", stem, item.start, scripts=others))
        name = self._usual_spelling(name)
        sort = None if name in self._bound_names() else self._sorts.get(name)
        if not isinstance(sort, kinds.Sequence) and not isinstance(_values(sort), kinds.Vector):
            return None
        below = [script.row for script in scripts if script.kind == "DOWN"]
        try:
            if below and self._usual_spelling(decorated_name(item)[0]) in self._sorts:
                return None
        except Unreadable:
            pass  # too intricate to be a name, so surely an index
        rows = [part for row in below for part in cut(row, ["COMMA"])[0]]
        above = rest[0].row if rest and rest[0].kind == "UP" else []
        marked = len(above) == 1 and above[0].is_bare("FENCE", "round")
        if isinstance(sort, kinds.Sequence) and above and (marked or not rows):
            rows, rest = [above, *rows], rest[1:]
        indices = tuple(reader.expression(row, item.start) for row in rows)
        return Term("symbol", indices, name), rest

    def read(self, reader: Reader, item: Item, queue: deque[Item]) -> Term:
        symbol, scripts = self.symbol(reader, item)
        name = symbol.text
        if self._is_function(name) and bracket_follows(queue) and not scripts:
            bracket = queue.popleft()
            return reader.scripted(reader.call(symbol, bracket), bracket.scripts, bracket.start)
        constant = name in CONSTANT_BY_VALUE and not self.is_variable(name)
        if item.kind == "WORD" and name == "e":
            symbol = Term("constant", text="e", form="" if constant else "by value")
        elif constant:
            symbol = Term("constant", text=name)
        elif not self.is_variable(name):
            self._check_undeclared(item, name, queue)
        if bracket_follows(queue) and not queue[0].gap and self._is_scalar(name):
            if not scripts and holds_arguments(queue[0]):
                raise Unreadable(item.start, _may_be_function(name))
            if not (constant or self.is_variable(name)):
                self._before_bracket.setdefault(name, item.start)
        else:
            self._elsewhere.add(name)
        return reader.scripted(symbol, scripts, item.start, on_letter=True)

    def _is_function(self, name: str) -> bool:
        sort = None if name in self._bound_names() else self._sorts.get(name)
        while isinstance(sort, kinds.Sequence):
            sort = sort.of
        return isinstance(sort, kinds.Function | kinds.Map)

    def _is_scalar(self, name: str) -> bool:
        return not isinstance(kinds.innermost(self._sorts.get(name, Domain())), kinds.Matrix)

    def _check_undeclared(self, item: Item, name: str, queue: deque[Item]) -> None:
        if name in _OPERATORS and (bracket_follows(queue) or name.endswith("_bb")):
            raise Unreadable(item.start, _RANDOM + ", and P needs an event")
        if item.kind == "WORD" or is_reserved(name):
            raise Unreadable(item.start, f"{name:.40} is not a known function or a declared name")

    def check_calls(self) -> None:
        """Refuse an undeclared letter that stands before a bracket every time."""
        for name, start in self._before_bracket.items():
            if name not in self._elsewhere:
                raise Unreadable(start, _may_be_function(name) + f", or declare {name}")

    def _usual_spelling(self, name: str) -> str:
        r"""`\varepsilon` is `epsilon`, or `eps` if so declared, unless both forms are in use.

        Likewise a bold or calligraphic letter is the plain one, if only that is declared.
        """
        base, joint, rest = name.partition("_")
        if name in self._sorts or VARIANTS.get(base) in self._letters:
            return name
        font, joint_after, more = rest.partition("_")
        plain = base + joint_after + more
        if (
            font in ("bf", "cal")
            and base not in self._letters
            and self._usual_spelling(plain) in self._sorts
        ):
            return self._usual_spelling(plain)
        base = VARIANTS.get(base, base)
        bases = [base] if f"var{base}" in self._letters else [base, f"var{base}"]
        bases += ["eps"] if base == "epsilon" else []
        spellings = [spelling + joint + rest for spelling in bases]
        return next((known for known in spellings if known in self._sorts), spellings[0])


def _values(sort: Sort | None) -> Sort | None:
    return sort.of if isinstance(sort, kinds.Random) else sort


def _may_be_function(name: str) -> str:
    return rf"{name:.40}(...) may be a function: declare it as one, or for a product use \cdot"


class DeclaredElaborator(Elaborator):
    def __init__(self, sorts: Mapping[str, Sort]) -> None:
        self._sorts = dict(sorts)

    def _shape(self, tree: Expr) -> Shape:
        undeclared = dict.fromkeys(free_variables(tree), Domain())
        return shape_of(tree, undeclared | self._sorts)

    def _valued(self, tree: Expr) -> Value:
        return Value(tree, _RANKS[len(self._shape(tree).dimensions)])

    def constant(self, term: Term) -> Expr:
        return CONSTANT_BY_VALUE[term.text] if term.form else super().constant(term)

    def named(self, term: Term) -> Value:
        if term.head == "symbol":
            return self._symbol(term)
        call = term.args[0] if term.head == "grad" else term
        if term.head == "grad" and (term.text or call.args[0].text not in self._sorts):
            raise Mismatch(
                r"claims cannot hold derivatives, other than \nabla f(x) of a declared f"
            )
        return self._valued(Apply(term.head, tuple(self.value(part).tree for part in call.args)))

    def _symbol(self, term: Term) -> Value:
        name = term.text
        if name not in self._sorts:
            return self._undeclared(name)
        tree: Expr = Variable(name)
        for index in term.args:
            tree = Apply("index", (tree, self.scalar(index)))
        return self._valued(tree)

    def _undeclared(self, name: str) -> Value:
        letter, *marks = name.split("_")
        inner = [kinds.innermost(sort) for sort in self._sorts.values()]
        shaped = [sort for sort in inner if isinstance(sort, kinds.Vector | kinds.Matrix)]
        sizes = {size for sort in shaped for size in kinds.dimensions(sort)}
        if letter == "I" and sizes:
            wanted = [size for size in sizes if str(size) in marks] or list(sizes)
            if len(wanted) > 1:
                raise Mismatch("write the size of the identity matrix, as in I_d")
            size = () if wanted[0] == kinds.UNNAMED else (self._size(wanted[0]),)
            return Value(Apply("eye", size), "matrix")
        if "bf" in marks or "vec" in marks:
            raise Mismatch(f"{name} is set as a vector or a matrix; declare {letter} as one")
        return Value(Variable(name))

    def _size(self, size: kinds.Dimension) -> Expr:
        return (
            Variable(size) if isinstance(size, str) else self.scalar(Term("number", text=str(size)))
        )

    def unknown(self, term: Term, cause: str) -> Value:
        raise Mismatch(cause)

    def operation(self, name: str, args: Sequence[Value], rank: Rank, cause: str) -> Value:
        raise Mismatch(cause)

    def occurrence(self, term: Term) -> Expr:
        inside = term.args[0]
        if term.head == "holds" and inside.head == "apply" and inside.text == "member":
            return Apply("in", tuple(self.value(part).tree for part in inside.args))
        raise Mismatch(r"an event is a relation of scalars, such as X \ge t")

    def binder(self, term: Term) -> Value:
        body, symbol, among = term.args
        head, index = term.head.split()[0], symbol.text
        ends = [self.value(end).tree for end in among.args]
        if among.head == "members":
            members = self._shape(ends[0]).sort
            if not isinstance(members, kinds.Set):
                raise Mismatch(f"write both limits of the {head}, or declare its set")
            inside = self._within(index, members.of, body)
            return Value(Over(head, inside.tree, index, ends[0]), inside.rank)
        inside = self._within(index, Domain(head != "integral"), body)
        if head in ("sum", "prod", "integral"):
            return Value(Binder(head, inside.tree, index, *ends), inside.rank)
        return Value(Over(head, inside.tree, index, Apply("..", tuple(ends))), inside.rank)

    def _within(self, index: str, sort: Sort, body: Term) -> Value:
        outside, self._sorts = self._sorts, {**self._sorts, index: sort}
        try:
            return self.value(body)
        finally:
            self._sorts = outside

    def expectation(self, term: Term) -> Value:
        body, law, *given = term.args
        if law.form == "~" and term.head == "E" and not given:
            drawn, under = law.args[0].text, self.value(law.args[1]).tree
            if isinstance(sort := self._shape(under).sort, kinds.Law):
                inside = self._within(drawn, sort.of, body)
                return Value(Over("mean", inside.tree, drawn, under), inside.rank)
        if law.text:
            raise Mismatch(
                r"expectations take no subscript but x \sim P, where P is a declared law"
            )
        if any(part.head in EVENTS for part in given):
            raise Mismatch("an event cannot stand after the bar; write P(a, b)/P(b)")
        inside = Value(self.event(body)) if term.head == "P" else self.value(body)
        seen = Apply("indicator", (inside.tree,)) if term.head == "P" else inside.tree
        if not self._shape(seen).random:
            raise Mismatch(_RANDOM)
        args = (inside.tree, *(self.value(part).tree for part in given))
        return Value(Apply(term.head, args), inside.rank)

    def other_norm(self, term: Term, inside: Value) -> Value:
        if inside.rank == "scalar":
            raise Mismatch("norms need a variable that is declared a vector or a matrix")
        below = self.value(term.args[1]) if len(term.args) == 2 else None
        if below and inside.rank == "vector":
            if below.rank == "matrix":
                return weighted_norm(inside.tree, below.tree)
            return Value(Apply("norm", (inside.tree, below.tree)))
        raise Mismatch(f"claims cannot hold this norm of a {inside.rank}")
