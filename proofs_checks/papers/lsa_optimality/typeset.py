"""The main statements in LaTeX, for the HTML report."""

LEMMA_1 = (
    r"X^* = H^{-1} \begin{pmatrix} p^2/2 \\ p^2/3 \\ p^2/12 + p/4 \end{pmatrix}, \qquad "
    r"H = \mathbb{E}[x^2 g g^\top] \succ 0"
)
EQUATION_9 = r"\hat y = v^\top G A x, \qquad G = \frac{1}{n} \sum_{i=1}^n z_i z_i^\top"
EQUATION_10 = (
    r"v = \left(1, \frac{X_2 \pm \sqrt{D}}{2}\right), \quad "
    r"A = \left(X_1, X_2 - X_1 \frac{X_2 \pm \sqrt{D}}{2}\right), \quad D = X_2^2 - 4 X_1 X_3"
)
EQUATION_10_CORRECTED = (
    r"v = \left(1, \frac{X_2 \pm \sqrt{D}}{2 X_1}\right), \quad "
    r"A = \left(X_1, \frac{X_2 \mp \sqrt{D}}{2}\right), \quad D = X_2^2 - 4 X_1 X_3"
)
REACHED = r"\min_{v, A} f(v, A) = \tilde f(X^*)"
REACHED_CORRECTED = rf"X_2^2 \ge 4 X_1 X_3 \implies {REACHED}"
LEMMA_2 = (
    r"H X^* = \begin{pmatrix} c_1/(2n) \\ c_1/(3n) \\ p/4 + c_1/(12n) \end{pmatrix}, \qquad "
    r"c_1 = \sum_i \mathbb{E}[x_i x], \quad c_2 = \sum_{i \ne j} \mathbb{E}[x_i x_j x]"
)
EXAMPLE_1 = r"c_1 = n p (1 - p)^2, \qquad c_2 = n (n - 1) p (1 - p)^4"
EQUATION_11 = r"r = (j - 1) m + s (d + 1) + t"
EQUATION_11_CORRECTED = r"r = (j - 1) m + t + \sum_{k=0}^{s-2} (d - k)"
LEMMA_3 = r"\mathbb{E}[x x^\top \otimes g g^\top] \succ 0"

_ENTRY = r"\mathbb{E}[x_i x_j G_{st} G_{uv}]"
_CONTEXT = r"\frac{1}{n} M_{stuv} + \frac{n-1}{n} M_{st} M_{uv}"
LEMMA_4 = rf"{_ENTRY} = \mathbb{{E}}\left[{_CONTEXT}\right]"
LEMMA_4_CORRECTED = rf"{_ENTRY} = \mathbb{{E}}\left[M_{{ij}} \left({_CONTEXT}\right)\right]"
FACTORISED = _ENTRY + r" = \mathbb{E}[x_i x_j] \, \mathbb{E}[G_{st} G_{uv}]"
THEOREM_1 = r"\tilde f(X^*) \le f^* \le f(\psi(X^*))"
EXAMPLE_2 = (
    r"X^* = \begin{pmatrix} -0.15 & 0.39 & 0.15 & 0.12 & 2.40 & -0.09 \\ "
    r"0.07 & -0.19 & -0.07 & -0.06 & -1.20 & 0.04 \end{pmatrix}"
)
APPENDIX_B = r"f(\psi(X^*)) - \tilde f(X^*) \approx 0.12"

_DESCENT = (
    r"\langle w_l, x \rangle, \quad w_{l+1} = w_l - v_l^\top \nabla R(w_l) \bar A_l, \quad "
    r"R(w) = \frac{1}{n} \sum_{i=1}^n \begin{pmatrix} -x_i \langle w, x_i \rangle \\ "
)
PROPOSITION_3 = "y^{(l)} = " + _DESCENT + r"(\langle w, x_i \rangle - y_{n+1})^2 \end{pmatrix}"
PROPOSITION_3_CORRECTED = (
    "y^{(l)} = -" + _DESCENT + r"\frac{1}{2} (\langle w, x_i \rangle - y_i)^2 \end{pmatrix}"
)
CLAIM_1 = r"g(x, y, k) = g(x, 0, k) + y"
CLAIM_2 = r"g(x, 0, k) = \langle \theta_k, x \rangle"
ENTROPY_RATES = r"\mathbb{E}[H(s_t \mid s_{t-1})] \approx 0.49, \; 0.39, \; 0.39"
REMARK_1 = r"\min_q \mathbb{E}[-\log q(y \mid \text{prompt})] = \mathbb{E}[H(y \mid x)]"
