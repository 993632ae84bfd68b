import json
import sys

import pytest

from gridlab.__main__ import main


@pytest.fixture
def run_gridlab(monkeypatch, capsys, tmp_path):
    """Runs in an empty folder. Returns the exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gridlab", *map(str, arguments)])
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def command(run_gridlab):
    """The same, for a line of words."""
    return lambda line: run_gridlab(*line.split())


@pytest.fixture
def as_json(command):
    def run(line):
        status, out, _ = command(line + " --json")
        assert status == 0
        return json.loads(out, parse_constant=pytest.fail)

    return run
