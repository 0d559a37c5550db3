from .report import Report
from .result import Result

__all__ = [
    "Report",
    "Result",
]
