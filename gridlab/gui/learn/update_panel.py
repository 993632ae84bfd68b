"""The update of the step that is shown, with its real numbers."""

import html

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QTextBrowser, QWidget

from gridlab.engine.wording import Explanation, explain
from gridlab.engine.wording.notation import SOURCE, UPDATED
from gridlab.engine.wording.story import outcome
from gridlab.engine.wording.sums import lambda_weights
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Card, action_button, heading, plain_label
from gridlab.language import later, sentences, tr
from gridlab.pictures.colors import colors

WEIGHTS_SHOWN = 5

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
    def __init__(
        self, session: Session, extras: list[QAction], parent: QWidget | None = None
    ) -> None:
        super().__init__("", parent)
        self._session = session
        self._html = ""
        self.title = heading(tr("This update"))
        self.text = QTextBrowser(self)
        self.text.setAccessibleName(tr("This update"))
        self.text.document().setDocumentMargin(0)
        self.counter = plain_label("", "muted")
        self.walker = QSlider(Qt.Orientation.Horizontal, self)
        self.walker.setAccessibleName(tr("Walk through this step's updates"))
        self.walker.setToolTip(tr("Walk through this step's updates"))
        self.walker.setPageStep(1)
        self.walker.valueChanged.connect(self._walk_to)
        header, walking = QHBoxLayout(), QHBoxLayout()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        header.addWidget(self.title, 1)
        self._extras = [action_button(action, "compact") for action in extras]
        for button in self._extras:
            header.addWidget(button)
        self.setMinimumWidth(12 * self.fontMetrics().height())
        walking.addWidget(self.counter)
        walking.addWidget(self.walker, 1)
        self.body.setContentsMargins(12, 6, 12, 6)
        self.body.setSpacing(2)
        self.body.addLayout(header)
        self.body.addWidget(self.text, 1)
        self.body.addLayout(walking)

    def show_moment(self, moment: Moment) -> None:
        is_inside = moment.frame.stage is not None and moment.stage is not None
        self.title.setText(
            tr(PHASES[moment.stage.phase]) if is_inside and moment.stage else tr("This update")
        )
        self._show_walker(moment)
        text = _as_html(_explanation(moment))
        if text != self._html:
            self._html, scroll = text, self.text.verticalScrollBar().value()
            self.text.setHtml(text)
            self.text.verticalScrollBar().setValue(scroll)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The buttons, which the View menu has too, give way to the title."""
        needed = sum(button.sizeHint().width() for button in self._extras)
        for button in self._extras:
            button.setVisible(self.width() > needed + 6.2 * self.fontMetrics().height())

    def _show_walker(self, moment: Moment) -> None:
        walkable = moment.stages.one_by_one if moment.stages else range(0)
        is_shown = bool(walkable) and not moment.frame.doing and not moment.frame.is_waiting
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
        self._session.send(lambda controller: controller.show_stage(stage))


def _explanation(moment: Moment) -> Explanation:
    snapshot, stage = moment.explained
    said = explain(snapshot, stage)
    if stage is None:
        said = said._replace(story=[tr("Press Step to see the first update, or Play to watch.")])
    if snapshot.method.reach == "traces":
        weights = _weights(float(snapshot.setup["lambda"] or 0))
        said = said._replace(remarks=[*said.remarks, weights])
    if moment.frame.is_waiting and (notes := moment.snapshot.notes):
        told = [outcome(notes), tr("Its update waits for A′: press an arrow key.")]
        if moment.frame.step_before is None:
            return said._replace(story=told, remarks=[])
        return said._replace(story=[*told, tr("The step before has had its update:")])
    return said


def _weights(decay: float) -> str:
    *first, rest = (f"{100 * weight:.3g}%" for weight in lambda_weights(decay, WEIGHTS_SHOWN))
    return tr(
        "The λ-return weighs the returns of 1 to {n} steps by {first}, and the rest by {rest}.",
        n=WEIGHTS_SHOWN,
        first=", ".join(first),
        rest=rest,
    )


def _as_html(explanation: Explanation) -> str:
    c = colors()
    muted = f"color:{c.muted.name()}"
    rows = "".join(
        f"<tr><td style='{muted};white-space:pre;padding-right:10px'>{html.escape(label)}</td>"
        f"<td>{html.escape(expression)}</td>"
        f"<td style='white-space:pre;padding-left:8px'>= {html.escape(result)}</td></tr>"
        for label, expression, result in explanation.rows
    )
    text = (
        f"<p style='{muted};margin:0'>{html.escape(sentences(explanation.story))}</p>"
        f"<p style='font-size:large;margin:5px 0 3px 0'>{html.escape(explanation.formula)}</p>"
        f"<table cellspacing=0 cellpadding=1>{rows}</table>"
        f"<p style='{muted};margin:4px 0 0 0'>{html.escape(sentences(explanation.remarks))}</p>"
    )
    for marks, color in ((UPDATED, c.updated), (SOURCE, c.source)):
        style = f"<span style='color:{color.name()};font-weight:600'>"
        text = text.replace(marks[0], style).replace(marks[1], "</span>")
    return text
