"""Statements, facts and steps, written as text. Each letter has one sort."""

import re

import pytest

from lemmacheck.proofs_checks.kernel import Inference
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_assumptions, parse_term
from lemmacheck.theory.language.statement import as_statement
from lemmacheck.theory.language.tree import Forall, Predicate

SORTS = {
    **dict.fromkeys("xyz", "vector"),
    **dict.fromkeys("ABC", "matrix"),
    **dict.fromkeys("SR", "matrix symmetric"),
    **dict.fromkeys("ab", "sequence of real"),
    **dict.fromkeys("XYZ", "random real"),
    **dict.fromkeys("gh", "map to real"),
    **dict.fromkeys("HK", "set of opaque"),
    **dict.fromkeys("DQ", "law of opaque"),
    **dict.fromkeys("mnij", "int"),
    **dict.fromkeys("cqr", "real"),
    "M": "matrix * 2",
    "Mat": "random matrix",
    "G": "random vector",
    "J": "random int",
    "W": "sequence of random real",
    "V": "set of vector",
    "u": "sequence of vector",
    "N": "norm",
    "state": "opaque",
    "f": "function convex",
    "smooth": "function smooth 2",
    "strong": "function strongly-convex 1 smooth 3",
    "plain": "function differentiable",
}


class Writer:
    def __init__(self):
        self.sorts = read_statement("c == c", SORTS).sorts

    def statement(self, claim, assume=(), others=""):
        """`others` names letters that the statement has, though it does not mention them."""
        words = set(re.findall(r"\w+", " ".join([claim, *assume, others])))
        return as_statement(
            read_statement(claim, {v: SORTS[v] for v in SORTS if v in words}, assume)
        )

    def term(self, text):
        return parse_term(text, self.sorts)

    def fact(self, text):
        """Also `defined(t)` and `integrable(t)`, which no claim can state."""
        if found := re.fullmatch(r"(defined|integrable)\((.*)\)", text):
            return Predicate(found[1], (self.term(found[2]),))
        if text.startswith("forall"):
            head, body = text.split(": ", 1)
            (shell,) = parse_assumptions(f"{head}: 0 == 0", self.sorts)
            return Forall(shell.index, shell.range, self.fact(body))
        (fact,) = parse_assumptions(text, self.sorts)
        return fact

    def steps(self, lines, lemma=None):
        """A step is `rule: fact ; from premise ; at term ; as name ; learn`. Its subproofs are
        indented, each after a line that says `then`."""
        steps = []
        while lines:
            size = next((k for k, line in enumerate(lines) if k and line[0] != " "), len(lines))
            rule, text = lines[0].split(": ", 1)
            fact, *notes = text.split(" ; ")
            said = {word: [] for word in ("from", "at", "as", "learn", "lemma")}
            for word, _, rest in (note.partition(" ") for note in notes):
                said[word].append(rest)
            parts = []
            for line in lines[1:size]:
                if line == "  then":
                    parts.append([])
                else:
                    parts[-1].append(line[4:])
            step = Inference(
                rule,
                self.fact(fact),
                tuple(map(self.fact, said["from"])),
                tuple(map(self.term, said["at"])),
                tuple(self.steps(part, lemma) for part in parts),
                "".join(said["as"]),
                bool(said["learn"]),
                lemma(*said["lemma"]) if said["lemma"] else None,
            )
            steps.append(step)
            lines = lines[size:]
        return tuple(steps)


@pytest.fixture(scope="session")
def write():
    return Writer()
