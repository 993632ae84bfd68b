"""Tells the modules that other submitted files import, which are no work of their own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from gridlab.checking.scratch import source_of
from gridlab.errors import InputError

_IMPORT = re.compile(
    r"(?m)(?:^|;)[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|(?:[\w.,* \t]|\\\n)*)"
)


def helpers(scripts: list[Path], folder: Path) -> set[Path]:
    """Of files that only import each other, none is left out."""
    modules: dict[str, list[Path]] = {}
    for path in scripts:
        modules.setdefault(path.name, []).append(path)

    def imported_by(script: Path) -> set[Path]:
        """A script may change sys.path, so all of its author's folders count."""
        student = script.relative_to(folder).parts[0]
        return {
            module
            for package, name in _imports(script)
            for module in modules.get(f"{name}.py", ())
            if package in ("", module.parent.name)
            if module.relative_to(folder).parts[0] in (student, module.name, package)
        } - {script}

    imports = {script: imported_by(script) for script in scripts}
    found, newest = set[Path](), set(scripts).difference(*imports.values())
    while newest := set().union(*(imports[it] for it in newest)) - found:
        found |= newest
    return found | {it for it in scripts if it.name == "__init__.py"}


def _imports(script: Path) -> Iterator[tuple[str, str]]:
    """Each name that may be a module's, after that of its package, if it has one."""
    with suppress(InputError):
        for source, names in _IMPORT.findall(source_of(script)):
            for name in re.findall(r"[\w.]+|\*", re.sub(r"\bas +\w+", "", names)):
                yield from pairwise(["", *filter(None, f"{source}.{name}".split("."))])
