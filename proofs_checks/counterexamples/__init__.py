"""The search for counterexamples. None of it is trusted: the kernel checks what it finds."""
