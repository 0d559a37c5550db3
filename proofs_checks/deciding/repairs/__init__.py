"""After "false", what is true: the ranges on which a claim holds, and its sharpest constant."""
