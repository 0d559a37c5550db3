"""Where a report's links, and the facts that they use, stand in the document that it is about."""

import re
from collections import defaultdict
from difflib import SequenceMatcher

from lemmacheck.proofs_checks.inputs.documents import displays, link_text
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.reports.review import Review
from lemmacheck.theory.documents.reading import read_document
from lemmacheck.theory.documents.tree import Block, Display, Document, Link, Math, Row, Text, walk
from lemmacheck.theory.errors import InputError

Spot = Row | Math | Text | Block


class Places:
    """The source is read again, and a verdict goes only beside a link that is still as it was."""

    def __init__(self, review: Review) -> None:
        self._review, self.document = review, _read(review.report.source)
        self._results: dict[int, Result] = {}  # by the `id` of their links
        self._rows: dict[int, tuple[Display, int]] = {}  # by the `id` of their results
        self._names: dict[int, str] = {}  # of the spots to which something points
        self._formulas: dict[str, list[tuple[str, Spot]]] = defaultdict(list)  # by location
        self._others: dict[str, Spot] = {}
        self._statements: dict[str, Block] = {}
        self._proofs: dict[int, Block] = {}  # by the keys of their statements
        if self.document:
            self._match(self.document, review.links)
            self._index(self.document)
        if review.links and not self._results:  # some other document
            self.document, self._statements = None, {}
            self._formulas.clear()
            self._others.clear()

    def _match(self, document: Document, results: list[Result]) -> None:
        waiting: dict[tuple[str | None, str | None], list[Result]] = defaultdict(list)
        for result in reversed(results):
            waiting[result.location, result.latex].append(result)
        for shown in displays(document):
            for link in shown.links:
                if found := waiting.get((link.location, link_text(link, 2000))):
                    self._results[id(link)] = result = found.pop()
                    self._rows[id(result)] = shown, link.row

    def _index(self, document: Document) -> None:
        for node, around in walk(document.children):
            if any(block.restates is not None for block in around):
                continue
            if isinstance(node, Display):
                for link in node.links:
                    self._formulas[link.location].append((link_text(link), node.rows[link.row]))
            elif isinstance(node, Math) and node.links:
                for location in {node.location, *(link.location for link in node.links)}:
                    self._formulas[location].append((node.tex.text, node))
            elif isinstance(node, Block) and node.kind == "statement":
                self._statements.setdefault(node.location, node)
            elif isinstance(node, Block):  # a sketch comes before the whole proof
                self._proofs |= dict.fromkeys(node.proves, node)
            elif isinstance(node, Math) or (isinstance(node, Text) and node.text.strip()):
                self._others.setdefault(node.location, node)

    def result(self, link: Link) -> Result | None:
        return self._results.get(id(link))

    def has(self, result: Result) -> bool:
        return id(result) in self._rows

    def title(self, result: Result) -> str:
        """A link's place as the printed paper has it, such as `Lemma 3, equation (12)`."""
        shown, row = self._rows.get(id(result), (None, 0))
        number = (
            next((each.number for each in shown.rows[row:] if each.number), "") if shown else ""
        )
        theorem = self._review.theorem(result)
        if not number:
            return theorem or ""
        return f"{theorem}, equation ({number})" if theorem else f"Equation ({number})"

    def name(self, spot: Spot) -> str:
        return self._names.setdefault(id(spot), f"at-{len(self._names)}")

    def statement(self, location: str) -> str | None:
        block = self._statements.get(location)
        return self.name(block) if block else None

    def proof(self, location: str) -> str | None:
        """The proof of the statement at a location."""
        block = self._statements.get(location)
        return self.name(self._proofs[block.key]) if block and block.key in self._proofs else None

    def fact(self, location: str, latex: str | None) -> str | None:
        """A line of the source may hold several formulas: the one most like the fact is meant.

        A fact that is no formula, such as `f is convex`, is the prose of that line.
        """
        formulas, other = self._formulas.get(location), self._others.get(location)
        if formulas and (latex or not other):
            return self.name(max(formulas, key=lambda pair: likeness(pair[0], latex or ""))[1])
        return self.name(other) if other else self.statement(location)


def likeness(latex: str, other: str) -> float:
    """From 0 to 1, by the symbols that two formulas share."""
    return SequenceMatcher(None, _symbols(latex), _symbols(other)).ratio()


def _symbols(latex: str) -> list[str]:
    return re.findall(r"\\[A-Za-z]+|[^\s{}]", re.sub(r"\\(left|right|math[a-z]+)\b", "", latex))


def _read(source: str | None) -> Document | None:
    try:
        return read_document(source) if source else None
    except InputError:
        return None
