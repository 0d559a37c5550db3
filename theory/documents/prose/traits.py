"""What words say of a symbol: `a positive integer`, `convex and L-smooth`, `independent of`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.theory.documents.prose.sentences import SLOT, Sentence


class Trait(NamedTuple):
    """The slot `subject` has a property. `parameter` is the slot of its constant, or its object."""

    subject: int
    name: str
    parameter: int | None = None
    words: str = ""  # of an `unknown` one


_P = r"<(?P<parameter>\d+)>"
_TRAITS = [
    (name, re.compile(rf"(?<!not )(?<!necessarily )(?<![a-z]){pattern}(?![a-z])"))
    for name, pattern in [
        ("strong", rf"{_P} strongly convex"),
        ("strong", rf"strongly convex with (?:parameter|constant|modulus) {_P}"),
        ("smooth", rf"{_P} (?:lipschitz )?smooth"),
        ("smooth", rf"{_P} lipschitz(?: continuous)? gradients?"),
        ("smooth", rf"smooth with (?:parameter|constant) {_P}"),
        ("lipschitz", rf"{_P} lipschitz(?: continuous)?"),
        ("lipschitz", rf"lipschitz(?: continuous)? with (?:parameter|constant) {_P}"),
        ("floor", rf"(?:bounded (?:from )?below|lower bounded) by {_P}"),
        ("convex", r"(?<!quasi )(?<!weakly )(?<!log )(?<!star )(?<!locally )"
         r"(?:strongly |strictly )?convex(?! (?:set|hull|combination|conjugate|subset|cone))"),
        ("minimiser", rf"(?:(?:a|the) )?(?:unique |global )*(?:minimi[sz]er|minimum at) {_P}"),
        ("minimises", rf"(?<!local )(?:unique |global )*minimi[sz]er of {_P}"),
        ("optimal", r"(?<!local )(?:(?:unique|global) )*(?:minimi[sz]er|optimal (?:solution|point))"
         r"(?! of| set| <)"),
        ("independent", rf"(?<!conditionally )(?<!linearly )independent of {_P}"),
        ("independent", r"(?<!conditionally )(?<!linearly )(?<!pairwise )independent(?! of)"),
        ("centred", r"(?:cente?red|zero mean|mean zero)"),
        ("psd", r"(?:positive semi ?definite|psd)"),
        ("pd", r"positive definite"),
        ("symmetric", r"symmetric"),
        ("positive", r"(?:positive|step ?sizes?|learning rates?)"),
        ("negative", r"negative(?! (?:semi ?)?definite| log| gradient| entropy)"),
        ("nonnegative", r"nonnegative"),
        ("nonpositive", r"nonpositive"),
        ("nonzero", r"nonzero"),
        ("increasing", r"(?:monotone |monotonically )?(?:increasing|nondecreasing)"),
        ("decreasing", r"(?:monotone |monotonically )?(?:decreasing|nonincreasing)"),
        ("unit", r"unit(?: norm)?(?= vector)"),
        ("integer", r"integers?"),
        ("natural", r"natural numbers?"),
        ("real", r"reals?(?: valued)?"),
    ]
]  # fmt: skip
# These imply a range, and say more that is not understood.
_IMPLIED = [
    (name, re.compile(rf"^(?:(?:an?|the|any|all|fixed|given|total) )*(?:{pattern})"))
    for name, pattern in [
        ("count", r"(?:sample|batch|mini ?batch) size$|(?:time )?horizon$"),
        ("natural", r"number of\b"),
        ("nonnegative", r"(?:radius|variance|standard deviation|diameter|lipschitz constant)\b"),
        ("psd", r"(?:sample |empirical )?(?:covariance|gram)(?: matrix)?$"),
        ("probability", r"(?:failure |success |error )?probability(?: of\b.*| that\b.*)?$"),
        ("probability", r"discount (?:factor|rate)$"),
    ]
]
# These may stand beside a symbol, and add nothing to what is known of it.
_NEUTRAL = re.compile(
    r"\b(that|all|any|every|each|an?|the|its|two|three|arbitrary|fixed|given|now|first|also|further|"
    r"moreover|numbers?|constants?|parameters?|scalars?|values?|points?|sample|size|accuracy|"
    r"confidence|level|horizon|dimension|strictly|and|with|both|functions?|vectors?|matri(x|ces)|"
    r"index|indices|iterations?|step|time|"
    r"random|variables?|sequences?|of|deterministic|differentiable|be|is|are|has)\b|,|<\d+>"
)
_LIST = r"<\d+>(?:(?: ,| and| , and) <\d+>){0,10}"
_ENDS = (
    r"then|we|so|hence|thus|it|such|satisf\w+|let|for|if|when|where|which|that|whose|suppose|"
    r"assume|since|because|on|over|in|gives?|yields?|implies|only|but|or|given|conditional\w*"
)
_IS = r"(?:be|is|are|has|have)"
_PREDICATE = re.compile(
    rf"(?<!\bof )(?<!\bon )(?<!\bin )(?P<subjects>{_LIST}) {_IS} (?P<words>"
    rf"(?:(?!(?:{_ENDS})\b)[a-z]+ ?|, (?=<\d+> (?:smooth|strong|lip)|[a-z])|"
    rf"<\d+> (?=smooth|strongly|lipschitz)|"
    rf"(?:(?<=of )|(?<=by )|(?<=er )|(?<=at )|(?<=nt )|(?<=us ))<\d+> ?){{1,30}})"
)
_ATTRIBUTE = re.compile(
    r"\b(?:an?|any|all|every|each|some|the|for|with|fixed|given) (?P<words>"
    rf"(?:(?!(?:{_ENDS}|an?|the|any|all|every|each|with|of|by|to|{_IS})\b)[a-z]+ |"
    rf"<\d+> (?=smooth|strongly|lipschitz)){{1,6}})(?P<subjects>{_LIST})(?! smooth| strongly| lip)"
)
_NOUNS = [  # as in `by convexity of f`
    (name, re.compile(rf"(?<![a-z])(?<!non ){pattern} of(?: the(?: [a-z]+){{1,2}})? (?P<of><\d+>)"))
    for name, pattern in [
        ("strong", rf"{_P} strong convexity"),
        ("smooth", rf"{_P} smoothness"),
        ("lipschitz", rf"{_P} lipschitz(?:ness| continuity)"),
        ("convex", r"(?<!quasi )(?<!weak )(?<!log )(?<!star )(?<!local )convexity"),
    ]
]
_STEADY = re.compile(r"\b(?:fixed|constant) (?:step ?size|learning rate)(?: of)? <(\d+)>")
_OF_GRADIENT = re.compile(r"\b(?:the )?gradient of (<\d+>) is (<\d+>) lipschitz(?: continuous)?")
_GLOBAL = ("minimiser", "minimises", "optimal", "increasing", "decreasing", "lipschitz", "floor")
_RESTRICTED = re.compile(r" ?(?:over|on|in|among|subject|within)\b(?! (?:expectation|this))")
_AFTERWORD = re.compile(
    r"(?P<subjects><\d+>) (?P<words>(?:close|near|small|large|sufficiently|not|odd|even)\b[a-z ]*)"
)


def traits(sentence: Sentence) -> list[Trait]:
    """Each property that a sentence gives to a slot. One that is not understood is `unknown`."""
    found = list(_traits(sentence))
    owned = {trait.parameter for trait in found if trait.name == "minimiser"}
    return [trait for trait in found if trait.name != "optimal" or trait.subject not in owned]


def _traits(sentence: Sentence) -> Iterator[Trait]:
    text = _OF_GRADIENT.sub(r"\1 is \2 smooth", sentence.text)
    for name, pattern in _NOUNS if not re.search(r"\b(not|no|without|lack)\b", text) else ():
        for found in pattern.finditer(text):
            parameter = found.groupdict().get("parameter")
            yield Trait(int(found["of"][1:-1]), name, None if parameter is None else int(parameter))
    yield from (Trait(int(number), "steady") for number in _STEADY.findall(text))
    for pattern in (_PREDICATE, _ATTRIBUTE, _AFTERWORD):
        for found in pattern.finditer(text):
            subjects = [int(number) for number in SLOT.findall(found["subjects"])]
            words = found["words"].strip()
            if pattern is _PREDICATE and re.match(r"(an?|the)\b", words):
                subjects = subjects[-1:]
            elif pattern is _ATTRIBUTE and not words.endswith("s"):
                subjects = subjects[:1]
            if pattern is _ATTRIBUTE:  # `with mean zero and variance s` is not said of s
                words = re.sub(r"^.*\b(mean zero|zero mean) and ", "", words)
            restricted = _RESTRICTED.match(text, found.end())
            for trait in _described(subjects, words):
                local = restricted and trait.name in _GLOBAL
                yield Trait(trait.subject, "unknown", words=words) if local else trait


def _described(subjects: list[int], words: str) -> Iterator[Trait]:
    if re.search(r"\b(not|no|never|neither)\b", words):
        yield from (Trait(subject, "unknown", words=words) for subject in subjects)
        return
    words = re.sub(r"\b(and|,) (the|an?) .*\b(is|are|be)\b.*", "", words)
    for name, pattern in _IMPLIED:
        yield from (Trait(subject, name) for subject in subjects if pattern.match(words))
    for name, pattern in _TRAITS:
        while found := pattern.search(words):
            parameter = found.groupdict().get("parameter")
            owned = " of " in f" {words[: found.start()]}" and not parameter
            words = f"{words[: found.start()]}{' unknown ' if owned else ' '}{words[found.end() :]}"
            if owned:  # `the trace of a positive matrix` is not said to be positive
                continue
            if name == "independent" and parameter is None:
                pairs = zip(subjects, subjects[1:], strict=False)
                yield from (Trait(first, name, second) for first, second in pairs)
                continue
            number = None if parameter is None else int(parameter)
            yield from (Trait(subject, name, number) for subject in subjects)
    if rest := " ".join(_NEUTRAL.sub(" ", words).split()):
        yield from (Trait(subject, "unknown", words=rest) for subject in subjects)
