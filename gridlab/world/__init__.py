"""Finite MDPs. `MDP` is all that the methods see. A `grid` builds one, and so does a list."""

from gridlab.world.mdp import MDP, Action, Name, check_world

__all__ = ["MDP", "Action", "Name", "check_world"]
