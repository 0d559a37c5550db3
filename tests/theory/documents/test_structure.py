import pytest

from lemmacheck.theory.documents.reading import read_source
from lemmacheck.theory.documents.sources import HeldFiles
from lemmacheck.theory.documents.tree import Block, Citation, Display, Math, Reference, plain, walk

TWO = r"\begin{lemma}\label{a}A\end{lemma}\begin{theorem}\label{b}B\end{theorem}"


def nodes(text, kind):
    document = read_source(HeldFiles({}), "a.tex", text)
    return [(node, around) for node, around in walk(document.children) if isinstance(node, kind)]


def paths(text):
    """The kinds of the blocks around each inline formula."""
    return {node.tex.text: " ".join(b.kind for b in around) for node, around in nodes(text, Math)}


@pytest.mark.parametrize(
    ("text", "proved"),
    [
        (r"\begin{proof}@\end{proof}", ["B"]),
        (r"\begin{remark}R\end{remark}\begin{proof}@\end{proof}", ["B"]),
        (r"\begin{proof}\end{proof}\begin{proof}@\end{proof}", ["A"]),
        (r"\begin{proof}[Proof of Lemma~\ref{a}]@\end{proof}", ["A"]),
        (r"\begin{proof}[Proof of Lemma 1]@\end{proof}", ["A"]),
        (r"\begin{proof}[Proof of \cref{a,b}]@\end{proof}", ["A", "B"]),
        (r"\begin{proof}[Proof of \ref{a} using \ref{b}]@\end{proof}", ["A"]),
        (r"\begin{proof}[Proof of Lemma~\ref{absent}]@\end{proof}", []),
        (r"\begin{proof}(of Lemma \ref{a}) @\end{proof}", ["A"]),
        (r"\def\proofname{Proof of \ref{a}}\begin{proof}@\end{proof}", ["A"]),
        (r"\section{More}\begin{proof}@\end{proof}", []),
        (r"\section{Proof of Lemma~\ref{a}}@", ["A"]),
        (r"\section{Proof of Lemma~\ref{a}}\begin{proof}@\end{proof}", ["A"]),
        (r"\section{Proof of \ref{a}}\begin{claim}C\end{claim}\begin{proof}@\end{proof}", ["C"]),
        (r"\par\noindent\textbf{Proof of Lemma \ref{a}.} @", ["A"]),
        (r"\paragraph{Proof.} @", ["B"]),
        (r"\newenvironment{myproof}{{\bf Proof.}}{}\begin{myproof}@\end{myproof}", ["B"]),
        (r"\begin{lemma}[Lemma \ref{a}, restated]X\end{lemma}\begin{proof}@\end{proof}", ["A"]),
        (r"\newtheorem*{again}{Lemma \ref{a}}\begin{again}X\end{again}\proof @\endproof", ["A"]),
        (
            r"\begin{restatable}[T]{lemma}{one}C\end{restatable}"
            r"\begin{restatable}{lemma}{two}D\end{restatable}\section{}\one*\begin{proof}@\end{proof}",
            ["C"],
        ),
    ],
)
def test_a_proof_knows_its_statement(text, proved):
    text = TWO + text.replace("@", r"\[x<1\]")
    blocks = {block.key: block for block, _ in nodes(text, Block)}
    ((_, around),) = nodes(text, Display)
    proof = [block for block in around if block.kind == "proof"][-1]
    assert [plain(blocks[key].children) for key in proof.proves] == proved


def test_where_blocks_end():
    text = r"""
    \section{Proofs}$a$ \subsection{Proof of the bound}$b$\footnote{$c$} \subsubsection{Idea}$d$
    \subsection{Other}\begin{proof}\textbf{Case 1: $e$.} $f$ \par\emph{Case 2.} $g$\end{proof} $h$
    \begin{figure}[t]$i$\caption{$j$}\end{figure}\begin{itemize}\item $k$\item[$l$]\end{itemize}
    \par{\bf Proof.} $m$ \hfill$\square$ $n$
    """
    inner = {letter: path.removeprefix("section").strip() for letter, path in paths(text).items()}
    assert inner == {
        "a": "",
        "b": "proof",
        "c": "proof footnote",
        "d": "proof section",
        **dict.fromkeys("efg", "section proof case"),
        **dict.fromkeys("hn", "section"),
        "i": "section float",
        "j": "section float caption",
        **dict.fromkeys("kl", "section list item"),
        "m": "section proof",
    }


def test_the_names_of_statements():
    text = r"""
    \newtheorem{x}{Lemma}\newtheorem{y}[x]{Assumption}\declaretheorem[name=Corollary]{z}
    \newenvironment{theorem}[1][]{\begin{framed}\begin{x}[#1]}{\end{x}\end{framed}}
    \begin{x}[Descent]\label{l}\end{x}\begin{y}\end{y}\begin{z}\end{z}\begin{theorem}[T]\end{theorem}
    """
    assert [(b.kind, b.name, b.number, plain(b.title), b.label) for b, _ in nodes(text, Block)] == [
        ("statement", "lemma", "1", "Descent", "l"),
        ("assumption", "assumption", "2", "", None),
        ("statement", "corollary", "1", "", None),
        ("statement", "lemma", "3", "T", None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{algorithmic}[1]\STATE $a$\FOR{$t$}\STATE $b$\IF{$c$}\STATE $d$\ENDIF\ENDFOR"
        r"\STATE $e$\end{algorithmic}",
        r"\begin{algorithm}\begin{algorithmic}\State $a$\For{$t$}\State $b$\If{$c$}\State $d$\EndIf"
        r"\EndFor\State $e$\end{algorithmic}\end{algorithm}",
        r"\usepackage{algorithm2e}\begin{algorithm}$a$\;\For{$t$}{$b$\;\If{$c$}{$d$\;}}$e$\;"
        r"\end{algorithm}",
    ],
)
def test_algorithms(text):
    assert {letter: path.replace(" step", "") for letter, path in paths(text).items()} == {
        **dict.fromkeys("ae", "algorithm"),
        **dict.fromkeys("tb", "algorithm loop"),
        **dict.fromkeys("cd", "algorithm loop branch"),
    }


def test_prose():
    text = TWO + r"By H\"older~\citep[p.~3]{k,l}, \Cref{b} and \vspace{1em}\emph{50\%} of $x.$"
    document = read_source(HeldFiles({}), "a.tex", text)
    assert plain(document.children) == "By Hölder [k, l], Theorem 1 and 50% of $x$."
    assert [node.labels for node, _ in nodes(text, Reference)] == [("b",)]
    assert [node.note for node, _ in nodes(text, Citation)] == ["p. 3"]


def test_annotations_go_to_the_next_display_that_is_printed():
    text = (
        "\\iffalse\n% lemmacheck skip\n\\fi\n%% lemmacheck: var x: int % why\n"
        "% lemmacheck found a slip here\nSo \\[x<1\\] \\[y<1\\]"
    )
    (first, _), (second, _) = nodes(text, Display)
    assert [(a.keyword, a.text, a.location) for a in first.annotations] == [
        ("var", "x: int", "a.tex:4")
    ]
    assert second.annotations == ()


@pytest.mark.parametrize("opening", [r"\begin{equation}", r"\[", "$$"])
def test_a_display_that_is_never_closed_costs_only_itself(opening):
    found = nodes(f"{opening} x<1\n\n\\begin{{equation}}y<1\\end{{equation}}", Display)
    assert [display.doubt for display, _ in found] == ["this display is never closed", ""]
