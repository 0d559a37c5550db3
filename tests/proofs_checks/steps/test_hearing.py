"""Habits of authors. The last display of each first text follows, and that of its twin does not."""

import pytest

from lemmacheck.proofs_checks.inputs.documents import read_paper
from lemmacheck.proofs_checks.provers.statements import prove_statement
from lemmacheck.proofs_checks.steps.walking import Walk
from lemmacheck.theory.language.claims import read_statement

F = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ and $x, y \in \mathbb{R}^d$. "
DESCENT = r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2 . \]"
TANGENT = r"\[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle . \]"
BOUND = r"LEMMA{For all $t \ge 0$, \[ a_t \le 2^t . \]}"
RULE = r"\begin{algorithm}\label{%s} \[ x_{t+1} = x_t + %s \] \end{algorithm}"
# Each is a text with a gap `@@`, and the two ways to fill it.
HABITS = {
    "a class after the word function": (
        F + r"\begin{assumption} The function $f$ is @@. \end{assumption} PROOF{" + DESCENT + "}",
        "$L$-smooth",
        "convex",
    ),
    "a Lipschitz gradient": (
        F + r"LEMMA{Let @@ be $L$-Lipschitz. Then A.} PROOF{" + DESCENT + "}",
        r"$\nabla f$",
        "$f$",
    ),
    "a class that is used by name": (
        F + "PROOF{By @@ of $f$, " + TANGENT + "}",
        "convexity",
        "log-convexity",
    ),
    "an assumption that is made only at times": (
        rf"\section{{Setting}} {F} @@ assume that $f$ is convex. \section{{Proofs}}"
        rf"PROOF{{{TANGENT}}}",
        "We",
        "At times, we will further",
    ),
    "a contraction that is unrolled": (
        r"PROOF{For all $k \ge 0$, \[ a_{k+1} \le (1 - s m) a_k . \] Unrolling gives "
        r"\[ a_{k+1} \le (1 - s m)^{@@} a_0 . \]}",
        "k + 1",
        "k + 2",
    ),
    "a contraction in conditional mean": (
        r"Let $w_k, s \in \mathbb{R}^d$. PROOF{For all $k \ge 0$, \[ \mathbb{E}_k "
        r"\|w_{k+1} - s\|^2 \le (1 - \frac{m L}{m + L}) \|w_k - s\|^2 . \] Hence \[ \mathbb{E} "
        r"\|w_{k+1} - s\|^2 \le (1 - \frac{m L}{m + L})^{@@} \mathbb{E} \|w_0 - s\|^2 . \]}",
        "k + 1",
        "k + 2",
    ),
    "a Lipschitz function": (
        F + r"LEMMA{Let $f$ be $G$-Lipschitz. Then A.} PROOF{\[ f(x) - f(y) \le @@ \|x - y\| \]}",
        "G",
        r"\frac{G}{2}",
    ),
    "a minimiser": (
        F + r"PROOF{Let $x^*$ be a minimiser of $f$@@. Then \[ f(x^*) \le f(y) . \]}",
        "",
        " over $C$",
    ),
    "argmin": (
        r"PROOF{Let $z = \arg@@_{u} (u^2 + h(u))$. Then \[ z^2 + h(z) \le w^2 + h(w) . \]}",
        r"\min",
        r"\max",
    ),
    "a monotone sequence": (
        r"LEMMA{Let $(c_t)_{t \ge 0}$ be @@. Then A.} PROOF{\[ c_{t+1} \le c_t . \]}",
        "non-increasing",
        "increasing",
    ),
    "the setting of a document": (
        r"\section{@@} Let $\beta > 2$. \section{Proofs} PROOF{\[ \beta > 1 . \]}",
        "Problem setting",
        "A special case",
    ),
    "a running letter in the preliminaries": (
        r"\section{Notation} Let $@@ > 2$. \section{Proofs} PROOF{\[ @@ > 1 . \]}",
        r"\rho",
        "x",
    ),
    "the range of another letter": (
        r"PROOF{For all $u \in S$, $g(u) \le 1$. Also $A \le @@$." "\n\n" r"So \[ A \le 3 . \]}",
        "2",
        "4",
    ),
    "the range of a constant that is not shown": (
        r"LEMMA{\label{a}For $\eta \le 1$, \[ A \le 1 . \]} "
        r"LEMMA{Let $\eta \le @@$. Then B.} PROOF{\[ A \le 2 . \]}",
        "1/2",
        "2",
    ),
    "a definition after a range": (
        r"For $s \in (0, 1)$ we have $s < 1$. Define $c := 2b$@@. PROOF{\[ c + b = 3b . \]}",
        "",
        " if $b > 4$",
    ),
    "the domain of a definition": (
        r"For $u > 0$ define $g(u) := 2u$. @@ PROOF{\[ g(y) + g(z) = 2(y + z) . \]}",
        "",
        r"For $u \le 0$ define $g(u) := 0$.",
    ),
    "a definition after with": (
        r"PROOF{We have \[ A \le c \] @@ $c = 2B$." "\n\n" r"So \[ A \le 2B . \]}",
        "with",
        "if",
    ),
    "a square that is defined": (
        r"PROOF{@@ $s_i^2 = a_i + 1$. Then \[ s_{i+1}^2 - s_i^2 = a_{i+1} - a_i . \]}",
        "Define",
        "Suppose",
    ),
    "a name on the right": (r"PROOF{Put $a + b @@ c$. So \[ 2c = 2a + 2b . \]}", "=:", "<"),
    "a name under a brace": (
        r"PROOF{\[ X \le \underbrace{a^2}_{@@} + b . \] So \[ T_1 \ge 0 . \]}",
        "T_1",
        "T_2",
    ),
    "a reason under a brace": (
        r"PROOF{\[ \underbrace{g(a)}_{@@} + b \le 1 + b . \]}",
        r"\le 1",
        r"\ge 1",
    ),
    "a chain with a row that is not read": (
        r"PROOF{\[ A \le x + \times y @@ B . \] So \[ A \le B + 1 . \]}",
        r"\le",
        r"\ge",
    ),
    "a chain that goes on in the next display": (
        r"PROOF{We have \[ A = B + C^2@@ \] and this is \[ \ge B . \]}",
        "",
        " - 1",
    ),
    "blank lines around a display": (
        "PROOF{We have\n\n\\[ A \\le B + 1 \\]\n\n@@ $A \\le B$.}",
        "since",
        "Later,",
    ),
    "a reason in the next sentence": (
        r"PROOF{We have \[ A \le B + 1 . \] @@ $A \le B$.}",
        "In the above, we have used that",
        "Next,",
    ),
    "a value that is chosen in mid-proof": (
        r"PROOF{Set $t = @@$." "\n\n" r"Then \[ t^2 \le t . \]}",
        "1/2",
        "1",
    ),
    "the values at which a lemma is applied": (
        r"LEMMA{\label{a} A.} PROOF{@@ $k = 2$, we get $A \le 1$. So \[ k \le 3 . \]}",
        "Taking",
        r"By Lemma \ref{a} with",
    ),
    "a value that is only a limit": (
        r"PROOF{@@. So \[ k \le 3 . \]}",
        "Since $k = 0$, we are done",
        "Sum from $k = 0$ to $K$",
    ),
    "a point of expansion": (
        r"PROOF{Expand @@ $g(u) = 0$. So \[ g(u) \le 1 . \]}",
        "and note that",
        "around",
    ),
    "a case in running words": (
        r"PROOF{Case 1: $x \ge 1$. Then $y \ge 1$. @@ So \[ y \ge 0 . \]}",
        "",
        "Case 2: $x < 1$.",
    ),
    "an equation that is supposed": (
        r"PROOF{Suppose $a = b$. @@ \[ a \le b . \]}",
        "Then",
        "Otherwise,",
    ),
    "an equation as an induction hypothesis": (
        r"PROOF{@@ $a_t = b_t$. Then \[ a_{t+1} = b_{t+1} . \]}",
        "Define",
        "Assume",
    ),
    "an induction hypothesis that is recalled": (
        r"PROOF{By @@, $a_t \le 1$. So \[ a_{t+1} \le 1 . \]}",
        "the first part",
        "the induction hypothesis",
    ),
    "an induction hypothesis in words": (
        BOUND + r"PROOF{We use induction on $t$. Suppose that the claim holds for $t$. "
        r"Then \[ a_{@@} \le 2^{t+1} . \]}",
        "t",
        "t+1",
    ),
    "a value under one of two conditions": (
        r"Put $h(q) = 0$ for @@. PROOF{\[ h(1/4) = h(3/4) . \]}",
        r"all $q$",
        "$q = 0$ or $q = 1$",
    ),
    "the limit of a range": (
        r"PROOF{For all $1 \le i \le n$ we have $p_i \le g(n)$. So \[ p_1 \le g(@@) . \]}",
        "n",
        "n + 1",
    ),
    "an event that is displayed": (
        r"PROOF{@@ \[ Z \le 1 \] and go on." "\n\n" r"So \[ Z \le 2 . \]}",
        "We have",
        "We bound the probability of the event",
    ),
    "the algorithm that a statement cites": (
        RULE % ("one", "1")
        + RULE % ("two", "2")
        + r"LEMMA{Algorithm \ref{@@} is good.} PROOF{\[ x_{t+1} - x_t = 1 . \]}",
        "one",
        "two",
    ),
    "the update rule of an appendix": (
        r"\section{A} Let \[ x_{t+1} = x_t + 1 . \] See \ref{@@}. "
        r"\section{B} Let \[ x_{t+1} = x_t + 2 . \] "
        r"\appendix \section{C}\label{c} PROOF{\[ x_{t+1} - x_t = 1 . \]}",
        "c",
        "other",
    ),
    "notation from a statement": (
        r"LEMMA{@@ $\kappa = 2L$. Then A.} LEMMA{B.} PROOF{\[ \kappa + L = 3L . \]}",
        "Define",
        "Let",
    ),
    "a condition with a quantifier of its own": (
        r"LEMMA{If $a_t \le 1$@@, then \[ a_t \le 2 . \]} PROOF{\[ a_t + a_{t+1} \le 2 . \]}",
        " for all $t$",
        "",
    ),
    "a lemma whose condition has a quantifier": (
        r"LEMMA{\label{a} If $a_t \le 1$ for all $t$, then \[ b_t \le 2 . \]} "
        r"LEMMA{Suppose $a_t \le 1$@@. Then $c_t \le 1$.} PROOF{By \ref{a}, \[ b_t \le 3 . \]}",
        " for all $t$",
        "",
    ),
    "an index that the conclusion lacks": (
        r"LEMMA{If $a_t \le 1$, then \[ a_{@@} \le 2 . \]} PROOF{\[ a_{s+1} \le 1 . \]}",
        "T",
        "t",
    ),
    "the case of equality": (
        r"PROOF{We have \[ A \le B \] @@ when $x = y$. Next, \[ A \le B + 1 . \]}",
        "with equality",
        "",
    ),
    "a goal that is used": (
        r"PROOF{We claim that \begin{equation}\label{g} A \le B . \end{equation} "
        r"@@ \eqref{g}, \[ A \le B + 1 . \]}",
        "Using",
        "To prove",
    ),
    "a step size stays positive": (
        r"\section{Setting} Let $\eta > 0$. \section{B} LEMMA{Let $@@$. Then A.} "
        r"PROOF{\[ |\eta| = \eta . \]}",
        r"\eta \le 1",
        r"-1 \le \eta \le 1",
    ),
    "a step size that is set": (
        r"LEMMA{@@ the learning rate $\eta = 2L$.} PROOF{\[ \eta + L = 3L . \]}",
        "Set",
        "We study",
    ),
    "what is assumed to have been shown": (
        r"PROOF{@@ we have shown \[ a_t \le 1 . \] So \[ a_{t+1} \le 1 . \]}",
        "Recall that",
        "Assume that",
    ),
    "what no longer holds": (r"PROOF{We @@ have $A = B$. So \[ A \le B . \]}", "now", "no longer"),
    "an index of a special kind": (
        r"PROOF{Let $t$ be @@. Then $u_t \le v_t$. So \[ u_{t+1} \le v_{t+1} . \]}",
        "an iteration",
        "a communication round",
    ),
    "a supposition after a range": (
        r"PROOF{@@ $a_t \le 1$. Then \[ a_{t+1} \le 1 . \]}",
        r"Suppose that for all $t \ge 0$,",
        r"For $t \ge 0$, suppose that",
    ),
    "a law with letters of its own": (
        r"PROOF{By the @@ $g(x) \le x$, we get \[ g(\eta) \le \eta . \]}",
        "elementary inequality",
        "condition",
    ),
    "the subject of a statement": (
        r"LEMMA{The function $h(u) = 2u$ @@.} PROOF{\[ h(1) + h(2) = 6 . \]}",
        "is good",
        "",
    ),
    "a line with two readings": (
        r"PROOF{\[ A \le 1/2L . \] So \[ A \le @@ + 1 . \]}",
        "1/2L",
        r"\frac{1}{2L}",
    ),
    "an induction on a labelled goal": (
        r"PROOF{We use induction to show \begin{equation}\label{g} a_t \le 1 . \end{equation} "
        r"Suppose that \eqref{g} holds for $0 \le t \le k$, $k \ge 1$. Then \[ a_{@@} \le 2 . \]}",
        "k-1",
        "k+1",
    ),
    "a condition that is said to hold": (
        r"LEMMA{@@ following bound holds \[ A \le 1 . \] Then B.} PROOF{\[ A \le 2 . \]}",
        "Suppose the",
        "The",
    ),
    "an implication as a lemma": (
        r"LEMMA{\[ A \le 1 @@ B \le 1 . \]} LEMMA{C.} PROOF{\[ B \le 2 . \]}",
        r"\quad\text{and}\quad",
        r"\implies",
    ),
    "a list of entries": (
        r"LEMMA{Let $a_1, \dots, a_n @@ 0$. Then A.} PROOF{\[ \sum_{j=1}^n a_j \ge 0 . \]}",
        r"\ge",
        r"\le",
    ),
    "a list that words describe": (
        r"PROOF{Let $a_1, \dots, a_n$ be @@. Then \[ |a_j| = a_j . \]}",
        "nonnegative",
        "nonzero",
    ),
    "an exception": (
        r"PROOF{Note that $g(u) = 0$@@. So \[ g(u) \le 1 . \]}",
        "",
        " unless $u > 1$",
    ),
    "a case that is left out": (
        r"PROOF{We have \[ u \le 1 , \] @@ if $u \le 0$.}",
        "which holds",
        "as there is nothing to prove",
    ),
    "an objective inside its problem": (
        r"\section{A} We solve \[ \min_{u} @@ . \] \section{B} PROOF{\[ F(v) - h(v) = g(v) . \]}",
        r"\left\{ F(u) \triangleq g(u) + h(u) \right\}",
        r"\left\{ F(u) + g(u) + h(u) \right\}",
    ),
    "an objective with no brackets": (
        r"We solve \[ \min_{u} F(u) = @@ . \] PROOF{\[ F(v) \le 2v + 1 . \]}",
        "2u",
        "2v",
    ),
    "weights that describe a definition": (
        r"\section{A} Let \[ S := \sum_{k=1}^N p_k c_k @@ $p_k$ is a weight satisfying "
        r"$p_k \ge 0$. "
        r"\section{B} PROOF{\[ |p_j| = p_j . \]}",
        r", \] where",
        r". \] Sometimes",
    ),
    "a name in passing": (
        r"\section{A} @@ $\kappa = 2L$ matters. \section{B} PROOF{\[ \kappa + L = 3L . \]}",
        "The condition number",
        "Whether",
    ),
    "the inputs of a method in a statement": (
        r"LEMMA{Run the method @@ $\beta = 2L$.} PROOF{\[ \beta + L = 3L . \]}",
        "using",
        "since",
    ),
    "a dimension": (r"Let $x \in \mathbb{R}^@@$. PROOF{\[ d^2 \ge d . \]}", "d", "2"),
    "what is always assumed": (
        r"\section{A} @@, we take \[ g(w) \le 1 . \] \section{B} PROOF{\[ g(w) \le 2 . \]}",
        "Unless stated otherwise",
        "Here",
    ),
}


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_gives_its_fact_and_no_more(checked, name):
    text, *fillings = HABITS[name]
    pairs = zip(fillings, (30, 1), strict=True)
    reports = [checked(text.replace("@@", filling), timeout=limit) for filling, limit in pairs]
    assert [report[-1].verdict == "proved" for report in reports] == [True, False]


