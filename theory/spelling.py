"""What a misspelt word was meant to be."""

from collections.abc import Collection, Mapping

_LONGEST = 60


def suggestion(word: str, known: Collection[str], synonyms: Mapping[str, str] | None = None) -> str:
    """The end of an error message, naming the nearest known word if one is near.

    >>> suggestion("asume", ["claim", "assume"])
    "; did you mean 'assume'?"
    >>> suggestion("hypothesis", ["claim", "assume"], {"hypotheses": "assume"})
    "; did you mean 'assume'?"
    """
    from difflib import get_close_matches

    meanings = {**(synonyms or {}), **{name: name for name in known}}
    nearest = get_close_matches(word[:_LONGEST], meanings, n=1)
    return f"; did you mean {meanings[nearest[0]]!r}?" if nearest else ""
