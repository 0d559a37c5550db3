"""What is random, and what depends on an index that it does not show.

A letter that may be random is taken to be, since that proves less. Only what looks like a
constant is exempt, and not if the text says otherwise or defines it by something random.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lemmacheck.theory.documents.notation.families import PARAMETERS, Family, family_of, function_of
from lemmacheck.theory.documents.notation.passages import Place
from lemmacheck.theory.documents.notation.usage import COUNTERS
from lemmacheck.theory.language.latex.terms import BINDERS, Term, subterms
from lemmacheck.theory.language.latex.vocabulary import word_set

_MEANS = ("E", "P", "Var")
_CONSTANTS = PARAMETERS | COUNTERS | word_set("a b d p q r u L C M B D E G R dots any plus pi")
_OFTEN_RANDOM = word_set("X Y Z xi zeta omega")
_OF_LAWS = word_set("Cov cov Corr Var var Law KL")  # of a random variable, yet not random
_POINTS = word_set("w x u v theta w_bf x_bf theta_bf")
_OBJECTIVES = word_set("f F h L L_cal ell r phi psi")
_SAMPLES = word_set("i j xi zeta z epsilon varepsilon omega I S B X Y Z")
_ESTIMATED = {"hat", "bar", "tilde"}
_STEPS = word_set("alpha beta gamma eta lambda rho kappa sigma tau mu nu delta Delta c a b p q w")
_CHANCE = Family("opaque", "whether an event occurs")


class Definition(NamedTuple):
    family: Family
    uses: frozenset[Family]
    own: frozenset[str]  # the letters on its left side
    place: Place


class Dependence:
    """`settled` gives the family of a term, once `x_0` has or has not joined `x_t`."""

    def __init__(
        self, settled: Callable[[Term], Family], is_scalar: Callable[[Family], bool]
    ) -> None:
        self._settled, self._is_scalar = settled, is_scalar
        self.said_random: set[Family] = set()
        self.said_fixed: set[Family] = set()
        self.ranged: set[Family] = set()  # compared with a number, as in `eta > 0`
        self.random: set[Family] = set()
        self.drawn: set[str] = set()  # letters that pick a function at random, as in f_i
        self.iterates: set[Family] = set()
        self.definitions: dict[Family, list[Definition]] = defaultdict(list)
        self._bodies: list[set[Family]] = []  # what each mean is of
        self._applied: list[tuple[Family, set[Family]]] = []  # functions, with their arguments
        self._pulled_out: set[Family] = set()
        self._choices: set[Family] = set()  # those that stand as an index, as in `mu_{a_t}`
        self._indices: set[str] = set()  # the letters over which something is summed
        self._arguments: set[tuple[Family, Place]] = set()  # the y of `g(y) = ...`, which is free
        self._hidden: dict[tuple[Family, Place], tuple[str, ...]] = {}

    def note_link(self, left: Term, relation: str, right: Term, place: Place, opens: bool) -> None:
        """`opens` tells that the left side is not the right side of another link."""
        outside: set[Family] = set()
        count = len(self._bodies)
        conditional = [self._visit(side, (), outside) for side in (left, right)]
        if len(self._bodies) > count and not any(conditional) and relation:
            self._pulled_out |= outside
        elif len(self._bodies) > count and relation:  # a point at which a partial mean is taken
            self._pulled_out |= {f for f in outside if not f.form and f.text in _POINTS}
        for side, other in ((left, right), (right, left)):
            if side.head == "E" and not any(part.head in _MEANS for part in subterms(other)):
                self._find_oracles(side.args[0], other)
        if relation == "==" and opens and left.head in ("symbol", "call"):
            self._define(left, right, place)
        elif relation == "==" and opens and left.text == "entry" and left.args[0].head == "symbol":
            uses = frozenset(self._free(right, left.args[1:]))
            whole = self._settled(left.args[0])
            self.definitions[whole].append(Definition(whole, uses, frozenset(), place))
        if relation in ("<", ">", "<=", ">=") and {left.head, right.head} == {"symbol", "number"}:
            self.ranged.add(self._settled(left if left.head == "symbol" else right))

    def _find_oracles(self, body: Term, other: Term) -> None:
        """In `E[C(x)] = x` and `E[f_i(x)] = f(x)` the chance is in the function, or its index."""
        parts, outside = list(subterms(body)), set(subterms(other))
        calls = [part for part in parts if part.head == "call"]
        calls = [
            c for c in calls if any(point.text.partition("_")[0] in _POINTS for point in c.args[1:])
        ]
        heads = {call.args[0] for call in calls}
        if not heads:
            return
        for part in parts:
            if part.head in ("opaque", *BINDERS):
                return
            if part.head == "symbol" and part not in heads and part not in outside:
                family = family_of(part)
                is_point = not family.form and family.text.removesuffix("_star") in _POINTS
                if family in self.said_random or not (is_point or _is_counter(family)):
                    return
        for head in heads - outside:
            free = {index.text for index in head.args if index.text in ("i", "j")}
            self.drawn |= free - {part.text for part in outside}
            is_objective = head.text in _OBJECTIVES
            if not (free or is_objective):
                self.said_random.add(function_of(head))

    def _define(self, left: Term, right: Term, place: Place) -> None:
        family = self._settled(left)
        own = frozenset(term.text for term in subterms(left) if term.head == "symbol")
        uses = frozenset(self._free(right, ()))
        points = left.args[1:] if left.head == "call" else ()
        self._arguments.update((family_of(p), place) for p in points if p.head == "symbol")
        steps_on = any(index.head == "terms" and index.form == "++" for index in left.args)
        if family.form and (family in uses or (steps_on and left.head == "symbol")):
            self.iterates.add(family)
        self.definitions[family].append(Definition(family, uses, own, place))

    def _free(
        self, term: Term, bound: tuple[Term, ...], inside_means: bool = False
    ) -> Iterator[Family]:
        """The families on which a term's value depends. Those under a mean are marked `mean`."""
        if term in bound:
            return
        args = term.args
        if term.head in ("symbol", "call", "opaque"):
            family = self._settled(term)
            yield family._replace(kind="mean") if inside_means else family
            if term.head == "opaque":
                bound += tuple(Term("symbol", text=letter) for letter in term.form.split())
            inside_means |= term.head == "call" and family.letter in _OF_LAWS
            args = (*args[0].args, *args[1:]) if term.head == "call" else args
        elif term.head == "holds" and not inside_means:
            yield _CHANCE
        elif term.head in BINDERS:
            yield from self._free(args[0], (*bound, args[1]), inside_means)
            args = args[2:]
        elif term.head in _MEANS and len(args) == 2 and (args[1].form == "~" or not args[1].args):
            bound, inside_means = (*bound, *args[1].args[:1]), True
        for part in args:
            yield from self._free(part, bound, inside_means)

    def _visit(self, term: Term, bound: tuple[Term, ...], seen: set[Family]) -> bool:
        """Gather the free families into `seen`. True if there is a conditional mean."""
        if term in bound:
            return False
        args, conditional = term.args, False
        if term.head in ("symbol", "call", "opaque"):
            family = self._settled(term)
            seen.add(family)
            inner: set[Family] = set()
            for part in (*args[0].args, *args[1:]) if term.head == "call" else args:
                conditional |= self._visit(part, bound, inner)
            self._applied += [(family, inner)] * bool(args)
            self._choices |= inner if term.head == "symbol" else set()
            seen |= inner
            return conditional
        if term.head == "holds":  # whether it holds is random, but a set need not be
            seen.add(_CHANCE)
            is_membership = args[0].head == "apply" and args[0].text in ("member", "notin")
            args = args[0].args[:1] if is_membership else ()
        if term.head in BINDERS:
            conditional = self._visit(args[0], (*bound, args[1]), seen)
            self._indices.update([args[1].text] if args[2].head == "range" else [])
            ranges: set[Family] = set()
            conditional |= self._visit(args[2], bound, ranges)
            seen |= set(filter(_may_be_drawn, ranges))
            return conditional
        if term.head in _MEANS:
            return self._mean(term, bound)
        for part in args:
            conditional |= self._visit(part, bound, seen)
        return conditional

    def _mean(self, term: Term, bound: tuple[Term, ...]) -> bool:
        body, law, *given = term.args
        inside: set[Family] = set()
        self._visit(body, bound, inside)
        self._bodies.append(inside)
        if body.head == "symbol" and body not in bound:
            self.said_random.add(self._settled(body))
        drawn = law.args[:1] if law.form == "~" else law.args
        parts = set(subterms(body))
        for part in (*given, *(index for index in drawn if index in parts or index.args)):
            part = part.args[0] if part.head == "relation" else part
            if part.head == "symbol" and part not in bound and not _is_counter(family_of(part)):
                self.said_random.add(self._settled(part))
        return bool(given or law.args)

    def infer(self) -> None:
        self.drawn |= {"i"} if Family("symbol", "i") in self.said_random else set()
        self.said_random -= {Family("symbol", letter) for letter in (*self._indices, *"kmnt")}
        self.said_random -= {Family("symbol", f"{letter}_cal") for letter in "XYZ"}  # spaces
        averaged = set().union(*self._bodies)
        processes = {f.text for f in self.said_random if f.form == "_i" and f.text in _CONSTANTS}
        self.said_random -= {Family("symbol", letter) for letter in processes} - averaged
        random = self.said_random - self.said_fixed | {_CHANCE}
        under = self._behind(averaged)
        doubtful = {f for f in under if not (self._is_constant(f) or self._is_built(f))}
        applied = {f for f, inside in self._applied if not all(map(_is_counter, inside))}
        indexed = {f for f in doubtful & applied if f.kind == "symbol" and f.letter in _CONSTANTS}
        functions = indexed | {f for f in doubtful if f.kind == "call"}
        functions = {f for f in functions if not _ESTIMATED & set(f.marks)}
        random |= doubtful - functions
        self._spread(random, applied)
        # A function is not random in itself if its arguments can account for the mean around it.
        explained = {family for family, inside in self._applied if inside & random}
        counted = {f for f, inside in self._applied if inside and all(map(_is_counter, inside))}
        explained -= {
            f for f in counted if f.letter not in _CONSTANTS - COUNTERS | {"f", "F"}
        }  # such as N_k(t)
        random |= {f for f in functions if f not in explained or f.letter in _OFTEN_RANDOM}
        for body in self._bodies:
            if not body & random:
                loose = {family for family in body if not self._is_surely_constant(family)}
                random |= (
                    set() if loose else {f for f in body if "star" in f.marks and f.is_capital}
                )
                times = {f for f in loose if f.kind == "symbol" and f.letter == "tau" and f.form}
                loose -= explained | {f for f in loose & self._pulled_out if f.text in _POINTS}
                random |= {
                    f for f in loose if f.letter not in _CONSTANTS or f.form or f.kind == "call"
                } or times
        self._spread(random, applied)
        self.random = random

    def _is_built(self, family: Family) -> bool:
        """Whether a matrix is defined by named things alone, and so is random only if they are."""
        definitions = self.definitions.get(family, [])
        is_matrix = family.kind == "symbol" and family.is_capital and not self._is_scalar(family)
        if not (is_matrix and definitions) or _ESTIMATED & set(family.marks) - {"bar"}:
            return False
        uses = [{f for f in each.uses if f.kind != "opaque"} for each in definitions]
        data = (f for f in set().union(*uses) if "i" in f.form and f not in self.definitions)
        return all(uses) and family not in self.iterates and not any(data)

    def _behind(self, under: set[Family]) -> set[Family]:
        """The families under a mean, with the samples in their definitions."""
        pending = list(under)
        while pending:
            for definition in self.definitions.get(pending.pop(), ()):
                samples = {
                    used
                    for used in definition.uses - under
                    if used.kind == "symbol" and used.letter in _SAMPLES and "i" in used.form
                }
                iterates = definition.uses & self.iterates - under
                under |= samples | iterates
                pending += iterates
        noise = {f for f, _ in self._applied if f.kind == "symbol" and f.letter in ("xi", "zeta")}
        return under | noise if under else under

    def _spread(self, random: set[Family], functions: set[Family]) -> None:
        """What is defined by something random is random, unless it plainly is a constant."""
        users = defaultdict(set)
        for family, definitions in self.definitions.items():
            for definition in definitions:
                for used in definition.uses:
                    users[used].add(family)
        pending = list(random)
        while pending:
            for family in users[pending.pop()] - random:
                if self._follows_chance(family, random, family in functions):
                    random.add(family)
                    pending.append(family)

    def _follows_chance(self, family: Family, random: set[Family], is_function: bool) -> bool:
        if self._is_surely_constant(family) or (not family.form and family in self.ranged):
            return False
        if family.text in ("Sigma", "Sigma_0") and family in self._pulled_out and not is_function:
            return False  # the covariance of what it is defined by
        if is_function and family.text in ("f", "F"):
            return False
        sources = random & self.said_random if is_function else random
        by_chance = [
            any(used in sources and used.text not in each.own - {family.text} for used in each.uses)
            for each in self.definitions[family]
        ]
        is_plain = not family.form and family.letter in _CONSTANTS
        if is_plain and family in self._pulled_out and self._is_scalar(family):
            plainly = {f for f in random if f.kind == "symbol" and f.letter in "XYZ"}
            return all(each.uses & plainly for each in self.definitions[family])
        return all(by_chance) if is_plain or is_function else any(by_chance)

    def _is_surely_constant(self, family: Family) -> bool:
        if family in self.said_random and family not in self.said_fixed:
            return False
        starred = "star" in family.marks and "i" not in family.form
        if family.text in ("any", "dots", "top", "bottom", "empty") and family.kind == "symbol":
            return True
        is_space = family.text in ("X_cal", "Y_cal", "Z_cal") and not family.form
        return family in self.said_fixed or _is_counter(family) or starred or is_space

    def _is_constant(self, family: Family) -> bool:
        if self._is_surely_constant(family):
            return True
        if family.kind != "symbol" or family.letter in _OFTEN_RANDOM:
            return False
        pulled_out, scalar = family in self._pulled_out, self._is_scalar(family)
        if _ESTIMATED & set(family.marks):  # a bar is also put on a matrix of blocks
            return (
                pulled_out
                and family.marks == ["bar"]
                and family.is_capital
                and not (scalar or family.form)
            )
        if "i" in family.form and not family.form.startswith("="):
            if not scalar:
                return family.letter in ("I", "one")
            is_step = family.letter in _STEPS or (
                family.letter == "epsilon" and family in self.iterates
            )
            is_step &= not (family.letter == "a" and family in self._choices)
            return is_step and (pulled_out or family.letter == "eta")
        if scalar and (
            family.letter in _CONSTANTS or family in self.ranged or family.text in self._indices
        ):
            return True
        return pulled_out or family.letter in ("I", "one", "mu", "Sigma")

    def is_chosen_by_chance(self, letter: Term, place: Place) -> bool:
        r"""Whether an index is defined here by something random, as in `j = \arg\max_i X_i`."""
        family = family_of(letter)
        here = [each for each in self.definitions.get(family, ()) if each.place == place]
        is_defined = bool(here) and _is_counter(family) and family not in self.random
        return is_defined and all(each.uses & self.random for each in here)

    def hidden(self, family: Family, place: Place) -> tuple[str, ...]:
        """The letters by which the text defines a family, and which it does not show."""
        if family not in self.definitions:
            return ()
        is_defined_here = any(each.place == place for each in self.definitions[family][:50])
        if (family, place) in self._arguments and not is_defined_here:
            return ()
        if (family, place) not in self._hidden:
            self._hidden[family, place] = tuple(sorted(self._defining(family, place, {family})))
        return self._hidden[family, place]

    def _defining(self, family: Family, place: Place, seen: set[Family]) -> set[str]:
        """Of several definitions, and at one remove, only those of the same section count."""
        definitions = self.definitions.get(family, [])
        if _is_counter(family):
            definitions = [each for each in definitions if each.place == place]
        elif "i" in family.form and family.kind == "symbol" and len(definitions) > 1:
            # An entry shows its indices. Beside `y_t = f(x_t)`, `y_t = x_t^k` is a mere equation.
            return set.intersection(*(self._letters([d], place, seen) for d in definitions[:20]))
        elif len({each.uses for each in definitions}) > 1 or len(seen) > 1:
            definitions = [each for each in definitions if each.place.section == place.section]
        return self._letters(definitions, place, seen)

    def _letters(self, definitions: list[Definition], place: Place, seen: set[Family]) -> set[str]:
        letters: set[str] = set()
        for definition in definitions:
            found: set[str] = set()
            for used in definition.uses if definition.family not in definition.uses else ():
                is_letter = used.kind in ("symbol", "mean") and not used.form
                found.update([used.text] if is_letter else [])
                if used not in seen and len(seen) < 50 and used.text not in definition.own:
                    seen.add(used)
                    found |= self._defining(used, place, seen)
            letters |= found - definition.own
        return letters


def _may_be_drawn(family: Family) -> bool:
    """Whether a limit or a range looks like a stopping time, a minibatch or an estimate."""
    is_batch = family.letter in ("S", "B", "I") and ("i" in family.form or family.text != "S_cal")
    return family.letter == "tau" or is_batch or bool(_ESTIMATED & set(family.marks))


def _is_counter(family: Family) -> bool:
    return (
        family.kind == "symbol"
        and not family.form
        and family.text.removesuffix("_prime") in COUNTERS
    )
