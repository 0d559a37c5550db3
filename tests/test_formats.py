"""Files that the first release wrote or read open whole in this one."""

import json
import tomllib
from pathlib import Path

from lemmacheck import read_report, to_html, to_markdown, verify
from lemmacheck.models.config import read_config

FORMATS = Path(__file__).parent / "data/formats"
REPORT = FORMATS / "report-1.json"


def test_a_report_loses_nothing_when_it_is_read():
    assert json.loads(read_report(REPORT).to_json()) == json.loads(REPORT.read_text())


def test_every_proof_and_witness_of_a_report_replays():
    replays = {replay.id: replay for replay in verify(REPORT)}
    untyped = {"coins/lemma-1", "coins/lemma-2", "coins/lemma-3", "coins/theorem-1"}
    assert {id: r.replayed for id, r in replays.items() if not r.replayed} == dict.fromkeys(untyped)
    assert {id for id, r in replays.items() if r.replayed and r.trusts} == {"stirling", "basel"}
    verdicts = {replay.verdict for replay in replays.values() if replay.replayed}
    assert verdicts == {"proved", "refuted", "undefined", "skipped"}


def test_a_report_can_still_be_shown():
    report = read_report(REPORT)
    page = to_html(report, plots=False)
    assert all(result.id.rpartition("/")[2] in page for result in report)
    assert "n = 3" in to_markdown(report)


def test_a_config_keeps_every_setting():
    path = FORMATS / "config-1.toml"
    config, written = read_config(path), tomllib.loads(path.read_text())
    assert (config.seed, config.kind) == (3, written["model"].pop("kind"))
    chains = written["data"].pop("chains")
    assert [list(map(float, chain)) for chain in config.data.chains] == chains
    for table in ("model", "data", "training"):
        read = getattr(config, table)
        assert {key: getattr(read, key) for key in written[table]} == written[table]
