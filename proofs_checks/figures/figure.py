"""A figure: the models it needs, and how to draw it from them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.figures.sheet import Sheet

PRESETS = ("quick", "laptop", "paper")


@dataclass(frozen=True, kw_only=True)
class Figure:
    """`runs(preset)` gives training configs by name. `draw(sheet)` finds the trained models under
    those names in `sheet.models`, draws, and states at least one finding.

    `draw` runs in a worker process, so it must be a function that can be imported.
    """

    id: str
    title: str
    draw: Callable[[Sheet], None]
    runs: Callable[[str], Mapping[Any, Mapping[str, Any]]] | None = None
