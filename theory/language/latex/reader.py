"""From items to terms, by the conventions of written mathematics."""

from collections import deque
from collections.abc import Callable, Collection
from itertools import islice, pairwise
from operator import attrgetter

from lemmacheck.theory.language import building
from lemmacheck.theory.language.latex import binders, cases, ellipses, operators, ranges, scopes
from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.functions import read_function
from lemmacheck.theory.language.latex.items import (
    APART,
    BRACKETS,
    LETTERS,
    MAX_NESTING,
    MAX_STEPS,
    Item,
    Row,
    Script,
    cut,
    everything_in,
    letters_in,
    rows_in,
    spelling,
    too_intricate,
    too_nested,
)
from lemmacheck.theory.language.latex.symbols import Symbols
from lemmacheck.theory.language.latex.terms import EULER, INFINITY, ONE, ZERO, Term, run_of

_EXPLICIT = {"TIMES": "*", "STAR": "*", "SLASH": "/"}
_DOTS = {"*": ".", "stop": ":"}
_AS_PRODUCT = ("odot", "otimes", "oslash", "circledast", "circ")  # these bind tighter than a sum
_MISPLACED = {
    **dict.fromkeys(["RELATION", "DEFINES", "VAGUE", "IN"], "a relation stands inside the formula"),
    **dict.fromkeys(["DIFFERENTIAL", "PARTIAL"], "claims cannot hold derivatives"),
    **dict.fromkeys(["ALIGN", "ROW", "QUAD"], "a row or a column ends inside the formula"),
    "COMMA": "a comma stands inside the formula",
    "STOP": "punctuation stands inside the formula",
    "SET": "claims cannot hold sets",
    "DOTS": r"claims cannot hold dots; write \sum or \prod",
    "MID": r"the bars do not pair up; write \lvert and \rvert",
    "LOGIC": "claims cannot hold implications, quantifiers or prose",
}
_FACTORS = ("LETTER", "NUMBER", "ACCENT", "FENCE", "PAIR", "ROOT")
_SPLITTING = ("BINARY", "BIG")
_KIND = attrgetter("kind")
_SIGN_OF_TWO = Term("symbol", text="plus_or_minus")


