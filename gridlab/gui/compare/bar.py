"""What stands in the window's top bar while Compare is shown."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy, QToolButton, QWidget

from gridlab.gui.widgets.commands import Command
from gridlab.gui.widgets.controls import action_button, plain_label
from gridlab.gui.widgets.row import ControlRow
from gridlab.language import later, tr

COMMANDS = (
    Command(
        "run_comparison",
        later("Run the comparison"),
        later("Run every agent on every seed"),
        short=later("Run"),
    ),
    Command(
        "cancel_comparison",
        later("Cancel the comparison"),
        later("Stop, and keep the runs that have finished"),
        short=later("Cancel"),
    ),
    Command(
        "export_comparison_plot",
        later("Comparison plot…"),
        later("Save the plot as a PDF, PNG or SVG picture"),
    ),
    Command(
        "export_comparison_maps",
        later("Comparison maps…"),
        later("Save the agents' maps as a PDF, PNG or SVG picture"),
    ),
    Command(
        "export_comparison_numbers",
        later("Comparison numbers…"),
        later("Save the means and their intervals as CSV"),
    ),
)


class CompareBar(ControlRow):
    def __init__(self, actions: dict[str, QAction], parent: QWidget) -> None:
        super().__init__(10, parent)
        self.run_button = action_button(actions["run_comparison"], "primary")
        self.cancel_button = action_button(actions["cancel_comparison"])
        self.progress = QProgressBar(self)
        self.progress.setAccessibleName(tr("Progress of the comparison"))
        self.progress.setRange(0, 1000)
        self.progress.setTextVisible(False)
        self.progress.setFixedSize(8 * self.fontMetrics().height(), 6)
        self.status = plain_label(role="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        export = QToolButton()
        export.setText(tr("Export") + " ▾")
        export.setAccessibleName(tr("Export"))
        export.setToolTip(tr("Save the plot, the maps or the numbers"))
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(export)
        menu.addActions([action for key, action in actions.items() if key.startswith("export")])
        export.setMenu(menu)

        self.add(self.run_button)
        self.add(self.cancel_button)
        self.add(self.progress, extra=1)
        self.add(self.status, stretch=1)
        self.add(export)

    def allow(self, run: bool, cancel: bool) -> None:
        """The keyboard's focus stays with whichever of the two buttons can be pressed."""
        had_focus = self.run_button.hasFocus() or self.cancel_button.hasFocus()
        self.run_button.defaultAction().setEnabled(run)
        self.cancel_button.defaultAction().setEnabled(cancel)
        if had_focus and run != cancel:
            (self.run_button if run else self.cancel_button).setFocus()

    def show_progress(self, share: float, text: str) -> None:
        self.progress.setValue(round(1000 * share))
        self.status.setText(text)
