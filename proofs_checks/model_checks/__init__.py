"""Holding a user's model to an exact predictor, and finding the shortest prompt that it fails."""
