"""Each slip is planted in a line that is right by hand, so the edit that mends it is known."""

import copy

import pytest

from lemmacheck import verify
from lemmacheck.proofs_checks.results.report import is_alarm
from lemmacheck.proofs_checks.steps.facts import Step
from lemmacheck.proofs_checks.steps.slips import finding
from lemmacheck.proofs_checks.steps.slips.collecting import drops_a_term
from lemmacheck.proofs_checks.steps.slips.ranking import ranked
from lemmacheck.proofs_checks.steps.slips.repairs import Candidate
from lemmacheck.proofs_checks.steps.slips.sites import replacing, sites
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.tree import Domain

VECTORS = r"Let $x, g \in \mathbb{R}^d$. "
SLOW = 100  # so that no outcome depends on the load


@pytest.fixture
def alarms(checked):
    def found(text):
        report = checked(text, timeout=SLOW)
        return [link for result in report for link in result.links if is_alarm(link)]

    return found


@pytest.mark.parametrize(
    ("text", "kind", "new"),
    [
        (r"\[ (a + b)^2 = a^2 + 3ab + b^2 \]", "constant", "2"),
        (r"\[ (a - b)(a + b) c = a^2 c + b^2 c \]", "sign", "-(b^2*c)"),
        (
            VECTORS + r"\[ \|x - s g\|^2 = \|x\|^2 - 2s\langle x, g\rangle + s\|g\|^2 \]",
            "exponent",
            "s^2",
        ),
        (r"Let $n \ge 1$. \[ \sum_{i=1}^n (a_{i+1} - a_i) = a_n - a_1 \]", "index", "a[n + 1]"),
        (VECTORS + r"\[ \|x + g\|^2 \le \|x\|^2 + 2\|g\|^2 \]", "constant", "2*norm(x)^2"),
        (r"\[ (s_k + c)(u + v) = s_k u + s v + cu + cv \]", "letter", "s_[k]"),
        (r"\[ (a + b)(c + u) = ac + au + bc + u \]", "factor", "b*u"),
        (r"\[ (a + b)^3 = a^3 + 3a^2 b + b^3 \]", "term", "3*a*b^2"),
        (r"\[ 2^{-a} + 3^{-b} \cdot 3 = 2^{a} + 3^{b - 1} \]", "sign", "2^(-a) + 3^(-(b - 1))"),
        (
            r"We know \[ p + 3q \le 2r + w . \] Rearranging, \[ p - w \le 2r - 6q . \]",
            "constant",
            "3",
        ),
        (
            r"Let $X$ be a random variable. \[ \mathbb{E}[X^2] \le (\mathbb{E}[X])^2 \]",
            "direction",
            ">=",
        ),
    ],
)
def test_the_edit_that_mends_a_slip_is_found(alarms, text, kind, new):
    found = [
        (one.suspect["edit"]["kind"], one.suspect["edit"]["new"])
        for one in alarms(f"PROOF{{{text}}}")
    ]
    assert found == [(kind, new)]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ u^2 + c\,w = u^2 + b\,w \]",  # b may be c
        r"\[ \max(\log p, \log(1/p)) = \log p \]",  # p may be above 1
        r"\[ r + 2c \le r + D - 2c \]",  # D may be 4c
        r"\[ (1 + a)(1 + b) \ge 1 + a + b \]",  # both may be positive
        r"\[ -\frac{u^2}{s^2} \ge -\frac{u^2}{s(s - 1)} \]",  # s may be above 1
        r"\[ a_k \le \sum_{k=1}^n a_k \]",
        r"\[ (a + b)^2 + w = a^2 + 2ab + b^2 \]",  # w may be 0
        r"In one run \[ u/v = 0.25 . \] In the next \[ u/v = 0.5 . \]",
        r"Let $Z$ be a random variable. \[ \mathbb{E}[Z w] + 1 = w + 1 \]",  # its mean may be 1
        r"By differentials, \[ d\,(u^2 + v^2) = 2 u\,d\,u + 2 v\,d\,v \]",
        r"\[ \sum_{i=1}^n a_i + b_i \le \sum_{i=1}^n c_i \]",
        r"Let $Z$ be random and $x < m$. \[ \mathbb{P}(Z < x) \le \exp(-2 (x - m)^2) \]",
        r"\[ \sum_{i=1}^n \frac{2 \rho u_i^2}{w^2} \le \frac{2}{w^2} \sum_{i=1}^n u_i^2 \]",
        r"By definition \[ L(a) = \max_{u \in U} L(u) \]",
        r"Let $Y$ be a random word. \[ \mathbb{P}(Y = 011) = \mathbb{P}(Y = 11) + 1 \]",
    ],
)
def test_what_a_missed_fact_would_explain_raises_no_alarm(alarms, text):
    assert alarms(f"PROOF{{{text}}}") == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\[ 2a + 3b + b = 5a + 7b \]", "`a` has 2 on the left and 5 on the right"),
        (r"\[ \sum_{j=1}^n h(w_j) \le 4/w_j + \sum_{j=1}^n c_j \]", "outside the sum over `j`"),
        (
            r"\[ \sum_{j=1}^n h(w_j) = \sum_{j=1}^n \log(w_m) \]",
            "`w[m]` where the other side has `w[j]`",
        ),
        (r"\[ G_t(\sum_{t=1}^T c_t) \le 1 \]", "outside the sum over `t`"),
        (
            r"\[ h(e^{-a u}/(1 + u)) = p(e^{-a u}) + q(e^{-b u}/(1 + u)) \]",
            "`b` occurs only once",
        ),
        (
            r"\begin{align*} 2R &\le e^{u + v + w} + A \\ 2R &= e^{u + v + w} + B C \end{align*}",
            "give only a bound",
        ),
        (r"\[ h(u) \le \frac12 (u + v)) + 1 \]", "closes nothing"),
        (
            r"\[ R \le h(u) + M s^2 e^{u + v + w + z} \] and so \begin{align*}"
            r"R &\le p(u) + M s_1^2 e^{u + v + w + z} \\"
            r"&\le q(u) + M s^2 e^{u + v + w + z} \end{align*}",
            "where the rows before and after it have `M*s^2`",
        ),
    ],
)
def test_a_fault_with_no_repair_is_named(alarms, text, words):
    found = alarms(f"PROOF{{{text}}}")
    assert [words in one.suspect["reason"] for one in found] == [True]
    assert not any("repair" in one.suspect for one in found)


