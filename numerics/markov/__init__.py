"""Markov chains in numbers: posteriors, count classes, samplers and batches."""
