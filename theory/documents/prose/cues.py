"""Words that bear on a whole sentence: chance, hedges, figures, the end of a case."""

import re

from lemmacheck.theory.documents.prose.sentences import Sentence
from lemmacheck.theory.language.latex.vocabulary import word_set

_LIKELY = re.compile(
    r"\bwith ((very )?\w+ )?(probability|prob)\b(?! (1|one)\b)|\bwhp\b|\bwp\b(?! 1\b)|"
    r"\bwith (high )?confidence\b(?! (radius|width|bound|set|interval|param))|"
    r"\bwith chance\b|\b(good|clean|nice) event\b|"
    r"\b(if|when|whenever) <\d+> (holds|occurs)\b(?! for)|"
    r"\b(outside|except on)( of)? an? (set|event)\b|"
    r"\b(on|under|given|conditional\w* on|conditioned on) (the|this|that|an?)( \w+){0,2} events?\b|"
    r"\bon event\b|\bevent( <\d+>)? (holds|occurs)"
)
_FIGURE = re.compile(
    r"\b(figures?|fig|plot\w*|drawn|table|experiments?|simulat\w+|illustrat\w+|numerical\w*|"
    r"for (example|instance)|eg|say)\b"
)
_NEW_CASE = re.compile(
    r"^(\w+ ){0,3}(otherwise|conversely)\b|\b(induct\w+|second|other|next|last|remaining|"
    r"general|opposite) (step|case|direction(?! of (\w+ )?#))\b|"
    r"\b(both|either|all|any|each|two|three|the) cases\b|"
    r"\b(either|any|each) case\b|^(sub)?case\b|\bin general\b|\bcombin\w+ (\w+ ){0,2}cases\b|"
    r"^(for|to (prove|show|see)) the converse\b|\b(suppose|assume)\b.*\binstead\b(?! of)|"
    r"\b(drop|remove|lift|relax) (this|the|that) (\w+ )?(assumption|restriction)\b"
)
_WORDED_CASE = re.compile(
    r"^(now |first |next |finally |however |but )?(, )?"
    r"((if|when) [a-z ]+(,|then)|(in|for) the ([a-z]+ ){1,2}(case|setting|regime)\b|"
    r"under the (null|alternative)\b)"
)
_ABSURD = re.compile(
    r"\b(a contradiction|is (absurd|impossible)|contradict(s|ing))\b(?! ,? ?(that|suppose|assume))"
)
_EVENT = re.compile(r"\\(mathcal|mathscr)\{[EG]\}|E(?![A-Za-z\[(])")
_ALTERNATIVES = re.compile(
    r"\b(one|either|any|some|none) of the (following|(two|three) )|\bare equivalent\b|"
    r"\b(two|three|four|several|following) (\w+ )?(possibilities|alternatives|cases|options)\b"
)
# What comes after these is denied, wished for, counted or ascribed to others.
_WITHHELD = re.compile(
    r"\b((not|cannot|never|without|no longer|no need to|than) (\w+ ){0,2}"
    r"(assum|requir|impl[yi]|conclud|guarantee|ensur|mean|follow|know|claim|say)\w*|"
    r"tempting to \w+|hopes?|conjectures?|(might|may|could) (\w+ )?(happen|think|expect|occur)|"
    r"(unlikely|false|possible|unclear|chance) that|contradict(s|ing)|(goal|aim|worst case) is|"
    r"how often|had we|lacks?|rules? out|neither|nor|event (where|in which)|"
    r"(prior|previous|earlier|existing) (works?|analys[ei]s|results?)( ,)? (\w+ )?"
    r"(assum|requir)\w+|(al|\w+ @) (assum|requir)es?|"
    r"(count the|number of|fraction of) (\w+ |<\d+> ){1,2}(in which|for which|such that|where))"
    r"( (?!then|so|but|hence|thus|we|and)[a-z]+){0,3}$"
)
_LOOSELY = (
    r"typically|ideally|usually|asymptotically|eventually|approximately|roughly|heuristically|"
    r"stochastically|in (expectation|distribution|law|the limit)|on average|to (first|leading) "
    r"order|(up to|ignoring|omitting|neglecting|modulo) (an? )?(\w+ ){0,2}(constants?|factors?|"
    r"terms)"
)
_LOOSE_BEFORE = re.compile(rf"(^|, |\b(that|but|and|so) )({_LOOSELY})( ,)?( we have| that)?$")
_LOOSE_AFTER = re.compile(rf"(holds )?({_LOOSELY})\b")
_WITHHELD_AFTER = re.compile(r"\?|(may|might|can) fail|would\b|only if [a-z ]+\.")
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
    r"\b(large|small|enough|odd|even|suboptimal|optimal|good|bad|active|other|remaining|such)\b"
)
_STANDING = re.compile(
    r"\b(throughout|henceforth|from now on|in what follows|in the (sequel|rest|remainder)|"
    r"we( will)? always|standing|always (taken|assumed)|"
    r"unless (\w+ otherwise|otherwise \w+))\b"
)
_OCCASIONAL = re.compile(
    r"\b(at times|sometimes|occasionally|often|in (some|certain|parts) (of )?(\w+ ){1,2})"
    r"( ?,)?( \w+){0,4} ?(assum|suppos|requir)\w+"
)
_SETTING = re.compile(
    r"#|\b(assumptions?|conditions?|hypothes[ei]s|setting|algorithm|method|descent|generated|"
    r"produced|output|iterates|policy|estimator|as (above|before|in)|sufficiently|enough|"
    r"(if|when|whenever|provided|suppose|assume|under) [a-z ]+(?= [,.]| then)|"
    r"in the (\w+ ){1,2}case|impossible|"
    r"(?<=^for )[a-z ]+s(?= ,)|one of the following|"
    r"satisf\w+ (?!the following|<)\w+)\b"
)
_EXPLAINS = re.compile(
    r"^(here|where|above)\b|^(?!at )(\w+ ){0,2}"
    r"(the (\w+ ){1,3}(inequality|equality|step|line|identity)|"
    r"\( \w+ \)|(inequality|equality|step) (\(|#|<))|^in the above\b|"
    r"^(note that )?(this (follows|holds|is because|is due|uses)|we (have )?used)\b"
)
_CONCLUDES = re.compile(r"\b(then|so|hence|thus|therefore|that|have|get|obtain|gives|yields)( ,)?$")
_CARRIES_ON = re.compile(r"^(then|in (this|that) case|if so)\b")
_HEDGE = re.compile(
    r"\b(suffices|enough|equivalent\w*|iff|only|solv\w+|solution|zero|vanish\w*|attain\w*|equality|"
    r"want|need\w*|must|unless|until|would|false|fails?|not|cannot|condition|roots? of|require\w*|"
    r"maximi\w+|minimi\w+|optim\w+|stationary|whether|either|approximately|roughly|informal\w*|"
    r"heuristic\w*|relax\w+|weaken\w*|modulo|mistake|wrong\w*|incorrect\w*|tempting|naive\w*|"
    r"regime|region|curve|boundary|balanc\w+|equating|tun(e|ing)|equilibrium|constraint is|"
    rf"(?<!this )(?<!which )means that|(if|when) [a-z ]+,|{_LOOSELY})\b"
)
_GROUNDS = re.compile(  # such words give a reason here, and hedge nothing
    r"\b(by|using|from|applying|invoking|under|with|due to)( [a-z#]+){0,5}? "
    r"(conditions?|optimality|equality|minimi[sz]er)\b|"
    r"\b(conditions?|optimality)( [a-z#]+){0,2} (impl(y|ies)|gives?|yields?)\b"
)
_INFERS = re.compile(
    r"\b(deduce|obtain|get|hence|thus|therefore|impl(y|ies)|conclude|follows that|yields?|shows?)\b"
)
_SUPPOSES = re.compile(r"\b(suppos(e|ing)|assum(e|ing)|case|hypothesis is|assumption is)\b")
_CHOOSES = re.compile(r"\b(let|set|setting|take|taking|put|choos\w+|defin\w+|denot\w+|where)\b")
_ASSUMED_AT = re.compile(
    r"\b(suppos\w+|assum\w+|if)\b[^,<]{0,70}\b(holds?|true|valid|proved|proven|established)\b"
    r"[a-z ]{0,20}\b(for|at|up to|when)( [a-z]+){0,3} <(?P<slot>\d+)>"
)
_HIDDEN_HYPOTHESIS = re.compile(
    r"\b(exists?|there is|for some|for an? (\w+ )?constant|"
    r"sufficiently|(large|small) enough|with (high )?probability|"
    r"event|contradiction|contrary|without loss|wlog|symmetry|otherwise|assumptions?|"
    r"conditions|hypothes[ei]s|induction|as above|as before|as in|one of the following|"
    r"^(?=[^<]*$).*\b(assume|suppose|restrict|only|they are|both are))\b"
)


