"""Runs gridlab from this checkout, in a virtual environment that it sets up in .venv.

python run.py [ARGUMENTS]        the window, or any gridlab command
python run.py test [ARGUMENTS]   the quick tests, with no display; `-m slow` runs the others
python run.py lint               ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"

# Qt can fail to load, and gridlab's own start-up then says what to install.
CHECK_QT = """
import sys
from gridlab.errors import InputError
from gridlab.pictures.startup import start_without_display
try:
    start_without_display()
except InputError as error:
    sys.exit(str(error))
"""


def call(*command: object, folder: Path = ROOT, advice: str = "") -> None:
    status = subprocess.call([str(part) for part in command], cwd=folder)
    if status:
        sys.exit(advice or status)


def set_up(extra: str) -> None:
    """Installs again only when pyproject.toml has changed, or the checkout has moved."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{extra}"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    advice = "Could not make .venv. On Debian and Ubuntu: sudo apt install python3-venv"
    call(sys.executable, "-m", "venv", VENV, advice=advice)
    install = ("install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]")
    call(
        PYTHON, "-m", "pip", *install, advice="Could not install gridlab: see pip's message above."
    )
    stamp.write_text(wanted)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first that an old Python meets
        sys.exit(f"gridlab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up("test")
        call(PYTHON, "-c", CHECK_QT)
        quick_and_parallel = ("-m", "not slow", "--numprocesses", "auto", "--dist", "worksteal")
        call(PYTHON, "-m", "pytest", *quick_and_parallel, *arguments[1:])
    elif arguments == ["lint"]:
        set_up("dev")
        call(PYTHON, "-m", "ruff", "check")
        call(PYTHON, "-m", "ruff", "format", "--check")
        call(PYTHON, "-m", "mypy")
        call(PROGRAMS / "lint-imports")
    else:
        set_up("gym")
        call(PYTHON, "-P", "-m", "gridlab", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
