import json
from pathlib import Path

import pytest

from lemmacheck import InputError
from lemmacheck.proofs_checks.deciding.checking import read_entries
from lemmacheck.theory.language.printing import claim_fields

FORMATS = Path(__file__).parents[2] / "data/formats"
TOML = '[[claim]]\nid = "a"\nclaim = "x² >= x"\nvars = { x = "int" }\nnote = "Hölder"\n'


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def entries(name, content):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(name)

    return entries


def errors(read, name, content):
    with pytest.raises(InputError) as caught:
        read(name, content)
    return [line for line in str(caught.value).splitlines() if line.startswith(name)]


@pytest.mark.parametrize("name", ["claims-1.toml", "claims-1.jsonl"])
def test_format_1(name):
    first, second = read_entries(FORMATS / name)
    assert claim_fields(first.claim) == {
        "statement": "x^2 <= x",
        "vars": {"x": "real (0, oo)"},
        "assume": ["x <= 1"],
        "undeclared": [],
    }
    assert (second.id, second.expect, second.note) == ("half", "refuted", "n = 0 breaks it")
    assert claim_fields(second.claim)["statement"] == "n/2 < n"


@pytest.mark.parametrize(
    "content",
    [
        TOML.encode("utf-8-sig"),
        TOML.encode("utf-16"),
        TOML.encode("latin-1"),
        TOML.replace("\n", "\r\n\r\n"),
        "# Title\n" + TOML.replace("claim", "Claim").replace("id", "ID").replace("int", "INT"),
        TOML.replace('vars = { x = "int" }\n', "") + '[claim.vars]\nx = "integer"',
    ],
    ids=["mark", "utf-16", "latin-1", "crlf", "case", "subtable"],
)
@pytest.mark.filterwarnings("ignore:.*read as Latin-1")
def test_files_as_people_save_them(read, content):
    (entry,), (clean,) = read("a.TOML", content), read("b.toml", TOML)
    assert (entry.id, entry.claim, entry.note) == ("a", clean.claim, "Hölder")


def test_all_errors_come_at_once_with_their_lines(read):
    lines = [
        "[[claim]]",
        'id = "a"',
        'claim = "2x < 1"',
        'vars = { x = "rael" }',
        'asume = ["x > 0"]',
        "[[claim]]",
        'id = "a"',
        'expect = "true"',
        "[[claim]]",
        r'latex = "x \le 1"',
        "[[claim]]",
        r'latex = "\frac12 < \nu"',
        "[[claim]]",
        "claim = “x < 1”",
    ]
    expected = [
        (3, "column 2"),
        (4, "not a domain"),
        (5, "did you mean 'assume'"),
        (6, "exactly one of"),
        (7, "already used on line 2"),
        (8, "one of proved"),
        (10, "single quotes"),
        (12, r"\frac is an escape"),
        (14, "straight quotes"),
    ]
    found = errors(read, "a.toml", "\n".join(lines))
    assert len(found) == len(expected)
    for message, (line, cause) in zip(found, expected, strict=True):
        assert message.startswith(f"a.toml:{line}: ")
        assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '\n{"claim": "x<1"}\n{"claim": "x<1",}', "a.jsonl:3: not valid JSON"),
        ("a.jsonl", '{"claim": "x<1", "claim": "x<2"}', "appears twice"),
        ("a.jsonl", '{"claim": "x<1", "latex": "x<1"}', "exactly one"),
        ("a.jsonl", '{"claim": 3}', "claim must be a formula"),
        ("a.jsonl", '{"claim": "x<1", "vars": ["x"]}', "vars must be a table"),
        ("a.jsonl", '[{"claim": "x<1"}]', "no outer"),
        ("a.jsonl", 'My claims\n{"claim": "x<1"}', "start a title"),
        ("a.jsonl", '{"claim": ' + "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"format": 2, "goal": "x<1"}', "format 2 is newer"),
        ("a.toml", "format = 2\n" + TOML, "a.toml:1: format 2 is newer"),
        ("a.toml", TOML.replace("[[claim]]", "[[claims]]"), "starts with the line [[claim]]"),
        ("a.toml", "# nothing", "no claims"),
        ("a.csv", "x < 1", "ends in .toml or .jsonl"),
    ],
    ids=range(13),
)
def test_refusals(read, name, content, message):
    assert message in errors(read, name, content)[0]


def test_a_header_inside_a_string_starts_no_claim(read):
    (entry,) = read("a.toml", '[[claim]]\nclaim = "x < 1"\nnote = """\n[[claim]]\n"""')
    assert (entry.id, entry.note) == ("claim-1", "[[claim]]\n")


def test_a_claim_past_a_limit_costs_no_other(read):
    claims = ["-" * 3000 + "x < 1", "x < 1"]
    deep, fine = read("a.jsonl", "\n".join(json.dumps({"claim": claim}) for claim in claims))
    assert (deep.claim, deep.unread().verdict) == (None, "skipped")
    assert "nested deeper" in deep.reason
    assert fine.claim


def test_another_code_page_is_not_misread_in_silence(read):
    with pytest.warns(UserWarning, match=r"a.toml:\d+: this line is not UTF-8"):
        read("a.toml", '[[claim]]\nclaim = "1 < 2"\nnote = "Лемма"'.encode("cp1251"))
