"""The soundness fuzzer beyond scalars: ask the prover alone, then attack each proof with models.

    python benchmarks/statement_soundness.py --count 10000

A claim depends only on the seed and its number, so `--first N --count 1` repeats one. The six
families take turns.
"""

import argparse
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from random import Random

from random_statements import FAMILIES, random_case

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.proofs_checks.provers.statements import prove_statement
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import as_statement

SECONDS_TO_PROVE, EFFORT = 0.5, 1
SECONDS_TO_ATTACK = 0.3  # of the thorough search, which a claim known to be true is spared


@dataclass
class Tally:
    claims: Counter = field(default_factory=Counter)  # by family, and likewise the next
    proved: Counter = field(default_factory=Counter)
    repeated: int = 0
    contradicted: list = field(default_factory=list)
    crashed: list = field(default_factory=list)


def numbered_case(seed, number):
    """A case that reads, and its statement. An edit can make one that does not."""
    rng = Random(f"{seed}/{number}")
    while True:
        case = random_case(rng, FAMILIES[number % len(FAMILIES)])
        try:
            return case, as_statement(read_statement(case.claim, case.vars, case.assume))
        except InputError:
            continue


def counterexample(case, statement):
    hunt = ModelHunt(statement, prove=prove)
    finding = hunt.quick(time.monotonic() + 2)
    if not finding and case.origin != "true":
        finding = hunt.thorough(time.monotonic() + SECONDS_TO_ATTACK)
    return finding.witness if finding else None


def fuzz(numbers, *, seed=0, seconds=SECONDS_TO_PROVE, prover=None, report=print):
    """A claim that comes up again is counted apart, and not checked twice."""
    tally, seen = Tally(), set()
    prover = prover or partial(prove_statement, effort=EFFORT)
    for number in numbers:
        case, statement = numbered_case(seed, number)
        if (mark := repr((case.claim, case.vars, case.assume))) in seen:
            tally.repeated += 1
            continue
        seen.add(mark)
        tally.claims[case.family] += 1
        try:
            proof = prover(statement, timeout=seconds)
            witness = counterexample(case, statement) if proof else None
        except Exception as error:
            tally.crashed.append(case)
            report(f"claim {number} crashed with {error!r}: {case}")
            continue
        tally.proved[case.family] += bool(proof)
        if witness is not None:
            tally.contradicted.append(case)
            report(f"claim {number} was proved, and fails at {witness}: {case}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=600)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=SECONDS_TO_PROVE, help="for each proof")
    parser.add_argument("--effort", type=int, default=EFFORT, help="the prover's, from 0 to 4")
    args = parser.parse_args()
    start, prover = time.process_time(), partial(prove_statement, effort=args.effort)
    numbers = range(args.first, args.first + args.count)
    tally = fuzz(numbers, seed=args.seed, seconds=args.seconds, prover=prover)
    for family in FAMILIES:
        print(f"{family}: {tally.claims[family]} claims, {tally.proved[family]} proved")
    print(
        f"{tally.claims.total()} distinct claims and {tally.repeated} repeats, "
        f"{tally.proved.total()} proved, {len(tally.contradicted)} proofs contradicted, "
        f"{len(tally.crashed)} crashes, {time.process_time() - start:.0f} s of CPU"
    )
    return 1 if tally.contradicted or tally.crashed else 0


if __name__ == "__main__":
    sys.exit(main())
