"""Puts a step's notes into words. The numbers are the kernel's own, never computed again."""

from gridlab.engine.wording.explanation import CalculationLine, Explanation, explain

__all__ = ["CalculationLine", "Explanation", "explain"]
