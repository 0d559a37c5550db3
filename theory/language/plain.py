"""The reader of the plain syntax: `log(1 + x) <= x`."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building, syntax_errors
from lemmacheck.theory.language.errors import place, printable
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.spelling import (
    CONSTANTS,
    LONG_FORMS,
    Names,
    head_named,
    is_reserved,
)
from lemmacheck.theory.language.statement import is_scalar
from lemmacheck.theory.language.tree import (
    BINDERS,
    CONDITIONAL,
    FUNCTIONS,
    OVERS,
    PREDICATES,
    Apply,
    Assumption,
    Binder,
    Constant,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    is_interval,
)
from lemmacheck.theory.language.unicode import ascii_name, tidy

RELATION_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_SPELLINGS = {**RELATION_SPELLINGS, "≲": "<~", "≳": ">~"}


def parse_expression(text: str, variables: Iterable[str] = ()) -> Expr:
    """Read one scalar expression. The names in `variables` are variables, even `e` or `gamma`."""
    tree = _Reader(text, Names(frozenset(variables))).whole_term()
    if not is_scalar(tree):
        raise InputError(f'"{printable(text)}" is not about scalars alone, as it must be here')
    return tree


def parse_term(text: str, sorts: Mapping[str, Sort]) -> Expr:
    """Read a term of any sort, an event or a range. Its shape is not checked."""
    return _Reader(text, Names.of(sorts)).whole_term()


def parse_assumptions(text: str, sorts: Mapping[str, Sort]) -> list[Assumption]:
    """Read chains, predicates and `forall`, joined by `and`. Their shapes are not checked."""
    reader = _Reader(text, Names.of(sorts))
    return reader.clauses(reader.parse("claim"))


def parse_interval(text: str, variables: Iterable[str] = ()) -> tuple[str, Expr, Expr, str]:
    """Read `(0, 1]` as its opening bracket, its two ends and its closing bracket."""
    reader = _Reader(text, Names.of(variables))
    opening, low, high, closing = reader.parse("interval").children
    return str(opening), reader.expression(low), reader.expression(high), str(closing)


def parse_name(text: str) -> str:
    """Read a variable's name."""
    name = tidy(text.strip())
    pattern = _parser().get_terminal("NAME").pattern.to_regexp()
    if not re.fullmatch(pattern, name) or name in ("and", "oo", "∞"):
        raise InputError(f'"{printable(text)}" cannot be the name of a variable')
    return ascii_name(name)


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("plain.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["claim", "expression", "interval"])


class _Reader:
    """Turns Lark's tree into ours, knowing which names are variables at each place."""

    def __init__(self, text: str, names: Names) -> None:
        building.check_length(text)
        self.text = text
        self.names = names
        self.depth = 0

    def parse(self, start: str) -> Any:
        try:
            return _parser().parse(tidy(self.text), start=start)
        except UnexpectedInput as error:
            raise syntax_errors.syntax_error(self.text, error) from None

    def _error(self, token: Token, cause: str) -> InputError:
        return InputError(f"{place(self.text, token.start_pos or 0)}: {cause}")

    def _deeper(self) -> None:
        self.depth += 1
        if self.depth > building.MAX_DEPTH:
            raise building.too_deep()

    @contextmanager
    def _binding(self, token: Token, *, integer: bool) -> Iterator[str]:
        index, outer = ascii_name(str(token)), self.names
        if CONSTANTS.get(index) == "oo" or index == "and":
            raise self._error(token, f"{index} cannot be the variable of a sum, or any other index")
        self.names = outer.binding(index, integer=integer)
        yield index
        self.names = outer

    def whole_term(self) -> Expr:
        tree = self._argument(self.parse("expression").children[0])
        building.check_size([tree], max_nodes=math.inf)
        return tree

    def clauses(self, node: Tree[Any]) -> list[Assumption]:
        return [clause for part in node.children for clause in self._clause(part)]

    def _clause(self, node: Any) -> list[Assumption]:
        if node.data == "chain":
            return [*self._chain(node)]
        if node.data == "forall":
            self._deeper()
            over = self._argument(node.children[3])
            with self._binding(node.children[1], integer=is_interval(over)) as index:
                body = self.clauses(node.children[4])
            self.depth -= 1
            return [Forall(index, over, clause) for clause in body]
        term = self._argument(node)
        if isinstance(term, Apply) and term.head in PREDICATES:
            return [Predicate(term.head, term.args)]
        end = place(self.text, len(self.text.rstrip()))
        raise InputError(f"{end}: {syntax_errors.NO_RELATION}")

    def _chain(self, node: Any) -> list[Relation]:
        sides = [self.expression(side) for side in node.children[::2]]
        links = building.chain(sides, [_SPELLINGS.get(op, str(op)) for op in node.children[1::2]])
        return [Relation("<~", x.right, x.left) if x.op == ">~" else x for x in links]

    def _argument(self, node: Tree[Any]) -> Expr:
        """A term, an event or a range."""
        if node.data not in ("event", "all", "chain", "member", "between"):
            return self.expression(node)
        self._deeper()
        if node.data in ("member", "between"):
            ends = (self.expression(node.children[0]), self._argument(node.children[2]))
            parts: list[Expr] = [Apply("in" if node.data == "member" else "..", ends)]
        elif node.data == "chain":
            parts = [Apply(link.op, (link.left, link.right)) for link in self._chain(node)]
        else:
            parts = [self._argument(part) for part in node.children]
        self.depth -= 1
        word = "or" if node.data == "event" else "and"
        return functools.reduce(lambda left, right: Apply(word, (left, right)), parts)

    def expression(self, node: Tree[Token]) -> Expr:
        self._deeper()
        tree = self._build(node.data, node.children)
        self.depth -= 1
        return tree

    def _build(self, rule: str, parts: list[Any]) -> Expr:
        match rule:
            case "number":
                return building.numeral(parts[0])
            case "name":
                return self._name(parts[0])
            case "call" | "index":
                return self._bracketed(parts[0], parts[1], parts[2].children)
            case "sum" | "product":
                operators = ["+" if rule == "sum" else "*", *map(str, parts[1::2])]
                operands = [self.expression(part) for part in parts[::2]]
                return building.fold(list(zip(operators, operands, strict=True)))
            case "sign":
                operand = self.expression(parts[1])
                return Apply("neg", (operand,)) if parts[0] == "-" else operand
            case "raised":
                return Apply("^", (self.expression(parts[0]), self.expression(parts[1])))
            case "superscript":
                exponent = parse_expression(unicodedata.normalize("NFKC", parts[1]))
                return Apply("^", (self.expression(parts[0]), exponent))
            case "radical":
                return Apply("sqrt", (self.expression(parts[1]),))
            case "abs" | "floor" | "ceil" | "factorial":
                return Apply(str(rule), (self.expression(parts[0]),))
            case "chain":
                cause = syntax_errors.unclosed(parts[1])
                raise self._error(parts[1], f"{cause}; an event stands in P(...) or indicator(...)")
            case "member" | "between":
                raise self._error(parts[1], f'unexpected "{parts[1]}"')
        raise InputError(f'in "{printable(self.text)}", `and` or `or` stands where a value should')

    def _name(self, token: Token) -> Expr:
        name = ascii_name(str(token))
        if name in self.names.variables:
            return Variable(name)
        if name in CONSTANTS:
            return Constant(CONSTANTS[name])
        if name == "and":
            raise self._error(token, 'expected a number, a name or "(", not "and"')
        if is_reserved(name):
            raise self._error(token, f"{name} is a function; write {name}(...)")
        return Variable(name)

    def _bracketed(self, base: Any, bracket: Token, arguments: list[Any]) -> Expr:
        """A call, an entry or a slice."""
        name = ascii_name(base.children[0]) if base.data == "name" else ""
        if name and name not in self.names.sorted:
            unbound = name in LONG_FORMS or name not in self.names.variables
            if bracket == "(" or (unbound and head_named(name) in ("E", "P", "Var")):
                return self._built_in(base.children[0], arguments)
            if is_reserved(name) and name in FUNCTIONS:
                raise self._error(bracket, f"{name} needs round brackets: {name}(...)")
            cause = syntax_errors.missing_operator(bracket)
            raise self._error(bracket, f"{cause}; or declare {name:.40} as a sequence")
        if arguments and arguments[-1].data == "given":
            other = f"; write {LONG_FORMS[name]}(...)" if name in LONG_FORMS else ""
            raise self._error(bracket, f'only E, Var, P and known take a "|"{other}')
        tree = self.expression(base)
        if not self.names.sorted:
            raise self._error(bracket, syntax_errors.missing_operator(bracket))
        if bracket == "(":
            if name in LONG_FORMS and arguments and arguments[0].data in ("chain", "member"):
                raise self._error(bracket, f"{name} is a variable; write {LONG_FORMS[name]}(...)")
            return Apply("call", (tree, *map(self.expression, arguments)))
        if not arguments:
            raise self._error(bracket, "the index is missing")
        for index in map(self._argument, arguments):
            sliced = isinstance(index, Apply) and index.head == ".."
            ends = index.args if isinstance(index, Apply) and sliced else (index,)
            tree = Apply("slice" if sliced else "index", (tree, *ends))
        return tree

    def _built_in(self, token: Token, arguments: list[Any]) -> Expr:
        name = ascii_name(str(token))
        head = head_named(name)
        given = arguments[-1].children if arguments and arguments[-1].data == "given" else []
        arguments = arguments[:-1] if given else arguments
        if self.names.hides(name, len(arguments)) or (token == "γ" and len(arguments) == 1):
            other = self.names.with_scalars([name]).spelling(name, 1)
            function = f", or {other}(...) for the function" if head else ""
            cause = f"{name} is a variable; write {name}*(...) for a product{function}"
            raise self._error(token, cause)
        if head is None:
            raise self._error(token, syntax_errors.explain_unknown(name))
        if head in CONDITIONAL:
            if len(arguments) != 1:
                raise self._error(token, f"write {name}(X) or {name}(X | Y, Z)")
            return Apply(head, tuple([self._argument(part) for part in [*arguments, *given]]))
        if given:
            raise self._error(token, f'{name} takes no "|": only E, Var, P and known do')
        if head in OVERS and len(arguments) == 2 and arguments[1].data == "member":
            return self._over(token, head, arguments[0], arguments[1].children)
        if head in BINDERS:
            return self._binder(token, head, arguments)
        if head in FUNCTIONS:
            return self._function(token, head, arguments)
        if head in OVERS:
            raise self._error(token, f"write {head}(expression, x in S)")
        parts = tuple([self._argument(part) for part in arguments])
        euclidean = head == "norm" and parts[1:] == (Number(Fraction(2)),)
        return Apply(head, parts[:1] if euclidean else parts)

    def _function(self, token: Token, head: str, arguments: list[Any]) -> Apply:
        wanted = FUNCTIONS[head]
        if len(arguments) != wanted and (wanted or len(arguments) < 2):
            count = {1: "one argument", 2: "two arguments", None: "two or more arguments"}[wanted]
            hint = "; for another base, write log(x)/log(b)" if head == "log" else ""
            cause = f"{ascii_name(token)} takes {count}, not {len(arguments)}{hint}"
            raise self._error(token, cause)
        return Apply(head, tuple([self.expression(argument) for argument in arguments]))

    def _binder(self, token: Token, head: str, arguments: list[Any]) -> Binder:
        if len(arguments) != 4 or arguments[1].data != "name":
            raise self._error(token, f"write {head}(expression, variable, low, high)")
        low, high = self.expression(arguments[2]), self.expression(arguments[3])
        with self._binding(arguments[1].children[0], integer=True) as index:
            return Binder(head, self.expression(arguments[0]), index, low, high)

    def _over(self, token: Token, head: str, body: Tree[Any], member: list[Any]) -> Binder | Over:
        if member[0].data != "name":
            raise self._error(token, f"write {head}(expression, x in S), where x is a name")
        over = self._argument(member[2])
        with self._binding(member[0].children[0], integer=is_interval(over)) as index:
            term = self.expression(body)
        if head in ("sum", "prod") and isinstance(over, Apply) and over.head == "..":
            return Binder(head, term, index, *over.args)
        return Over(head, term, index, over)
