"""How the checker says no."""


class Rejected(Exception):
    """A step or a witness does not show what it is meant to show."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)
