"""Random documents, of which only our own errors may come. FUZZ_SECONDS makes the run longer."""

import os
import random
import re
import time
from pathlib import Path

from lemmacheck.theory.documents import normal_form, structure
from lemmacheck.theory.documents.markdown import as_latex
from lemmacheck.theory.documents.reading import read_source
from lemmacheck.theory.documents.sources import HeldFiles
from lemmacheck.theory.documents.tex import engine, loading
from lemmacheck.theory.documents.tree import Display, Math, walk
from lemmacheck.theory.documents.vocabulary import STANDARD
from lemmacheck.theory.errors import InputError

MARKS = [*"{}{}{}$$[]()#&^_~*,.:;=<>+-|'`%!? \n12ab", "\n\n", "#1", "$$", "\\\\", "²", "é", "\\"]
WORDS = ["Proof", "Lemma 1.", "Case 1", "for all ", "where ", "and", "by ", "3pt", "...", "in", "b"]
NAMES = "align equation* cases aligned array proof lemma itemize restatable algorithmic document"
EDGES = [rf"\{edge}{{{name}}}" for name in NAMES.split() for edge in ("begin", "end")]
OWN = [
    r"\a",
    r"\b",
    r"\ifa",
    r"\def\a",
    r"\def\b#1",
    r"\[",
    r"\]",
    r"\text{",
    r"\usepackage{physics}",
]
MATHEMATICS = sorted(STANDARD | set(normal_form._COMMANDS) | set(structure._COMMANDS))
JOINTS = [
    r"=",
    r"\le",
    r"\\",
    r"&",
    r"\quad",
    r",",
    r"\forall",
    r"\implies",
    r"+",
    r"-",
    r"x",
    r"y",
    r"(",
    r")",
    r"\text{if}",
    r"\text{where}",
    r"\text{and}",
    r".",
]
SAMPLE = "".join(
    path.read_text() for path in sorted((Path(__file__).parents[3] / "examples").rglob("*.tex"))
)


def document(rng, commands):
    kind = rng.randrange(4)
    if kind == 0:
        start = rng.randrange(len(SAMPLE))
        pieces = re.findall(r"\\[a-z]+|.", SAMPLE[start : start + 600], re.DOTALL)
        for _ in range(6):
            pieces[rng.randrange(len(pieces))] = rng.choice(rng.choice([MARKS, commands, [""]]))
        return "".join(pieces)
    pools = [MARKS, MARKS, WORDS, EDGES, OWN, commands, commands, MATHEMATICS]
    pools = (
        [JOINTS, JOINTS, JOINTS, MARKS, MATHEMATICS][: rng.choice([3, 5])] if kind == 1 else pools
    )
    pieces = [rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 40))]
    text = "".join(piece + " " * piece[-1].isalpha() for piece in pieces)
    if kind == 1:
        return rf"\begin{{align}}{text}\end{{align}}"
    return as_latex(text, "a.md")[0] if rng.random() < 0.2 else "\\makeatletter " + text


def test_only_our_own_errors_come_out(monkeypatch):
    monkeypatch.setattr(engine, "MAX_USE", 5000)
    commands = sorted(name for name in loading._with_tables().meanings if name[0] == "\\")
    primitives = sorted(engine.PRIMITIVES)
    deadline, seed, links = time.monotonic() + float(os.environ.get("FUZZ_SECONDS", 0)), 0, 0
    while (seed := seed + 1) <= 800 or time.monotonic() < deadline:
        rng = random.Random(seed)
        text = document(rng, rng.choice([commands, primitives]))
        try:
            tree = read_source(HeldFiles({"b.tex": text.encode()}), "a.tex", text)
        except InputError:
            continue
        except Exception as error:
            raise AssertionError(f"seed {seed}: {text!r}") from error
        for node, _ in walk(tree.children):
            for link in node.links if isinstance(node, Display | Math) else ():
                links += 1
                assert 1 <= int(link.location.rpartition(":")[2]) <= text.count("\n") + 1, text
    assert links > 200
    print(f"{seed - 1} documents, {links} links")
