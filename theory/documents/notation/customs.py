"""Habits that show only in a whole link: the past or the law of a mean, and differentials."""

from collections.abc import Callable, Iterator

from lemmacheck.theory.language.latex.terms import BINDERS, Term, subterms

_D = Term("symbol", text="d")
_PLAIN = Term("law")
_LAWS = ("theta", "mu", "nu", "pi", "rho", "P", "Q", "D", "p", "q")  # under an E


def present_step(sides: tuple[Term, Term], is_iterate: Callable[[Term], bool]) -> Term | None:
    """The k of `E f(x_{k+1}) <= f(x_k)`: the one step at which iterates stand outside the means."""
    means = [part for side in sides for part in subterms(side) if part.head in ("E", "P", "Var")]
    outside = [part for side in sides for part in _outside_means(side)]
    iterates = [part for part in outside if len(part.args) == 1 and is_iterate(part)]
    steps = {iterate.args[0] for iterate in iterates}
    inside = {part.text for mean in means for part in subterms(mean)}
    is_plain = all(mean.args[1:] == (_PLAIN,) and mean.args[0] not in outside for mean in means)
    recurs = any(iterate.text in inside for iterate in iterates)
    step = steps.pop() if len(steps) == 1 and recurs and is_plain else None
    bound = {part.args[1] for side in sides for part in subterms(side) if part.head in BINDERS}
    return None if not step or step.head == "number" or bound & set(subterms(step)) else step


def _outside_means(term: Term) -> Iterator[Term]:
    if term.head not in ("E", "P", "Var"):
        yield term
        for part in term.args:
            yield from _outside_means(part)


def given_step(term: Term, step: Term) -> Term:
    """The term with `E_step` for each plain E."""
    if term == _PLAIN:
        return Term("law", (step,), "the past")
    return term._replace(args=tuple(given_step(part, step) for part in term.args))


def mixes_laws(sides: tuple[Term, Term], only_law: str, *, are_named: bool) -> bool:
    r"""A subscript that names a law is no condition, so `E[E_\theta X]` need not be `E X`.

    Nor is `E_P X` the `E X` that stands beside it, though P is the `only_law` that is named.
    Where the text says that means `are_named`, every subscript names a law.
    """
    means = [part for side in sides for part in subterms(side) if part.head in ("E", "P", "Var")]
    for mean in means:
        body, law, *given = mean.args
        is_named = only_law and law.text == only_law
        if is_named and mean._replace(args=(body, _PLAIN, *given)) in means:
            return True
        inner = (part.args[1] for part in subterms(body) if part.head in ("E", "P", "Var"))
        laws = (other for other in inner if _names_law(other) or (are_named and other.args))
        if mean.head == "E" and law == _PLAIN and any(laws):
            return True
    return False


def _names_law(law: Term) -> bool:
    return len(law.args) == 1 and law.args[0].text.partition("_")[0] in _LAWS


def has_differentials(left: Term, right: Term) -> bool:
    """As in `dX = a dt + b dW`, or in `x^T A dx`: nobody puts a number d that late in a product."""
    products = [part for side in (left, right) for part in subterms(side) if part.head == "factors"]
    for product in products:
        flat = [p for f in product.args for p in (f.args if f.head == "factors" else (f,))]
        heads = [factor.head for factor in flat]
        if "transpose" in heads and _D in flat[heads.index("transpose") : -1]:
            return True
    of_one = left.head == "factors" and len(left.args) == 2 and left.args[0] == _D
    if not (of_one or (left.head == "call" and left.args[0] == _D and len(left.args) == 2)):
        return False
    terms = right.args if right.head == "terms" else (right,)
    return any(term.head == "factors" and _D in term.args[1:-1] for term in terms)
