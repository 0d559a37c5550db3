"""A paper's dependency graph: a box for each statement, and in it a mark for each part."""

from itertools import pairwise

from lemmacheck.proofs_checks.results.report import FAULTS
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import is_starred, verdict_text
from lemmacheck.reports.html.layout import Edge, Layout, Place, lay_out
from lemmacheck.reports.html.markup import SIGNS, Markup, anchor, badge, join, tag
from lemmacheck.reports.outline import Outline

_WIDTH, _HEAD, _BETWEEN, _MARGIN = 148, 30, 68, 4
_SQUARE, _PITCH, _PER_ROW = 10, 13, 10
_LONGEST_NAME = 17


def dependency_graph(outline: Outline, statements: list[Result]) -> Markup:
    """The statements that depend on one another as a drawing, and the others under it."""
    edges = _edges(outline, statements)
    linked = {name for edge in edges for name in edge}
    alone = [_lone_node(outline, result) for result in statements if result.id not in linked]
    drawn = [result for result in statements if result.id in linked]
    verdicts = {part.verdict for result in statements for part in (result, *outline.parts(result))}
    caption = (
        "An arrow runs from a statement to one that uses it, and is dashed where a proof uses "
        "something false. A box is dashed where its argument passes through a fault. Each small "
        "mark is a step or another part, and is round if it is a fault. Boxes and marks are links. "
    )
    return tag(
        "figure",
        tag("div", _drawing(outline, drawn, edges), class_="scroll") if drawn else None,
        tag("div", alone, class_="alone") if alone else None,
        tag("figcaption", caption, [[badge(v), " "] for v in SIGNS if v in verdicts]),
        class_="graph",
    )


def _edges(outline: Outline, statements: list[Result]) -> dict[Edge, bool]:
    """Each use of one statement by another, and whether that is its own proof using a fault."""
    here = {statement.id for statement in statements}
    edges: dict[Edge, bool] = {}
    for user in statements:
        in_proof = {name for step in (user, *outline.steps(user)) for name in step.uses}
        names = [name for part in (user, *outline.parts(user)) for name in part.uses]
        for used in (outline.by_id[name] for name in names if name in outline.by_id):
            edge = (outline.statement(used).id, user.id)
            if edge[0] != user.id and edge[0] in here:
                faulty = (used.verdict in FAULTS or _rests_on_a_fault(used)) and used.id in in_proof
                edges[edge] = edges.get(edge, False) or faulty
    return edges


def _rests_on_a_fault(result: Result) -> bool:
    return any(standing["kind"] == "rests-on-refuted" for standing in result.standing)


def _drawing(outline: Outline, statements: list[Result], edges: dict[Edge, bool]) -> Markup:
    heights = {result.id: _height(outline, result) for result in statements}
    faulty_first = sorted(edges, key=lambda edge: not edges[edge])
    layout = lay_out(heights, faulty_first)
    nodes = []
    for result in statements:
        column = layout.column[result.id]
        top = layout.middle[result.id, column] - heights[result.id] / 2
        nodes.append(_node(outline, result, _left(column), top))
    arrows = [_arrow(layout, edge, edges[edge]) for edge in reversed(layout.routes)]
    return _canvas(_left(max(layout.column.values())) + _WIDTH, layout.height, arrows, nodes)


def _lone_node(outline: Outline, result: Result) -> Markup:
    return _canvas(_WIDTH, _height(outline, result), [_node(outline, result, 0, 0)])


def _canvas(width: float, height: float, *content: list[Markup]) -> Markup:
    """A drawing that may shrink a little to fit, and past that scrolls."""
    width, height = width + 2 * _MARGIN, height + 2 * _MARGIN
    box = f"{-_MARGIN} {-_MARGIN} {width:.0f} {height:.0f}"
    style = f"width:{width:.0f}px;min-width:{0.75 * width:.0f}px"
    return tag("svg", content, viewBox=box, style=style)


def _left(column: int) -> int:
    return column * (_WIDTH + _BETWEEN)


def _height(outline: Outline, result: Result) -> float:
    rows = -(-len(outline.parts(result)) // _PER_ROW)
    return _HEAD + (rows * _PITCH + 3 if rows else 0)


def _node(outline: Outline, result: Result, left: float, top: float) -> Markup:
    name = outline.name(result)
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "\N{HORIZONTAL ELLIPSIS}"
    kind = "box resting" if _rests_on_a_fault(result) else "box"
    box = tag("rect", width=_WIDTH, height=_height(outline, result), rx=6, class_=kind)
    mark = SIGNS[result.verdict] + "*" * is_starred(result)
    sign = tag("text", mark, x=_WIDTH - 9, y=20, class_="sign")
    squares = [
        _link(outline, part, tag("rect", **_square(i), class_="square"))
        for i, part in enumerate(outline.parts(result))
    ]
    return tag(
        "g",
        _link(outline, result, join([box, tag("text", name, x=10, y=20), sign])),
        squares,
        transform=f"translate({left:.1f} {top:.1f})",
        class_="node",
        data_node=anchor(result.id),
    )


def _square(index: int) -> dict[str, float]:
    row, place = divmod(index, _PER_ROW)
    x, y = 10 + place * _PITCH, _HEAD - 2 + row * _PITCH
    return {"x": x, "y": y, "width": _SQUARE, "height": _SQUARE, "rx": 2}


def _link(outline: Outline, result: Result, shape: Markup) -> Markup:
    about = f" ({result.title})" if result.title else ""
    tooltip = tag("title", f"{outline.name(result)}{about}: {verdict_text(result)}")
    return tag("a", tooltip, shape, href=f"#{anchor(result.id)}", class_=result.verdict)


def _arrow(layout: Layout, edge: Edge, faulty: bool) -> Markup:
    route = layout.routes[edge]
    curves = " H ".join(_curve(layout, *pair) for pair in pairwise(route))
    tip = f"M {_left(route[-1][1])} {layout.middle[route[-1]]:.1f} l -7 -3.5 v 7 z"
    start = f"M {_left(route[0][1]) + _WIDTH} {layout.middle[route[0]]:.1f}"
    return tag(
        "g",
        tag("path", d=f"{start} H {curves}", class_="line"),
        tag("path", d=tip, class_="tip"),
        class_="edge faulty" if faulty else "edge",
        data_from=anchor(edge[0]),
        data_to=anchor(edge[1]),
    )


def _curve(layout: Layout, source: Place, target: Place) -> str:
    """From the right edge of one column to just short of the next."""
    start, end = _left(source[1]) + _WIDTH, _left(target[1]) - 6
    bend, y, next_y = (start + end) / 2, layout.middle[source], layout.middle[target]
    return f"{start} C {bend} {y:.1f} {bend} {next_y:.1f} {end} {next_y:.1f}"
