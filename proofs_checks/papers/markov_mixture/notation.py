"""The paper's notation, as text for typed claims and as exact values for the other checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from flint import arb, fmpq

from lemmacheck.numerics import count_classes
from lemmacheck.theory import MarkovTasks, TransitionCounts, marginal_likelihood

from ..claims import counts, ranging_over

NAME = "markov-mixture"
MU = Fraction(1, 2)  # the chance of each first token, as in the experiments
DELTA = Fraction(1, 20)
PAIR = MarkovTasks.binary([("3/10", "7/10"), ("3/5", "2/5")])  # the experiments' two tasks
GRID = MarkovTasks.binary(product(["1/4", "3/4"], repeat=2))

LENGTHS = (*range(1, 33), 128)
ALL_SEQUENCES = "all sequences of each length to 32, and of length 128, by count classes"
MU_MIN = {"mu": "real (0, 1/2]"}  # the smaller of the two initial probabilities
COUNTS = counts("N00 N01 N10 N11")
EACH = "forall k in 1..K:"
LIKELIHOOD = "(1-p)^N00*p^N01*q^N10*(1-q)^N11"


def integers_from(least: int, names: str) -> dict[str, str]:
    return ranging_over(f"int [{least}, oo)")(names)


def total(term: str) -> str:
    """The sum over the tasks."""
    return f"sum({term}, k, 1, K)"


def bayes(L: str = "L[k]", G: str = "G[k]") -> str:
    """The predictor (9), if task k gives the prompt the likelihood L and the next token G."""
    return f"{total(f'{L}*{G}')}/{total(L)}"


def value(formula: str, **numbers: Any) -> arb:
    """A formula of the typed claims, for the checks that run on real tasks and prompts."""
    balls = (x if isinstance(x, arb) else ball(x) for x in numbers.values())
    return _compiled(formula, tuple(numbers))(*balls)


@cache
def _compiled(formula: str, names: tuple[str, ...]) -> Callable[..., arb]:
    import sympy

    symbols = {name: sympy.Symbol(name) for name in names}
    functions = {"exp": arb.exp, "log": arb.log, "sqrt": arb.sqrt}
    return sympy.lambdify(list(symbols.values()), sympy.sympify(formula, symbols), [functions])


def loss_text(x: str, y: str) -> str:
    """The cross-entropy (3) of a prediction y, when the token is 1 with probability x."""
    return f"(-({x})*log({y}) - (1 - {x})*log(1 - {y}))"


def kl_text(a: str, b: str) -> str:
    return f"({a}*log({a}/{b}) + (1-{a})*log((1-{a})/(1-{b})))"


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def log(value: Fraction | int) -> arb:
    return ball(value).log()


def loss(x: Fraction, y: Fraction) -> arb:
    """The cross-entropy (3), as a ball."""
    return -ball(x) * log(y) - ball(1 - x) * log(1 - y)


def prompts(lengths: Iterable[int], states: int = 2, order: int = 1) -> Iterator[TransitionCounts]:
    """Every sequence of these lengths, one for each count class, shortest first."""
    for n in lengths:
        yield from (prompt for prompt, _ in count_classes(n, states=states, order=order))


def all_sequences() -> Iterator[dict[str, TransitionCounts]]:
    return ({"sequence": prompt} for prompt in prompts(LENGTHS))


def visits(prompt: TransitionCounts) -> tuple[int, ...]:
    """(N_0, N_1): how many transitions leave each state."""
    return tuple(map(sum, prompt.table))


def non_degenerate(prompt: TransitionCounts) -> bool:
    return min(visits(prompt)) > 0


def balance(prompt: TransitionCounts) -> Fraction:
    """The largest gamma for which c_0 lies in [gamma, 1 - gamma]."""
    return Fraction(min(visits(prompt)), prompt.length - 1)


def followed_by(prompt: TransitionCounts, state: int) -> TransitionCounts:
    table = [list(row) for row in prompt.table]
    table[prompt.last][state] += 1
    last = (prompt.last * prompt.states + state) % len(table)
    return replace(prompt, last=last, table=tuple(map(tuple, table)))


def rho_unif(prompt: TransitionCounts) -> Fraction:
    """The marginal likelihood (13), when every first context is equally likely."""
    return marginal_likelihood(prompt) / len(prompt.table)


def rho_finite(tasks: MarkovTasks, prompt: TransitionCounts) -> Fraction:
    """The marginal likelihood (52) of a finite family."""
    return sum(tasks.likelihoods(prompt), Fraction(0)) / len(tasks)


def chain_probability(tasks: MarkovTasks, k: int, tokens: tuple[int, ...]) -> Fraction:
    """A sequence's probability under task k from the definition of a chain, token by token."""
    context = 0
    for token in tokens[: tasks.order]:
        context = context * tasks.states + token
    probability = tasks.initial[context]
    for token in tokens[tasks.order :]:
        probability *= tasks.matrices[k][context][token]
        context = (context * tasks.states + token) % len(tasks.initial)
    return probability


def cross_entropy(tasks: MarkovTasks, k: int, prompt: TransitionCounts) -> arb:
    """D of (7) and (21): the mean of -log P over the prompt's transitions, under task k."""
    total = arb(0)
    for seen, row in zip(prompt.table, tasks.matrices[k], strict=True):
        total -= sum(count * log(p) for count, p in zip(seen, row, strict=True) if count)
    return total / (prompt.length - prompt.order)


def ranked(tasks: MarkovTasks, prompt: TransitionCounts) -> list[int]:
    """The tasks from the least D to the greatest. By (35) exact likelihoods give that order."""
    likelihoods = tasks.likelihoods(prompt)
    return sorted(range(len(tasks)), key=likelihoods.__getitem__, reverse=True)
