"""Shows the manual that comes with gridlab, with no network and no other program."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextBlock, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QTextBrowser, QVBoxLayout, QWidget

from gridlab.language import tr
from gridlab.pictures.colors import colors
from gridlab.shipped import DOCS


def show_guide(window: QWidget) -> None:
    guide = window.findChild(Guide) or Guide(window)
    guide.show()
    guide.raise_()


class Guide(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("User guide"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = QTextBrowser(self)
        self.page.setAccessibleName(tr("User guide"))
        self.back = QPushButton(tr("◀ Back"), self, autoDefault=False)
        self.back.setEnabled(False)
        self.back.clicked.connect(self.page.backward)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.sourceChanged.connect(self._arrange)
        bar, layout = QHBoxLayout(), QVBoxLayout(self)
        bar.addWidget(self.back)
        bar.addStretch()
        layout.addLayout(bar)
        layout.addWidget(self.page)
        width = min(52 * window.fontMetrics().height(), window.width())
        self.resize(width, int(0.85 * window.height()))
        self.page.setSource(QUrl.fromLocalFile(DOCS / "guide.md"))

    def _arrange(self, source: QUrl) -> None:
        """Qt sets Markdown tightly, and gives its headings no anchors."""
        document, em = self.page.document(), self.fontMetrics().height()
        document.setDocumentMargin(em)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(colors().border)
                style.setBorderCollapse(True)
                style.setCellPadding(em / 4)
                table.setFormat(style)
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        headings = [block for block in blocks if block.blockFormat().headingLevel() > 1]
        for heading in headings:
            spacing = heading.blockFormat()
            spacing.setTopMargin(1.2 * em)
            spacing.setBottomMargin(0.4 * em)
            QTextCursor(heading).setBlockFormat(spacing)
        for heading in headings:
            if _anchor(heading) == source.fragment():
                top = document.documentLayout().blockBoundingRect(heading).top()
                self.page.verticalScrollBar().setValue(round(top))


def _anchor(heading: QTextBlock) -> str:
    return re.sub(r"[^\w -]", "", heading.text().lower()).replace(" ", "-")
