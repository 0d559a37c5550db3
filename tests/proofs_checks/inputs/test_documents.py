from pathlib import Path

import pytest

from lemmacheck import InputError, check_file
from lemmacheck.proofs_checks.deciding.checking import read_entries
from lemmacheck.theory.language.latex import source
from lemmacheck.theory.language.printing import claim_fields, to_plain

PAPER = Path(__file__).parents[3] / "examples/paper/paper.tex"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def entries(text, **others):
        for name, content in {"main": text, **others}.items():
            Path(name if "." in name else f"{name}.tex").write_text(content, encoding="utf-8")
        return read_entries("main.tex")

    return entries


def statements(entries):
    return [to_plain(entry.claim) if entry.claim else None for entry in entries]


def lemma(text):
    return rf"\begin{{lemma}}{text}\end{{lemma}}"


def test_the_example_has_three_slips_and_no_false_alarm():
    report = check_file(PAPER, cache=False)
    faults = {r.id: r for r in report if r.verdict in ("refuted", "undefined")}
    assert set(faults) == {"eq:quadratic", "eq:inversion", "eq:holdout"}
    assert faults["eq:quadratic"].inferred
    assert faults["eq:quadratic"].annotation == "% lemmacheck var x: real (-oo, 2]"
    path, _, line = faults["eq:inversion"].location.rpartition(":")
    assert r"\by{b}" in Path(path).read_text().splitlines()[int(line) - 1]
    text = "".join(path.read_text() for path in PAPER.parent.rglob("*.tex"))
    openings = [text.count(mark) for mark in ("\n\\[", r"\begin{equation", r"\begin{align")]
    assert report.displays["total"] == sum(openings)
    assert report.displays["checked"] > report.displays["total"] / 2


def test_an_inferred_refutation_leaves_the_exit_status_alone(read):
    read(lemma(r"For $x > 0$, \[ x^2 \ge x. \]") + lemma(r"For small $x > 0$, \[ x^2 \le x. \]"))
    report = check_file("main.tex", cache=False)
    assert [result.verdict for result in report] == ["refuted", "skipped"]
    assert '"small" in the text was not read' in report[1].reason
    assert report.displays == {"checked": 1, "total": 2}
    assert report.exit_status(require_proof=True) == 0


def test_inputs_comments_and_lines(read):
    entries = read(
        "\\usepackage{amsmath,mine}\n% \\input{gone}\n\\input{part}\n"
        "50\\% of \\[ a < \\two % one\n b \\]\n\\input{absent}\\include{main}\n"
        "\\iffalse \\[ a < 1 \\] \\fi \\verb|\\[| \\begin{verbatim}\n$$ a $$ \\end{verbatim}\n"
        "$a$$b$ \\\\[2pt] $$ c < 3 $$\n\\end{document} \\[ d < 4 \\]",
        part="% a comment\n\n\\begin{equation}\n x < 1 \\label{eq:x}\n\\end{equation}",
        **{"mine.sty": r"\newcommand{\two}{2}"},
    )
    assert statements(entries) == ["x < 1", "a < 2*b", "c < 3", None, None]
    assert [entry.id for entry in entries[:3]] == ["eq:x", "main.tex:4", "main.tex:9"]
    assert entries[0].location == "part.tex:4"
    assert "no such file" in entries[3].reason
    assert "includes itself" in entries[4].reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand\p[2][3]{(#1+#2)} \[ \p{x} < \p[y]1^2 \]", ["3 + x < (y + 1)^2"]),
        (r"\def\f#1#2{\frac#1#2} \def\n{2n} \[ \f12 < \frac1\n \]", ["1/2 < 1/(2*n)"]),
        (r"\DeclareMathOperator*{\E}{erf} \[ \E x < 1 \]", ["erf(x) < 1"]),
        (r"\DeclarePairedDelimiter\a|| \[ \a*{x} < \a[\big]{y} \]", ["abs(x) < abs(y)"]),
        (r"\def\m#1{\alpha#1} \let\k\m \def\j{\m} \[ \k x < \j y \]", ["alpha*x < alpha*y"]),
        (r"\let\o\phi \def\phi{\psi} \[ \o < \phi \]", ["phi < psi"]),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be x < 1 \ee", ["x < 1"]),
        (r"\def\c{1} \begin{a}\def\c{2} \[x<\c\] \end{a} \[x<\c\]", ["x < 2", "x < 1"]),
        (r"\def\a{\a\a} \def\p#1{(#1)} \[ \p\a < 1 \] \[ \p x < 1 \]", [None, "x < 1"]),
        (r"\def\a#1{\a{#1#1}} \[ \a x < 1 \] \[ x < 1 \]", [None, "x < 1"]),
        (r"\def\a#1.{#1} \[ \a x. < 1 \]", [None]),
        (r"\begin{equation} x < 1 \begin{equation} y < 1 \end{equation}", [None, "y < 1"]),
    ],
)
def test_macros_and_broken_displays(read, text, expected):
    assert statements(read(text)) == expected


