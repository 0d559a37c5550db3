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
    ],
)
def test_what_cannot_be_read(name, data, cause):
    Path(name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_document(name)


def test_a_folder_with_only_a_pdf():
    with pytest.raises(InputError, match=r"no \.tex or \.md file"):
        read_document(pack("folder", {"a.pdf": b"%PDF", "README.md": b"Hello"}))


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
    assert read_document(name).unread == ()
