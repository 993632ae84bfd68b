"""The immutable World, edits to it, and the one place that turns it into transitions."""

from gridlab.world.changes import ScheduledChange
from gridlab.world.fields import MAX_SIDE
from gridlab.world.model import Cell, World, check_world
from gridlab.world.moves import Action
from gridlab.world.tiles import Tile

__all__ = ["MAX_SIDE", "Action", "Cell", "ScheduledChange", "Tile", "World", "check_world"]
