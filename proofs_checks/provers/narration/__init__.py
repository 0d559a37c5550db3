"""Proofs and terms, worded for a reader."""
