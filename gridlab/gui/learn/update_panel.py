"""The update of the step that is shown, with its real numbers. A pair has one for each agent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QHBoxLayout, QSlider, QTextBrowser, QVBoxLayout, QWidget

from gridlab.engine.wording import Explanation
from gridlab.gui.learn.update_text import as_html, explanation_of, plain_text, width_of
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Card, action_button, em, heading, plain_label
from gridlab.gui.widgets.row import ControlRow
from gridlab.gui.widgets.theme import is_type_large
from gridlab.language import later, sentences, tr
from gridlab.pictures.colors import agent_color, colors

# Sizes of type, as shares of the window's.
SMALLEST, SMALLEST_ON_A_PROJECTOR = 0.9, 0.78
SUMS_ON_A_PROJECTOR = 1.12, 1.8  # the least that is aimed at, and the most

PHASES = {
    "choose": later("Choosing"),
    "act": later("Acting"),
    "target": later("The target"),
    "update": later("Updating"),
    "improve": later("Improving"),
    "plan": later("From memory"),
    "finish": later("At the end"),
}


class TypeSizes(NamedTuple):
    """In pixels."""

    sums: int
    prose: int


class UpdateCard(Card):
    """A pair's sums are easier to compare in one size, so the card chooses it. It shrinks when
    an update needs that, and grows again only for another size of panel, method or world."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("", parent)
        self.sizes = TypeSizes(em(self), em(self))
        self._session = session
        self._sized_for: object = None
        self.panels = [UpdatePanel(session, self) for _ in "AB"]
        self.body.setContentsMargins(12, 6, 12, 6)
        self.body.setSpacing(2)
        for panel in self.panels:
            self.body.addWidget(panel, 1)
            panel.text.installEventFilter(self)
        self.panels[1].hide()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(11 * em(self), 0))

    def show_moments(self, moments: Sequence[Moment]) -> None:
        self.panels[1].setVisible(len(moments) > 1)
        for panel, moment in zip(self.panels, moments, strict=False):
            panel.show_moment(moment)
        self._write()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._write()
        return False

    def _write(self) -> None:
        shown = [panel for panel in self.panels if not panel.isHidden() and panel.said]
        if not shown:
            return
        snapshots = (moment.snapshot for moment in self._session.moments)
        subjects = [(it.setup.algorithm, it.world.name, it.world.size) for it in snapshots]
        if (sized_for := (subjects, [it.text.size() for it in shown])) != self._sized_for:
            self._sized_for, self.sizes = sized_for, min(it.largest_type() for it in shown)
        for panel in (*shown, shown[0]):  # the first again, in case the second needed less
            self.sizes = panel.write(self.sizes, is_one_of_two=len(shown) > 1)


