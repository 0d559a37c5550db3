"""Seeded claims about vectors, functions, sequences, probability, matrices and rates.

Each is a template or a trap, with random terms put for some of its letters. Most get one slip: a
wrong choice in the template, a dropped assumption, or a small random edit.
"""

import re
from dataclasses import dataclass

from statement_templates import SORTS, TEMPLATES, TRAPS

FAMILIES = tuple(TEMPLATES)
CHOICE = re.compile(r"\{([^{}]*)\}")
NAME = re.compile(r"[A-Za-z_]\w*")
# What may stand for a letter without leaving its sort, or spoiling what is assumed of it.
# Each # becomes a small integer.
INSTANCES = {
    "vectors": {
        "x": ["(x - #*z)", "(#*x)", "(x + t*y)"],
        "y": ["(y + z/#)", "(-#*y)", "(c*y)", "x"],
        "z": ["(z - #*p)"],
        "c": ["(c/#)", "(c + #)"],
        "t": ["(t/#)", "(1 - t)"],
    },
    "functions": {
        "x": ["(x - #*z)", "(x/#)"],
        "y": ["(y + z/#)", "(x - #*z)", "(#*x)"],
        "xs": ["(xs + z/#)"],
        "eta": ["(eta/#)"],
        "T": ["(T + 1)"],
    },
    "sequences": {
        "c": ["(c/#)", "(c + #)"],
        "T": ["(T + 1)", "(2*T)"],
        "n": ["(n - #)", "(#*n)"],
        "a": ["b", "u"],
        "u": ["p", "v"],
        "r": ["(r/#)", "(1 - r)"],
        "i": ["(i + #)"],
    },
    "probability": {
        "X": ["(X + #*a)", "(X - Z/#)", "(t*X)", "U"],
        "Y": ["(Y + #)", "(Y*Z)", "X"],
        "t": ["(t/#)", "(t + #)"],
        "U": ["(#*U)", "(X^2)"],
        "G": ["(G - #*x)"],
    },
    "matrices": {
        "M": ["(M + #*K)", "transpose(M)", "S"],
        "C": ["(C + D/#)", "(c*C)"],
        "B": ["(#*B)"],
        "S": ["(S - #*R)", "C"],
        "A": ["(A + #*C)"],
        "x": ["(x - #*y)", "(M*x)"],
    },
    "asymptotics": {
        "a": ["(#*a)", "(a + #*b)"],
        "b": ["(b/#)", "(a*b)"],
        "m": ["(m + #)", "(#*m)"],
        "n": ["(#*n)", "(n + #)"],
        "x": ["(x/#)"],
    },
}
EDITS = [
    *[("<=", "<"), ("<=", ">="), ("<=", "=="), (">=", ">"), ("==", "<="), ("==", "!=")],
    *[(" + ", " - "), (" - ", " + "), ("^2", ""), ("2*", ""), ("2*", "3*"), ("/2", "")],
    *[("+1]", "]"), (", 1, ", ", 0, "), (", 1, ", ", 2, "), (", T)", ", n)"), ("..T", "..n")],
    *[("E(", "("), ("inv(", "("), ("transpose(", "("), ("sqrt(", "("), ("abs(", "(")],
]


@dataclass(frozen=True)
class Case:
    """`origin` is "true", "slip", or the special case in which a trap is true."""

    family: str
    origin: str
    claim: str
    vars: dict
    assume: list


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def choose(text, rng, wrong=None):
    """Take the first of each choice, but another at the place that is to be wrong."""

    def pick(found):
        first, *others = found[1].split("|")
        return rng.choice(others) if found.start() == wrong else first

    return CHOICE.sub(pick, text).replace(" ! ", " | ")  # a bar inside a choice is written !


def case_of(family, origin, text, rng, slip=False):
    names = set(NAME.findall(text))
    for name in sorted(names & set(SORTS[family])):
        names |= set(NAME.findall(choose(SORTS[family][name], rng)))
    sorts = {name: sort for name, sort in SORTS[family].items() if name in names}
    whole = "\n".join([text, *sorts.values()])
    places = [found.start() for found in CHOICE.finditer(whole)]
    kind = rng.choice(["choice"] * 3 * bool(places) + ["edit"] * 2 + ["drop"] * (" ; " in text))
    wrong = rng.choice(places) if slip and kind == "choice" else None
    text, *chosen = choose(whole, rng, wrong).split("\n")
    if slip and kind == "edit":
        text = edited(text, rng)
    claim, *assume = text.split(" ; ")
    if slip and kind == "drop":
        del assume[rng.randrange(len(assume))]
    declared = dict(zip(sorts, chosen, strict=True))
    for name in NAME.findall(" ".join([text, *chosen])):
        if name in SORTS[family] and name not in declared:
            declared[name] = choose(SORTS[family][name], rng)
    return Case(family, origin, claim, declared, assume)


def edited(text, rng):
    sites = [
        (at.start(), old, new) for old, new in EDITS for at in re.finditer(re.escape(old), text)
    ]
    if not sites:
        return text
    start, old, new = rng.choice(sites)
    return text[:start] + new + text[start + len(old) :]


def random_case(rng, family=None):
    family = family or rng.choice(FAMILIES)
    if rng.random() < 0.25:
        traps = [(case, text) for (kin, case), text in TRAPS.items() if kin == family]
        case, text = rng.choice([(case, line) for case, text in traps for line in lines(text)])
        origin = f"true only {case}"
    else:
        origin, text = rng.choice(["true", "slip", "slip"]), rng.choice(lines(TEMPLATES[family]))
    terms = {
        name: rng.choice(ways) for name, ways in INSTANCES[family].items() if rng.random() < 0.65
    }
    terms = {name: term.replace("#", str(rng.randint(2, 9))) for name, term in terms.items()}
    text = NAME.sub(lambda found: terms.get(found[0], found[0]), text)
    return case_of(family, origin, text, rng, slip=origin == "slip")
