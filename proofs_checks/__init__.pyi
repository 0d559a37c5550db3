from . import strategies
from .audits.comparisons import Comparison, assume, at_least, at_most, equal, less_than, undefined
from .audits.paper import Paper
from .deciding.checking import check, check_file
from .figures.figure import Figure
from .figures.runner import estimate_cost
from .figures.sheet import Sheet
from .model_checks.holding import check_model
from .results.report import Report
from .results.result import Result

__all__ = [
    "Comparison",
    "Figure",
    "Paper",
    "Report",
    "Result",
    "Sheet",
    "assume",
    "at_least",
    "at_most",
    "check",
    "check_file",
    "check_model",
    "equal",
    "estimate_cost",
    "less_than",
    "strategies",
    "undefined",
]
