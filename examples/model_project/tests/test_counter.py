from hypothesis import given
from models.counter import chance_of_one

from lemmacheck import check_model
from lemmacheck.proofs_checks import strategies


def test_it_is_the_add_one_estimator():
    result = check_model(chance_of_one, "add-one", tolerance=1e-9, max_length=64)
    assert result.verdict == "tested", str(result)


@given(strategies.prompts(max_length=30))
def test_swapping_the_bits_swaps_the_prediction(prompt):
    swapped = tuple(1 - bit for bit in prompt)
    assert abs(chance_of_one(prompt) + chance_of_one(swapped) - 1) < 1e-12
