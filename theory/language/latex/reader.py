"""From items to a tree, by the conventions of written mathematics."""

from collections import deque
from collections.abc import Collection
from fractions import Fraction

from lemmacheck.theory.language import building
from lemmacheck.theory.language.latex import scopes
from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.functions import read_function
from lemmacheck.theory.language.latex.items import (
    MAX_NESTING,
    Item,
    Script,
    parse_row,
    too_nested,
)
from lemmacheck.theory.language.latex.names import decorated_name
from lemmacheck.theory.language.latex.symbols import Symbols
from lemmacheck.theory.language.latex.tokens import Token
from lemmacheck.theory.language.tree import Apply, Binder, Constant, Expr, Number

_EXPLICIT = {"TIMES": "*", "STAR": "*", "SLASH": "/"}
_MISPLACED = {
    "COMMA": "a comma stands inside the formula",
    "RELATION": "a relation stands inside brackets",
    "DIFFERENTIAL": "claims cannot hold derivatives, and this d ends no integral",
    "SET": "claims cannot hold sets",
}


class Reader:
    """Reads the sides of one formula. `tokens` is all of it, and `variables` are declared."""

    def __init__(self, tokens: list[Token], variables: Collection[str], choices: Choices) -> None:
        self.choices = choices
        self.symbols = Symbols(tokens, variables)
        self._depth = 0

    def side(self, tokens: list[Token], near: int) -> Expr:
        """`near` is an offset to point at, should there be no tokens."""
        tree = self.expression(parse_row(tokens, self.choices) if tokens else [], near)
        building.check_size([tree])
        return tree

    def expression(self, row: list[Item], near: int) -> Expr:
        if not row:
            raise Unreadable(near, "an expression is missing")
        for position, item in enumerate(row):
            if item.kind == "OVER":
                return self._pair(item, [row[:position], row[position + 1 :]])
        row = scopes.close_integrals(scopes.settle_braces(row, self.choices))
        row = scopes.settle_sums(row, self.choices)
        starts = scopes.term_starts(row)
        run = []
        for low, high in zip([-1, *starts], [*starts, len(row)], strict=True):
            sign = row[low].value if low >= 0 else "+"
            run.append((sign, self.product(deque(row[low + 1 : high]), row[max(low, 0)].start)))
        return building.fold(run)

    def product(self, queue: deque[Item], near: int) -> Expr:
        run = [("*", self.factor(queue, near))]
        while queue:
            near = queue[0].start
            operator = _EXPLICIT[queue.popleft().kind] if queue[0].kind in _EXPLICIT else "*"
            if operator == "*":
                run.append(("*", self.factor(queue, near)))
            else:
                self._divide(run, queue, near)
        return building.fold(run)

    def _divide(self, run: list[tuple[str, Expr]], queue: deque[Item], slash: int) -> None:
        below, beside = [("*", self.factor(queue, slash, enclosed=True))], []
        above = False
        if queue and queue[0].kind not in _EXPLICIT:
            above = self.choices.ask(slash, "the factor after the denominator may be part of it")
        while queue and queue[0].kind not in _EXPLICIT:
            beside.append(("*", self.factor(queue, slash)))
        if above:
            run[:] = beside if run == [("*", building.ONE)] else run + beside
        run.append(("/", building.fold(below if above else below + beside)))

    def factor(self, queue: deque[Item], near: int, *, enclosed: bool = False) -> Expr:
        """Take one factor, with whatever it applies to, from the front of the queue."""
        if not queue:
            raise Unreadable(near, "something is missing after this")
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_nested()
        item = self.symbols.as_function(queue.popleft(), queue)
        if item.kind == "SIGN":
            tree = self.factor(queue, item.start, enclosed=enclosed)
            tree = Apply("neg", (tree,)) if item.value == "-" else tree
        elif item.kind == "FUNCTION":
            tree = read_function(self, item, queue)
        elif item.kind == "BIG":
            tree = self._sum(item, queue, enclosed)
        elif item.kind == "INTEGRAL":
            tree = self._integral(item)
        elif item.kind in ("LETTER", "ACCENT", "WORD"):
            tree = self.scripted(*self.symbols.read(item, queue), item.start, on_letter=True)
        elif item.is_bare("NUMBER") and self._is_mixed_number(item, queue):
            tree = Apply("+", (self._atom(item), self.factor(queue, near)))
        else:
            tree = self.scripted(self._atom(item), item.scripts, item.start)
        self._depth -= 1
        return tree

    def _is_mixed_number(self, whole: Item, queue: deque[Item]) -> bool:
        if not (queue and queue[0].is_bare("PAIR", "/") and "." not in whole.value):
            return False
        numerals = all(len(row) == 1 and row[0].is_bare("NUMBER") for row in queue[0].parts)
        return numerals and self.choices.ask(whole.start, "this may be a mixed number")

    def _atom(self, item: Item) -> Expr:
        match item.kind:
            case "NUMBER" if item.value.count(".") < 2 and item.value != ".":
                return building.literal(item.value)
            case "INFINITY":
                return building.INFINITY
            case "GROUP" | "FENCE":
                inside = self.expression(item.parts[0], item.start)
                is_function = item.value in ("abs", "floor", "ceil")
                return Apply(item.value, (inside,)) if is_function else inside
            case "PAIR":
                return self._pair(item, item.parts)
            case "ROOT":
                return self._root(item)
        raise Unreadable(item.start, _MISPLACED.get(item.kind, "this symbol cannot stand here"))

    def _pair(self, item: Item, rows: list[list[Item]]) -> Expr:
        starts_with_d = all(row and (row[0].kind, row[0].value) == ("LETTER", "d") for row in rows)
        if starts_with_d and [part.kind for part in rows[1]] == ["LETTER", "LETTER"]:
            raise Unreadable(
                item.start, r"claims cannot hold derivatives; for a product, use \cdot"
            )
        if any(part.kind == "OVER" for row in rows for part in row) and item.kind == "OVER":
            raise Unreadable(item.start, r"a second \over needs braces")
        return Apply(item.value, tuple([self.expression(row, item.start) for row in rows]))

    def _root(self, item: Item) -> Expr:
        *index, radicand = [self.expression(row, item.start) for row in item.parts]
        if index in ([], [Number(Fraction(2))]):
            return Apply("sqrt", (radicand,))
        return Apply("^", (radicand, Apply("/", (building.ONE, index[0]))))

    def scripted(
        self, tree: Expr, scripts: list[Script], start: int, *, on_letter: bool = False
    ) -> Expr:
        """Apply powers, factorials and the `+` of a positive part."""
        kinds = [script.kind for script in scripts]
        if len(set(kinds)) < len(kinds):
            raise Unreadable(start, "claims cannot hold double factorials or double scripts")
        positive_part = [s for s in scripts if [item.value for item in s.row] == ["+"]]
        if positive_part and not on_letter:
            tree = Apply("max", (tree, Number(Fraction(0))))
            scripts = [script for script in scripts if script not in positive_part]
        for kind, row in scripts:
            if kind == "BANG":
                tree = Apply("factorial", (tree,))
            elif kind == "UP":
                tree = self._power(tree, row, start, on_letter and tree != Constant("e"))
            else:
                raise Unreadable(start, "only a letter may have a subscript or a prime")
        return tree

    def _power(self, base: Expr, row: list[Item], start: int, may_be_indexed: bool) -> Expr:
        if len(row) == 1 and row[0].kind == "SIGN":
            raise Unreadable(row[0].start, "an exponent of several symbols needs braces")
        if len(row) == 1 and row[0].is_bare("FENCE", "round") and may_be_indexed:
            raise Unreadable(row[0].start, "a bracketed superscript may be an index or a power")
        exponent = self.expression(row, start)
        return Apply("exp", (exponent,)) if base == Constant("e") else Apply("^", (base, exponent))

    def _sum(self, sign: Item, queue: deque[Item], enclosed: bool) -> Binder:
        letter = scopes.index_letter(sign)
        low, high = (self.expression(row, sign.start) for row in scopes.sum_limits(sign))
        length = scopes.body_length(sign, list(queue), self.choices, enclosed=enclosed)
        body = deque(queue.popleft() for _ in range(length))
        with self.symbols.binding(letter) as index:
            return Binder(sign.value, self.product(body, sign.start), index, low, high)

    def _integral(self, item: Item) -> Binder:
        low, high = (self.expression(row, item.start) for row in scopes.integral_limits(item))
        with self.symbols.binding(decorated_name(item.parts[1][0])[0]) as index:
            return Binder("integral", self.expression(item.parts[0], item.start), index, low, high)
