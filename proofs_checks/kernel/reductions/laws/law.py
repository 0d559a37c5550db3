"""What a law is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lemmacheck.theory.language.tree import Assumption

Premises = Sequence[Assumption]
Gives = Callable[..., Assumption]


@dataclass(frozen=True)
class Law:
    """`gives(at, premises, *terms)` raises unless the law applies. The premises have been checked.

    `title` is how a proof names it. One that is `trusted` is named under the result's `trusts`.
    """

    name: str
    title: str
    gives: Gives
    trusted: str = ""


def law(title: str, *, trusted: bool = False) -> Callable[[Gives], Law]:
    return lambda gives: Law(gives.__name__.replace("_", "-"), title, gives, title * trusted)
