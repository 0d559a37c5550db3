"""The sheet that a figure is drawn on. Whatever is drawn is also a row of its CSV file."""

import csv
import io
import math
import string
import textwrap
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from lemmacheck.models.checkpoint import Checkpoint

BOOTSTRAPS = 1000
CONFIDENCE = 0.9

# Okabe and Ito's palette, which readers with any colour vision can tell apart. Theory is black.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31", "#777777"]
DASHES = ["--", ":", "-."]
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#EBEBEB",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.1,
}
_DPI = 150
_TITLE_INCHES, _LINE_INCHES, _LETTERS_PER_INCH = 0.4, 0.15, 17


class Titled(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...


class Sheet:
    """What `Figure.draw` is given: `preset`, the trained `models`, a seeded `rng`, and panels."""

    def __init__(
        self, figure: Titled, preset: str, models: Mapping[Any, Checkpoint], seed: int
    ) -> None:
        from matplotlib.figure import Figure as Canvas

        self.figure, self.preset, self.models = figure, preset, models
        self.rng = np.random.default_rng([seed, *figure.id.encode()])
        self.findings: list[dict[str, Any]] = []
        self.notes: list[str] = []
        self._canvas = Canvas(layout="constrained")
        self._rows: list[tuple[Any, ...]] = []
        self._styles: dict[str, dict[str, str]] = {}
        self._grid: Any = None
        self._panels = 0

    def layout(self, rows: int, columns: int, *, size: tuple[float, float] = (4.0, 2.8)) -> None:
        """Make room for rows x columns panels, each of this size in inches."""
        self._canvas.set_size_inches(columns * size[0], rows * size[1])
        self._grid = self._canvas.add_gridspec(rows, columns)

    def panel(self, title: str, **settings: Any) -> Any:
        """The next panel: Matplotlib axes, with settings such as `xlabel` and `yscale`."""
        letter = string.ascii_lowercase[self._panels % 26]
        axes = self._canvas.add_subplot(self._grid[self._panels], label=f"({letter}) {title}")
        axes.set(title=axes.get_label(), **settings)
        self._panels += 1
        return axes

    def curve(
        self,
        axes: Any,
        label: str,
        x: ArrayLike,
        y: ArrayLike,
        *,
        band: tuple[ArrayLike, ArrayLike] | None = None,
        theory: bool = False,
        **style: Any,
    ) -> None:
        """Draw a series, with the same look wherever its label recurs. Theory lies on top."""
        x, y = np.broadcast_arrays(x, y)
        style = self._style(label, theory) | style
        axes.plot(x, y, label=label, zorder=3 if theory else 2, **style)
        if band:
            axes.fill_between(x, *band, color=style["color"], alpha=0.12, linewidth=0)
        for point in zip(x, y, *(band or ()), strict=True):
            self._rows.append((axes.get_label(), label, *point))

    def image(
        self,
        axes: Any,
        matrix: np.ndarray,
        *,
        numbers: bool = False,
        bar: bool = True,
        **style: Any,
    ) -> None:
        """Draw a matrix, with its entries written in if `numbers`, and a colour bar if `bar`."""
        shown = axes.imshow(matrix, **style)
        axes.grid(False)
        for (row, column), value in np.ndenumerate(matrix):
            if np.isnan(value):
                continue
            self._rows.append((axes.get_label(), f"row {row}", column, value))
            if numbers:
                ink = "black" if np.mean(shown.to_rgba(value)[:3]) > 0.5 else "white"
                axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink)
        if numbers:
            axes.set(xticks=[], yticks=[], frame_on=False)
        if bar:
            self._canvas.colorbar(shown, ax=axes, shrink=0.8).outline.set_visible(False)

    def bootstrap(self, samples: ArrayLike) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
        """The mean over the first axis, NaNs left out, and its 90% percentile interval."""
        values = np.asarray(samples, dtype=float)
        size, present = len(values), ~np.isnan(values)
        weights = self.rng.multinomial(size, np.full(size, 1 / size), BOOTSTRAPS).astype(float)
        means = (weights @ np.where(present, values, 0)) / (weights @ present)
        low, high = np.nanquantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
        return np.nanmean(values, axis=0), (low, high)

    def finding(self, text: str, *, held: Any, measured: str) -> None:
        """Record one thing that the paper reads from this figure, and whether it held."""
        self.findings.append({"text": text, "held": bool(held), "measured": measured})

    def note(self, text: str) -> None:
        """State a setting in the caption."""
        self.notes.append(text)

    def _style(self, label: str, theory: bool) -> dict[str, Any]:
        if label not in self._styles:
            earlier = sum(("linestyle" in style) == theory for style in self._styles.values())
            self._styles[label] = (
                {"color": "black", "linestyle": DASHES[earlier % len(DASHES)]}
                if theory
                else {"color": COLOURS[earlier % len(COLOURS)]}
            )
        return self._styles[label] | ({"linewidth": 1.1} if theory else {})


