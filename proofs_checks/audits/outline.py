"""What an audit declares: its items, each with a check."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeVar, Unpack

from lemmacheck.proofs_checks.audits.faults import caller
from lemmacheck.proofs_checks.audits.item import (
    Case,
    Check,
    Item,
    Options,
    Sizes,
    validate,
)
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.spelling import suggestion

F = TypeVar("F", bound=Check)
# A function that gives the cases, the cases themselves, or each argument's values for a product.
Cases = Callable[[], Iterable[Case]] | Sequence[Case] | Mapping[str, Iterable[Any]]

MAX_TRIALS = 100_000
_NAME = re.compile(r"[\w][\w.:+-]*")


class Outline:
    """The items of a `Paper`, and the methods that declare them. It runs nothing."""

    def __init__(self, name: str, *, title: str | None = None) -> None:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(f"a paper's name is one word such as 'my-paper', not {name!r}")
        self.name = name
        self.title = title
        self.source: str | None = None  # the name or file by which a worker loads it again
        self._items: dict[str, Item] = {}
        self.headlines: dict[str, dict[str, str]] = {}  # by the full id of each item of a finding

    @property
    def ids(self) -> list[str]:
        """Every item's full id, in the order of the report."""
        place = {id: index for index, id in enumerate(self._items)}

        def path(id: str) -> list[int]:
            parent = id.rpartition("/")[0]
            return [*(path(parent) if parent in place else []), place[id]]

        return sorted(place, key=path)

    def full_id(self, id: str) -> str:
        """An id with the paper's name in front."""
        return id if id.startswith(f"{self.name}/") else f"{self.name}/{id}"

    def __getitem__(self, id: str) -> Item:
        if self.full_id(id) not in self._items:
            short = [known.partition("/")[2] for known in self._items]
            raise InputError(f"{self.name} has no item {id!r}{suggestion(id, short)}")
        return self._items[self.full_id(id)]

    def include(self, *sections: "Outline") -> None:
        """Add the items of other `Paper`s of the same name, so that an audit can span files."""
        for section in sections:
            if section.name != self.name:
                raise InputError(f"{self.name} cannot include a section of {section.name}")
            for item in section._items.values():
                self._insert(item)
            self.headlines |= section.headlines

    def finding(self, text: str, lead: str, *others: str) -> None:
        """One cause in a sentence, with the item that shows it best and others that it explains.

        Reports print the sentence only while `lead` has the verdict that was expected of it.
        """
        if not isinstance(text, str):
            raise InputError(f"a finding is a sentence, not {text!r:.60}")
        headline = {"text": " ".join(text.split()), "lead": self[lead].id}
        for item in map(self.__getitem__, (lead, *others)):
            if item.id in self.headlines:
                raise InputError(f"{item.id} already belongs to a finding")
            self.headlines[item.id] = headline

    def claim(
        self,
        id: str,
        text: str,
        *,
        vars: Mapping[str, str] | None = None,
        assume: Sequence[str] = (),
        proof: Sequence[str] | None = None,
        example: Mapping[str, Any] | None = None,
        at_sizes: Sequence[Case] = (),
        trivial: Any = None,
        **options: Unpack[Options],
    ) -> None:
        """A claim in the plain syntax, proved or refuted as by `lemmacheck check`.

        Each line of a `proof` is a fact to reach on the way, or `use ID with x = term; ...`. An
        `example` gives values that meet the assumptions, where the search would find none.
        """
        settings: dict[str, Any] = {"vars": vars, "assume": _listed(assume)}
        if proof is not None or example is not None:
            settings |= {"proof": _listed(proof or ()), "example": example}
            if options.get("proved_by") or not all(isinstance(x, str) for x in settings["proof"]):
                raise InputError(f"{id}: a proof is a list of strings, and replaces proved_by")
        item = self._add(id, "claim", text, options, **settings)
        item.sizes = Sizes(at_sizes, trivial) if at_sizes else None

    def symbolic(
        self,
        id: str,
        *,
        vars: Mapping[str, str] | None = None,
        assume: Sequence[str] = (),
        where_defined: bool = False,
        sizes: str | None = None,
        **options: Unpack[Options],
    ) -> Callable[[F], F]:
        """Comparisons of SymPy expressions or matrices, for all values of their symbols.

        With `where_defined` they are claimed only where no denominator vanishes. `sizes` says that
        only those sizes of a general statement are covered, which makes it at best `tested`.
        """
        domain = {"vars": vars, "assume": _listed(assume), "where_defined": where_defined}
        return self._decorator(id, "symbolic", options, sizes=sizes, **domain)

    def exhaustive(
        self,
        id: str,
        *,
        cases: Cases,
        coverage: str,
        complete: bool = False,
        **options: Unpack[Options],
    ) -> Callable[[F], F]:
        """Every one of `cases`, smallest first. `complete` declares them the whole domain."""
        settings = {"cases": _repeatable(cases), "coverage": coverage, "complete": complete}
        return self._decorator(id, "exhaustive", options, **settings)

    def search(
        self, id: str, *, cases: Cases, coverage: str, **options: Unpack[Options]
    ) -> Callable[[F], F]:
        """Some one of `cases` should match. If none does the item is `failed`, not `refuted`."""
        return self._decorator(id, "search", options, cases=_repeatable(cases), coverage=coverage)

    def probability(
        self,
        id: str,
        *,
        delta: Fraction | float | str,
        coverage: str,
        trials: int = 200,
        error_rate: Fraction | float | str = 1e-6,
        **options: Unpack[Options],
    ) -> Callable[[F], F]:
        """A statement that holds with probability 1 - delta. The function is one trial, on `rng`.

        A true statement is `failed` with a chance of at most `error_rate`.
        """
        rates = {
            "delta": rational(delta, "delta"),
            "error_rate": rational(error_rate, "error_rate"),
        }
        for name, rate in rates.items():
            if not 0 < rate < 1:
                raise InputError(f"{name} must lie between 0 and 1, and is {rate}")
        settings = {"coverage": coverage, "trials": _count(trials), **rates}
        return self._decorator(id, "probability", options, **settings)

    def measurement(
        self, id: str, *, coverage: str, **options: Unpack[Options]
    ) -> Callable[[F], F]:
        """Measured values against their tolerances: `tested` or `failed`."""
        return self._decorator(id, "measurement", options, coverage=coverage)

    def certificate(self, id: str, *, method: str, **options: Unpack[Options]) -> Callable[[F], F]:
        """A statement with no variables, which one exact computation proves or refutes."""
        return self._decorator(id, "certificate", options, method=method)

    def unchecked(
        self, id: str, statement: str, *, reason: str, **options: Unpack[Options]
    ) -> None:
        """A step that no program can check, and why."""
        self._add(id, "unchecked", statement, options, reason=reason)

    def follows(self, id: str, statement: str, **options: Unpack[Options]) -> None:
        """A statement with no check of its own, whose whole argument is in `proved_by`."""
        if not options.get("proved_by"):
            raise InputError(f"{id}: say in proved_by which items it follows from")
        self._add(id, "follows", statement, options)

    def parts(self, id: str, **options: Unpack[Options]) -> None:
        """A statement that says no more than its items `ID/part-*` do."""
        self._add(id, "parts", "Each of its parts holds.", options)

    def at_sizes(self, id: str, sizes: Sequence[Case], *, trivial: Any = None) -> Callable[[F], F]:
        """Ask, at each of `sizes`, whether an item applies and whether its bound says anything.

        The function returns `(hypotheses, bound)`: comparisons, and a number to hold against
        `trivial`, the bound that is true for free. Either may be None.
        """

        def attach(function: F) -> F:
            self[id].sizes = Sizes(sizes, trivial, function)
            return function

        return attach

    # Last, because its name hides the built-in decorator in the rest of the class.
    def property(
        self,
        id: str,
        *,
        given: Any,
        examples: Sequence[Case] = (),
        trials: int = 100,
        **options: Unpack[Options],
    ) -> Callable[[F], F]:
        """A Hypothesis property, tried on `examples` first.

        `given` maps each argument to a strategy, or is one strategy that draws them all as a dict.
        """
        settings = {"given": given, "examples": list(examples), "trials": _count(trials)}
        return self._decorator(id, "property", options, **settings)

    def _decorator(self, id: str, kind: str, options: Options, **settings: Any) -> Callable[[F], F]:
        def declare(function: F) -> F:
            statement = " ".join(
                (inspect.getdoc(getattr(function, "func", function)) or "").split()
            )
            if not statement:
                raise InputError(f"{id}: the function needs a docstring, which is its statement")
            self._add(id, kind, statement, options, **settings).function = function
            return function

        return declare

    def _add(self, id: str, kind: str, statement: str, options: Options, **settings: Any) -> Item:
        if not (isinstance(id, str) and all(map(_NAME.fullmatch, id.split("/")))):
            raise InputError(f"an id looks like 'lemma-3' or 'lemma-3/step-tail', not {id!r}")
        if not isinstance(statement, str):
            raise InputError(f"{id}: the statement must be a string")
        validate(options)
        item = Item(self.full_id(id), kind, statement, caller(), options, settings)
        self._insert(item)
        return item

    def _insert(self, item: Item) -> None:
        if self._items.get(item.id, item) is not item:
            raise InputError(f"{item.id} is already declared at {self._items[item.id].location}")
        self._items[item.id] = item


def _listed(assume: Sequence[str]) -> list[str]:
    return [assume] if isinstance(assume, str) else list(assume)


def _count(trials: int) -> int:
    if not (isinstance(trials, int) and 0 < trials <= MAX_TRIALS):
        raise InputError(f"trials must be a whole number from 1 to {MAX_TRIALS:,}, not {trials!r}")
    return trials


def _repeatable(cases: Cases) -> Callable[[], Iterable[Case]]:
    """The cases as a function, so that an item can be run more than once."""
    if callable(cases):
        return cases
    if isinstance(cases, Mapping):
        columns = {name: tuple(values) for name, values in cases.items()}
        return lambda: (dict(zip(columns, row, strict=True)) for row in product(*columns.values()))
    listed = list(cases)
    return lambda: listed
