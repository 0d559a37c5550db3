"""A document typeset from its tree, with a mark beside each link."""

import re
from collections.abc import Iterable, Iterator

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.reports.html.cards import Cards
from lemmacheck.reports.html.formulas import inline
from lemmacheck.reports.html.markup import Content, Markup, tag
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.reports.places import Places
from lemmacheck.reports.review import mark_of
from lemmacheck.theory.documents.tree import (
    Block,
    Break,
    Citation,
    Display,
    Math,
    Node,
    Reference,
    Row,
    Text,
    plain,
    walk,
)

_LEVELS = {"part": 3, "chapter": 3, "section": 3, "abstract": 4, "subsection": 4}
_RUN_IN = {"loop", "branch", "step", "case", "caption", "item"}
_KEYWORDS = {"elif": "else if", "state": "", "case": "", "subcase": "", "step": ""}
_SYMBOL, _LONGEST_LEFT = re.compile("</m[ino]>"), 30
_LIGATURES = {"``": "\u201c", "''": "\u201d", "---": "\u2014", "--": "\u2013"}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)


class Typesetter:
    def __init__(self, places: Places, cards: Cards) -> None:
        self._places, self._cards = places, cards
        self._nodes = places.document.children if places.document else ()
        self._labelled: dict[str, Block | Row] = {}
        self._blocks: dict[int | None, Block] = {
            node.key: node for node, _ in walk(self._nodes) if isinstance(node, Block)
        }
        for node, _ in walk(self._nodes):
            spots = node.rows if isinstance(node, Display) else [node]
            for spot in (spot for spot in spots if isinstance(spot, Block | Row)):
                for label in spot.labels:
                    self._labelled.setdefault(label, spot)

    def body(self) -> Markup:
        return tag("div", self._flow(self._nodes), class_="text")

    def contents(self) -> Content:
        entries = [
            tag("li", tag("a", self._title(node, linked=False), href=f"#{self._places.name(node)}"))
            for node, _ in walk(self._nodes)
            if isinstance(node, Block) and _LEVELS.get(node.name) == 3
        ]
        listed = tag("details", tag("summary", "Contents"), tag("ul", entries), class_="contents")
        return listed if len(entries) > 1 else None

    def alone(self, link: Result) -> Markup:
        """A link with no text around it."""
        source = link.latex or link.statement
        cells = [tag("div"), tag("div", typeset(source) or tag("code", source), class_="right")]
        margin = tag("div", self._cards.mark(link), class_="margin")
        row = tag("div", tag("div", cells, class_="sides"), margin, class_="row")
        return tag("div", row, class_="display", data_has=mark_of(link))

    def _flow(self, nodes: Iterable[Node], head: Content = None) -> Content:
        """Paragraphs, displays and blocks. `head` opens the first paragraph."""
        flow: list[Content] = []
        words: list[Content] = [head] if head else []
        for node in (*nodes, Break()):
            if isinstance(node, Block) and node.kind in ("footnote", "comment"):
                words.append(tag("span", " [", self._flow(node.children), "] ", class_="note"))
            elif isinstance(node, Break | Display | Block):
                flow += [tag("div", words, class_="words")] * bool(words)
                words = []
                if not isinstance(node, Break):
                    flow.append(
                        self._block(node) if isinstance(node, Block) else self._display(node)
                    )
            elif words or not isinstance(node, Text) or node.text.strip():
                words.append(self._word(node))
        return flow

    def _word(self, node: Node, linked: bool = True) -> Content:
        if isinstance(node, Text | Math):
            shown = (
                _printed(node.text)
                if isinstance(node, Text)
                else inline(self._numbered(node.shown))
            )
            return tag("span", shown, id=self._places.name(node)) if linked else shown
        if isinstance(node, Reference):
            spot = self._labelled.get(node.labels[0]) if node.labels and linked else None
            return tag("a", node.text, href=f"#{self._places.name(spot)}") if spot else node.text
        if isinstance(node, Citation):
            return tag("cite", f"[{', '.join(filter(None, [*node.keys, node.note]))}]")
        return None

    def _numbered(self, latex: str) -> str:
        """A formula with the numbers of the labels that it refers to."""

        def number(found: re.Match[str]) -> str:
            spot = self._labelled.get(found[1])
            return spot.number if spot and spot.number else "?"

        return re.sub(r"\\ref\{([^{}]*)\}", number, latex)

    def _title(self, block: Block, linked: bool = True) -> Content:
        words = [self._word(node, linked) for node in block.title]
        return [f"{block.number}\N{EN SPACE}" if block.number else "", words or block.name.title()]

    def _block(self, block: Block) -> Markup:
        title = [self._word(node) for node in block.title]
        heading: Content = None
        head: Content = None
        if block.kind == "section" or "section" in block.name or "paragraph" in block.name:
            heading = tag(f"h{_LEVELS.get(block.name, 5)}", self._title(block))
        elif block.kind == "proof":
            said = plain(block.title).lower()
            named = title if "proof" in said else ["Proof", [" (", title, ")"] * bool(title)]
            whose = ", ".join(_name(self._blocks[k]) for k in block.proves if k in self._blocks)
            of = tag("span", f" of {whose}", class_="whose") if whose and not title else None
            head = tag("i", named, of, " " if "proof" in said and said.endswith(".") else ". ")
        elif block.kind in _RUN_IN:
            keyword = (
                "" if block.kind in ("item", "caption") else _KEYWORDS.get(block.name, block.name)
            )
            head = [tag("b", keyword), " ", title, " "] if keyword or title else None
        elif block.kind != "list":
            first = self._blocks.get(block.restates)
            again = tag("a", ", restated", href=f"#{self._places.name(first)}") if first else None
            head = [tag("b", _name(block)), again, [" (", title, ")"] * bool(title), ". "]
        marks = " ".join(sorted(set(self._marks(block.children))))
        if head and block.kind not in _RUN_IN:
            head = tag("span", head, class_="head")
        return tag(
            "div",
            heading,
            self._flow(block.children, head),
            id=self._places.name(block),
            class_=f"block is-{block.kind}" + " numbered" * (block.name == "enumerate"),
            data_has=marks,
        )

    def _marks(self, nodes: tuple[Node, ...]) -> Iterator[str]:
        for node, _ in walk(nodes):
            for link in node.links if isinstance(node, Display) else ():
                if result := self._places.result(link):
                    yield mark_of(result)

    def _display(self, shown: Display) -> Markup:
        rows = []
        for index, row in enumerate(shown.rows):
            if row.intertext:
                rows.append(tag("div", self._flow(row.intertext), class_="between"))
            results = [self._places.result(link) for link in shown.links if link.row == index]
            margin = [
                tag("span", f"({row.number})", class_="tag") if row.number else None,
                [self._cards.mark(result) for result in results if result],
            ]
            cells = [
                tag("div", _sides(self._numbered(row.shown)), class_="sides"),
                tag("div", margin, class_="margin"),
            ]
            rows.append(tag("div", cells, class_="row", id=self._places.name(row)))
        marks = " ".join(sorted(set(self._marks((shown,)))))
        return tag("div", rows, class_="display", data_has=marks)


