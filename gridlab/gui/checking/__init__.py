"""Check my work: somebody's own Q-table or step log, held against the open world."""

from gridlab.gui.checking.dialog import open_check

__all__ = ["open_check"]
