"""The error and the warning that users are meant to see."""


class InputError(ValueError):
    """Bad input or usage. The message names the place and the cause; commands exit with 2."""


class InputWarning(UserWarning):
    """Input was adjusted before it was used. Commands print the message and go on."""
