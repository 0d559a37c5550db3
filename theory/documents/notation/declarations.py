r"""What a document says that its letters are: `x \in \mathbb{R}^d`, "the matrix $A$"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.theory.documents.notation.passages import SLOT, Passages, Place
from lemmacheck.theory.language.latex.elaboration import Rank
from lemmacheck.theory.language.latex.items import Row, cut, everything_in, spelling
from lemmacheck.theory.language.latex.vocabulary import word_set

_LIST = r"§\d+§(?:(?:,| and|, and) §\d+§){0,12}"
_NOUNS = {
    **dict.fromkeys(["matrix", "matrices", "hessian", "jacobian"], "matrix"),
    **dict.fromkeys(["vector", "vectors", "eigenvector", "eigenvectors"], "vector"),
    **dict.fromkeys(["scalar", "scalars", "number", "numbers", "real", "reals"], "scalar"),
    **dict.fromkeys(["integer", "integers", "eigenvalue", "eigenvalues"], "scalar"),
    **dict.fromkeys(
        ["constant", "constants", "size", "stepsize", "step-size", "rate"], "parameter"
    ),
    **dict.fromkeys(["function", "functions", "functional", "map", "mapping", "maps"], "function"),
    **dict.fromkeys(["sigmoid", "activation", "softmax", "density", "densities"], "function"),
    **dict.fromkeys(["operator", "operators"], "operator"),
    **dict.fromkeys(["compressor", "quantizer", "quantiser", "sparsifier"], "operator"),
    **dict.fromkeys(["variable", "variables", "sample", "samples", "process", "time"], "value"),
    **dict.fromkeys(["martingale", "supermartingale", "submartingale", "noise"], "random"),
}
_OF_MATRICES = word_set("definite semidefinite semi-definite psd hermitian diagonalizable unitary")
# What is called one of these is no number, though it need not be a matrix.
_NO_NUMBER = re.compile(
    r"\b(?:symmetric|orthogonal|invertible|non-?singular|diagonal|triangular|self-adjoint|"
    r"idempotent|toeplitz|circulant|operators?|projections?|projectors?|rotations?|permutations?|"
    r"covariances?|(?:markov|transition) kernels?|quantum states?|words?|strings?|(?:sub)?sets?|"
    r"subspaces?|quaternions?|elements? of (?:an?|the) (?:\S+ )?(?:group|ring|algebra))\.?$"
)
_ADJECTIVE = re.compile(rf"\b(symmetric|orthogonal|invertible|diagonal) ({_LIST})(?!-)")
_SIZED = re.compile(rf"({_LIST}) (?:be|is|are) §(\d+)§(?=\.?$|,| and\b)")
_STRUCTURE = re.compile(
    r"§(\d+)§ (?:be|is) an? (?:\S+ ){0,2}(?:group|ring|algebra|monoid)\b(?! of)"
)
_MAY_BE_RANDOM = ("value", "vector", "matrix", "scalar", "")
_MATRIX_SETS = word_set("Sym GL SL SO Mat PSD")
_WORD = r"(?:[A-Za-z][A-Za-z.'-]*|§\d+§(?:-\w+)?)"
_STOPS = "of|in|on|with|for|that|which|such|from|to|at|by|and|or|whose|where|if|as|over|satisfying"
_STOPS += "|defined|given|drawn|sampled|having|taking|so|then|is|are|be|when|than|between|under"
_STOPS += "|onto"
_BEFORE = re.compile(
    rf"((?:(?<![A-Za-z.-])[A-Za-z.-]+ ){{0,2}})\b({'|'.join(_NOUNS)}) ({_LIST})(?!-)", re.I
)
_AFTER = re.compile(
    rf"(\b\w+ )?({_LIST}),? (?:be|is|are|denotes?|to be|to denote|represents?) "
    rf"((?:(?!(?:{_STOPS})\b){_WORD},? ?){{1,8}})"
)
_RANDOM = re.compile(
    r"\b(?:random(?! walk \w)|i\.?i\.?d|stopping|hitting|gaussian|stochastic (?:process|gradient)"
    r"|sampled|drawn)\b",
    re.I,
)
_DRAWN = re.compile(  # unlike those words, these count only where they end a description
    r"\b(?:(?:rademacher|bernoulli|poisson|binomial|laplace)(?: (?:signs?|variables?))?|"
    r"(?:standard|multivariate) normal|distributed|adaptive(?: step.?size| learning rate)?|"
    r"(?:empirical|sample) (?:mean|variance|average|standard deviation)|estimator|regret|"
    r"(?:the|its) output|the first (?:time|round|iteration|index)|"
    r"coin(?: flip| toss)?|^uniform|"
    r"data.dependent(?: \w+)?|(?:arm|action|reward) (?:pulled|played|chosen|selected|received))"
    r"\.?$"
)
_DRAWS = re.compile(
    rf"\b(?:[Dd]raw|[Ss]ample) ({_LIST}) (?:uniformly|independently|at random|from)"
    rf"|({_LIST}) follows? (?:an?|the) (?:\S+ ){{1,2}}(?:law|distribution)"
    rf"|\b(?:with|and|for) ({_LIST}) an? random (?:variable|vector|matrix)"
    rf"|({_LIST}) (?:has|have|with) (?:\S+ ){{0,2}}"
    r"(?:[Gg]aussian|random|i\.?i\.?d\.?|independent|Rademacher) (?:\S+ ){0,2}"
    r"(?:entries|rows|columns|coordinates)"
    rf"|({_LIST}) (?:be|is|are) (?:chosen|selected|tuned|computed|set|estimated) "
    r"(?:by (?:cross|(?:\S+ ){0,2}line.search)|from the (?:\S+ )?(?:data|sample)|adaptively)"
    rf"|({_LIST}) (?:be|is|denotes?) the number of times\b"
    rf"|\b(?:empirical|sample) (?:mean|variance|standard deviation) ({_LIST})"
    rf"|\b(?:Ada[Gg]rad|Adam|RMS[Pp]rop)[^§.]{{0,40}} (?:step.?size|learning rate) ({_LIST})"
)
_NONLINEAR = re.compile(
    r"§(\d+)§ (?:be|is|denotes?|for) the (?:\S+ )?projection (?:\S+ )?on(?:to)? (?:\S+ ){0,3}"
    r"(?:convex|feasible|constraint|ball|simplex)"
)
_RAISED = re.compile(
    rf"({_LIST}) (?:be|is|are|denotes?) the (?:\S+ ){{0,3}}"
    r"(?:iterates?\b|(?:at|in|after) (?:time|step|round|iteration|epoch|layer)\b)"
)
_OFTEN_PI = re.compile(
    r"\b(?:polic(?:y|ies)|strategy|prior|distribution|permutation|denoted by) §\d+§"
)
_ABRIDGED = re.compile(
    r"\b(?:drop|suppress|omit)\w* (?:the|its) (?:index|subscript|dependence)\b.*\bwrite (?:it as )?"
    r"§(\d+)§"
)
_WEIGHTS = re.compile(rf"({_LIST}) (?:be|is|are|denotes?) the weights? of (?:\S+ ){{0,3}}layer")
_COMPLEX = re.compile(
    rf"({_LIST}) (?:be|is|are|lies?) (?:(?:\S+ ){{0,3}}(?:the complex plane|the unit circle|"
    rf"Fourier coeff)"
    r"|(?:\S+ )?eigenvalues? of (?:an?|the) non-?symmetric)"
)
_A_CONSTANT = re.compile(r"Euler|base|constant|number|ratio")
_FIXED = re.compile(r"\b(?:deterministic|non-?random|fixed|constant)\b", re.IGNORECASE)
_COUNTED = re.compile(r"(?<!\ba )\bnumber of (?:[\w.-]+ ){0,2}$", re.I)  # "... of vectors m"
_MODULUS = re.compile(r"§(\d+)§-(?:smooth|Lipschitz|strongly|sub-?[Gg]aussian)")
_NOT_SUBJECT = re.compile(r"(?:of|in|on|to|at|by|from|over|with|under|than|between) ", re.I)

_PHRASES = [
    (_DRAWS, "random"),
    (_ADJECTIVE, "other"),
    (_WEIGHTS, "other"),
    (_NONLINEAR, "operator"),
    (_OFTEN_PI, "named"),
    (_RAISED, "iterate"),
    (_COMPLEX, "unreal"),
]


class Said(NamedTuple):
    """`what` is a rank, or `function`, `operator`, `factor`, `iterate`, `random` or `fixed`.

    Or it is `unreal`; `abridged`, for a letter that is written without its index; `other`, for
    what is no number; `structure`, for a set of such things; or `named`, for a letter that has
    some meaning, and so is not the constant e or pi.
    """

    formula: int  # its number among the document's formulas
    what: str
    place: Place


def said_in_words(passages: Passages) -> Iterator[Said]:
    for text, place in passages.sentences:
        if "§" not in text:
            continue
        for found in _BEFORE.finditer(text):
            if not _COUNTED.search(text, max(0, found.start(2) - 60), found.start(2)):
                yield from _said(found[3], f"{found[1]}{found[2]}", place)
        yield from (Said(int(slot), "factor", place) for slot in _MODULUS.findall(text))
        yield from (Said(int(slot), "structure", place) for slot in _STRUCTURE.findall(text))
        for found in _SIZED.finditer(text):
            if re.fullmatch(r"\w\\times ?\w", passages.formulas[int(found[2])][0].tex.text):
                yield from _said(found[1], "matrix", place)
        for pattern, what in _PHRASES:
            slots = (n for found in pattern.finditer(text) for n in SLOT.findall(found[0]))
            yield from (Said(int(slot), what, place) for slot in slots)
        yield from (Said(int(slot), "abridged", place) for slot in _ABRIDGED.findall(text))
        for found in _AFTER.finditer(text):
            if not _NOT_SUBJECT.fullmatch(found[1] or ""):
                yield from _said(found[2], found[3], place)


def _said(subjects: str, phrase: str, place: Place) -> Iterator[Said]:
    words = phrase.lower().replace(",", " ").split()
    if {"not", "no"} & set(words):
        return
    noun = _NOUNS.get(words[-1].rstrip("."), "") if words else ""
    facts = [noun]
    is_linear = words[-2:-1] == ["linear"] and not words[-1].startswith("function")
    is_definite = not _OF_MATRICES.isdisjoint(word.rstrip(".") for word in words[-2:])
    is_definite = is_definite and not words[-1].startswith("kernel")
    if noun == "parameter":
        facts = ["scalar", "fixed"] if words[-1].startswith("constant") else []
    elif (is_linear and noun in ("operator", "function")) or (is_definite and not noun):
        facts = ["matrix"]
    if "complex" in words and noun in ("scalar", "vector", "matrix", ""):
        facts.append("unreal")
    if _FIXED.search(phrase) and "random" not in words:
        facts.append("fixed")
    elif _DRAWN.search(" ".join(words)) or (
        _RANDOM.search(phrase) and (noun in _MAY_BE_RANDOM or words[-2:-1] == ["random"])
    ):
        facts.append("random")
    if words[:1] in (["a"], ["an"], ["the"]) and not _A_CONSTANT.search(phrase):
        facts.append("named")
    if _NO_NUMBER.search(" ".join(words)):
        facts.append("other")
    for slot in SLOT.findall(subjects):
        yield from (Said(int(slot), fact, place) for fact in facts if fact not in ("", "value"))


def rank_of_members(row: Row) -> Rank | None:
    """What the members of a set such as `R^{m x n}`, `[0, 1]^d` or `N` are."""
    if row and (row[0].value in _MATRIX_SETS or _is_matrices_over(row)):
        return "matrix"
    if len(row) != 1:
        return None
    item, above = row[0], row[0].script("UP") or []
    if item.kind == "GROUP":
        inner = item.parts[0]
        return (
            rank_of_members([inner[0]._replace(scripts=inner[0].scripts + item.scripts)])
            if len(inner) == 1
            else None
        )
    is_power = any(part.kind in ("LETTER", "NUMBER") for part in everything_in(above))
    is_cone = item.value in ("S", "S_cal") and spelling(item.script("DOWN") or []).startswith("+")
    if (item.value in ("S_bb", "S_bf") or is_cone) and is_power:
        is_sphere = [part.value for part in above[-2:]] == ["-", "1"]
        return "vector" if is_sphere else "matrix"
    numbers = item.kind == "SET" or item.value in ("R_bf", "C_bb") or item.value.startswith(r"\Re ")
    if not (
        numbers or _is_interval(row) or (item.kind == "FENCE" and _holds_numerals(item.parts[0]))
    ):
        return None
    if not is_power or above[0].kind == "RELATION":
        return "scalar"
    crosses = sum(part.value == "times" for part in above)
    if crosses == 1 and above[-1].is_bare("NUMBER", "1") and above[-2].value == "times":
        return "vector"
    return None if crosses > 1 else "matrix" if crosses else "vector"


def is_oblong(row: Row) -> bool:
    """Whether a set is of matrices whose two sizes are written differently."""
    above = (row[0].script("UP") or []) if len(row) == 1 else []
    sizes = [spelling(size) for size in cut(above, ["TIMES"])[0]]
    return len(sizes) == 2 and sizes[0] != sizes[1]


def _is_matrices_over(row: Row) -> bool:
    """`M_n(R)`."""
    is_named = len(row) == 2 and row[0].value.partition("_")[0] == "M" and row[1].is_fence("round")
    return is_named and spelling(row[1].parts[0]) in ("R", "C_bb")


def is_of_transformations(row: Row) -> bool:
    r"""`O(n)`, `U(n)` or `\mathcal{L}(H)`."""
    if len(row) != 2 or not row[1].is_fence("round") or row[0].scripts:
        return False
    inside = spelling(row[1].parts[0])
    is_group = row[0].value in ("O", "U", "SU") and inside in ("n", "d")
    return is_group or (row[0].value in ("L_cal", "B_cal") and inside in ("H", "H_cal"))


def is_unreal(row: Row) -> bool:
    """Whether a set is of complex numbers or of a finite field, or of vectors of these."""
    if _is_matrices_over(row):
        row = row[1].parts[0]
    return len(row) == 1 and row[0].value == ("F_bb" if row[0].script("DOWN") else "C_bb")


def _is_interval(row: Row) -> bool:
    is_bracket = len(row) == 1 and row[0].kind == "FENCE"
    is_bracket = is_bracket and set(row[0].value.split()) <= {"round", "square"}
    return is_bracket and len(cut(row[0].parts[0], ["COMMA"])[0]) == 2


def _holds_numerals(row: Row) -> bool:
    return bool(row) and row[0].kind in ("NUMBER", "SIGN") and not cut(row, ["STOP", "MID"])[1]


def is_counting(row: Row) -> bool:
    r"""Whether a set is of integers: `N`, `[n]`, `\{1, \dots, n\}`."""
    if len(row) != 1 or rank_of_members(row) in ("vector", "matrix"):
        return False
    item = row[0]
    if item.is_fence("curly"):
        return _holds_numerals(item.parts[0]) and any(i.kind == "DOTS" for i in item.parts[0])
    return (item.kind == "SET" and item.value != "R") or (
        item.is_bare("FENCE", "square") and not _is_interval(row)
    )
