"""Which results count as wrong, and the JSON report written and read back."""

import json
import random

import pytest

from lemmacheck import InputError, Report, Result, read_report
from lemmacheck.proofs_checks.results import report_reader
from lemmacheck.proofs_checks.results.report import Interrupted
from lemmacheck.proofs_checks.results.report_reader import parse_report


def result(verdict, **fields):
    return Result(id=fields.pop("id", "a"), statement="x <= 1", verdict=verdict, **fields)


REPORT = Report(
    [
        result("proved", vars={"x": "real [0, 1]"}, trusts=[], certificate={"rule": [1, None]}),
        result("refuted", id="b", witness={"x": "2"}, values={"left": "2"}, origin="paper"),
        result("tested", id="\N{GREEK SMALL LETTER DELTA}", seconds=0.25, weight=3, ours=True),
    ],
    source="paper.tex",
    displays={"checked": 3, "total": 4},
)


@pytest.mark.parametrize(
    ("verdict", "fields", "status", "strict_status"),
    [
        ("proved", {}, 0, 0),
        ("refuted", {}, 1, 1),
        ("undefined", {}, 1, 1),
        ("failed", {}, 1, 1),
        ("tested", {}, 0, 1),
        ("skipped", {}, 0, 1),
        ("skipped", {"vacuous": True}, 1, 1),
        ("skipped", {"error": True, "expect": "skipped"}, 1, 1),
        ("refuted", {"expect": "refuted"}, 0, 0),
        ("tested", {"expect": "tested"}, 0, 0),
        ("proved", {"expect": "refuted"}, 1, 1),
        ("refuted", {"inferred": True}, 0, 0),
        ("skipped", {"inferred": True, "vacuous": True}, 0, 0),
    ],
)
def test_exit_status(verdict, fields, status, strict_status):
    report = Report([result("proved"), result(verdict, **fields)])
    assert (report.exit_status(), report.exit_status(require_proof=True)) == (status, strict_status)
    assert report.ok == (status == 0)


def test_an_interrupted_report_is_not_ok():
    partial = Interrupted(Report([result("proved")])).report
    assert not partial.ok
    assert json.loads(partial.to_json())["interrupted"] is True


def test_a_report_is_indexed_by_place_or_id():
    assert REPORT["b"] is REPORT[1]
    assert repr(REPORT) == "<Report: 1 proved, 1 refuted, 1 tested>"
    with pytest.raises(KeyError):
        REPORT["c"]


def test_json_has_the_promised_keys_and_no_unset_ones():
    written = Report([result("proved", trusts=[], vars={})], versions={}).to_json()
    fields = {"id": "a", "statement": "x <= 1", "verdict": "proved", "seconds": 0}
    assert json.loads(written) == {"format": 1, "results": [{**fields, "vars": {}, "trusts": []}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_reads_back_as_any_shell_saves_it(tmp_path, encoding):
    (tmp_path / "report.json").write_text(REPORT.to_json() + "\r\n", encoding=encoding)
    assert read_report(tmp_path / "report.json") == REPORT


def test_a_key_added_by_a_later_release_is_passed_over():
    assert parse_report(REPORT.to_json().replace('"id"', '"mood": 1, "id"')) == REPORT


def with_result(**fields):
    base = {"id": "a", "statement": "x <= 1", "verdict": "proved"}
    return json.dumps({"format": 1, "results": [base | fields]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("claim,verdict", r"line 1: not valid JSON at column 1"),
        ('{"format": 1, "results": [{"id": "a', "cut short"),
        ("[1, 2]", "not a lemmacheck report"),
        ('{"format": 1, "weights": []}', "not a lemmacheck report"),
        ('{"format": true, "results": []}', "format must be the number"),
        ('{"format": 2, "claims": []}', "format 2 is newer.* upgrade"),
        ('{"format": 1, "results": {}}', "results must be a list"),
        ('{"format": 1, "results": [{"id": "a"}]}', r"'results\[0\].statement' is missing"),
        ('{"format": 1, "format": 1, "results": []}', "'format' appears twice"),
        (with_result(verdict="true"), r"results\[0\].verdict must be one of proved, refuted"),
        (with_result(vars={"x": 1}), r"results\[0\].vars\['x'\] must be text"),
        (with_result(assume="x > 0"), "assume must be a list"),
        (with_result(inferred=1), "must be true or false"),
        (with_result(seconds=float("nan")), "NaN is not a finite number"),
        (with_result(seconds=10**400), "must be a number"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 5000, "number is too long"),
    ],
    ids=lambda value: value[:30],
)
def test_any_other_file_gets_one_clear_line(text, message):
    with pytest.raises(InputError, match=f"^report.json: .*{message}") as caught:
        parse_report(text, "report.json")
    assert "\n" not in str(caught.value)


def test_a_file_that_would_fill_the_memory_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(report_reader, "MAX_REPORT_CONTAINERS", 100)
    with pytest.raises(InputError, match="too many values"):
        parse_report(with_result(certificate={"a": [[]] * 100}))


def test_every_truncation_is_refused():
    text = REPORT.to_json()
    for length in range(len(text)):
        with pytest.raises(InputError):
            parse_report(text[:length])


ODD_VALUES = [None, True, -1, 1.5, 10**30, "", "\ud800", "proved", [], [[]], {}, {"a": {}}]


def damage_a_value(data, rng):
    container = data
    while True:
        key = rng.choice(list(container) if isinstance(container, dict) else range(len(container)))
        if not (isinstance(container[key], dict | list) and container[key] and rng.random() < 0.8):
            break
        container = container[key]
    if rng.random() < 0.2:
        del container[key]
    else:
        container[key] = rng.choice(ODD_VALUES)
    return json.dumps(data)


def damage(text, rng):
    if rng.random() < 0.6:
        return damage_a_value(json.loads(text), rng)
    place = rng.randrange(len(text))
    patch = rng.choice([*'{}[]",:\\0e-', "1e999", "null", text[rng.randrange(len(text)) :][:30]])
    return text[:place] + patch + text[place + rng.randrange(4) :]


def test_a_damaged_report_is_refused_or_reads_back_stably():
    rng, text, refused = random.Random(0), REPORT.to_json(), 0
    for _ in range(2000):
        try:
            report = parse_report(damage(text, rng))
        except InputError:
            refused += 1
        else:
            assert parse_report(report.to_json()) == report
    assert 500 < refused < 1900
