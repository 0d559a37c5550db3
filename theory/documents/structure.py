"""What was typeset, gathered into blocks of prose and formulas."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lemmacheck.theory.documents.formulas import continued, display, inline_formula
from lemmacheck.theory.documents.outline import LEVELS, Draft, Numbers, Outline
from lemmacheck.theory.documents.symbols import Cursor, is_annotation, tokens_in
from lemmacheck.theory.documents.tex.engine import Theorem
from lemmacheck.theory.documents.tex.tokens import NOTE, Group, Item, spelling
from lemmacheck.theory.documents.tree import (
    Annotation,
    Break,
    Citation,
    Display,
    Kind,
    Node,
    Reference,
    plain,
)
from lemmacheck.theory.documents.vocabulary import DISPLAYS, STATEMENT_WORDS, SYNONYMS
from lemmacheck.theory.errors import InputError

MAX_DISPLAYS = 100_000
MAX_INLINE = 100_000
TOO_MANY_INLINE = f"there are more inline formulas than the limit of {MAX_INLINE:,}"
TOO_MANY_DISPLAYS = f"there are more displays than the limit of {MAX_DISPLAYS:,}"

_STATEMENTS = {
    "theorem": "theo|thm",
    "lemma": "lem",
    "proposition": "prop(?!ert)",
    "corollary": "cor(ol|o?$)",
    "definition": "defi?n|def$",
    "assumption": "assum|asm",
    "hypothesis": "hyp(ot|$)",
    "remark": "rem(ark|$)|rmk",
    **{
        word: word
        for word in ["claim", "fact", "observation", "example", "conjecture", "condition"]
    },
    **{word: word for word in ("exercise", "property")},
}
_ASSUMED = ("assumption", "hypothesis", "condition")
_LISTS = re.compile(r"itemize|enumerate|description|list$|(compact|inpara|aspara)(enum|item|desc)")
_PROOF = re.compile(r"(?!hide).*proof|pf$|solution$", re.IGNORECASE)
_HEADED_PROOF = re.compile(r"\W*(\w+\W+){0,3}?proofs?\b", re.IGNORECASE)
_CASE = re.compile(
    r"\W*(?:(?P<case>(the |sub-?|base |first |second |third )*case\b|basis\b|induct\w+ (step|case)"
    r"|[\w -]{1,40} (case|regime|branch)\W*$)"
    r"|(step|part|stage)\s*(\d|[IVX]+\b|\(|[A-Z]\b))",
    re.IGNORECASE,
)
_LISTED = ["section", "list", "item"]  # the blocks around an item of running text
_RUN_IN = re.compile(
    rf"({STATEMENT_WORDS})"
    r"\s*([A-Z]?\.?\d+(?:\.\d+)*)?\s*($|[.:(])"
)
_STRESS = ("\\bfseries", "\\bf", "\\it", "\\em", "\\itshape", "\\sc", "\\scshape")
_ACCENTS = dict(
    zip(
        "'`^\"~=.cvuH",
        "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b",
        strict=True,
    )
)
_PRINTED = {"~": " ", "&": " ", "\\\\": " ", "\\newline": " ", "\\dots": "...", "\\ldots": "..."}
_PRINTED |= {f"\\{c}": c for c in "%&_#${}"} | {"\\S": "§", "\\ss": "ß", "\\o": "ø", "\\l": "ł"}
_PRINTED |= {name: " " for name, normal in SYNONYMS.items() if normal in ("\\,", "\\quad")}
_PRINTED |= {"\\,": " ", "\\quad": " ", "\\i": "i", "\\textendash": "–", "\\textemdash": "—"}
_ENDS_PROOF = ("\\square", "\\blacksquare", "\\Box")


def statement_word(name: str) -> str | None:
    name = re.sub(r"^(my|re(?=theo|lem|prop)|custom|inner)", "", name.lower().rstrip("*"))
    return next((word for word, start in _STATEMENTS.items() if re.match(start, name)), None)


class Structure:
    def __init__(self, theorems: Mapping[str, Theorem], equations_within: str) -> None:
        self.outline, self.title = Outline(), tuple[Node, ...]()
        self.annotations: list[Annotation] = []  # those that no display has followed yet
        self._theorems, self._numbers = theorems, Numbers(equations_within)
        self._displays, self._inlines, self._in_title = 0, 0, False
        self._shared_labels: list[str] = []

    def read(self, items: Sequence[Item]) -> None:
        cursor, outline = Cursor(items), self.outline
        while cursor.rest:
            item = cursor.rest.pop()
            if isinstance(item, Group):
                self._group(item)
                continue
            text, at = item
            if text == "\\;" and any(draft.kind == "algorithm" for draft in outline.stack):
                self._end_step()
            elif text in _PRINTED:
                outline.write(_PRINTED[text], at)
            elif text[0] == NOTE:
                self._annotate(item)
            elif text[0] != "\\":
                outline.write(text, at)
            elif text in _COMMANDS:
                _COMMANDS[text](self, cursor, text, at)
            elif text[1:] in _ACCENTS:
                letter = cursor.name().replace("\\", "")[:1]
                outline.write(
                    unicodedata.normalize("NFC", letter + _ACCENTS[text[1:]] * len(letter)), at
                )

    def _annotate(self, item: tuple[str, str]) -> None:
        keyword, _, text = item[0][1:].partition(" ")
        self.annotations.append(Annotation(keyword, text, str(item[1])))

    def prose(self, items: Sequence[Item]) -> tuple[Node, ...]:
        """A title, or the words between two rows: text and formulas, with no blocks."""
        outline, outer = self.outline, self._in_title
        outline.flush()
        holder, self._in_title = outline.draft("comment", "", "", walled=True), True
        outline.stack.append(holder)
        self.read(items)
        outline.close(holder)
        self._in_title = outer
        outline.stack[-1].labels += holder.labels
        return tuple(node for node in holder.children if not isinstance(node, Draft | Break))

    def _group(self, group: Group) -> None:
        if group.name == "$":
            self._inline(group)
        elif group.name in ("$$", *DISPLAYS):
            self._display(group)
        elif group.name != "{":
            self._environment(group)
        elif not self._is_run_in_heading(group):
            self.read(group.items)

    def _inline(self, group: Group) -> None:
        self._inlines += 1
        if self._inlines > MAX_INLINE:
            raise InputError(f"{group.location}: {TOO_MANY_INLINE}")
        formula = inline_formula(group)
        if formula.tex.text in _ENDS_PROOF:
            self.outline.close_first("proof", name="text")
        elif formula.tex.text or formula.doubt:
            self.outline.add(formula)
        ending = spelling(group.items[-3:])[-1:]
        if ending in (".", ",", ";") and not formula.tex.text.endswith(ending):
            self.outline.write(
                ending * (not spelling(group.items[-3:]).endswith(("\\right.", "\\,", "\\;"))),
                group.end,
            )

    def _display(self, group: Group) -> None:
        self._displays += 1
        if self._displays > MAX_DISPLAYS:
            raise InputError(f"{group.location}: {TOO_MANY_DISPLAYS}")
        for token in filter(is_annotation, tokens_in(group.items) if group.end else ()):
            self._annotate(token)
        node = display(group, self._numbers.equation, self.prose)
        earlier = [
            n for n in self.outline.stack[-1].children[-9:] if isinstance(n, Display | Draft)
        ]
        if earlier and isinstance(earlier[-1], Display):
            node = continued(node, earlier[-1])
        if self._shared_labels:
            first = replace(node.rows[0], labels=(*node.rows[0].labels, *self._shared_labels))
            node, self._shared_labels = replace(node, rows=(first, *node.rows[1:])), []
        self.outline.add(replace(node, annotations=tuple(self.annotations)))
        self.annotations = []

    def _environment(self, group: Group) -> None:
        name, cursor = group.name.rstrip("*"), Cursor(group.items)
        kind = self._kind(group)
        if name == "subequations":
            self._numbers.parent = self._numbers.step("equation")
        if kind is None:
            self.read(group.items)
            if name == "subequations":
                self._numbers.parent, self._shared_labels = None, []
            return
        if kind[0] in ("statement", "assumption", "proof"):
            self._end_run_in_statement()
        draft = self.outline.open(*kind, group.location, walled=True)
        draft.wrapper = group.defined
        if cursor.peek() == "\\stated":
            cursor.take()
            self._name_statement(
                draft,
                self._theorems.get(group.name),
                cursor.argument(),
            )
        elif draft.kind in ("statement", "assumption") and not (group.defined or "*" in group.name):
            draft.number = self._numbers.step(draft.name)
        elif name in ("algorithm", "figure", "table"):
            draft.number = self._numbers.step(name)
        options = cursor.optional()
        if draft.kind in ("statement", "assumption", "proof"):
            of = name.lower().endswith("proofof") and not group.defined and cursor.peek() == "{"
            draft.title = self.prose(options or (cursor.argument() if of else []))
        self.read(cursor.rest[::-1])
        self.outline.close(draft)

    def _kind(self, group: Group) -> tuple[Kind, str] | None:
        name = group.name.rstrip("*")
        inside = {draft.kind for draft in self.outline.stack}
        if _PROOF.match(name):
            return "proof", "proof"
        if group.name in self._theorems or (word := statement_word(name)):
            word = statement_word(name) or name.lower()
            return "assumption" if word in _ASSUMED else "statement", word
        if re.match("algorithm|procedure$|codebox$", name):
            return None if "algorithm" in inside else ("algorithm", "algorithm")
        if re.fullmatch("(wrap|sub|sideways|SC)?(figure|table)", name):
            return "float", "figure" if name.endswith("figure") else "table"
        if name == "tabular" and not inside & {"float", "algorithm", "statement", "proof"}:
            return "float", "table"
        if _LISTS.match(name):
            return (
                "list",
                "enumerate" if "enum" in name else "description" if "desc" in name else "itemize",
            )
        return ("section", "abstract") if name == "abstract" else None

    def _name_statement(self, draft: Draft, theorem: Theorem | None, items: list[Item]) -> None:
        draft.named = self.prose(items)
        printed = re.findall(
            r"[^\W\d]+", plain(tuple(n for n in draft.named if not isinstance(n, Reference)))
        )
        known = next(filter(None, map(statement_word, printed)), None)
        if known or (len("".join(printed)) > 2 and draft.name not in _STATEMENTS):
            draft.name = known or " ".join(printed).lower()
        elif printed in (["A"], ["H"]):
            draft.name = "assumption"
        if draft.kind != "proof":
            draft.kind = "assumption" if draft.name in _ASSUMED else "statement"
        if theorem and theorem.counter:
            draft.number = self._numbers.step(theorem.counter, theorem.within)

    def _is_run_in_heading(self, group: Group) -> bool:
        """Bold or italic words at the start of a paragraph, such as `Case 1:` or `Proof.`"""
        first = next((item for item in group.items if spelling([item])), None)
        stressed = first is not None and not isinstance(first, Group) and first[0] in _STRESS
        if not stressed or self._in_title or len(group.items) > 120:
            return False
        said = "".join(text for text, _ in tokens_in(group.items) if text[:1] != "\\").strip()
        outline, at = self.outline, group.location
        in_proof = any(draft.kind == "proof" for draft in outline.stack)
        case = _CASE.match(said)
        is_listed = case and case["case"] and [d.kind for d in outline.stack[-3:]] == _LISTED
        if case and (in_proof or is_listed) and outline.at_sentence_start():
            self._open_case(case, at).title = self.prose(group.items)
        elif not outline.at_paragraph_start():
            return False
        elif re.match(r"Proofs?\b", said):
            if outline.stack[-1].kind == "proof" and not outline.stack[-1].children:
                outline.stack[-1].title += self.prose(group.items)
                return True
            self._end_run_in_statement()
            outline.close_first("proof", name="text")
            outline.open("proof", "text", at).title = self.prose(group.items)
        elif (stated := _RUN_IN.match(said)) and not outline.stack[-1].wrapper:
            self._end_run_in_statement()
            outline.close_first("proof", name="text")
            word = stated[1].lower()
            draft = outline.open("assumption" if word in _ASSUMED else "statement", word, at)
            draft.number, draft.title = stated[2] or "", self.prose(group.items)
        else:
            return False
        return True

    def _open_case(self, found: re.Match[str], at: str) -> Draft:
        name = "case" if found["case"] else "step"
        name = "subcase" if "sub" in found[0].lower() else name
        self.outline.close_first("case", name=name)
        return self.outline.open("case", name, at)

    def _end_run_in_statement(self) -> None:
        self.outline.close_first("statement", "assumption")

    def _paragraph(self, cursor: Cursor, text: str, at: str) -> None:
        outline = self.outline
        if outline.at_paragraph_start():
            return
        outline.flush()
        said = plain(tuple(n for n in outline.stack[-1].children[-2:] if not isinstance(n, Draft)))
        stops = said.endswith((".", ".$")) or getattr(outline.stack[-1].children[-1], "stop", False)
        outline.add(Break())
        if stops:
            self._end_run_in_statement()

    def _heading(self, cursor: Cursor, text: str, at: str) -> None:
        level, starred, items = cursor.name(), cursor.name(), cursor.argument()
        if level not in LEVELS or self._in_title:
            return
        outline = self.outline
        said = "".join(t for t, _ in tokens_in(items) if t[:1] != "\\").strip()
        outline.close_for_heading(level)
        if re.match(r"(Appendix|Appendices|Supplementary)\b", said) and LEVELS.index(level) < 3:
            outline.appendix = True
        draft = outline.open("proof" if _HEADED_PROOF.match(said) else "section", level, at)
        draft.number = "" if starred else self._numbers.section(level)
        draft.title = self.prose(items)
        if _CASE.match(said) and any(outer.kind == "proof" for outer in outline.stack[:-1]):
            draft.kind = "case"

    def _appendix(self, cursor: Cursor, text: str, at: str) -> None:
        self.outline.close_for_heading(LEVELS[0])
        self.outline.appendix = True
        self._numbers.start_appendix()

    def _item(self, cursor: Cursor, text: str, at: str) -> None:
        self.outline.close_first("item")
        parent = self.outline.stack[-1]
        draft = self.outline.open("item", "item", at)
        draft.title = self.prose(cursor.argument())
        if parent.name == "enumerate":
            draft.number = self._numbers.step(f"item {parent.key}")

    def _aside(self, cursor: Cursor, text: str, at: str) -> None:
        kind: Kind = (
            "caption" if text == "\\caption" else "footnote" if "foot" in text else "comment"
        )
        draft = self.outline.open(kind, kind, at, walled=True)
        self.read(cursor.argument())
        self.outline.close(draft)

    def _label(self, cursor: Cursor, text: str, at: str) -> None:
        if self._numbers.parent is not None:
            self._shared_labels.append(cursor.name())
            return
        stack = [draft for draft in self.outline.stack if draft.kind not in ("caption", "list")]
        numbered = [draft for draft in stack[1:] if draft.number or draft.kind != "item"]
        (numbered or stack)[-1].labels.append(cursor.name())

    def _reference(self, cursor: Cursor, text: str, at: str) -> None:
        """Its text is its style, until the numbers are known."""
        style, labels = cursor.name(), cursor.name().split(",")
        self.outline.add(Reference(tuple(map(str.strip, labels)), style, str(at)))

    def _citation(self, cursor: Cursor, text: str, at: str) -> None:
        note, keys = plain(self.prose(cursor.argument())), cursor.name().split(",")
        self.outline.add(Citation(tuple(map(str.strip, keys)), note, str(at)))

    def _end_step(self) -> None:
        if self.outline.stack[-1].kind == "step":
            self.outline.close(self.outline.stack[-1])
        elif not self.outline.at_paragraph_start():
            self.outline.add(Break())

    def _step(self, cursor: Cursor, text: str, at: str) -> None:
        self._end_step()
        self.outline.open("step", cursor.name(), at)

    def _enter(self, cursor: Cursor, text: str, at: str) -> None:
        self._end_step()
        name = cursor.name()
        draft = self.outline.open("branch" if name in ("if", "elif", "else") else "loop", name, at)
        draft.title = self.prose(cursor.argument())

    def _leave(self, cursor: Cursor, text: str, at: str) -> None:
        for draft in [each for each in self.outline.loose() if each.kind in ("loop", "branch")][
            -1:
        ]:
            self.outline.close(draft)

    def _restated(self, cursor: Cursor, text: str, at: str) -> None:
        walled = [draft for draft in self.outline.stack if draft.walled]
        walled[-1].identity = cursor.name()

    def _numbered(self, cursor: Cursor, text: str, at: str) -> None:
        self.outline.stack[-1].number = cursor.name()

    def _title(self, cursor: Cursor, text: str, at: str) -> None:
        self.title = self.prose(cursor.argument())

    def _cancelled(self, cursor: Cursor, text: str, at: str) -> None:
        cursor.argument()


_COMMANDS: dict[str, Callable[[Structure, Cursor, str, str], None]] = {
    "\\par": Structure._paragraph,
    "\\heading": Structure._heading,
    "\\appendix": Structure._appendix,
    "\\item": Structure._item,
    **dict.fromkeys(("\\caption", "\\footnote", "\\comment"), Structure._aside),
    "\\label": Structure._label,
    "\\ref": Structure._reference,
    "\\cite": Structure._citation,
    "\\step": Structure._step,
    "\\enter": Structure._enter,
    "\\leave": Structure._leave,
    "\\restated": Structure._restated,
    "\\numbered": Structure._numbered,
    "\\title": Structure._title,
    **dict.fromkeys(("\\phantom", "\\stated"), Structure._cancelled),
}
