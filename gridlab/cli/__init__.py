"""The commands that need no window."""

COMMANDS = ("list", "train", "solve", "compare", "sweep", "check")