def _printed(text: str) -> str:
    return re.sub("|".join(_LIGATURES), lambda found: _LIGATURES[found[0]], text)


def _name(block: Block) -> str:
    return f"{block.name.capitalize()} {block.number}".strip()


def _sides(source: str) -> Content:
    """A row before and after its first `&`. A left side too long for one line is not set apart."""
    cells = _cells(source)
    left, right = cells[0], r" \quad ".join(cell for cell in cells[1:] if cell)
    typed = [typeset(text) if text else Markup() for text in (left, "{}" + right if right else "")]
    is_short = len(_SYMBOL.findall(typed[0] or "")) <= _LONGEST_LEFT
    if len(cells) > 1 and None not in typed and is_short:
        return [tag("div", typed[0], class_="left"), tag("div", typed[1], class_="right")]
    whole = " ".join(cells).strip()
    return tag("div", (typeset(whole) or tag("code", source)) if whole else None, class_="whole")


def _cells(source: str) -> list[str]:
    """Split at each `&` that stands in no braces and in no inner environment."""
    cells, depth = [""], 0
    for token in _TOKEN.findall(source):
        depth += (token in ("{", "\\begin")) - (token in ("}", "\\end"))
        if token == "&" and not depth:
            cells.append("")
        else:
            cells[-1] += token
    return [cell.strip() for cell in cells]
