"""Saved runs, made ready before the window takes them."""

from pathlib import Path

from gridlab.files.saved_runs import SavedRuns, read_runs


def read_runs_to_show(path: str | Path) -> SavedRuns:
    """The latest step's numbers take a replay. Left to the worker, it would keep the run before
    on show beside the new settings."""
    saved = read_runs(path)
    for run in saved.runs:
        run.notes()
    return saved
