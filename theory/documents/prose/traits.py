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
# Nothing is known of these, but what holds for all such values does not hold for others.
KINDS: tuple[str, ...] = (
    "feasible",
    "admissible",
    "sparse",
    "neighbouring",
    "neighboring",
    "adjacent",
    "terminal",
)
KINDS += ("near", "close", "in a neighbourhood", "in a neighborhood")
# These imply a range, and say more that is not understood.
_IMPLIED = [
    (name, re.compile(rf"^(?:(?:an?|the|any|all|fixed|given|total) )*(?:{pattern})"))
    for name, pattern in [
        ("count", r"(?:sample|batch|mini ?batch) size$|(?:time )?horizon$"),
        *((kind, rf"{kind}\b") for kind in KINDS),
        ("natural", r"number of\b"),
        ("ratio", r"condition number\b"),
        ("nonnegative", r"positive part\b"),
        (
            "nonnegative",
            r"(?:radius|variance|standard deviation|diameter|lipschitz constant)\b"
            r"(?! (?:gap|difference|reduction|change))",
        ),
        ("psd", r"(?:sample |empirical )?(?:covariance|gram)(?: matrix)?$"),
        ("probability", r"(?:failure |success |error )?probability(?: of\b.*| that\b.*)?$"),
        ("probability", r"(?:discount (?:factor|rate)|confidence (?:level|parameter))$"),
    ]
]
# These may stand beside a symbol, and add nothing to what is known of it.
_NEUTRAL = re.compile(
    r"\b(that|all|any|every|each|an?|the|its|two|three|arbitrary|fixed|given|now|first|also|"
    r"further|moreover|numbers?|constants?|parameters?|scalars?|values?|points?|sample|size|"
    r"accuracy|confidence|level|horizon|dimension|strictly|and|with|both|functions?|vectors?|"
    r"matri(x|ces)|polic(y|ies)|hypothes[ei]s|predictors?|comparators?|index|indices|iterations?|"
    r"step|time|random|variables?|sequences?|of|deterministic|differentiable|be|is|are|has)\b|,|"
    r"<\d+>"
)
_LIST = r"<\d+>(?:(?: ,| and| , and) <\d+>){0,10}"
_ENDS = (
    r"then|we|so|hence|thus|it|such|satisf\w+|let|for|if|when|where|which|that|whose|suppose|"
    r"assume|since|because|on|over|in|gives?|yields?|implies|only|but|or|given|conditional\w*"
)
_IS = r"(?:be|is|are|has|have|denotes?)"
_PREDICATE = re.compile(
    rf"(?<!\bof )(?<!\bon )(?<!\bin )(?P<subjects>{_LIST}) {_IS} (?P<words>"
    rf"(?:(?!(?:{_ENDS})\b)[a-z]+ ?|, (?=<\d+> (?:smooth|strong|lip)|[a-z])|"
    rf"<\d+> (?=smooth|strongly|lipschitz)|"
    rf"(?:(?<=of )|(?<=by )|(?<=er )|(?<=at )|(?<=nt )|(?<=us ))<\d+> ?){{1,30}})"
)
_BETWEEN = r"(?:(?<=convex )|(?<=smooth )|(?<=tiable )), (?=<\d+> (?:smooth|strong|lip)|convex)"
_ATTRIBUTE = re.compile(
    r"\b(?:an?|any|all|every|each|some|the|for|with|fixed|given) (?P<words>"
    rf"(?:(?!(?:{_ENDS}|an?|the|any|all|every|each|with|of|by|to|{_IS})\b)[a-z]+ |"
    rf"<\d+> (?=smooth|strongly|lipschitz)|{_BETWEEN}){{1,8}})(?P<subjects>{_LIST})(?! smooth|"
    rf" strongly| lip)"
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
_STEADY = re.compile(
    r"\b(?:fixed|constant) (?:step ?size|learning rate)(?: of)? <(\d+)>(?! (?:in|within|during) )"
)
# Other ways to say a thing, each with the way that is understood.
_REWORDED = [
    (re.compile(pattern), plainly)
    for pattern, plainly in [
        (
            r"\b(?:the )?gradient of (<\d+>) is (<\d+>) lipschitz(?: continuous)?",
            r"\1 is \2 smooth",
        ),
        (r"(<\d+>)(?: ,)? whose gradient is (<\d+>) lipschitz(?: continuous)?", r"\1 is \2 smooth"),
        (r"(?<=function )(<\d+>) with (?=(?:an? )?<\d+> (?:lipschitz|smooth))", r"\1 has "),
        (r"(<\d+>)(?: ,)? whose ((?:global |unique )*minimi[sz]er <\d+>)", r"\1 has \2"),
        (r"the minimi[sz]er of (<\d+>) is denoted by (<\d+>)", r"\2 is the minimiser of \1"),
        (r"\b(?:and )?(?:finite )?infimum (<\d+>)", r"and bounded below by \1"),
    ]
]
_MAY_BE_REWORDED = re.compile("lipschitz|smooth|minimi|infimum")
_GLOBAL = ("minimiser", "minimises", "optimal", "increasing", "decreasing", "lipschitz", "floor")
_RESTRICTED = re.compile(r" ?(?:over|on|in|among|subject|within)\b(?! (?:expectation|this))")
# With one of these before or after it, a word no longer has its usual meaning.
_WEAKENED = re.compile(
    r"\b(?:(?!(?:strict|strong|uniform|joint|mutual|global|monotonical|continuous|additional|"
    r"identical|statistical|stochastical|clear|obvious|trivial|sure|real|actual|necessari|"
    r"simultaneous|automatical|consequent|respective|normal|fami|infinite|sufficient|arbitrari)"
    r"ly )[a-z]+ly|"
    r"almost|near|approximate|skew|anti|quasi|pseudo|semi|sub|piecewise|(?:coordinate|block) ?wise|"
    r"block|empirical|risk|constrained|regulari[sz]ed|penali[sz]ed|dual|either|often|<\d+>) $"
)
_CONFINED = re.compile(
    r" ?(?:or (?!equivalently)|relative to|in (?:expectation|probability|mean|the limit)|"
    r"(?:part|example|label|class|pair|around|about)\b|at <|"
    r"on average|with (?:high )?probability (?!1|one))"
)
_OF_A_PART = re.compile(  # `has positive mean` and `with convex domain` describe something else
    r" ?(?:\w+ )?(?:means?|variance|domain|derivatives?|increments|hessians?|sets|part|measure|"
    r"trace|determinant|probability|margin|drift|curvature|eigenvalues|diagonal)\b"
)
# Any other word before one of these traits may make it a different notion.
_STRUCTURAL = ("convex", "strong", "smooth", "lipschitz", "psd", "pd", "symmetric", "independent")
_HARMLESS = re.compile(
    r"(?:^|,|\b(?:[a-z]+ly|an?|the|and|but|both|also|all|any|each|every|some|two|three|again|still|"
    r"always|now|further|moreover|therefore|thus|hence|indeed|itself|be|is|are|has|have|with|being|"
    r"closed|proper|continuous|semicontinuous|differentiable|smooth|convex|lipschitz|bounded|"
    r"measurable|real|valued|square|symmetric|invertible|diagonal|fixed|given|arbitrary|general|"
    r"random|deterministic|unknown|nonconvex|nonsmooth|positive|nonnegative|increasing|decreasing|"
    r"even|coercive|gaussian|standard|centered|centred|functions?))\s*$"
)
_IN_PART = re.compile(
    r" ?(?:outside|inside|along|after|before|under|up to|near|around|except|only|within|beyond|"
    r"until|away|off|among|subject|in (?:either|each|one) |in (?:a|some) |"
    r"on (?:a|some|the) (?:\w+ )?(?:null|kernel|subspace|tangent))"
)
_GIVEN = re.compile(r"\b(?:given|condition(?:al|ally|ed) (?:on|upon))\b")
_OF_NORMS = ("smooth", "strong", "lipschitz")
_IN_A_NORM = re.compile(r"\b(?:with respect to|wrt|in|for|under)(?: the)?(?: norm)? <(\d+)>")
_OTHER_NORM = re.compile(r"(?:\\ell|L|\\\||Vert)\s*[_^]\{?(?:1|p|q|\\infty)(?!\w)")
_ON_A_SET = re.compile(r" ?(?:on|over)(?: the interval)? <(\d+)>")
_AFTERWORD = re.compile(
    r"(?P<subjects><\d+>) (?P<words>(?:close|near|small|large|sufficiently|not|odd|even|"
    r"feasible|terminal|in a neighbou?rhood|"
    r"(?:sum|add)s?(?: up)? to|lies?|forms?|commutes?|divides?)\b[a-z ]*)"
)


def traits(sentence: Sentence) -> list[Trait]:
    """Each property that a sentence gives to a slot. One that is not understood is `unknown`."""
    found = list(_traits(sentence)) if sentence.slots else []
    owned = {trait.parameter for trait in found if trait.name == "minimiser"}
    return [trait for trait in found if trait.name != "optimal" or trait.subject not in owned]


def _traits(sentence: Sentence) -> Iterator[Trait]:
    text = sentence.text
    for pattern, plainly in _REWORDED if _MAY_BE_REWORDED.search(text) else ():
        text = pattern.sub(plainly, text)
    has_nouns = " of " in text and not re.search(r"\b(not|no|without|lack)\b", text)
    for name, pattern in _NOUNS if has_nouns else ():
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
            elif pattern is _ATTRIBUTE and not words.endswith(
                ("s", "real", "positive", "negative")
            ):
                subjects = subjects[:1]
            if pattern is _ATTRIBUTE:  # `with mean zero and variance s` is not said of s
                words = re.sub(r"^.*\b(mean zero|zero mean) and ", "", words)
            after = text[found.end("words") :] if pattern is _PREDICATE else text[found.end() :]
            for trait in _described(subjects, words, after if pattern is _PREDICATE else ""):
                local = _is_local(trait.name, sentence, text[: found.start()], words, after)
                yield Trait(trait.subject, "unknown", words=words) if local else trait


def _is_local(name: str, sentence: Sentence, before: str, words: str, after: str) -> bool:
    """Whether it is said of a part of the domain, in another norm, or given something else."""

    def formula(number: str) -> str:
        tex = sentence.slots[int(number)].tex
        return tex.text if tex else ""

    if name in _OF_NORMS:
        norms = _IN_A_NORM.findall(sentence.text)
        if any(_OTHER_NORM.search(formula(number)) for number in norms):
            return True
    if name == "independent":
        return bool(_GIVEN.search(f"{words} {after}") or re.search(r"\bcondition\w+ on", before))
    if name in ("convex", *_OF_NORMS) and (where := _ON_A_SET.match(after)):
        return name in _GLOBAL or formula(where[1]).startswith(("[", "("))
    return name in _GLOBAL and bool(_RESTRICTED.match(after))


def _described(subjects: list[int], words: str, after: str) -> Iterator[Trait]:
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
            before, rest = words[: found.start()], words[found.end() :]
            owned = owned or bool(_WEAKENED.search(before) or _CONFINED.match(f"{rest} {after}"))
            had = not words.startswith(("a ", "an ", "the ")) or before.endswith("with ")
            owned |= bool(had and _OF_A_PART.match(rest) and not re.match(r" ?(and|with)\b", rest))
            owned |= name in _STRUCTURAL and not _HARMLESS.search(before)
            is_global = name in _STRUCTURAL or name in _GLOBAL
            owned |= is_global and bool(_IN_PART.match(f"{rest} {after}".lstrip()))
            owned |= name == "negative" and before.endswith("the ")
            words = f"{before}{' unknown ' if owned else ' '}{rest}"
            if owned:  # `the trace of a positive matrix` is not positive, nor `possibly positive`
                continue
            if name == "independent" and parameter is None:
                pairs = zip(subjects, subjects[1:], strict=False)
                yield from (Trait(first, name, second) for first, second in pairs)
                continue
            number = None if parameter is None else int(parameter)
            yield from (Trait(subject, name, number) for subject in subjects)
    if rest := " ".join(_NEUTRAL.sub(" ", words).split()):
        yield from (Trait(subject, "unknown", words=rest) for subject in subjects)
