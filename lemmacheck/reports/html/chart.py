"""Small charts as inline SVG: two axes, and the marks that are drawn between them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from lemmacheck.reports.html.markup import Content, Markup, join, tag

Point = tuple[float, float | None]  # None where there is no value
LARGEST = 1e300  # differences of larger floats would overflow

_WIDTH, _HEIGHT = 340, 214
LEFT, RIGHT, TOP, BOTTOM = 62, 324, 24, 176
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Scale:
    """Takes `low..high` to the pixels `start..end`. If `logarithmic`, those are powers of ten."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        return self._pixel(math.log10(value) if self.logarithmic else value)

    def _pixel(self, position: float) -> float:
        return self.start + (position - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """A few round values, each with its pixel."""
        rough = (self.high - self.low) / 4.5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * m for m in (1, 2, 5, 10) if unit * m >= rough)
        if self.logarithmic:
            step = max(step, 1)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self._pixel(k * step), self._label(k * step, step)) for k in counts]

    def _label(self, position: float, step: float) -> str:
        if self.logarithmic:
            return "10" + str(round(position)).translate(_SUPERSCRIPTS)
        digits = max(4, math.ceil(math.log10(abs(position) / step + 1)) + 1)
        return f"{position:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def scale(values: Sequence[float], start: float, end: float, *, may_log: bool = False) -> Scale:
    """A scale that holds the values, with a margin."""
    low, high = min(values), max(values)
    logarithmic = may_log and low > 0 and high > 300 * low
    if logarithmic:
        low, high = math.log10(low), math.log10(high)
    size = max(abs(low), abs(high))
    flat = high - low <= max(size * 1e-5, 1 / LARGEST)
    margin = (size / 10 if size > 1 / LARGEST else 1) if flat else (high - low) / 20
    return Scale(low - margin, high + margin, start, end, logarithmic)


def chart(x: Scale, y: Scale, marks: Content, *, across: str, up: Content, about: str) -> Markup:
    """Marks on a grid. `across` and `up` name the axes, and `about` is for screen readers."""
    grid = [
        [rule(LEFT, at, RIGHT, at, "grid"), tag("text", text, x=LEFT - 6, y=at + 4, class_="end")]
        for at, text in y.ticks()
    ]
    grid += [
        [rule(at, TOP, at, BOTTOM, "grid"), tag("text", text, x=at, y=BOTTOM + 15, class_="mid")]
        for at, text in x.ticks()
    ]
    names = [
        tag("text", across, x=(LEFT + RIGHT) / 2, y=_HEIGHT - 5, class_="mid name"),
        tag("text", up, x=LEFT, y=TOP - 10, class_="name"),
    ]
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    return tag("svg", grid, names, marks, viewBox=box, role="img", aria_label=about, class_="chart")


def rule(x1: float, y1: float, x2: float, y2: float, style: str) -> Markup:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=style)


def dots(x: Scale, y: Scale, points: Iterable[Point], style: str, radius: float = 2.5) -> Markup:
    circles = [tag("circle", cx=x(a), cy=y(b), r=radius) for a, b in points if b is not None]
    return tag("g", circles, class_=f"dots {style}")


def curve(x: Scale, y: Scale, points: Iterable[Point], style: str) -> Markup:
    """A line through the points, broken wherever there is no value."""
    pixels = ("" if b is None else f"{x(a):.1f},{y(b):.1f}" for a, b in points)
    runs = [" ".join(run) for drawn, run in groupby(pixels, key=bool) if drawn]
    return join(tag("polyline", points=run, class_=f"curve {style}") for run in runs)
