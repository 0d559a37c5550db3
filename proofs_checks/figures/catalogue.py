"""Finding the bundled figures by name. A paper's folder lists them in `figures.FIGURES`."""

import fnmatch
import importlib

from lemmacheck.proofs_checks.bundled import BUNDLED
from lemmacheck.proofs_checks.figures.figure import Figure
from lemmacheck.theory.errors import InputError


def bundled_figures(name: str | None = None) -> list[Figure]:
    """All figures, a paper's, or those whose id matches a name or a glob.

    >>> [figure.id for figure in bundled_figures("markov-mixture/figure-[12]")]
    ['markov-mixture/figure-1', 'markov-mixture/figure-2']
    """
    pattern = "*" if name is None else name.strip().lower().rstrip("/")
    paper = pattern.partition("/")[0]
    figures = [
        figure
        for each in ([paper] if paper in BUNDLED else BUNDLED)
        for figure in importlib.import_module("..figures", BUNDLED[each]).FIGURES
    ]
    chosen = [
        figure
        for figure in figures
        if pattern in BUNDLED or fnmatch.fnmatchcase(figure.id, pattern)
    ]
    if not chosen:
        ids = ", ".join(figure.id for figure in figures)
        raise InputError(f"no figure or paper is called {name!r:.60}; the figures are {ids}")
    return chosen
