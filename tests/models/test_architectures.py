"""Each network against its equations, written out with loops, or against Torch's own layer."""

import numpy as np
import pytest
import torch
from scipy.special import softmax

from lemmacheck.models import read_config
from lemmacheck.models.networks import build_network, weights_of


def randomised(model, data):
    config = read_config({"model": model, "data": data, "training": {"precision": "float64"}})
    network, generator = build_network(config).requires_grad_(False), torch.Generator()
    for parameter in network.parameters():
        parameter.normal_(std=0.4, generator=generator)
    return network


def literal_attention(w, x, n, positions, head):
    W_Q, W_K, W_V = (w[f"attention.W_{name}.weight"][head] for name in "QKV")
    scores, values = [], []
    for i in range(n + 1):
        key, value, bias = W_K @ x[i], W_V @ x[i], 0
        if positions == "inputs":
            key = W_K @ (x[i] + w["attention.p_K"][n - i])
            value = W_V @ (x[i] + w["attention.p_V"][n - i])
        elif positions == "keys-values":
            key, value = (
                key + w["attention.p_K"][n - i, head],
                value + w["attention.p_V"][n - i, head],
            )
        elif positions == "bias":
            bias = 10 * w["attention.bias"][head.start // 3, 0, n - i]
        scores.append(key @ (W_Q @ x[n]) + bias)
        values.append(value)
    return w["attention.W_O.weight"][:, head] @ (softmax(scores) @ np.array(values))


@pytest.mark.parametrize("positions", ["inputs", "keys-values", "bias", "absolute", "none"])
def test_the_transformer_follows_equations_22_to_26(positions):
    shape = {"kind": "transformer", "width": 6, "heads": 2, "positions": positions}
    shape |= {"norm": "none", "scale_scores": False, "start_token": False}
    network, tokens = randomised(shape, {"states": 3, "length": 9}), [2, 0, 0, 1, 2, 1]
    weights = weights_of(network)
    x = weights["embedding.weight"][tokens]
    if positions == "absolute":
        x = x + weights["absolute.weight"][:6]
    for layer in ("blocks.0.", "blocks.1."):
        w = {name.removeprefix(layer): value for name, value in weights.items()}
        heads = (slice(0, 3), slice(3, 6))
        x = x + [sum(literal_attention(w, x, n, positions, h) for h in heads) for n in range(6)]
        x = x + [w["W_2.weight"] @ np.maximum(w["W_1.weight"] @ row, 0) for row in x]
    logits = x @ weights["readout.weight"].T + weights["readout.bias"]
    np.testing.assert_allclose(network(torch.tensor([tokens]))[0], logits, atol=1e-10)


def test_the_transformer_sees_the_past_alone():
    network = randomised({"kind": "transformer", "readout": "mlp"}, {})
    first, second = network(torch.tensor([[0, 1, 1, 0, 1], [0, 1, 1, 1, 1]]))
    torch.testing.assert_close(first[:3], second[:3])
    assert (first[3:] != second[3:]).all()


@pytest.mark.parametrize("variant", ["dense", "sparse", "preconditioned", "softmax"])
def test_lsa_follows_equations_5_to_7(variant):
    network = randomised({"kind": "lsa", "layers": 3, "variant": variant}, {"d": 2})
    w, n = weights_of(network), 4
    Z = start = np.random.default_rng(0).normal(size=(3, n + 1))
    M = np.diag([1] * n + [0])
    for layer in range(3):
        if variant == "softmax":
            scores = Z.T @ w["W_k"][layer].T @ w["W_q"][layer] @ Z
            Z = Z + w["W_v"][layer] @ Z @ M @ softmax(scores, axis=0)
            continue
        P, Q = w["P"][layer], w["Q"][layer]
        if variant != "dense":
            P[:2], Q[:, 2] = 0, 0
        if variant == "preconditioned":
            Q[2] = 0
        Z = Z + P @ Z @ M @ (Z.T @ Q @ Z) / n
    assert network(torch.tensor(start[None])).item() == pytest.approx(Z[-1, -1], rel=1e-10)


def test_a_gpt_block_is_torchs_pre_norm_layer():
    block = randomised({"kind": "gpt", "width": 8, "heads": 2}, {}).blocks[0]
    options = {"activation": "gelu", "batch_first": True, "norm_first": True, "dropout": 0}
    theirs = torch.nn.TransformerEncoderLayer(8, 2, 32, **options, dtype=torch.float64)
    theirs.self_attn.in_proj_weight, theirs.self_attn.in_proj_bias = (
        block.qkv.weight,
        block.qkv.bias,
    )
    theirs.self_attn.out_proj, theirs.linear1, theirs.linear2 = block.projection, *block.ff[::2]
    theirs.norm1, theirs.norm2 = block.attention_norm, block.ff_norm
    x = torch.tensor(np.random.default_rng(0).normal(size=(3, 5, 8)))
    future = torch.ones(5, 5, dtype=torch.bool).triu(1)
    torch.testing.assert_close(block(x), theirs(x, future))
    weights = theirs.self_attn(*[theirs.norm1(x)] * 3, attn_mask=future)[1]
    torch.testing.assert_close(block.weights(x).mean(dim=1), weights)


@pytest.mark.parametrize(
    ("size", "width", "layers", "heads"),
    [("tiny", 64, 3, 2), ("small", 128, 6, 4), ("standard", 256, 12, 8)],
)
def test_gpt_has_the_papers_sizes(size, width, layers, heads):
    blocks = build_network(read_config({"model": {"kind": "gpt", "size": size}})).blocks
    assert sum(p.numel() for p in blocks.parameters()) == layers * (12 * width**2 + 13 * width)
    assert blocks[0].heads == heads