def test_a_wrong_factor_before_a_count_of_coincidences_is_found(alarms):
    count = r"\sum_{t=1}^T \mathbb{1}(A_t = k)"
    text = rf"Let $A_t$ be random variables. \[ \mathbb{{E}}[{count}] = 2 \sum_{{t=1}}^T "
    assert len(alarms(rf"PROOF{{{text} \mathbb{{P}}(A_t = k) \]}}")) == 1


def test_a_half_open_interval_is_no_stray_bracket(alarms):
    assert alarms(r"PROOF{\[ \mu((0, 1]) \approx 1 \]}") == []


def test_an_edit_that_was_only_tested_is_no_repair(alarms, monkeypatch):
    monkeypatch.setattr(finding, "proof_of", lambda *_: None)
    (alarm,) = alarms(r"PROOF{\[ (a + b)^2 = a^2 + 3ab + b^2 \]}")
    assert "repair" not in alarm.suspect and "not proved" in alarm.suspect["reason"]


def test_one_wrong_side_raises_one_alarm(alarms):
    chain = r"\begin{align*} (a + b)^2 &= a^2 + 3ab + b^2 \\ &= a(a + 2b) + b^2 \end{align*}"
    (alarm,) = alarms(f"PROOF{{{chain}}}")
    assert alarm.suspect["repair"] == "(a + b)^2 == a^2 + 2*a*b + b^2"


def test_an_end_with_no_value_does_not_hide_a_witness(alarms):
    (alarm,) = alarms(r"LEMMA{Let $u \in [0, 1]$. Then \[ \log(u) \le u - 2 . \]}")
    assert alarm.verdict == "refuted"


def test_verify_replays_a_repair_and_rejects_a_forged_one(checked):
    report = checked(r"PROOF{\[ (a + b)^2 = a^2 + 3ab + b^2 \]}", timeout=SLOW)
    assert [replay.replayed for replay in verify(report)] == [True]
    for keys in (["repair"], ["repair", "statement"]):
        forged = copy.deepcopy(report.results[0].links[0])
        forged.suspect["repair"] = "(a + b)^2 == a^2 + 4*a*b + b^2"
        if "statement" in keys:
            forged.suspect["evidence"]["statement"] = forged.suspect["repair"]
        assert [replay.replayed for replay in verify(forged)] == [False]


@pytest.mark.parametrize(
    ("new", "drops"), [("-5*b/4 + b", True), ("b - b/4 + 0*c", False), ("b - b/2", False)]
)
def test_a_number_that_grows_until_it_cancels_a_term_is_seen_to_drop_it(new, drops):
    assert drops_a_term(parse_expression("b - b/4"), parse_expression(new)) == drops


def weakened(link, new, **evidence):
    """What `ranked` keeps of an edit of the right side that held in four models."""
    sorts = dict.fromkeys("abc", Domain())
    (link,) = read_statement(link).links
    edit = replacing("sign", sites(link, sorts)[0], parse_expression(new))
    flags = dict.fromkeys(["textbook", "trivial", "undoes", "restates", "vanishes"], False)
    found = Candidate(edit, models=4, failing=0.5, weaker=True, **flags, **evidence)
    return ranked(Step((), ()), link, [found])


def test_a_bound_is_cut_into_a_sum_only_where_the_line_before_has_that_sum():
    assert not weakened("c <= a*b", "a + b", tight=3, alone=False, copied=0)
    assert weakened("c <= a*b", "a + b", tight=3, alone=False, copied=1)


def test_an_edit_that_needs_no_facts_and_is_tight_in_one_model_is_chance():
    assert not weakened("c <= a - b", "b - a", tight=1, alone=True, copied=0)
    assert weakened("c <= a - b", "b - a", tight=2, alone=True, copied=0)


def test_an_edit_that_fits_only_a_sum_of_one_term_is_not_offered(alarms):
    """On the left `w_1` has the weight 2 and `w_2` has 9, so no constant mends this."""
    left = r"u + \sum_{k=1}^{i-1} w_k \sum_{j=1}^{k} \sum_{l=1}^{j} (l+j)"
    found = alarms(rf"PROOF{{We have \[ {left} = u + 7\sum_{{k=1}}^{{i-1}} w_k . \]}}")
    assert "constant" not in [link.suspect.get("edit", {}).get("kind") for link in found]
