"""One LaTeX formula read as a claim, a hypothesis or a name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.errors import NotCheckable, place, printable
from lemmacheck.theory.language.latex.choices import Choices, Unreadable, only_reading
from lemmacheck.theory.language.latex.declared import Declared, DeclaredElaborator
from lemmacheck.theory.language.latex.elaboration import SEMIDEFINITE, UP_TO_A_CONSTANT, Mismatch
from lemmacheck.theory.language.latex.hypotheses import Hypotheses, read_conditions
from lemmacheck.theory.language.latex.items import parse_row, refuse_unknown
from lemmacheck.theory.language.latex.layout import Link, lay_out
from lemmacheck.theory.language.latex.reader import RowReader
from lemmacheck.theory.language.latex.relation_marks import MARKED
from lemmacheck.theory.language.latex.terms import Term, spelt
from lemmacheck.theory.language.latex.tokens import Token, tokenize
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.shapes import ShapeError
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Claim, Domain, Expr, Relation

T = TypeVar("T")


def parse_formula(text: str, sorts: Mapping[str, Sort]) -> tuple[list[Relation], Hypotheses]:
    """A formula's links, and the conditions that it ends with."""
    tokens = tokenize(text, sorts)
    for token in tokens:
        if token.kind == "UNKNOWN" and token.value.startswith(MARKED):
            raise NotCheckable(f"{place(text, token.start)}: {token.value}")
    layout = _read(text, tokens, sorts, lambda _: lay_out(tokens), str)
    conditions = _conditions(text, tokens, layout.conditions, sorts)
    sorts = {**dict.fromkeys(conditions.names, Domain()), **sorts}
    links = _read(text, tokens, sorts, lambda sides: _relations(layout.links, sides), _shown)
    return links, conditions


def parse_hypotheses(text: str, sorts: Mapping[str, Sort]) -> Hypotheses:
    tokens = tokenize(text, sorts)
    return _conditions(text, tokens, tokens, sorts)


def parse_name(text: str) -> str:
    tokens = tokenize(text)
    term = _read(text, tokens, {}, lambda sides: sides.term(tokens, 0), spelt)
    if term.head not in ("symbol", "constant") or term.text == "oo":
        raise InputError(f'"{printable(text)}" cannot be the name of a variable')
    return term.text


def _conditions(
    text: str, tokens: list[Token], part: list[Token], sorts: Mapping[str, Sort]
) -> Hypotheses:
    def read(sides: _Sides) -> Hypotheses:
        return read_conditions(part, sides)

    return _read(text, tokens, sorts, read, lambda found: _shown(found.relations))


def _read(
    text: str,
    tokens: list[Token],
    sorts: Mapping[str, Sort],
    read: Callable[["_Sides"], T],
    show: Callable[[T], str],
) -> T:
    def attempt(choices: Choices) -> T:
        sides = _Sides(tokens, sorts, choices)
        reading = read(sides)
        sides.symbols.check_calls()
        return reading

    return only_reading(attempt, show, lambda offset, cause: f"{place(text, offset)}: {cause}")


class _Sides:
    """Reads the sides of one formula, under one set of choices."""

    def __init__(self, tokens: list[Token], sorts: Mapping[str, Sort], choices: Choices) -> None:
        self.symbols = Declared(tokens, sorts)
        self._reader = RowReader(self.symbols, choices)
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
