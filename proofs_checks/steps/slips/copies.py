"""A row is made by copying the one before. What a copy changed, and whether that was kept."""

from collections.abc import Iterable, Iterator

from lemmacheck.proofs_checks.steps.terms import root
from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.tree import Expr, Number, Variable, children, has_head, size, walk
from lemmacheck.theory.language.writing import call

CONTEXT = 5  # nodes of a part that would not recur by chance
_ACCENTS = {"tilde", "hat", "bar", "prime", "cal"}


def parts(sides: Iterable[Expr]) -> dict[Expr, None]:
    """Every part that is more than a letter, and each term of a side with its sign."""
    found: list[Expr] = []
    for side in sides:
        found += [part for part in walk(side) if size(part) > 3 and not is_letter(part)]
        found += [call("+" if sign > 0 else "-", 0, term) for term, sign in summands(side)]
    return dict.fromkeys(found)


def is_letter(term: Expr) -> bool:
    return isinstance(term, Variable) or (has_head(term, "index") and root(term) is not None)


def are_alike(one: Expr, other: Expr) -> bool:
    """As `eta`, `eta[k]` and `eta_max` are, or `z` and `Z`. An accent makes another letter."""
    first, second = ((root(term) or "").lower().split("_") for term in (one, other))
    return first[0] == second[0] and _ACCENTS & {*first} == _ACCENTS & {*second}


def small_change(old: Expr, new: Expr) -> tuple[Expr, Expr] | None:
    """The one letter, number, sign or power in which two terms differ."""
    if old == new:
        return None
    if is_letter(old) and is_letter(new):
        return (old, new) if are_alike(old, new) else None
    if isinstance(old, Number) and isinstance(new, Number):
        return old, new
    for outer, inner in ((old, new), (new, old)):
        wraps = has_head(outer, "^", "neg")
        if wraps and children(outer)[0] == inner:
            return old, new
    before, after = children(old), children(new)
    if before == after and has_head(old, "+", "-") and has_head(new, "+", "-"):
        return old, new
    alike = getattr(old, "head", 0) == getattr(new, "head", 1) and len(before) == len(after)
    differing = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    return small_change(*differing[0]) if alike and len(differing) == 1 else None


def flickers(before: Expr, side: Expr, after: Expr) -> Iterator[tuple[Expr, Expr]]:
    """A part that the rows on either side agree on, with the near miss that stands between them."""
    earlier, own, later = (dict.fromkeys(walk(term)) for term in (before, side, after))
    kept = [part for part in earlier if part in later and part not in own and size(part) >= CONTEXT]
    new = [part for part in own if part not in earlier and part not in later]
    for old in sorted(kept, key=size):
        for part in new:
            if (change := small_change(old, part)) and change != (old, part):
                yield old, part


def is_copy(before: Expr, side: Expr) -> bool:
    """Whether a good part of a side was there before."""
    earlier = set(walk(before))

    def shared(term: Expr) -> int:
        if term in earlier:
            return size(term) * (size(term) >= CONTEXT)
        return sum(map(shared, children(term)))

    return 3 * shared(side) >= size(side)
