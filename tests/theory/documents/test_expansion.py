"""What TeX prints. Under `make test-tex`, pdfLaTeX is asked for the same answers."""

import random
import re
import subprocess

import pytest

from lemmacheck.theory.documents.reading import read_document, read_source
from lemmacheck.theory.documents.sources import HeldFiles
from lemmacheck.theory.documents.tex import loading
from lemmacheck.theory.documents.tree import Display, plain, walk
from lemmacheck.theory.errors import InputError

ALPHABET = r"\def\mk#1{\expandafter\def\csname c#1\endcsname{#1#1}}"

# A preamble, a body, what its displays print, and any other files.
CASES = [
    (r"\newif\ifa\atrue\ifa\def\C{1}\else\def\C{3}\fi", r"\[\C\]", "1"),
    (r"\usepackage[a]{optional}", r"\opt{b}{\[1\]}\opt{c,a}{\[2\]}", "2"),
    (r"\usepackage[disable]{todonotes}", r"\todo[inline]{\[1\]}\[2\]", "2"),
    (r"\def\x{1}\edef\C{\x}\def\x{3}", r"\[\C+\x\]", "1+3"),
    (r"\def\C{3}", r"\begin{center}\global\def\C{1}\end{center}\[\C\]", "1"),
    (r"\def\C{1}", r"\begingroup\def\C{3}\endgroup{\def\C{4}\[\C\]}\[\C\]", "41"),
    (r"\def\C{1}", r"{\def\C{2}{\gdef\C{3}}\[\C\]}\[\C\]", "33"),
    ("", "\\if0 Old \\[3\\] \\fi \\[1%\n0\\]", "10"),
    (r"\makeatletter\let\if@a\iffalse\makeatother\newcommand{\hide}{\iffalse}", r"\[2\]", "2"),
    (r"\newif\ifArxiv", r"\iffalse\ifArxiv\[1\]\fi\[2\]\else\[3\]\fi", "3"),
    (r"\usepackage{etoolbox}\newtoggle{a}", r"\iffalse\iftoggle{a}{A}{B}\fi\[2\]", "2"),
    (r"\usepackage{etoolbox}\newtoggle{a}\toggletrue{a}", r"\iftoggle{a}{\[1\]}{\[2\]}", "1"),
    (r"\newif\ifshort", r"\[1\]\ifshort\end{document}\fi\[2\]", "12"),
    (
        r"\def\a{x}\def\b{x}",
        r"\[\ifx\a\b1\else2\fi\ifx\nil\undefined3\fi\unless\ifx\a\nil4\fi\]",
        "134",
    ),
    ("", r"\[\ifdefined\alpha1\fi\ifdefined\nil2\fi\ifcsname frac\endcsname3\fi\]", "13"),
    (r"\def\n{2}", r"\[\ifcase\n a\or b\or c\else d\fi\ifnum\n<10 e\fi\ifodd\n f\fi\]", "ce"),
    (r"\def\m{\ifmmode1\else2\fi}", r"\[\m\text{\m$\m$}\]", "121"),
    (ALPHABET + r"\def\e#1{\ifx\e#1\else\mk#1\expandafter\e\fi}\e KL\e", r"\[\cL\cK\]", "LLKK"),
    (ALPHABET + r"\usepackage{etoolbox}\forcsvlist\mk{A, B}", r"\[\cB\cA\]", "BBAA"),
    (
        r"\usepackage{pgffor}\foreach\x in{A,...,D}{\expandafter\xdef\csname v\x\endcsname{\x1}}",
        r"\[\vC\vD\]",
        "C1D1",
    ),
    (
        r"\makeatletter\@tfor\x:=AB\do{\expandafter\edef\csname v\x\endcsname{\x2}}"
        r"\@for\x:=C,D\do{\expandafter\edef\csname v\x\endcsname{\x3}}\makeatother",
        r"\[\vB\vC\]",
        "B2C3",
    ),
    (
        r"\newcounter{n}\loop\stepcounter{n}\expandafter\edef\csname v\Alph{n}\endcsname"
        r"{\alph{n}\arabic{n}}\ifnum\value{n}<26\repeat",
        r"\[\vA\vZ\]",
        "a1z26",
    ),
    (r"\newcount\n\n=3 \advance\n by 4 ", r"\[\the\n+\number\numexpr\n*2-1\relax\]", "7+13"),
    (r"\def\p(#1,#2){#2+#1}\def\q#1\stop{(#1)}", r"\[\p(ab,{c}d)\q x y\stop\]", "cd+ab(xy)"),
    (r"\newcommand\p[2][3]{(#1+#2)}", r"\[\p{x}\p[y]12\]", "(3+x)(y+1)2"),
    (r"\def\a{\def\b##1{##1+1}}\a\let\k\b\def\b{2}", r"\[\k x+\b\]", "x+1+2"),
    (r"\newcommand\C{1}\providecommand\C{2}\providecommand\D{3}", r"\[\C\D\]", "13"),
    (
        r"\NewDocumentCommand\f{sO{7}md()}{\IfBooleanT{#1}{s}#2#3\IfValueTF{#4}{#4}{n}}",
        r"\[\f*[1]2(3)+\f a\]",
        "s123+7an",
    ),
    (r"\usepackage{xargs}\newcommandx\f[3][1=a,3=c]{#1#2#3}", r"\[\f{1}+\f[x]{2}[z]\]", "a1c+x2z"),
    (r"\makeatletter\def\f{\@ifstar{1}{\@ifnextchar+{2}{3}}}\makeatother", r"\[\f*\f+\f\]", "12+3"),
    (
        r"\usepackage{xifthen}\newcommand\f[1]{\ifthenelse{\isempty{#1}\OR\equal{#1}{a}}{0}{#1}}",
        r"\[\f{}\f{a}\f{b}\ifthenelse{2<1}{x}{y}\]",
        "00by",
    ),
    (
        r"\newenvironment{eq}[1]{\begin{equation*}#1}{9\end{equation*}}",
        r"\begin{eq}12\end{eq}",
        "129",
    ),
    (r"\NewDocumentEnvironment{eq}{m}{\[}{#1\]}", r"\begin{eq}12\end{eq}", "21"),
    (r"\usepackage{environ}\NewEnviron{eq}{\[\BODY+\BODY\]}", r"\begin{eq}x\end{eq}", "x+x"),
    (r"\def\[#1\]{\begin{align*}#1+1\end{align*}}", r"\[x\]", "x+1"),
    (
        r"\usepackage{comment}\excludecomment{old}",
        "\n\\begin{old}\n\\[1\\]\n\\end{old}\n\\[2\\]",
        "2",
    ),
    (
        r"\usepackage{verbatim}\newenvironment{old}{\comment}{\endcomment}",
        "\n\\begin{old}\n\\[1\\]\n\\end{old}\n\\[2\\]",
        "2",
    ),
    (r"\usepackage{hyperref}", r"\href{http://a.invalid/a%20b}{}\[2\]", "2"),
    (
        r"\usepackage{mathtools}\DeclarePairedDelimiterX\f[2](){#2+#1}",
        r"\[\f ab\f*{c}{d}\]",
        "(b+a)(d+c)",
    ),
    (r"\usepackage{physics}", r"\[\qty(a+b)\pqty{c}\]", "(a+b)(c)"),
    (r"\def\C{1}\AtBeginDocument{\def\C{2}}\def\C{3}", r"\[\C\]", "2"),
    (r"\uppercase{\def\C{ab}}\makeatletter\g@addto@macro\C{c}\makeatother", r"\[\C\]", "ABc"),
    (
        r"\input{d}",
        r"\[\C\]",
        "1",
        {"d.tex": "\\def\\C{3}\\ifdefined\\x\\endinput\\fi\n\\def\\C{1}"},
    ),
    (r"\input{d}", r"\[\C\]", "2", {"d.tex": "\\def\\C{3}\\endinput\\def\\C{2}\n\\def\\C{1}"}),
    (r"\usepackage{m}\renewcommand\C{2}\usepackage{m}", r"\[\C\]", "2", {"m.sty": r"\def\C{1}"}),
    (
        r"\usepackage[b]{m}",
        r"\[\C\]",
        "2",
        {"m.sty": r"\DeclareOption{a}{\def\C{1}}\DeclareOption{b}{\def\C{2}}\ProcessOptions"},
    ),
    (r"\includeonly{a}", r"\include{a}\include{b}", "1", {"a.tex": r"\[1\]", "b.tex": r"\[2\]"}),
    ("", r"\input{a}\[2\]", "1", {"a.tex": r"\[1\]\end{document}"}),
    (
        r"\def\dir{s}\newcommand\inp[1]{\input{\dir/#1}}",
        r"\inp{a}\InputIfFileExists{s/b}{}{}\input s/b \[3\]",
        "2223",
        {"s/a.tex": r"\input{s/b}", "s/b.tex": r"\[2\]"},
    ),
    (
        r"\usepackage{import}",
        r"\import{app/}{x}",
        "2",
        {"app/x.tex": r"\input{b}", "app/b.tex": r"\[2\]", "b.tex": r"\[1\]"},
    ),
    (
        r"\usepackage{subfiles}\newcommand\C{1}",
        r"\subfile{s}\[2\]",
        "12",
        {
            "s.tex": "\\documentclass[main]{subfiles}\\def\\C{3}\n"
            "\\begin{document}\\[\\C\\]\\end{document}"
        },
    ),
]


