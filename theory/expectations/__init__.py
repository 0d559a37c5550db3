"""Exact expectations of polynomials in sample averages, with the sample size symbolic."""
