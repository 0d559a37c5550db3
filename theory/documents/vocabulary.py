"""The standard commands of mathematics, and the one spelling that the tree uses for each."""

import unicodedata


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    """A word is a command, and any other character stands for itself."""
    return {
        "\\" + other if other.isascii() and other[0].isalpha() else other: normal
        for normal, others in table.items()
        for other in others.split()
    }


STATEMENT_WORDS = (
    "Theorem|Lemma|Proposition|Corollary|Claim|Definition|Assumption|Remark|Example|Fact"
)
_STARRED = "equation align gather multline eqnarray flalign alignat xalignat dmath IEEEeqnarray"
DISPLAYS = (*(n + star for n in _STARRED.split() for star in ("", "*")), "displaymath", "empheq")
DISPLAYS += ("numcases", "subnumcases")
# These only arrange rows, where a matrix or `cases` gives them a meaning.
ARRANGEMENTS = ("aligned", "alignedat", "split", "gathered", "multlined", "lgathered")

_NAMES_OF_CHARACTERS = """times pm infty in notin subset subseteq cup cap sum prod int nabla partial
    forall exists approx sim equiv propto ll gg lesssim gtrsim langle rangle otimes circ ell lfloor
    rfloor lceil rceil epsilon varepsilon varphi phi lambda Lambda mu"""
SYNONYMS = _spellings(
    {
        "\\le": "leq leqslant leqq ≤ ⩽",
        "\\ge": "geq geqslant geqq ≥ ⩾",
        "\\ne": "neq ≠",
        "<": "lt textless",
        ">": "gt textgreater",
        ":=": "coloneqq coloneq Coloneqq colonequals triangleq doteq ≔ ≜",
        "=:": "eqqcolon eqcolon equalscolon",
        ":": "colon vcentcolon",
        "\\to": "rightarrow longrightarrow → ⟶",
        "\\gets": "leftarrow longleftarrow ←",
        "\\mapsto": "longmapsto ↦",
        "\\implies": "Rightarrow Longrightarrow therefore ⇒ ⟹",
        "\\impliedby": "Leftarrow Longleftarrow",
        "\\iff": "Leftrightarrow Longleftrightarrow ⇔ ⟺",
        "\\preceq": "preccurlyeq ⪯",
        "\\succeq": "succcurlyeq ⪰",
        "\\dots": "ldots cdots dotsc dotsb dotsm dotso dotsi hdots … ⋯",
        "\\top": "intercal ⊤",
        "\\{": "lbrace",
        "\\}": "rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "(": "lparen",
        ")": "rparen",
        "|": "vert",
        "\\|": "Vert ‖ ∥",
        "*": "ast ∗",
        "-": "− –",
        "'": "′ ’",
        "\\cdot": "cdotp · ⋅",
        "\\emptyset": "varnothing ∅",
        "\\,": "\\: \\; \\> ~ thinspace medspace thickspace enspace enskip nobreakspace",
        "\\quad": "qquad hfill",
    }
    | {
        "\\" + name: character
        for character, name in zip(
            "×±∞∈∉⊂⊆∪∩∑∏∫∇∂∀∃≈∼≡∝≪≫≲≳⟨⟩⊗∘ℓ⌊⌋⌈⌉ϵεφϕλΛµ",
            _NAMES_OF_CHARACTERS.split(),
            strict=True,
        )
    }
) | {"\\ ": "\\,"}
_GREEK = {
    letter: unicodedata.name(letter).split()[-1] for letter in "αβγδζηθικμνξπρστυχψωΓΔΘΞΠΣΦΨΩ"
}
SYNONYMS |= {c: "\\" + (n.title() if c.isupper() else n.lower()) for c, n in _GREEK.items()}

RELATIONS = frozenset({"=", "<", ">", ":=", "=:"}) | _commands(
    "le ge ne equiv approx sim simeq asymp propto lesssim gtrsim ll gg preceq succeq prec succ in"
    " notin ni subset subseteq supset supseteq subsetneq to mapsto gets cong perp lessapprox"
    " gtrapprox nleq ngeq nless ngtr approxeq rightsquigarrow leadsto uparrow downarrow nearrow"
    " searrow lneq gneq precsim succsim gtrless lessgtr"
)
LOGIC = _commands("implies impliedby iff")
OPERATORS = frozenset("+-*/") | _commands(
    "cdot times pm mp div otimes oplus odot circ cup cap setminus wedge vee land lor"
)
OPENING = frozenset("([{") | _commands("{ langle lvert lVert lfloor lceil llbracket")
CLOSING = frozenset(")]}") | _commands("} rangle rvert rVert rfloor rceil rrbracket")
FUNCTIONS = _commands(
    "exp log ln lg max min sup inf lim limsup liminf det dim ker deg gcd arg Pr sin cos tan cot"
    " sec csc sinh cosh tanh coth arcsin arccos arctan"
)
LARGE = _commands("sum prod int iint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge")
FONTS = _commands("mathbf boldsymbol mathbb mathcal mathscr mathfrak mathrm mathsf mathit mathtt")
SWITCHES = _spellings(
    {
        "\\mathbf": "bf bfseries",
        "\\boldsymbol": "boldmath",
        "\\mathrm": "rm",
        "\\mathcal": "cal",
        "\\mathit": "it",
    }
    | {"\\mathsf": "sf", "\\mathtt": "tt"}
)
ARGUMENTS = dict.fromkeys(FONTS, 1) | dict.fromkeys(_commands("frac binom"), 2)
ARGUMENTS |= dict.fromkeys(
    _commands(
        "hat widehat tilde widetilde bar overline check vec dot ddot breve acute grave mathring"
        " underline substack pmod cancel"
    ),
    1,
)
SIZES = {
    f"\\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")
} | {"\\left": "l", "\\right": "r", "\\middle": "m", "\\mleft": "l", "\\mright": "r"}
STYLES = _commands("displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits !")
SILENT = _commands(
    "relax par protect allowbreak nobreak negthinspace negmedspace negthickspace mathstrut strut"
    " tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont upshape"
    " selectfont centering ignorespaces unskip leavevmode hline hfil newline smallskip medskip"
    " bigskip @ / - normalcolor unboldmath qedsymbol noexpand coloured aftergroup"
)
_LETTERS = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda"
    " mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta"
    " Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell infty nabla partial forall exists top bot"
    " star dagger prime mid emptyset dots vdots ddots neg bmod mod backslash"
)
STANDARD = frozenset().union(
    *(SYNONYMS, RELATIONS, LOGIC, OPERATORS, OPENING, CLOSING, FUNCTIONS, LARGE, ARGUMENTS),
    *(SIZES, STYLES, SILENT, _LETTERS, _commands("| , quad sqrt text operatorname")),
)
