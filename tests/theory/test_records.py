from dataclasses import dataclass, field
from typing import Annotated, Literal

import pytest

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.record_syntax import load_json, load_toml
from lemmacheck.theory.records import read_fields, read_record


@dataclass
class Step:
    id: str
    role: Literal["claim", "definition"] = "claim"
    uses: Annotated[str | list[str], "a list of names"] = ""
    links: list["Step"] = field(default_factory=list)


def test_records_nest():
    table = {"id": "a", "links": [{"id": "b", "links": [{"id": "c", "later": 1}]}]}
    assert read_record(Step, table, stored=True) == Step("a", links=[Step("b", links=[Step("c")])])
    with pytest.raises(InputError, match=r"unknown key 'links\[0\].links\[0\].later'"):
        read_record(Step, table)


def test_only_typed_words_may_have_any_case():
    assert read_record(Step, {"ID": "a", "role": "Definition"}) == Step("a", "definition")
    with pytest.raises(InputError, match="role must be one of claim, definition"):
        read_record(Step, {"id": "a", "role": "Definition"}, stored=True)


def test_every_fault_is_listed_under_its_key():
    _, faults = read_fields(Step, {"Uses": [1], "rol": "claim"})
    assert faults == [
        ("Uses", "uses must be a list of names"),
        ("rol", "unknown key 'rol'; did you mean 'role'?"),
        ("id", "the key 'id' is missing"),
    ]


def test_a_no_break_space_is_a_space_outside_quotes():
    text = "# it's\nnote\u00a0=\u00a0'a\u00a0b'\nlong =\u00a0'''\nc'\u00a0d'''"
    assert load_toml(text) == {"note": "a\u00a0b", "long": "c'\u00a0d"}
    assert load_json('{"note":\u00a0"a\\"\u00a0b"}') == {"note": 'a"\u00a0b'}


@pytest.mark.parametrize("part", ["a.", "'a' . ", '"a.b".'])
def test_a_key_of_thousands_of_parts_is_refused_unparsed(part):
    with pytest.raises(InputError, match="more parts than the limit"):
        load_toml(part * 40_000 + "b = 1")


def test_dots_in_values_are_no_parts_of_a_key():
    assert load_toml(f"a = '{'x.' * 99}'\nb = [{'0.5,' * 99}]") == {"a": "x." * 99, "b": [0.5] * 99}
