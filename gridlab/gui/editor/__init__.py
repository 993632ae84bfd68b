"""Everything that edits a world: the tools on the canvas, the World panel and their dialogs."""

from gridlab.gui.editor.editor import Editor
from gridlab.gui.editor.new_world import ask_new_world
from gridlab.gui.editor.panel import WorldPanel

__all__ = ["Editor", "WorldPanel", "ask_new_world"]
