import random

import pytest

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import decode_text, write_atomically

SIGNS = "≤≥²³×−αβεπ‖⟨⟩∑∞·√≠∈ℝ½±éüő–“”’\u00a0"
FRAMES = ['{"claim": "%s"}\n', "\\[ %s \\]\n", "$$%s$$", "# %s\n0 1 1 0\n"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "latin-1"]
)
def test_short_formulas_are_read_as_they_were_saved(encoding):
    draw = random.Random(0)
    letters = SIGNS.encode(encoding, "ignore").decode(encoding)
    for _ in range(150):
        words = [f"{draw.choice('xy2(')}{draw.choice(letters)}" for _ in range(draw.randint(1, 5))]
        text = draw.choice(FRAMES) % " ".join(words)
        assert decode_text(text.encode(encoding), "file") == text


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_latin_1_byte_spoils_no_other_line(mark):
    data = mark + "x² ≤ x\r\n".encode() + "% Hölder\r\n".encode("latin-1")
    with pytest.warns(UserWarning, match="file:2: "):
        assert decode_text(data, "file", warn=True) == "x² ≤ x\n% Hölder\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["0 1 1 0\n", '[[claim]]\nclaim = "x² ≥ 0"\n'])
def test_utf_16_needs_no_mark(encoding, text):
    assert decode_text(text.encode(encoding), "file") == text


def test_line_ends_become_one_kind():
    assert decode_text(b"a\r\nb\rc\n", "file") == "a\nb\nc\n"
    assert decode_text(b"", "file") == ""


def test_a_picture_is_not_text():
    with pytest.raises(InputError, match="plot.png: this is not a text file"):
        decode_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01", "plot.png")


@pytest.mark.parametrize("ending", ["", " ", "é"])
@pytest.mark.parametrize("before", ["", "a"])
def test_one_nul_does_not_make_a_file_utf_16(before, ending):
    with pytest.raises(InputError, match="line 2 has a NUL"):
        decode_text(f"\\[ 2 < 1 \\]\n{before}\0 text{ending}".encode(), "main.tex")


def test_writing_through_a_link_keeps_the_link_and_the_permissions(tmp_path):
    report, link = tmp_path / "report.html", tmp_path / "link.html"
    report.write_text("old")
    report.chmod(0o600)
    link.symlink_to(report)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert report.read_text() == "new"
    assert report.stat().st_mode & 0o777 == 0o600
