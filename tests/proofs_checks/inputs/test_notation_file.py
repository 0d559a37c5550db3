import zipfile
from pathlib import Path

import pytest

from lemmacheck import InputError
from lemmacheck.proofs_checks.inputs.notation_file import NotationFile, read_notation
from lemmacheck.theory.language.printing import claim_fields

TEXT = """format = 1
log_base = 2
assume = ["L > 0"]
accept = "eq:known"

[vars]
L = "real"
x = "vector d"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p").mkdir()
    zipfile.ZipFile("p/a.zip", "w").close()


@pytest.mark.parametrize("document", ["p", "p/main.tex", "p/a.zip", "p/a.zip/inner/main.tex"])
def test_it_is_found_beside_the_document(document):
    assert read_notation(document) == NotationFile()
    Path("p/lemmacheck.toml").write_text(TEXT)
    said = read_notation(document)
    assert (said.path, said.log_base, said.accept) == ("p/lemmacheck.toml", "2", ("eq:known",))
    fields = claim_fields(said.setting)
    assert (fields["vars"]["x"], fields["assume"]) == ("vector d", ["L > 0"])


def test_a_named_file_must_exist():
    with pytest.raises(InputError, match=r"mine\.toml: No such file"):
        read_notation("p", "mine.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("log_base", "logbase", "n.toml:2: .*did you mean 'log_base'"),
        ("= 2", "= 3", "n.toml:2: log_base is 2, 10"),
        ("L > 0", "L >", "n.toml:3: assumption 1"),
        ("vector d", "vektor", "n.toml:6: the domain of x"),
        ("format = 1", "format = 2", "n.toml: .*format"),
        ('"real"', "real", "n.toml: line 7: not valid TOML"),
    ],
)
def test_a_fault_names_its_place(old, new, message):
    Path("n.toml").write_text(TEXT.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_notation("p", "n.toml")


@pytest.mark.parametrize("command", [r"\nu", r"\rho", r"\theta", r"\beta", r"\nu_1"])
def test_a_command_that_toml_reads_as_an_escape_is_refused(command):
    Path("n.toml").write_text(f'format = 1\nassume = ["{command} > 0"]')
    with pytest.raises(InputError, match=r"n.toml:2: \\\w+ is an escape"):
        read_notation("a.tex", "n.toml")


def test_a_key_below_the_table_of_variables_is_named():
    Path("n.toml").write_text('[vars]\nx = "real"\nlog_base = 2')
    with pytest.raises(InputError, match="n.toml:3: log_base must stand above"):
        read_notation("a.tex", "n.toml")


def test_an_archive_may_hold_the_file():
    with zipfile.ZipFile("p/a.zip", "w") as archive:
        archive.writestr("paper/lemmacheck.toml", "log_base = 10")
    assert read_notation("p/a.zip").log_base == "10"
    Path("p/lemmacheck.toml").write_text("log_base = 2")
    assert read_notation("p/a.zip").log_base == "2"
