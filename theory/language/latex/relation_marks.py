"""What is written over or under a relation: mostly its reason, but it can make it another."""

import re

from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.latex.vocabulary import TOKENS

MARKED = "its relation is marked"

_TYPE = re.compile(
    r"\\(text|math|operatorname|script|displaystyle)[a-z]*|\\([mh]box|rm|it|sf|tiny|small)\b"
    r"|\\[,;:! ]|[{}$~]"
)
_IN_LAW = re.compile(r"(.*\b(in|same) )?(law|distr(ibution)?)|.*\b(iid|dist)\b.*")
_LAW_LETTER = re.compile(r"(\\\w+ |in )?[dDLP]\W*")
_SIGN = re.compile(r"[-+/.<>=≈∼×]|\\(sim|approx|times|cdot|bullet|neg|not|ne|[lg]eq?)")
_WORDS = re.compile(
    r"not( (in general|always|necessarily))?|no|wrong|false|in general|def(n|inition)?|set|wlog"
    r"|approx(imately)?|(up to )?(an? )?const(ants?)?|asym(p|pt|ptotically)?|leading order"
    r"|whp|(wp|with (high )?prob).*|in (prob(ability)?|expectation)|\\?[pb]?mod(?![a-z]).*"
)
_LIMIT = re.compile(r".*((\\to|arrow|→) ?[-+]? ?(\\infty|∞|\d)|\\(gg|ll)(?![a-z])).*")


def _printed(note: str) -> str:
    """Without its fonts and spacing."""
    return " ".join(_TYPE.sub(" ", note).split())


def asks(note: str) -> bool:
    """Whether the relation is in question, or is still to be shown."""
    return "?" in note or _printed(note) == "!"


def alters(relation: str, note: str) -> bool:
    """Whether the relation is denied, or holds only in law, in a limit or in another loose way."""
    text = _printed(note)
    bare = text.removeprefix("(").removesuffix(")").replace(".", "").strip().lower()
    if _IN_LAW.fullmatch(bare) or (relation == "=" and _LAW_LETTER.fullmatch(text)):
        return True
    return bool(
        TOKENS.get(relation, ("", ""))[0] == "RELATION"
        and (_SIGN.fullmatch(text) or _WORDS.fullmatch(bare) or _LIMIT.fullmatch(text))
    )


def may_alter(relation: str, note: str) -> bool:
    """These letters label a step, or else say `in distribution` and `up to a constant`."""
    letter = _printed(note).lower()
    return letter == "d" or (letter == "c" and relation == "=")


def why_skipped(note: str) -> str:
    return f'{MARKED} "{printable(_printed(note), 40)}"'
