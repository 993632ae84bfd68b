"""Asks how many questions and variants a worksheet is to have, and saves it with its key."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.files.saving import check_outputs, write_atomically
from gridlab.gui.widgets.asking import ask_save_path, complain
from gridlab.gui.widgets.controls import Form, dialog_buttons, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.waiting import wait_for
from gridlab.language import tr
from gridlab.methods.exact import Cancelled
from gridlab.methods.setup import Setup
from gridlab.pictures.options import FORMATS
from gridlab.pictures.worksheet import key_pdf, sheets_pdf
from gridlab.worksheet.making import (
    QUESTIONS,
    SEED,
    VARIANTS,
    check_method,
    kind_parameters,
    make_sheets,
)
from gridlab.worksheet.sheet import Sheet
from gridlab.world import MDP


def export_worksheet(parent: QWidget, title: str, world: MDP, setup: Setup) -> list[Path]:
    """Gives the sheet's file and the key's, if they were saved."""
    try:
        check_method(setup.method)
        dialog = WorksheetDialog(world, setup, parent)
        dialog.setWindowTitle(title)
        is_wanted = dialog.exec()
        dialog.deleteLater()
        setup, counts, pdf = dialog.setup, dialog.counts, tr(FORMATS["pdf"])
        name = f"{setup.algorithm}-worksheet.pdf"
        if not (is_wanted and (path := ask_save_path(parent, title, pdf, name))):
            return []
        key = ask_save_path(parent, tr("Save the key"), pdf, path.with_stem(f"{path.stem}-key"))
        check_outputs([path, key])
        sheets = _made(parent, world, setup, counts)
        write_atomically(path, sheets_pdf(sheets))
        if key:
            write_atomically(key, key_pdf(sheets))
        return [path, key] if key else [path]
    except InputError as error:
        complain(parent, str(error))
    except Cancelled:
        pass
    return []


def _made(parent: QWidget, world: MDP, setup: Setup, counts: dict[str, float]) -> list[Sheet]:
    def drafts() -> Iterator[Sheet]:
        return make_sheets(world, setup, **counts)

    job = Job("worksheet", lambda stop: list(takewhile(lambda _: not stop.is_set(), drafts())))
    try:
        return wait_for(job, parent, tr("Setting the questions…"))
    finally:
        job.stop()


class WorksheetDialog(QDialog):
    def __init__(self, world: MDP, setup: Setup, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._setup, self.fields = setup, dict[str, NumberBox]()
        text = tr(
            "An exercise on the updates of {method} in this world: its picture, a table, some "
            "steps, and room to answer. The worked key is a second file.",
            method=tr(setup.method.title),
        )
        about, fields = plain_label(text), QWidget(self)
        about.setWordWrap(True)
        form, declared = Form(fields), setup.method.parameters
        offered = [(it, it.default) for it in (QUESTIONS, VARIANTS, SEED)]
        offered += [
            (declared[key], value)
            for key, value in kind_parameters(world, setup).items()
            if key in ("alpha", "gamma", "epsilon", "n")
        ]
        for parameter, value in offered:
            if parameter.limits and isinstance(value, int | float):  # α may be 1/n
                low, high = parameter.limits
                box = NumberBox(
                    low or 1e-6 * parameter.open_below, high, parameter.step, whole=parameter.whole
                )
                box.set_value(value)
                form.add(
                    f"{parameter.symbol} {tr(parameter.title)}".strip(), box, tr(parameter.help)
                )
                self.fields[parameter.key] = box
        layout = QVBoxLayout(self)
        layout.setSpacing(self.fontMetrics().height() // 2)
        for widget in (about, fields, dialog_buttons(self, tr("Save…"))):
            layout.addWidget(widget)
        self.setMinimumWidth(22 * self.fontMetrics().height())

    @property
    def counts(self) -> dict[str, float]:
        return {it.key: self.fields[it.key].number for it in (QUESTIONS, VARIANTS, SEED)}

    @property
    def setup(self) -> Setup:
        chosen = {key: box.number for key, box in self.fields.items() if key not in self.counts}
        return self._setup.replace(**chosen)
