"""Trees written as LaTeX that has one reading only."""

import re
from collections.abc import Sequence
from fractions import Fraction

from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.building import CONSTANT_BY_VALUE
from lemmacheck.theory.language.printing import (
    ATOM,
    POWER,
    PRODUCT,
    SIGNED,
    SUM,
    chains,
    decimal_parts,
)
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Claim,
    Constant,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.unicode import GREEK

OPEN_ENDED = SUM - 1  # a sum or product sign, which would swallow whatever follows
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<": "<", ">": ">"}
_CONSTANTS = {"e": "e", "pi": r"\pi", "oo": r"\infty"}
_FUNCTIONS = {
    "atan": r"\arctan",
    "erf": r"\operatorname{erf}",
    "gamma": r"\Gamma",
    "beta": r"\mathrm{B}",
}
_FENCES = {
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
}
_NAME = re.compile(r"([A-Za-z]+)(?:_(hat|tilde|bar))?(?:_(?!prime|star)([^\W_]+))?(_prime|_star)?")
_TALL = re.compile(r"\\(frac|binom|sum|prod|int)")


def to_latex(node: Expr | Relation | Claim) -> str:
    r"""Write an expression, a relation or a claim's chain as LaTeX, without dollar signs.

    >>> print(to_latex(Relation("<=", Apply("sqrt", (Variable("p_hat"),)), Constant("pi"))))
    \sqrt{\hat{p}} \le \pi
    """
    if isinstance(node, Claim | Relation):
        links = node.links if isinstance(node, Claim) else (node,)
        declared = node.domains if isinstance(node, Claim) else ()
        taken = frozenset(declared).union(*map(free_variables, links))
        return r" \quad\text{and}\quad ".join(_chain(run, taken) for run in chains(links))
    return _write(node, frozenset(free_variables(node)))[0]


def _chain(run: Sequence[Relation], taken: frozenset[str]) -> str:
    rest = "".join(f" {_RELATIONS[link.op]} {_write(link.right, taken)[0]}" for link in run)
    return _write(run[0].left, taken)[0] + rest


def _write(node: Expr, taken: frozenset[str]) -> tuple[str, int]:
    match node:
        case Number(value):
            return _number(value)
        case Variable(name):
            return _name(name), ATOM
        case Constant(name) if name in taken and name in CONSTANT_BY_VALUE:
            return _write(CONSTANT_BY_VALUE[name], taken)
        case Constant(name):
            return _CONSTANTS[name], ATOM
        case Binder():
            return _binder(node, taken)
    parts = [_write(arg, taken) for arg in node.args]
    return _function(node.head, parts, taken) if node.head.isalpha() else _operator(node, parts)


def _number(value: Fraction) -> tuple[str, int]:
    if value < 0:
        return "-" + _operand(_number(-value), POWER), SIGNED
    parts = decimal_parts(value)
    if parts is None:
        top, bottom = rational_text(value).split("/")
        return rf"\frac{{{top}}}{{{bottom}}}", POWER
    digits, power = parts
    return (rf"{digits} \cdot 10^{{{power}}}", PRODUCT) if power else (digits, ATOM)


def _name(name: str) -> str:
    parts = _NAME.fullmatch(name)
    if not parts or not (len(parts[1]) == 1 or parts[1] in GREEK):
        return r"\mathit{" + re.sub(r"\W", "", name).replace("_", r"\_") + "}"
    base, accent, subscript, mark = parts.groups()
    text = rf"\{base}" if base in GREEK else base
    if accent:
        text = rf"\{accent}{{{text}}}"
    if subscript in GREEK:
        text += rf"_{{\{subscript}}}"
    elif subscript:
        text += rf"_{{\mathrm{{{subscript}}}}}" if len(subscript) > 2 else f"_{{{subscript}}}"
    return text + {"_prime": "'", "_star": "^{*}", None: ""}[mark]


def _binder(node: Binder, taken: frozenset[str]) -> tuple[str, int]:
    body = _write(node.body, taken | {node.index})
    index, low, high = _name(node.index), _write(node.low, taken)[0], _write(node.high, taken)[0]
    if node.head == "integral":
        return rf"\int_{{{low}}}^{{{high}}} {_operand(body, PRODUCT)} \,\mathrm{{d}}{index}", SUM
    term = _later_operand(body, PRODUCT if node.head == "sum" else POWER)
    return rf"\{node.head}_{{{index}={low}}}^{{{high}}} {term}", OPEN_ENDED


def _operator(node: Apply, parts: list[tuple[str, int]]) -> tuple[str, int]:
    left, right = parts
    if node.head == "/":
        return rf"\frac{{{left[0]}}}{{{right[0]}}}", POWER
    if node.head == "^":
        base = _bracket(left[0]) if left[0].endswith(("'", "^{*}")) else _operand(left, ATOM)
        return f"{base}^{{{right[0]}}}", POWER
    if node.head == "*":
        first, second = _operand(left, PRODUCT), _later_operand(right, POWER)
        return first + (r" \cdot " if _needs_dot(node, second) else " ") + second, PRODUCT
    return f"{_operand(left, SUM)} {node.head} {_later_operand(right, PRODUCT)}", SUM


def _needs_dot(product: Apply, second: str) -> bool:
    """Whether two factors side by side would look like one numeral, or like a function call."""
    last = product.args[0]
    while isinstance(last, Apply) and last.head in ("*", "neg"):
        last = last.args[-1]
    if second.startswith(("(", r"\left(")):
        return isinstance(last, Apply) and last.head == "log"
    return second[0].isdigit() or (second.startswith(r"\frac") and isinstance(last, Number))


def _function(head: str, parts: list[tuple[str, int]], taken: frozenset[str]) -> tuple[str, int]:
    texts = [text for text, _ in parts]
    match head:
        case "neg":
            return "-" + _operand(parts[0], POWER), SIGNED
        case "sqrt":
            return rf"\sqrt{{{texts[0]}}}", ATOM
        case "binomial":
            return rf"\binom{{{texts[0]}}}{{{texts[1]}}}", ATOM
        case "factorial":
            return _operand(parts[0], ATOM) + "!", POWER
        case "abs" | "floor" | "ceil":
            return texts[0].join(_FENCES[head]), ATOM
        case "exp" if "e" not in taken and not _TALL.search(texts[0]):
            return f"e^{{{texts[0]}}}", POWER
        case "gamma" if "Gamma" in taken:
            return r"\operatorname{Gamma}" + _bracket(texts[0]), POWER
    return _FUNCTIONS.get(head, rf"\{head}") + _bracket(", ".join(texts)), POWER


def _bracket(text: str) -> str:
    return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"


def _operand(part: tuple[str, int], needed: int) -> str:
    text, level = part
    return text if level >= needed else _bracket(text)


def _later_operand(part: tuple[str, int], needed: int) -> str:
    return _bracket(part[0]) if part[0].startswith("-") else _operand(part, needed)
