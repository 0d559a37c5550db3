r"""The hypotheses that a lemma's words state plainly: `for $x \in (0, 1)$`, `let $n \ge 1$ be ...`.

Whatever else might restrict a variable is remembered as a doubt. A proof stands in spite of it,
since more hypotheses can do a true claim no harm; a counterexample does not.
"""

import copy
import re

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.latex.formulas import Formula
from lemmacheck.theory.language.latex.hypotheses import ADJECTIVES, Hypotheses, plain_words
from lemmacheck.theory.language.latex.knowledge import Knowledge
from lemmacheck.theory.language.latex.layout import is_bound
from lemmacheck.theory.language.latex.outline import INLINE
from lemmacheck.theory.language.latex.tokens import COMPARISONS, Token
from lemmacheck.theory.language.latex.vocabulary import word_set

_MATHEMATICS = re.compile(rf"{INLINE}|\\.", re.DOTALL)
_MARKUP = re.compile(r"\\(label|ref|eqref|[cC]ref|cite[a-z]*|begin|end)\{[^{}]*\}|\\[A-Za-z]+")
SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bEq)(?<!\bcf)\.(?=\s|$)|\\item\b")

_CUES = word_set(
    """let for if suppose assume assuming fix given whenever when where with provided such
    satisfying set setting take taking choose choosing put define write consider case"""
)
# Words that may stand beside a hypothesis, and add nothing to it.
_NEUTRAL = word_set(
    """that all any every each a an the two three arbitrary fixed given now first also further
    moreover number constant constants parameter parameters scalar scalars value values point step
    size rate learning sample accuracy confidence level horizon dimension strictly"""
)
_CONCLUDES = word_set(
    """then since because have gives give get obtain hence thus so therefore implies as yields
    using by recall note inequality bound holds at"""
)
# The claim that follows is to be assumed, and not to be shown.
_POSITS = re.compile(
    r"\b(suppose|assume|if|provided|whenever|when|such|define\w*|let|set|where|choose)"
    r"( that| by| as)?$"
    r"|\b(let|suppose|assume|if|choose|that|which)( (?!then)\w+){0,8} satisf\w+$|satisfying$"
)
# In its own sentence, these make a display something less than a plain assertion.
_HEDGES = re.compile(
    r"\b(suffices|enough|equivalent\w*|iff|only|solv\w+|solution|zero|vanish\w*|attain\w*|equality|"
    r"want|need\w*|must|unless|until|would|false|fails?|not|cannot|condition|roots? of|require\w*|"
    r"maximi\w+|minimi\w+|optim\w+|stationary|whether|suppose|assume)\b"
)
# Anywhere in a lemma or its proof, these speak of hypotheses that no formula states.
_HIDDEN_HYPOTHESES = re.compile(
    r"\b(exists?|there is|for some|sufficiently|(large|small) enough|with (high )?probability|"
    r"event|contradiction|contrary|without loss|wlog|w l o g|symmetry|otherwise|assumptions?|"
    r"conditions|hypothes[ei]s|induction|as above|as before|as in)\b"
)


class Scope:
    """What the prose of a lemma, a proof or a paragraph has said so far."""

    def __init__(self) -> None:
        self._known = Knowledge()
        self._unread: list[str] = []  # prose is read only once a display needs it
        self._sentence = ""

    def copy(self) -> "Scope":
        twin = copy.copy(self)
        twin._known, twin._unread, twin._sentence = self.knowledge().copy(), [], ""
        return twin

    def add(self, prose: str) -> None:
        self._unread.append(prose)
        self._sentence = SENTENCE_END.split(self._sentence + prose)[-1][-2000:]

    def lead_in(self) -> str:
        """The words of the current sentence since its last display, with `x` for a formula."""
        words = " ".join(_words(_MATHEMATICS.sub(" x ", self._sentence)))
        self._sentence = ""
        return words

    def knowledge(self) -> Knowledge:
        for prose in self._unread:
            _read_prose(prose, self._known)
        self._unread = []
        return self._known


def posits(lead_in: str) -> bool:
    return bool(_POSITS.search(lead_in))


def hedge(lead_in: str) -> str | None:
    """Why a display that is introduced by these words may not be meant as true."""
    concluded = re.split(r"\bthen\b", lead_in)[-1]
    found = _HEDGES.search(concluded)
    return f'the word "{found[0]}" before it suggests that it is not asserted' if found else None


def assume_display(formula: Formula, known: Knowledge) -> None:
    """Take in a display that follows words such as `suppose that`."""
    tokens = [token for token in formula.tokens if token.kind not in ("LABEL", "ALIGN")]
    try:
        known.learn(
            formula.hypotheses([t._replace(kind="QUAD") if t.kind == "ROW" else t for t in tokens])
        )
    except InputError:
        if not _defines_function(tokens):
            known.doubt(tokens, "a hypothesis in an earlier display was not read")


