"""The reader of LaTeX, from one formula to a whole document.

A formula is cut into tokens (`tokens`), then into rows, links and side conditions (`layout`).
The grammar finds each side's brackets and scripts (`items`), and `reader` applies the conventions
of written mathematics, asking `choices` wherever they allow two readings.
"""
