"""Whatever is typed, only InputError comes out. FUZZ_SCALE=100 runs a hundred times as long."""

import contextlib
import json
import os
import random
import re
from pathlib import Path

from lemmacheck.proofs_checks.deciding.checking import read_entries
from lemmacheck.theory import InputError
from lemmacheck.theory.language.claims import read_claim, read_statement
from lemmacheck.theory.language.latex import vocabulary
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.printing import claim_fields, to_plain
from lemmacheck.theory.language.statement import as_statement

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
PIECE = re.compile(r"\\[A-Za-z]+|[A-Za-z]{2,}|.", re.DOTALL)
PLAIN = [
    *"()[]|,.!^*/+-<>=√²⁻ⁿ⌊⌋∞πΓςε\u03a2₁'_ \n\0\u0302\ud800٣",
    "oo",
    "e",
    "1e9",
    "and",
    "sum",
    "log",
]
LATEX = [
    *PLAIN,
    *vocabulary.TOKENS,
    *vocabulary.WRAPPERS,
    *vocabulary.WORD_FONTS,
    *vocabulary.GAPS,
    *vocabulary.word_set(
        r"\\ \left \right \overset \underbrace \text \label \begin{cases} \mathbb{R} {} $ d"
    ),
    *[r"\text{ for }", r"\text{ and }", r"\text{(by $x$)}", r"\in [0,1]", r"\{1,\dots,n\}"],
]
DOCUMENT = [
    *LATEX,
    *vocabulary.word_set(
        r"\def \let \newcommand \iffalse \fi \input{a} \[ \] $$ #1 [1] % \a \verb \half"
    ),
    *["\n\n", "% lemmacheck ", r"\begin{proof}", r"\end{lemma}", " for $", " let ", " be "],
]


def mutated(rng, text, extras, changes):
    pieces = PIECE.findall(text)
    for _ in range(rng.randint(1, changes)):
        at = rng.randrange(len(pieces) + 1)
        other = rng.randrange(len(pieces) + 1)
        new = rng.choice([[], [rng.choice(extras)], pieces[other : other + rng.randint(1, 5)]])
        pieces[at : at + rng.choice([0, 0, 1, 1, 3])] = new
    return "".join(pieces)


def echoes_faithfully(claim):
    fields = claim_fields(claim)
    again = read_claim(fields["statement"], fields["vars"], fields["assume"])
    assert (again.links, again.assumptions) == (claim.links, claim.assumptions)
    assert to_latex(claim)


def try_claim(*args, **options):
    try:
        claim = read_claim(*args, **options)
    except InputError as error:
        assert str(error).isprintable()
        return False
    echoes_faithfully(claim)
    return True


def test_plain(random_claim):
    rng, read = random.Random(SCALE), 0
    for _ in range(1000 * SCALE):
        text = mutated(rng, to_plain(random_claim(rng)), PLAIN, 2)
        domain = mutated(rng, "real (0, 2^3]", PLAIN, 2) if rng.random() < 0.2 else "real"
        read += try_claim(text, {rng.choice([*"xxxe", "pi", "inf", "ε", "exp"]): domain})
    assert read > 50 * SCALE


def test_latex(random_claim):
    rng, read = random.Random(SCALE), 0
    lines = (HERE / "formulas.txt").read_text(encoding="utf-8").splitlines()
    for _ in range(1500 * SCALE):
        text = rng.choice([to_latex(random_claim(rng)), rng.choice(lines).split("==>")[0]])
        ending = rng.choice(["", "", r"\text{ for } 0<x,y<1, n\in\{1,\dots,m\}, z\in(0,\infty)"])
        read += try_claim(mutated(rng, text + ending, sorted(LATEX), 3), {"x": "real"}, latex=True)
    assert read > 50 * SCALE


SORTS = {
    "x, y": "vector d",
    "A": "matrix d d",
    "a": "sequence of real",
    "f": "function d convex",
    "X, Y": "random real",
    "Z": "sequence of random real",
    "S": "set of int",
}
SORTED = [
    r"\langle \nabla f(x), y \rangle \le \|x\|_A^2 + x^\top A^{-1} y + \mathbf{Tr}(A) \|y\|_1",
    r"\mathbb{E}[X^2 \mid Y] \ge \mathrm{Cov}(X, Y) + \Pr(X > t, Y \le 1) \mathbb{1}\{X > 0\}",
    r"\sum_{j=1, j \ne i}^n a_j \le a_1 + \dots + a_n + \sum_{1 \le i < j \le n} a_i a_{j+1}",
    r"\Pr(\exists i \in [n] : Z_i > t) \le \sum_{i \in S : a_i > 0} a_i \max_{k \in [n]} a_k",
    r"\lambda_{\min}(A) I \preceq A + x x^T",
    r"a_n = O(1/n) + (1 - a_1) \cdots (1 - a_n) + O(t)",
]


def test_latex_with_sorts():
    rng, read = random.Random(SCALE), 0
    sorts = {name: sort for names, sort in SORTS.items() for name in names.split(", ")}
    sorts |= dict.fromkeys("in", "int")
    extras = sorted([*LATEX, *vocabulary.ALPHABETS, *sorts, "_i", "^T", "^c", r"\mathbb{E}"])
    for _ in range(500 * SCALE):
        text = mutated(rng, rng.choice(SORTED), extras, 3)
        try:
            statement = as_statement(read_statement(text, sorts, latex=True))
        except InputError as error:
            assert str(error).isprintable()
            continue
        fields, read = claim_fields(statement), read + 1
        again = read_statement(fields["statement"], fields["vars"], fields["assume"])
        assert again.links == statement.links, text
    assert read > 25 * SCALE


def test_files(tmp_path):
    rng, claims = random.Random(SCALE), 0
    macros = (EXAMPLES / "paper/macros.tex").read_text()
    rows = map(json.loads, (HERE.parents[1] / "data/latex.jsonl").read_text().splitlines())
    displays = [f"% lemmacheck check\n\\[ {row['latex']} \\]\n" for row in rows]
    samples = [("a.tex", macros + "".join(displays[start::4])) for start in range(4)]
    samples += [("a.toml", (EXAMPLES / "claims.toml").read_text())]
    samples += [("a.jsonl", '{"id": "a", "claim": "x < 1", "vars": {"x": "int"}, "assume": []}')]
    for _ in range(40 * SCALE):
        name, text = rng.choice(samples)
        text = mutated(rng, text, sorted(DOCUMENT), 1 + len(text) // 60).replace("\0", "")
        (tmp_path / name).write_text(text, encoding="utf-8", errors="replace")
        entries = []
        with contextlib.suppress(InputError) if name != "a.tex" else contextlib.nullcontext():
            entries = read_entries(tmp_path / name)
        for entry in entries:
            assert entry.claim or entry.reason
            if entry.claim:
                echoes_faithfully(entry.claim)
                claims += 1
    assert claims > 20 * SCALE
