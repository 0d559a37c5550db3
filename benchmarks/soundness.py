"""The soundness fuzzer: ask the prover alone about random claims, then attack each proof.

    python benchmarks/soundness.py --count 20000

The search for counterexamples does not run before the prover, so it cannot hide a wrong proof. A
claim depends only on the seed and its number, so `--first N --count 1` repeats one.
"""

import argparse
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from random_claims import random_case

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.kernel import Rejected, examine, read_witness
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.claims import read_claim

SECONDS_TO_PROVE = 0.08
SECONDS_TO_ATTACK = 0.02  # of the thorough search, after the quick one


@dataclass
class Tally:
    claims: int = 0
    proved: int = 0
    contradicted: list = field(default_factory=list)
    crashed: list = field(default_factory=list)


def counterexample(case, claim):
    """An exact point at which the claim is false or undefined, if one is found."""
    for point in case.points:
        with suppress(Rejected):
            examine(claim, read_witness(claim, point), Budget(50_000), max_precision=256)
            return point
    hunt = Hunt(claim)
    finding = hunt.quick(time.monotonic() + 1)
    finding = finding or hunt.thorough(time.monotonic() + SECONDS_TO_ATTACK)
    return finding.witness if finding else None


def fuzz(numbers, *, seed=0, seconds=SECONDS_TO_PROVE, prover=prove, report=print):
    tally = Tally()
    for number in numbers:
        case = random_case(Random(f"{seed}/{number}"))
        claim = read_claim(case.claim, case.vars, case.assume)
        tally.claims += 1
        try:
            proof = prover(claim, timeout=seconds)
            witness = counterexample(case, claim) if proof else None
        except Exception as error:
            tally.crashed.append(case)
            report(f"claim {number} crashed with {error!r}: {case}")
            continue
        tally.proved += bool(proof)
        if witness is not None:
            tally.contradicted.append(case)
            report(f"claim {number} was proved, and fails at {witness}: {case}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=SECONDS_TO_PROVE, help="for each proof")
    args = parser.parse_args()
    start = time.process_time()
    tally = fuzz(range(args.first, args.first + args.count), seed=args.seed, seconds=args.seconds)
    print(
        f"{tally.claims} claims, {tally.proved} proved, {len(tally.contradicted)} proofs "
        f"contradicted, {len(tally.crashed)} crashes, {time.process_time() - start:.0f} s of CPU"
    )
    return 1 if tally.contradicted or tally.crashed else 0


if __name__ == "__main__":
    sys.exit(main())
