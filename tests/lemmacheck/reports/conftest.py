"""Reports written out by hand, so that these tests do not depend on any prover."""

import dataclasses

import pytest

from lemmacheck import Report, Result

HOSTILE = "\x1b[2J\u202e[red]</p><script>alert(1)</script><img src=x onerror=alert(1)> [a](b) `$\"'"


@pytest.fixture
def claims():
    return Report(
        [
            Result(
                id="log",
                statement="log(1 + x) <= x",
                verdict="proved",
                vars={"x": "real"},
                undeclared=["x"],
                assume=["x > -1"],
                method="monotonicity",
                proof=["Let f be the gap.", "f' has the sign of x."],
                trusts=[],
                certificate={},
            ),
            Result(
                id="taylor",
                statement="exp(x) <= 1 + x + x^2",
                verdict="refuted",
                location="paper.tex:12",
                vars={"x": "real"},
                witness={"x": "2"},
                values={"left": "7.389", "right": "7"},
                holds_on=[{"text": "x in (-oo, 1.7932]"}],
                inferred=True,
                annotation="% lemmacheck var x: real\n% lemmacheck assume x > 0",
            ),
            Result(id="norm", statement="\\|x\\| \\ge 0", verdict="skipped", reason="a norm"),
        ],
        source="paper.tex",
        displays={"checked": 2, "total": 3},
    )


def item(name, verdict, **fields):
    fields = {"kind": "exhaustive", "statement": f"What {name} says.", **fields}
    if verdict == "refuted":
        fields = {"witness": {"n": "3"}, "expect": "refuted", **fields}
    return Result(id=f"toy/{name}", verdict=verdict, paper="A toy paper", **fields)


@pytest.fixture
def audit():
    rests = {"kind": "rests-on-refuted", "ids": ["toy/lemma-2"], "text": "rests on lemma-2"}
    size = {"at": {"n": "128"}, "met": False, "informative": None, "text": "K is too small"}
    return Report(
        [
            item(
                "lemma-1", "proved", title="Counting", latex=r"\sum_{k=1}^n \mathbb{E}[X_k] \le n"
            ),
            *(item(f"lemma-1/step-{i}", "proved") for i in range(12)),
            item("lemma-1/step-sign", "refuted", weight=1),
            item("lemma-2", "refuted", weight=3, printed="n + 1", correction="Write n + 2."),
            item("lemma-2/corrected", "tested", coverage="n up to 40", assume=["n > 3"]),
            item(
                "theorem-1",
                "tested",
                uses=["toy/lemma-1/step-0", "toy/lemma-2"],
                standing=[rests],
                tightness={"ratio": 0.997, "at": {"n": "9"}},
                sizes=[size],
                plot={"smaller": "left", "points": [[0.1, 0.5], [0.2, 0.3], [1e-6, 1e-3]]},
            ),
            item("theorem-1/step-class", "skipped", reason="the class is not given"),
            item("example-1", "failed", expect="failed"),
        ]
    )


@pytest.fixture(params=[None, "property"], ids=["claim", "audit"])
def hostile(request):
    """A result with markup and control codes in every place where text can stand."""
    fields = {f.name: HOSTILE for f in dataclasses.fields(Result) if f.type in (str, str | None)}
    pair = {HOSTILE: HOSTILE}
    result = Result(
        **fields | {"kind": request.param, "latex": rf"\text{{{HOSTILE}}}"},
        verdict="refuted",
        vars=pair,
        witness=pair,
        values=pair,
        assume=[HOSTILE],
        proof=[HOSTILE, HOSTILE],
        best={"text": HOSTILE},
        standing=[{"kind": HOSTILE, "ids": [], "text": HOSTILE}],
        sizes=[{"at": pair, "met": False, "informative": None, "text": HOSTILE}],
    )
    return Report([result], source=HOSTILE)
