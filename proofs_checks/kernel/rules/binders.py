"""The rules about sums, products and integrals."""

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.normal_forms.calculus import derivative, is_continuous, limit
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import CONVERGES, Goal, Normaliser
from lemmacheck.proofs_checks.kernel.rules.logic import Step, item, reread
from lemmacheck.proofs_checks.kernel.signs.enclosures import ROUGH, closed_binder
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    BINDERS,
    INFINITY,
    OPAQUE,
    ZERO,
    Atom,
    Term,
    of,
    variable,
)


def binders_in(term: Term) -> list[Atom]:
    return [atom for atom in term.inner_atoms if atom.head in BINDERS]


def _chosen(goal: Goal, step: Step) -> Atom:
    return item(binders_in(goal.term), step["which"])


def _part(
    normaliser: Normaliser, goal: Goal, head: str, body: Term, index: str, *ends: Term
) -> Term:
    """A binder that is a part of one in the goal, or the same with another index.

    In a goal about a sign the whole is defined. So a part of a series or an integral converges,
    and so does what is left of it when a factor other than 0 is moved outside.
    """
    asked = len(normaliser.goals)
    part = normaliser.binder(head, body, index, *ends)
    if goal.relation != CONVERGES and head != "prod" and len(normaliser.goals) > asked:
        last = normaliser.goals[-1]
        if last.relation == CONVERGES and last.term.atom in part.atoms:
            factor = part / last.term
            if last.term.atom not in factor.inner_atoms and normaliser.context.shows(factor, "!="):
                normaliser.goals.pop()
    return part


def cut(goal: Goal, step: Step) -> list[Goal]:
    """Cuts a range in two. The second part of a sum or a product starts after `at`.

    Sound because the cut is shown to lie within the range, and sums, products and integrals are
    additive over adjacent ranges.
    """
    normaliser = Normaliser(goal.context)
    atom, middle = _chosen(goal, step), normaliser.read(step["at"])
    body, low, high = atom.args
    after = middle if atom.head == "integral" else middle + 1
    if low != -INFINITY:
        normaliser.need(after - low, ">=")
    if high != INFINITY:
        normaliser.need(high - middle, ">=")
    first = _part(normaliser, goal, atom.head, body, atom.name, low, middle)
    second = _part(normaliser, goal, atom.head, body, atom.name, after, high)
    whole = first * second if atom.head == "prod" else first + second
    return normaliser.goals + reread(goal, normaliser.context, {atom: whole})


def reindex(goal: Goal, step: Step) -> list[Goal]:
    """Puts `scale * k + shift` for the index k. A sum or a product has a scale of 1 or -1.

    Sound because the change is one to one between the ranges, and an integral is multiplied by its
    constant slope. An infinite series keeps its order.
    """
    normaliser = Normaliser(goal.context)
    atom, scale, shift = (
        _chosen(goal, step),
        normaliser.read(step["scale"]),
        normaliser.read(step["shift"]),
    )
    body, *ends = atom.args
    side = 1 if normaliser.context.shows(scale, ">") else -1
    normaliser.need(scale * side, ">")
    if atom.head != "integral":
        require(
            scale.value == side and normaliser.context.is_integer(shift), "no such change of index"
        )
        require(side == 1 or not any(end.infinite for end in ends), "a series is not reversed")
    low, high = [end * side if end.infinite else (end - shift) / scale for end in ends][::side]
    name = normaliser.context.fresh(atom.head != "integral")
    inner = Normaliser(normaliser.context.inside(atom.head, name, low, high))
    moved = inner.at(atom.name, scale * variable(name) + shift, body)
    whole = _part(normaliser, goal, atom.head, moved, name, low, high) * (scale * side)
    return inner.goals + normaliser.goals + reread(goal, normaliser.context, {atom: whole})


def logs_of_product(goal: Goal, step: Step) -> list[Goal]:
    """A finite product of positive factors is exp of the sum of their logs.

    Sound because taking the log asks for each factor to be positive, and log turns a finite product
    into a sum.
    """
    normaliser, atom = Normaliser(goal.context), _chosen(goal, step)
    body, low, high = atom.args
    require(atom.head == "prod" and low != -INFINITY and high != INFINITY, "not a finite product")
    inner, name = opened(normaliser, atom)
    logs = inner.apply("log", inner.at(atom.name, variable(name), body))
    whole = normaliser.apply("exp", normaliser.binder("sum", logs, name, low, high))
    return inner.goals + normaliser.goals + reread(goal, normaliser.context, {atom: whole})


def opened(normaliser: Normaliser, atom: Atom) -> tuple[Normaliser, str]:
    """A normaliser for the points of a binder's range, and the fresh name of the index there."""
    name = normaliser.context.fresh(atom.head != "integral")
    _, low, high = atom.args
    return Normaliser(normaliser.context.inside(atom.head, name, low, high)), name


def gather(inner: Normaliser, name: str, like: Atom, term: Term) -> tuple[Term, Term]:
    """A polynomial as one binder over `like`'s range, whose body is returned, and a rest."""
    require(like.head != "prod" and term.den.is_one(), "these cannot be gathered")
    body, rest = ZERO, term
    for atom in term.atoms:
        alike = atom.head == like.head and atom.args[1:] == like.args[1:]
        if alike and (line := rest.linear_in(atom)):
            body += line[0] * inner.at(atom.name, variable(name), atom.args[0])
            rest = line[1]
    return body, rest


