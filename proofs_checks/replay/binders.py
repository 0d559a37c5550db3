"""The rules about sums, products and integrals."""

from lemmacheck.proofs_checks.replay.calculus import derivative, is_continuous, limit
from lemmacheck.proofs_checks.replay.enclosures import ROUGH, closed_binder
from lemmacheck.proofs_checks.replay.errors import require
from lemmacheck.proofs_checks.replay.formulas import Formula
from lemmacheck.proofs_checks.replay.reader import Goal, Reader
from lemmacheck.proofs_checks.replay.rules import Step, reread
from lemmacheck.proofs_checks.replay.terms import BINDERS, INFINITY, ZERO, Atom, Term, of, variable


def binders_in(term: Term) -> list[Atom]:
    return [atom for atom in term.inner_atoms if atom.head in BINDERS]


def _chosen(goal: Goal, step: Step) -> Atom:
    return binders_in(goal.term)[step["which"]]


def cut(goal: Goal, step: Step) -> list[Goal]:
    """Cuts a range in two. The second part of a sum or a product starts after `at`."""
    reader = Reader(goal.context)
    atom, middle = _chosen(goal, step), reader.read(step["at"])
    body, low, high = atom.args
    after = middle if atom.head == "integral" else middle + 1
    if low != -INFINITY:
        reader.need(after - low, ">=")
    if high != INFINITY:
        reader.need(high - middle, ">=")
    first = reader.binder(atom.head, body, atom.name, low, middle)
    second = reader.binder(atom.head, body, atom.name, after, high)
    whole = first * second if atom.head == "prod" else first + second
    return reader.goals + reread(goal, reader.context, {atom: whole})


def reindex(goal: Goal, step: Step) -> list[Goal]:
    """Puts `scale * k + shift` for the index k. A sum or a product has a scale of 1 or -1."""
    reader = Reader(goal.context)
    atom, scale, shift = _chosen(goal, step), reader.read(step["scale"]), reader.read(step["shift"])
    body, *ends = atom.args
    side = 1 if reader.context.shows(scale, ">") else -1
    reader.need(scale * side, ">")
    if atom.head != "integral":
        require(scale.value == side and reader.context.is_integer(shift), "no such change of index")
        require(side == 1 or not any(end.infinite for end in ends), "a series is not reversed")
    low, high = [end * side if end.infinite else (end - shift) / scale for end in ends][::side]
    name = reader.context.fresh(atom.head != "integral")
    inner = Reader(reader.context.inside(atom.head, name, low, high))
    moved = inner.at(atom.name, scale * variable(name) + shift, body)
    whole = reader.binder(atom.head, moved, name, low, high) * (scale * side)
    return inner.goals + reader.goals + reread(goal, reader.context, {atom: whole})


def logs_of_product(goal: Goal, step: Step) -> list[Goal]:
    """A finite product of positive factors is exp of the sum of their logs."""
    reader, atom = Reader(goal.context), _chosen(goal, step)
    body, low, high = atom.args
    require(atom.head == "prod" and low != -INFINITY and high != INFINITY, "not a finite product")
    inner, name = opened(reader, atom)
    logs = inner.apply("log", inner.at(atom.name, variable(name), body))
    whole = reader.apply("exp", reader.binder("sum", logs, name, low, high))
    return inner.goals + reader.goals + reread(goal, reader.context, {atom: whole})


def opened(reader: Reader, atom: Atom) -> tuple[Reader, str]:
    name = reader.context.fresh(atom.head != "integral")
    return Reader(reader.context.inside(atom.head, name, *atom.args[1:])), name


def gather(inner: Reader, name: str, like: Atom, term: Term) -> tuple[Term, Term]:
    """A polynomial as one binder over `like`'s range, whose body is returned, and a rest."""
    require(like.head != "prod" and term.den.is_one(), "these cannot be gathered")
    body, rest = ZERO, term
    for atom in term.atoms:
        if (
            atom.head == like.head
            and atom.args[1:] == like.args[1:]
            and (line := rest.linear_in(atom))
        ):
            body += line[0] * inner.at(atom.name, variable(name), atom.args[0])
            rest = line[1]
    return body, rest