def write(folder, preamble, body, others=None):
    start = r"\documentclass{article}\usepackage{amsmath}\pagestyle{empty}"
    main = f"{start}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    for name, text in {"main.tex": main, **(others or {})}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
    return folder / "main.tex"


def displays(document):
    return [node for node, _ in walk(document.children) if isinstance(node, Display)]


def ours(path):
    document = read_document(path)
    assert not document.unread
    assert not any(display.doubt for display in displays(document))
    return re.sub(r"\\text|[{}$\s]", "", "".join(d.tex.text for d in displays(document)))


def pdflatex(path, runs=1):
    for _ in range(runs):
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, input="")
        assert done.returncode == 0, done.stdout[-1000:]
    command = ["pdftotext", "-raw", path.with_suffix(".pdf"), "-"]
    return "".join(subprocess.run(command, capture_output=True, text=True).stdout.split())


@pytest.mark.parametrize("reader", [ours, pytest.param(pdflatex, marks=pytest.mark.pdflatex)])
@pytest.mark.parametrize("case", CASES, ids=lambda case: (case[0] + case[1])[:50])
def test_what_is_printed(tmp_path, reader, case):
    assert reader(write(tmp_path, *case[:2], *case[3:])) == case[2]


def program(rng, depth):
    """Definitions, groups and conditionals at random. A macro uses only those after it."""
    pieces = []
    for _ in range(rng.randint(2, 5)):
        first = rng.randrange(3)
        name, later = f"\\m{'ABC'[first]} ", f"\\m{rng.choice('ABCD'[first + 1 :])} "
        flag, digit, scope = rng.choice("pq"), rng.randrange(10), rng.choice(["", "", r"\global"])
        simple = [
            rf"{scope}\{rng.choice(['def', 'edef', 'gdef', 'xdef'])}{name}{{{digit}{later}}}",
            rf"{scope}\let{name}{later}",
            rf"\renewcommand{name}{{\if{flag} {digit}\else {later}\fi}}",
            rf"{scope}\{flag}{rng.choice(['true', 'false'])} ",
            rf"\[{name}+{later}\]",
        ]
        if depth and rng.random() < 0.5:
            one, other = program(rng, depth - 1), program(rng, depth - 1)
            test = rng.choice([rf"\if{flag} ", rf"\ifx{name}{later}", rf"\ifnum{digit}>4 "])
            simple = [
                rf"{test}{one}\else {other}\fi ",
                f"{{{one}}}",
                rf"\begingroup {one}\endgroup ",
                rf"\begin{{center}}{one}\end{{center}}",
                rf"\ifcase{digit % 3} {one}\or {other}\fi ",
            ]
        pieces.append(rng.choice(simple))
    return "\n".join(pieces)


