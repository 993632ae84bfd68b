"""The method's pseudo-code, with the lines of the current stage lit."""

import html

from PySide6.QtWidgets import QTextBrowser, QWidget

from gridlab.gui.learn.formulas import with_whole_terms
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.controls import em
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import tr
from gridlab.pictures.colors import colors


class PseudoCode(SideCard):
    least_lines = 14

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(tr("Pseudo-code"), parent)
        self.text = QTextBrowser(self)
        self.text.setAccessibleName(tr("Pseudo-code"))
        self.text.document().setDocumentMargin(0)
        self.body.addWidget(self.text, 1)
        self.text.verticalScrollBar().rangeChanged.connect(self._reveal_lit_line)
        self._shown: tuple[object, ...] = ()

    def show_moment(self, moment: Moment) -> None:
        method, phase, c = moment.snapshot.method, moment.stage and moment.stage.phase, colors()
        if (method, phase, c.dark) == self._shown:
            return
        self._shown = method, phase, c.dark
        lit = f"background:{c.accent_soft.name()};color:{c.accent.name()};font-weight:600"
        indent = em(self)
        lines = (
            f"<p style='margin:1px 0 1px {indent * (line.depth + 2)}px;text-indent:{-2 * indent}px;"
            f"{lit if line.phase == phase else ''}'>"
            f"{'<a name=lit>▸</a>&nbsp;' if line.phase == phase else ''}"
            f"{html.escape(with_whole_terms(tr(line.text)))}</p>"
            for line in method.pseudo_code
        )
        book = tr("Sutton & Barto, Section {section}", section=method.section)
        source = f"<p style='margin:4px 0 0 0;color:{c.muted.name()}'>{html.escape(book)}</p>"
        self.text.setHtml("".join(lines) + source)
        self._reveal_lit_line()

    def _reveal_lit_line(self) -> None:
        self.text.scrollToAnchor("lit")
