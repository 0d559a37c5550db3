"""How far a model is from a reference: on one prompt, and on the prefixes of many."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmacheck.models.calling import Caller, text
from lemmacheck.proofs_checks.model_checks.references import Reference, Tokens

_NUMBERS_AT_ONCE = 1 << 22


def distance(found: np.ndarray, expected: np.ndarray, *, kl: bool) -> np.ndarray:
    """The largest absolute error along the last axis, or KL(expected || found) in nats.

    The divergence has the terms -p + q, so outputs that do not sum to 1 cannot lower it. A NaN of
    the model's is infinitely far. The distance is NaN where nothing is expected.
    """
    with np.errstate(all="ignore"):
        if kl:
            logs = np.where(expected > 0, expected * np.log(expected / found), 0)
            gaps = np.where(found < 0, np.inf, logs - expected + found).sum(axis=-1).clip(min=0)
        else:
            gaps = abs(found - expected).max(axis=-1)
    return np.where(np.isnan(expected).any(axis=-1), np.nan, np.where(np.isnan(gaps), np.inf, gaps))


class Scored(NamedTuple):
    gap: float
    found: np.ndarray
    expected: np.ndarray


@dataclass(frozen=True)
class Prefixes:
    """The distance at prefixes of a batch. `gaps[b, t]` is that of `batch[b, : t + 1]`."""

    batch: np.ndarray
    gaps: np.ndarray  # NaN where a prefix was not scored

    @property
    def count(self) -> int:
        return int((~np.isnan(self.gaps)).sum())

    def worst(self, most: int) -> dict[Tokens, float]:
        """The worst prefix of each of the worst sequences."""
        gaps = np.where(np.isnan(self.gaps), -1, self.gaps)
        rows = np.argsort(-gaps.max(axis=1), kind="stable")[:most]
        ends = zip(rows, gaps[rows].argmax(axis=1), strict=True)
        return {
            tuple(self.batch[b, : t + 1].tolist()): float(gaps[b, t])
            for b, t in ends
            if gaps[b, t] >= 0
        }


class Scorer:
    """Batches only guide a search for the worst prompt. What is reported was asked alone."""

    def __init__(self, model: Caller, reference: Reference, lengths: range, *, kl: bool) -> None:
        self.model, self.reference, self.lengths, self.kl = model, reference, lengths, kl
        self.seen: dict[Tokens, Scored] = {}

    def alone(self, prompt: Tokens) -> float:
        """The distance on one prompt, from the exact reference. NaN if that has no prediction."""
        if prompt not in self.seen:
            exact = self.reference.predict(prompt)
            if exact is None:
                return np.nan
            found, expected = (
                self.model.one(self.reference.as_input(prompt)),
                np.array(exact, float),
            )
            self.seen[prompt] = Scored(
                float(distance(found, expected, kl=self.kl)), found, expected
            )
        return self.seen[prompt].gap

    def text(self, prompt: Tokens) -> str:
        return text(self.reference.as_input(prompt), self.reference.alphabet)

    def scores_in_one_pass(self, batch: np.ndarray) -> bool:
        """Whether model and reference both give all the prefixes of a batch at once."""
        return self.reference.prefixes(batch) is not None and self._in_one_pass(batch) is not None

    def prefixes(self, batch: np.ndarray, chosen: np.ndarray | None = None) -> Prefixes:
        """Score the prefixes of the allowed lengths, or those of them that are `chosen`."""
        wanted = np.ones(batch.shape, bool) if chosen is None else chosen.copy()
        wanted[:, : self.lengths.start - 1] = False
        rows = max(1, _NUMBERS_AT_ONCE // (batch.shape[1] * self.reference.size))
        parts = [slice(top, top + rows) for top in range(0, len(batch), rows)]
        return Prefixes(batch, np.concatenate([self._gaps(batch[p], wanted[p]) for p in parts]))

    def _in_one_pass(self, batch: np.ndarray) -> np.ndarray | None:
        return None if self.reference.query else self.model.at_every_prefix(batch, self.lengths[0])

    def _gaps(self, batch: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        blank = np.full((*batch.shape, self.reference.size), np.nan)
        if (expected := self.reference.prefixes(batch)) is None:
            expected = blank.copy()
            for b, t in np.argwhere(wanted):
                exact = self.reference.predict(tuple(batch[b, : t + 1].tolist()))
                expected[b, t] = np.nan if exact is None else exact
        wanted = wanted & ~np.isnan(expected).any(axis=-1)
        if (found := self._in_one_pass(batch)) is None:
            found = blank
            for t in np.flatnonzero(wanted.any(axis=0)):
                prompts = map(tuple, batch[wanted[:, t], : t + 1].tolist())
                found[wanted[:, t], t] = self.model.each([*map(self.reference.as_input, prompts)])
        return np.where(wanted, distance(found, expected, kl=self.kl), np.nan)
