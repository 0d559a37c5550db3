r"""Functions, and how far their arguments reach: `\log 2x`, `\log^2 x`, `\log(1 + x)^2`."""

from collections import deque

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import BRACKETS, Item
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import EULER, ONE, Term, run_of
from lemmacheck.theory.language.latex.tokens import OPERATORS
from lemmacheck.theory.language.tree import FUNCTIONS

_ALWAYS_BRACKETED = ("min", "max", "gamma", "beta", "abs", "floor", "ceil", "sqrt")
_ENDS_ARGUMENT = (*OPERATORS, "FUNCTION", "BIG", "INTEGRAL", "COMMA")
_TOLERANCES = ("delta", "epsilon", "varepsilon")
_RECIPROCALS = {"sec": "cos", "csc": "sin", "sech": "cosh", "coth": "tanh"}
_INVERSES = {"log": "exp", "ln": "exp", "exp": "log", "sin": "asin", "cos": "acos", "tan": "atan"}


def read_function(reader: Reader, name: Item, queue: deque[Item]) -> Term:
    """Take the argument of the function `name` from the queue, and apply it."""
    if name.value in ("sup", "inf"):
        name = name._replace(value="max" if name.value == "sup" else "min")
    allowed = ["UP", "DOWN"] if name.value == "log" else ["UP"]
    kinds = [script.kind for script in name.scripts]
    if not set(kinds) <= set(allowed) or len(set(kinds)) < len(kinds):
        raise Unreadable(name.start, f"claims cannot hold this script on {name.value}")
    if queue and (queue[0].kind == "GROUP" or queue[0].is_fence(*BRACKETS)):
        return _bracketed(reader, name, queue)
    if name.value in _ALWAYS_BRACKETED:
        raise Unreadable(name.start, f"{name.value} needs brackets around its arguments")
    return _apply(reader, name, [_bare_argument(reader, name, queue)])


def _bracketed(reader: Reader, name: Item, queue: deque[Item]) -> Term:
    bracket = queue.popleft()
    inside = bracket.parts[0]
    if len(inside) == 1 and inside[0].is_fence(*BRACKETS) and not inside[0].scripts:
        inside = inside[0].parts[0]
    cuts = [position for position, item in enumerate(inside) if item.kind == "COMMA"]
    rows = [inside[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(inside)], strict=True)]
    arguments = [_argument(reader, row, bracket.start) for row in rows]
    if len(arguments) == 1 and name.value not in _ALWAYS_BRACKETED:
        if bracket.scripts and reader.choices.ask(bracket.start, _inside(name, "the script")):
            scripted = reader.scripted(arguments[0], bracket.scripts, bracket.start)
            return _apply(reader, name, [scripted])
        question = _inside(name, "this bracket")
        if _may_take_next(name, bracket, queue) and reader.choices.ask(queue[0].start, question):
            arguments = [
                Term("factors", (arguments[0], reader.factor(queue, name.start)), form="**")
            ]
    return reader.scripted(_apply(reader, name, arguments), bracket.scripts, bracket.start)


def _argument(reader: Reader, row: list[Item], near: int) -> Term:
    """With dots or a colon in it, the brackets hold more than their commas say."""
    if any(item.kind in ("DOTS", "STOP", "MID") for item in row):
        return reader.expression(row, near)
    return reader.inner(row, near)


def _may_take_next(name: Item, bracket: Item, queue: deque[Item]) -> bool:
    r"""`\log(1 + x)(1 + y)` is often the logarithm of a product."""
    both_round = bool(queue) and queue[0].value == bracket.value == "round" and not queue[0].gap
    return both_round and name.value in ("log", "ln") and len(bracket.parts[0]) > 1


