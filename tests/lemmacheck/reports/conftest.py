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
    if verdict == "proved":
        fields = {"certificate": {}, **fields}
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


PAPER = r"""\documentclass{article}\title{On squares}
\newtheorem{lemma}{Lemma}\newtheorem{theorem}[lemma]{Theorem}\begin{document}
\section{Squares}
\begin{lemma}[Squares]\label{squares}
Let $n \ge 1$ and $a^2 + b^2 \le c$.\end{lemma}
\begin{proof}FILLER
\begin{align}
(a+b)^2 &= a^2 + 2ab + b^2 \\
&\le 2a^2 + 2b^2 \\
&\le \frac{c}{4}.
\end{align}
\end{proof}
\section{The <b>main</b> result}
\begin{theorem}\label{main} It converges.\end{theorem}
\begin{proof}By Lemma~\ref{squares}, FILLER
\[ d := a + b \]
and so
\[ d^2 \le c \]
\[ \mine{d} \le 1 \]
\end{proof}
FILLER
\[ x^2 \ge x \]
\input{gone}
\end{document}
""".replace("FILLER", "Words. " * 900)


def link(line, latex, statement, within, verdict="skipped", **fields):
    fields = {"role": "claim", "vars": dict.fromkeys("abcdx", "real"), "inferred": True, **fields}
    place = {"id": f"line-{line}", "location": f"paper.tex:{line}", "within": within}
    return Result(latex=latex, statement=statement, verdict=verdict, **place, **fields)


@pytest.fixture
def document(tmp_path, monkeypatch):
    """The report of PAPER, which lies in the current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.tex").write_text(PAPER)
    given = [
        {"location": "paper.tex:5", "statement": "a^2 + b^2 <= c", "kind": "hypothesis"},
        {"location": "paper.tex:8", "statement": "(a + b)^2 == a^2 + 2*a*b + b^2", "proved": True},
    ]
    suspect = {"reason": "It follows with `4*c`.", "score": 0.8, "repair": "2*a^2 + 2*b^2 <= 4*c"}
    suspect["evidence"] = {"given": given[:1], "method": "combination", "proof": ["Add them."]}
    proved = {"verdict": "proved", "method": "algebra", "proof": ["Expand the square."]}
    refuted = {"verdict": "refuted", "witness": {"x": "1/2"}}
    links = [
        link(8, "(a+b)^2 = a^2+2ab+b^2", given[1]["statement"], "squares", **proved),
        link(9, r"a^2+2ab+b^2 \le 2a^2+2b^2", "2*a*b <= a^2 + b^2", "squares", **proved),
        link(10, r"2a^2+2b^2 \le \frac{c}{4}", "2*a^2 + 2*b^2 <= c/4", "squares", suspect=suspect),
        link(16, "d := a+b", "d := a+b", "main", role="definition", vars=None),
        link(18, r"d^2 \le c", "d^2 <= c", "main", cause="facts", reason="no facts were found"),
        link(19, r"\mine{d} \le 1", "", "main", cause="unread", reason="no macro", vars=None),
        link(22, r"x^2 \ge x", "x^2 >= x", None, values={"left": "1/4", "right": "1/2"}, **refuted),
    ]
    links[1].given = given
    results = [dataclasses.replace(one, links=[one]) for one in links]
    gone = {"location": "paper.tex:23", "cause": "unread", "reason": "gone.tex is missing"}
    results.append(Result(id="paper.tex:23", statement="", verdict="skipped", **gone))
    keys = ("id", "title", "name", "location", "claims", "proved", "uses", "alarms", "rests_on")
    rows = [
        ("squares", "Lemma 1", "Squares", "paper.tex:4", 3, 2, [], ["paper.tex:10"], []),
        ("main", "Theorem 2", "", "paper.tex:14", 2, 0, ["squares"], [], ["paper.tex:10"]),
    ]
    graph = [dict(zip(keys, row, strict=True)) for row in rows]
    counts = {"total": 7, "claims": 6, "read": 5, "proved": 2, "alarms": 2}
    return Report(results, source="paper.tex", links=counts, graph=graph)
