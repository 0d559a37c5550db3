"""What each LaTeX command and character means, as a token's kind and value."""

from lemmacheck.theory.language.unicode import GREEK

UNEXPANDED = r"\unexpandedmacro"  # stands, with its name, where a macro could not be expanded


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PLAIN_FUNCTIONS = "exp log sin cos tan sinh cosh tanh min max erf"
# By the name of the command, or of the word in `\operatorname`.
FUNCTION_WORDS = {name: name for name in _PLAIN_FUNCTIONS.split()} | {
    "ln": "log",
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
    ("VAGUE", ""): r"""\approx \sim \simeq \asymp \cong \propto \lesssim \gtrsim \ll \gg \to << >>
        \rightarrow \leftarrow \gets \mapsto
        \prec \preceq \succ \succeq \subset \subseteq \notin""",
    ("LOGIC", ""): r"""\implies \impliedby \iff \Rightarrow \Leftarrow \Leftrightarrow \exists
        \Longrightarrow \Longleftarrow \Longleftrightarrow""",
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): r"\cdot \times",
    ("SLASH", "/"): r"/ \slash \div",
    ("STAR", "star"): r"* \ast \star",
    ("UP", ""): "^",
    ("DOWN", ""): "_",
    ("PRIME", "prime"): r"' \prime",
    ("BANG", ""): "!",
    ("COMMA", ""): ",",
    ("STOP", ""): r". ; : \colon",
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
    ("ACCENT", "check"): r"\check",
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
TOKENS |= {rf"\{name}": ("FUNCTION", head) for name, head in FUNCTION_WORDS.items()}

GAPS = frozenset([r"\,", r"\:", r"\;", r"\>", "\\ ", "\\\n", "~", r"\thinspace", r"\enspace"])
IGNORED = word_set(
    r"""$ \( \) \[ \] \! \/ \limits \nolimits \displaystyle \textstyle \scriptstyle \nonumber
    \notag \qedhere \mathstrut \strut \relax \allowbreak \displaybreak \xspace \protect \small
    \mathopen \mathclose \mathord \mathbin \mathrel \mathop \MoveEqLeft"""
)
# These take one argument, which is no part of the mathematics.
SKIPPED_WITH_ARGUMENT = word_set(
    r"\tag \color \textcolor \phantom \hphantom \vphantom \hspace \vspace \footnote"
)
WRAPPERS = word_set(r"\boxed \lefteqn \ensuremath \smash \shoveleft \shoveright \mathclap")
WORD_FONTS = word_set(r"\mathrm \operatorname \mathit \mathsf \mathtt")
TEXT_FONTS = word_set(r"\text \textrm \textnormal \textup \textit \textbf \mbox \hbox")
DISPLAYS = word_set("equation align alignat flalign gather multline eqnarray displaymath dmath")
INNER_DISPLAYS = word_set("aligned alignedat split gathered multlined subequations")

_NOT_READ = {
    "norms": r"\| \Vert \lVert \rVert \norm ‖",
    "inner products": r"\langle \rangle",
    "expectations and probabilities": r"\mathbb{E} \mathbb{P} \Pr \E \mid \Var \Cov \mathbb{V}",
    "O-notation": r"\mathcal{O}",
    "vectors and matrices": r"\mathbf \boldsymbol \bm \bf \vec \top \intercal \det \otimes",
    "derivatives": r"\partial \nabla \dot \ddot",
    "limits and suprema": r"\lim \limsup \liminf \sup \inf \arg \argmin \argmax",
    "indicators": r"\mathbb{1} \mathbbm \mathds \mathbb{I}",
    "two signs at once": r"\pm \mp",
}
_TOPICS = {word: topic for topic, words in _NOT_READ.items() for word in words.split()}


def why_not_read(spelling: str) -> str:
    """The reason to give for a command or character that claims do not have."""
    if spelling in _TOPICS:
        return f"claims cannot hold {_TOPICS[spelling]} ({spelling})"
    return f"{ascii(spelling)[1:-1] if not spelling.isprintable() else spelling:.40} is not known"
