"""Worlds, examples, lessons and translations that ship with gridlab."""
