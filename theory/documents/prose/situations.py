"""Words that confine a formula to a situation of which there is no formula.

Situations cannot be listed, so the words that name none are. Where a phrase of the right shape
has any other word, as `on a round with a mistake` has, it is taken to confine.
"""

import re

from lemmacheck.theory.documents.prose.sentences import SLOT, Sentence
from lemmacheck.theory.language.latex.vocabulary import word_set

_OF_GRAMMAR = word_set("""
    a an the we i us one it its our this that these those them there is are be been was were have
    has can may will do does and or but for all any every each both with where which by from as in
    into of on to at over via if let s also again then so hence thus therefore consequently now
    finally first second third next last latter former above below previous following here
    moreover furthermore further indeed clearly similarly likewise together since because due
    thanks ie namely same such two three under
""")
_OF_ARGUING = word_set("""
    get gets obtain obtains find see note notice observe recall claim follows hold holds using use
    used uses gives give yields yield implies imply shows show leads arrive conclude deduce derive
    apply applied combine combined combination write written rewrite rewritten compute bound
    bounded bounds upper lower become becomes satisfy satisfies know take plug need
    particular addition fact view light turn summary conclusion order sake simplicity brevity
    convenience completeness notational notation clarity ease hand mind place end purpose reason
    other words way general total short detail details proof lemma theorem proposition corollary
    assumption assumptions definition section appendix algorithm eq eqs equation equations
    inequality inequalities equality identity formula expression result results estimate
    estimates property properties term terms sum summation part side sides left right lhs rhs line
    step steps iteration iterations round rounds time integer integers real number numbers
    constant constants value values point points vector vectors matrix function functions
    sequence iterate iterates update rule rules expectation expectations norm square squares
    product inner triangle cauchy schwarz young jensen convexity smoothness linearity tower law
    simple direct straightforward elementary easy standard some little algebra algebraic
    calculation calculations computation computations manipulation manipulations rearrangement
    simplification substitution expansion directly immediately easily respectively desired
    fixed given arbitrary choice choices verified established proved shown
    once case paper work analysis size sizes
""")
_PLAIN = _OF_GRAMMAR | _OF_ARGUING
_OPERATION = re.compile(  # on the formulas, by the author
    r"(rearrang|simplify|expand|collect|multiply|divid|factor|comput|summ|add|subtract|telescop|"
    r"substitut|plugg|insert|combin|apply|tak|putt|unroll|iterat|integrat|differentiat|cancell?|"
    r"squar|not|recall|bound|rewrit|group)ing"
)
_PASSING = r"((now|first|next|finally|however|but|then|also|moreover|hence|thus|so|right) (, )?)*"
_OPENING = re.compile(
    rf"{_PASSING}(?P<words>(if|when|whenever|on|in|at|under|for|with|without|before|after|up to|"
    r"during|outside|inside|off|along|near|until|once|to first|to leading|ignoring|"
    r"neglecting)\b.*?)(?= [,:]| we\b| then\b|$)"
)
_SUBJECT = re.compile(
    rf"(?:^|, ){_PASSING}"
    r"(?P<words>(?!(the(?! \w+ of an? )|this|these|that|our|it|we|one|which|and|while|[a-z]+ing)\b)"
    r"[a-z][a-z<>\d ]*?)(?<!\bwe)(?<!\bone)(?<!\bto)( ,)? "
    r"(satisf(y|ies)|has|have|achieves?|obeys?|enjoys?|lies?|for which)\b"
)
_CLOSING = re.compile(
    r"(, )?(which )?(holds )?(?P<words>(if|when|whenever|provided|unless|as long as|once|until|"
    r"in expectation|on average|near|as soon as|at the|"
    r"for(?! (the|this|some|an?)\b))\b[a-z<>\d ]*?)(?= [.,;])"
)
_PURPOSE = re.compile(r"in order to|for (the|this)\b(?!.* (case|setting|regime))")  # the author's
_CHOSEN = re.compile(r"> (that is )?(chosen|fixed|selected|independent|that does not)\b")
_SOME = re.compile(r"at least one|some|most|many|half")


def is_plain(words: str) -> bool:
    """Whether these are all words of the argument itself."""
    others = set(re.findall(r"[a-z]+", words)) - _PLAIN
    return all(map(_OPERATION.fullmatch, others))


def situation(sentence: Sentence, number: int) -> str:
    """The words that confine the formula in a slot of a sentence, or nothing."""
    lead, _, sequel = sentence.text.partition(f"<{number}>")
    return _opening(sentence, lead.strip()) or _subject(lead) or _closing(sentence, sequel.strip())


def _has_formula(sentence: Sentence, words: str) -> bool:
    """Whether they hold a condition or a citation, with which they are read."""
    slots = (sentence.slots[int(number)] for number in SLOT.findall(words))
    return any(slot.links for slot in slots) or bool(re.search("[#@]", words))


def _opening(sentence: Sentence, lead: str) -> str:
    words = found["words"] if (found := _OPENING.match(lead)) else ""
    if _has_formula(sentence, words) or _PURPOSE.match(words):
        return ""
    if words.startswith(("for", "with")) and "<" in words:  # its letter is described as any is
        return words if _CHOSEN.search(words) else ""
    if words.startswith("to "):
        return words
    if not words.startswith(("if", "when")):
        words = words.partition(" <")[0]
    return "" if is_plain(re.sub(r"^after\b(?= \w+ing| some| a )", "", words)) else words


def _subject(lead: str) -> str:
    """Of `every successful step satisfies`. With `the`, it speaks of all that there is."""
    words = found["words"] if (found := _SUBJECT.search(lead)) else ""
    if re.search(r"\b(we|let|suppose|assume|that|if|for|by|since|then|with)\b", words):
        return ""
    return words if _SOME.match(words) or not is_plain(words) else ""


def _closing(sentence: Sentence, sequel: str) -> str:
    words = found["words"] if (found := _CLOSING.match(sequel)) else ""
    if _has_formula(sentence, words) or re.fullmatch(r"for.*<(?!.* that ).*", words):
        return ""
    return (
        words if words.startswith(("in ", "on ")) or not is_plain(words.partition(" ")[2]) else ""
    )
