"""The flags that shape a command's pictures."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import typer

from gridlab.cli.options import CommandFunction, with_options
from gridlab.errors import InputError
from gridlab.pictures.options import BLANK, LAYERS, OPTIONS, FigureKind, FigureOptions, format_of
from gridlab.pictures.plotting import plot
from gridlab.pictures.startup import start_without_display


class FigureFlags(NamedTuple):
    given: Mapping[str, str]

    def save(
        self, path: Path, thing: Any, kind: FigureKind = "map", measure: str | None = None
    ) -> None:
        options = {key: it for key, it in self.given.items() if kind in OPTIONS[key].kinds}
        plot(thing, kind, measure, **options).save(path)


def with_figure_flags(**pictures: FigureKind) -> Callable[[CommandFunction], CommandFunction]:
    """Gives a command --size and the like, which it gets as `figure`. `pictures` are its parameters
    that name a picture's file. All is checked before the command begins its work."""
    keys = [key for key, it in OPTIONS.items() if set(it.kinds) & set(pictures.values())]

    def decorate(command: CommandFunction) -> CommandFunction:
        @wraps(command)
        def gathering(**arguments: Any) -> None:
            given = {key: text for key in keys if (text := arguments.pop(key)) is not None}
            FigureOptions.of(**given)
            for key in given:
                drawing = [name for name, kind in pictures.items() if kind in OPTIONS[key].kinds]
                if not any(arguments[name] for name in drawing):
                    raise InputError(f"{_flag(key)} needs {' or '.join(map(_flag, drawing))}")
            for path in filter(None, map(arguments.get, pictures)):
                format_of(path)
                start_without_display()
            command(**arguments, figure=FigureFlags(given))

        return with_options(gathering, "figure", {key: _option(key) for key in keys})

    return decorate


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _option(key: str) -> object:
    option = OPTIONS[key]
    examples = ", ".join([*LAYERS, BLANK]) if key == "layers" else f"such as {option.example}"
    return typer.Option(_flag(key), metavar="X", help=f"Picture: {option.help} [{examples}]")
