"""Saves a comparison's plot, maps or numbers."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.summary import numbers
from gridlab.errors import InputError
from gridlab.files.tables import write_columns
from gridlab.gui.export.dialog import export_figure
from gridlab.gui.widgets.asking import ask_save_path, complain
from gridlab.language import tr
from gridlab.pictures.plots.ranges import Ranges
from gridlab.pictures.subjects import comparison_maps, comparison_plot


def export(
    parent: QWidget, what: str, comparison: Comparison, measure: Measure, view: Ranges | None = None
) -> Path | None:
    """`what` is "plot", "maps" or "numbers". `view` is the zoom. Gives the file, if saved."""
    name = comparison.study.world.name[:60] or "comparison"
    if what == "plot":
        plot = comparison_plot(comparison, measure)
        return export_figure(parent, tr("Export the plot"), plot, f"{name} {measure}", view)
    if what == "maps":
        maps = comparison_maps(comparison, measure)
        return export_figure(parent, tr("Export the maps"), maps, f"{name} maps")
    filters = tr("CSV table (*.csv)")
    if path := ask_save_path(parent, tr("Export the numbers"), filters, f"{name} numbers.csv"):
        try:
            write_columns(path, numbers(comparison))
        except InputError as error:
            complain(parent, str(error))
            return None
    return path
