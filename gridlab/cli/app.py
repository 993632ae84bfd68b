"""Gathers the commands."""

from importlib.metadata import version
from typing import Annotated

import typer

from gridlab.cli import WindowWanted
from gridlab.cli.check import check
from gridlab.cli.compare import compare
from gridlab.cli.listing import list_everything
from gridlab.cli.solve import solve
from gridlab.cli.train import train
from gridlab.cli.watch import watch
from gridlab.cli.worksheet import worksheet

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("list")(list_everything)
app.command()(train)
app.command()(solve)
app.command()(compare)
app.command("sweep", help="Compare agents at each value of a parameter, given by --over.")(compare)
app.command()(check)
app.command()(watch)
app.command()(worksheet)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"gridlab {version('gridlab')}")
        raise typer.Exit


def _hand_over(request: object, **_: object) -> None:
    if request is not None:
        raise WindowWanted(request)


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, result_callback=_hand_over)
def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A laboratory for tabular reinforcement learning.

    `gridlab` or `gridlab WORLD` opens the window. WORLD is a file or a built-in name.
    """


def run_command(arguments: list[str]) -> None:
    app(arguments, prog_name="gridlab")
