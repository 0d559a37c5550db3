"""A formula or a definition of a Markdown file, as the LaTeX that means the same."""

import re

from lemmacheck.theory.documents.vocabulary import DISPLAYS

_GROUP = r"\{(?:[^{}\\]|\\.)*+\}"
for _ in range(12):  # braces inside one another
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP})*+\}}"
_NAME = r"\s*+(?:\\(?!csname|expandafter)(?:[A-Za-z@]++|.)|\{\s*\\?(?:[\w@*]++|.)\s*\})"
_OPTIONS = r"(?:\s*+\[[^\[\]]{0,999}\]){0,2}"
_ONE_GROUP = r"(?:new|renew|provide)command|Declare(?:MathOperator|RobustCommand)"
_TWO_GROUPS = r"(?:New|Renew|Provide|Declare)DocumentCommand|DeclarePairedDelimiter"

DEFINER = rf"\\(?:{_ONE_GROUP}|{_TWO_GROUPS}|[gex]?def|let)\*?(?=\s*+\{{?\s*+\\)"
DEFINITION = re.compile(
    rf"""(?:\\global\s*+)?\\(?:(?:{_ONE_GROUP}|(?P<two>{_TWO_GROUPS}))\*?{_NAME}{_OPTIONS}
            (?(two)\s*+(?:{_GROUP}|\\[A-Za-z]++|\\?.))
        |[gex]?def{_NAME}[^{{}}\n]{{0,99}}|let{_NAME}\s*+=?)
    \s*+(?:{_GROUP}|\\[A-Za-z]++|\\?[^{{}}])""",
    re.VERBOSE | re.DOTALL,
)
_DEFINER = re.compile(DEFINER)
_COMMENT = re.compile(r"(?<!\\)%.*")
_PERCENT = re.compile(r"(^[ \t]*%.*\n|(?<=[{}])[ \t]?%\n|\\.)|%", re.MULTILINE)
_DISPLAYED = re.compile(rf"\s*\\begin\{{({'|'.join(map(re.escape, DISPLAYS))})\}}")


def inline(body: str) -> str:
    return _definitions(body) or "{$" + _formula(body) + "$}"


def display(body: str, number: str = "") -> str:
    """`body` stood between a display's marks, or it is a whole environment."""
    if definitions := _definitions(body):
        return definitions
    if _DISPLAYED.match(body):
        return _formula(body)
    return "$$" + _formula(body) + (f"\\tag{{{number}}}" if number else "") + "$$"


def lasting(latex: str) -> str:
    """In Markdown, a definition holds beyond the formula or the statement that it stands in."""
    return DEFINITION.sub(r"\\global\g<0>", latex) if _DEFINER.search(latex) else latex


def raw(latex: str) -> str:
    """LaTeX that is passed on as it is. Its own environments confine their definitions."""
    return latex if "\\begin" in latex else lasting(latex)


def with_percent_signs(latex: str) -> str:
    """A `%` is a comment only where it cannot be a percentage or a remainder."""
    return _PERCENT.sub(lambda found: found[1] or r"\%", latex) if "%" in latex else latex


def unescaped(body: str) -> str:
    r"""Between `\\[` and `\\]`, backslashes are doubled so that Markdown leaves one."""
    return re.sub(r"\\(\\)\\(\\)|\\([_*]|\\(?=[A-Za-z{}|,;!]))", r"\1\2\3", body)


def _formula(body: str) -> str:
    body = re.sub(r"\n(?=[ \t]*\n)", "\n%", with_percent_signs(body))  # an empty line would end it
    return lasting(body.replace("\\newcommand", "\\renewcommand"))  # as MathJax takes it


def _definitions(body: str) -> str:
    """The body, if it has definitions and nothing else."""
    if not _DEFINER.search(body):
        return ""
    bare = _COMMENT.sub("", body)
    return "" if DEFINITION.sub("", bare).strip() else _formula(bare)
