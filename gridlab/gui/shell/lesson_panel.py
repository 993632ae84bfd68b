"""The open file's lesson: some paragraphs, something to predict, and something to try."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QScrollArea, QVBoxLayout, QWidget

from gridlab.files.lessons import Lesson, paragraphs
from gridlab.files.worlds import built_in_names, read_built_in
from gridlab.gui.document.document import Document
from gridlab.gui.learn.formulas import with_whole_terms
from gridlab.gui.widgets.controls import em, heading, plain_label
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import tr

NARROWEST, WIDEST = 17, 28  # ems


class LessonPanel(SideCard):
    chosen = Signal(str)  # the name of a built-in lesson
    revealed = Signal()  # the button that has the focus is about to go

    def __init__(self, document: Document, language: str, parent: QWidget | None = None) -> None:
        super().__init__(tr("Lesson"), parent)
        self._document, self._language = document, language
        self._scroller = QScrollArea(self)
        self._scroller.setWidgetResizable(True)
        self._scroller.setAccessibleName(tr("Lesson"))
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.previous, self.next = QPushButton(tr("◀ Previous")), QPushButton(tr("Next ▶"))
        self._neighbours: dict[QPushButton, str] = {}
        buttons = QHBoxLayout()
        for button in (self.previous, self.next):
            button.clicked.connect(self._turn_page)
            buttons.addWidget(button)
        self.body.addWidget(self._scroller, 1)
        self.body.addLayout(buttons)
        self.window().installEventFilter(self)
        self.hide()
        document.opened.connect(self._show_lesson)
        self._show_lesson()

    def sizeHint(self) -> QSize:
        """A fifth of the window, within what makes a readable column."""
        width = min(max(self.window().width() // 5, NARROWEST * em(self)), WIDEST * em(self))
        return QSize(max(width, super().minimumSizeHint().width()), 0)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(NARROWEST * em(self), 0))

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.updateGeometry()
        return False

    def _show_lesson(self) -> None:
        if (original := self._document.contents.lesson) is None:
            return
        lesson = original.in_language(self._language)
        self.title.setText(lesson.title)
        page = QWidget()
        page.setProperty("role", "plain")
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 4, 6, 4)
        column.setSpacing(round(0.6 * em(self)))
        self.answer, self.reveal = _text(lesson.answer, "info"), QPushButton(tr("Show the answer"))
        self.reveal.clicked.connect(self._reveal)
        for widget, is_shown in (
            *((_text(it), it) for it in paragraphs(lesson.text)),
            (heading(tr("Predict")), lesson.predict),
            (_text(lesson.predict), lesson.predict),
            (self.reveal, lesson.answer),
            (self.answer, ""),
            (heading(tr("Try")), lesson.try_),
            *((_text(it), it) for it in paragraphs(lesson.try_)),
        ):
            column.addWidget(widget)
            widget.setVisible(bool(is_shown))
        column.addStretch()
        self._scroller.setWidget(page)
        self._find_neighbours(original)

    def _find_neighbours(self, lesson: Lesson) -> None:
        names = built_in_names("lessons")
        lessons = [read_built_in(name, "lessons").lesson for name in names]
        for button, step in ((self.previous, -1), (self.next, 1)):
            place = lessons.index(lesson) + step if lesson in lessons else -1
            self._neighbours[button] = names[place] if 0 <= place < len(names) else ""
            button.setVisible(lesson in lessons)
            button.setEnabled(bool(self._neighbours[button]))

    def _turn_page(self) -> None:
        self.chosen.emit(
            self._neighbours[self.next if self.sender() is self.next else self.previous]
        )

    def _reveal(self) -> None:
        self.revealed.emit()
        self.reveal.hide()
        self.answer.show()


def _text(text: str, role: str = "") -> QLabel:
    label = plain_label(with_whole_terms("\n\n".join(paragraphs(text))), role)
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
