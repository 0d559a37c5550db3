"""The search for counterexamples. None of it is trusted: replay/witness.py checks what it finds."""
