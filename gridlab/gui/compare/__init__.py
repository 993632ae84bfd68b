"""The Compare view: many runs of several agents in the document's world."""

from gridlab.gui.compare.view import CompareView

__all__ = ["CompareView"]