def is_likely(text: str) -> bool:
    """Whether what is said holds only with some probability, or on an event."""
    return bool(_LIKELY.search(text))


def is_on_event(sentence: Sentence) -> bool:
    r"""Whether it opens as `On $\mathcal{E}$` does."""
    found = re.match(r"(\w+ )?(, )?(on|under) <0>", sentence.text)
    slot = sentence.slots[0] if found else None
    return bool(slot and slot.tex and not slot.links and _EVENT.match(slot.tex.text))


def is_illustration(sentence: Sentence) -> bool:
    """Whether values that it chooses are for a figure or an example."""
    return bool(_FIGURE.search(sentence.text))


def starts_case(sentence: Sentence) -> bool:
    """Whether it leaves the case that was being treated."""
    return bool(_NEW_CASE.search(sentence.text))


def words_a_case(sentence: Sentence) -> bool:
    """Whether it opens a case that no formula describes, as `If the search stops, ...` does."""
    event = sentence.slots[0].tex if is_on_event(sentence) else None
    return bool(
        _WORDED_CASE.match(sentence.text) or (event and "^c" in event.text.replace("{", ""))
    )


def ends_in_absurdity(sentence: Sentence) -> bool:
    """Whether it shows that what was last supposed is false."""
    opens = re.search(r"\b(suppose|assume|towards?|for|by|seek\w*)\b[^<]*contradic", sentence.text)
    return not opens and bool(_ABSURD.search(sentence.text))


