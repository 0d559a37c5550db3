"""Documents: TeX's tokens and macros, and the tree of sections, statements, proofs and displays."""
