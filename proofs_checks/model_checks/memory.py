"""Counterexamples kept between runs. They are only suggestions, so any fault here is a miss."""

import contextlib
import hashlib
import json
import os
from typing import Any

from lemmacheck.proofs_checks.deciding.cache import cache_folder
from lemmacheck.proofs_checks.model_checks.references import Reference, Tokens
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import write_atomically

FORMAT = 1
MAX_KEPT = 20


class Memory:
    """The prompts that a model of this name failed against this reference, newest first."""

    def __init__(self, model: Any, reference: Reference) -> None:
        named = model if hasattr(model, "__qualname__") else type(model)
        key = json.dumps([os.getcwd(), named.__qualname__, reference.name, reference.key])
        name = hashlib.sha256(key.encode()).hexdigest()[:32]
        self._path = cache_folder(f"counterexamples-{FORMAT}/{name}.json")
        self._alphabet = reference.alphabet

    def recall(self) -> list[Tokens]:
        if self._path is None:
            return []
        try:
            prompts = [tuple(prompt) for prompt in json.loads(self._path.read_bytes())]
        except (OSError, ValueError, TypeError):
            return []
        return [p for p in prompts if all(type(t) is int and 0 <= t < self._alphabet for t in p)]

    def keep(self, prompt: Tokens) -> None:
        if self._path is None:
            return
        prompts = list(dict.fromkeys([prompt, *self.recall()]))[:MAX_KEPT]
        with contextlib.suppress(InputError):
            write_atomically(self._path, json.dumps(prompts))
