"""Puts a step's notes into words. The numbers are the kernel's own, never computed again."""

from gridlab.engine.wording.explanation import Explanation, Row, explain

__all__ = ["Explanation", "Row", "explain"]
