"""The sums, or the integrals, of a goal, gathered by range."""

from dataclasses import dataclass

from lemmacheck.proofs_checks.kernel import Atom, Normaliser, Term, binders_in, gather, opened
from lemmacheck.proofs_checks.provers.moves import Move, Task, step


@dataclass
class Gathered:
    """A goal's binders over one range, as a single body in the index `name`."""

    which: int
    atom: Atom
    inner: Normaliser
    name: str
    body: Term

    def termwise(self, primitive: Term, cost: int = 0, **options: object) -> Move:
        arguments = {"which": self.which, "index": self.name, "primitive": primitive}
        return Move(step("termwise", **arguments, **options), cost)


def gathered(task: Task, head: str) -> list[Gathered]:
    found, seen, term = [], set(), task.goal.term
    for which, atom in enumerate(binders_in(term)):
        if atom.head == head and term.linear_in(atom) and atom.args[1:] not in seen:
            seen.add(atom.args[1:])
            inner, name = opened(task.scratch(), atom)
            found.append(Gathered(which, atom, inner, name, gather(inner, name, atom, term)[0]))
    return found


def known_binders(task: Task) -> list[Atom]:
    return [atom for fact in task.samples.facts for atom in binders_in(fact.term)]
