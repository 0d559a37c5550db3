"""Three exact predictors of the next state. Each returns its whole distribution."""

from fractions import Fraction

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.markov.counts import Prompt, transition_counts
from lemmacheck.theory.markov.tasks import Distribution, MarkovTasks

IMPOSSIBLE = "the sequence is impossible under every task that the prior allows"


def bayes_weights(tasks: MarkovTasks, prompt: Prompt) -> Distribution:
    """The posterior over the tasks: prior times likelihood, normalised."""
    joint = [a * b for a, b in zip(tasks.prior, tasks.likelihoods(prompt), strict=True)]
    total = sum(joint)
    if total == 0:
        raise InputError(IMPOSSIBLE)
    return tuple(mass / total for mass in joint)


def bayes_predictor(tasks: MarkovTasks, prompt: Prompt) -> Distribution:
    """The tasks' own predictions, averaged under the posterior.

    >>> bayes_predictor(MarkovTasks.binary([(0.3, 0.7), (0.6, 0.4)]), "0110111011")
    (Fraction(569, 1398), Fraction(829, 1398))
    """
    counts = tasks.counts(prompt)
    weights = bayes_weights(tasks, counts)
    columns = zip(*(matrix[counts.last] for matrix in tasks.matrices), strict=True)
    return tuple(
        sum((w * p for w, p in zip(weights, column, strict=True)), Fraction(0))
        for column in columns
    )


def add_one_predictor(
    prompt: Prompt, *, states: int = 2, order: int = 1, alpha: object = 1
) -> Distribution:
    """Laplace's rule, the Bayes predictor when each row is Dirichlet(alpha, ..., alpha).

    >>> add_one_predictor("11")
    (Fraction(1, 3), Fraction(2, 3))
    """
    row = transition_counts(prompt, states=states, order=order).current
    top, bottom = (1, 1) if alpha == 1 else concentration(alpha).as_integer_ratio()
    total = sum(row) * bottom + len(row) * top
    return tuple(Fraction(count * bottom + top, total) for count in row)


def empirical_predictor(prompt: Prompt, *, states: int = 2, order: int = 1) -> Distribution | None:
    """The frequencies of what followed the last context, or None if it is new."""
    row = transition_counts(prompt, states=states, order=order).current
    total = sum(row)
    return tuple(Fraction(count, total) for count in row) if total else None


def concentration(alpha: object) -> Fraction:
    """A Dirichlet prior's parameter, which must be positive."""
    value = rational(alpha, "alpha")
    if value <= 0:
        raise InputError(f"alpha must be positive, not {rational_text(value):.40}")
    return value
