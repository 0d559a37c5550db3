"""The files that users hand in."""
