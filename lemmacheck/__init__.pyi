from .numerics.markov.posteriors import posterior
from .proofs_checks.report import Report
from .proofs_checks.report_reader import read_report
from .proofs_checks.result import Result
from .theory.errors import InputError

__all__ = [
    "InputError",
    "Report",
    "Result",
    "posterior",
    "read_report",
]
