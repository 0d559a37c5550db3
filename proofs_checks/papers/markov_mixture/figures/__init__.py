"""Figures 1 to 3: the passage from retrieval to learning, and the rate of each."""

from . import learning, retrieval, transition

FIGURES = [transition.FIGURE, retrieval.FIGURE, learning.FIGURE]
