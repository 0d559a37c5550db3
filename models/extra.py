"""The optional dependencies, looked for without being imported."""

from importlib.util import find_spec

from lemmacheck.theory.errors import InputError


def require_torch(purpose: str, *others: str) -> None:
    """Raise, with the install hint, unless Torch and the other modules of its extra are there."""
    for module in ("torch", "safetensors", *others):
        if find_spec(module) is None:
            raise InputError(f"{purpose} needs {module}: pip install 'lemmacheck[torch]'")