def test_a_chain_of_reasons_rests_neither_on_its_later_links_nor_on_what_it_explains(tmp_path):
    path = tmp_path / "main.tex"
    path.write_text(r"\begin{proof} We have \[ A \le 1 \] since \[ A \le B \le 1 . \] \end{proof}")
    lines = sorted(Walk(read_paper(str(path))).run(), key=lambda line: line.number)
    used = [{n for fact in line.step.facts for n in fact.sources} for line in lines]
    assert used == [{1, 2}, set(), {1}]


def test_two_equations_that_agree_only_at_zero_prove_nothing(checked):
    text = r"PROOF{We have \[ u = v . \] Also \[ u = @@ v . \] Hence \[ u = 3 v . \]}"
    assert checked(text.replace("@@", "7"))[-1].verdict != "proved"
    assert checked(text.replace("@@", "3"))[-1].verdict == "proved"


def test_matrices_in_the_semidefinite_order_are_supposed_symmetric(checked):
    text = r"Let $A, B \in \mathbb{R}^{d \times d}$ and $x \in \mathbb{R}^d$. "
    text += r"LEMMA{Suppose that $A \preceq B$. Then C.} PROOF{\[ x^\top A x @@ x^\top B x . \]}"
    assert checked(text.replace("@@", r"\le"))[-1].verdict == "proved"
    assert checked(text.replace("@@", r"\ge"), timeout=1)[-1].verdict != "proved"


