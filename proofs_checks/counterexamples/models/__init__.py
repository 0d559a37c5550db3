"""The search for small models of a statement. The kernel checks what it finds."""
