"""The whole audit, in the order in which the results build on each other."""

from lemmacheck.proofs_checks import Paper

from . import (
    bayes,
    concentration,
    excess_loss,
    findings,
    finite_prior,
    higher_order,
    marginal_floor,
    pinsker,
    prompt_error,
    rates,
    smoothing,
    task_learning,
    task_retrieval,
    theorem_2,
    theorem_2_steps,
    trained,
    trained_learning,
)
from .notation import NAME

paper = Paper(NAME, title="Task retrieval and task learning on mixtures of Markov chains")
paper.include(
    bayes.section,
    task_retrieval.section,
    theorem_2.section,
    theorem_2_steps.section,
    finite_prior.section,
    marginal_floor.section,
    smoothing.section,
    task_learning.section,
    excess_loss.section,
    prompt_error.section,
    rates.section,
    higher_order.section,
    concentration.section,
    pinsker.section,
    trained.section,
    trained_learning.section,
)
findings.declare(paper)
