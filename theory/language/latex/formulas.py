"""One LaTeX formula read as a claim, a hypothesis or a name."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.errors import place, printable
from lemmacheck.theory.language.latex.choices import Choices, Unreadable, only_reading
from lemmacheck.theory.language.latex.declared import Declared, DeclaredElaborator
from lemmacheck.theory.language.latex.elaboration import SEMIDEFINITE, UP_TO_A_CONSTANT, Mismatch
from lemmacheck.theory.language.latex.hypotheses import Hypotheses, read_conditions
from lemmacheck.theory.language.latex.items import parse_row, refuse_unknown
from lemmacheck.theory.language.latex.layout import Layout, Link, lay_out
from lemmacheck.theory.language.latex.reader import Reader
from lemmacheck.theory.language.latex.terms import Term
from lemmacheck.theory.language.latex.tokens import Token, tokenize
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.shapes import ShapeError
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Claim, Domain, Expr, Relation

T = TypeVar("T")


class Formula:
    """A formula's tokens, from which its links can be read together or one by one."""

    def __init__(self, text: str, variables: Collection[str] = ()) -> None:
        self.text, self.variables = text, variables
        self.tokens: list[Token] = tokenize(text, variables)

    def layout(self) -> Layout:
        return only_reading(lambda _: lay_out(self.tokens), str, self._message)

    def relations(self, links: Sequence[Link]) -> list[Relation]:
        return self._read(lambda sides: _relations(links, sides), _shown)

    def hypotheses(self, tokens: list[Token]) -> Hypotheses:
        return self._read(
            lambda sides: read_conditions(tokens, sides), lambda found: _shown(found.relations)
        )

    def name(self) -> str:
        term = self._read(lambda sides: sides.term(self.tokens, 0), str)
        if term.head not in ("symbol", "constant") or term.text == "oo":
            raise InputError(f'"{printable(self.text)}" cannot be the name of a variable')
        return term.text

    def _read(self, read: Callable[["_Sides"], T], show: Callable[[T], str]) -> T:
        given = self.variables if isinstance(self.variables, Mapping) else {}
        sorts = {
            name: given[name] if isinstance(given.get(name), Sort) else Domain()
            for name in self.variables
        }

        def attempt(choices: Choices) -> T:
            sides = _Sides(self.tokens, sorts, choices)
            reading = read(sides)
            sides.symbols.check_calls()
            return reading

        return only_reading(attempt, show, self._message)

    def _message(self, offset: int, cause: str) -> str:
        return f"{place(self.text, offset)}: {cause}"


class _Sides:
    """Reads the sides of one formula, under one set of choices."""

    def __init__(self, tokens: list[Token], sorts: Mapping[str, Sort], choices: Choices) -> None:
        self.symbols = Declared(tokens, sorts)
        self._reader = Reader(self.symbols, choices)
        self._elaborator = DeclaredElaborator(sorts)

    def term(self, tokens: list[Token], near: int) -> Term:
        refuse_unknown(tokens)
        return self._reader.side(parse_row(tokens, self._reader.choices), near)

    def side(self, tokens: list[Token], near: int) -> Expr:
        with _placed(tokens[0].start if tokens else near):
            tree = self._elaborator.value(self.term(tokens, near)).tree
        building.check_size([tree])
        return tree

    def relation(self, left: list[Token], comparison: Token, right: list[Token]) -> Relation:
        near, operator = comparison.start, comparison.value
        one = self.term(left, near)
        known = operator in (*SEMIDEFINITE, *UP_TO_A_CONSTANT)
        if comparison.kind not in ("RELATION", "DEFINES") and not known:
            raise Unreadable(near, "claims hold only equations and inequalities")
        with _placed(near):
            relation = self._elaborator.relation(one, operator, self.term(right, near))
        building.check_size([relation.left])
        building.check_size([relation.right])
        return relation

    def other_set(self, members: list[list[Token]], where: list[Token], near: Token) -> Hypotheses:
        raise Unreadable(near.start, "this set is not an interval of reals or integers")


@contextmanager
def _placed(offset: int) -> Iterator[None]:
    try:
        yield
    except (Mismatch, ShapeError) as error:
        raise Unreadable(offset, str(error)) from None


def parse_formula(text: str, variables: Mapping[str, Sort]) -> tuple[list[Relation], Hypotheses]:
    """A formula's links, and the conditions that it ends with."""
    formula = Formula(text, variables)
    layout = formula.layout()
    conditions = formula.hypotheses(layout.conditions)
    formula.variables = {**dict.fromkeys(conditions.names, Domain()), **variables}
    return formula.relations(layout.links), conditions


def parse_hypotheses(text: str, variables: Mapping[str, Sort]) -> Hypotheses:
    formula = Formula(text, variables)
    return formula.hypotheses(formula.tokens)


def _relations(links: Sequence[Link], sides: _Sides) -> list[Relation]:
    relations: list[Relation] = []
    for number, link in enumerate(links):
        near = link.comparison.start
        refuse_unknown(link.left + link.right)
        chained = number > 0 and links[number - 1].right is link.left
        if link.comparison.kind == "DEFINES":
            raise Unreadable(near, "this is a definition, not a claim")
        if chained and link.comparison.value == relations[-1].op == "!=":
            raise Unreadable(near, building.UNEQUAL_CHAIN)
        relations.append(sides.relation(link.left, link.comparison, link.right))
    return building.without_finiteness(relations)


def _shown(relations: list[Relation]) -> str:
    return to_plain(Claim(tuple(relations)))
