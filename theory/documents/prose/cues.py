"""Words that bear on a whole sentence: chance, figures, induction, the end of a case."""

import re
from functools import lru_cache

from lemmacheck.theory.documents.prose.sentences import Sentence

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
    r"\bone of (two|three|several)\b|"
    r"\b(two|three|four|several|following) (\w+ )?(possibilities|alternatives|cases|options)\b"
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
_RESULTS = re.compile(
    r"[#@]|\b(lemmas?|theorems?|propositions?|corollary|results?|show\w*|prov(e|es|ed)|proof|"
    r"establish\w*|turns out|will|next|following|later|fact|claim\w*|impl(y|ies)|cases?)\b"
)
_RENEWS = re.compile(
    r"\b(henceforth|from (here|now) on|in this (sub)?section|now (denot|stand)\w+|abus\w+|"
    r"continue to|keep writing|still (write|denote|use)|redefin\w+|overload\w*|reus\w+|recycl\w+)\b"
)
_MEANS = re.compile(
    r"(?<!of )<(\d+)> (?:henceforth |now |will )?(?:denotes?|stands? for)\b|"
    r"\b(?:write|writing|use|redefine|overload|reuse) <(\d+)> (?:for|as|to)\b|"
    r"\bsymbol and let <(\d+)> be\b"
)
_EXPLAINS = re.compile(
    r"^(here|where|above)\b|^(?!at )(\w+ ){0,2}"
    r"(the (\w+ ){1,3}(inequality|equality|step|line|identity)|"
    r"\( \w+ \)|(inequality|equality|step) (\(|#|<))|^in the above\b|"
    r"^(note that )?(this (follows|holds|is because|is due|uses)|we (have )?used)\b"
)
_CONCLUDES = re.compile(r"\b(then|so|hence|thus|therefore|that|have|get|obtain|gives|yields)( ,)?$")
_CARRIES_ON = re.compile(r"^(then|in (this|that) case|if so)\b")
_INFERS = re.compile(
    r"\b(deduce|obtain|get|hence|thus|therefore|impl(y|ies)|conclude|follows that|yields?|shows?)\b"
)
_SUPPOSES = re.compile(r"\b(suppos(e|ing)|assum(e|ing)|case|hypothesis is|assumption is)\b")
_CHOOSES = re.compile(r"\b(let|set|setting|take|taking|put|choos\w+|defin\w+|denot\w+|where)\b")
_ASSUMED_AT = re.compile(
    r"\b(suppos\w+|assum\w+|if)\b[^,<]{0,70}\b(holds?|true|valid|proved|proven|established)\b"
    r"[a-z ]{0,20}\b(for|at|up to|when)( [a-z]+){0,3} <(?P<slot>\d+)>"
)


@lru_cache(maxsize=64)
def is_likely(text: str) -> bool:
    """Whether what is said holds only with some probability, or on an event."""
    return bool(_LIKELY.search(text))


def is_on_event(sentence: Sentence) -> bool:
    r"""Whether it opens as `On $\mathcal{E}$` does."""
    found = re.match(r"(\w+ )?(, )?(on|under) <0>", sentence.text)
    slot = sentence.slots[0] if found else None
    return bool(slot and slot.tex and not slot.links and _EVENT.match(slot.tex.text))


def leaves_event(sentence: Sentence) -> bool:
    """Whether it turns to the outcomes at which a good event fails."""
    turns = r"\b(turn to|consider|treat|handle|remains|^on|^under|^now)\b"
    failure = r"\b(complement(ary)?|bad event|(outcomes?|event) (\w+ ){0,4}fails?)\b"
    return bool(re.search(f"{turns}.*{failure}", sentence.text))


def renewed(sentence: Sentence) -> list[int]:
    """The slots of the letters to which it gives a new meaning."""
    text = sentence.text
    if not sentence.slots or not _RENEWS.search(text):
        return []
    return [int("".join(numbers)) for numbers in _MEANS.findall(text)]


def is_of_results(sentence: Sentence) -> bool:
    """Whether it reports what is shown, here or elsewhere."""
    return bool(_RESULTS.search(sentence.text)) or is_illustration(sentence)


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
        r"\b(rademacher|normal|gaussian|noise|label|advantage|sign|signed|gradient|residual)s?\b"
    )
    return bool(re.search(rf"{signed}$|^advantage\b", words))


def lies_outside(words: str) -> bool:
    """Whether a point that is described so need not lie in the feasible set."""
    return bool(re.search(r"\b(before projecti\w+|unprojected|infeasible|extrapolated)\b", words))


def counts_things(after: str) -> bool:
    r"""Whether a formula before these words is a number of things, as in `$K \ge 2$ arms`."""
    verbs = r"is|as|was|has|this|thus|\w+(ies|ves|ures|tees)|holds|yields|shows|means|leads|follows"
    return bool(
        re.match(rf"(?!({verbs}|and|or|for|the)\b)([a-z]+ )?(?!({verbs})\b)[a-z]+s\b", after)
    )


def borrows_hypotheses(text: str) -> bool:
    """As in `under the assumptions of Theorem 2`."""
    borrowed = r"\b(assumptions|conditions|hypotheses|setting) (of|as in|in|as)( [a-z]+)? #"
    found = re.match(rf"(under|in|with|assume|suppose|consider)\b[a-z ]*{borrowed}", text)
    return bool(found) and not re.search(r"\b(except|but|without|instead|replac\w+)\b", text)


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
    described = re.match(r"throughout( [a-z]+){0,2} , <0> ", sentence.text)
    assumed = re.search(r"\b(assum\w+|taken)\b", sentence.text)
    return is_standing(sentence) and bool(assumed or (described and not is_of_results(sentence)))


def is_standing(sentence: Sentence) -> bool:
    """Whether what it assumes is meant for the rest of the document."""
    return bool(_STANDING.search(sentence.text))


def is_occasional(sentence: Sentence) -> bool:
    """Whether what it assumes is meant only for the results that say so again."""
    return bool(_OCCASIONAL.search(sentence.text))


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


def sides_in_words(statement: str) -> tuple[str, str]:
    """A statement up to its `then`, and what it then says that something is or satisfies."""
    found = re.search(r"\bthen\b.*?\b(?:satisf\w+|is|are)\b([^<]*)", statement)
    return (statement[: found.start()], found[1]) if found else (statement, "")
