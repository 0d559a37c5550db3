"""Words that keep a formula from being asserted just as it stands."""

import re
from functools import lru_cache
from typing import Literal

from lemmacheck.theory.documents.prose.sentences import Sentence
from lemmacheck.theory.language.latex.vocabulary import word_set

Hedge = Literal["", "qualified", "disowned"]  # it may be a condition, or it is said to be false

# What comes after these is denied, wished for, counted or ascribed to others.
_WITHHELD = re.compile(
    r"\b((not|cannot|never|without|no longer|no need to|than) (\w+ ){0,2}"
    r"(assum|requir|impl[yi]|conclud|guarantee|ensur|mean|follow|know|claim|say)\w*|"
    r"tempting to \w+|hopes?|conjectures?|(might|may|could) (\w+ )?(happen|think|expect|occur)|"
    r"(might|may|could) have$|"
    r"(unlikely|false|possible|unclear|chance) that|contradict(s|ing)|(goal|aim|worst case) is|"
    r"how often|had we|lacks?|rules? out|neither|nor|event (where|in which)|"
    r"(prior|previous|earlier|existing) (works?|analys[ei]s|results?)( ,)? (\w+ )?"
    r"(assum|requir)\w+|(al|\w+ @) (assum|requir)es?|"
    r"(count the|number of|fraction of) (\w+ |<\d+> ){1,2}(in which|for which|such that|where))"
    r"( (?!then|so|but|hence|thus|we|and)[a-z]+){0,3}$"
)
_LOOSELY = (
    r"typically|ideally|usually|asymptotically|eventually|approximately|roughly|heuristically|"
    r"stochastically|in (expectation|mean square|distribution|law|the limit)|on average|"
    r"to (first|leading) order|(up to|ignoring|omitting|neglecting|"
    r"modulo) (an? )?(\w+ ){0,2}(constants?|factors?|terms)"
)
_HAS = r"( we have| it satisfies| that)?"
_LOOSE_BEFORE = re.compile(rf"(^|, |\b(that|but|and|so) )({_LOOSELY})( ,)?( however ,)?{_HAS}$")
_LOOSE_AFTER = re.compile(rf"(holds )?({_LOOSELY})\b")
_WITHHELD_AFTER = re.compile(
    r"\?|(may|might|can) fail|would\b|only if [a-z ]+\.|"
    r", (requires|truncated|conditioned|restricted)\b|is too \w+ to hold|"
    r"(, )?(and (then )?(replac|project|clip|normali|truncat)|followed by)"
)
_PLAIN_SEQUEL = re.compile(  # of a formula that is supposed: nothing more is said of it
    r"([,)] ?)?($|[.:;)]|(be|is|are|denotes?|and|or|then|we|let|such|with|for|where|it|the|an?|so|"
    r"suppose|assume|if|define|set|there|one|that|holds?|arbitrary|this|by|as|since)\b)"
)
_QUALIFIED_AFTER = re.compile(
    r"(, )?(holds )?((if|when|whenever|provided|unless|only|near|in the)\b[a-z ]*[.,;]|"
    r"(has|implies|defines|describes|characteri[sz]es)\b)"
)
_PLAIN_WORDS = word_set("""
    a an the we i one it this that these there is are be have has get gets obtain obtains find
    see note notice observe recall claim follows following hold holds then so hence thus therefore
    consequently now also and or for all any every each with where by from using use since as in of
    to let if whenever which gives give yields implies shows finally first next moreover furthermore
    indeed clearly similarly particular fact identity formula equality lemma real positive
    nonnegative integer integers number numbers natural simple direct straightforward elementary
    easy calculation computation algebra expanding simplifying rearranging collecting multiplying
    dividing factoring computing compute can write rewrite written terms square sum summing
    series geometric telescoping binomial theorem completing both sides out eq equation true
""")
_SOME_ONLY = re.compile(
    r"\b(large|small|enough|almost|most|odd|even|suboptimal|optimal|good|bad|active|other|"
    r"remaining|such)\b"
)
_SETTING = re.compile(
    r"#|\b(assumptions?|conditions?|hypothes[ei]s|setting|algorithm|method|descent|generated|"
    r"produced|output|iterates|(?<!every )(?<!any )policy|estimator|as (above|before|in|soon as)|"
    r"sufficiently|enough|(if|when|whenever|provided|suppose|assume|under) [a-z ]+(?= [,.]| then)|"
    r"in the (\w+ ){1,2}case|impossible|(?<=^for )[a-z ]+s(?= ,)|one of the following|"
    r"satisf\w+ (?!the following|<)\w+)\b"
)
_HEDGE = re.compile(
    r"\b(suffices|enough (to|that|for|if)|is enough|equivalent\w*|iff|only|solv\w+|solution|zero|"
    r"vanish\w*|attain\w*|equality|want|need\w*|must|unless|until|would|false|fails?|not|cannot|"
    r"condition|roots? of|require\w*|maximi\w+|minimi\w+|optim\w+|stationary|whether|either|"
    r"approximately|roughly|informal\w*|heuristic\w*|relax\w+|weaken\w*|modulo|mistake|wrong\w*|"
    r"incorrect\w*|tempting|naive\w*|experiments|simulations?|empirically|in practice|regime|"
    r"region|curve|boundary|balanc\w+|equating|tun(e|ing)|equilibrium|constraint is|"
    rf"(?<!this )(?<!that )(?<!which )means that|(if|when) [a-z ]+,|{_LOOSELY})\b"
)
_DISOWNING = word_set("would false mistake wrong incorrect")
_GROUNDS = re.compile(  # such words give a reason here, and hedge nothing
    r"\b(by|using|from|applying|invoking|under|with|due to)( [a-z#]+){0,5}? "
    r"(conditions?|optimality|equality|minimi[sz]er)\b|"
    r"\b(conditions?|optimality)( [a-z#]+){0,2} (impl(y|ies)|gives?|yields?)\b|^solving for\b"
)
_HIDDEN_HYPOTHESIS = re.compile(
    r"\b(exists?|there is|for some|for an? (\w+ )?constant|"
    r"sufficiently|(large|small) enough|with (high )?probability|"
    r"event|contradiction|contrary|without loss|wlog|symmetry|otherwise|assumptions?|"
    r"conditions|hypothes[ei]s|induction|as above|as before|as in|one of the following|"
    r"^(?=[^<]*$).*\b(assume|suppose|restrict|only|they are|both are))\b"
)

