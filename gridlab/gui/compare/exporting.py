"""Asks where a comparison's plot, maps or numbers should go, and writes them there."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.summary import numbers
from gridlab.errors import InputError
from gridlab.files.tables import write_columns
from gridlab.gui.widgets import asking
from gridlab.language import tr


def export(parent: QWidget, what: str, comparison: Comparison, measure: Measure) -> Path | None:
    """`what` is "plot", "maps" or "numbers". Returns the file, if one was written."""
    from gridlab.pictures import saving as pictures

    title, filters, ending = {
        "plot": (tr("Export the plot"), tr(pictures.FILTERS), f"{measure}.png"),
        "maps": (tr("Export the maps"), tr(pictures.FILTERS), "maps.png"),
        "numbers": (tr("Export the numbers"), tr("CSV table (*.csv)"), "numbers.csv"),
    }[what]
    name = comparison.study.world.name[:60] or "comparison"
    if (path := asking.ask_save_path(parent, title, filters, f"{name} {ending}")) is None:
        return None
    try:
        if what == "numbers":
            write_columns(path, numbers(comparison))
        elif what == "plot":
            pictures.save_comparison_plot(path, comparison, measure)
        else:
            pictures.save_comparison_maps(path, comparison, measure)
    except InputError as error:
        asking.complain(parent, str(error))
        return None
    return path
