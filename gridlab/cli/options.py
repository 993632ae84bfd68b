"""The arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from gridlab.files.contents import WorldFile
from gridlab.files.worlds import read_world
from gridlab.methods.parameters import PARAMETERS

WorldArgument = Annotated[
    str, typer.Argument(metavar="WORLD", help="A world file, a plain map, or a built-in name.")
]
AlgorithmArgument = Annotated[
    str, typer.Argument(metavar="ALGORITHM", help="Such as sarsa, or sarsa:alpha=0.5,epsilon=0.2.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
PictureOption = Annotated[
    Path | None, typer.Option("--picture", metavar="FILE", help="Draw the map as .png or .svg.")
]

CommandFunction = Callable[..., None]


def with_parameter_flags(command: CommandFunction) -> CommandFunction:
    """Gives a command that takes `**flags` one flag for each parameter that it does not name."""
    signature = inspect.signature(command)
    named = [it for it in signature.parameters.values() if it.kind != it.VAR_KEYWORD]
    flags = [
        inspect.Parameter(
            key + "_",
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                str | None,
                typer.Option(
                    parameter.flag, metavar="X", help=f"{parameter.help} [{parameter.allowed}]"
                ),
            ],
        )
        for key, parameter in PARAMETERS.items()
        if key not in signature.parameters
    ]
    command.__signature__ = signature.replace(parameters=named + flags)  # type: ignore[attr-defined]
    command.__annotations__ |= {flag.name: flag.annotation for flag in flags}
    return command


def given(flags: Mapping[str, object]) -> dict[str, object]:
    return {name.removesuffix("_"): value for name, value in flags.items() if value is not None}


def open_world(source: str) -> WorldFile:
    """Says on standard error which rules were assumed for a plain map."""
    contents = read_world(source)
    for assumption in contents.assumptions:
        typer.echo(assumption, err=True)
    return contents
