"""Golden sections. They need no derivative, so they also find a minimum at a kink."""

from flint import arb, fmpq

from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.counterexamples.rationals import rounded

MOST_VALLEYS = 6
SECTIONS = 160


def close_in(probe: Probe) -> None:
    """In one real variable, close in on each local minimum among the samples."""
    if len(probe.axes) != 1 or any(axis.integer for axis in probe.axes.values()):
        return
    (name,) = probe.axes
    samples = sorted({str(s.point): s for s in probe.samples}.values(), key=lambda s: s.point[name])
    for link in (i for i, link in enumerate(probe.claim.links) if link.op != "=="):
        holding = ((probe.margin(s, link), s.point[name]) for s in samples if s.state == "holds")
        margins = [(margin, x) for margin, x in holding if margin is not None]
        triples = zip(margins, margins[1:], margins[2:], strict=False)
        dips = [(b[0], a[1], b[1], c[1]) for a, b, c in triples if a[0] > b[0] < c[0]]
        for dip in sorted(dips, key=lambda dip: dip[2].height_bits())[:MOST_VALLEYS]:
            _golden_sections(probe, link, *dip)


def _golden_sections(probe: Probe, link: int, least: arb, low: fmpq, x: fmpq, high: fmpq) -> None:
    (name,) = probe.axes
    for _ in range(SECTIONS):
        far = high if high - x > x - low else low
        trial = x + rounded((far - x) * fmpq(382, 1000), 3)[0]
        margin = probe.margin(probe.visit({name: trial}), link)
        if margin is None:
            return
        if margin < least:
            low, high = sorted([x, far])
            least, x = margin, trial
        elif trial > x:
            high = trial
        else:
            low = trial
