"""The search for polynomial certificates. Nothing here is trusted: replay/polynomial.py decides."""
