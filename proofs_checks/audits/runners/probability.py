"""Statements that hold with probability 1 - delta, by an exact one-sided binomial test.

If the statement is true, the number of failures in n independent trials is at most a
Binomial(n, delta) in distribution. The item fails when so many failures have a chance of at most
the error rate.
"""

from fractions import Fraction

from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import Item
from lemmacheck.proofs_checks.audits.sides import Status
from lemmacheck.proofs_checks.audits.tally import Tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count


def critical_count(trials: int, delta: Fraction, error_rate: Fraction) -> int:
    """The least k with P(Binomial(trials, delta) >= k) <= error_rate. It may be trials + 1.

    >>> critical_count(10, Fraction(1, 2), Fraction(11, 1024))
    9
    """
    fail, hold = delta.numerator, delta.denominator - delta.numerator
    allowed = int(error_rate * delta.denominator**trials)
    k, term, tail = trials, fail**trials, 0  # term is denominator^trials * P(exactly k)
    while (tail := tail + term) <= allowed:
        term = term * k * hold // ((trials - k + 1) * fail)
        k -= 1
    return k + 1


def probability(item: Item, context: Context) -> Result:
    delta, error_rate = item.settings["delta"], item.settings["error_rate"]
    coverage = item.settings["coverage"]
    tally = Tally(
        lambda trial: item.bound(rng=context.rng(trial), **context.offered)(), floats=True
    )
    failures = sum(not tally.observe({"trial": n}) for n in range(item.settings["trials"]))
    trials = tally.met - tally.inexact[Status.OPEN]
    if not trials:
        return tally.conclusion(item, coverage)
    critical = critical_count(trials, delta, error_rate)
    if critical > trials:
        reason = f"{count(trials, 'trial')} could not fail at error rate {float(error_rate):g}"
        return item.result("skipped", reason=f"{reason}; it needs more", coverage=coverage)
    coverage += (
        f": {count(failures, 'failure')} in {count(trials, 'trial')} at delta = {delta}; "
        f"an exact binomial test rejects from {critical:,} on, at error rate {float(error_rate):g}"
    )
    if tally.unmet:
        coverage += f"; {tally.unmet.total():,} more left out (unmet: {'; '.join(tally.unmet)})"
    if tally.fault is None or failures < critical:
        closeness = {"plot": tally.plot()} if failures else tally.closeness()
        return item.result("tested", coverage=coverage, **closeness)
    return item.result(
        "failed",
        coverage=coverage,
        witness={"seed": str(context.seed), **tally.fault.point()},
        values={"left": str(Fraction(failures, trials)), "right": str(delta)},
        link="the rate of failure <= delta",
        tolerance=f"error rate {float(error_rate):g}",
        plot=tally.plot(),
    )