def _bare_argument(reader: Reader, name: Item, queue: deque[Item]) -> Term:
    """A numeral and letters set close together, up to the next operator or function."""
    taken = [queue[0]] if queue else []
    run = [("*", reader.factor(queue, name.start, enclosed=True))]
    takes_all = False
    while queue and queue[0].kind not in _ENDS_ARGUMENT:
        if not takes_all and not _continues(taken, queue[0]):
            takes_all = reader.choices.ask(queue[0].start, _inside(name, "this factor"))
            if not takes_all:
                return run_of("factors", run)
        taken.append(queue[0])
        run.append(("*", reader.factor(queue, name.start)))
    before_product = reader.lenient and queue and queue[0].value == "prod" and not queue[0].gap
    if before_product and not reader.choices.ask(queue[0].start, _inside(name, "the product")):
        run.append(("*", reader.factor(queue, name.start)))
    by_function = len(queue) > 1 and queue[1].kind == "FUNCTION" and run != [("*", ONE)]
    divided = bool(queue) and queue[0].kind == "SLASH" and not by_function
    divided = divided and not (reader.lenient and _is_rate(taken, queue))
    if divided and reader.choices.ask(queue[0].start, _inside(name, "the denominator")):
        run.append(("/", reader.factor(queue, queue.popleft().start)))
    return run_of("factors", run)


def _is_rate(taken: list[Item], queue: deque[Item]) -> bool:
    r"""`\log n / n` and `\log T / \Delta^2` divide the logarithm; `\log T / \delta` may not."""
    if len(queue) < 2 or len(taken) != 1 or not taken[0].is_bare("LETTER"):
        return False
    below = queue[1]
    factors = below.parts[0] if below.is_bare("FENCE", "round") else [below]
    if any(item.kind not in ("LETTER", "NUMBER") or item.value in _TOLERANCES for item in factors):
        return False
    is_power = [item.kind for item in below.script("UP") or []] == ["NUMBER"]
    return is_power or any(item.is_bare("LETTER", taken[0].value) for item in factors)


def _continues(taken: list[Item], item: Item) -> bool:
    """Whether a factor is plainly one more letter of an argument such as `2 pi x`."""
    last, letters = taken[-1], ("LETTER", "ACCENT")
    if last.kind not in ("NUMBER", *letters) or last.script("BANG") is not None:
        return False
    if "Gamma" in (last.value, item.value):
        return False
    repeated = any(item.is_bare(other.kind, other.value) for other in taken if not other.scripts)
    exponential = item.value == "e" and item.script("UP")
    return item.kind in letters and not (item.gap or exponential or repeated)


def _inside(name: Item, what: str) -> str:
    return f"{what} may be inside the {name.value} or outside"


def _apply(reader: Reader, name: Item, arguments: list[Term]) -> Term:
    wanted = FUNCTIONS.get(name.value, 1)
    if len(arguments) != wanted and (wanted or len(arguments) < 2):
        raise Unreadable(name.start, f"{name.value} cannot take {len(arguments)} arguments")
    base, power = name.script("DOWN"), name.script("UP")
    tree = _value("ln" if base else name.value, arguments)
    if base is not None and (radix := reader.expression(base, name.start)) != EULER:
        tree = Term("/", (tree, Term("log", (radix,))))
    if power is None:
        return tree
    if [item.value for item in power] == ["-", "1"]:
        if reader.choices.ask(name.start, "the power -1 may mark the inverse function"):
            inverse = _INVERSES.get(name.value, f"arc{name.value}")
            if reader.lenient and inverse not in FUNCTIONS:
                return Term("apply", tuple(arguments), inverse)
            return (
                Term(inverse, tuple(arguments)) if base is None else Term("^", (radix, *arguments))
            )
        return Term("/", (ONE, tree))
    return reader.scripted(
        tree, [script for script in name.scripts if script.kind == "UP"], name.start, on_letter=True
    )


def _value(head: str, arguments: list[Term]) -> Term:
    """The functions that the tree lacks are written with those that it has."""
    args = tuple(arguments)
    if head in _RECIPROCALS:
        return Term("/", (ONE, Term(_RECIPROCALS[head], args)))
    if head in ("log", "ln"):
        return Term("log", args, "of unstated base" if head == "log" else "")
    if head == "cot":
        return Term("/", (Term("cos", args), Term("sin", args)))
    if head == "erfc":
        return Term("terms", (ONE, Term("erf", args)), form="+-")
    return Term(head, args)
