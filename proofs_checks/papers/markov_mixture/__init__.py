"""The audit of a paper on task retrieval and task learning in mixtures of Markov chains."""
