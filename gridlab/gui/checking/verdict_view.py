"""A verdict, as a headline over a few lines that can be selected and copied."""

import html

from PySide6.QtWidgets import QTextBrowser, QVBoxLayout, QWidget

from gridlab.checking.verdict import RESULT_TITLES, SIGNS, Verdict
from gridlab.gui.widgets.controls import Notice
from gridlab.gui.widgets.flags import IN_THE_CHECK, with_controls
from gridlab.language import sentences, tr


class VerdictView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.good, self.bad = Notice("info", self), Notice("warning", self)
        self.details = QTextBrowser(self)
        self.details.setAccessibleName(tr("Details of the check"))
        self.details.setAcceptDrops(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.good, self.bad, self.details):
            layout.addWidget(widget)

    @property
    def headline(self) -> str:
        return self.good.text() or self.bad.text()

    def say(self, headline: str, is_good: bool, details: str = "") -> None:
        self.good.say(headline if is_good else "")
        self.bad.say("" if is_good else headline)
        self.details.setHtml(_paragraph([details]))

    def show_verdict(self, verdict: Verdict) -> None:
        title = f"{SIGNS[verdict.result]} {tr(RESULT_TITLES[verdict.result])}"
        self.say(tr("{result}: {verdict}", result=title, verdict=verdict.headline), verdict.ok)
        sums = "".join(
            f"<tr><td style='padding-right:16px'>{html.escape(label)}</td>"
            f"<td><b>{html.escape(text)}</b></td></tr>"
            for label, text in verdict.sums
        )
        table = f"<table cellspacing='2' style='margin-left:12px'>{sums}</table>" if sums else ""
        self.details.setHtml(_paragraph(verdict.story) + table + _paragraph(verdict.conclusion))


def _paragraph(texts: list[str]) -> str:
    text = html.escape(with_controls(sentences(texts), IN_THE_CHECK))
    return f"<p style='margin:5px 0'>{text}</p>" if text else ""
