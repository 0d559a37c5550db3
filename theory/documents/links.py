"""A formula cut into links: two sides and a relation each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lemmacheck.theory.documents import clauses as cl
from lemmacheck.theory.documents.chains import APART, Chain, Chains
from lemmacheck.theory.documents.clauses import Unit, compares, head
from lemmacheck.theory.documents.symbols import Symbol, outermost, solid, to_tex
from lemmacheck.theory.documents.tree import Link, Tex
from lemmacheck.theory.documents.vocabulary import CLOSING, LARGE, OPENING, OPERATORS
from lemmacheck.theory.language.latex import relation_marks

ROW = "\\\\"
_BEFORE = OPERATORS | OPENING | LARGE | {",", "\\mid", ":"}  # these wait for what follows them
_AFTER = OPERATORS | CLOSING | {",", "\\mid", ":"}


@dataclass
class Split:
    links: list[Link]
    terms: list[Tex]


def split_symbols(symbols: Sequence[Symbol], one_formula: bool = False) -> Split:
    """In `one_formula`, as in `multline`, rows never start anew."""
    chains = Chains(one_formula)
    for row in _rows(outermost(solid(symbols))):
        chains.add_row(row)
    chains.finish()
    split = Split([], chains.unplaced)
    for chain in chains.chains:
        if chain.compared:
            links = _across_dots(_links(chain))
            split.links += links if one_formula else _with_ends(chain, links)
        elif chain.units:
            split.terms.append(_side(chain.units, "")[0])
    return split


def is_asked(link: Link) -> bool:
    """Whether a mark such as `?` makes it a goal."""
    return any(map(relation_marks.asks, _stacked_notes(link)))


def marked_otherwise(link: Link) -> str:
    """Why a mark on its relation makes it something else than a claim, or nothing."""
    for note in _stacked_notes(link):
        if (
            relation_marks.asks(note)
            or relation_marks.alters(link.relation, note)
            or relation_marks.may_alter(link.relation, note)
        ):
            return relation_marks.why_skipped(note)
    return ""


def _stacked_notes(link: Link) -> list[str]:
    return [mark.text for mark in link.marks if mark.kind in ("over", "under")]


def _rows(units: list[Unit]) -> list[list[Unit]]:
    """A system of equations behind a brace counts as the rows that it has."""
    rows: list[list[Unit]] = [[]]
    for unit in units:
        alone = all(head(other) in cl.SPACING for other in rows[-1][:9])
        if head(unit) == ROW:
            rows.append([])
        elif head(unit) == "\\begin{cases}" and alone:
            rows += _rows(outermost(unit[1:-1]))
        else:
            rows[-1].append(unit)
    return rows


def _side(units: list[Unit], at: str) -> tuple[Tex, str]:
    """A side without its alignment, and a doubt if it has rows with no operator between them."""
    kept: list[Symbol] = []
    depth, broken, doubt = 0, False, ""
    for each in (one for unit in units for one in unit):
        text, last = each.text, kept[-1].text if kept else "("
        depth += text.startswith(("\\begin{", "\\substack")) - text.startswith("\\end{")
        if not depth and text in ("&", ROW):
            broken = broken or text == ROW
        elif text in ("\\,", "\\quad", " "):
            spaced = not (broken or last in _BEFORE or last == "\\,")
            kept += [each._replace(text=text.replace("quad", ","))] * spaced
        else:
            if last == "\\," and (text in _AFTER or text in LARGE):
                kept.pop()
            if broken and not (last in _BEFORE or text in (*_AFTER, "|") or compares([each])):
                doubt = APART
            broken = False
            kept.append(each)
    while kept and kept[-1].text in ("\\,", " ", "\\square", "\\blacksquare"):
        kept.pop()
    return to_tex(kept, at), doubt


def _links(chain: Chain) -> list[Link]:
    cuts = [index for index, unit in enumerate(chain.units) if compares(unit)]
    edges = [-1, *cuts, len(chain.units)]
    places = [chain.units[index][0].at for index in cuts]
    sides = [
        _side(chain.units[start + 1 : end], at)
        for start, end, at in zip(edges, edges[1:], [places[0], *places], strict=False)
    ]
    links = []
    for number, cut in enumerate(cuts):
        relation, (start, end) = chain.units[cut][0], (edges[number], edges[number + 2])
        (left, left_doubt), (right, right_doubt) = sides[number : number + 2]
        doubts = [why for index, why in chain.doubts if start < index < end or index == cut]
        marks = [
            mark for index, mark in chain.marks if cut < index <= end or index <= cut == cuts[0]
        ]
        links.append(
            Link(
                left,
                relation.text,
                right,
                str(relation.at),
                row=relation.row,
                chained=number > 0,
                joint="" if number else chain.joint,
                lead=chain.lead,
                marks=(*relation.marks, *marks),
                conditions=tuple(chain.conditions),
                doubt=chain.doubt or next(iter(doubts), left_doubt or right_doubt),
            )
        )
    return links


def _across_dots(links: list[Link]) -> list[Link]:
    r"""`a \le \dots \le b` is one link."""
    joined: list[Link] = []
    for link in links:
        if joined and link.left.text == "\\dots" and joined[-1].relation == link.relation:
            first = joined.pop()
            link = replace(
                link,
                left=first.left,
                chained=first.chained,
                joint=first.joint,
                marks=first.marks + link.marks,
                doubt=first.doubt or link.doubt,
            )
        joined.append(link)
    return joined


def _with_ends(chain: Chain, links: list[Link]) -> list[Link]:
    r"""A chain that ends in `\in [a, b]` has a link for each end, unless it places a letter."""
    *_, placed, among = cl.sides(cl.Clause("", chain.units))
    last, brackets = links[-1], among[0][0].text + among[0][-1].text if len(among) == 1 else ""
    if last.relation != "\\in" or brackets not in ("[]", "[)", "(]", "()"):
        return links
    inside = outermost(among[0][1:-1])
    commas = [index for index, unit in enumerate(inside) if head(unit) == ","]
    if len(commas) != 1 or cl.is_short(placed) or any(head(unit) == "," for unit in placed):
        return links
    ends = (
        _side(units, last.location)[0] for units in (inside[: commas[0]], inside[commas[0] + 1 :])
    )
    signs = ("\\ge" if brackets[0] == "[" else ">", "\\le" if brackets[1] == "]" else "<")
    bounds = [
        replace(last, relation=sign, right=end) for sign, end in zip(signs, ends, strict=True)
    ]
    first, *others = [link for link in bounds if "\\infty" not in link.right.text] or [last]
    return [*links[:-1], first, *(replace(link, chained=False, joint="and") for link in others)]
