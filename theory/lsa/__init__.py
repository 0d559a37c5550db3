"""The population moments of one-layer linear self-attention on binary Markov chains."""
