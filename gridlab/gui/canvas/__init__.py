"""The picture of the world: a pure painter, and the widget over it."""

from gridlab.gui.canvas.scene import Entry, Move, Scene
from gridlab.gui.canvas.widget import Canvas

__all__ = ["Canvas", "Entry", "Move", "Scene"]
