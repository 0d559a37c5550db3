"""Rigorous evaluation of a claim's tree at a point, in exact and ball arithmetic.

Every function here guarantees a containment: the true value lies in the ball that it returns.
`evaluate` is the way in.
"""

from flint import arb

if arb(1).neg() != -1:  # it once returned its input, which would make enclosures wrong
    raise ImportError("lemmacheck needs python-flint 0.9 or later")
