"""What is said of a link comes back in the document's own letters."""

import pytest

from lemmacheck import Result
from lemmacheck.reports.latex import LinkLatex
from lemmacheck.reports.letters import letters

VARS = {"w_": "sequence of vector", "w_star": "vector", "grad_f_of": "map to vector", "k": "int"}


def writer(**fields):
    return LinkLatex(Result(id="a", statement="", verdict="proved", vars=VARS, **fields))


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("varepsilon_tilde", r"\tilde{\varepsilon}"),
        ("B_bf_hat_at", r"\hat{\boldsymbol{B}}"),
        ("L_max", r"L_{\mathrm{max}}"),
        ("phi_0_star_v3", r"\phi_{0}^{*}"),
        ("vol_of", r"\mathrm{vol}"),
        ("lim_k_to_oo_f", r"\mathtt{lim\_k\_to\_oo\_f}"),
    ],
)
def test_a_name_is_the_letter_that_it_was_made_from(name, latex):
    assert letters({name: "real"}) == {name: latex}


def test_two_unknowns_never_look_like_one():
    spelt = letters({"C": "real", "C_v2": "real", "C_": "sequence of real"})
    assert spelt == {"C": "C", "C_v2": r"{C}^{\mathtt{[2]}}", "C_": "C"}


def test_a_formula_has_no_inner_names():
    latex = writer().formula("w_[k + 1] == w_star - grad_f_of(w_[k], k)")
    assert latex == r"w_{k + 1} = {w^{*}} - {\nabla f}(w_{k}, k)"


def test_only_the_formulas_of_a_proofs_line_are_typeset():
    pieces = writer().pieces("convexity at w_star and w_[k], times 2*k")
    assert [latex or text for text, latex in pieces] == [
        *("convexity", " at ", "{w^{*}}", " and ", "w_{k}", ", times ", "2 k")
    ]


def test_a_fact_that_the_proof_cuts_short_is_shown_whole():
    assert list(writer(assume=["k + 1 >= 2"]).pieces("k + 1 ...")) == [
        ("k + 1 >= 2", r"k + 1 \ge 2")
    ]


def test_the_body_of_a_forall_is_typeset():
    *_, (_, body) = writer().pieces("forall i in 1..k: w_[i] == w_star")
    assert body == "w_{i} = {w^{*}}"
