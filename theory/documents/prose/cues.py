"""Words that bear on a whole sentence: chance, hedges, figures, the end of a case."""

import re

from lemmacheck.theory.documents.prose.sentences import Sentence

_LIKELY = re.compile(
    r"\bwith ((very )?high |overwhelming )?probability\b(?! (1|one)\b)|\bwhp\b|\bwp\b(?! 1\b)|"
    r"\b(on|under|given|conditional\w* on|conditioned on) (the|this|that|an?)( \w+){0,2} events?\b|"
    r"\bon event\b|\bevent( <\d+>)? (holds|occurs)"
)
_FIGURE = re.compile(
    r"\b(figures?|fig|plot\w*|drawn|table|experiments?|simulat\w+|illustrat\w+|numerical\w*|"
    r"for (example|instance)|eg|say)\b"
)
_NEW_CASE = re.compile(
    r"^(\w+ ){0,3}(otherwise|conversely)\b|\b(induct\w+|second|other|next|last|remaining|"
    r"general|opposite) (step|case|direction)\b|\b(both|either|all|any|each|two|three|the) cases\b|"
    r"\b(either|any|each) case\b|^case\b|\bin general\b"
)
_INDUCTION = re.compile(r"\binduct(ion|ive|ively)\b")
_ABSURD = re.compile(r"\b(contradiction|contrary)\b|^(suppose|assume) (not|otherwise)\b")
_STANDING = re.compile(
    r"\b(throughout|henceforth|from now on|in what follows|in the (sequel|rest|remainder)|"
    r"we( will)? always|standing)\b"
)
_SETTING = re.compile(
    r"#|\b(assumptions?|conditions?|hypothes[ei]s|setting|algorithm|method|descent|generated|"
    r"produced|output|iterates|policy|estimator|as (above|before|in)|sufficiently|enough|"
    r"satisf\w+ (?!the following|<)\w+)\b"
)
_EXPLAINS = re.compile(
    r"^(here|where|above)\b|^(\w+ ){0,2}(the (\w+ ){1,3}(inequality|equality|step|line|identity)|"
    r"\( \w+ \)|(inequality|equality|step) (\(|#|<))"
)
_CONCLUDES = re.compile(r"\b(then|so|hence|thus|therefore|that|have|get|obtain|gives|yields)( ,)?$")
_CARRIES_ON = re.compile(r"^(then|in (this|that) case|if so)\b")
_HEDGE = re.compile(
    r"\b(suffices|enough|equivalent\w*|iff|only|solv\w+|solution|zero|vanish\w*|attain\w*|equality|"
    r"want|need\w*|must|unless|until|would|false|fails?|not|cannot|condition|roots? of|require\w*|"
    r"maximi\w+|minimi\w+|optim\w+|stationary|whether|either|approximately|roughly|informal\w*|"
    r"heuristic\w*)\b"
)
_HIDDEN_HYPOTHESIS = re.compile(
    r"\b(exists?|there is|for some|sufficiently|(large|small) enough|with (high )?probability|"
    r"event|contradiction|contrary|without loss|wlog|symmetry|otherwise|assumptions?|"
    r"conditions|hypothes[ei]s|induction|as above|as before|as in)\b"
)


def is_likely(text: str) -> bool:
    """Whether what is said holds only with some probability, or on an event."""
    return bool(_LIKELY.search(text))


def is_illustration(sentence: Sentence) -> bool:
    """Whether values that it chooses are for a figure or an example."""
    return bool(_FIGURE.search(sentence.text))


def starts_case(sentence: Sentence) -> bool:
    """Whether it leaves the case that was being treated."""
    return bool(_NEW_CASE.search(sentence.text))


def speaks_of_induction(sentence: Sentence) -> bool:
    return bool(_INDUCTION.search(sentence.text))


def speaks_of_contradiction(sentence: Sentence) -> bool:
    return bool(_ABSURD.search(sentence.text))


def is_standing(sentence: Sentence) -> bool:
    """Whether what it assumes is meant for the rest of the document."""
    return bool(_STANDING.search(sentence.text))


def assumes_in_words(sentence: Sentence) -> bool:
    """Whether a statement speaks of a setting that its formulas do not spell out."""
    return bool(_SETTING.search(sentence.text))


def is_repeated(sentence: Sentence) -> bool:
    """Whether an assignment in it is only the first of several."""
    return bool(re.search(r"\b(until|backtrack\w*|repeat\w*)\b", sentence.text))


def explains(sentence: Sentence) -> bool:
    """Whether it gives the reasons for the display before it."""
    return bool(_EXPLAINS.match(sentence.text))


def carries_on(sentence: Sentence) -> bool:
    """Whether it goes on under the `if` of the sentence before it."""
    return sentence.resumes or bool(_CARRIES_ON.match(sentence.text))


def concludes(before: str) -> bool:
    """Whether these words assert the formula that comes after them."""
    return bool(_CONCLUDES.search(before))


def hedge(before: str) -> str:
    """Why a formula after these words may not be meant as true, or nothing."""
    found = _HEDGE.search(re.split(r"\bthen\b", before)[-1])
    return f'its sentence says "{found[0]}", so it may not be asserted' if found else ""


def hidden_hypothesis(sentence: Sentence) -> str:
    """Words such as `sufficiently large` speak of hypotheses that no formula states."""
    found = _HIDDEN_HYPOTHESIS.search(sentence.text)
    return f'the text says "{found[0]}", which may hide a hypothesis' if found else ""
