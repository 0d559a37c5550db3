"""What the letters of a document mean, and the reading of its formulas under that notation.

`passages` lists the formulas and the prose. `surveying` counts in `usage` how letters are written,
which lets `letters` tell functions from factors, and `scripts` indices from labels and powers.
`declarations` and `conventions` take in what the text says, and `twins` which spellings it tells
apart. `ranks` finds the vectors and matrices, `extents` what sums run over, and `dependence` what
is random and what depends on an index. `knowledge` runs these in order. `variables`, `calls`,
`entropies`, `norms` and `meaning` make the trees, in the names that `naming` gives out. `customs`
looks at a link as a whole.
"""

from lemmacheck.theory.documents.notation.notation import Notation, infer_notation
from lemmacheck.theory.documents.notation.readings import AT_AN_OUTCOME, Reading, Unread

__all__ = ["AT_AN_OUTCOME", "Notation", "Reading", "Unread", "infer_notation"]