def as_csv(sheet: Sheet) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["figure", "preset", "panel", "series", "x", "y", "low", "high"])
    for panel, series, *numbers in sheet._rows:
        cells = [f"{number:.10g}" for number in numbers] + [""] * (4 - len(numbers))
        writer.writerow([sheet.figure.id, sheet.preset, panel, series, *cells])
    return text.getvalue()


def as_png(sheet: Sheet) -> bytes:
    """The panels between a title that names the preset and a caption with notes and findings."""
    canvas = sheet._canvas
    width, height = canvas.get_size_inches()
    caption = _caption(sheet, int(width * _LETTERS_PER_INCH))
    legend = {str(line.get_label()): line for axes in canvas.axes for line in axes.get_lines()}
    columns = _legend_columns(list(legend), width)
    caption_inches = (len(caption) + 1) * _LINE_INCHES
    below = caption_inches + (0.2 * math.ceil(len(legend) / columns) + 0.1 if legend else 0)
    total = _TITLE_INCHES + height + below
    canvas.set_size_inches(width, total)
    canvas.set_layout_engine("constrained", rect=(0, below / total, 1, height / total))
    left, title = 0.1 / width, f"{sheet.figure.id}: {sheet.figure.title}"
    plain: dict[str, Any] = {"va": "top", "parse_math": False}
    canvas.text(left, 1 - 0.1 / total, title, weight="bold", **plain)
    canvas.text(1 - left, 1 - 0.1 / total, f"preset: {sheet.preset}", ha="right", **plain)
    if legend:
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, below / total)}
        canvas.legend(legend.values(), legend, ncols=columns, borderaxespad=0.2, **place)
    for row, (line, colour) in enumerate(caption):
        top = (caption_inches - (row + 0.5) * _LINE_INCHES) / total
        canvas.text(left, top, line, size=7.5, color=colour, **plain)
    picture = io.BytesIO()
    canvas.savefig(picture, format="png", dpi=_DPI, metadata={"Title": title})
    return picture.getvalue()


def _legend_columns(labels: list[str], inches: float) -> int:
    widest = max(map(len, labels), default=0)
    rows = math.ceil(len(labels) / max(1, int(inches / (0.55 + 0.06 * widest))))
    return math.ceil(len(labels) / rows) if labels else 1


def _caption(sheet: Sheet, letters: int) -> list[tuple[str, str]]:
    paragraphs = [(" ".join(sheet.notes), "#555555")] + [
        (finding_text(finding), "#1B5E20" if finding["held"] else "#B71C1C")
        for finding in sheet.findings
    ]
    return [(line, colour) for text, colour in paragraphs for line in textwrap.wrap(text, letters)]


def finding_text(finding: Mapping[str, Any]) -> str:
    outcome = "Held" if finding["held"] else "Did not hold"
    return f"{outcome}: {finding['text']} ({finding['measured']})."
