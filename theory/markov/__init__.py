"""Markov chains in exact arithmetic: sequences, counts, tasks and predictors."""
