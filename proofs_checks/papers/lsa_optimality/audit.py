"""The whole audit, with its sections in the paper's order."""

from lemmacheck.proofs_checks import Paper

from . import (
    any_length,
    bounds,
    convexity,
    dependent,
    entropy,
    findings,
    general_form,
    layers,
    length_two,
    minimiser,
    strict_convexity,
    trained,
)
from .notation import NAME

paper = Paper(NAME, title="Global optimality of in-context Markovian dynamics learning")
paper.include(
    length_two.section,
    minimiser.section,
    dependent.section,
    convexity.section,
    strict_convexity.section,
    any_length.section,
    general_form.section,
    bounds.section,
    layers.section,
    entropy.section,
    trained.section,
)
findings.declare(paper)
