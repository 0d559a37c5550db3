"""In a text on information, `P_X` adds up to 1 over its whole alphabet."""

import pytest

SETTING = r"We study the mutual information. Then \[ %s \]"


@pytest.mark.parametrize(
    ("link", "is_proved"),
    [
        (r"\sum_{x \in \mathcal{X}} 3 P_X(x) = 3", True),
        (r"\sum_x P_X(x) (2 - \log P_X(x)) = 2 + H(X)", True),
        (r"\sum_{x \in \mathcal{A}} 3 P_X(x) = 3", False),
        (r"\sum_x 3 P_{Y|X}(y|x) = 3", False),
        (r"\sum_x P_X(x) \log P_X(x) = H(X)", False),
    ],
)
def test_sums_of_masses(checked, link, is_proved):
    assert (checked(SETTING % link).results[-1].verdict == "proved") == is_proved