@pytest.mark.pdflatex
@pytest.mark.parametrize("seed", range(40))
def test_random_programs_print_what_pdflatex_prints(tmp_path, seed):
    rng = random.Random(seed)
    preamble = r"\newif\ifp\newif\ifq\def\mA{a}\def\mB{b}\def\mC{c}\def\mD{d}"
    reset = r"\[\mA\mB\mC\]\gdef\mA{a}\gdef\mB{b}\gdef\mC{c}"
    path = write(tmp_path, preamble, "".join(program(rng, 3) + reset for _ in range(5)))
    assert ours(path) == pdflatex(path)


NUMBERED = r"""
\section{}\begin{lem}\label{a}\end{lem}\begin{equation}\label{b}\end{equation}
\section{}\subsection{}\label{c}\begin{thm}\end{thm}\begin{lem}\label{d}\end{lem}
\begin{align}\nonumber\\\label{e}\\\tag{7}\label{f}\\\label{g}\end{align}
\begin{subequations}\begin{gather}\\\label{h}\end{gather}\end{subequations}
\appendix\section{}\begin{thm}\label{i}\end{thm}\section{}
""" + ",".join(rf"\ref{{{label}}}" for label in "abcdefghi")


@pytest.mark.parametrize("oracle", [False, pytest.param(True, marks=pytest.mark.pdflatex)])
def test_numbers(tmp_path, oracle):
    preamble = r"\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}"
    path = write(tmp_path, preamble + r"\numberwithin{equation}{section}", NUMBERED)
    printed = pdflatex(path, 2) if oracle else plain(read_document(path).children[-1].children)
    assert printed.endswith("1.1,1.1,2.1,2.2,2.1,7,2.2,2.3b,A.1")