def _words(text: str) -> list[str]:
    return plain_words(_MARKUP.sub(" ", text))


def _read_prose(prose: str, known: Knowledge) -> None:
    formulas = [
        found for found in _MATHEMATICS.finditer(prose) if found["dollar"] or found["round"]
    ]
    edges = [0, *(edge for found in formulas for edge in found.span()), len(prose)]
    gaps = [prose[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if hidden := _HIDDEN_HYPOTHESES.search(" ".join(_words(" x ".join(gaps)))):
        known.doubt_all(f'the words "{hidden[0]}" suggest a hypothesis that was not read')
    run = _Run(known)
    for found, before, after in zip(formulas, gaps, gaps[1:], strict=False):
        run.take(found["dollar"] or found["round"], before, after)


class _Run:
    """Reads formulas in order. `Let $a$, $b$ and $c$ be positive` is one run of three."""

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.members: list[Hypotheses] = []
        self.adjectives: list[str] = []

    def take(self, text: str, before: str, after: str) -> None:
        try:
            formula = Formula(text, self.known.names)
        except InputError:
            self.known.doubt_all("a formula in the text was too large to read")
            return
        words = _words(SENTENCE_END.split(before)[-1])
        cue = max((i for i, word in enumerate(words) if word in _CUES), default=None)
        compares = any(token.kind in COMPARISONS for token in formula.tokens)
        if cue is not None and not _CONCLUDES & set(words[cue:]):
            self.members, self.adjectives = [], words[cue + 1 :]
            self._assume(formula, self.adjectives, after, universal=words[cue] in ("for", "given"))
        elif self.members and self._goes_on(before, words, formula, compares):
            tail = words[words.index("and") + 1 :] if "and" in words else words
            self._assume(
                formula, tail or ([] if compares else self.adjectives), after, universal=False
            )
        else:
            concluded = _CONCLUDES & set(words[-4:]) or (self.members and after.startswith("."))
            self.members = []
            if compares and not concluded:
                self.known.doubt(formula.tokens, _not_read(text))
            elif not compares and re.match(r"\s*(is|are|be)\b", after):
                self.known.doubt(
                    formula.tokens, f"what the text says of {printable(text)} was not read"
                )

    def _goes_on(self, before: str, words: list[str], formula: Formula, compares: bool) -> bool:
        if SENTENCE_END.search(before) or _CONCLUDES & set(words):
            return False
        return "and" in words or (not words and (not compares or is_bound(formula.tokens)))

    def _assume(self, formula: Formula, adjectives: list[str], after: str, universal: bool) -> None:
        described = _description(after)
        try:
            found = formula.hypotheses(formula.tokens)
        except InputError:
            if not _defines_function(formula.tokens):
                self.known.doubt(formula.tokens, _not_read(formula.text))
            self.members.append(Hypotheses())
            return
        plural = not {"a", "an"} & set(described)
        others = [m for m in self.members if plural and bool(m.relations) <= bool(found.relations)]
        self.members.append(found)
        for member, words in [(found, adjectives), *((m, described) for m in [*others, found])]:
            said = Hypotheses()
            said.describe(member.names, words)
            if odd := [word for word in words if word not in _NEUTRAL and word not in ADJECTIVES]:
                self.known.doubt_names(
                    member.names, f'the words "{" ".join(odd):.60}" were not read'
                )
            self.known.learn(said, said_real="real" in words)
        if (
            found.relations
            or any(found.names.values())
            or universal
            or "SET" in (t.kind for t in formula.tokens)
        ):
            self.known.learn(
                found, said_real=any(token[:2] == ("SET", "R") for token in formula.tokens)
            )


def _description(after: str) -> list[str]:
    """The words of `be a positive integer`, up to where the sentence turns to something else."""
    words = _words(re.split("[.,;:]", after)[0])
    if words[:1] not in (["be"], ["is"], ["are"]):
        bare = next(
            (i for i, word in enumerate(words) if word not in (*ADJECTIVES, "a", "an")), None
        )
        return words[:bare] + [
            word for word in words[bare:][:1] if word in ("even", "odd", "large", "small")
        ]
    ends = _CUES | _CONCLUDES | {"and"}
    return words[1 : next((i for i, word in enumerate(words) if word in ends), None)]


def _defines_function(tokens: list[Token]) -> bool:
    """`f(x) = x^2` says nothing about x, while `f(x) = 0` does."""
    kinds = [token.kind for token in tokens]
    equals = next((i for i, token in enumerate(tokens) if token.value == "=="), 0)
    calls = kinds[:1] == ["LETTER"] and equals > 3 and kinds[equals - 1] == "CLOSE"
    return calls and "SIGN" not in kinds[:equals] and "LETTER" in kinds[equals:]


def _not_read(text: str) -> str:
    return f"{printable(text.strip())} in the text may be a hypothesis, and was not read as one"