_INEXACT = re.compile(
    r"\b(up to|ignoring|omitting|neglecting|discarding) (\w+ ){0,3}(constant|factor|order)|"
    r"\b(higher order terms|lineari[sz]ing|we approximate|if necessary)"
)
_CONVENTION = re.compile(
    r"\b(equality is|equalities|equations|identities|arithmetic|we (identify|work))\b"
)
_NEGLECT = re.compile(r"order\b[^,]* (are (neglected|ignored)|we (neglect|ignore))\b")
_OTHER_EQUALITY = re.compile(rf"\b({_LOOSELY}|up to|modulo|differ by|(finite|the) field)\b")


@lru_cache(maxsize=4096)
def withholds(before: str, after: str) -> bool:
    """Whether the words around an inline formula keep it from being true as it stands."""
    loose = _LOOSE_BEFORE.search(before) or _LOOSE_AFTER.match(after)
    return bool(loose or _WITHHELD.search(before) or _WITHHELD_AFTER.match(after))


def counts(earlier: str, before: str) -> bool:
    """Whether they lead to the condition in `the number of $t$ such that ...`."""
    is_condition = before in ("such that", "for which", "with")
    return is_condition and earlier.endswith(("number of", "set of"))


def says_more(after: str) -> bool:
    """Whether the words after a hypothesis, such as `solve the equation`, may add to it."""
    return not _PLAIN_SEQUEL.match(after) or bool(re.search(r"\bcase\b", after))


def asserts_plainly(words: str) -> bool:
    """Whether a sentence has only the words with which an identity is stated."""
    return _PLAIN_WORDS.issuperset(re.findall(r"[a-z]+", words))


def gives_unstated_reason(words: str) -> bool:
    """Whether a sentence rests on something of which it has no formula."""
    reason = (
        r"\bby (the |our )?(choice|construction|definition|normali[sz]ation)\b|\bsince [a-z ]+,"
    )
    return bool(re.search(reason, words))


def picks_some(words: str) -> bool:
    """Whether `for all` with these words, such as `large`, leaves some values out."""
    return bool(_SOME_ONLY.search(words))


def assumes_in_words(sentence: Sentence) -> bool:
    """Whether a statement speaks of a setting that its formulas do not spell out."""
    return bool(_SETTING.search(sentence.text))


def is_loose(text: str) -> bool:
    """Whether a sentence owns that it is not exact, as with `up to constants`."""
    return bool(_INEXACT.search(text))


def loosens_equations(text: str) -> bool:
    """Whether a sentence gives `=` another meaning from there on, as `we work modulo 2` does."""
    return bool(
        (_CONVENTION.search(text) and _OTHER_EQUALITY.search(text)) or _NEGLECT.search(text)
    )


def hedge(before: str, after: str) -> Hedge:
    """How the words around a formula keep it from being meant as true, if they do."""
    if re.search(r"\b(if|when) [a-z ]+(, )?then\b", before):
        return "qualified"
    found = _HEDGE.search(_GROUNDS.sub(" ", re.split(r"\bthen\b", before)[-1]))
    if found and found[0] in _DISOWNING:
        return "disowned"
    return "qualified" if found or _QUALIFIED_AFTER.match(after) else ""


def hidden_hypothesis(sentence: Sentence) -> str:
    """Words such as `sufficiently large` speak of hypotheses that no formula states."""
    found = _HIDDEN_HYPOTHESIS.search(sentence.text)
    return f'the text says "{found[0]}", which may hide a hypothesis' if found else ""
