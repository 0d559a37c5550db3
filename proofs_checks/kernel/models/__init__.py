"""Finite models of a statement: its value in one, and the recheck of a witness."""
