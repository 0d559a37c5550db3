"""One statement or step of a paper, with the check that was declared for it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, get_args

from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

Case = Mapping[str, Any]
Check = Callable[..., Any]
Model = Any  # the model under audit: a checkpoint's path, a `Checkpoint` in memory, or None
Origin = Literal["paper", "transcription"]

CLAIM_SECONDS, CHECK_SECONDS = 10.0, 600.0
NORMAL_WEIGHT = 2
# In `trusts` of whatever is proved by running an audit's own functions.
AUDIT_CODE = "the audit's code"


class Options(TypedDict, total=False):
    """The options that every kind of item takes."""

    title: str
    expect: Verdict
    origin: Origin
    uses: Sequence[str]
    proved_by: Sequence[str]
    cites: Sequence[str]
    printed: str
    correction: str
    note: str
    latex: str
    remark: str
    ours: bool
    weight: int
    needs: str
    model: Callable[[Model], Any]
    cost: float
    timeout: float


@dataclass(frozen=True)
class Sizes:
    """Sizes at which to ask whether the hypotheses are met and the bound is below `trivial`."""

    cases: Sequence[Case]
    trivial: Any = None
    function: Check | None = None  # a typed claim needs none


@dataclass
class Item:
    """`settings` holds the arguments that only this kind of item takes."""

    id: str
    kind: str
    statement: str
    location: str
    options: Options
    settings: dict[str, Any] = field(default_factory=dict)
    function: Check | None = None
    sizes: Sizes | None = None

    @property
    def timeout(self) -> float:
        """An outline's search is bounded by work, so that a busy machine changes no verdict."""
        is_timed = self.kind == "claim" and "proof" not in self.settings
        return self.options.get("timeout", CLAIM_SECONDS if is_timed else CHECK_SECONDS)

    def result(self, verdict: Verdict, **evidence: Any) -> Result:
        return Result(id=self.id, statement=self.statement, verdict=verdict, **evidence)

    def bound(self, **offered: Any) -> Check:
        """The check's function, with those of the `offered` arguments that it names."""
        function = self.function
        assert function is not None
        names = inspect.signature(function).parameters
        taken = {name: value for name, value in offered.items() if name in names}
        return (lambda **case: function(**case, **taken)) if taken else function


def validate(options: Options) -> None:
    """Refuse a misspelt option or an impossible value when the item is declared."""
    given: dict[str, Any] = dict(options)
    known = list(Options.__annotations__)
    for name in given.keys() - known:
        raise InputError(f"unknown option {name!r}{suggestion(name, known)}")
    choices = {"expect": get_args(Verdict), "origin": get_args(Origin), "weight": (1, 2, 3)}
    for name, allowed in choices.items():
        if name in given and given[name] not in allowed:
            listed = ", ".join(map(repr, allowed))
            raise InputError(f"{name} must be one of {listed}, not {given[name]!r}")
    for name in ("uses", "proved_by", "cites"):
        value = given.get(name, [])
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise InputError(f"{name} must be a list of strings, not {value!r:.60}")
    for name in ("title", "printed", "correction", "note", "latex", "remark", "needs"):
        if not isinstance(given.get(name, ""), str):
            raise InputError(f"{name} must be a string, not {given[name]!r:.60}")
    for name in ("cost", "timeout"):
        value = given.get(name, 1)
        if not isinstance(value, int | float) or not 0 < value < float("inf"):
            raise InputError(f"{name} must be a positive number of seconds, not {value!r:.60}")