def test_an_equation_supposes_no_sign_of_the_terms_of_a_sum(checked):
    text = r"PROOF{Let $w = b W$. Then \[ \ln (W + w g) = \ln (W (1 + g b)) . \]}"
    (link,) = checked(text)[-1].links
    assert link.verdict == "proved"
    assert not {"g > 0", "b > 0"} & set(link.provided)


def test_an_integral_is_supposed_to_be_defined_in_so_many_words(checked):
    text = r"PROOF{\[ \int_0^a u^{-1/2} du + c = c + \int_0^a u^{-1/2} du . \]}"
    (link,) = checked(text)[-1].links
    assert "integral(u^(-1/2), u, 0, a) is defined" in link.provided


def test_a_letter_in_a_range_around_zero_is_not_supposed_positive(checked):
    report = checked(r"Let $x \in [-T, T]$. PROOF{\[ \frac{2}{x} \ge \frac{1}{x} . \]}", timeout=1)
    assert report[-1].verdict != "proved"


def test_what_is_asked_of_a_defined_letter_is_no_condition_of_its_definition(checked):
    report = checked(
        r"\begin{definition} It is good if it satisfies the following: for every $t \ge 1$, "
        r"$b_t F_t \ge 1$, where \[ b_t = 2 F_t . \] \end{definition}"
        r"PROOF{\[ b_t + F_t = 3 F_t . \]}"
    )
    (link,) = report[-1].links
    assert link.verdict == "proved"
    assert not any("F[t]" in text for text in link.provided or ())


def test_a_fact_of_two_rounds_that_is_no_relation_is_not_averaged():
    sorts = {"a": "sequence of random real", "F": "sequence of random real", "k": "int [0, oo)"}
    assumed = [
        "forall t in 0..k: known(a[t] | a[t + 1])",
        "forall t in 0..k: E(a[t + 1] | F[t]) <= a[t]/2",
        "finite_means()",
    ]
    statement = read_statement("E(a[k + 1]) <= (1/2)^(k + 1)*E(a[0])", sorts, assumed)
    assert prove_statement(statement, timeout=30, effort=1)
