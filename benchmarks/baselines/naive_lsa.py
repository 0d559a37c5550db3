"""Literal Torch version of section 3.3 of the LSA paper: the speed baseline.

One linear self-attention layer, Z + P Z M (Z^T Q Z) / n (equations 6, 7 and 9),
trained by full-batch gradient descent on length-2 Markov chains. The forward
pass is deliberately written as printed, with the (n+1) x (n+1) score matrix.
"""

import torch


def make_prompts(prompts, n, p, generator):
    """Return Z of shape (prompts, 2, n+1), query label hidden, and that label."""
    p01, p11 = torch.rand(2, prompts, 1, generator=generator)
    x = (torch.rand(prompts, n + 1, generator=generator) < p).float()
    p_one = p01 + (p11 - p01) * x
    y = (torch.rand(prompts, n + 1, generator=generator) < p_one).float()
    z = torch.stack([x, y], dim=1)
    z[:, 1, n] = 0
    return z, y[:, n]


def predict(z, b, a):
    """Bottom-right entry of the layer's output; b is (d+1,) and a is (d+1, d)."""
    d, n = z.shape[1] - 1, z.shape[2] - 1
    p = torch.cat([z.new_zeros(d, d + 1), b[None]])
    q = torch.cat([a, z.new_zeros(d + 1, 1)], dim=1)
    mask = torch.eye(n + 1, dtype=z.dtype)
    mask[n, n] = 0
    return (z + p @ z @ mask @ (z.mT @ q @ z) / n)[:, d, n]


def train(z, y, b, a, epochs, lr=0.07, forward=predict):
    """Yield (loss before the step, b, a after the step) for each epoch."""
    b, a = b.clone().requires_grad_(), a.clone().requires_grad_()
    for _ in range(epochs):
        loss = (forward(z, b, a) - y).square().mean()
        grad_b, grad_a = torch.autograd.grad(loss, [b, a])
        with torch.no_grad():
            b -= lr * grad_b
            a -= lr * grad_a
        yield loss.item(), b.detach().clone(), a.detach().clone()
