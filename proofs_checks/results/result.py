"""What a check returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["proved", "refuted", "undefined", "failed", "tested", "skipped"]


@dataclass(kw_only=True)
class Result:
    """A verdict and its evidence. Each field is a key of the JSON report, and holds JSON data."""

    id: str
    statement: str
    verdict: Verdict
    seconds: float = 0.0
    expect: Verdict | None = None
    note: str | None = None

    # A typed claim as it was read. `vars` is None for any other check.
    vars: dict[str, str] | None = None
    assume: list[str] = field(default_factory=list)
    undeclared: list[str] = field(default_factory=list)
    location: str | None = None  # file:line
    inferred: bool = False  # the hypotheses come from a document's prose
    annotation: str | None = None  # the comments that would state those hypotheses
    vacuous: bool = False  # the assumptions were shown to have no solution
    cached: bool = False  # taken from the cache of an earlier run

    # proved
    method: str | None = None
    proof: list[str] = field(default_factory=list)
    trusts: list[str] | None = None
    certificate: dict[str, Any] | None = None
    point: dict[str, Any] | None = None  # meets the assumptions, so the claim says something

    # refuted, undefined, failed
    witness: dict[str, Any] | None = None
    values: dict[str, str] | None = None  # "left" and "right" at the witness
    link: str | None = None  # the link of a chain that fails
    part: str | None = None  # the part that has no value
    worst: dict[str, Any] | None = None  # "witness" and "values" of the worst violation found
    holds_on: list[dict[str, Any]] = field(default_factory=list)  # proved ranges
    best: dict[str, Any] | None = None  # the sharpest value of a named constant

    # tested, failed, skipped
    coverage: str | None = None
    reason: str | None = None
    tolerance: str | None = None  # or the error rate of a statistical test

    # A display of a document has links, and each link is a result too.
    links: list["Result"] = field(default_factory=list)
    role: Literal["claim", "definition", "hypothesis", "goal"] | None = None
    # The facts that its proof used: "location", "statement", "kind", and whether it is "proved".
    given: list[dict[str, Any]] = field(default_factory=list)
    provided: list[str] = field(default_factory=list)  # supposed where the text is silent
    suspect: dict[str, Any] | None = None  # of a probable slip: "reason", and perhaps "repair"
    accepted: bool = False  # an alarm that the notation file has dismissed
    rests_on: list[str] = field(default_factory=list)  # the locations of alarms behind its facts
    within: str | None = None  # the statement in which, or in whose proof, it stands
    cause: str | None = None  # of no verdict: unread, cited, facts, time, contradiction or error

    # An item of an audit.
    paper: str | None = None  # the paper's title
    kind: str | None = None  # the method of `Paper` that declared it
    title: str | None = None
    latex: str | None = None
    printed: str | None = None  # what the paper prints
    correction: str | None = None
    origin: Literal["paper", "transcription"] | None = None
    headline: dict[str, str] | None = None  # its cause in a sentence: "text", and the "lead" item
    ours: bool = False  # a result of the audit's author, not of the paper
    weight: int | None = None  # of a finding: 1 minor, 2 normal, 3 major
    error: bool = False  # the check raised or ran out of time, which always counts as wrong
    cites: list[str] = field(default_factory=list)  # outside results, taken as they stand
    uses: list[str] = field(default_factory=list)
    standing: list[dict[str, Any]] = field(default_factory=list)  # "kind", "ids", "text"
    tightness: dict[str, Any] | None = None  # the largest "ratio", "at" what, and its "values"
    sizes: list[dict[str, Any]] = field(default_factory=list)  # "at", "met", "informative", "text"
    plot: dict[str, Any] | None = None  # "points" as [truth, bound], and the "smaller" side

    # A reproduced figure.
    findings: list[dict[str, Any]] = field(default_factory=list)  # "text", "held", "measured"
    files: list[str] = field(default_factory=list)

    def to_sympy(self) -> Any:
        """A typed claim's statement as a SymPy relation, or the `And` of a chain's links."""
        from lemmacheck.proofs_checks.results.notebook import statement_sympy

        return statement_sympy(self)

    def __str__(self) -> str:
        from lemmacheck.proofs_checks.results.wording import result_text

        return result_text(self)

    def _repr_markdown_(self) -> str:
        from lemmacheck.proofs_checks.results.notebook import result_markdown

        return result_markdown(self)
