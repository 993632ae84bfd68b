"""A field for each option that suits a drawing."""

import math
import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from gridlab.gui.export.remembered import last_texts
from gridlab.gui.widgets.controls import Form
from gridlab.language import tr
from gridlab.pictures.drawings import Drawing, MapDrawing
from gridlab.pictures.options import COLORED_LAYERS, LAYERS, LONGEST_TEXT, OPTIONS, Option
from gridlab.pictures.plots.ranges import Ranges


class OptionsForm(QWidget):
    """An empty field leaves the choice to gridlab. An empty title or caption means none."""

    changed = Signal()

    def __init__(self, drawing: Drawing, view: Ranges | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.fields: dict[str, list[QLineEdit]] = {}
        self.layers: dict[str, QCheckBox] = {}
        self._drawing, self._words = drawing, {"title": drawing.title, "caption": drawing.caption}
        if isinstance(drawing, MapDrawing):
            self._words["caption"] = drawing.caption_for(drawing.usual_layers)
        texts = last_texts(drawing.kind) | {key: [text] for key, text in self._words.items()}
        if isinstance(drawing, MapDrawing) and drawing.has_focus:
            texts["focus"] = [
                "" if drawing.focus is None else drawing.world.state_label(drawing.focus)
            ]
        if view is not None:
            texts |= {f"{axis}_range": _rounded(ends) for axis, ends in view._asdict().items()}
        form = Form(self)
        for key, option in OPTIONS.items():
            if key == "layers" and isinstance(drawing, MapDrawing):
                form.add(tr(option.title), self._layer_boxes(drawing), tr(option.help))
            elif drawing.kind in option.kinds and (key != "focus" or key in texts):
                form.add(
                    tr(option.title), self._row(key, option, texts.get(key, [])), tr(option.help)
                )

    @property
    def texts(self) -> dict[str, list[str]]:
        return {key: [field.text() for field in row] for key, row in self.fields.items()}

    def given(self) -> dict[str, object]:
        """As `FigureOptions.of` takes them."""
        given: dict[str, object] = {}
        for key, texts in self.texts.items():
            if key in self._words:
                given[key] = texts[0] if texts[0] != self._words[key][:LONGEST_TEXT] else None
            elif key == "focus":
                given[key] = texts[0].strip() or None
            elif any(map(str.strip, texts)):
                given[key] = ",".join(map(_without_commas, texts))
        if self.layers:
            given["layers"] = self._ticked
        return given

    @property
    def _ticked(self) -> list[str]:
        return [name for name, box in self.layers.items() if box.isChecked()]

    def _row(self, key: str, option: Option, texts: list[str]) -> QWidget:
        row = QWidget(self)
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        self.fields[key] = []
        for place, part in enumerate(option.parts or [""]):
            field = QLineEdit(row, maxLength=LONGEST_TEXT)
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            field.setText(texts[place] if place < len(texts) else "")
            field.setCursorPosition(0)
            field.setAccessibleName(f"{tr(option.title)} {tr(part)}".strip())
            if key not in self._words:
                field.setPlaceholderText(tr(part) if part else tr("automatic"))
            field.setMinimumWidth(
                field.fontMetrics().horizontalAdvance(field.placeholderText() + "MM")
            )
            field.textEdited.connect(self.changed)
            layout.addWidget(field)
            self.fields[key].append(field)
        row.setFocusProxy(self.fields[key][0])
        return row

    def _layer_boxes(self, drawing: MapDrawing) -> QWidget:
        column = QWidget(self)
        layout = QVBoxLayout(column)
        layout.setContentsMargins(0, 4, 0, 0)
        for name in drawing.layers:
            box = self.layers[name] = QCheckBox(tr(LAYERS[name]), column)
            box.setObjectName(name)
            box.setChecked(name in drawing.usual_layers)
            box.clicked.connect(self._follow_layer)
            layout.addWidget(box)
        return column

    def _follow_layer(self) -> None:
        if (picked := self.sender().objectName()) in COLORED_LAYERS:
            for name in self.layers.keys() & set(COLORED_LAYERS) - {picked}:
                self.layers[name].setChecked(False)
        if self.given()["caption"] is None and isinstance(self._drawing, MapDrawing):
            self._words["caption"] = self._drawing.caption_for(self._ticked)
            self.fields["caption"][0].setText(self._words["caption"])
            self.fields["caption"][0].setCursorPosition(0)
        self.changed.emit()


def _without_commas(number: str) -> str:
    """The axes write 3,000 for three thousand. Any other comma is a decimal one."""
    is_grouped = re.fullmatch(r"\s*[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*", number)
    return number.replace(",", "" if is_grouped else ".")


def _rounded(ends: tuple[float, float]) -> list[str]:
    """To about a hundredth of the range."""
    decimals = 2 - math.floor(math.log10(ends[1] - ends[0]))
    return [f"{round(end, decimals):.15g}" for end in ends]
