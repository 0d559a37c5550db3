import pytest

from lemmacheck import check_file
from lemmacheck.proofs_checks.deciding import checking, links

PREAMBLE = "".join(
    rf"\newtheorem{{{name}}}{{{name.title()}}}"
    for name in ("lemma", "theorem", "corollary", "assumption", "definition", "example")
)


@pytest.fixture
def checked(tmp_path, monkeypatch):
    """Check a small document in this process. `LEMMA{}` and `PROOF{}` are short forms.

    A search gets a tenth of the time limit, which is long so that a stall decides no test.
    """

    def here(work, **_):
        yield from ((index, job.function(*job.args)) for index, job in enumerate(list(work)))

    monkeypatch.setattr(links, "run_jobs", here)
    monkeypatch.setattr(links, "warm_up", lambda jobs: None)
    monkeypatch.setattr(checking, "run_jobs", here)
    monkeypatch.chdir(tmp_path)

    def check(text, **options):
        short = r"\newcommand{\LEMMA}[1]{\begin{lemma}#1\end{lemma}}"
        short += r"\newcommand{\PROOF}[1]{\begin{proof}#1\end{proof}}"
        body = text.replace("LEMMA{", r"\LEMMA{").replace("PROOF{", r"\PROOF{")
        head = r"\documentclass{article}" + PREAMBLE + short + r"\begin{document}"
        (tmp_path / "main.tex").write_text(head + body + r"\end{document}")
        return check_file("main.tex", **({"cache": False, "timeout": 30} | options))

    return check
