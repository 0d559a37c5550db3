"""The rules of scalar proofs. Each takes a goal and a step, and returns the goals left."""