def _telescope(
    normaliser: Normaliser, inner: Normaliser, name: str, like: Atom, step: Step
) -> tuple[Term, Term]:
    """The differences or the derivative of `primitive`, and what they add up to over the range."""
    require(step["index"] == name, f"the primitive must be written in the index {name}")
    telescope = _differences if like.head == "sum" else _derivative
    change, first, last = telescope(normaliser, inner, name, like, step)
    require(not (first.infinite or last.infinite), "it diverges")
    return change, last - first


def _differences(
    normaliser: Normaliser, inner: Normaliser, k: str, like: Atom, step: Step
) -> tuple[Term, Term, Term]:
    """F(k + 1) - F(k), F(low) and F(high + 1).

    The normal form of F holds only on the range, so each finite end is read from the formula.
    """
    low, high = like.args[1:]
    here = inner.read(step["primitive"])
    change = inner.at(k, variable(k) + 1, step["primitive"]) - here
    if not (low.infinite or high.infinite):
        normaliser.need(high - low + 1, ">=")
    first, last = (
        limit(normaliser, here, k, end, side, integer=True)
        if end.infinite
        else normaliser.at(k, end + past, step["primitive"])
        for end, side, past in ((low, 1, 0), (high, -1, 1))
    )
    return change, first, last


def _derivative(
    normaliser: Normaliser, inner: Normaliser, t: str, like: Atom, step: Step
) -> tuple[Term, Term, Term]:
    """F'(t), and F or its limit at each end.

    It is the normal form of F that is shown to be continuous, so the ends are read from that.
    """
    low, high = like.args[1:]
    here, limits = inner.read(step["primitive"]), step.get("limits", [False, False])
    require(is_continuous(here, t), "the antiderivative may jump")
    change = derivative(inner, here, t)
    if not (low.infinite or high.infinite):
        normaliser.need(high - low, ">" if any(limits) else ">=")
    first, last = (
        limit(normaliser, here, t, end, side)
        if near or end.infinite
        else normaliser.at(t, end, here)
        for end, side, near in zip((low, high), (1, -1), limits, strict=True)
    )
    return change, first, last


def termwise(goal: Goal, step: Step) -> list[Goal]:
    """Compares the sums, or integrals, over one range with something that telescopes.

    Sound because sums and integrals keep order, and the differences or the derivative of a
    primitive add up to its change between the ends. With `strict` each term is strictly above, and
    so is the whole, since the range is shown not to be empty.
    """
    require(goal.relation != "!=", "this rule proves an inequality or an equation")
    normaliser, like = Normaliser(goal.context), _chosen(goal, step)
    inner, name = opened(normaliser, like)
    body, rest = gather(inner, name, like, goal.term)
    change, total = _telescope(normaliser, inner, name, like, step)
    each, left = "==" if goal.relation == "==" else ">=", goal.relation
    if goal.relation == ">" and step.get("strict"):
        each, left = ">", ">="
        _, low, high = like.args
        require(low != INFINITY and high != -INFINITY, "the range is empty")
        if not (low.infinite or high.infinite):
            normaliser.need(high - low, ">" if like.head == "integral" else ">=")
    return inner.goal(body - change, each) + normaliser.goal(rest + total, left)


def proper(goal: Goal, step: Step) -> list[Goal]:
    """An integral converges if its integrand is continuous on the closed, finite range.

    Sound because a continuous function on a closed, bounded interval has an integral, and the goals
    left say that it is defined there.
    """
    atom = goal.term.atoms[0]
    body, low, high = atom.args
    require(atom.head == "integral", "not an integral")
    require(not (low.infinite or high.infinite), "the range is infinite")
    require(is_continuous(body, atom.name), "the integrand may jump")
    name = goal.context.fresh(integer=False)
    inner = Normaliser(goal.context.inside("integral", name, low, high, strict=False))
    inner.at(atom.name, variable(name), body)
    return inner.goals


def enclosed(goal: Goal, step: Step) -> list[Goal]:
    """A sum or an integral with no variable converges if ball arithmetic encloses it.

    Sound because an enclosure bounds every piece of the range, the tails included, and is finite
    only if they all are.
    """
    atom = goal.term.atoms[0]
    require(not atom.free and closed_binder(atom, ROUGH).is_finite(), "it was not enclosed")
    return []


def dominated(goal: Goal, step: Step) -> list[Goal]:
    """Converges if the body equals, or in size is at most, what telescopes plus what converges.

    Sound because of the comparison test. An opaque function may be too wild to have an integral at
    all, and so is refused.
    """
    normaliser, like = Normaliser(goal.context), goal.term.atoms[0]
    require(like.head != "integral" or not _has_opaque(like), "the integrand is opaque")
    known = normaliser.read(step["plus"])
    inner, name = opened(normaliser, like)
    body, _ = gather(inner, name, like, of(like))
    major = gather(inner, name, like, known.numerator)[0] / known.denominator
    major += _telescope(normaliser, inner, name, like, step)[0]
    if step.get("equal"):
        return normaliser.goals + inner.goal(major - body, "==")
    below = Goal.of(inner.context, major + body, ">=")
    return [*normaliser.goals, *inner.goal(major - body, ">="), below]


def _has_opaque(atom: Atom) -> bool:
    return atom.head == OPAQUE or any(_has_opaque(a) for arg in atom.args for a in arg.atoms)
