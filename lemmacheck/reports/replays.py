"""What `verify` prints."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.deciding.verifying import Replay
from lemmacheck.reports.screen import BLANK, Line

_LABELS = {True: ("replayed", "green"), False: ("REJECTED", "bold red"), None: ("nothing", "dim")}
_WIDTH = 10


def replay_lines(replays: list[Replay]) -> Iterator[Line]:
    for replay in replays:
        label, style = _LABELS[replay.replayed]
        yield Line(
            label.ljust(_WIDTH), f"{replay.id} ({replay.verdict}): {replay.statement}", style
        )
        domains = [f"{name}: {domain}" for name, domain in (replay.vars or {}).items()]
        if domains or replay.assume:
            yield Line(" " * _WIDTH, f"for {'; '.join(domains + replay.assume)}")
        if replay.reason:
            yield Line(" " * _WIDTH, replay.reason)
        if replay.trusts:
            yield Line(" " * _WIDTH, f"takes on trust: {'; '.join(replay.trusts)}")
    outcomes = [replay.replayed for replay in replays]
    trusting = sum(bool(replay.replayed and replay.trusts) for replay in replays)
    yield BLANK
    yield Line(
        text=f"{outcomes.count(True)} replayed ({trusting} with steps on trust), "
        f"{outcomes.count(False)} rejected, {outcomes.count(None)} with nothing to replay"
    )
