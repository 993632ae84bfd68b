"""Prints worksheets and their keys as PDF files. Each variant begins on a new page."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from gridlab.language import tr
from gridlab.pictures.colors import colors, in_light_colors
from gridlab.pictures.drawings import PIXELS_PER_INCH, snug
from gridlab.pictures.lettering import Typeface, Writer, font, in_type_size
from gridlab.pictures.painting import paint_scene
from gridlab.pictures.scene import Scene
from gridlab.worksheet import text
from gridlab.worksheet.sheet import Sheet

# In pixels. The text keeps within A4 and within US Letter.
BODY = QRectF(56, 44, 682, 964)
PICTURE = QSizeF(BODY.width(), 225)
TYPE_SIZE, GAP = 12, 9


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self.painter = writer, painter
        self._name, self._number, self._top = "", 0, BODY.top()

    def begin(self, name: str) -> None:
        """`name` stands at the foot of each page, in case the pages are parted."""
        self._turn(name, 1)

    def place(self, size: QSizeF) -> QRectF:
        if self._top + size.height() > BODY.bottom() and self._top > BODY.top():
            self._turn(self._name, self._number + 1)
        rect = QRectF(QPointF(BODY.center().x() - size.width() / 2, self._top), size)
        self._top = rect.bottom() + GAP
        return rect

    def write(self, blocks: Iterable[str]) -> None:
        for block in blocks:
            document = QTextDocument(documentMargin=0, useDesignMetrics=True)
            document.setDefaultFont(font(Typeface(TYPE_SIZE)))
            document.setDefaultStyleSheet(text.STYLE)
            document.setHtml(block)
            document.setTextWidth(BODY.width())
            if document.size().height() > BODY.height():  # then Qt breaks it between its rows
                document.setPageSize(BODY.size())
            height = min(document.size().height(), BODY.height())
            for page in range(document.pageCount()):
                part = QRectF(0, page * height, BODY.width() + 4, height + 2)
                self._draw(document, part, self.place(QSizeF(BODY.width(), height)).topLeft())

    def _draw(self, document: QTextDocument, part: QRectF, corner: QPointF) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip, context.palette = part, QPalette(colors().ink, colors().card)
        context.palette.setColor(QPalette.ColorRole.Text, colors().ink)
        self.painter.save()
        self.painter.translate(corner - part.topLeft())
        self.painter.setClipRect(part)
        document.documentLayout().draw(self.painter, context)
        self.painter.restore()

    def _turn(self, name: str, number: int) -> None:
        if self._number:
            self._writer.newPage()
        self._name, self._number, self._top = name, number, BODY.top()
        foot = " · ".join(filter(None, (name, tr("page {n}", n=number))))
        writer = Writer(self.painter, Typeface(10), colors().muted)
        writer.write(BODY.right(), BODY.bottom() + 18, foot, anchor=1)


def sheets_pdf(sheets: Sequence[Sheet]) -> bytes:
    with _printing(text.title(sheets[0])) as (buffer, pages):
        scene, size = snug(Scene(sheets[0].task.world), PICTURE)
        for variant, sheet in _named(sheets):
            pages.begin(variant)
            pages.write([text.sheet_heading(sheet, variant)])
            paint_scene(pages.painter, pages.place(size), scene)
            pages.write(text.sheet_blocks(sheet))
    return bytes(buffer.data().data())


def key_pdf(sheets: Sequence[Sheet]) -> bytes:
    with _printing(tr("Key: {title}", title=text.title(sheets[0]))) as (buffer, pages):
        for variant, sheet in _named(sheets):
            pages.begin(variant)
            pages.write(text.key_blocks(sheet, variant))
    return bytes(buffer.data().data())


def _named(sheets: Sequence[Sheet]) -> Iterator[tuple[str, Sheet]]:
    for number, sheet in enumerate(sheets, 1):
        yield tr("Variant {n}", n=number) if len(sheets) > 1 else "", sheet


@contextmanager
def _printing(title: str) -> Iterator[tuple[QBuffer, _Pages]]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(PIXELS_PER_INCH)
    writer.setTitle(title)
    writer.setCreator("gridlab")
    with in_light_colors(), in_type_size(TYPE_SIZE), QPainter(writer) as painter:
        yield buffer, _Pages(writer, painter)
