"""`check_model`: one call that holds a model to a predictor."""

import inspect
import time
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from lemmacheck.models.calling import Caller
from lemmacheck.proofs_checks.model_checks import prompts
from lemmacheck.proofs_checks.model_checks.climbing import MAX_TOKENS, Climb, some_prefixes
from lemmacheck.proofs_checks.model_checks.memory import Memory
from lemmacheck.proofs_checks.model_checks.references import REFERENCES, Reference, Tokens, given
from lemmacheck.proofs_checks.model_checks.scoring import Scorer
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.records import read_word
from lemmacheck.theory.spelling import suggestion

MAX_LENGTH = 100_000
MAX_TRIALS = 1_000_000
_NO_PROMPT = "the reference has no prediction for any prompt that was tried"
METRICS = {
    "largest": "The model is within {:g} of {}.",
    "mean": "The model is within {:g} of {} on average.",
    "kl": "The model's KL divergence is at most {:g} from {}.",
    "mean-kl": "The model's mean KL divergence is at most {:g} from {}.",
}


def check_model(
    model: Any,
    against: Any,
    *,
    tolerance: float,
    metric: str = "largest",
    logits: bool = False,
    min_length: int | None = None,
    max_length: int | None = None,
    trials: int = 300,
    seed: int = 0,
    **reference: Any,
) -> Result:
    """Hold a callable or a `torch.nn.Module` to a predictor, within `tolerance`.

    `against` is "bayes" (with `tasks`), "add-one", "add-alpha" (with `alpha`), "empirical", a
    callable or a module (each with `states` and `order`), or "lsa" (with `d`, `n`, `p` and
    `prior`). `metric` is the "largest" error or "kl" divergence on any prompt, or the "mean" or
    "mean-kl" over random ones. The verdict is `tested`, or `failed` with a prompt.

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
    metric = read_word(metric, "metric", METRICS)
    kl = metric.endswith("kl")
    if target.size == 1 and (logits or kl):
        option = "logits=True" if logits else f"metric={metric!r}"
        raise InputError(f"an LSA prediction is a number, so {option} does not apply")
    caller = Caller(model, target.size, logits=logits)
    scorer = Scorer(caller, target, _lengths(target, min_length, max_length), kl=kl)
    rng = np.random.default_rng([abs(seed), seed < 0])
    with caller.evaluating():
        if metric.startswith("mean"):
            evidence = _average(scorer, limit, trials, rng)
        else:
            evidence = _search(scorer, limit, Memory(model, target), trials, rng)
    statement = METRICS[metric].format(limit, target.name)
    seconds = round(time.perf_counter() - start, 3)
    return Result(id="model", statement=statement, seconds=seconds, **evidence)


def _search(
    scorer: Scorer, limit: float, memory: Memory, trials: int, rng: np.random.Generator
) -> dict[str, Any]:
    """Try what failed before, every short prompt, samples of the longer ones, and then climb."""

    def fails(prompt: Tokens) -> bool:
        return scorer.alone(prompt) > limit

    alphabet, lengths = scorer.reference.alphabet, scorer.lengths
    short = prompts.listable(alphabet, lengths, prompts.LISTED)
    long = range(short.stop, lengths.stop)
    climb = Climb(scorer, trials, rng)
    candidates = chain(
        (prompt for prompt in memory.recall() if len(prompt) in lengths),
        prompts.listed(alphabet, short),
        prompts.sampled(alphabet, long, trials, rng),
        climb if long else (),
    )
    for prompt in filter(fails, candidates):
        prompt, certain = prompts.shorten(prompt, fails, alphabet, lengths.start, rng)
        memory.keep(prompt)
        shortest = "no shorter one fails" if certain else "it is the shortest that was found"
        coverage = (
            f"the {_noun(scorer)} is {scorer.alone(prompt):.3g} on this prompt, and {shortest}"
        )
        return _failure(scorer, prompt, limit, coverage)
    if not scorer.seen:
        return {"verdict": "skipped", "reason": _NO_PROMPT}
    spans = [
        f"{how} of {_span(scorer, span)}"
        for how, span in (("all", short), ("samples", long))
        if span
    ]
    coverage = f"{count(len(scorer.seen), 'prompt')} ({', and '.join(spans)})"
    if climb.scored:
        coverage += f", and {climb.scored:,} in batches that climbed from the worst"
    worst = max(scored.gap for scored in scorer.seen.values())
    return {
        "verdict": "tested",
        "coverage": f"{coverage}; the largest {_noun(scorer)} is {worst:.3g}",
    }


def _average(scorer: Scorer, limit: float, trials: int, rng: np.random.Generator) -> dict[str, Any]:
    """The mean over the prefixes of random sequences, with the worst of them as the witness."""
    reference, lengths, noun = scorer.reference, scorer.lengths, _noun(scorer)
    affordable = max(2, 5 * MAX_TOKENS // lengths[-1])
    batch = reference.sample(min(trials, affordable), lengths[-1], rng)
    one_pass = scorer.scores_in_one_pass(batch[:2])
    chosen = None if one_pass else some_prefixes(batch, lengths, min(40 * trials, affordable), rng)
    prefixes = scorer.prefixes(batch, chosen)
    if not prefixes.count:
        return {"verdict": "skipped", "reason": _NO_PROMPT}
    mean, (worst,) = float(np.nanmean(prefixes.gaps)), prefixes.worst(1)
    coverage = (
        f"the mean {noun} is {mean:.3g} over {count(prefixes.count, 'prompt')} of "
        f"{_span(scorer, lengths)}, the prefixes of {count(len(batch), 'sequence')} from "
        f"{reference.source}; the largest is {scorer.alone(worst):.3g}"
    )
    if mean <= limit:
        return {"verdict": "tested", "coverage": coverage}
    return _failure(scorer, worst, limit, f"{coverage}, on this prompt")


def _failure(scorer: Scorer, prompt: Tokens, limit: float, coverage: str) -> dict[str, Any]:
    _, found, expected = scorer.seen[prompt]
    left, right = (", ".join(f"{value:.6g}" for value in side) for side in (found, expected))
    unnormalised = len(found) > 1 and abs(found.sum() - 1) > 1e-3
    hint = "The outputs do not sum to 1. If they are logits, pass logits=True."
    return {
        "verdict": "failed",
        "witness": {"prompt": scorer.text(prompt)},
        "values": {"left": f"[{left}]", "right": f"[{right}]"},
        "link": f"the model (left) against {scorer.reference.name} (right)",
        "tolerance": f"{limit:g}",
        "coverage": coverage,
        "note": hint if unnormalised else None,
    }


def _noun(scorer: Scorer) -> str:
    return "KL divergence" if scorer.kl else "error"


def _span(scorer: Scorer, lengths: range) -> str:
    ends = sorted({lengths[0], lengths[-1]})
    return "length " + " to ".join(str(n - scorer.reference.query) for n in ends)


def _reference(against: Any, options: dict[str, Any]) -> Reference:
    if not callable(against) and not (isinstance(against, str) and against in REFERENCES):
        others = f"; use one of {', '.join(REFERENCES)}, or a callable"
        hint = suggestion(str(against), REFERENCES) or others
        raise InputError(f"unknown predictor {against!r:.40}{hint}")
    build = partial(given, against) if callable(against) else REFERENCES[against]
    try:
        inspect.signature(build).bind(**options)
    except TypeError as error:
        name = "a reference of your own" if callable(against) else repr(against)
        taken = ", ".join(inspect.signature(build).parameters)
        raise InputError(f"{name} takes {taken}: {error}") from None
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
