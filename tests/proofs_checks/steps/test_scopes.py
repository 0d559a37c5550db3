"""Each pair differs only in whether the fact that its last display needs is in force."""

import pytest

H = r"LEMMA{\label{h} For all $0 < u \le 1$, \[ h(u) \le 3u . \]}"
PAIRS = {
    "another theorem's hypothesis": (
        r"LEMMA{Let $c \ge 4$. Then A.} PROOF{\[ 2 \le c . \]}",
        r"LEMMA{Let $c \ge 4$. Then A.} LEMMA{Let $c > 0$. Then B.} PROOF{\[ 2 \le c . \]}",
    ),
    "a line of a proof that has ended": (
        r"PROOF{We have \[ A \le B . \] Hence \[ A \le B + 1 . \]}",
        r"PROOF{We have \[ A \le B . \]} PROOF{Hence \[ A \le B + 1 . \]}",
    ),
    "a goal": (
        r"PROOF{We have $A \le B$. Hence \[ A \le B + 1 . \]}",
        r"PROOF{It suffices to show $A \le B$. Hence \[ A \le B + 1 . \]}",
    ),
    "a consequence in the same sentence": (
        r"PROOF{We have \[ A \le B + 1 , \] since $A \le B$.}",
        r"PROOF{We have \[ A \le B + 1 , \] and so $2A \le 2B + 2$.}",
    ),
    "a case under an if": (
        r"PROOF{If $x \ge 0$, then \[ |x| = x . \]}",
        r"PROOF{If $x \ge 0$, then $|x| = x$. If $x < 0$, then $y = x$. So \[ |x| = x . \]}",
    ),
    "a case that was supposed": (
        r"PROOF{Suppose $x \ge 1$. Then $y \ge x$. So \[ y \ge 1 . \]}",
        r"PROOF{Suppose $x \ge 1$. Then $y \ge 1$. Now suppose $x < 1$. So \[ y \ge 1 . \]}",
    ),
    "a value for a figure": (
        r"PROOF{Let $\epsilon = 0.1$. Then \[ \epsilon^2 \le \epsilon/2 . \]}",
        r"PROOF{Figure 2 takes $\epsilon = 0.1$. Now \[ \epsilon^2 \le \epsilon/2 . \]}",
    ),
    "an example": (
        r"Define $g(x) := 2x$. PROOF{\[ g(y) + g(z) = g(y + z) . \]}",
        r"\begin{example} Define $g(x) := 2x$. \end{example} PROOF{\[ g(y) + g(z) = g(y + z) . \]}",
    ),
    "a definition that was replaced": (
        r"PROOF{Let $c = 2a$. Then \[ c + a = 3a . \]}",
        r"PROOF{Let $c = 2a$. Now let $c = 5b$. Then \[ c + a = 3a . \]}",
    ),
    "a lemma's range": (
        H + r"LEMMA{Let $0 < s \le 1/2$. Then A.} PROOF{\[ h(2s) \le 6s . \]}",
        H + r"LEMMA{Let $0 < s \le 1$. Then A.} PROOF{\[ h(2s) \le 6s . \]}",
    ),
    "the statement being proved": (
        H + r"LEMMA{Then A.} PROOF{\[ h(1) \le 3 . \]}",
        H + r"PROOF{\[ h(1) \le 3 . \]}",
    ),
    "a statement that rests on it": (
        r"LEMMA{\label{a}\[ A \le 1 . \]} PROOF{Clear.} LEMMA{\label{b} B.} PROOF{\[ A \le 2 . \]}",
        r"LEMMA{\label{a}\[ A \le 1 . \]} PROOF{\ref{b}} LEMMA{\label{b} B.} PROOF{\[A \le 2\]}",
    ),
    "an index that stands for one value": (
        r"PROOF{For every $t$, $a_t \le 1$. So \[ a_{t+1} + a_t \le 2 . \]}",
        r"PROOF{For some $t$, $a_t \le 1$. So \[ a_{t+1} + a_t \le 2 . \]}",
    ),
    "an induction hypothesis": (
        r"PROOF{By induction. Suppose $a_t \le 1$. Now $a_{t+1} \le a_t$. So \[a_{t+1} \le 1\]}",
        r"PROOF{By induction. Suppose $a_t \le 1$. So \[ a_{t+1} \le 1 . \]}",
    ),
    "a hypothesis on the same index as the conclusion": (
        r"LEMMA{Suppose $a_t \le 1$ for all $t$. Then $a_{t+1} \le 2$.} PROOF{\[ a_{t+1} \le 1 \]}",
        r"LEMMA{Suppose $a_t \le 1$. Then $a_{t+1} \le 2$.} PROOF{\[ a_{t+1} \le 1 \]}",
    ),
    "an event": (
        r"PROOF{We have $Z \le 1$. So \[ \mathbb{E}[Z] \le 2 . \]}",
        r"PROOF{With high probability, $Z \le 1$. So $Z \le 2$. So \[ \mathbb{E}[Z] \le 2 . \]}",
    ),
    "the range of a summed line": (
        r"PROOF{For $t \ge 1$, $a_t \le 1$. So with $T \ge 1$, \[ \sum_{t=1}^T a_t \le T . \]}",
        r"PROOF{For $t \ge 2$, $a_t \le 1$. So with $T \ge 1$, \[ \sum_{t=1}^T a_t \le T . \]}",
    ),
    "an assumption that the statement does not name": (
        r"\begin{assumption}\label{a} $A \le 1$. \end{assumption}"
        r"\begin{assumption}\label{b} $B \le 1$. \end{assumption}"
        rf"LEMMA{{Under Assumption \ref{{{label}}}, C.}} PROOF{{\[ A \le 2 . \]}}"
        for label in "ab"
    ),
    "a sign that the text leaves open": (
        r"PROOF{\[ \frac{1}{x} + 1 > 1 . \]}",
        r"PROOF{Let $x < 0$. \[ \frac{1}{x} + 1 > 1 . \]}",
    ),
    "facts that contradict each other": (
        r"PROOF{We have $a \le b$ and $b \le c$. So \[ a \le c . \]}",
        r"PROOF{We have $a \le b$ and $b + 1 \le a$. So \[ a + b \le c . \]}",
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_fact_is_used_only_where_it_is_in_force(checked, name):
    follows, does_not = (checked(text)[-1].verdict == "proved" for text in PAIRS[name])
    assert (follows, does_not) == (True, False)


def test_a_conclusion_follows_from_its_proof_but_not_from_one_of_its_cases(checked):
    lemma = r"LEMMA{Let $x > 0$. Then \[ g(x) \le 2 . \]}"
    assert checked(lemma + r"PROOF{We have $g(x) \le 1$.}")[0].verdict == "proved"
    assert checked(lemma + r"PROOF{Suppose $x \le 1$. Then $g(x) \le 1$.}")[0].verdict != "proved"
