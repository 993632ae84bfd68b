"""Turns a notebook's cells into Python."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from .onlookers import nothing

_TIMED = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b|^([ \t]*)%time ", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[a-zA-Z]|![^=]|pip3? install ).*$", re.MULTILINE)
# These would install packages, start other programs or open windows.
_LEFT_OUT = ("pip", "conda", "mamba", "uv", "matplotlib", "gui", "pinfo", "pinfo2", "load_ext")
_CELLS_LEFT_OUT = ("bash", "sh", "script", "cmd")


def code_cells(path: Path, module: ModuleType, folder: str) -> Iterator[tuple[int, str]]:
    """Each with its number. `folder` is a temporary one, for IPython's settings."""
    cells = json.loads(path.read_text(encoding="utf-8-sig"))["cells"]
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    try:
        transform = _ipython(module, folder)
    except ImportError:
        vars(module)["display"] = lambda *shown, **options: print(*shown)
        transform = _without_magics
    for number, source in enumerate(sources, 1):
        # What is only being timed runs as it stands, so that it is recorded.
        source = _TIMED.sub(lambda it: it[2] if it[1] is None else it[1] + "#", source)
        blank = re.match(r"(?:[ \t]*\n)*", source)[0]  # type: ignore[index]
        yield number, blank + transform(source[len(blank) :])


def _ipython(module: ModuleType, folder: str) -> Callable[[str], str]:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    os.environ["IPYTHONDIR"] = folder
    settings = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=settings, user_module=module)
    shell.system = shell.enable_gui = nothing
    for name in (*_LEFT_OUT, "autoreload"):
        shell.register_magic_function(nothing, "line", name)
    for name in _CELLS_LEFT_OUT:
        shell.register_magic_function(nothing, "cell", name)
    return lambda source: shell.transform_cell(re.sub(r"(?m)^pip3? install ", "!", source))


def _without_magics(source: str) -> str:
    try:
        compile(source, "", "exec", dont_inherit=True)
    except SyntaxError:
        return "" if source.startswith("%%") else _MAGIC.sub(r"\1pass", source)
    return source
