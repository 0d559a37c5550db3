import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from lemmacheck.theory.documents import archives
from lemmacheck.theory.documents.reading import is_document, read_document
from lemmacheck.theory.documents.tree import Block, Display, Math, plain, walk
from lemmacheck.theory.errors import InputError

MAIN = b"\\documentclass{article}\n\\begin{document}\\input{parts/a}\\end{document}"
FILES = {
    "p/paper.tex": MAIN,
    "p/parts/a.tex": b"H\xf6lder\r\n\\[x<1\\]",
    "p/figure.tex": b"\\documentclass{standalone}\\begin{document}\\end{document}",
    "p/old.tex": b"% \\documentclass{article}",
    "__MACOSX/p/._paper.tex": MAIN,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pack(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in files.items():
                archive.writestr(member, data)
    elif name == "folder":
        for member, data in files.items():
            Path(name, member).parent.mkdir(parents=True, exist_ok=True)
            Path(name, member).write_bytes(data)
    else:
        with tarfile.open(name, "w" if name.endswith(".tar") else "w:gz") as archive:
            for member, data in files.items():
                entry = tarfile.TarInfo("./" + member)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
    return name


def found(path, kind=Display):
    return [node for node, _ in walk(read_document(path).children) if isinstance(node, kind)]


@pytest.mark.parametrize("name", ["folder", "a.zip", "a.tar.gz", "a.tar", "a.gz", "2401.01234v2"])
def test_the_main_file_is_found(name):
    assert is_document(pack(name, FILES))
    assert [(d.location, d.tex.text) for d in found(name)] == [(f"{name}/p/parts/a.tex:2", "x<1")]


def test_a_single_packed_file():
    Path("a.gz").write_bytes(gzip.compress(b"\\[x<1\\]", mtime=0))
    assert [display.location for display in found("a.gz")] == ["a.gz/main.tex:1"]


@pytest.mark.parametrize("name", ["folder", "a.zip"])
def test_candidates_are_listed_and_can_be_given(name):
    pack(name, FILES | {"p/reply.tex": MAIN})
    with pytest.raises(InputError, match="several files") as error:
        read_document(name)
    listed = str(error.value).split()[-2:]
    assert listed == [f"{name}/p/paper.tex", f"{name}/p/reply.tex"]
    assert len(found(listed[1])) == 1


def test_nothing_in_an_archive_reaches_outside_it(tmp_path):
    Path("secret.tex").write_text(r"\[s<1\]")
    main = rf"\begin{{document}}\input{{../secret}}\input{{{tmp_path}/secret}}\input{{link}}"
    pack("a.tar", {"main.tex": (main + r"\input{secret}").encode(), "../out.tex": b"x"})
    with tarfile.open("a.tar", "a") as archive:
        link = tarfile.TarInfo("link.tex")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.tex")
        archive.addfile(link)
    assert found("a.tar") == []
    assert len(read_document("a.tar").unread) == 4
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tar", "secret.tex"]


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_DOCUMENT_BYTES", "MAX_ARCHIVE_BYTES"])
def test_an_archive_past_a_limit_is_refused(name, limit, monkeypatch):
    monkeypatch.setattr(archives, limit, 3)
    with pytest.raises(InputError, match=f"{name}: .* limit of 3"):
        read_document(pack(name, FILES))


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
def test_a_download_that_was_cut_short(name):
    Path(name).write_bytes(Path(pack(name, FILES)).read_bytes()[:100])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_document(name)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.5", "Give its LaTeX source"),
        ("2401.01234", b"%PDF-1.5", "Give its LaTeX source"),
        ("a.gz", gzip.compress(b"%PDF-1.5", mtime=0), "Give its LaTeX source"),
        ("a.md", b" \n", "the file is empty"),
        ("a.zip", b"", "the file is empty"),
        ("a.tar.gz", b"\n<!DOCTYPE html><p>Slow down \\ $", "a web page"),
        ("a.tex", b"<html><p>Sign in", "a web page"),
        ("a.tar.gz", b'{"error": 404}', "neither an archive nor a LaTeX source"),
        ("a.zip", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.md", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.gz", gzip.compress(b"%!PS-Adobe-3.0\n(\\251) show", mtime=0), "PostScript"),
        ("a.gz", gzip.compress(b"%auto-ignore", mtime=0), "withdrawn"),
    ],
)
def test_what_cannot_be_read(name, data, cause):
    Path(name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_document(name)


@pytest.mark.parametrize("name", ["folder", "a.zip", "a.tar.gz"])
@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"a.pdf": b"%PDF", "README.md": b"$$x<1$$"}, "Give its LaTeX source"),
        ({"a.pdf": b"%PDF", "code/packages.txt": b"numpy"}, "Give its LaTeX source"),
        ({"a.pdf": b"%PDF", "table.tex": b"$1$ & $2$"}, "Give its LaTeX source"),
        ({"a.pdf": b"%PDF", "inner.zip": b"PK", "letter.txt": b"Hello"}, "the archive inner.zip"),
        ({"packages.txt": b"numpy"}, ""),
    ],
)
def test_other_files_are_not_taken_for_the_paper(name, files, advice):
    with pytest.raises(InputError, match=rf"no \.tex or \.md file.*{advice}"):
        read_document(pack(name, files))


def whole(body):
    return b"\\documentclass{article}\\begin{document}" + body + b"\\end{document}"


