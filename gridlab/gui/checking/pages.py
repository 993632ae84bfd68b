"""The parts of Check my work: what it takes, a folder's files, and one file's result."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from gridlab.checking.pile import HomeworkMark, summary
from gridlab.checking.verdict import SIGNS
from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.checking.findings import CheckedFile, Shown
from gridlab.gui.checking.verdict_view import VerdictView
from gridlab.gui.widgets.controls import Card, Segmented, em, heading, plain_label, scrolling
from gridlab.language import later, tr
from gridlab.pictures.scene import Scene
from gridlab.world import MDP

# fmt: off
_TAKES = {
    later("A step log"): later(
        "A CSV file with a row for each step. It shows the first wrong update and its cause. Its "
        "first row names these columns, where the last is Q(S,A) after the update:"),
    later("A table"): later(
        "Q, V or a policy, as .npy, .npz, .json or .csv. It is held against the exact answer."),
    later("A script or a notebook"): later(
        "A copy is run unchanged, with your own rights, once you have agreed. Every update is "
        "checked."),
    later("A folder"): later("Each file in it gets a verdict, and you can save them as a sheet."),
}
# fmt: on
COLUMNS = "episode, state, action, reward, next_state, terminated, truncated, value"


class Introduction(Card):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent=parent)
        content = QWidget(self)
        column = QVBoxLayout(content)
        lead = tr(
            "gridlab checks a learner that you wrote, in the open world. Drop one of these here:"
        )
        labels = [plain_label(lead)]
        for title, text in _TAKES.items():
            labels += [heading(tr(title)), plain_label(tr(text))]
        labels.insert(3, columns := plain_label(COLUMNS, "muted"))
        columns.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for label in labels:
            label.setWordWrap(True)
            column.addSpacing(em(self) * (label.property("role") == "heading"))
            column.addWidget(label)
        column.addStretch()
        self.body.addWidget(scrolling(content))


class PileCard(Card):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("Files"), parent)
        self.files, self.progress = QListWidget(self), QProgressBar(self)
        self.files.setAccessibleName(tr("Files"))
        self.files.setWordWrap(True)
        self.files.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.progress.setAccessibleName(tr("Files checked"))
        self.progress.setTextVisible(False)  # it cannot be read on the filled part
        self.summary = plain_label(role="muted")
        self.summary.setWordWrap(True)
        self.save = QPushButton(tr("Save the marks…"), self, autoDefault=False)
        self.save.setToolTip(tr("Write a CSV file with a row for each file"))
        for widget in (self.files, self.progress, self.summary, self.save):
            self.body.addWidget(widget)
        self.setFixedWidth(max(17 * em(self), self.save.sizeHint().width() + 24))

    def show_marks(self, marks: list[HomeworkMark], total: int) -> None:
        for mark in marks[self.files.count() :]:
            self.files.addItem(f"{SIGNS[mark.result]} {mark.file}")
        self.progress.setRange(0, total)
        self.progress.setValue(len(marks))
        self.progress.setVisible(len(marks) < total)
        self.summary.setText("\n".join(summary(marks)))
        self.save.setEnabled(len(marks) == total)


class ResultCard(Card):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent=parent)
        self.caption = plain_label(role="muted")
        self.caption.setWordWrap(True)
        self.layer = Segmented({"yours": tr("Your table"), "exact": tr("Exact")}, self)
        self.canvas, self.verdict = Canvas(self), VerdictView(self)
        above = QHBoxLayout()
        above.addWidget(self.caption, 1)
        above.addWidget(self.layer)
        self.body.addLayout(above)
        self.body.addWidget(self.canvas, 5)
        self.body.addWidget(self.verdict, 4)

    def show_finding(self, finding: CheckedFile | None, world: MDP) -> None:
        """None while the file is being checked."""
        shown = finding.shown if finding else Shown()
        if finding is None:
            self.verdict.say(tr("Checking…"), True)
        elif finding.mark.verdict is None:
            headline = tr("{name} cannot be checked.", name=finding.mark.file)
            self.verdict.say(f"{SIGNS['error']} {headline}", False, finding.mark.error)
        else:
            self.verdict.show_verdict(finding.mark.verdict)
        self.caption.setText(shown.caption)
        self.layer.setVisible(shown.exact is not None)
        exact = shown.exact if self.layer.current == "exact" else None
        self.canvas.set_scene(exact or shown.scene or Scene(world))
