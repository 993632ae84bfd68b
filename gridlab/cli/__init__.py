"""The commands that need no window."""

COMMANDS = ("list", "train", "solve", "compare", "sweep", "check", "watch")


class WindowWanted(Exception):
    """Takes a command's request out to `__main__`, which alone may open the window."""
