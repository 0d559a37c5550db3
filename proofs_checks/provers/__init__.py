"""Proof search, one method a file. Nothing here is trusted: the checker replays what it finds."""
