"""The error that users are meant to see."""


class InputError(ValueError):
    """Bad input or usage. The message names the place and the cause; commands exit with 2."""
