"""One LaTeX formula read as a claim, a hypothesis or a name."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.errors import place, printable
from lemmacheck.theory.language.latex.choices import Choices, Unreadable, only_reading
from lemmacheck.theory.language.latex.hypotheses import Hypotheses, read_conditions
from lemmacheck.theory.language.latex.items import refuse_unknown
from lemmacheck.theory.language.latex.layout import Layout, Link, lay_out
from lemmacheck.theory.language.latex.reader import Reader
from lemmacheck.theory.language.latex.tokens import Token, tokenize
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Claim, Constant, Relation, Variable

T = TypeVar("T")


class Formula:
    """A formula's tokens, from which its links can be read together or one by one."""

    def __init__(self, text: str, variables: Collection[str] = ()) -> None:
        self.text, self.variables = text, variables
        self.tokens: list[Token] = tokenize(text, variables)

    def layout(self) -> Layout:
        return only_reading(lambda _: lay_out(self.tokens), str, self._message)

    def relations(self, links: Sequence[Link]) -> list[Relation]:
        return self._read(lambda reader: _relations(links, reader), _shown)

    def hypotheses(self, tokens: list[Token]) -> Hypotheses:
        return self._read(
            lambda reader: read_conditions(tokens, reader), lambda found: _shown(found.relations)
        )

    def name(self) -> str:
        tree = self._read(lambda reader: reader.side(self.tokens, 0), to_plain)
        if not isinstance(tree, Variable | Constant) or tree == building.INFINITY:
            raise InputError(f'"{printable(self.text)}" cannot be the name of a variable')
        return tree.name

    def _read(self, read: Callable[[Reader], T], show: Callable[[T], str]) -> T:
        def attempt(choices: Choices) -> T:
            reader = Reader(self.tokens, self.variables, choices)
            reading = read(reader)
            reader.symbols.check_calls()
            return reading

        return only_reading(attempt, show, self._message)

    def _message(self, offset: int, cause: str) -> str:
        return f"{place(self.text, offset)}: {cause}"


class ExpandedFormula(Formula):
    """A formula from a document. Its macros are gone, and its columns with them."""

    def _message(self, offset: int, cause: str) -> str:
        return f'{cause}, at "{printable(" ".join(self.text[offset : offset + 99].split()), 30)}"'


def parse_formula(text: str, variables: Collection[str] = ()) -> tuple[list[Relation], Hypotheses]:
    """A formula's links, and the conditions that it ends with."""
    formula = Formula(text, variables)
    layout = formula.layout()
    conditions = formula.hypotheses(layout.conditions)
    formula.variables = {*variables, *conditions.names}
    return formula.relations(layout.links), conditions


def parse_hypotheses(text: str, variables: Collection[str] = ()) -> Hypotheses:
    formula = Formula(text, variables)
    return formula.hypotheses(formula.tokens)


def _relations(links: Sequence[Link], reader: Reader) -> list[Relation]:
    relations: list[Relation] = []
    for number, link in enumerate(links):
        near = link.comparison.start
        refuse_unknown(link.left + link.right)
        chained = number > 0 and links[number - 1].right is link.left
        left = relations[-1].right if chained else reader.side(link.left, near)
        if link.comparison.kind == "DEFINES":
            raise Unreadable(near, "this is a definition, not a claim")
        if link.comparison.kind != "RELATION":
            raise Unreadable(near, "claims hold only equations and inequalities")
        if chained and link.comparison.value == relations[-1].op == "!=":
            raise Unreadable(near, building.UNEQUAL_CHAIN)
        relations.append(Relation(link.comparison.value, left, reader.side(link.right, near)))
    return building.without_finiteness(relations)


def _shown(relations: list[Relation]) -> str:
    return to_plain(Claim(tuple(relations)))
