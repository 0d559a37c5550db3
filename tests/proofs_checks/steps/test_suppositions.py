"""What a link may suppose, and what it then says that it used."""

import pytest


def last_link(checked, text):
    return checked(text)[-1].links[-1]


def test_a_power_that_divides_has_a_positive_base(checked):
    text = r"PROOF{We have \[ \sum_{i=0}^{n} (1 - q)^{n - i} a_i \le (1 - q)^n b . \] Hence "
    link = last_link(checked, text + r"\[ \sum_{i=0}^{n} \frac{a_i}{(1 - q)^i} \le b . \]}")
    assert link.verdict == "proved" and "1 - q > 0" in link.provided


def test_what_every_term_of_a_sum_needs_is_supposed_once(checked):
    link = last_link(
        checked, r"\[ \sum_{i=1}^{n} \frac{(q - 1) a_i}{q - 1} = \sum_{i=1}^{n} a_i \]"
    )
    assert link.verdict == "proved" and link.provided == ["q - 1 != 0"]


def test_the_class_of_a_function_orders_its_constants(checked):
    link = last_link(
        checked,
        r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth and $\mu$-strongly convex. PROOF{"
        r"We have \[ f(x) \le a + \mu b^2 . \] Hence \[ f(x) \le a + L b^2 . \] "
        r"Also \[ \mu \|\nabla f(x)\|^2 + f(x) \le f(x) + L \|\nabla f(x)\|^2 + \mu . \]}",
    )
    assert link.verdict == "proved"


@pytest.mark.parametrize(("start", "follows"), [(3, True), (2, False)])
@pytest.mark.parametrize("x", ["b", "c_t"])
def test_the_series_of_the_exponential(checked, x, start, follows):
    series = rf"\sum_{{k={start}}}^\infty \frac{{{x}^k}}{{k!}}"
    link = last_link(checked, rf"PROOF{{\[ 1 + {x} + {x}^2/2 + {series} = \exp({x}) . \]}}")
    assert (link.verdict == "proved") == follows


def test_a_bound_with_a_rate_is_read(checked):
    link = last_link(checked, r"PROOF{\[ a_n \le 2 b_n + O(1/n) . \]}")
    assert link.cause == "facts"


def test_weights_that_are_divided_by_their_total_are_positive(checked):
    text = r"PROOF{We have \[ \sum_{i=1}^{n} w_i a_i \le c . \] Hence "
    link = last_link(
        checked, text + r"\[ \min_{1 \le i \le n} a_i \le \frac{c}{\sum_{i=1}^{n} w_i} . \]}"
    )
    assert link.verdict == "proved" and any("[i] > 0" in line for line in link.provided)


def test_a_letter_that_multiplies_a_whole_line_is_positive(checked):
    text = r"PROOF{We have \[ (a - b) v \le c \] and \[ a - b \ge 2 . \] Hence \[ v \le c/2 . \]}"
    link = last_link(checked, text)
    assert link.verdict == "proved" and "v > 0" in link.provided


def test_the_factor_of_a_rate_that_is_used_is_not_negative(checked):
    text = r"PROOF{Let $q > 0$, $a_0 > 0$ and $t \ge 0$. We have \[ a_t \le (1 - q)^t a_0 . \] "
    link = last_link(checked, text + r"Hence \[ a_t \le a_0 . \]}")
    assert link.verdict == "proved" and "1 - q >= 0" in link.provided
