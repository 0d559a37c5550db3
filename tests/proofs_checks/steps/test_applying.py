"""How a general fact is brought to a link. The first text of a pair follows, the second not."""

import pytest

ORACLE = r"""Let $x_0 \in \mathbb{R}^d$. Define \[ x_{k+1} := x_k - \eta g(x_k, z_k) . \]
\begin{assumption} For all $x \in \mathbb{R}^d$,
\[ \mathbb{E}_{z_k}[\|g(x, z_k)\|^2] \le r(x) . \] \end{assumption}"""
STEP = r"""LEMMA{\label{s} Let $a, b > 0$ with $a \le b$, and let $c = m(a, b)$. Then
\[ s(a, c) \le s(a, b) . \]} PROOF{Clear.} LEMMA{B.}"""
MEAN = r"""Let $f_i : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth.
Define \[ F(x) := \frac{1}{n} \sum_{i=1}^n f_i(x) - \langle b, x \rangle . \]"""
SQUARES = r"""Let $A \in \mathbb{R}^{d \times d}$ and $b, x \in \mathbb{R}^d$.
Define \[ F(x) := \frac{1}{2} \|b - Ax\|^2 . \]"""
UPDATE = r"Define \[ x_{k+1} := x_k - \eta_k g_k . \]"
AFTER = r"PROOF{\[ x_{k+1} + \eta g_k = x_k . \]}"
CURVED = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth and $\mu$-strongly convex."
AVERAGE = r"We minimise $f(x) = SHARE \sum_{i=1}^n f_i(x)$. Let each $f_i$ be $L$-smooth."
DESCENT = (
    r"PROOF{\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2}\|y - x\|^2 \]}"
)
PROJECTED = r"Define \[ x_{t+1} := \Pi_K(x_t - g_t) . \]"
UNBIASED = r"""\begin{assumption} For all $x$, $\mathbb{E}_\xi[g(x; \xi)] = \nabla f(x)$.
\end{assumption} Define \[ x_{t+1} := x_t - g(x_t; \xi_t) . \]"""
TRACE = r"PROOF{\[ \mathrm{tr}(A + I) = \mathrm{tr}(A) + d . \]}"
GROWTH = r"PROOF{\[ f(y) - f^* \ge \frac{\mu}{2} \|y - x^*\|^2 . \]}"
LIPSCHITZ = r"""\begin{assumption} For all $u, v \in WHERE$,
$\|\nabla f(u) - \nabla f(v)\| \le L \|u - v\|$. \end{assumption}"""
GROWING = r"""\begin{definition}[Linear growth] A function $h$ has it if, for all $x$,
\[ h(x) \le c x . \] \end{definition}"""
GROWS = r"PROOF{\[ h(2y) \le 2 c y . \]}"
BELOW = r"PROOF{\[ y \le 2c . \]}"
PAIRS = {
    "a point that the mean holds fixed": (
        ORACLE + r"PROOF{\[ \mathbb{E}_{z_k}[\|g(x_k, z_k)\|^2] \le r(x_k) . \]}",
        ORACLE + r"PROOF{\[ \mathbb{E}_{z_k}[\|g(x_{k+1}, z_k)\|^2] \le r(x_{k+1}) . \]}",
    ),
    "a letter that the lemma defines": (
        STEP + r"PROOF{Let $0 < u \le v$ and $w = m(u, v)$. By \ref{s}, \[ s(u, w) \le s(u, v) \]}",
        STEP + r"PROOF{Let $0 < u \le v$ and $w = m(v, u)$. By \ref{s}, \[ s(u, w) \le s(u, v) \]}",
    ),
    "a letter that the lemma defines, and the proof does not": (
        STEP + r"PROOF{Let $0 < u \le v$. By \ref{s}, \[ s(u, m(u, v)) \le s(u, v) . \]}",
        STEP + r"PROOF{Let $0 < u \le v$. By \ref{s}, \[ s(u, w) \le s(u, v) . \]}",
    ),
    "the formal letter of a definition": (
        r"Let $a = 2b$. Define $h(a) := a^2$. PROOF{\[ h(2y) = 4y^2 . \]}",
        r"Let $a = 2b$. Suppose that $h(a) = a^2$. PROOF{\[ h(2y) = 4y^2 . \]}",
    ),
    "a semicolon between arguments, in the text": (
        r"PROOF{Let $c = h(a; b)$. Then \[ c + h(a; b) = 2c . \]}",
        r"PROOF{Let $c = h(a; b)$. Then \[ c + h(ab) = 2c . \]}",
    ),
    "a definition beside one at another kind of argument": (
        r"Define $h(a) := 2a$ and $h(g(a)) := 3$. PROOF{\[ h(y) = 2y . \]}",
        r"Define $h(a) := 2a$ and $h(b) := 3$. PROOF{\[ h(y) = 2y . \]}",
    ),
    "a definition later in the chain": (
        r"PROOF{\[ 2ab \le u(a, b) \doteq a^2 + b^2 . \]}",
        r"PROOF{\[ 2ab \le u(a, b) = a^2 + b^2 . \]}",
    ),
    "an earlier entry, which must exist": (
        r"PROOF{Let $t \ge 0$. For all $s \ge 0$, $a_s \le 1$. So \[ a_{t-1} \le 1 . \]}",
        r"PROOF{Let $t \ge 0$. For all $s \ge 3$, $a_s \le 1$. So \[ a_{t-1} \le 1 . \]}",
    ),
    "the gradient of a finite sum": (
        MEAN + r"PROOF{\[ \nabla F(y) = \frac{1}{n} \sum_{i=1}^n \nabla f_i(y) - b . \]}",
        MEAN + r"PROOF{\[ \nabla F(y) = \frac{1}{n} \sum_{i=1}^n \nabla f_i(y) + b . \]}",
    ),
    "the gradient of least squares": (
        SQUARES + r"PROOF{\[ \nabla F(x) = A^\top (Ax - b) . \]}",
        SQUARES + r"PROOF{\[ \nabla F(x) = A (Ax - b) . \]}",
    ),
    "a fixed step size": (
        UPDATE + r"LEMMA{With a fixed step size $\eta$, A.}" + AFTER,
        UPDATE + r"LEMMA{With a first step size $\eta$, A.}" + AFTER,
    ),
    "a value that the experiments choose": (
        UPDATE + r"\section{Method} Let $\eta_k = \eta$ for all $k$. \section{Proofs}" + AFTER,
        UPDATE + r"\section{Experiments} Let $\eta_k = \eta$ for all $k$. \section{Proofs}" + AFTER,
    ),
    "the moments of a normal law": (
        r"PROOF{Let $z \sim N(0, \sigma^2)$. Then \[ \mathbb{E}[z^4 + z] = 3\sigma^4 . \]}",
        r"PROOF{Let $z \sim N(0, \sigma)$. Then \[ \mathbb{E}[z^4 + z] = 3\sigma^2 . \]}",
    ),
    "the two constants of one function": (
        CURVED + r"PROOF{We have $f(x) \le 1$. So \[ \mu + L \le 2L . \]}",
        CURVED + r"PROOF{We have $f(x) \le 1$. So \[ 2\mu \le L . \]}",
    ),
    "the least value, at a point that is called optimal": (
        CURVED + r"Let $x^*$ be its minimiser." + GROWTH,
        CURVED + r"Let $x^*$ be a local minimiser." + GROWTH,
    ),
    "a gradient, by the height above the infimum": (
        CURVED + r"Let $f^* := \inf_x f(x)$. PROOF{\[ \|\nabla f(y)\|^2 / 2 \le (f(y) - f^*) L \]}",
        CURVED + r"Let $f^* := \inf_x f(x)$. PROOF{\[ \|\nabla f(y)\|^2 \le (f(y) - f^*) L \]}",
    ),
    "the class of an average": (
        AVERAGE.replace("SHARE", r"\frac{1}{n}") + DESCENT,
        AVERAGE.replace("SHARE", r"\frac{2}{n}") + DESCENT,
    ),
    "a Lipschitz gradient, written out": (
        LIPSCHITZ.replace("WHERE", r"\mathbb{R}^d") + DESCENT,
        LIPSCHITZ.replace("WHERE", "K") + DESCENT,
    ),
    "a subgradient": (
        r"PROOF{Let $g \in \partial h(x)$. \[ h(x) - h(u) \le \langle g, x - u \rangle . \]}",
        r"PROOF{Let $g \in \partial h(u)$. \[ h(x) - h(u) \le \langle g, x - u \rangle . \]}",
    ),
    "a supremum, at the best point of its set": (
        r"Let $b \in \arg\min_{h \in H} S(h)$. PROOF{\[ R(b) \le \sup_{h \in H} R(h) . \]}",
        r"Let $b \in \arg\min_{h \in G} S(h)$. PROOF{\[ R(b) \le \sup_{h \in H} R(h) . \]}",
    ),
    "a point to which another vector is tied": (
        r"\begin{assumption}$\|\nabla f(w)\| \le c$.\end{assumption}"
        + r"\[\|\nabla f(u)\| \le c\]",
        r"\begin{assumption}$\|g - \nabla f(w)\| \le c$.\end{assumption}"
        r"\[ \|g - \nabla f(u)\| \le c \]",
    ),
    "a named condition, which is not the conclusion": (
        GROWING + r"LEMMA{If $h$ satisfies linear growth, then it is tame.}" + GROWS,
        GROWING + r"LEMMA{If $h$ is tame, then it satisfies linear growth.}" + GROWS,
    ),
    "a case, and the other direction of a lemma": (
        r"PROOF{Suppose $c > 1$. The other direction of Lemma \ref{b} gives \[ 2c > 2 . \]}",
        r"PROOF{Suppose $c > 1$. The other direction is as follows: \[ 2c > 2 . \]}",
    ),
    "the whole chain that a statement asks of a letter": (
        r"LEMMA{Let $y = 2a$, where $a$ is such that \[ b \le a \le c . \] Then A.}" + BELOW,
        r"LEMMA{Let $y = 2a$. Then \[ b \le a \le c . \]}" + BELOW,
    ),
    "a codomain": (
        r"Let $h : A \times B \to [0, 1]$. PROOF{\[ h(a, b)^2 \le h(a, b) . \]}",
        r"Let $h : A \times B \to [0, 2]$. PROOF{\[ h(a, b)^2 \le h(a, b) . \]}",
    ),
    "a simplex": (
        r"PROOF{Let $p \in \Delta_K$, $c_i \le 1$ for all $i$. \[ \sum_{i=1}^K p_i c_i \le 1 \]}",
        r"PROOF{Let $p \in \Delta_M$, $c_i \le 1$ for all $i$. \[ \sum_{i=1}^K p_i c_i \le 1 \]}",
    ),
    "a projection": (
        PROJECTED + r"PROOF{Let $u \in K$. \[ \|x_{t+1} - u\| \le \|x_t - g_t - u\| . \]}",
        PROJECTED + r"PROOF{Let $u \in M$. \[ \|x_{t+1} - u\| \le \|x_t - g_t - u\| . \]}",
    ),
    "the sample of a round": (
        UNBIASED + r"PROOF{\[ \mathbb{E}_t[g(x_t; \xi_t)] = \nabla f(x_t) . \]}",
        UNBIASED + r"PROOF{\[ \mathbb{E}_t[g(x_t; \xi_{t-1})] = \nabla f(x_t) . \]}",
    ),
    "the trace of the identity": (
        r"Let $A \in \mathbb{R}^{d \times d}$." + TRACE,
        r"Let $A \in \mathbb{R}^{m \times m}$ and $x \in \mathbb{R}^d$." + TRACE,
    ),
    "the sign of what is defined as a size": (
        r"Define $n(x) := |x - c|$ and $r_t := n(x_t)$. PROOF{\[ q - r_t \le q . \]}",
        r"Define $n(x) := x - c$ and $r_t := n(x_t)$. PROOF{\[ q - r_t \le q . \]}",
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_fact_is_applied_only_where_it_holds(checked, name):
    last = (checked(text)[-1].links for text in PAIRS[name])
    assert [links[0].verdict == "proved" for links in last] == [True, False]


def test_a_rate_among_the_facts_does_not_stop_the_link(checked):
    text = r"PROOF{Suppose $a \lesssim b$ and $a \le 1$. Then \[ a \le 2 + b^2 . \]}"
    assert checked(text)[-1].verdict == "proved"


def test_a_false_sum_is_refuted_after_a_true_one(checked):
    assert [result.verdict for result in checked(r"\[ 1 \le 2 \] \[ 7 < 1 \]")] == [
        "proved",
        "refuted",
    ]


@pytest.mark.parametrize("use", ["", "We have $f(x) \\le 1$."])
def test_a_condition_number_is_not_refuted_below_one(checked, use):
    text = CURVED + rf"PROOF{{Let $\kappa = L/\mu$. {use} Hence \[ \kappa + 1 \le 2\kappa . \]}}"
    assert checked(text)[-1].verdict != "refuted"


@pytest.mark.parametrize(("point", "follows"), [("x_{t+1}", True), ("x_{t+2}", False)])
def test_a_lemma_with_letters_of_its_own_holds_where_they_are_defined_alike(
    checked, point, follows
):
    text = (
        r"LEMMA{Let $x, y \in \mathbb{R}^d$, $r = \|y - x\|$ and $J = g(x) + h(y)$. "
        r"Then \[ J \le 1 + r^2 . \]}"
        rf"PROOF{{Omitted.}} LEMMA{{It is small.}} PROOF{{Let $r_t = \|{point} - x_t\|$ and "
        r"$J_t = g(x_t) + h(x_{t+1})$. Then \[ 2 J_t \le 2 + 2 r_t^2 . \]}"
    )
    assert (checked(text)[-1].links[-1].verdict == "proved") == follows


def test_an_older_equation_is_used_from_right_to_left(checked):
    rows = "".join(rf"Also \[ u_{n} \le v_{n} + 1 . \] " for n in range(4))
    text = rf"PROOF{{We have \[ 2 a = b c . \] {rows} Finally \[ b c = 2 a . \]}}"
    assert checked(text)[-1].links[-1].verdict == "proved"
