"""Rigorous evaluation of a claim's tree at a point, in exact and ball arithmetic.

Every function here guarantees a containment: the true value lies in the ball that it returns.
`evaluate` is the way in.
"""
