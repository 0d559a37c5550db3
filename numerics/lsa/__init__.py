"""Prompts, brute-force enumeration and the true optimum of one-layer linear self-attention."""