def lists_alternatives(sentence: Sentence) -> bool:
    """Whether the items after it need not all hold."""
    return bool(_ALTERNATIVES.search(sentence.text))


def withholds(before: str, after: str) -> bool:
    """Whether the words around an inline formula keep it from being true as it stands."""
    loose = _LOOSE_BEFORE.search(before) or _LOOSE_AFTER.match(after)
    return bool(loose or _WITHHELD.search(before) or _WITHHELD_AFTER.match(after))


def says_more(after: str) -> bool:
    """Whether the words after a hypothesis, such as `solve the equation`, may add to it."""
    return not _PLAIN_SEQUEL.match(after) or bool(re.search(r"\bcase\b", after))


def qualifies(after: str) -> str:
    """Why a formula before these words may not be meant as true, or nothing."""
    return "the words after it qualify it" if _QUALIFIED_AFTER.match(after) else ""


def names_one(before: str) -> bool:
    """Whether the index after these words is one in particular."""
    return bool(
        re.search(r"\b(the (optimal|best|worst|first|last|final)( [a-z]+)?|choose|pick)$", before)
    )


def holds_at_times(sentence: Sentence) -> bool:
    """Whether it speaks of some rounds only, which words describe."""
    opening = (
        r"(if|when|whenever) [a-z ]+(,|then)|(in|on) (?!all|the|both)([a-z]+ ){1,2}rounds\b|off "
    )
    return bool(re.match(opening, sentence.text))


def has_either_sign(words: str) -> bool:
    """Whether what is described so is as likely to be negative as not."""
    signed = (
        r"\b(rademacher|normal|gaussian|noise|label|advantage|sign|signed|gradient|residual)s?$"
    )
    return bool(re.search(signed, words))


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


def waives_assumption(text: str) -> bool:
    return bool(re.search(r"\b(without|not (assume|need|require)) (the )?assumptions? [#\d]", text))


def induction_index(sentence: Sentence) -> int | None:
    """The slot in `by induction on t`."""
    found = re.search(
        r"\binduct(?:ion|ing)? (?:on|over)(?: [a-z]+){0,4}(?: ,)? <(\d+)>", sentence.text
    )
    return int(found[1]) if found else None


