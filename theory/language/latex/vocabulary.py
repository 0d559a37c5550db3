"""What each LaTeX command and character means, as a token's kind and value."""

from lemmacheck.theory.language.unicode import GREEK


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PLAIN_FUNCTIONS = "exp log ln sin cos tan sinh cosh tanh min max sup inf erf"
# By the name of the command, or of the word in `\operatorname`.
FUNCTION_WORDS = {name: name for name in _PLAIN_FUNCTIONS.split()} | {
    "arctan": "atan",
    "atan": "atan",
    "erfc": "erfc",
    **{word: word.replace("arc", "a") for word in ("arcsin", "arccos", "asin", "acos")},
    "LambertW": "lambertw",
    "cot": "cot",
    "coth": "coth",
    "sec": "sec",
    "csc": "csc",
    "sech": "sech",
}
# These are functions only when upright.
UPRIGHT_FUNCTIONS = {"Gamma": "gamma", "B": "beta", "Beta": "beta", "Erf": "erf"} | {
    name: name for name in ("abs", "floor", "ceil", "sqrt", "digamma", "lambertw", "Phi")
}
VARIANTS = {f"var{name}": name for name in ("epsilon", "phi", "theta", "rho")}

_SPELLINGS = {
    ("RELATION", "<="): r"\le \leq \leqslant \leqq ≤ <=",
    ("RELATION", ">="): r"\ge \geq \geqslant \geqq ≥ >=",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "=="): "= ==",
    ("RELATION", "!="): r"\ne \neq \not= ≠",
    ("DEFINES", "=="): r":= =: \coloneqq \coloneq \eqqcolon \triangleq \doteq \equiv",
    ("IN", ""): r"\in ∈",
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): r"\cdot",
    ("TIMES", "times"): r"\times",
    ("SLASH", "/"): r"/ \slash \div",
    ("STAR", "star"): r"* \ast \star",
    ("UP", ""): "^",
    ("DOWN", ""): "_",
    ("PRIME", "prime"): r"' \prime",
    ("BANG", ""): "!",
    ("COMMA", ""): ",",
    ("STOP", "."): ".",
    ("STOP", ";"): ";",
    ("STOP", ":"): r": \colon",
    ("SIGN", "±"): r"\pm ±",
    ("SIGN", "∓"): r"\mp ∓",
    ("MID", "|"): r"\mid",
    ("MID", "‖"): r"\parallel",
    ("OPEN", "norm"): r"\lVert",
    ("CLOSE", "norm"): r"\rVert",
    ("BAR", "norm"): r"\| \Vert ‖",
    ("OPEN", "angle"): r"\langle ⟨",
    ("CLOSE", "angle"): r"\rangle ⟩",
    ("TOP", "top"): r"\top \intercal ⊤",
    ("NABLA", "grad"): r"\nabla ∇",
    ("VAGUE", "to"): r"\to \rightarrow \longrightarrow",
    ("VAGUE", "gets"): r"\gets \leftarrow",
    ("VAGUE", "ll"): r"\ll <<",
    ("VAGUE", "gg"): r"\gg >>",
    ("VAGUE", "lesssim"): r"\lesssim ≲",
    ("VAGUE", "gtrsim"): r"\gtrsim ≳",
    ("VAGUE", "preceq"): r"\preceq \preccurlyeq ⪯",
    ("VAGUE", "succeq"): r"\succeq \succcurlyeq ⪰",
    ("BINARY", "wedge"): r"\wedge \land",
    ("BINARY", "vee"): r"\vee \lor",
    ("BINARY", "setminus"): r"\setminus \backslash",
    ("LETTER", "empty"): r"\emptyset \varnothing",
    ("LETTER", "bottom"): r"\bot",
    ("LETTER", "dagger"): r"\dagger \dag",
    ("LETTER", "sharp"): r"\sharp",
    ("ACCENT", "vec"): r"\vec \overrightarrow",
    ("ACCENT", "back"): r"\overleftarrow",
    ("ACCENT", "dot"): r"\dot",
    ("ACCENT", "ddot"): r"\ddot",
    ("ACCENT", "breve"): r"\breve",
    ("ACCENT", "ring"): r"\mathring",
    ("DOTS", ""): r"\dots \ldots \cdots \dotsc \dotsb ... …",
    ("LBRACE", ""): "{",
    ("RBRACE", ""): "}",
    ("OPEN", "round"): "(",
    ("CLOSE", "round"): ")",
    ("OPEN", "square"): r"[ \lbrack",
    ("CLOSE", "square"): r"] \rbrack",
    ("OPEN", "curly"): r"\{ \lbrace",
    ("CLOSE", "curly"): r"\} \rbrace",
    ("OPEN", "floor"): r"\lfloor ⌊",
    ("CLOSE", "floor"): r"\rfloor ⌋",
    ("OPEN", "ceil"): r"\lceil ⌈",
    ("CLOSE", "ceil"): r"\rceil ⌉",
    ("OPEN", "abs"): r"\lvert",
    ("CLOSE", "abs"): r"\rvert",
    ("BAR", "abs"): r"| \vert",
    ("PAIR", "/"): r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    ("PAIR", "binomial"): r"\binom \tbinom \dbinom",
    ("OVER", "/"): r"\over",
    ("OVER", "binomial"): r"\choose",
    ("ROOT", ""): r"\sqrt",
    ("ACCENT", "hat"): r"\hat \widehat",
    ("ACCENT", "bar"): r"\bar \overline",
    ("ACCENT", "tilde"): r"\tilde \widetilde",
    ("ACCENT", "check"): r"\check \widecheck",
    ("ACCENT", "under"): r"\underline",
    ("BIG", "sum"): r"\sum ∑",
    ("BIG", "prod"): r"\prod ∏",
    ("BIG", "integral"): r"\int ∫",
    ("INFINITY", "oo"): r"\infty ∞",
    ("DIFFERENTIAL", "d"): r"\dd \diff \dif",
    ("ALIGN", ""): "&",
    ("QUAD", ""): r"\quad \qquad",
    ("TEXT", "for all"): r"\forall ∀",
}
TOKENS = {word: token for token, words in _SPELLINGS.items() for word in words.split()}
TOKENS |= {rf"\{name}": ("LETTER", name) for name in [*GREEK, *VARIANTS]}
_NAMED_BY_COMMAND = {
    "VAGUE": """approx sim simeq asymp cong propto mapsto prec succ subset subseteq supset supseteq
        notin ni subsetneq""",
    "LOGIC": """implies impliedby iff Rightarrow Leftarrow Leftrightarrow exists Longrightarrow
        Longleftarrow Longleftrightarrow neg lnot""",
    "BINARY": "odot otimes oplus oslash circ cap cup circledast bullet vartriangle triangle bmod",
    "BIG": """lim limsup liminf argmin argmax bigcup bigcap bigoplus bigotimes bigvee bigwedge iint
        iiint oint""",
    "WORD": "Pr det dim deg ker gcd arg arcsin arccos lg",
    "LETTER": "varsigma varpi varkappa",
    "PARTIAL": "partial",
}
TOKENS |= {
    rf"\{name}": (kind, name) for kind, names in _NAMED_BY_COMMAND.items() for name in names.split()
}
TOKENS |= {rf"\{name}": ("FUNCTION", head) for name, head in FUNCTION_WORDS.items()}

