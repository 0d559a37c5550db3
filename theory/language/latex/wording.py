"""The English around mathematics: words that assume, conclude, describe or hedge."""

import re
from typing import NamedTuple

from lemmacheck.theory.language.latex.hypotheses import ADJECTIVES, plain_words
from lemmacheck.theory.language.latex.outline import INLINE
from lemmacheck.theory.language.latex.vocabulary import word_set

MATHEMATICS = re.compile(rf"{INLINE}|\\.", re.DOTALL)
SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bEq)(?<!\bcf)\.(?=\s|$)|\\item\b")
_MARKUP = re.compile(r"\\(label|ref|eqref|[cC]ref|cite[a-z]*|begin|end)\{[^{}]*\}|\\[A-Za-z]+")

# A formula after one of these is a hypothesis.
CUES = word_set(
    """let for if suppose assume assuming fix given whenever when where with provided such
    satisfying set setting take taking choose choosing put define write consider case"""
)
# A formula after one of these follows from what is known.
CONCLUDING = word_set(
    """then since because have gives give get obtain hence thus so therefore implies as yields
    using by recall note inequality bound holds at"""
)
# These may stand beside a hypothesis, and add nothing to it.
_NEUTRAL = word_set(
    """that all any every each a an the two three arbitrary fixed given now first also further
    moreover number constant constants parameter parameters scalar scalars value values point step
    size rate learning sample accuracy confidence level horizon dimension strictly"""
)
_GOES_ON = CUES | CONCLUDING | word_set("and we it one there this that the its both")

_POSITS = re.compile(
    r"\b(suppose|assume|if|provided|whenever|when|such|define\w*|let|set|where|choose)"
    r"( that| by| as)?$"
    r"|\b(let|suppose|assume|if|choose|that|which)( (?!then)\w+){0,8} satisf\w+$|satisfying$"
)
_HEDGES_BEFORE = re.compile(
    r"\b(suffices|enough|equivalent\w*|iff|only|solv\w+|solution|zero|vanish\w*|attain\w*|equality|"
    r"want|need\w*|must|unless|until|would|false|fails?|not|cannot|condition|roots? of|require\w*|"
    r"maximi\w+|minimi\w+|optim\w+|stationary|whether|suppose|assume|either)\b|\bor$"
)
_HEDGES_AFTER = re.compile(r"^(or|(does|is|need|may|can) not|cannot|fails|is false)\b|\bunless\b")
_HIDDEN_HYPOTHESES = re.compile(
    r"\b(exists?|there is|for some|sufficiently|(large|small) enough|with (high )?probability|"
    r"event|contradiction|contrary|without loss|wlog|w l o g|symmetry|otherwise|assumptions?|"
    r"conditions|hypothes[ei]s|induction|as above|as before|as in)\b"
)


class Sentence(NamedTuple):
    """The words of a display's own sentence, with `x` for each formula."""

    before: str
    after: str

    def posits(self) -> bool:
        """Whether the display is to be assumed, as after `suppose that`."""
        return bool(_POSITS.search(self.before))

    def hedge(self) -> str | None:
        """Why the display may not be meant as true, as after `it suffices to show`."""
        concluded = re.split(r"\bthen\b", self.before)[-1]
        found = _HEDGES_BEFORE.search(concluded) or _HEDGES_AFTER.search(self.after)
        return f'its sentence says "{found[0]}", so it may not be asserted' if found else None


def words_of(prose: str) -> list[str]:
    """The words of prose that has no formulas."""
    return plain_words(re.sub(r"\b(as|so) long as\b", "provided", _MARKUP.sub(" ", prose)))


def spoken(prose: str) -> str:
    """Any prose as its bare words, with `x` for each formula."""
    marked = MATHEMATICS.sub(lambda found: " x " if formula_of(found) else found[0], prose)
    return " ".join(words_of(marked))


def formula_of(found: re.Match[str]) -> str | None:
    return found["dollar"] or found["round"]


def hidden_hypothesis(prose: str) -> str | None:
    """Words such as `sufficiently large` speak of hypotheses that no formula states."""
    found = _HIDDEN_HYPOTHESES.search(spoken(prose))
    return f'the text says "{found[0]}", which may hide a hypothesis' if found else None


def description(after: str) -> list[str]:
    """What follows a hypothesis and describes it: `be a positive integer`, `close to zero`."""
    words = words_of(re.split("[.,;:]", after)[0])
    if words[:1] in (["be"], ["is"], ["are"]):
        words, ends = words[1:], CUES | CONCLUDING | {"and"}
    else:
        ends = _GOES_ON | {"satisfy"}
    return words[: next((i for i, word in enumerate(words) if word in ends), None)]


def not_understood(words: list[str]) -> list[str]:
    """The words of a description that may restrict a variable in a way that is not known."""
    return [word for word in words if word not in _NEUTRAL and word not in ADJECTIVES]