def _telescope(
    reader: Reader, inner: Reader, name: str, like: Atom, step: Step
) -> tuple[Term, Term]:
    """The differences or the derivative of `primitive`, and what they add up to over the range."""
    low, high = like.args[1:]
    k, index, primitive = variable(name), step["index"], step["primitive"]
    here = inner.at(index, k, primitive)
    if like.head == "sum":
        change = inner.at(index, k + 1, primitive) - here
        if low != -INFINITY and high != INFINITY:
            reader.need(high - low + 1, ">=")
        high = high if high == INFINITY else high + 1
    else:
        require(is_continuous(here, name), "the antiderivative may jump")
        change = derivative(inner, here, name)
        if low != -INFINITY and high != INFINITY:
            reader.need(high - low, ">" if any(step.get("limits", [])) else ">=")
    values = []
    for end, side, near in zip((low, high), (1, -1), step.get("limits", [0, 0]), strict=True):
        if end.infinite or (near and like.head == "integral"):
            values.append(limit(reader, here, name, end, side, integer=like.head == "sum"))
        else:
            values.append(_value(reader, like, end, (index, primitive), (name, here)))
    require(not any(value.infinite for value in values), "it diverges")
    return change, values[1] - values[0]


def _value(
    reader: Reader, like: Atom, end: Term, typed: tuple[str, Formula], read: tuple[str, Term]
) -> Term:
    """An integral's end needs the continuous normal form; a sum's end lies outside its range."""
    index, source = read if like.head == "integral" else typed
    return reader.at(index, end, source)


def termwise(goal: Goal, step: Step) -> list[Goal]:
    """Compares the sums, or integrals, over one range with something that telescopes."""
    require(goal.relation != "!=", "this rule proves an inequality or an equation")
    reader, like = Reader(goal.context), _chosen(goal, step)
    inner, name = opened(reader, like)
    body, rest = gather(inner, name, like, goal.term)
    change, total = _telescope(reader, inner, name, like, step)
    each = inner.goal(body - change, "==" if goal.relation == "==" else ">=")
    return each + reader.goal(rest + total, goal.relation)


def proper(goal: Goal, step: Step) -> list[Goal]:
    """An integral converges if its integrand is continuous on the closed, finite range."""
    atom = goal.term.atoms[0]
    body, low, high = atom.args
    require(
        atom.head == "integral" and low != -INFINITY and high != INFINITY, "not a finite integral"
    )
    require(is_continuous(body, atom.name), "the integrand may jump")
    name = goal.context.fresh(integer=False)
    inner = Reader(goal.context.inside("integral", name, low, high, strict=False))
    inner.at(atom.name, variable(name), body)
    return inner.goals


def enclosed(goal: Goal, step: Step) -> list[Goal]:
    """A sum or an integral with no variable converges if ball arithmetic encloses it."""
    atom = goal.term.atoms[0]
    require(not atom.free and closed_binder(atom, ROUGH).is_finite(), "it was not enclosed")
    return []


def dominated(goal: Goal, step: Step) -> list[Goal]:
    """Converges if the body equals, or in size is at most, what telescopes plus what converges."""
    reader, like = Reader(goal.context), goal.term.atoms[0]
    known = reader.read(step["plus"])
    inner, name = opened(reader, like)
    body, _ = gather(inner, name, like, of(like))
    major = gather(inner, name, like, known.numerator)[0] / known.denominator
    major += _telescope(reader, inner, name, like, step)[0]
    if step.get("equal"):
        return reader.goals + inner.goal(major - body, "==")
    return (
        reader.goals + inner.goal(major - body, ">=") + [Goal.of(inner.context, major + body, ">=")]
    )
