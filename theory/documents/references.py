"""What refers to what: labels, the statement of each proof, and statements that are restated."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.theory.documents.outline import LEVELS, Draft
from lemmacheck.theory.documents.tree import Block, Break, Display, Node, Reference, Text, plain

_STATED = ("statement", "assumption")
_NOT_PROVED = ("remark", "definition", "example", "note", "notation", "conjecture", "warning")
_NUMBER = r"[A-Z]?\.?\d+(?:\.\d+)*"
_NAMED = re.compile(
    rf"(?i)\b(theo|thm|lem|prop|cor|claim|fact)[a-z]*\.?\s*"
    rf"({_NUMBER}(?:(?:,? and |, | & ){_NUMBER})*)"
)
_USES = re.compile(r"\b(using|via|from|by|given|assuming|under|with|in|for the proof)\b", re.I)
_ONE_PROOF = re.compile(r"proof (of|for)\b|^\W*proof\W*$", re.IGNORECASE)
_THE_ONLY = re.compile(r"proof of the (?:main )?(theorem|lemma|proposition)\W*", re.IGNORECASE)
_PLURAL = re.compile(r"\bproofs\b|\b(omitted|missing|deferred|remaining)\b", re.IGNORECASE)


def _drafts(draft: Draft) -> Iterator[Draft]:
    for child in draft.children:
        if isinstance(child, Draft):
            yield child
            yield from _drafts(child)


class References:
    def __init__(self, root: Draft) -> None:
        _unwrap(root)
        self._targets: dict[str, Draft] = {}
        self._printed: dict[str, tuple[str, str]] = {}  # a label's word and number
        self._numbered: dict[tuple[str, str], Draft] = {}
        self._collect(root, None)
        self._find_restatements(root)
        self._stated: dict[str, list[Draft]] = {}  # by their names
        for draft in _drafts(root):
            if draft.kind == "statement" and draft.restates is None:
                self._stated.setdefault(draft.name, []).append(draft)
        self._find_statements(root, ())

    def _collect(self, draft: Draft, statement: Draft | None) -> None:
        """The label of an item or an equation also points to the statement that holds it."""
        if draft.kind in _STATED:
            statement = draft
            self._numbered.setdefault((draft.name[:3], draft.number), draft)
        elif draft.kind == "proof":
            statement = None
        found = [(label, draft.name, draft.number) for label in draft.labels]
        for child in draft.children:
            if isinstance(child, Display):
                found += [(key, "", row.number) for row in child.rows for key in row.labels]
        for label, word, number in found:
            self._printed.setdefault(label, ("section" if word in LEVELS[2:] else word, number))
            if statement:
                self._targets.setdefault(label, statement)
        for child in draft.children:
            if isinstance(child, Draft):
                self._collect(child, statement)

    def _named_in(self, title: tuple[Node, ...]) -> list[Draft]:
        """The statements that a title names, up to a word such as `using`."""
        found: list[Draft | None] = []
        for node in title:
            if isinstance(node, Reference):
                found += map(self._targets.get, node.labels)
            elif isinstance(node, Text):
                for word, numbers in _NAMED.findall(node.text):
                    word = word.lower().replace("thm", "the")[:3]
                    listed = re.findall(_NUMBER, numbers)
                    found += [self._numbered.get((word, number)) for number in listed]
                if any(found) and _USES.search(node.text):
                    break
        return [draft for draft in found if draft]

    def _find_restatements(self, root: Draft) -> None:
        first: dict[str, Draft] = {}
        for draft in _drafts(root):
            if draft.kind not in _STATED:
                continue
            words = " ".join(node.text for node in draft.title if isinstance(node, Text))
            again = re.search(r"restat|repeat|recall", words, re.IGNORECASE)
            only = not re.sub(r"(?i)\W|\d|\b(theorem|lemma|proposition|corollary)\b", "", words)
            named = self._named_in(draft.named + (draft.title if again or only else ()))
            original = next((each for each in named if each is not draft), None)
            if draft.identity:
                original = first.setdefault(draft.identity, draft)
            if original and original is not draft and original.key < draft.key:
                draft.restates = original.restates or original.key
                if draft.identity:
                    draft.number, draft.labels = original.number, []

    def _find_statements(self, draft: Draft, around: tuple[int, ...]) -> None:
        """A proof with no name proves the last statement before it that still lacks one."""
        waiting: list[Draft] = []
        for child in draft.children:
            if not isinstance(child, Draft):
                continue
            if child.kind == "statement" and child.name not in _NOT_PROVED:
                waiting.append(child)
            elif child.kind == "proof":
                if draft.kind == "statement" and not waiting:
                    waiting.append(draft)
                self._attach(child, waiting, around)
            self._find_statements(child, child.proves if child.kind == "proof" else around)

    def _attach(self, proof: Draft, waiting: list[Draft], around: tuple[int, ...]) -> None:
        title = proof.title or _opening(proof)
        said, named = plain(title), self._named_in(title)
        headed = proof.name in LEVELS
        elsewhere = any(isinstance(node, Reference) for node in title) or _NAMED.search(said)
        if headed and _PLURAL.search(said) and len(named) != 1:
            proof.kind = "section"
            return
        if not named and not elsewhere and (kind := _THE_ONLY.fullmatch(said)):
            alike = self._stated.get(kind[1].lower(), [])
            named = alike if len(alike) == 1 else []
        if not named and headed:
            opening = next((child for child in proof.children if isinstance(child, Draft)), None)
            named = [opening] if opening and opening.restates else []
        if not named and not elsewhere and waiting and (not headed or proof.name in LEVELS[5:]):
            named = waiting[-1:]
        gathers = any(draft.kind == "proof" and draft.title for draft in _drafts(proof))
        if not named and headed and (gathers or not _ONE_PROOF.search(said)):
            proof.kind = "section"
            return
        keys = tuple(dict.fromkeys(each.restates or each.key for each in named))
        proof.proves = keys or (() if elsewhere else around)
        waiting[:] = [each for each in waiting[-20:] if (each.restates or each.key) not in keys]

    def frozen(self, nodes: list[Draft | Node] | tuple[Node, ...]) -> tuple[Node, ...]:
        found = [self._frozen(node) for node in nodes]
        while found and (isinstance(found[-1], Break) or found[-1] == Text(" ", _at(found[-1]))):
            found.pop()
        return tuple(found)

    def _frozen(self, node: Draft | Node) -> Node:
        if isinstance(node, Reference):
            return replace(node, text=", ".join(self._text(node.text, key) for key in node.labels))
        if isinstance(node, Display) and any(row.intertext for row in node.rows):
            rows = (replace(row, intertext=self.frozen(row.intertext)) for row in node.rows)
            return replace(node, rows=tuple(rows))
        if not isinstance(node, Draft):
            return node
        return Block(
            node.kind,
            node.name,
            node.location,
            node.key,
            self.frozen(node.children),
            self.frozen(node.title),
            node.number,
            tuple(node.labels),
            node.proves,
            node.restates,
            node.appendix,
        )

    def _text(self, style: str, label: str) -> str:
        word, number = self._printed.get(label, ("", ""))
        number = number or "?"
        if style == "named":
            return f"{word.capitalize()} {number}" if word else f"({number})"
        return {"number": number, "bracketed": f"({number})"}.get(style, "")


def _at(node: Node) -> str:
    return node.location if isinstance(node, Text) else ""


def _opening(proof: Draft) -> tuple[Node, ...]:
    """A title that was typed as the first words: `(of Lemma 3)`, `Proof of Lemma 3.`"""
    first, second = [*proof.children[:2], None, None][:2]
    if not isinstance(first, Text):
        return ()
    sentence = re.split(r"[.:)](?!\d)", first.text)[0]
    if not (re.match(r"(?i)\W*(proof\W+)?of\b", sentence) and len(sentence) < 60):
        return ()
    cited = [second] if isinstance(second, Reference) and sentence == first.text else []
    return (replace(first, text=sentence), *cited)


def _unwrap(draft: Draft) -> None:
    """An author's environment around a statement or a proof is that statement or proof."""
    for index, child in enumerate(draft.children):
        if not isinstance(child, Draft):
            continue
        _unwrap(child)
        inner = [each for each in child.children if not isinstance(each, Break)]
        inner = [each for each in inner if not isinstance(each, Text) or each.text.strip()]
        only = inner[0] if child.wrapper and len(inner) == 1 else None
        if isinstance(only, Draft) and (only.kind == "proof") == (child.kind == "proof"):
            if only.kind not in (*_STATED, "proof"):
                continue
            only.labels += child.labels
            only.title, only.identity = only.title or child.title, only.identity or child.identity
            draft.children[index] = only
