import numpy as np
import pytest

from lemmacheck import InputError, derive_lsa
from lemmacheck.numerics import lsa_features, sample_lsa_prompts
from lemmacheck.theory import lsa_coefficients


@pytest.mark.parametrize("prior", ["uniform(0,1)", "uniform(0.7,1)", "beta(1/2,2)"])
def test_sample_moments_approach_the_derived_ones(prior):
    chains, _ = sample_lsa_prompts(100_000, d=2, n=3, p="3/10", prior=prior)
    features = lsa_features(chains)
    H, b = derive_lsa(2, n=3, p="3/10", prior=prior).to_numpy()()
    np.testing.assert_allclose(features.T @ features / len(chains), H, atol=0.007)
    np.testing.assert_allclose(chains[:, -1, -1] @ features / len(chains), b, atol=0.007)


def test_each_prompt_follows_its_own_start_and_kernel():
    chains, kernels = sample_lsa_prompts(2, d=1, n=50_000, p=[0, 1])
    np.testing.assert_allclose(chains.mean(1), [[0, kernels[0, 0]], [1, kernels[1, 1]]], atol=0.01)


def test_coefficients_times_features_is_the_prediction():
    rng = np.random.default_rng(0)
    z, v, A = rng.normal(size=(6, 4)), rng.normal(size=4), rng.normal(size=(4, 3))
    prediction = v @ (z[:-1].T @ z[:-1] / 5) @ A @ z[-1, :-1]
    assert lsa_features(z) @ lsa_coefficients(v, A) == pytest.approx(prediction)


@pytest.mark.parametrize("p", [2, [0.5], [0.5, np.nan]])
def test_a_bad_start_is_refused(p):
    with pytest.raises(InputError, match="probability"):
        sample_lsa_prompts(2, d=1, n=1, p=p)
