"""The update of the step that is shown, with its real numbers."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QHBoxLayout, QSlider, QTextBrowser, QWidget

from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording import Explanation
from gridlab.gui.learn.update_text import Extent, as_html, explanation_of, width_of
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Card, action_button, em, heading, plain_label
from gridlab.gui.widgets.row import ControlRow
from gridlab.gui.widgets.theme import is_type_large
from gridlab.language import later, tr
from gridlab.pictures.colors import colors

SMALLEST_TYPE, SMALLEST_LARGE_TYPE = 0.9, 0.8  # as shares of the window's

PHASES = {
    "choose": later("Choosing"),
    "act": later("Acting"),
    "target": later("The target"),
    "update": later("Updating"),
    "improve": later("Improving"),
    "plan": later("From memory"),
    "finish": later("At the end"),
}


class UpdatePanel(Card):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__("", parent)
        self._session = session
        self._index = 0
        self._said: tuple[Explanation, str | None, bool] | None = None
        self._measured: tuple[object, ...] = ()  # what `extent` is of
        self._kind: tuple[object, ...] = ()
        self._fitted: tuple[object, ...] = ()  # what the size of type was chosen for
        self.type_size = self._prose_size = em(self)  # in pixels
        self._form: QWidget | None = None
        self.extent = Extent("", 0, 0, 0, "0")
        self.title = heading(tr("This update"))
        self.text = QTextBrowser(self)
        self.text.setAccessibleName(tr("This update"))
        self.text.setMinimumHeight(2 * self.fontMetrics().height())
        self.text.document().setDocumentMargin(0)
        self.text.installEventFilter(self)
        self.counter = plain_label("", "muted")
        self.walker = QSlider(Qt.Orientation.Horizontal, self)
        self.walker.setAccessibleName(tr("Walk through this step's updates"))
        self.walker.setToolTip(tr("Walk through this step's updates"))
        self.walker.setPageStep(1)
        self.walker.valueChanged.connect(self._walk_to)
        self._header, walking = ControlRow(4, self), QHBoxLayout()
        self.title.setMinimumHeight(self.fontMetrics().height() + 11)  # as with buttons beside it
        self._header.add(self.title, 1)
        walking.addWidget(self.counter)
        walking.addWidget(self.walker, 1)
        self.body.setContentsMargins(12, 6, 12, 6)
        self.body.setSpacing(2)
        self.body.addWidget(self._header)
        self.body.addWidget(self.text, 1)
        self.body.addLayout(walking)

    def add_action(self, action: QAction, extra: int = 1) -> None:
        """A button in the heading. Short of room, those with the highest `extra` go first."""
        self._header.add(action_button(action, "compact"), extra=extra)

    def show_form(self, form: QWidget | None, is_asking: bool) -> None:
        """The form stands under the sums, or while it is asking, in their place."""
        if form is not None and self.body.indexOf(form) < 0:
            self.body.addWidget(form)
        if form is not None and self.body.stretch(self.body.indexOf(form)) != is_asking:
            self.body.setStretchFactor(form, is_asking)
        self._form = form
        self.text.setHidden(is_asking and form is not None)

    @property
    def has_form(self) -> bool:
        return self._form is not None and not self._form.isHidden()

    @property
    def formula_width(self) -> int:
        """At which the method's formula stands on one line."""
        edges = self.body.contentsMargins()
        return width_of(self.extent.formula, self.font()) + edges.left() + edges.right() + 6

    def height_for(self, width: int) -> int:
        """What this method's updates usually need."""
        edges = self.body.contentsMargins()
        text = self.extent.height(self.font(), width - edges.left() - edges.right())
        rows = 1 + self.has_form
        return text + edges.top() + edges.bottom() + rows * self._header.sizeHint().height()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(11 * em(self), 0))

    def show_moment(self, moment: Moment) -> None:
        is_inside = moment.frame.stage is not None and not moment.frame.is_held
        title = tr(PHASES[moment.stage.phase]) if is_inside and moment.stage else tr("This update")
        self.title.setText(f"{moment.letter} · {title}" if moment.letter else title)
        self._index, snapshot = moment.index, moment.snapshot
        if (snapshot.setup, snapshot.world) != self._measured:
            self._measure(snapshot)
        self._show_walker(moment)
        if moment.frame.is_held:  # another pane asks for it, and this one must not give it away
            explanation = Explanation([], self.extent.formula, [], [])
        elif moment.frame.doing == "racing":  # sums that change at every frame cannot be read
            story = [tr("At full speed. Pause to see an update.")]
            explanation = Explanation(story, self.extent.formula, [], [])
        else:
            explanation = explanation_of(moment)
        if (said := (explanation, moment.marked_term, colors().dark)) != self._said:
            self._said = said
            self._write()

    def shrink_to(self, type_size: int) -> None:
        if type_size < self.type_size:
            self.type_size, self._prose_size = type_size, min(self._prose_size, type_size)
            self._write()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._write()
        return False

    def _measure(self, snapshot: Snapshot) -> None:
        """Room that slip has needed is kept, so that the map holds still while slip is tried."""
        kind, extent = (snapshot.setup.algorithm, snapshot.world.table_layout), Extent.of(snapshot)
        if kind != self._kind or extent.terms >= self.extent.terms:
            self.extent = extent
        self._kind, self._measured = kind, (snapshot.setup, snapshot.world)

    def _write(self) -> None:
        """In smaller type if that saves scrolling: first the prose, and then the sums. The type
        does not grow again at each step."""
        if self._said is None:
            return
        room, bar = self.text.contentsRect().size(), self.text.verticalScrollBar()
        if (room, self.extent) != self._fitted:
            self._fitted = room, self.extent
            self.type_size = self._prose_size = em(self)
        smallest = round(em(self) * (SMALLEST_LARGE_TYPE if is_type_large() else SMALLEST_TYPE))
        document, scroll, font = self.text.document(), bar.value(), QFont(self.font())
        width = room.width()
        while True:
            font.setPixelSize(self.type_size)
            if font != document.defaultFont():
                document.setDefaultFont(font)
            self.text.setHtml(as_html(*self._said[:2], font, self._prose_size, width))
            if document.textWidth() != width:  # it would be laid out again regardless
                document.setTextWidth(width)
            if document.size().height() <= room.height() or width < room.width():
                break
            if self._prose_size > smallest:
                self._prose_size -= 1
            elif self.type_size > smallest:
                self.type_size -= 1
            else:
                width -= bar.sizeHint().width()
        policy = Qt.ScrollBarPolicy
        self.text.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if width < room.width() else policy.ScrollBarAlwaysOff
        )
        bar.setValue(max(scroll, self._scroll_to_sums(room.height())))

    def _scroll_to_sums(self, height: int) -> int:
        """The least scrolling that shows the result. It never hides the formula."""
        document = self.text.document()
        layout, tables = document.documentLayout(), document.rootFrame().childFrames()
        if not tables:
            return 0
        formula = layout.blockBoundingRect(document.findBlockByNumber(1))
        return round(min(layout.frameBoundingRect(tables[0]).bottom() - height, formula.top()))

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
        if self._index != self._session.focus:
            self._session.set_focus(self._index)
        self._session.send(lambda controller: controller.show_stage(stage))
