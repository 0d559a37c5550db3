"""Trees written as LaTeX that has one reading only."""

import re
from collections.abc import Sequence
from fractions import Fraction

from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.building import CONSTANT_BY_VALUE
from lemmacheck.theory.language.meaning import is_semidefinite
from lemmacheck.theory.language.printing import (
    ATOM,
    POWER,
    PRODUCT,
    SIGNED,
    SUM,
    chains,
    decimal_parts,
)
from lemmacheck.theory.language.statement import Statement, as_statement, asymptotic_sides
from lemmacheck.theory.language.tree import (
    EVENTS,
    SORTED,
    Apply,
    Binder,
    Claim,
    Constant,
    Expr,
    Number,
    Over,
    Relation,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.unicode import GREEK

OPEN_ENDED = SUM - 1  # a sum or product sign, which would swallow whatever follows
_BOTH, _EITHER = OPEN_ENDED - 1, OPEN_ENDED - 2
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<": "<", ">": ">"}
_RELATIONS |= {"<~": r"\lesssim", "in": r"\in"}
_SEMIDEFINITE = {"<=": r"\preceq", ">=": r"\succeq", "<": r"\prec", ">": r"\succ"}
_TRANSPOSE = r"\top"
_SORTED = {
    "E": r"\mathbb{E}",
    "P": r"\mathbb{P}",
    "Var": r"\operatorname{Var}",
    "O": "O",
    "trace": r"\operatorname{tr}",
    "det": r"\det",
    "lambda_min": r"\lambda_{\min}",
    "lambda_max": r"\lambda_{\max}",
}
_CONSTANTS = {"e": "e", "pi": r"\pi", "oo": r"\infty"}
_FUNCTIONS = {
    **{head: rf"\arc{head[1:]}" for head in ("asin", "acos", "atan")},
    **{head: rf"\operatorname{{{head}}}" for head in ("erf", "digamma", "Phi")},
    "lambertw": r"\operatorname{LambertW}",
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


def to_latex(node: Expr | Relation | Claim | Statement) -> str:
    r"""Write an expression, a relation or a claim's chain as LaTeX, without dollar signs.

    >>> print(to_latex(Relation("<=", Apply("sqrt", (Variable("p_hat"),)), Constant("pi"))))
    \sqrt{\hat{p}} \le \pi
    """
    if not isinstance(node, Claim | Statement | Relation):
        return _write(node, frozenset(free_variables(node)))[0]
    statement = Statement((node,)) if isinstance(node, Relation) else as_statement(node)
    links, sorts = statement.links, statement.sorts
    taken = frozenset(sorts).union(*map(free_variables, links))

    def sign(link: Relation) -> str:
        ordered = isinstance(node, Statement) and not asymptotic_sides(link)
        return (_SEMIDEFINITE if ordered and is_semidefinite(link, sorts) else _RELATIONS)[link.op]

    def chain(run: Sequence[Relation]) -> str:
        rest = "".join(f" {sign(link)} {_write(link.right, taken)[0]}" for link in run)
        return _write(run[0].left, taken)[0] + rest

    return r" \quad\text{and}\quad ".join(map(chain, chains(links)))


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
        case Over():
            return _over(node, taken)
    parts = [_write(arg, taken) for arg in node.args]
    if node.head in EVENTS:
        return _event(node.head, *parts)
    if node.head in SORTED:
        return _sorted(node, parts)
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


def _over(node: Over, taken: frozenset[str]) -> tuple[str, int]:
    body, index = _write(node.body, taken | {node.index}), _name(node.index)
    if isinstance(node.range, Apply) and node.range.head == "..":
        low, high = (_write(end, taken)[0] for end in node.range.args)
        return (
            rf"\{node.head}_{{{low} \le {index} \le {high}}} {_later_operand(body, PRODUCT)}",
            OPEN_ENDED,
        )
    over = _write(node.range, taken)[0]
    if node.head == "mean":
        return rf"\mathbb{{E}}_{{{index} \sim {over}}}\left[{body[0]}\right]", POWER
    if node.head == "integral":
        return rf"\int_{{{over}}} {_operand(body, PRODUCT)} \,\mathrm{{d}}{index}", SUM
    term = _later_operand(body, POWER if node.head == "prod" else PRODUCT)
    return rf"\{node.head}_{{{index} \in {over}}} {term}", OPEN_ENDED


def _event(head: str, left: tuple[str, int], right: tuple[str, int]) -> tuple[str, int]:
    if head == "or":
        return rf"{left[0]} \text{{ or }} {right[0]}", _EITHER
    if head == "and":
        return rf"{_operand(left, _BOTH)} \text{{ and }} {_operand(right, _BOTH)}", _BOTH
    return f"{left[0]} {_RELATIONS[head]} {right[0]}", _BOTH


def _sorted(node: Apply, parts: list[tuple[str, int]]) -> tuple[str, int]:
    head, texts = node.head, [text for text, _ in parts]
    match head:
        case "index" | "slice":
            base, index = _operand(parts[0], ATOM), ":".join(texts[1:])
            first = node.args[0]
            if isinstance(first, Apply) and first.head == "index":
                return f"{base[:-1]},{index}}}", ATOM
            return (f"{{{base}}}" if re.search("[_^']", base) else base) + f"_{{{index}}}", ATOM
        case "call":
            return texts[0] + _bracket(", ".join(texts[1:])), POWER
        case "grad":
            return rf"\nabla {texts[0]}{_bracket(texts[1])}", POWER
        case "dot":
            return rf"\left\langle {texts[0]}, {texts[1]}\right\rangle", ATOM
        case "outer":
            return f"{_operand(parts[0], POWER)} {_raised(parts[1], _TRANSPOSE)}", PRODUCT
        case "norm" | "frobenius":
            kind = "F" if head == "frobenius" else "".join(texts[1:])
            return rf"\left\|{texts[0]}\right\|" + f"_{{{kind}}}" * bool(kind), ATOM
        case "dual" | "transpose" | "inv":
            return _raised(parts[0], {"dual": "*", "inv": "-1"}.get(head, _TRANSPOSE)), POWER
        case "eye":
            return "I" + "".join(f"_{{{size}}}" for size in texts), ATOM
        case "indicator":
            return rf"\mathbf{{1}}\left\{{{texts[0]}\right\}}", POWER
    inside = texts[0] + rf" \mid {', '.join(texts[1:])}" * bool(texts[1:])
    return _SORTED[head] + (rf"\left[{inside}\right]" if head == "E" else _bracket(inside)), POWER


def _raised(base: tuple[str, int], exponent: str) -> str:
    text = _bracket(base[0]) if base[0].endswith(("'", "^{*}")) else _operand(base, ATOM)
    return f"{text}^{{{exponent}}}"


def _operator(node: Apply, parts: list[tuple[str, int]]) -> tuple[str, int]:
    left, right = parts
    if node.head == "/":
        return rf"\frac{{{left[0]}}}{{{right[0]}}}", POWER
    if node.head == "^":
        return _raised(left, right[0]), POWER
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
