"""A desktop laboratory for tabular reinforcement learning."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridlab.analysis.comparison import compare
    from gridlab.checking.work import check
    from gridlab.errors import InputError
    from gridlab.files.saved_runs import SavableRun as Run
    from gridlab.files.saved_runs import load_run
    from gridlab.files.worlds import load
    from gridlab.methods.exact import solve
    from gridlab.pictures.plotting import plot
    from gridlab.watching.notebook import watch
    from gridlab.world.grid import World
    from gridlab.world.listed import ListedMDP as MDP

__all__ = [
    "MDP",
    "InputError",
    "Run",
    "World",
    "check",
    "compare",
    "load",
    "load_run",
    "plot",
    "solve",
    "watch",
]

_HOMES = {
    "InputError": "errors",
    "MDP": "world.listed",
    "Run": "files.saved_runs",
    "World": "world.grid",
    "check": "checking.work",
    "compare": "analysis.comparison",
    "load": "files.worlds",
    "load_run": "files.saved_runs",
    "plot": "pictures.plotting",
    "solve": "methods.exact",
    "watch": "watching.notebook",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    """Imports on first use, so that each front end loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gridlab' has no attribute {name!r}")
    home = import_module(f"gridlab.{_HOMES[name]}")
    return getattr(home, {"MDP": "ListedMDP", "Run": "SavableRun"}.get(name, name))
