"""The checker. It replays certificates and witnesses with rationals, polynomials and arb alone."""
