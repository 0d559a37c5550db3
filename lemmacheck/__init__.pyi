from .theory.errors import InputError

__all__ = [
    "InputError",
]
