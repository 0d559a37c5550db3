"""Which facts a link is offered, and what is supposed for it."""


def links(report):
    return [link for result in report.results for link in result.links]


def test_a_row_that_undoes_a_slip_does_not_follow_from_it(checked):
    rows = r"g(x) &= g(x) + h(x) \\ &= g(x)"
    first, second = links(checked(rf"PROOF{{We have \begin{{align*}}{rows}\end{{align*}}}}"))
    assert first.verdict != "proved" and second.verdict != "proved"


def test_a_chain_may_apply_its_own_recurrence_again(checked):
    text = r"PROOF{Let $0 < q < 1$. We have \[ a_{k+1} \le q a_k \le q^2 a_{k-1} . \]}"
    first, second = links(checked(text))
    assert (first.verdict, second.verdict) == ("skipped", "proved")
    assert links(checked(text.replace("q^2", "q^3")))[1].verdict == "skipped"


def test_a_copied_side_follows_from_the_line_before_and_one_bound(checked):
    text = r"""LEMMA{Suppose that $0 < p(y) \le q(y)$ and $r(y) \le 3$.}
    PROOF{We have \[ s \le w(y) \log(1 + p(y)) + r(y). \]
    Hence \[ s \le w(y) \log(1 + q(y)) + r(y). \]}"""
    last = links(checked(text))[-1]
    assert last.verdict == "proved"
    assert last.provided == ["w(y) > 0"]
    assert not any("<= 3" in fact["statement"] for fact in last.given)


def test_a_shared_factor_with_a_stated_sign_is_not_supposed_positive(checked):
    text = r"""LEMMA{Suppose that $w < 0$ and $p(y) \le q(y)$.}
    PROOF{We have \[ 1 + w e^{p(y)} \le 1 + w e^{q(y)}. \]}"""
    assert links(checked(text))[-1].verdict != "proved"


def test_a_sum_is_split_at_a_letter(checked):
    text = r"PROOF{We have \[ \sum_{i=1}^n a_i = \sum_{i=1}^{m} a_i + \sum_{i=m+1}^n a_i. \]}"
    (link,) = links(checked(text))
    assert link.verdict == "proved"
    assert len(link.provided) == 2
