"""Untrusted algebra on terms, which the provers and the search for counterexamples share."""