def read(text, **others):
    files = {name.replace("_", "."): content.encode() for name, content in others.items()}
    return read_source(HeldFiles(files), "a.tex", text)


@pytest.mark.parametrize(
    "text",
    [
        r"\ifvenuefinal \[2<1\] \fi",
        r"\ifdim\textwidth>3cm \def\C{1}\else\def\C{3}\fi \[2<\C\]",
        r"\newif\ifa \ifvenuefinal\atrue\fi \ifa\else\[2<1\]\fi",
        r"\ifvenuefinal\def\C{}\else\def\C{}\def\D{}\fi \[2<1\D\]",
        r"\ifvenuefinal\def\c{1}\fi \edef\C{\c} \let\D\C \[2<\D\]",
        r"\ifnum\value{page}>1 \[2<1\]\fi",
        "\\ifvenuefinal\\endinput\\fi\n\\[2<1\\]",
        r"\begin{document}\ifvenuefinal\end{document}\fi \[2<1\]",
        r"\input{absent}\ifdefined\C\[2<1\]\fi",
        r"\ifcsname a\else\fi \ifvenuefinal\[2<1\]\fi",
        r"\ifboolexpr{bool{a}}{\[2<1\]}{}",
    ],
)
def test_what_rests_on_an_undecided_conditional_is_doubted(text):
    (display,) = displays(read(text))
    assert "could not be decided" in display.doubt
    assert display.links[0].doubt == display.doubt


def test_a_drawn_picture_is_no_missing_part():
    assert not read(r"\input{plots/loss.pgf}\[1<2\]").unread


