"""Saves what the Learn view shows: the run, its numbers, pictures and animations."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.errors import InputError
from gridlab.files.saved_runs import write_runs
from gridlab.files.step_logs import write_step_log
from gridlab.files.tables import table_text, write_returns, write_table
from gridlab.gui.export.dialog import export_figure
from gridlab.gui.export.worksheet import export_worksheet
from gridlab.gui.learn.drawings import map_drawing, plot_drawing
from gridlab.gui.learn.view import LearnView
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ask_save_path, complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.waiting import progress_dialog, wait_for
from gridlab.language import later, tr
from gridlab.methods.exact import Cancelled
from gridlab.pictures.animation import episode_frames, save_gif, training_frames
from gridlab.pictures.drawings import Drawing, with_sweeps
from gridlab.pictures.plots.ranges import Ranges
from gridlab.pictures.sweeps import earlier_sweeps, has_earlier_sweeps

Result = TypeVar("Result")

# fmt: off
COMMANDS = (
    Command("save_run", later("Save r&un…"),
            later("Save the trained run with its whole past, to go on with later")),
    Command("export_map", later("&Map as a picture…"), later("Save the map as PDF, PNG or SVG")),
    Command("export_plot", later("&Plot as a picture…"), later("Save the plot as PDF, PNG or SVG")),
    Command("export_table", later("&Table of values…"), later("Save the table as CSV or .npy")),
    Command("export_returns", later("&Returns…"),
            later("Save each episode's return and length as CSV")),
    Command("export_log", later("Step &log…"), later("Save every step so far as CSV")),
    Command("export_episode", later("This &episode as a GIF…"),
            later("Save this episode's steps as an animation")),
    Command("export_training", later("The training as a &GIF…"),
            later("Save the learning so far as an animation")),
    Command("export_worksheet", later("&Worksheet…"),
            later("Save an exercise on this method's updates, and its worked key, as PDF")),
    Command("copy_table", later("Copy the tab&le"),
            later("Copy the table, ready to paste into a spreadsheet"), "Ctrl+Alt+C"),
)
# fmt: on
CSV, GIF = later("CSV table (*.csv)"), later("GIF animation (*.gif)")


class Exports(QObject):
    said = Signal(str)
    begun = Signal()

    def __init__(self, session: Session, view: LearnView, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._view, self._window = session, view, window
        self.actions = make_actions(COMMANDS, self)
        # Each command's file filters, the end of its suggested name, and what writes the file.
        self._exports: dict[str, tuple[str, str, Callable[[Path, Moment], None]]] = {
            "save_run": (later("Saved run (*.gridrun)"), ".gridrun", self._run),
            "export_table": (
                later("CSV table (*.csv);;NumPy array (*.npy)"),
                "-table.csv",
                self._table,
            ),
            "export_returns": (CSV, "-returns.csv", self._returns),
            "export_log": (CSV, "-steps.csv", self._log),
            "export_episode": (GIF, "-episode.gif", self._episode),
            "export_training": (GIF, "-training.gif", self._training),
        }
        for key in self._exports:
            self.actions[key].triggered.connect(lambda _=False, key=key: self._export(key))
        self.actions["export_map"].triggered.connect(self._export_map)
        self.actions["export_plot"].triggered.connect(self._export_plot)
        self.actions["export_worksheet"].triggered.connect(self._export_worksheet)
        self.actions["copy_table"].triggered.connect(self._copy_table)

    @property
    def _title(self) -> str:
        """The document's name for the world, since a run is not told of a new one."""
        return tr(self._session.document.world.name)

    def _begin(self) -> str:
        """Pauses the run, and gives the beginning of a name for the file."""
        if self._session.doing:
            self._session.pause()
        self.begun.emit()
        moment = self._session.moment
        return (moment.snapshot if moment else self._session.document).setup.algorithm

    def _export_map(self) -> None:
        name = self._begin()
        if moments := self._session.moments:
            card, first = self._view.map, moments[0]
            drawing = map_drawing(moments, card.options, self._title)
            drawing = replace(drawing, focus=card.canvas.picture.focus)
            with suppress(Cancelled):
                if (
                    len(moments) == 1
                    and first.truth == "learned"
                    and has_earlier_sweeps(first.snapshot)
                ):
                    drawing = with_sweeps(drawing, self._with_run(earlier_sweeps))
                self._export_figure("export_map", drawing, f"{name}-map")

    def _export_plot(self) -> None:
        name, plots = self._begin(), self._view.plots
        if (moments := self._session.moments) and plots.plot.chart:
            drawing = plot_drawing(moments, plots.plot.chart, plots.y_title, self._title)
            self._export_figure("export_plot", drawing, f"{name}-plot", plots.plot.view)

    def _export_worksheet(self) -> None:
        self._begin()
        document, moment = self._session.document, self._session.moment
        setup = (moment.snapshot if moment else document).setup.following(None)
        title = self.actions["export_worksheet"].iconText()
        if paths := export_worksheet(self._window, title, document.world, setup):
            self.said.emit(tr("Saved {name}", name=", ".join(path.name for path in paths)))

    def _export_figure(
        self, key: str, drawing: Drawing, name: str, view: Ranges | None = None
    ) -> None:
        if path := export_figure(self._window, self.actions[key].iconText(), drawing, name, view):
            self.said.emit(tr("Saved {name}", name=path.name))

    def _export(self, key: str) -> None:
        filters, ending, write = self._exports[key]
        name = self._begin() + ending
        path = ask_save_path(self._window, self.actions[key].iconText(), tr(filters), name)
        if path is None or (moment := self._session.moment) is None:
            return
        try:
            with suppress(Cancelled):
                write(path, moment)
                self.said.emit(tr("Saved {name}", name=path.name))
        except InputError as error:
            complain(self._window, str(error))

    def _run(self, path: Path, moment: Moment) -> None:
        document = self._session.document
        contents = document.contents.with_setup(document.setup)
        self._wait(self._session.do_with_runs(lambda runs: write_runs(path, runs, contents)))
        preferences.add_recent_file(path)

    def _table(self, path: Path, moment: Moment) -> None:
        write_table(path, moment.snapshot.world, _shown_table(moment))

    def _returns(self, path: Path, moment: Moment) -> None:
        self._with_run(lambda run: write_returns(path, run.returns, run.steps))

    def _log(self, path: Path, moment: Moment) -> None:
        self._with_run(lambda run: write_step_log(path, run.world, run.log()))

    def _episode(self, path: Path, moment: Moment) -> None:
        self._animate(path, self._with_run(episode_frames))

    def _training(self, path: Path, moment: Moment) -> None:
        self._animate(path, self._with_run(training_frames))

    def _copy_table(self) -> None:
        if moment := self._session.moment:
            text = table_text(moment.snapshot.world, _shown_table(moment), "\t")
            QGuiApplication.clipboard().setText(text)
            self.said.emit(tr("Copied the table"))

    def _animate(self, path: Path, frames: list[Snapshot]) -> None:
        dialog = progress_dialog(self._window, tr("Saving…"), len(frames))

        def show(done: int) -> None:
            dialog.setValue(done)
            if dialog.wasCanceled():
                raise Cancelled

        try:
            save_gif(path, frames, show)
        finally:
            dialog.deleteLater()

    def _with_run(self, job: Callable[[Run], Result]) -> Result:
        return self._wait(self._session.do_with_run(job))

    def _wait(self, work: Future[Result]) -> Result:
        try:
            return wait_for(work, self._window, tr("Saving…"))
        except Cancelled:
            self._session.pause()
            raise


def _shown_table(moment: Moment) -> np.ndarray:
    shown = moment.compared(moment.snapshot.shown_table, "table")
    return moment.snapshot.table if shown is None else shown
