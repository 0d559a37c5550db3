"""`check_model`: one call that holds a model to a predictor."""

import inspect
import time
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from lemmacheck.proofs_checks.audits.showing import count, show
from lemmacheck.proofs_checks.model_checks import prompts
from lemmacheck.proofs_checks.model_checks.calling import prediction, predictor
from lemmacheck.proofs_checks.model_checks.memory import Memory
from lemmacheck.proofs_checks.model_checks.references import REFERENCES, Reference, Tokens
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.spelling import suggestion

MAX_LENGTH = 100_000
MAX_TRIALS = 1_000_000


def check_model(
    model: Any,
    against: str,
    *,
    tolerance: float,
    logits: bool = False,
    min_length: int | None = None,
    max_length: int | None = None,
    trials: int = 300,
    seed: int = 0,
    **reference: Any,
) -> Result:
    """Hold a callable or a `torch.nn.Module` to a predictor, on every prompt, within `tolerance`.

    `against` is "bayes" (with `tasks`), "add-one" (with `states` and `order`) or "lsa" (with `d`,
    `n`, `p` and `prior`). The verdict is `tested`, or `failed` with the shortest prompt found,
    which is kept and tried first the next time.

    >>> result = check_model(lambda prompt: 0.5, "add-one", tolerance=0.01)
    >>> result.verdict, result.witness
    ('failed', {'prompt': '00'})
    """
    start = time.perf_counter()
    limit = float(rational(tolerance, "the tolerance"))
    if limit < 0:
        raise InputError(f"the tolerance must not be negative, and is {tolerance}")
    if not (isinstance(trials, int) and 0 < trials <= MAX_TRIALS):
        raise InputError(f"trials must be a whole number from 1 to {MAX_TRIALS:,}, not {trials!r}")
    target = _reference(against, reference)
    if logits and against == "lsa":
        raise InputError("an LSA prediction is a number, so logits=True does not apply")
    lengths = _lengths(target, min_length, max_length)
    with predictor(model) as ask:
        trial = _Trial(ask, target, limit, logits)
        evidence = _search(trial, Memory(model, target), lengths, trials, seed)
    statement = f"The model is within {limit:g} of {target.name}."
    seconds = round(time.perf_counter() - start, 3)
    return Result(id="model", statement=statement, seconds=seconds, **evidence)


class _Trial:
    """Compares the model with the reference, once for each prompt."""

    def __init__(
        self, ask: Callable[[Any], Any], reference: Reference, tolerance: float, logits: bool
    ) -> None:
        self.ask, self.reference, self.tolerance, self.logits = ask, reference, tolerance, logits
        self.seen: dict[Tokens, tuple[float, np.ndarray, Any]] = {}

    def fails(self, prompt: Tokens) -> bool:
        if prompt not in self.seen:
            expected = self.reference.predict(prompt)
            if expected is None:
                return False
            try:
                output = self.ask(self.reference.as_input(prompt))
            except Exception as error:
                error.add_note(f"The model raised this on the prompt {self.text(prompt):.400}")
                raise
            found = prediction(output, len(expected), self.logits)
            gap = float(np.abs(found - np.array(expected, dtype=float)).max())
            self.seen[prompt] = gap, found, expected
        return not self.seen[prompt][0] <= self.tolerance  # so that NaN fails

    def text(self, prompt: Tokens) -> str:
        given = self.reference.as_input(prompt)
        if isinstance(given, np.ndarray):
            return show(given.astype(int))
        return ("" if self.reference.alphabet <= 10 else ",").join(map(str, prompt))

    def failure(self, prompt: Tokens, certain: bool) -> dict[str, Any]:
        gap, *sides = self.seen[prompt]
        left, right = (", ".join(f"{float(value):.6g}" for value in side) for side in sides)
        shortest = "no shorter one fails" if certain else "it is the shortest that was found"
        unnormalised = len(sides[0]) > 1 and abs(sides[0].sum() - 1) > 1e-3
        hint = "The outputs do not sum to 1. If they are logits, pass logits=True."
        return {
            "verdict": "failed",
            "witness": {"prompt": self.text(prompt)},
            "values": {"left": f"[{left}]", "right": f"[{right}]"},
            "link": f"the model (left) against {self.reference.name} (right)",
            "tolerance": f"{self.tolerance:g}",
            "coverage": f"the error is {gap:.3g} on this prompt, and {shortest}",
            "note": hint if unnormalised else None,
        }


def _search(
    trial: _Trial, memory: Memory, lengths: range, trials: int, seed: int
) -> dict[str, Any]:
    """Try what failed before, then every short prompt, then samples of the longer ones."""
    alphabet, query = trial.reference.alphabet, trial.reference.query
    rng = np.random.default_rng([abs(seed), seed < 0])
    short = prompts.listable(alphabet, lengths, prompts.LISTED)
    long = range(short.stop, lengths.stop)
    candidates = chain(
        (prompt for prompt in memory.recall() if len(prompt) in lengths),
        prompts.listed(alphabet, short),
        prompts.sampled(alphabet, long, trials, rng),
    )
    for prompt in filter(trial.fails, candidates):
        shortest, certain = prompts.shorten(prompt, trial.fails, alphabet, lengths.start, rng)
        memory.keep(shortest)
        return trial.failure(shortest, certain)
    if not trial.seen:
        return {"verdict": "skipped", "reason": "no prompt that was tried can occur"}
    spans = [
        f"{manner} of length {' to '.join(str(n - query) for n in sorted({span[0], span[-1]}))}"
        for manner, span in (("all", short), ("samples", long))
        if span
    ]
    worst = max(gap for gap, _, _ in trial.seen.values())
    coverage = f"{count(len(trial.seen), 'prompt')} ({', and '.join(spans)})"
    return {"verdict": "tested", "coverage": f"{coverage}; the largest error is {worst:.3g}"}


def _reference(against: str, options: dict[str, Any]) -> Reference:
    if not isinstance(against, str) or against not in REFERENCES:
        hint = suggestion(str(against), list(REFERENCES)) or f"; use one of {', '.join(REFERENCES)}"
        raise InputError(f"unknown predictor {against!r:.40}{hint}")
    build = REFERENCES[against]
    try:
        inspect.signature(build).bind(**options)
    except TypeError as error:
        taken = ", ".join(inspect.signature(build).parameters)
        raise InputError(f"{against!r} takes {taken}: {error}") from None
    return build(**options)


def _lengths(reference: Reference, least: int | None, most: int | None) -> range:
    """The numbers of tokens to try. An end that is left out gives way to the one that is given."""
    for name, value in (("min_length", least), ("max_length", most)):
        if value is not None and not (type(value) is int and value >= reference.shortest):
            raise InputError(f"{name} must be a whole number from {reference.shortest} on")
    low, high = reference.lengths
    least, most = least or min(low, most or low), most or max(high, least or high)
    if least > most:
        raise InputError(f"min_length is {least}, which is above max_length, {most}")
    if most > MAX_LENGTH:
        raise InputError(f"prompts of length {most:,} are over the limit of {MAX_LENGTH:,}")
    return range(least + reference.query, most + reference.query + 1)
