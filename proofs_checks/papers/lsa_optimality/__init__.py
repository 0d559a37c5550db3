"""The audit of "Global optimality of in-context Markovian dynamics learning"."""
