"""The English around the formulas: what it assumes, defines, claims and cites."""
