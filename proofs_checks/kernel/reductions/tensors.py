"""Vectors and matrices in normal form: sums of words, whose letters do not commute.

A vector is a column. A row next to a column is a number, which becomes a scalar unknown.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.unknowns import (
    REAL,
    Letter,
    Unknown,
    Unknowns,
    Word,
)
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.intervals import NOT_NEGATIVE, Interval
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    ONE,
    TOO_BIG,
    ZERO,
    Term,
    product,
    variable,
)
from lemmacheck.theory.language.sorts import UNNAMED, Dimension, Matrix, Sort, Vector
from lemmacheck.theory.language.tree import Apply, Expr, Variable
from lemmacheck.theory.language.writing import NIL, call, plus, times

MAX_WORDS = 4000  # pairs of words in one product
MAX_LETTERS = 40
Size = tuple[Dimension | None, Dimension | None]  # a vector has no columns, and a row no rows


@dataclass(frozen=True, eq=False)
class Tensor:
    size: Size
    parts: Mapping[Word, Term]

    @cached_property
    def key(self) -> str:
        return f"{self.size}{[(word, self.parts[word]) for word in sorted(self.parts)]}"

    @property
    def sort(self) -> Sort:
        rows, columns = self.size
        require(rows is not None, "a row is no value")
        assert rows is not None
        return Vector(rows) if columns is None else Matrix(rows, columns)

    def __add__(self, other: Tensor) -> Tensor:
        require(self.size == other.size, "two shapes differ")
        return gathered(self.size, [*self.parts.items(), *other.parts.items()])

    def __mul__(self, factor: Term) -> Tensor:
        return gathered(self.size, [(word, c * factor) for word, c in self.parts.items()])

    def content(self) -> tuple[Term, Tensor]:
        """The scalar factor that all words share, and the rest."""
        factored = {word: self.parts[word].factors() for word in sorted(self.parts)}
        if not factored:
            return ZERO, self
        powers = {word: dict(factors) for word, (_, factors) in factored.items()}
        every = {factor for own in powers.values() for factor in own}
        shared = {f: min(own.get(f, 0) for own in powers.values()) for f in every}
        constants = [c for c, _ in factored.values()]
        lead = reduce(fmpq.gcd, constants, fmpq(0)) * (1 if constants[0] > 0 else -1)
        rest = {
            word: product(f ** (powers[word].get(f, 0) - k) for f, k in shared.items()) * (c / lead)
            for word, (c, _) in factored.items()
        }
        return product(f**k for f, k in shared.items()) * lead, Tensor(self.size, rest)


def gathered(size: Size, parts: Iterable[tuple[Word, Term]]) -> Tensor:
    total: dict[Word, Term] = {}
    for word, c in parts:
        total[word] = total[word] + c if word in total else c
    return Tensor(size, {word: c for word, c in total.items() if c.value != 0})


def dimension_tree(dimension: Dimension) -> tuple[Expr, ...]:
    """The arguments of `eye` in a dimension."""
    if dimension == UNNAMED:
        return ()
    return (Variable(dimension),) if isinstance(dimension, str) else call("", dimension).args


class Words:
    """The algebra of the letters of one statement."""

    def __init__(self, unknowns: Unknowns, always: Context) -> None:
        self.unknowns, self.always = unknowns, always

    def size(self, letter: Letter) -> Size:
        sort = self.unknowns[letter[0]].sort
        assert isinstance(sort, Vector | Matrix)
        size = (sort.dimension, None) if isinstance(sort, Vector) else (sort.rows, sort.columns)
        return (size[1], size[0]) if letter[1] else size

    def kind(self, letter: Letter) -> str:
        sort = self.unknowns[letter[0]].sort
        return sort.kind if isinstance(sort, Matrix) else ""

    def of(self, word: Word) -> Tensor:
        return Tensor((self.size(word[0])[0], self.size(word[-1])[1]), {word: ONE})

    def reversed(self, word: Word) -> Word:
        return tuple((key, not (turned or self.kind((key, turned)))) for key, turned in word[::-1])

    def transposed(self, tensor: Tensor) -> Tensor:
        parts = {self.reversed(word): c for word, c in tensor.parts.items()}
        return Tensor((tensor.size[1], tensor.size[0]), parts)

    def is_symmetric(self, tensor: Tensor) -> bool:
        return tensor.key == self.transposed(tensor).key

    def product(self, left: Tensor, right: Tensor) -> Tensor:
        """A row times a column comes back with one word, the empty one."""
        require(left.size[1] == right.size[0], "two shapes do not fit")
        require(len(left.parts) * len(right.parts) <= MAX_WORDS, TOO_BIG)
        parts = []
        for first, a in left.parts.items():
            for second, b in right.parts.items():
                word, c = self._joined(first, second)
                parts.append((word, a * b * c))
        return gathered((left.size[0], right.size[1]), parts)

    def dot(self, left: Tensor, right: Tensor) -> Term:
        """The Euclidean inner product; for matrices, that of their entries."""
        both = self.product(self.transposed(left), right)
        return both.parts.get((), ZERO) if left.size[1] is None else self.trace(both)

    def _joined(self, first: Word, second: Word) -> tuple[Word, Term]:
        while first and second and self._inverses(first[-1], second[0]):
            first, second = first[:-1], second[1:]
        word = first + second
        require(len(word) <= MAX_LETTERS, TOO_BIG)
        start = None
        for place, letter in enumerate(word):
            rows, columns = self.size(letter)
            if rows is None:
                start = place
            elif columns is None and start is not None:
                rest, c = self._joined(word[:start], word[place + 1 :])
                return rest, c * self._form(word[start : place + 1])
        return word, ONE

    def _inverses(self, first: Letter, second: Letter) -> bool:
        if not self.kind(first) == self.kind(second) == "pd":
            return False
        a, b = self.unknowns[first[0]].tree, self.unknowns[second[0]].tree
        return a == call("inv", b) or b == call("inv", a)

    def _form(self, word: Word) -> Term:
        word = min(word, self.reversed(word))
        return self._scalar("dot", word, self.is_semidefinite_word(word))

    def trace(self, tensor: Tensor) -> Term:
        total = ZERO
        for word, c in tensor.parts.items():
            total += c * (self._trace(word) if word else self.dimension(tensor.size[0]))
        return total

    def _trace(self, word: Word) -> Term:
        for place, letter in enumerate(word):
            if self.size(letter)[0] is None:
                return self._joined(word[place:], word[:place])[1]
        if len(word) > 2 and self._inverses(word[-1], word[0]):
            return self._trace(word[1:-1])
        turns = [w[k:] + w[:k] for w in (word, self.reversed(word)) for k in range(len(word))]
        return self._scalar("trace", min(turns), any(map(self._has_trace_sign, turns)))

    def _has_trace_sign(self, word: Word) -> bool:
        """The trace of a semidefinite matrix, or of a product of two, is not negative."""
        semidefinite = self.is_semidefinite_word
        return any(semidefinite(word[:k]) and semidefinite(word[k:]) for k in range(len(word)))

    def dimension(self, dimension: Dimension | None) -> Term:
        assert dimension is not None
        if isinstance(dimension, int):
            return ONE * fmpq(dimension)
        return variable(dimension or self.unknowns.unnamed)

    def _scalar(self, head: str, word: Word, signed: bool) -> Term:
        key = f"?{head}{word}"
        if key not in self.unknowns:
            letters = [self.unknowns[name] for name, _ in word]
            tree = self.scalar_tree(head, word)
            free = frozenset().union(*(letter.free for letter in letters))
            random = any(letter.random for letter in letters)
            height = max(letter.height for letter in letters)
            span = NOT_NEGATIVE if signed else Interval()
            self.unknowns.add(Unknown(key, tree, REAL, free, random, height, span, word))
        return variable(key)

    def is_semidefinite_word(self, word: Word) -> bool:
        """Whether it is transpose(U)*U, or transpose(U)*P*U for a semidefinite letter P."""
        middle = len(word) % 2 == 0 or self.kind(word[len(word) // 2]) in ("psd", "pd")
        return middle and word == self.reversed(word)

    def definiteness(self, tensor: Tensor, signs: Context) -> str:
        """`pd`, `psd`, `symmetric` or nothing: the most that is evident of a matrix."""
        if not self.is_symmetric(tensor):
            return ""
        parts = tensor.parts.items()
        if not all(self.is_semidefinite_word(word) and signs.shows(c, ">=") for word, c in parts):
            return "symmetric"
        for word, c in parts:
            if all(self.kind(letter) == "pd" for letter in word) and signs.shows(c, ">"):
                return "pd"
        return "psd"

    # Back to trees

    def scalar_tree(self, head: str, word: Word, trees: Mapping[int, Expr] | None = None) -> Expr:
        """The number that a word is, or its trace. `trees` replaces letters, by their place."""
        if head == "trace":
            return call("trace", self.word_tree(word, trees))
        factors = self._factors(word, trees)
        right = reduce(lambda vector, matrix: call("*", matrix, vector), factors[:0:-1])
        same = factors[0] == right
        return call("^", call("norm", right), 2) if same else call("dot", factors[0], right)

    def word_tree(self, word: Word, trees: Mapping[int, Expr] | None = None) -> Expr:
        factors: list[Expr] = []
        for letter, tree in zip(word, self._factors(word, trees), strict=True):
            is_row = self.size(letter)[0] is None
            factors.append(call("outer", factors.pop(), tree) if is_row else tree)
        return times(*factors)

    def _factors(self, word: Word, trees: Mapping[int, Expr] | None) -> list[Expr]:
        factors = []
        for place, (key, turned) in enumerate(word):
            tree = (trees or {}).get(place, self.unknowns[key].tree)
            is_matrix = isinstance(self.unknowns[key].sort, Matrix)
            factors.append(call("transpose", tree) if turned and is_matrix else tree)
        return factors

    def tree(self, tensor: Tensor, zero: Expr | None = None) -> Expr:
        """A tensor as a tree. No tree is 0 in every shape, so `zero` stands for one that is 0."""
        rows, parts = tensor.size[0], []
        assert rows is not None
        for word, c in sorted(tensor.parts.items(), key=lambda part: part[1].factors()[0] < 0):
            letters = self.word_tree(word) if word else Apply("eye", dimension_tree(rows))
            negative = c.factors()[0] < 0
            size = times(self.unknowns.tree(-c if negative else c), letters)
            parts.append(call("neg", size) if negative else size)
        return plus(*parts) if parts else zero or NIL
