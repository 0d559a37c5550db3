"""What a display says besides its links: a chain from end to end, and the notes on its braces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemmacheck.proofs_checks.steps.casting import defined_key, oriented
from lemmacheck.proofs_checks.steps.facts import Fact
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.proofs_checks.steps.scopes import Scope
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.links import marked_otherwise
from lemmacheck.theory.documents.tree import Display, Link
from lemmacheck.theory.language.tree import Relation

_EQUAL = ("=", ":=", "=:")
_ORDERS = ((r"\lesssim", "<", r"\le"), (r"\gtrsim", ">", r"\ge"), (r"\preceq",), (r"\succeq",))


def summaries(lines: Sequence[Line], wording: Wording) -> Iterator[tuple[Link, Fact]]:
    """A chain's first side against its last, and against each side whose row has a label.

    The sides between them need not have been read. Each fact comes with its last link.
    """
    links = [line.link for line in lines]
    length = max((n for n in range(2, len(links) + 1) if _relation(links[:n])), default=0)
    wanted = True
    for end in range(length - 1, 0, -1):
        wanted = wanted or links[end].label != links[end + 1].label
        if wanted and (fact := _between(lines[: end + 1], wording)):
            yield links[end], fact
            wanted = "O(" in links[end].right.text  # the exact bound before it is of more use


def _relation(links: Sequence[Link]) -> str | None:
    """What holds between the two ends."""
    signs = {link.relation for link in links} - set(_EQUAL)
    if any(marked_otherwise(link) or link.conditions != links[0].conditions for link in links):
        return None
    order = next((order for order in _ORDERS if signs <= set(order)), None)
    return order and next((sign for sign in order if sign in signs), "=")


def _between(lines: Sequence[Line], wording: Wording) -> Fact | None:
    first, last = lines[0].link, lines[-1].link
    relation = _relation([line.link for line in lines]) or ""
    whole = replace(last, left=first.left, relation=relation, doubt=first.doubt or last.doubt)
    facts = wording.link(whole, "line", tuple(line.number for line in lines)).facts
    return facts[0] if facts and len({*_sides(facts[0])}) > 1 else None


def _sides(fact: Fact) -> tuple[object, ...]:
    return (fact.says.left, fact.says.right) if isinstance(fact.says, Relation) else ()


def brace_facts(display: Display, wording: Wording, scope: Scope) -> Iterator[Fact]:
    """A brace defines a new name, or gives a reason, as one marked `<= c` does."""
    if not any(brace.link for brace in display.braces):
        return
    shown = {
        name
        for link in display.links
        for fact in wording.link(link, "line").facts
        for name in fact.names
    }
    for link in (brace.link for brace in display.braces if brace.link):
        for fact in oriented(wording.link(link, "line").facts, [link], scope, names=True):
            key = defined_key(fact, squares=False)
            new = key and not scope.speaks_of(str(key[0])) and key[0] not in shown
            if new or (key and link.relation == ":="):
                yield replace(fact, kind="definition")
            elif not link.lead or (key and scope.is_defined(key)):
                yield fact
