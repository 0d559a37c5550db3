"""The names that the reader gives to a document's symbols, back as the letters that they were."""

import re
from collections import Counter
from collections.abc import Mapping

from lemmacheck.theory.language.unicode import GREEK

# The endings that tell apart the things for which a document uses one letter.
_NAMESAKE = re.compile(r"_(|of|at|given|set|num|vec|mat|other|bound|v\d+)$")
_ALPHABETS = {"bf": "boldsymbol", "bb": "mathbb", "cal": "mathcal", "scr": "mathscr"}
_ALPHABETS |= {"frak": "mathfrak"}
_ACCENTS = {name: name for name in ("hat", "bar", "tilde", "check", "dot", "ddot", "breve")}
_ACCENTS |= {"under": "underline", "ring": "mathring"}
_RAISED = {"star": "*", "prime": r"\prime", "plus": "+", "minus": "-", "dagger": r"\dagger"}
_MOST_SUBSCRIPTS = 2
AS_NAMED = r"\mathtt"


def letters(vars: Mapping[str, str]) -> dict[str, str]:
    r"""The LaTeX of each name. One that is no letter stays a name, and look-alikes are numbered.

    >>> print(*letters({"grad_f_of": "map to vector", "C_cal_hat_1": "real"}).values())
    \nabla f \hat{\mathcal{C}}_{1}
    """
    spelt = {name: _letter(_NAMESAKE.sub("", name)) for name in vars}
    seen = Counter[tuple[str, str]]()
    for name in sorted(vars, key=lambda name: (len(name), name)):
        if letter := spelt[name]:
            look = letter, _kind(vars[name])
            seen[look] += 1
            if seen[look] > 1:
                spelt[name] = f"{{{letter}}}^{{{AS_NAMED}{{[{seen[look]}]}}}}"
    return {name: latex or _as_named(name) for name, latex in spelt.items()}


def _kind(sort: str) -> str:
    """What tells namesakes apart on the page: an index, or brackets."""
    return " ".join(re.findall("sequence|map|function", sort))


def _as_named(name: str) -> str:
    return AS_NAMED + "{" + re.sub(r"\W", "", name).replace("_", r"\_") + "}"


def _letter(name: str) -> str | None:
    if name.startswith("grad_"):
        rest = _letter(name.removeprefix("grad_"))
        return rest and rf"\nabla {rest}"
    base, *marks = name.split("_")
    if not _is_letter(base):
        return rf"\mathrm{{{base}}}" if base.isalpha() and not marks else None
    text, below, above = _word(base), list[str](), list[str]()
    for mark in marks:
        if command := (_ALPHABETS | _ACCENTS).get(mark):
            if below:
                return None
            text = rf"\{command}{{{text}}}"
        elif mark in _RAISED:
            above.append(_RAISED[mark])
        else:
            below.append(_word(mark))
    if len(below) > _MOST_SUBSCRIPTS or not all(marks):
        return None
    return text + f"_{{{','.join(below)}}}" * bool(below) + f"^{{{' '.join(above)}}}" * bool(above)


def _is_letter(word: str) -> bool:
    return len(word) == 1 or word.removeprefix("var") in GREEK


def _word(word: str) -> str:
    if len(word) == 1 or word.isdecimal():
        return word
    if word == "oo":
        return r"\infty"
    return rf"\{word}" if _is_letter(word) else rf"\mathrm{{{word}}}"
