"""The `gridlab` command: the window, or one of the commands that need none."""

import sys
from importlib import import_module
from types import ModuleType

from gridlab.cli import COMMANDS
from gridlab.errors import InputError


def main() -> int:
    arguments = sys.argv[1:]
    try:
        if len(arguments) <= 1 and not any(it in COMMANDS or it[:1] == "-" for it in arguments):
            from gridlab.gui.launch import launch

            return launch(*arguments)
        from gridlab.cli.app import run_command

        run_command(arguments, _load_pictures)
    except InputError as error:
        print(f"gridlab: {error}", file=sys.stderr)
        return 2
    return 0


def _load_pictures(module: str = "pictures") -> ModuleType:
    """Qt is loaded only for a command that asks for a picture."""
    from gridlab.gui.launch import start_without_display

    start_without_display()
    return import_module(f"gridlab.gui.{module}")


if __name__ == "__main__":
    sys.exit(main())
