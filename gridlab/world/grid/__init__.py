"""The grid `World`: a map and its rules, edits to it, and the MDP that it builds."""

from gridlab.world.grid.changes import ScheduledChange
from gridlab.world.grid.fields import MAX_SIDE
from gridlab.world.grid.model import Cell, World
from gridlab.world.grid.tiles import Tile

__all__ = ["MAX_SIDE", "Cell", "ScheduledChange", "Tile", "World"]
