"""Audits of papers: the `Paper` API, its runners, and what is worked out from their results."""
