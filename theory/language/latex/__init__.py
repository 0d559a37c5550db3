"""The reader of LaTeX formulas.

A formula is cut into tokens (`tokens`), then into rows, links and side conditions (`layout`).
`items` finds each side's brackets and scripts, and `reader` makes `terms` of them by the
conventions of written mathematics, asking `choices` wherever they allow two readings. `elaboration`
makes trees of terms. What the letters mean comes from `declared`, or from a document's notation.
"""
