from .models.training import train
from .numerics.lsa.minimum import optimum
from .numerics.markov.posteriors import posterior
from .proofs_checks.audits.paper import Paper
from .proofs_checks.audits.running import audit
from .proofs_checks.deciding.checking import check, check_file
from .proofs_checks.deciding.verifying import verify
from .proofs_checks.figures.runner import reproduce
from .proofs_checks.model_checks.holding import check_model
from .proofs_checks.results.report import Report
from .proofs_checks.results.report_reader import read_report
from .proofs_checks.results.result import Result
from .reports.html.page import to_html
from .reports.markdown import to_markdown
from .theory.errors import InputError
from .theory.lsa.derivation import derive_lsa
from .theory.markov.closed_form import derive_marginal

__all__ = [
    "InputError",
    "Paper",
    "Report",
    "Result",
    "audit",
    "check",
    "check_file",
    "check_model",
    "derive_lsa",
    "derive_marginal",
    "optimum",
    "posterior",
    "read_report",
    "reproduce",
    "to_html",
    "to_markdown",
    "train",
    "verify",
]