class UpdatePanel(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._index = 0
        self.said: Explanation | None = None
        self._marked_term: str | None = None
        self._written: tuple[object, ...] = ()
        self.title = heading(tr("This update"))
        self.text = QTextBrowser(self)
        self.text.setAccessibleName(tr("This update"))
        self.text.setMinimumHeight(2 * self.fontMetrics().height())
        self.text.document().setDocumentMargin(0)
        self.counter = plain_label("", "muted")
        self.walker = QSlider(Qt.Orientation.Horizontal, self)
        self.walker.setAccessibleName(tr("Walk through this step's updates"))
        self.walker.setToolTip(tr("Walk through this step's updates"))
        self.walker.setPageStep(1)
        self.walker.valueChanged.connect(self._walk_to)
        self._header, walking = ControlRow(4, self), QHBoxLayout()
        self.title.setMinimumHeight(self.fontMetrics().height() + 6)  # as with buttons beside it
        self._header.add(self.title, 1)
        walking.addWidget(self.counter)
        walking.addWidget(self.walker, 1)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(2)
        self.body.addWidget(self._header)
        self.body.addWidget(self.text, 1)
        self.body.addLayout(walking)

    def add_action(self, action: QAction, extra: int = 1) -> None:
        """A button in the heading. Short of room, those with the highest `extra` go first."""
        self._header.add(action_button(action, "slim"), extra=extra)

    def show_form(self, form: QWidget | None, is_asking: bool) -> None:
        """The form stands under the sums, or while it is asking, in their place."""
        if form is not None and self.body.indexOf(form) < 0:
            self.body.addWidget(form)
        if form is not None and self.body.stretch(self.body.indexOf(form)) != is_asking:
            self.body.setStretchFactor(form, is_asking)
        self.text.setHidden(is_asking and form is not None)

    def show_moment(self, moment: Moment) -> None:
        self._index = moment.index
        self.said, self._marked_term = explanation_of(moment), moment.marked_term
        self._show_title(moment)
        self._show_walker(moment)

    def largest_type(self) -> TypeSizes:
        """On a projector, the sums are as large as leaves the formula on one line."""
        usual, font = em(self), QFont(self.font())
        if not is_type_large() or self.said is None:
            return TypeSizes(usual, usual)
        least, most = (round(share * usual) for share in SUMS_ON_A_PROJECTOR)
        font.setPixelSize(most)
        share = self.text.contentsRect().width() / (width_of(self.said.formula, font) + em(self))
        return TypeSizes(min(max(least, int(share * most)), most), usual)

    def write(self, sizes: TypeSizes, is_one_of_two: bool) -> TypeSizes:
        """In these sizes, or in smaller ones if that saves scrolling. Gives those that it took."""
        room, bar = self.text.contentsRect().size(), self.text.verticalScrollBar()
        state = self.said, self._marked_term, colors().dark, room
        if (whole := self.said) is None or self.text.isHidden() or (state, sizes) == self._written:
            return sizes
        scroll, document = bar.value(), self.text.document()
        for tried, said in self._ways_to_write(whole, sizes, is_one_of_two):
            self._set_text(said, tried, room.width())
            if document.size().height() <= room.height():
                break
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        if document.size().height() > room.height():
            policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOn
            self._set_text(said, tried, room.width() - bar.sizeHint().width())
        left_out = [
            it for it in (*whole.story, *whole.remarks) if it not in (*said.story, *said.remarks)
        ]
        self.text.setToolTip(plain_text(sentences(left_out)) if left_out else "")
        self.text.setVerticalScrollBarPolicy(policy)
        top, bottom = self._place_of_sums()
        bar.setValue(max(scroll, round(min(bottom - room.height(), top)) if said.rows else 0))
        self._written = state, tried
        return tried

    def _show_title(self, moment: Moment) -> None:
        is_inside = moment.frame.stage is not None and not moment.frame.is_held
        if is_inside and moment.stage:
            title = tr(PHASES[moment.stage.phase])
            self.title.setText(f"{moment.letter} · {title}" if moment.letter else title)
        elif moment.letter:
            self.title.setText(tr("{letter}'s update", letter=moment.letter))
        else:
            self.title.setText(tr("This update"))
        style = f"color:{agent_color(moment.index).name()}" if moment.letter else ""
        if style != self.title.styleSheet():
            self.title.setStyleSheet(style)

    @property
    def _smallest(self) -> int:
        return round(em(self) * (SMALLEST_ON_A_PROJECTOR if is_type_large() else SMALLEST))

    def _ways_to_write(
        self, said: Explanation, sizes: TypeSizes, is_one_of_two: bool
    ) -> Iterator[tuple[TypeSizes, Explanation]]:
        """The prose gives way first, then a pair's remarks, and last of all the sums. In a hall
        they stay the largest text for as long as there is any prose to leave out."""
        smallest = self._smallest
        for size in range(sizes.prose, smallest - 1, -1):
            yield TypeSizes(sizes.sums, size), said
        if is_one_of_two and said.remarks:
            said = said._replace(remarks=[])
            yield TypeSizes(sizes.sums, smallest), said
        in_a_hall = min(round(SUMS_ON_A_PROJECTOR[0] * em(self)), sizes.sums) * is_type_large()
        for size in range(sizes.sums, smallest - 1, -1):
            yield TypeSizes(size, smallest), said
            if size == in_a_hall and said.rows:
                yield TypeSizes(size, smallest), said._replace(remarks=[])
                said = said._replace(story=[], remarks=[])
                yield TypeSizes(size, smallest), said

    def _set_text(self, said: Explanation, sizes: TypeSizes, width: int) -> None:
        document, font = self.text.document(), QFont(self.font())
        font.setPixelSize(sizes.sums)
        if font != document.defaultFont():
            document.setDefaultFont(font)
        self.text.setHtml(as_html(said, self._marked_term, font, sizes.prose, width))
        if document.textWidth() != width:  # it would be laid out again regardless
            document.setTextWidth(width)

    def _place_of_sums(self) -> tuple[float, float]:
        """From the formula's top to the result's bottom."""
        # By blocks, since PySide never frees its wrapper of a table's frame.
        document = self.text.document()
        place, last = document.documentLayout().blockBoundingRect, document.lastBlock()
        return place(document.findBlockByNumber(1)).top(), place(last.previous()).bottom()

    def _show_walker(self, moment: Moment) -> None:
        frame = moment.frame
        walkable = moment.stages.one_by_one if moment.stages else range(0)
        is_shown = bool(walkable) and not (frame.doing or frame.is_waiting or frame.is_held)
        self.walker.setVisible(is_shown)
        self.counter.setVisible(is_shown)
        if is_shown and moment.stage:
            index = moment.stage.focus or 0
            self.counter.setText(tr("{index} of {count}", index=index + 1, count=len(walkable)))
            if self._session.is_caught_up:
                with QSignalBlocker(self.walker):
                    self.walker.setRange(walkable[0], walkable[-1])
                    self.walker.setValue(walkable[index])

    def _walk_to(self, stage: int) -> None:
        self._session.set_focus(self._index)
        self._session.send(lambda controller: controller.show_stage(stage))
