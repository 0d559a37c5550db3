from .audits.paper import Paper
from .checking import check, check_file
from .report import Report
from .result import Result

__all__ = [
    "Paper",
    "Report",
    "Result",
    "check",
    "check_file",
]
