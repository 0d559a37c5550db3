"""Regenerating a paper's figures: the training runs, the pictures, and their findings."""
