"""A document as a stream of prose, displays and the boundaries of lemmas and proofs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lemmacheck.theory.language.latex.vocabulary import DISPLAYS

_STATEMENT = re.compile(
    r"(lem|thm|theo|prop|cor|claim|fact|obs|remark|example|conj|restatable|defin|assum|condition).*",
    re.IGNORECASE,
)
INLINE = (
    r"\$(?P<dollar>(?:[^$\\\n]|\\.|\n(?!\n)){1,1000})\$"
    r"|\\\((?P<round>(?:[^\\]|\\[^()]){1,1000})\\\)"
)
_EVENT = re.compile(
    rf"""(?P<display>\$\$|\\\[|\\begin\s*\{{(?P<name>({"|".join(DISPLAYS)})\*?)\}})
    |\\(?P<edge>begin|end)\s*\{{(?P<environment>[A-Za-z]+)\*?\}}(\s*\[(?P<title>[^\]]{{0,300}})\])?
    |\\newtheorem\*?\s*\{{(?P<theorem>[A-Za-z]+)\}}
    |(?P<paragraph>\n[ \t]*\n\s*)
    |{INLINE}|\\.""",
    re.VERBOSE | re.DOTALL,
)


class Part(NamedTuple):
    """For a statement `text` is its environment's name, and for a proof its title."""

    kind: Literal["prose", "display", "unclosed", "paragraph", "statement", "proof", "end"]
    text: str = ""
    start: int = 0


def outline(text: str) -> Iterator[Part]:
    theorems: set[str] = set()
    copied = position = 0
    while found := _EVENT.search(text, position):
        position, part = found.end(), None
        environment = found["environment"] or ""
        if found["display"]:
            part, position = _display(found)
        elif found["theorem"]:
            theorems.add(found["theorem"])
        elif found["paragraph"]:
            part = Part("paragraph")
        elif environment == "proof":
            part = Part("proof" if found["edge"] == "begin" else "end", found["title"] or "")
        elif environment in theorems or _STATEMENT.fullmatch(environment):
            part = Part("statement" if found["edge"] == "begin" else "end", environment)
        if part:
            yield Part("prose", text[copied : found.start()], copied)
            yield part
            copied = position
    yield Part("prose", text[copied:], copied)


def _display(opening: re.Match[str]) -> tuple[Part, int]:
    """A display, and where the text goes on. Its end must come before the next one's start."""
    if opening["name"]:
        edges = rf"\\(?:(end)|begin)\s*\{{{re.escape(opening['name'])}\}}"
    else:
        edges = r"(\$\$)" if opening[0] == "$$" else r"(?<!\\)\\(?:(\])|\[)"
    edge = re.compile(edges).search(opening.string, opening.end())
    if not edge or not edge[1]:
        return Part("unclosed", opening[0], opening.start()), opening.end()
    start = opening.start() if opening["name"] else opening.end()
    return Part("display", opening.string[start : edge.start()], start), edge.end()
