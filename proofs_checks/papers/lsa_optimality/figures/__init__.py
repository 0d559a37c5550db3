"""Figures 2 to 12. Figure 1 is a diagram, with nothing to measure."""

from . import accuracy, attention, landscape, variants

FIGURES = sorted(
    landscape.FIGURES + variants.FIGURES + accuracy.FIGURES + attention.FIGURES,
    key=lambda figure: int(figure.id.rpartition("-")[2]),
)
