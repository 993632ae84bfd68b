"""A figure's options beside its preview, and then the question of where to save it."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.gui.export.form import OptionsForm
from gridlab.gui.export.remembered import last_format, remember
from gridlab.gui.widgets.asking import ask_save_path, complain
from gridlab.gui.widgets.controls import Notice, Segmented, dialog_buttons, plain_label
from gridlab.language import tr
from gridlab.pictures.colors import colors
from gridlab.pictures.drawings import PIXELS_PER_INCH, Drawing
from gridlab.pictures.figure import Figure
from gridlab.pictures.options import CM_PER_INCH, FORMATS, FigureOptions, format_of
from gridlab.pictures.plots.ranges import Ranges

TYPING_PAUSE_MS = 150


def export_figure(
    parent: QWidget, title: str, drawing: Drawing, name: str, view: Ranges | None = None
) -> Path | None:
    """`name` is suggested for the file, and `view` is a plot's zoom. Gives the file, if saved."""
    dialog = FigureDialog(drawing, view, parent)
    dialog.setWindowTitle(title)
    try:
        while dialog.exec() and dialog.figure:  # again, so that nothing typed is lost
            suffix = dialog.format.current
            filters = ";;".join(tr(FORMATS[it]) for it in dict.fromkeys((suffix, *FORMATS)))
            if path := ask_save_path(parent, title, filters, f"{name}.{suffix}"):
                try:
                    dialog.figure.save(path)
                    remember(drawing.kind, dialog.form.texts, format_of(path))
                    return path
                except InputError as error:
                    complain(parent, str(error))
        return None
    finally:
        dialog.deleteLater()


class FigureDialog(QDialog):
    def __init__(
        self, drawing: Drawing, view: Ranges | None = None, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.setObjectName("figure")
        self._drawing = drawing
        self.figure: Figure | None = None  # None while an option is refused
        self.form, self.preview = OptionsForm(drawing, view, self), Preview(self)
        self.format = Segmented({suffix: suffix.upper() for suffix in FORMATS}, self)
        self.format.set_current(last_format())
        self.refusal, self.size_note = Notice("warning", self), plain_label(role="muted")
        self.buttons = dialog_buttons(self, tr("Save…"))
        self._timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._timer.timeout.connect(self._follow_form)
        self.form.changed.connect(self._timer.start)

        right, above, below = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        right.addWidget(self.preview, 1)
        right.addWidget(self.refusal)
        above.setSpacing(self.fontMetrics().height())
        above.addWidget(self.form, 2)
        above.addLayout(right, 5)
        below.addWidget(self.format)
        below.addWidget(self.size_note, 1, Qt.AlignmentFlag.AlignCenter)
        below.addWidget(self.buttons)
        layout = QVBoxLayout(self)
        layout.addLayout(above, 1)
        layout.addLayout(below)
        room = (parent.window().size() if parent else self.screen().availableSize()) * 0.9
        self.resize((QSize(70, 34) * self.fontMetrics().height()).boundedTo(room))
        self._follow_form()

    def accept(self) -> None:
        self._follow_form()
        if self.figure is not None:
            super().accept()

    def _follow_form(self) -> None:
        self._timer.stop()
        try:
            self.figure = Figure(self._drawing, FigureOptions.of(**self.form.given()))
        except InputError as error:
            self.figure = None
            self.refusal.say(str(error))
            return
        self.refusal.say("")
        self.preview.show_figure(self.figure)
        width, height = self.figure.size
        inches, cm = (f"{width * it:.1f} × {height * it:.1f}" for it in (1, CM_PER_INCH))
        self.size_note.setText(tr("{inches} inches, {cm} cm", inches=inches, cm=cm))


class Preview(QWidget):
    """The figure as it will be saved, as large as there is room for."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._figure: Figure | None = None
        self._image: tuple[object, QImage] = None, QImage()
        self.setAccessibleName(tr("Preview"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(14, 9) * self.fontMetrics().height())

    def show_figure(self, figure: Figure) -> None:
        self._figure = figure
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._figure is None:
            return
        width, height = self._figure.size
        inch = min((self.width() - 2) / width, (self.height() - 2) / height)
        if self._image[0] != (self._figure, inch):
            # Drawn large and shrunk, so that small cells keep the detail that the file has.
            pixels = inch * self.devicePixelRatioF()
            image = self._figure.image(max(round(2 * pixels / PIXELS_PER_INCH), 1))
            smooth = Qt.TransformationMode.SmoothTransformation
            self._image = (self._figure, inch), image.scaledToWidth(round(width * pixels), smooth)
        sheet = QRectF(0, 0, round(width * inch), round(height * inch))
        sheet.moveTopLeft(QPointF((QRectF(self.rect()).center() - sheet.center()).toPoint()))
        with QPainter(self) as painter:
            painter.drawImage(sheet, self._image[1])
            painter.setPen(colors().border)
            painter.drawRect(sheet.adjusted(-1, -1, 0, 0))
