r"""The hypotheses that a lemma states plainly: `for $x \in (0, 1)$`, `let $n$ be an integer`.

Whatever else might restrict a variable is remembered as a doubt. A proof stands in spite of it,
since more hypotheses can do a true claim no harm; a counterexample does not.
"""

import re

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.latex import wording
from lemmacheck.theory.language.latex.formulas import Formula
from lemmacheck.theory.language.latex.hypotheses import Hypotheses
from lemmacheck.theory.language.latex.knowledge import Knowledge
from lemmacheck.theory.language.latex.layout import compares, is_bound, is_letter
from lemmacheck.theory.language.latex.tokens import COMPARISONS, Token, split
from lemmacheck.theory.language.latex.wording import CONCLUDING, CUES, SENTENCE_END

_LONGEST_SENTENCE = 2000


class Scope:
    """What the prose of a lemma, a proof or a paragraph has said so far."""

    def __init__(self, inherited: Knowledge | None = None) -> None:
        self._known = inherited or Knowledge()
        self._is_inner = inherited is not None
        self._unread: list[tuple[str, bool]] = []  # read only once a display needs it
        self._sentence = ""

    def inner(self) -> "Scope":
        """The scope of this lemma's proof, or of a claim inside this proof."""
        return Scope(self.knowledge().copy())

    def add(self, prose: str, *, ends_display: bool = False) -> None:
        self._unread.append((prose, ends_display))
        self._sentence = SENTENCE_END.split((self._sentence + prose)[-_LONGEST_SENTENCE:])[-1]

    def add_display(self, rest_of_sentence: str) -> wording.Sentence:
        """Go past a display to the end of its sentence, and return that sentence."""
        before, self._sentence = self._sentence, ""
        self.add(rest_of_sentence, ends_display=True)
        return wording.Sentence(wording.spoken(before), wording.spoken(rest_of_sentence))

    def knowledge(self) -> Knowledge:
        for prose, ends_display in self._unread:
            _Run(self._known, may_restate=not self._is_inner).read(prose, ends_display)
        self._unread = []
        return self._known


def assume_display(formula: Formula, known: Knowledge) -> None:
    """Take in a display that follows words such as `suppose that`."""
    tokens = [token for token in formula.tokens if token.kind not in ("LABEL", "ALIGN")]
    listed = [token._replace(kind="QUAD") if token.kind == "ROW" else token for token in tokens]
    try:
        known.learn(formula.hypotheses(listed))
    except InputError:
        if not _defines_function(tokens):
            known.doubt(tokens, "a hypothesis in an earlier display was not read")


class _Run:
    """Reads formulas in order. `Let $a$, $b$ and $c$ be positive` is one run of three."""

    def __init__(self, known: Knowledge, may_restate: bool) -> None:
        self.known, self.may_restate = known, may_restate
        self.cue = ""
        self.adjectives: list[str] = []  # the words between the cue and the first formula
        self.members: list[Hypotheses] = []
        self.aside = False  # the sentence has no display

    def read(self, prose: str, ends_display: bool) -> None:
        if hidden := wording.hidden_hypothesis(prose):
            self.known.doubt_all(hidden)
        formulas = list(filter(wording.formula_of, wording.MATHEMATICS.finditer(prose)))
        edges = [0, *(edge for found in formulas for edge in found.span()), len(prose)]
        gaps = [prose[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        last_stop = max((i for i, gap in enumerate(gaps) if SENTENCE_END.search(gap)), default=0)
        for number, found in enumerate(formulas):
            self.aside = number < last_stop and not ends_display
            formula = Formula(wording.formula_of(found) or "", self.known.names)
            self._take(formula, gaps[number], gaps[number + 1])

    def _take(self, formula: Formula, before: str, after: str) -> None:
        *earlier_sentences, sentence = SENTENCE_END.split(before)
        words = wording.words_of(sentence)
        cue = max((i for i, word in enumerate(words) if word in CUES), default=None)
        if cue is not None and not CONCLUDING & set(words[cue:]):
            self.cue, self.adjectives, self.members = words[cue], words[cue + 1 :], []
            self._assume(formula, self.adjectives, after)
        elif self.members and not earlier_sentences and self._goes_on(words, formula.tokens):
            own = words[words.index("and") + 1 :] if words else []
            shared = [] if compares(formula.tokens) else self.adjectives
            self._assume(formula, own or shared, after)
        else:
            self._pass_over(formula, words, after)
            self.members = []

    def _goes_on(self, words: list[str], tokens: list[Token]) -> bool:
        """After a bare comma may come the conclusion, as in `for $x > 0$, $x^2 > 0$`."""
        if words:
            return "and" in words and not CONCLUDING & set(words)
        names_first = self.cue == "let" and is_letter(split(tokens, COMPARISONS)[0][0])
        return names_first or not compares(tokens) or is_bound(tokens)

    def _pass_over(self, formula: Formula, words: list[str], after: str) -> None:
        concluded = CONCLUDING & set(words[-4:]) or (self.members and after.startswith("."))
        vague = any(token.kind == "VAGUE" for token in formula.tokens)
        described = re.match(r"\s*(is|are|be)\b", after)
        if vague or (not concluded if compares(formula.tokens) else described):
            self._doubt(formula)

    def _doubt(self, formula: Formula) -> None:
        shown = printable(formula.text.strip())
        self.known.doubt(formula.tokens, f"what the text says with ${shown}$ was not read")

    def _hypotheses(self, formula: Formula) -> Hypotheses | None:
        """`If x = 0 there is nothing to prove` binds no display, but it does set x = 0 aside."""
        try:
            found = formula.hypotheses(formula.tokens)
        except InputError:
            return None
        one_value = any(relation.op == "==" for relation in found.relations)
        special_case = self.cue in ("if", "when") or (one_value and self.cue in ("for", "case"))
        return None if self.aside and special_case else found

    def _assume(self, formula: Formula, adjectives: list[str], after: str) -> None:
        found = self._hypotheses(formula)
        if found is None:
            if not _defines_function(formula.tokens):
                self._doubt(formula)
            self.members.append(Hypotheses())
            return
        real = any(token[:2] == ("SET", "R") for token in formula.tokens)
        whole_line = not found.relations and (real or "real" in adjectives)
        if whole_line and self.cue == "for" and self.may_restate and not self.members:
            self.known.forget_bounds(found.names)
        if self.cue in ("for", "given") or compares(formula.tokens):
            self.known.learn(found, said_real=real)
        self._describe(found, adjectives)
        described = wording.description(after)
        plural = not {"a", "an"} & set(described)
        for member in self.members[-10:] if plural else []:
            if found.relations or not member.relations:
                self._describe(member, described)
        self._describe(found, described)
        self.members.append(found)

    def _describe(self, member: Hypotheses, words: list[str]) -> None:
        said = Hypotheses()
        said.describe(member.names, words)
        self.known.learn(said, said_real="real" in words)
        if odd := wording.not_understood(words):
            self.known.doubt_names(member.names, f'"{" ".join(odd):.60}" in the text was not read')


def _defines_function(tokens: list[Token]) -> bool:
    """`f(x) = x^2` says nothing about x, while `f(x) = 0` does."""
    kinds = [token.kind for token in tokens]
    equals = next((i for i, token in enumerate(tokens) if token.value == "=="), 0)
    calls = kinds[:1] == ["LETTER"] and equals > 3 and kinds[equals - 1] == "CLOSE"
    return calls and "SIGN" not in kinds[:equals] and "LETTER" in kinds[equals:]