def test_a_doubt_ends_with_its_conditional():
    first, second = displays(read(r"\def\C{1}\ifvenuefinal\def\D{2}\[1<2\]\fi\[\C<2\]"))
    assert (bool(first.doubt), second.doubt) == (True, "")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n\\def\\d{s}\\input{\\d/x}", 2, "s/x was not read: there is no such file"),
        ("\n\n\\iffalse\n\\[1<2\\]", 3, "has no \\fi"),
        ("\\begin{verbatim}\n\\[1<2\\]", 1, "never ends"),
        ("\\def\\a{\\a\\a}\n\\a", 2, "never ends"),
        ("\\[1<2\\]\n% lemmacheck check", 2, "no display follows"),
        ("\\begin{document}\n\\setbox0=\\vbox{\\[1<2\\]}", 2, "may not be printed"),
        ("\\begin{tcolorbox}[ams align]\nx^2&=1\\end{tcolorbox}", 2, "tcolorbox was read as text"),
        ("\\begin{proof}\n\\beqq a\\leq b\\eeqq\\end{proof}", 2, "proof was read as text"),
        ("\\begin{proof}\n\\beqq a\\leqslant b\\eeqq\\end{proof}", 2, "proof was read as text"),
        ("\\begin{proof}\n\\beqq a\\preceq b\\eeqq\\end{proof}", 2, "proof was read as text"),
        ("\\catcode`\\+=13", 1, "changes what a character means"),
    ],
)
def test_a_part_that_is_not_read_is_reported(text, line, cause):
    (unread,) = read(text).unread
    assert unread.location == f"a.tex:{line}"
    assert cause in unread.reason


@pytest.mark.parametrize(
    "bomb",
    [
        r"\def\a{\a\a}",
        r"\def\a{\b x}\def\b#1{\b{#1#1}}",
        r"\def\a{\csname\a\endcsname}",
        r"\def\a{{\a}}",
        r"\def\a{\edef\b{\a\a}\b}",
        r"\def\a{\iftrue\a\fi}",
    ],
)
def test_a_macro_that_never_ends_costs_one_display(bomb):
    spoilt, clean = displays(read(bomb + r"\[\a<1\]\[x<1\]"))
    assert spoilt.doubt
    assert (clean.doubt, clean.tex.text) == ("", "x<1")


def test_a_venues_style_does_not_derail_the_reading():
    style = r"""
    \def\section{\@startsection{section}{1}{\z@}{-2ex}{1ex}{\bf}}\def\proof{\par\bf Proof}
    \if@twocolumn\def\gap{1}\fi \ifx\@title\relax \setbox0\vbox\bgroup \[0<1\] \frac{
    """
    text = r"\usepackage{venue}\begin{document}\section{A}\begin{proof}\[x<\R\]\end{proof}"
    document = read(text, venue_sty=r"\def\R{2}" + style)
    ((display, around),) = [
        pair for pair in walk(document.children) if isinstance(pair[0], Display)
    ]
    assert (display.tex.text, display.doubt, document.unread) == ("x<2", "", ())
    assert [block.kind for block in around] == ["section", "proof"]


def test_inputs_have_limits(monkeypatch):
    assert "includes itself" in read(r"\input{b}", b_tex=r"\input{b}").unread[0].reason
    monkeypatch.setattr(loading, "MAX_INPUTS", 20)
    with pytest.raises(InputError, match="over the limit of 20 inputs"):
        read(r"\input{b}" * 5, b_tex=r"\input{c}" * 5, c_tex="")


@pytest.mark.parametrize(
    "text",
    [
        r"See \path{a%20b}, and \[1<2\]",
        r"Run \lstinline{a % b}, and \[1<2\]",
        r"\begin{numcases}{y =} 1 & if $x<0$ \\ 2 & else \end{numcases}",
        r"\sout{\[3<2\]} \[1<2\]",
    ],
)
def test_just_one_display_stands(text):
    document = read(text)
    assert (len(displays(document)), document.unread) == (1, ())