def assumed_at(sentence: Sentence) -> int | None:
    """The slot in `suppose that the claim holds for t`."""
    found = _ASSUMED_AT.search(sentence.text)
    return int(found["slot"]) if found else None


def uses_induction(sentence: Sentence) -> bool:
    """Whether what it states may rest on an induction hypothesis."""
    return bool(re.search(r"\binduct\w+ (hypothes[ei]s|assumption)\b|\bih\b", sentence.text))


def supposes(before: str) -> bool:
    """Whether these words lead to a supposition, and not to a choice or a name."""
    return bool(_SUPPOSES.search(_CHOOSES.split(before)[-1])) or "case where" in before[-15:]


def used_labels(sentence: Sentence) -> list[str]:
    """Those that it cites as reasons, and not as what it is about to show."""
    uses = (
        r"\b(by|from|using|applying|plugging|substituting|combining|inserting) (\w+ ){0,2}(\( )?#"
    )
    shows = r"\b(show|prov|establish|verif|deriv|suffic|equivalent|remain|see)\w*"
    text = sentence.text
    return sentence.references if re.search(uses, text) and not re.search(shows, text) else []


def asserts(before: str) -> bool:
    """Whether a statement has come to its conclusion by the end of these words."""
    verbs = r"then|ha(ve|s)|holds?|satisf\w+|is|are|that|gives?|achieves?|obeys?|moreover|also"
    return infers(before) or bool(re.search(rf"\b({verbs}|furthermore|particular)\b", before))


def names_a_law(before: str) -> bool:
    """Whether these words bring in a formula that holds whatever its letters are."""
    return bool(re.search(r"\b(inequality|identity|formula|bound|fact( that)?)$", before))


def infers(before: str) -> bool:
    """Whether these words say that the formula after them was derived."""
    return bool(_INFERS.search(before))


def rewrites(before: str) -> bool:
    return bool(re.search(r"\b((re)?writ(e|ing|ten)|recall\w*)\b[^<]*$", before))


def applies_with(before: str) -> bool:
    """Whether these words lead to the values at which a cited result is applied."""
    cited = r"[#@]|\b(lemma|theorem|proposition|corollary|inequality)\b"
    return bool(
        re.search(rf"({cited})[^<,]{{0,25}}(<\d+> \) )?\bwith( <\d+>|,| ,| and)* ?$", before)
    )


def takes_for_granted(sentence: Sentence) -> bool:
    """Whether all that it says is assumed, for the rest of the document."""
    return is_standing(sentence) and bool(re.search(r"\b(assum\w+|taken)\b", sentence.text))


def is_standing(sentence: Sentence) -> bool:
    """Whether what it assumes is meant for the rest of the document."""
    return bool(_STANDING.search(sentence.text))


def is_occasional(sentence: Sentence) -> bool:
    """Whether what it assumes is meant only for the results that say so again."""
    return bool(_OCCASIONAL.search(sentence.text))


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


def is_loose(text: str) -> bool:
    """Whether a sentence owns that it is not exact, as with `up to constants`."""
    dropped = r"\b(up to|ignoring|omitting|neglecting) (\w+ ){0,3}(constant|factor)"
    return bool(re.search(rf"{dropped}|\b(higher order terms|lineari[sz]ing|we approximate)", text))


def hedge(before: str) -> str:
    """Why a formula after these words may not be meant as true, or nothing."""
    if re.search(r"\b(if|when) [a-z ]+(, )?then\b", before):
        return "a condition in words was not read"
    found = _HEDGE.search(_GROUNDS.sub(" ", re.split(r"\bthen\b", before)[-1]))
    return f'its sentence says "{found[0]}", so it may not be asserted' if found else ""


def hidden_hypothesis(sentence: Sentence) -> str:
    """Words such as `sufficiently large` speak of hypotheses that no formula states."""
    found = _HIDDEN_HYPOTHESIS.search(sentence.text)
    return f'the text says "{found[0]}", which may hide a hypothesis' if found else ""


def sides_in_words(statement: str) -> tuple[str, str]:
    """A statement up to its `then`, and what it then says that something is or satisfies."""
    found = re.search(r"\bthen\b.*?\b(?:satisf\w+|is|are)\b([^<]*)", statement)
    return (statement[: found.start()], found[1]) if found else (statement, "")
