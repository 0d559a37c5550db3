"""Finding a rare bad prompt: score the prefixes of a batch, then keep changing the worst."""

from collections.abc import Iterator

import numpy as np

from lemmacheck.proofs_checks.model_checks import prompts
from lemmacheck.proofs_checks.model_checks.references import Tokens
from lemmacheck.proofs_checks.model_checks.scoring import Prefixes, Scorer

ROUNDS = 30
KEPT = 32  # the worst prompts so far, which the next round changes
MAX_TOKENS = 2_000_000  # given to the model in the first batch, and again in all the rounds
_MOST_ROWS = 100_000


class Climb:
    """Yields the worst prompt so far, after the first batch and after each round."""

    def __init__(self, scorer: Scorer, trials: int, rng: np.random.Generator) -> None:
        self.scorer, self.trials, self.rng = scorer, trials, rng
        self.alphabet, self.lengths = scorer.reference.alphabet, scorer.lengths
        self.scored = 0
        self._worst: dict[Tokens, float] = {}

    def __iter__(self) -> Iterator[Tokens]:
        one_pass = self.scorer.scores_in_one_pass(self._drawn(2))
        affordable = max(2, min(_MOST_ROWS, MAX_TOKENS // self.lengths[-1]))
        if one_pass:
            yield from self._note(
                self.scorer.prefixes(self._drawn(min(8 * self.trials, affordable)))
            )
        else:
            calls = min(10 * self.trials, affordable)
            batch = self._drawn(min(calls, max(self.trials // 2, calls // len(self.lengths), 1)))
            chosen = some_prefixes(batch, self.lengths, calls, self.rng)
            yield from self._note(self.scorer.prefixes(batch, chosen))
        size = min(self.trials if one_pass else self.trials // 2, affordable // ROUNDS) or 1
        for _ in range(ROUNDS if self._worst else 0):
            parents = list(self._worst)
            ranks = (self.rng.random(size) ** 2 * len(parents)).astype(int)
            changed = [self._changed(parents[rank]) for rank in ranks]
            batch = self.rng.integers(self.alphabet, size=(size, self.lengths[-1]))
            whole = np.zeros(batch.shape, bool)
            for b, prompt in enumerate(changed):
                batch[b, : len(prompt)], whole[b, len(prompt) - 1] = prompt, True
            yield from self._note(self.scorer.prefixes(batch, None if one_pass else whole))

    def _drawn(self, count: int) -> np.ndarray:
        """Half are the reference's own kind of prompt. The others change their chain midway."""
        longest = self.lengths[-1]
        usual = self.scorer.reference.sample(count - count // 2, longest, self.rng)
        odd = prompts.sampled(self.alphabet, range(longest, longest + 1), count // 2, self.rng)
        first = np.array(list(odd), int).reshape(-1, longest)
        late = np.arange(longest) >= self.rng.integers(longest + 1, size=(len(first), 1))
        return np.concatenate([usual, np.where(late, np.roll(first, 1, axis=0), first)])

    def _note(self, prefixes: Prefixes) -> list[Tokens]:
        self.scored += prefixes.count
        merged = self._worst | prefixes.worst(4 * KEPT)
        self._worst = dict(sorted(merged.items(), key=lambda entry: -entry[1])[:KEPT])
        return list(self._worst)[:1]

    def _changed(self, prompt: Tokens) -> Tokens:
        """One or two stretches are replaced by a run, by other tokens, by nothing, or doubled."""
        rng = self.rng
        for _ in range(rng.integers(1, 3)):
            size = int(rng.geometric(0.4))
            start = int(rng.integers(len(prompt) + 1))
            stretch = prompt[start : start + size]
            run = (int(rng.integers(self.alphabet)),) * size
            fresh = tuple(rng.integers(self.alphabet, size=size).tolist())
            new = (run, fresh, (), stretch * 2, run + stretch)[rng.integers(5)]
            prompt = prompt[:start] + new + prompt[start + size :]
        missing = max(0, self.lengths[0] - len(prompt))
        prompt = tuple(rng.integers(self.alphabet, size=missing).tolist()) + prompt
        return prompt[-self.lengths[-1] :] if rng.integers(2) else prompt[: self.lengths[-1]]


def some_prefixes(
    batch: np.ndarray, lengths: range, most: int, rng: np.random.Generator
) -> np.ndarray:
    """A mask of the prefixes of these lengths, or of `most` of them at random."""
    places = len(batch) * len(lengths)
    rows, ends = np.divmod(rng.choice(places, min(most, places), replace=False), len(lengths))
    chosen = np.zeros(batch.shape, bool)
    chosen[rows, ends + lengths[0] - 1] = True
    return chosen