class RowReader:
    """Reads the sides of one formula. `outside` are the letters that no sign in it binds."""

    def __init__(
        self, symbols: Symbols, choices: Choices, outside: frozenset[str] = frozenset()
    ) -> None:
        self.symbols, self.choices, self.outside = symbols, choices, outside
        self.lenient = symbols.lenient
        self._depth = self._factors = 0

    def side(self, row: Row, near: int) -> Term:
        """A whole side. Only one with dots or an unknown operation may be opaque as a whole."""
        if len(row) == 1 and row[0].kind == "DOTS":
            raise Unreadable(near, "dots stand for a whole side")
        if any(item.kind in ("DOTS", "BINARY") for item in row) and not cut(row, APART)[1]:
            return self.inner(row, near)
        return self.expression(row, near)

    def inner(self, row: Row, near: int) -> Term:
        """What stands inside brackets or braces, which ends there whatever it means."""
        return self.or_opaque(row, lambda: self.expression(row, near))

    def or_opaque(self, row: Row, read: Callable[[], Term]) -> Term:
        depth = self._depth
        try:
            return read()
        except Unreadable:
            if not (self.lenient and row):
                raise
            self._depth = depth
            return self.opaque(row)

    def opaque(self, row: Row) -> Term:
        symbols = tuple(dict.fromkeys(self._symbols_in(row)))
        binds = any(map(scopes.is_binder, everything_in(row)))
        bound = letters_in(row) - scopes.free_letters(row, self.bound_by) if binds else ()
        return Term("opaque", symbols, spelling(row), " ".join(sorted(bound)))

    def _symbols_in(self, row: Row) -> list[Term]:
        found = []
        for position, item in enumerate(row):
            rows = rows_in(item)
            if item.kind in LETTERS and (seen := self.symbols.occurring(self, item, row, position)):
                found += seen[0]
                rows = [script.row for script in seen[1]]
            for inside in rows:
                found += self._symbols_in(inside)
        return found

    def bound_by(self, sign: Item, body: Row) -> Collection[str]:
        try:
            return [ranges.letter_of(each.variable) for each in self.ranges_of(sign, body)]
        except Unreadable:
            if self.lenient:
                return ()
            raise

    def ranges_of(self, sign: Item, body: Row) -> list[ranges.Range]:
        return ranges.ranges_of(sign, body, self.outside | self.symbols.bound_letters())

    def expression(self, row: Row, near: int) -> Term:
        if not row:
            raise Unreadable(near, "an expression is missing")
        if len(row) == 1 and row[0].kind in _FACTORS:  # as most indices and exponents are
            return self.factor(deque(row), row[0].start)
        kinds = {item.kind for item in row}
        if "OVER" in kinds:
            position = next(i for i, item in enumerate(row) if item.kind == "OVER")
            return self._pair(row[position], [row[:position], row[position + 1 :]])
        is_slanted = "UP" in kinds and [item.kind for item in row] == ["UP", "GROUP", "SLASH"]
        if is_slanted and row[2].script("DOWN"):
            rows = [row[1].parts[0], row[2].script("DOWN") or []]  # a slanted fraction, by hand
            return self._pair(row[2], rows)
        if "GROUP" in kinds:
            row = scopes.settle_braces(row, self.choices, splice=self.lenient)
            kinds = {item.kind for item in row}
        if "BIG" in kinds or "FUNCTION" in kinds or "WORD" in kinds:
            row = operators.join_words(row)
            row = self._close_integrals(row)
            free = self.outside | self.symbols.bound_letters() if self.lenient else None
            row = scopes.settle_sums(row, self.choices, self.bound_by, free)
        starts = scopes.term_starts(row)
        if starts and any(i.kind == "BINARY" and i.value not in _AS_PRODUCT for i in row):
            raise Unreadable(near, "an operation of unknown precedence stands beside a sign")
        run = []
        for low, high in zip([-1, *starts], [*starts, len(row)], strict=True):
            sign = row[low].value if low >= 0 else "+"
            items = row[low + 1 : high]
            if starts and len(items) == 1 and items[0].is_bare("DOTS"):
                run.append((sign, ellipses.DOTS))
            elif starts and any(item.kind == "DOTS" for item in items) and not cut(row, APART)[1]:
                run.append(self._signed(sign, self._dotted(items, near), near))
            else:
                run.append(self._signed(sign, self.term(items, row[max(low, 0)].start), near))
        return run_of("terms", ellipses.filled("sum", run, near, True))

    def _dotted(self, row: Row, near: int) -> Term:
        r"""As a term of a sum, `x_1 \cdots x_n` is a product, where alone it may be a string."""
        if all(item.kind in (*LETTERS, "DOTS") for item in row):
            return self.or_opaque(row, lambda: self.product(deque(row), near, of_numbers=True))
        return self.inner(row, near)

    def _close_integrals(self, row: Row) -> Row:
        try:
            return scopes.close_integrals(row)
        except Unreadable:
            if not self.lenient:
                raise
        # An integral with no plain differential is opaque, with all that may be in it.
        start = next(i for i, item in enumerate(row) if item.value in scopes.INTEGRALS)
        return [*row[:start], Item("OPAQUE", "", row[start].start, parts=[row[start:]])]

    def _signed(self, sign: str, term: Term, near: int) -> tuple[str, Term]:
        if sign in "+-":
            return sign, term
        if not self.lenient:
            raise Unreadable(near, r"claims cannot hold two signs at once (\pm)")
        return "+" if sign == "±" else "-", Term("factors", (_SIGN_OF_TWO, term), form="**")

    def term(self, row: Row, near: int) -> Term:
        """A product, or products joined by one operation that we do not know."""
        first = next((i for i, item in enumerate(row) if item.kind in _SPLITTING), len(row))
        if first == len(row) or row[first].kind != "BINARY":
            return self.product(deque(row), near)
        return self.or_opaque(row, lambda: self._operation(row))

    def _operation(self, row: Row) -> Term:
        operands, joints = cut(row, ["BINARY"])
        name = joints[0].value
        if any(joint.value != name or joint.scripts for joint in joints) or name == "circ":
            raise Unreadable(joints[0].start, rf"claims cannot hold \{name}")
        args = tuple(self.product(deque(operand), joints[0].start) for operand in operands)
        if name in ("wedge", "vee") and (
            self.lenient or all(len(operand) == 1 for operand in operands)
        ):
            return Term("min" if name == "wedge" else "max", args)
        return Term("apply", args, name)

    def product(self, queue: deque[Item], near: int, *, of_numbers: bool = False) -> Term:
        convolves = self.lenient and "STAR" in map(_KIND, queue) and not _stars_multiply(queue)
        run = [("*", self.factor(queue, near))]
        while queue:
            near, kind = queue[0].start, queue[0].kind
            if self.lenient and self.symbols.is_point(queue[0]) and run[-1][1].head != "number":
                bracket, (sign, function) = queue.popleft(), run.pop()
                value = Term("apply", self.call(function, bracket).args, "value_at")
                run.append((sign, self.scripted(value, bracket.scripts, near)))
            elif queue[0].is_bare("DOTS"):
                near = queue.popleft().start
                run.append(("*", ellipses.DOTS))
            elif kind not in _EXPLICIT:
                run.append(("*", self.factor(queue, near)))
            elif (joint := queue.popleft()).scripts or (kind == "STAR" and convolves):
                raise Unreadable(near, "this operation is not known")
            elif kind == "SLASH":
                self._divide(run, queue, near)
            else:
                run.append((_DOTS.get(joint.value, "*"), self.factor(queue, near)))
        return run_of("factors", ellipses.filled("prod", run, near, of_numbers))

    def _divide(self, run: list[tuple[str, Term]], queue: deque[Item], slash: int) -> None:
        below, beside = [("*", self.factor(queue, slash, enclosed=True))], []
        above = False
        if queue and queue[0].kind not in _EXPLICIT:
            above = self.choices.ask(slash, "the factor after the denominator may be part of it")
        while queue and queue[0].kind not in _EXPLICIT:
            beside.append(("*", self.factor(queue, slash)))
        if above:
            run[:] = beside if run == [("*", ONE)] else run + beside
        run.append(("/", run_of("factors", below if above else below + beside)))

    def factor(self, queue: deque[Item], near: int, *, enclosed: bool = False) -> Term:
        """Take one factor, with whatever it applies to, from the front of the queue."""
        if not queue:
            raise Unreadable(near, "something is missing after this")
        self._depth, self._factors = self._depth + 1, self._factors + 1
        if self._factors > MAX_STEPS:
            raise too_intricate()
        if self._depth > MAX_NESTING:
            raise too_nested()
        item = self.symbols.as_function(queue.popleft(), queue)
        if item.kind in LETTERS:
            term = self._letter(item, queue)
        elif item.kind == "SIGN":
            sign, term = self._signed(
                item.value, self.factor(queue, item.start, enclosed=enclosed), item.start
            )
            term = Term("neg", (term,)) if sign == "-" else term
        elif scopes.is_binder(item):
            term = binders.read_binder(self, item, queue, enclosed)
        elif item.kind == "FUNCTION":
            term = self.attempt(item, queue, lambda: read_function(self, item, queue))
        elif item.kind == "INTEGRAL":
            term = binders.read_integral(self, item)
        elif item.kind in ("NABLA", "PARTIAL", "DIFFERENTIAL") or _is_derivative(item):
            term = operators.read_derivative(self, item, queue)
        elif item.is_bare("NUMBER") and self._is_mixed_number(item, queue):
            term = Term("terms", (self._atom(item), self.factor(queue, near)), form="++")
        else:
            term = self._plain(item, queue)
        self._depth -= 1
        return term

    def attempt(self, item: Item, queue: deque[Item], read: Callable[[], Term]) -> Term:
        """Read a factor whose reach is its own affair. If that fails, the rest is opaque."""
        if not self.lenient:
            return read()
        before, depth = [item, *queue], self._depth
        try:
            return read()
        except Unreadable:
            if any(other.kind in APART for other in before):
                raise
            self._depth = depth
            bracket = len(before) > 1 and before[1].is_fence(*BRACKETS)
            length = 2 if bracket and not scopes.is_binder(item) else len(before)
            queue.clear()
            queue.extend(before[length:])
            return self.opaque(before[:length])

    def _letter(self, item: Item, queue: deque[Item]) -> Term:
        if role := self.symbols.role(item, queue):
            if role in operators.RATES:
                return operators.read_rate(self, role, item, queue)
            return self.attempt(
                item, queue, lambda: operators.read_operator(self, role, item, queue)
            )
        if item.kind == "ACCENT" and self.lenient and not _is_on_letter(item):
            accented = Term("apply", (self.inner(item.parts[0], item.start),), item.value)
            return self.attempt(
                item, queue, lambda: self.scripted(accented, item.scripts, item.start)
            )
        return self.attempt(item, queue, lambda: self.symbols.read(self, item, queue))

    def _plain(self, item: Item, queue: deque[Item]) -> Term:
        if item.kind == "NUMBER" and queue and queue[0].kind == "NUMBER" and not item.scripts:
            raise Unreadable(queue[0].start, r"two numbers stand side by side; put \cdot between")
        if item.kind not in ("FENCE", "PAIR", "GROUP", "ROOT"):
            return self.scripted(self._atom(item), item.scripts, item.start)
        return self.or_opaque([item], lambda: self._enclosed(item))

    def _enclosed(self, item: Item) -> Term:
        if norm := operators.read_norm(self, item):
            return norm
        return self.scripted(self._atom(item), item.scripts, item.start)

    def _is_mixed_number(self, whole: Item, queue: deque[Item]) -> bool:
        if not (queue and queue[0].is_bare("PAIR", "/") and "." not in whole.value):
            return False
        numerals = all(len(row) == 1 and row[0].is_bare("NUMBER") for row in queue[0].parts)
        return numerals and self.choices.ask(whole.start, "this may be a mixed number")

    def _atom(self, item: Item) -> Term:
        match item.kind:
            case "NUMBER" if item.value.count(".") < 2 and item.value != ".":
                building.numeral(item.value)
                return Term("number", text=item.value)
            case "INFINITY":
                return INFINITY
            case "GROUP":
                return self.expression(item.parts[0], item.start)
            case "FENCE":
                return self._fence(item)
            case "PAIR":
                return self._pair(item, item.parts)
            case "ROOT":
                return self._root(item)
            case "TOP" if self.lenient:
                return Term("symbol", text="top")
            case "OPAQUE":
                return self.opaque(item.parts[0])
            case "UNKNOWN":
                raise Unreadable(item.start, item.value)
            case "TEXT":
                raise Unreadable(item.start, f'claims cannot hold the words "{item.value:.40}"')
        raise Unreadable(item.start, _MISPLACED.get(item.kind, "this symbol cannot stand here"))

    def _fence(self, item: Item) -> Term:
        if " " in item.value:
            raise Unreadable(item.start, "this bracket does not match the one that closes it")
        if self.lenient and cases.is_cases(item):
            return cases.read_cases(self, item)
        if item.value == "angle":
            rows, joints = cut(item.parts[0], ["COMMA", "MID", "STOP"])
            if [joint.value for joint in joints] not in ([""], ["|"], [";"]):
                raise Unreadable(item.start, "an inner product has two arguments")
            return Term("dot", tuple(self.inner(row, item.start) for row in rows))
        if item.value in ("abs", "floor", "ceil"):
            return Term(item.value, (self.inner(item.parts[0], item.start),))
        if item.value == "curly" and self.lenient and _is_singleton(item.parts[0]):
            raise Unreadable(item.start, "claims cannot hold sets")
        if item.value in ("square", "curly") and self.lenient and not item.scripts:
            is_lone = len(item.parts[0]) == 1 and item.parts[0][0].is_bare("LETTER")
            if is_lone or self.symbols.is_special("rounding"):
                raise Unreadable(item.start, "these brackets may do more than group")
        return self.expression(item.parts[0], item.start)

    def _pair(self, item: Item, rows: Collection[Row]) -> Term:
        if any(part.kind == "OVER" for row in rows for part in row) and item.kind == "OVER":
            raise Unreadable(item.start, r"a second \over needs braces")
        return Term(item.value, tuple([self.inner(row, item.start) for row in rows]))

    def _root(self, item: Item) -> Term:
        *index, radicand = [self.inner(row, item.start) for row in item.parts]
        if index in ([], [Term("number", text="2")]):
            return Term("sqrt", (radicand,))
        return Term("^", (radicand, Term("/", (ONE, index[0]))))

    def scripted(
        self, term: Term, scripts: Collection[Script], start: int, *, on_letter: bool = False
    ) -> Term:
        """Apply powers, transposes, factorials, the `+` of a positive part, and entries."""
        if not scripts:
            return term
        kinds = [script.kind for script in scripts]
        if len(set(kinds)) < len(kinds):
            raise Unreadable(start, "claims cannot hold double factorials or double scripts")
        positive_part = [s for s in scripts if [item.value for item in s.row] == ["+"]]
        if positive_part and not on_letter:
            term = Term("max", (term, ZERO))
            scripts = [script for script in scripts if script not in positive_part]
        for kind, row in sorted(scripts, key=lambda script: script.kind != "DOWN"):
            if kind == "BANG":
                term = Term("factorial", (term,))
            elif kind == "UP":
                term = self._power(term, row, start, on_letter and term != EULER)
            elif kind == "DOWN" and self.lenient and not cut(row, ["RELATION", "IN"])[1]:
                indices, form = self.symbols.indices(self, row)
                term = Term("apply", (term, *indices), "entry", form)
            else:
                raise Unreadable(start, "only a letter may have a subscript or a prime")
        return term

    def _power(self, base: Term, row: Row, start: int, may_be_indexed: bool) -> Term:
        if row and operators.is_transpose(row[-1]):
            if len(row) == 1:
                return Term("transpose", (base,))
            if len(row) == 2 and row[0].value == "-":
                return Term("transpose", (Term("^", (base, Term("neg", (ONE,)))),))
        if len(row) == 1 and row[0].kind == "SIGN":
            raise Unreadable(row[0].start, "an exponent of several symbols needs braces")
        if len(row) == 1 and row[0].is_bare("FENCE", "round") and may_be_indexed:
            raise Unreadable(row[0].start, "a bracketed superscript may be an index or a power")
        is_marked = len(row) == 1 and row[0].is_bare("FENCE", "round") and self.lenient
        is_named = base.head == "sqrt" and base.args[0].head == "symbol"
        is_indexed = is_marked and (is_named or ranges.is_index(row[0].parts[0]))
        if is_indexed and base.head not in ("number", "constant"):
            return Term("apply", (base, self.expression(row, start)), "entry", "^")
        if len(row) == 1 and (row[0].kind == "STAR" or row[0].value == "dagger"):
            return Term("apply", (base,), row[0].value)
        exponent = self.expression(row, start)
        return Term("exp", (exponent,)) if base == EULER else Term("^", (base, exponent))

    def call(self, symbol: Term, bracket: Item) -> Term:
        """A function's value, without the scripts of its bracket."""
        rows, joints = cut(bracket.parts[0], ["COMMA", "STOP", "MID"])
        form = "".join(joint.value or "," for joint in joints)
        kept = [row for row in rows if row]
        if len(kept) < len(rows):
            form = "".join(
                ("x" if row else "") + mark for row, mark in zip(rows, form + " ", strict=True)
            )
        return Term("call", (symbol, *[self.argument(row) for row in kept]), form=form)

    def argument(self, row: Row) -> Term:
        if len(row) == 1 and row[0].kind in ("DOTS", "TIMES"):
            return Term("symbol", text="dots" if row[0].kind == "DOTS" else "any")
        return self.inner(row, row[0].start)


def _is_on_letter(accent: Item) -> bool:
    """A bar over `x^2` is a mean of squares, and not the square of a mean."""
    if not ranges.is_index([accent]):
        return [item.kind for item in accent.parts[0]] == ["WORD"]
    above = accent.parts[0][0].script("UP")
    return not above or above[0].kind not in ("NUMBER", "SIGN")


def _stars_multiply(queue: deque[Item]) -> bool:
    """Nobody convolves with a numeral or a fraction."""
    pairs = ({one.kind, other.kind} for one, other in pairwise(queue))
    return any(kinds in ({"STAR", "NUMBER"}, {"STAR", "PAIR"}) for kinds in pairs)


def _is_singleton(row: Row) -> bool:
    return len(row) == 1 and row[0].kind in ("NUMBER", *LETTERS) and not row[0].script("UP")


def _is_derivative(item: Item) -> bool:
    if item.kind != "PAIR" or not all(item.parts):
        return False
    starts = [row[0][:2] for row in item.parts]
    if starts == [("LETTER", "d")] * 2:
        return [part.kind in LETTERS for part in islice(item.parts[1], 3)] == [True, True]
    return all(kind in ("PARTIAL", "DIFFERENTIAL") for kind, _ in starts)