def test_annotations(read):
    first, unread, second, mistyped, passed_over, stray = read(
        "% lemmacheck var x, y: real (0, 1)\n%% lemmacheck: assume x \\le y\n"
        "% lemmacheck expect proved\n% lemmacheck found a slip here\n"
        "\\begin{align} \\|x\\| &\\le x \\\\\n &\\le y \\label{a} \\\\\n"
        " &< 1 \\label{b} \\end{align}\n"
        "% lemmacheck vars x: real\n\\[ x < 1 \\]\n"
        "% lemmacheck skip not ours\n\\[ x < 1 \\]\n% lemmacheck check\n"
    )
    assert claim_fields(first.claim)["vars"] == dict.fromkeys("xy", "real (0, 1)")
    assert claim_fields(second.claim)["assume"] == ["x <= y"]
    assert statements([first, second]) == ["x <= y", "y < 1"]
    assert [(e.id, e.location[9:]) for e in (first, unread, second)] == [
        ("a", "6"),
        ("a/link-1", "5"),
        ("b", "7"),
    ]
    assert (first.expect, first.inferred) == ("proved", False)
    assert "norms" in unread.reason
    assert "main.tex:8: after" in mistyped.reason
    assert (passed_over.reason, stray.reason) == ("not ours", "no display follows this annotation")


@pytest.mark.parametrize(
    ("text", "annotation"),
    [
        (r"For $x \in (0,1)$, @", "var x: real (0, 1)"),
        (r"Let $x \ge 1$ be an integer. Then @", "var x: int [1, oo)"),
        (r"For every positive integer \(x\), @", "var x: int [1, oo)"),
        (r"We have @ for all $x>0$.", "var x: real (0, oo)"),
        (r"For $x>0$, @ as long as $x \le 1$.", "var x: real (0, 1]"),
        (r"Let $x>0$. \[ x > 0. \] For all real $x$, @", "var x: real"),
        (
            r"Let $a$ and $x$ be non-negative reals with $a+x=1$. Then @",
            "var a: real [0, oo); var x: real [0, oo); assume a + x == 1",
        ),
        (r"Let $x>0$ satisfy \[ x^2 \le 2. \] Then @", "var x: real (0, oo); assume x^2 <= 2"),
        (
            r"For $n \ge 1$, \[ x = 1/n \] obeys @",
            "var n: int [1, oo); var x: real; assume x == 1/n",
        ),
        (r"Let $f(x) = x^2$ and $c = 2x$. For $x > 1$, @", "var x: real (1, oo)"),
    ],
)
def test_hypotheses_that_are_stated_plainly(read, text, annotation):
    entry = read(lemma(text.replace("@", r"\[ x^2 \le x \]")))[-1]
    assert entry.annotation.replace("% lemmacheck ", "").replace("\n", "; ") == annotation
    assert entry.inferred
    assert entry.doubt is None


@pytest.mark.parametrize(
    "text",
    [
        r"@",
        r"Let $x$ be a probability. Then @",
        r"For $x > 0$ close to zero, @",
        r"For $x > 0$, @ as $x \to 0$.",
        r"There is a $c > 0$ such that for $0 < x < c$, @",
        r"Under Assumption 2, for $x > 0$, @",
        r"For $x > 0$, either @ or $x > 1$.",
        r"For $x > 0$, the bound @ does not hold.",
        r"Let $x > 0$. It suffices to show that @",
        r"Let $x > 0$ and $\|x\| \le 1$. Then @",
        r"Let $x \ge 0$. If $x > 1$ there is nothing to prove. Now @",
        r"Let $x > 0$ and $0 < \pi < 1$. Then \[ \pi x \le x \]",
    ],
)
def test_a_hypothesis_that_was_not_read_leaves_a_doubt(read, text):
    assert read(lemma(text.replace("@", r"\[ x^2 \le x \]")))[-1].doubt


def test_a_proof_has_its_lemmas_hypotheses_and_its_own_cases(read):
    entries = read(
        lemma(r"\label{one} Let $x \in [-1, 1]$.")
        + lemma("Let $x > 5$.")
        + r"""\begin{proof}[Proof of Lemma~\ref{one}] If $x \ge 0$ then \[ |x| = x. \]
        If $x \le 0$ then \[ |x| = -x. \] \end{proof} Outside, \[ x^2 \ge 0. \]"""
    )
    domains = [claim_fields(entry.claim)["vars"]["x"] for entry in entries]
    assert domains == ["real [0, 1]", "real [-1, 0]", "real"]


@pytest.mark.parametrize(
    "text", [r"\[ \eta = 1/L \]", r"\[ f(x) = x^2 \]", r"\[ 2c := 1 \]", r"Suppose \[ x^2 < 1 \]"]
)
def test_definitions_and_hypotheses_are_not_claims(read, text):
    assert statements(read(lemma("Let $L > 0$. " + text))) == [None]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_as_people_save_them(read, encoding):
    text = "% lemmacheck var x: int\r\nHölder:\r\n\\[ x^2 \\ge x \\]\r\n"
    Path("saved.TEX").write_bytes(text.encode(encoding))
    (entry,) = read_entries("saved.TEX")
    assert (entry.location, claim_fields(entry.claim)["vars"]) == ("saved.TEX:3", {"x": "int"})


def test_too_many_inputs_are_refused(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_INPUTS", 20)
    with pytest.raises(InputError, match="over the limit of 20 inputs"):
        read(r"\input{a}" * 5, a=r"\input{b}" * 5, b="")
