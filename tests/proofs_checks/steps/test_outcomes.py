"""What is said of one outcome serves there, and says nothing of a mean."""

SETTING = r"Let $X_t$ be a random variable. Let $\omega \in A$, and suppose $X_t(\omega) \le 1$. "


def verdict(report):
    return report.results[-1].verdict


def test_a_line_at_an_outcome_serves_another(checked):
    assert (
        verdict(checked(rf"$\mathbb{{E}} Y = 0$. {SETTING} Then \[ 2X_t(\omega) \le 2 \]"))
        == "proved"
    )


def test_it_does_not_bound_a_mean(checked):
    assert verdict(checked(SETTING + r"Then \[ \mathbb{E}[X_t] \le 1 \]")) != "proved"
