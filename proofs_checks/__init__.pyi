from .checking import check, check_file
from .report import Report
from .result import Result

__all__ = [
    "Report",
    "Result",
    "check",
    "check_file",
]