HEADER = b"\\documentclass{article}\\begin{document}"


@pytest.mark.parametrize("name", ["folder", "a.zip"])
@pytest.mark.parametrize(
    "files",
    [
        {"m.tex": b"\\input{top}\\[x<1\\]\\end{document}", "top.tex": HEADER},
        {"m.tex": b"\\input a \\input{z}", "a.tex": b"\\input{s/top}", "s/top.tex": HEADER},
        {"m.tex": whole(b""), "wrapper.tex": b"\\def\\long{}\\input{m}"},
        {"m.tex": whole(b"\\subimport{s/}{b c}"), "s/b c.tex": whole(b"")},
        {"m.tex": whole(b"\\input{\\root/s/b}"), "s/b.tex": whole(b"")},
        {"m.tex": whole(b""), ".history/m_1.tex": whole(b""), "s/.ipynb_checkpoints/m.tex": HEADER},
        {"m.md": b"$$x<1$$", "table.tex": b"$1$ & $2$", "packages.txt": b"numpy"},
        {"m.qmd": b"Let $x<1$.", "figure.tex": FILES["p/figure.tex"], "figure.pdf": b"%PDF"},
        {"m.tex": b"\\input{b}", "b.tex": b"\\[x<1\\]", "notes.md": b"To do"},
    ],
)
def test_which_file_is_the_main_one(name, files):
    assert read_document(pack(name, files)).path == f"{name}/{next(iter(files))}"


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": whole(b"\\input{s/b}"), "b.tex": whole(b""), "s/b.tex": b"Words."},
        {"a.tex": whole(b""), "b.tex": whole(b""), "wrapper.tex": b"\\input{a}"},
        {"a.md": b"$$x<1$$", "b.tex": b"\\[x<2\\]"},
    ],
)
def test_no_candidate_is_hidden(files):
    with pytest.raises(InputError, match="several files") as error:
        read_document(pack("a.zip", files))
    assert str(error.value).split()[-2:] == [f"a.zip/{name}" for name in list(files)[:2]]


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("stored", ["Ho\u0308lder.tex", "h\u00f6lder.TEX"])
def test_a_member_whose_name_is_stored_otherwise(name, stored):
    pack(name, {"m.tex": whole("\\input{H\u00f6lder}".encode()), stored: b"\\[x<1\\]"})
    assert [display.tex.text for display in found(name)] == ["x<1"]


def test_names_that_differ_only_in_case_stay_apart():
    parts = {"ab.tex": b"\\[x<1\\]", "AB.tex": b"\\[x<2\\]"}
    pack("a.zip", {"m.tex": whole(b"\\input{AB}\\input{ab}\\input{Ab}"), **parts})
    assert [display.tex.text for display in found("a.zip")] == ["x<2", "x<1"]
    assert len(read_document("a.zip").unread) == 1


def test_a_zip_that_does_not_say_that_its_names_are_utf_8():
    pack("a.zip", {"m.tex": whole("\\input{H\u00f6lder}".encode()), "H__lder.tex": b"\\[x<1\\]"})
    Path("a.zip").write_bytes(Path("a.zip").read_bytes().replace(b"H__l", "H\u00f6l".encode()))
    assert [display.location for display in found("a.zip")] == ["a.zip/H\u00f6lder.tex:1"]


@pytest.mark.parametrize(("member", "wanted"), [("b.tex", b"b"), ("parts", b"parts/b")])
def test_a_link_is_called_a_link(member, wanted):
    pack("a.tar", {"m.tex": whole(b"\\input{" + wanted + b"}")})
    with tarfile.open("a.tar", "a") as archive:
        link = tarfile.TarInfo(member)
        link.type, link.linkname = tarfile.SYMTYPE, "other"
        archive.addfile(link)
    (part,) = read_document("a.tar").unread
    assert "it is a link" in part.reason


MARKDOWN = r"""# A title

It costs $5 or $6, 50% of \input{secret} & `$c$`.

**Lemma 2 (Descent).** *Let $x > 0$.* Then

$$x^2 \ge 0, \quad (7)$$

where $x$ is real.

This remark on $y$ is outside.

104 B.1 Proof of Lemma 2

Proof. We have
<!-- lemmacheck var x: real -->
\[ a = b

\le c \]
(8)

as claimed. □

```python
$$ 1 < 0 $$
```
$z$
"""


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("blank", [" ", "\u00a0"])
def test_markdown(name, blank):
    Path(name).write_text(MARKDOWN.replace(" ", blank), encoding="utf-8")
    _, lemma, heading, proof = found(name, Block)
    assert (lemma.name, lemma.number, plain(lemma.title)) == ("lemma", "2", "Descent")
    assert plain(lemma.children).endswith("where $x$ is real.")
    assert (heading.number, heading.proves, proof.proves) == ("B.1", (lemma.key,), (lemma.key,))
    first, second = found(name)
    lines = [link.location for link in first.links + second.links]
    assert lines == [f"{name}:7", f"{name}:17", f"{name}:19"]
    assert [first.rows[0].number, second.rows[0].number] == ["7", "8"]
    assert second.annotations[0].text == "x: real"
    assert [node.tex.text for node in found(name, Math)] == ["x>0", "x", "y", "z"]
    assert "$z$" not in plain(proof.children)
    assert [part.location for part in read_document(name).unread] == [f"{name}:3"]  # its input
