"""What a sentence does with each of its formulas: it claims, assumes, defines or only names it."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from lemmacheck.theory.documents.prose import cues, hedges
from lemmacheck.theory.documents.prose.sentences import Sentence, Slot

Use = Literal[
    "claim",
    "reason",  # a claim that the rest of its sentence rests on: `since a < b`
    "definition",
    "hypothesis",  # it lasts: `let`, `suppose`
    "for",  # it gives a letter its range in this sentence
    "if",  # it holds in this sentence only
    "exists",
    "goal",
    "mention",  # nothing is asserted: `unless a < b`
]
CONDITIONS = ("for", "if")

_DESCRIBED = ("hypothesis", "definition", "exists")  # `with` adds to what these say
_NEAR = r"(?: (?!we\b|the\b|then\b)[a-z]+){0,4}$"  # a few adjectives may precede the formula
_NO_RANGE = r" (some|(a )?contradiction|which|example|instance|(this|our) (?!choice|value)\w+$)"
# The cues that set what the rest of a sentence does. Of several, the one that ends last counts.
_MAIN: list[tuple[Use, str]] = [
    (
        "goal",
        r"(suffices?|sufficient|enough|remains?|left|wants?|wish|needs?|aim|(goal|plan|aim) is|"
        r"have|has|going|like|ready|order|try|proceed|turn) to( \w+ly| now| first)? "
        r"(show|prove|establish|verify|check|ensure|guarantee|have|get|obtain|find|solve)"
        r"(?: (?!then|we|note|observe)[a-z#]+)*( :)?$|"
        r"\bwe( will| shall| now| next| first| must| then)* (claim|show|prove|establish|verify|"
        r"argue|want|need|require|seek|solve)\b(?: (?!then|we)[a-z#]+)*( :)?$|"
        r"\b(let us|we will|we shall|we now)( \w+)? use [\w #]+ to (show|prove|establish)( that)?$|"
        r"\binduction to (show|prove|establish)\b(?: (?!then|we)[a-z#]+)*( :)?$|"
        r"^to (show|prove|establish|see|ensure|get)( that)?$|\bis implied by|\bwould( \w+)*$",
    ),
    (
        "hypothesis",
        r"\b(let(?! us\b| s\b)|suppose|supposing|assume|assuming|fix|fixing|consider(ing)?|"
        r"choos(e|ing)|pick(ing)?|select(ing)?|induct\w+ (hypothesis|assumption) is)\b|"
        r"\bour (\w+ )?(hypothes[ei]s|assumptions?) (is|are) that\b|"
        r"\bwe (make|impose|adopt) (\w+ ){0,3}(assumptions?|hypotheses)\b|"
        r"^(sub)?case\b[\w ()]{0,12}[:,]$|"
        r"^given\b(?! that)|"
        r"(?<!the )(?<!a )\b(set|setting|take|taking|put|putting|letting|choice( of)?)"
        r"((?: [a-z]+){0,3} (rates?|sizes?|stepsizes?|parameters?|constants?))?$",
    ),
    (
        "hypothesis",
        r"\b(suppose|assume) (that|the following)\b(?: (?!then|so|hence|thus|for)[a-z#]+)*( :)?$",
    ),
    (
        "definition",
        r"\b(defin(e|es|ed|ing)|denot(e|es|ed|ing)|introduc(e|ing)|abbreviat\w+)\b(?! (in|above))|"
        r"(?<!can )(?<!may )\b(write|writing)$",
    ),
    ("if", r"(?<!as )\b(if|whenever|when|provided|as long as|so long as|in (the )?case)\b(?! of)"),
    ("if", r"\bin the case of$"),
    ("mention", r"\b(cannot|can not|not) be (true|the case) that$|\bimpossible that$"),
    ("mention", r"\b(cannot|can not|never) (have|find)\b|\bthere (is|are|exists?) no\b"),
    ("mention", r"\b(does|do|need) not (satisfy|obey)\b|\bno longer (have|holds?)\b"),
    ("exists", r"\bthere (exists?|is|are|must be)\b(?! no\b)|\b(can|may) (find|choose|pick)\b"),
    (
        "mention",
        r"\b(unless|until|whether(?! or not)|instead of|rather than|"
        r"not (true|the case|hold|have))\b",
    ),
    (
        "claim",
        r"\b(then|hence|thus|therefore|consequently|so(?! that| long| (small|large) that)|"
        r"we( \w+)? (have|get|obtain|see|find|conclude|deduce|know|arrive|derive|compute|bound|"
        r"can|may)|one (has|gets|can)|giv(es?|ing)|yield(s|ing)?|impl(y|ies|ying)|lead(s|ing)?|"
        r"shows?|follows|holds?|becomes?|note|notice|observe|recall|results? in|means|obtain|"
        r"to get|proves?|guarantees|ensures|indicates)\b",
    ),
]
# The cues that speak of the next few formulas only.
_SIDE: list[tuple[Use, str]] = [
    ("for", rf"\b(for|over)\b(?!{_NO_RANGE}){_NEAR}"),
    ("exists", r"\b(some|at least one)$"),
    ("exists", rf"(\bfor|^and) (some|at least one|a suitable|a sufficiently){_NEAR}"),
    ("if", rf"\b(with|under|on the event|on|given)\b(?! respect| probability| high| by){_NEAR}"),
    (
        "mention",
        r"\b(the|two|three) (\w+ )?(cases?|events?|constraints?|regimes?|regions?)( that)?$",
    ),
    ("mention", r"\b(around|near|replac\w+|probability (of|that)|requirement (of|that))$"),
    ("if", r"\b(at( step| iteration| time| round)?|(on|under) the event( that)?)$"),
    ("definition", r"\b(where|here)\b(?: (?!we|follows|uses?|used|holds)[a-z]+){0,4}$"),
    ("if", r"^after$"),
    ("if", r"\bcase( of)?( [a-z]+){0,3} (where|in which)$"),
    (
        "reason",
        r"\b(since|because|as(?! follows)|using|uses?|used|by|from|due to|given that|fact that|"
        r"recalling|noting|applying|plugging|substituting)\b(?: (?!we)[a-z]+){0,5}$",
    ),
]
_MAIN_CUES = [(use, re.compile(pattern)) for use, pattern in _MAIN]
_SIDE_CUES = [(use, re.compile(pattern)) for use, pattern in _SIDE]
_GOES_ON = re.compile(
    r"(^|^, |\band |\bor )(and|or|such that|st|satisfying|with|for which)( an?| any| all)?$|"
    r"(^|, |\( )(ie|that is|namely|meaning( that)?)( ,)?$|"
    r"^(,|, and|and) (any|each|every|all)( [a-z]+){0,3}$|"
    r"^(and|, and)( (?!we|so|hence|thus|then|the)[a-z]+){1,3}$|"
    r"\b(such that|so (small|large) that|st|satisfying( that)?|for which|"
    r"(that|which) satisf\w+)( :)?$"
)
_YIELDS = re.compile(r"(gives|yields|guarantees|ensures|leads|achieves)\b")
_WITH = re.compile(r"(, )?with\b|(be|denote) [a-z ]+ with$")
_THAT_IS = re.compile(r"(^|, |\( )(ie|that is|namely)( ,)?$")
_NEW_CLAUSE = re.compile(r"(;|\b(and|but|while|whereas|else|otherwise))( ,)?( [a-z]+){0,2}$")
_EXPLAINING = re.compile(
    r"\b(where|in which|here)\b.*\b(follows?|holds?|us(e|es|ed|ing)|due|by|comes?|since|because)\b|"
    r"^(, |\( )?(since|because|using|by|where we)\b"
)
_LETTERS = re.compile(r"(\\?[A-Za-z]+,)*([A-Za-z]|\\[A-Za-z]+)")
_INFERRING = re.compile(r"\b(so|hence|thus|therefore|then|conclude|we (get|obtain))\b")
_DENIED = re.compile(r"^(\w+ )?((does|do|is|need|may|can|will) not|cannot|fails|is false)\b")
_EQUALITY = re.compile(
    r"(?<!last )(?<!first )(?<!second )\bequality( (?!in\b)[a-z]+){0,3} (if|when|for|at|in)$"
)
_TRIVIAL = re.compile(
    r"\b(nothing to (prove|show)|trivial\w*|obvious|vacuous\w*)( \w+)? (if|when|for)$"
)
_ELSEWHERE = re.compile(r"^in the \w+ case \)")


@dataclass(eq=False)
class Phrase:
    """A formula, with its use and the conditions that its sentence puts on it."""

    slot: Slot
    use: Use
    before: str
    after: str
    conditions: list[Phrase] = field(default_factory=list)
    universal: bool = False  # `for all`, `for any`: its letters are new ones
    trailing: bool = False  # a condition that comes after what it governs
    withheld: bool = False  # it is no fact as it stands: one of several conditions, or a hope
    use_word: str = ""  # of a condition: `for`, `with` or `if`


def phrases(
    sentence: Sentence, opening: Use = "claim", *, defining: bool = False, stating: bool = False
) -> list[Phrase]:
    """The formulas of a sentence. `opening` is their use where no word says otherwise.

    In a sentence that is `defining` a notion, what comes after `if` is its content. In one that is
    `stating` a result, `a => b` does not claim `a`.
    """
    gaps, found = sentence.gaps(), list[Phrase]()
    main, use = opening, opening
    awaited = False  # the main cue has not had its formula yet: `suppose that for all t, ...`
    for number, slot in enumerate(sentence.slots):
        gap, previous = gaps[number], found[-1] if found else None
        cue, cue_end = _last_cue(gap)
        if (defining and cue == "if") or (previous and re.fullmatch("to (get|see)( that)?", gap)):
            cue = "claim"
        if cue == "claim" and main == "hypothesis" and previous and _is_subject(previous, gap):
            cue = None
        if stating and re.search(r"\bthe choice( of)?$", gap) and _YIELDS.match(gaps[number + 1]):
            cue = "hypothesis"
        side, side_end = _last_cue(gap, side=True)
        if cue and not (main == "goal" and cue != "hypothesis" and "then" not in gap):
            main = opening if cue == "claim" and opening == "hypothesis" else cue
        if side and side_end >= cue_end and _takes_side(side, slot, gap, cue):
            describes = previous and previous.use in _DESCRIBED and _WITH.match(gap)
            use = previous.use if previous and describes and side == "if" else side
        elif cue == "goal" and len(slot.links) > 1 and slot.display and "induct" not in gap:
            use = main = "claim"  # a chain is the argument itself
        elif main == "definition" and gap.endswith("so that"):
            use = main = "claim"
        elif cue or (previous and _restates(previous, gap, main)):
            use = main
        elif previous and _continues(previous, gap, sentence.slots[number:], gaps[number + 1 :]):
            use = previous.use
        elif awaited:
            use = main
        else:
            use = main = _after_clause(main, opening, previous, gap, slot)
        awaited = (awaited or cue is not None) and use != main
        universal = use == "for" and bool(
            re.search(r"\b(all|any|every|each|arbitrary)\b", gap)
            or (previous and previous.universal and not side)
        )
        found.append(Phrase(slot, use, gap, gaps[number + 1], universal=universal))
        found[-1].use_word = _use_word(found[-1], previous)
    for phrase, following in itertools.pairwise(found if stating else ()):
        display = phrase.slot.display
        if display and display is following.slot.display and following.before == "hence":
            phrase.use = "if" if phrase.use == "claim" else phrase.use
    _withdraw_denied(found)
    _find_reasons(found, explains=cues.explains(sentence))
    _attach_conditions(found)
    return found


def _restates(previous: Phrase, gap: str, main: Use) -> bool:
    """`That is` goes on with what the sentence does, and not with the condition before it."""
    return bool(_THAT_IS.search(gap)) and (main == "hypothesis" or not previous.slot.links)


def _is_subject(previous: Phrase, gap: str) -> bool:
    """`Assume that the method $A$ guarantees ...` is all one assumption."""
    supposed = re.search(r"\b(suppose|assume) that\b", previous.before)
    return bool(supposed) and not (previous.slot.links or re.search(r"[,;]|\b(then|we)\b", gap))


def _use_word(phrase: Phrase, previous: Phrase | None) -> str:
    words = re.findall(r"\b(for|with|if|when|whenever|case|provided)\b", phrase.before)
    if phrase.use not in CONDITIONS or not (words or previous):
        return ""
    word = words[-1] if words else previous.use_word if previous else ""
    return word if word in ("for", "with", "") else "if"


def _find_reasons(found: list[Phrase], *, explains: bool) -> None:
    """After `where the last step uses`, a sentence gives reasons until it draws a conclusion.

    After a bare `where`, it describes its letters.
    """
    describes = False
    for number, phrase in enumerate(found):
        describes = phrase.use == "definition" or (describes and not _last_cue(phrase.before)[0])
        after_display = any(earlier.slot.display for earlier in found[:number])
        if after_display and _EXPLAINING.search(phrase.before):
            explains = True
        elif _INFERRING.search(phrase.before) and (after_display or phrase.slot.display):
            explains = False
        if explains and phrase.use == "claim" and not phrase.slot.display:
            phrase.use = "reason"
        elif describes and after_display and phrase.use == "claim" and not phrase.slot.display:
            phrase.use = "definition"


def closing_use(sentence: Sentence) -> Use:
    """What a sentence that ends in a colon makes of the list after it."""
    if cues.lists_alternatives(sentence):
        return "mention"
    cue, _ = _last_cue(re.sub(r"\b(holds?|follows)\b", "", sentence.text))
    return "hypothesis" if cue == "if" else cue if cue in ("hypothesis", "goal") else "claim"


@lru_cache(maxsize=4096)
def _last_cue(gap: str, *, side: bool = False) -> tuple[Use | None, int]:
    """The cue that ends last. A phrase that runs up to the formula outweighs the words in it."""
    best: tuple[Use | None, int] = (None, -1)
    start = -1
    for use, pattern in _SIDE_CUES if side else _MAIN_CUES:
        for found in pattern.finditer(gap[-300:]):
            later = side and found.end() == best[1] and found.start() >= start
            if found.end() > best[1] or later:
                best, start = (use, found.end()), found.start()
    return best


def _takes_side(side: Use, slot: Slot, gap: str, cue: Use | None) -> bool:
    """A display is a side remark only straight after the word, as in `where \\[ c = 2 \\]`."""
    if cue in ("goal", "definition", "hypothesis") and side in ("reason", "if"):
        return False
    if cue in ("if", "hypothesis", "exists") and side in ("reason", "mention"):
        return False
    if slot.display:
        words = r"where|with|since|because|fact that|using|events?( that)?|probability (of|that)"
        return bool(re.search(rf"\b({words})( :)?$", gap)) or (
            side == "definition" or gap.endswith(("for", "for all"))
        )
    return True


def _continues(previous: Phrase, gap: str, slots: list[Slot], gaps: list[str]) -> bool:
    """After a bare comma may come the conclusion, as in `for $x > 0$, $x^2 > 0$`."""
    if _GOES_ON.search(gap):
        aside = previous.use in (*CONDITIONS, "reason") and not previous.slot.display
        return not (aside and slots[0].display and gap.endswith("and"))
    if gap != "," or slots[0].display:
        return gap == "" and bool(previous.slot.display) == bool(slots[0].display)
    if previous.use == "for" and _last_cue(previous.before)[0] == "claim":
        letter = re.escape(previous.slot.links[0].left.text) if previous.slot.links else "$"
        if slots[0].links and re.search(rf"_\{{?{letter}", slots[0].links[0].left.text):
            return False  # `we have for all $k > 0$, $u_k > 0$`
    concluded_later = any(
        slot.display or _last_cue(words)[0] or words in (",", ", and")
        for slot, words in zip(slots[1:], gaps, strict=False)
    )
    if previous.use not in CONDITIONS or concluded_later or not slots[0].links:
        return True
    lone = _LETTERS.fullmatch(slots[0].links[0].left.text)  # `for $a > 0$, $b > 2$ the bound`
    ends = any(slot.links for slot in slots[1:]) or slots[0].links[0].relation == r"\in"
    return previous.use == "for" and bool(lone) and ends


def _after_clause(main: Use, opening: Use, previous: Phrase | None, gap: str, slot: Slot) -> Use:
    """`If a, b` and `Setting a, b` end in a claim, while `Let a be such that b` does not."""
    if previous is None or main not in ("if", "hypothesis", "definition"):
        return main
    inside = "," not in gap and (
        not slot.links or re.match(r"(be|is|are|satisf\w+|as|by|and)\b", gap) is not None
    )
    if inside or (main != "if" and not slot.display and not re.search(r", (the|we|it)\b", gap)):
        return main
    if main == "definition" and not gap.startswith(", the"):
        return main
    return opening if main == "if" or "," in gap else main


def _withdraw_denied(found: list[Phrase]) -> None:
    """Neither side of `or` or `if and only if` is asserted, nor is what `does not hold`."""
    for number, phrase in enumerate(found):
        if not phrase.slot.display:
            goes_on = number > 0 and found[number - 1].withheld and phrase.before == "and"
            counted = number > 0 and hedges.counts(found[number - 1].before, phrase.before)
            phrase.withheld = goes_on or counted or hedges.withholds(phrase.before, phrase.after)
        alternative = re.search(r"(^|, |\bis \w+ )or$|\beither$", phrase.before) or re.match(
            r"(, )?or$", phrase.after
        )
        equivalent = r"\b(iff|only if|equivalent to)( :)?$"
        opens = re.search(equivalent, phrase.after) and number + 1 < len(found)
        closes = re.search(equivalent, phrase.before) and not re.search(
            r"\b(which|this|that|it)\b", phrase.before
        )
        derived = opens and phrase.slot.display and found[number + 1].slot.display
        compared = (opens or closes) and not re.search(r"\b(which|this)\b", phrase.after)
        denied = phrase.slot.links and (alternative or _DENIED.match(phrase.after))
        if alternative and phrase.slot.links and phrase.use in CONDITIONS:
            phrase.withheld = True
            continue
        limit = phrase.before.endswith("from") and bool(re.match(r"(up )?to\b", phrase.after))
        limit = limit or (phrase.before in ("to", "up to") and found[number - 1].use == "mention")
        other = phrase.use == "for" and re.match(r"(, )?and \d+ for$", phrase.before)
        replaced = phrase.before == "by" and "replac" in found[number - 1].before
        sharp = phrase.use in (*CONDITIONS, "definition") and _EQUALITY.search(phrase.before)
        excepted = not phrase.slot.display and re.match(r"(, )?(unless|except)\b", phrase.after)
        trivial = phrase.use in CONDITIONS and _TRIVIAL.search(phrase.before)
        aside = (
            excepted
            or trivial
            or sharp
            or limit
            or other
            or replaced
            or _ELSEWHERE.match(phrase.after)
        )
        if denied or aside or (compared and not derived):
            phrase.use = "mention"


def _attach_conditions(found: list[Phrase]) -> None:
    """A leading condition governs what follows it, and a trailing one what it follows."""
    leading: list[Phrase] = []
    open_ended: list[Phrase] = []  # what a trailing condition would govern
    previous: Phrase | None = None
    for number, phrase in enumerate(found):
        for_some = phrase.use == "exists" and open_ended and re.search(r"\bfor\b", phrase.before)
        if phrase.use not in CONDITIONS and not for_some:
            if previous and previous.trailing:
                open_ended = []
            if (
                previous
                and previous.use == "for"
                and re.match(r", (and )?(hence|so|thus)\b", phrase.before)
            ):
                leading = [old for old in leading if old is not previous]
            if phrase.slot.links and phrase.use == "claim":  # a reason holds by itself
                open_ended = [old for old in open_ended if old.use != "reason"]
            phrase.conditions += leading
            if phrase.slot.links:
                open_ended.append(phrase)
        elif open_ended and (for_some or not _opens_clause(phrase, previous, found[number:])):
            phrase.trailing = True
            own = open_ended[-1].use == "reason" and not re.match(r"[,)]", phrase.before)
            for governed in open_ended:
                governed.conditions += [phrase] * (governed.use == "reason" or not own)
        else:
            if open_ended:
                leading = [old for old in leading if old.use != phrase.use]
            leading, open_ended = [*leading, phrase], []
        previous = phrase


def _opens_clause(phrase: Phrase, previous: Phrase | None, rest: list[Phrase]) -> bool:
    governed = next((later for later in rest if later.use not in CONDITIONS), None)
    set_off = governed and re.match(r"(,|:|(, )?(then|we|it|the following)\b.*)$", governed.before)
    if set_off and re.match(r",|such that|we |that ", phrase.before):
        return True
    if previous and previous.trailing and not re.search(r"[,;] ", phrase.before):
        return False
    words = re.sub(r"\b(for|if|when|whenever|with)\b[^,;]*$", "", phrase.before).strip()
    return bool(
        (_NEW_CLAUSE.search(words) and words != "and")
        or re.search(r"\b(then|so|hence|thus)\b", words)
    )
