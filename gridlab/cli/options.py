"""The arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from gridlab.analysis.sweeps import with_rules, world_parameters
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import read_world
from gridlab.methods.parameters import PARAMETERS, Parameter
from gridlab.world.grid import World

WorldArgument = Annotated[
    str, typer.Argument(metavar="WORLD", help="A world file, a plain map, or a built-in name.")
]
AlgorithmArgument = Annotated[
    str, typer.Argument(metavar="ALGORITHM", help="Such as sarsa, or sarsa:alpha=0.5,epsilon=0.2.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
PictureOption = Annotated[
    Path | None, typer.Option("--picture", metavar="FILE", help="Draw the map: .pdf, .png or .svg.")
]

CommandFunction = Callable[..., None]
WorldFlags = Mapping[str, str]  # those that were given, as typed

_SYMBOLS = typer.Option(
    "--symbols",
    metavar="X=TILE,…",
    help='What a plain map\'s symbols mean, as in "%=wall,P=start".',
)


def with_parameter_flags(command: CommandFunction) -> CommandFunction:
    """Gives a command that takes `**flags` one flag for each parameter that it does not name."""
    named = inspect.signature(command).parameters
    options = {key + "_": _option(it) for key, it in PARAMETERS.items() if key not in named}
    return with_options(command, "flags", options)


def with_world_flags(command: CommandFunction) -> CommandFunction:
    """Gives a command --slip and the like. It gets them as `world_flags`, for `open_world`."""
    options = {key: _option(it) for key, it in world_parameters(World).items()}
    options["symbols"] = _SYMBOLS

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        world_flags = given({key: arguments.pop(key) for key in options})
        command(**arguments, world_flags=world_flags)

    return with_options(gathering, "world_flags", options)


def given(flags: Mapping[str, object]) -> dict[str, object]:
    return {name.removesuffix("_"): value for name, value in flags.items() if value is not None}


def open_world(source: str, world_flags: WorldFlags | None = None) -> WorldFile:
    """Says on standard error which rules were assumed for a plain map."""
    rules = dict(world_flags or {})
    contents = read_world(source, symbols=rules.pop("symbols", ""))
    for assumption in contents.assumptions:
        typer.echo(assumption, err=True)
    return contents.with_world(with_rules(contents.world, rules))


def _option(parameter: Parameter) -> object:
    return typer.Option(parameter.flag, metavar="X", help=f"{parameter.help} [{parameter.allowed}]")


def with_options(
    command: CommandFunction, replaced: str, options: Mapping[str, object]
) -> CommandFunction:
    """Typer reads a command's flags from its signature, so `options` take the place of one name."""
    signature = inspect.signature(command)
    annotations = {name: Annotated[str | None, option] for name, option in options.items()}
    parameters = [it for it in signature.parameters.values() if it.name != replaced] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=it)
        for name, it in annotations.items()
    ]
    parameters.sort(key=lambda it: it.kind)
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = command.__annotations__ | annotations
    return command
