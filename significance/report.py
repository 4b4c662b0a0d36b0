"""Comparisons, plans and records. The package itself offers the same names."""

from ._api import compare
from ._results.comparison import Comparison, load_record
from ._results.plan import Gate, Plan, load_plan

__all__ = ["Comparison", "Gate", "Plan", "compare", "load_plan", "load_record"]
