"""The `gridlab` command: the window, or one of the commands that need none."""

import io
import sys

from gridlab.cli import COMMANDS, WindowWanted
from gridlab.errors import InputError


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows's code pages lack − and the arrows
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    try:
        if len(arguments) <= 1 and not any(it in COMMANDS or it[:1] == "-" for it in arguments):
            from gridlab.gui.shell.launch import launch

            return launch(*arguments)
        from gridlab.cli.app import run_command

        try:
            run_command(arguments)
        except WindowWanted as wanted:
            from gridlab.gui.shell.launch import launch

            return launch(watched=wanted.args[0])
    except InputError as error:
        print(f"gridlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def open_window() -> int:
    """`gridlab-window`, which on Windows has no console. So a refusal goes in a message box."""
    from gridlab.gui.shell.launch import launch, show_refusal

    try:
        return launch(*sys.argv[1:2])
    except InputError as error:
        show_refusal(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main())