GAPS = frozenset([r"\,", r"\:", r"\;", r"\>", "\\ ", "\\\n", "~", r"\thinspace", r"\enspace"])
IGNORED = word_set(
    r"""$ \( \) \[ \] \! \/ \limits \nolimits \displaystyle \textstyle \scriptstyle \nonumber
    \notag \qedhere \mathstrut \strut \relax \allowbreak \displaybreak \xspace \protect \small
    \mathopen \mathclose \mathord \mathbin \mathrel \mathop \MoveEqLeft"""
)
# These take one argument, which is no part of the mathematics.
SKIPPED_WITH_ARGUMENT = word_set(
    r"\label \tag \color \textcolor \phantom \hphantom \vphantom \hspace \vspace \footnote"
)
WRAPPERS = word_set(r"\boxed \lefteqn \ensuremath \smash \shoveleft \shoveright \mathclap")
# The ending that each alphabet gives to a letter's name.
ALPHABETS = {
    **dict.fromkeys([r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb"], "bf"),
    **dict.fromkeys([r"\mathbb", r"\mathbbm", r"\mathds"], "bb"),
    r"\mathcal": "cal",
    r"\mathscr": "scr",
    r"\mathfrak": "frak",
}
WORD_FONTS = word_set(r"\mathrm \operatorname \mathit \mathsf \mathtt")
TEXT_FONTS = word_set(r"\text \textrm \textnormal \textup \textit \textbf \mbox \hbox")
DISPLAYS = word_set("equation align alignat flalign gather multline eqnarray displaymath dmath")
INNER_DISPLAYS = word_set("aligned alignedat split gathered multlined subequations")


def why_not_read(spelling: str) -> str:
    """The reason to give for a command or character that has no meaning here."""
    return f"{ascii(spelling)[1:-1] if not spelling.isprintable() else spelling:.40} is not known"
