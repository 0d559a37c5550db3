"""The plots of a report: bound against truth for a check in Python, the sides for a typed claim."""

from dataclasses import replace
from itertools import groupby

from lemmacheck.proofs_checks.jobs import Job, run_jobs
from lemmacheck.proofs_checks.results.report import FAULTS
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import is_typed, point_text
from lemmacheck.reports.html import chart
from lemmacheck.reports.html.chart import BOTTOM, LEFT, RIGHT, TOP, Point, Scale
from lemmacheck.reports.html.markup import Content, Markup, tag
from lemmacheck.reports.html.slices import Slice, slice_of
from lemmacheck.reports.outline import Outline

MAX_PLOTTED_CLAIMS = 150
PLOT_SECONDS = 5.0


def plots_of(outline: Outline) -> dict[str, Markup]:
    """A figure for each result that can have one, by id. Faults come first under the limit."""
    plots = {result.id: _bound_against_truth(result) for result in outline.report if result.plot}
    typed = [r for r in outline.report if r.id not in plots and _worth_slicing(r)]
    typed.sort(key=lambda r: (r.verdict not in FAULTS, outline.parent(r) is not None))
    jobs = [Job(slice_of, (result,), PLOT_SECONDS) for result in typed[:MAX_PLOTTED_CLAIMS]]
    for index, found in run_jobs(jobs):
        if isinstance(found, Slice):
            plots[typed[index].id] = _sides(found)
    return {name: plot for name, plot in plots.items() if plot}


def _worth_slicing(result: Result) -> bool:
    """The two sides of an identity that holds would be one curve."""
    if not (is_typed(result) and result.vars) or result.verdict == "skipped":
        return False
    return result.verdict in FAULTS or "==" not in result.statement


def _bound_against_truth(result: Result) -> Markup:
    pairs = (result.plot or {})["points"]
    points = [(b, a) for a, b in pairs if max(abs(a), abs(b)) < chart.LARGEST]
    if len(set(points)) < 2:
        return Markup()
    values = [value for point in points for value in point]
    x = chart.scale(values, LEFT, RIGHT, may_log=True)
    if not x.logarithmic:  # from 0, so that distances show ratios
        x = chart.scale([0.0, *values], LEFT, RIGHT)
    y = replace(x, start=BOTTOM, end=TOP)
    marks = [
        chart.rule(LEFT, BOTTOM, RIGHT, TOP, "guide"),
        chart.dots(x, y, [p for p in points if p[1] <= p[0]], "first", 3),
        chart.dots(x, y, [p for p in points if p[1] > p[0]], "wrong", 3),
    ]
    drawing = chart.chart(x, y, marks, across="bound", up="truth", about="Truth against bound")
    caption = "Each dot is a case. The bound is tight on the dashed line, and false above it."
    return tag("figure", drawing, tag("figcaption", caption), class_="plot")


def _sides(found: Slice) -> Markup:
    """Both sides, and for a fault also their difference, where a tiny violation still shows."""
    series = {
        "first": [(sample.at, sample.left) for sample in found.samples],
        "second": [(sample.at, sample.right) for sample in found.samples],
    }
    key = [tag("tspan", "left side", class_="first"), " and "]
    key.append(tag("tspan", "right side", class_="second"))
    charts = [_curves(found, series, key, "The two sides")]
    caption = f"With {point_text(found.others)}. " if found.others else ""
    if any(sample.fails for sample in found.samples):
        gap = [(sample.at, sample.gap) for sample in found.samples]
        charts.append(_curves(found, {"wrong": gap}, "left minus right", "Their difference"))
        caption += "The claim fails where shaded. "
    if found.witness is not None:
        caption += "The upright line is the witness."
    return tag("figure", charts, tag("figcaption", caption), class_="plot")


def _curves(found: Slice, series: dict[str, list[Point]], key: Content, about: str) -> Content:
    values = [value for points in series.values() for _, value in points if value is not None]
    if not values:
        return None
    is_gap = "wrong" in series
    x = chart.scale([sample.at for sample in found.samples], LEFT, RIGHT)
    y = chart.scale([*values, 0.0] if is_gap else values, BOTTOM, TOP, may_log=True)
    draw = chart.dots if found.integer else chart.curve
    marks = [*_bands(found, x), *(draw(x, y, points, style) for style, points in series.items())]
    if is_gap:
        marks.append(chart.rule(LEFT, y(0), RIGHT, y(0), "guide"))
    if found.witness is not None:
        marks.append(chart.rule(x(found.witness), TOP, x(found.witness), BOTTOM, "wrong"))
    return chart.chart(x, y, marks, across=found.variable, up=key, about=about)


def _bands(found: Slice, x: Scale) -> list[Markup]:
    runs = [list(run) for fails, run in groupby(found.samples, lambda s: s.fails) if fails]
    ends = [(x(run[0].at) - 2, x(run[-1].at) + 2) for run in runs]
    return [
        tag("rect", x=start, y=TOP, width=end - start, height=BOTTOM - TOP, class_="band")
        for start, end in ends
    ]
