"""A figure that is fit for a report, as PDF, PNG or SVG, or inline in a notebook."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gridlab.files.saving import write_atomically
from gridlab.pictures.colors import colors, in_light_colors
from gridlab.pictures.drawings import PIXELS_PER_INCH, Drawing, Page
from gridlab.pictures.lettering import in_type_size, printable
from gridlab.pictures.options import FigureOptions, format_of
from gridlab.pictures.painting_process import where_qt_runs
from gridlab.pictures.startup import start_without_display

SHARPNESS = 3  # a PNG's pixels to each pixel of the layout
POINTS_PER_INCH = 72
METRES_PER_INCH = 0.0254


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """It is always on white, and looks the same whatever the window's theme and type size."""

    drawing: Drawing
    options: FigureOptions = field(default_factory=FigureOptions)

    @where_qt_runs
    def __post_init__(self) -> None:
        with self._page():  # options that do not suit the drawing are refused at once
            pass

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Figure {self.title!r}: a {self.drawing.kind}, {width:.1f}x{height:.1f} inches>"

    @property
    def title(self) -> str:
        return self.drawing.title if self.options.title is None else self.options.title

    @property
    def size(self) -> tuple[float, float]:
        """In inches."""
        return self._measured()

    @where_qt_runs
    def _measured(self) -> tuple[float, float]:
        with self._page() as page:
            return page.size.width() / PIXELS_PER_INCH, page.size.height() / PIXELS_PER_INCH

    def save(self, path: str | Path) -> None:
        """The name must end in .pdf, .png or .svg."""
        write = {"pdf": self.pdf, "png": self.png, "svg": self.svg}[format_of(path)]
        write_atomically(path, write())

    def image(self, sharpness: float = SHARPNESS) -> QImage:
        start_without_display()
        with self._page() as page:
            image = QImage((page.size * sharpness).toSize(), QImage.Format.Format_RGB32)
            image.fill(colors().card)
            image.setDevicePixelRatio(sharpness)
            _paint(image, page)
        return image

    @where_qt_runs
    def png(self, sharpness: int = SHARPNESS) -> bytes:
        image, buffer = self.image(sharpness), QBuffer()
        # With this, a word processor gives the picture its size in inches.
        image.setDotsPerMeterX(round(sharpness * PIXELS_PER_INCH / METRES_PER_INCH))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
            raise MemoryError("The picture could not be made")
        return bytes(buffer.data().data())

    @where_qt_runs
    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        with self._page() as page:
            points = page.size * (POINTS_PER_INCH / PIXELS_PER_INCH)
            exactly = QPageSize.SizeMatchPolicy.ExactMatch
            writer = QPdfWriter(buffer)
            writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
            writer.setPageMargins(QMarginsF())
            writer.setResolution(PIXELS_PER_INCH)
            writer.setTitle(self.title)
            writer.setCreator("gridlab")
            _paint(writer, page)
        return bytes(buffer.data().data())

    @where_qt_runs
    def svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        with self._page() as page:
            generator.setOutputDevice(buffer)
            generator.setResolution(PIXELS_PER_INCH)
            generator.setSize(page.size.toSize())
            generator.setViewBox(QRectF(0, 0, page.size.width(), page.size.height()))
            generator.setTitle(self.title)
            generator.setDescription("gridlab")
            _paint(generator, page)
        return with_font_fallbacks(
            printable(bytes(buffer.data().data()).decode(errors="replace")).encode()
        )

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """Jupyter calls this. Twice the pixels keep it sharp on any screen."""
        return self.png(2), {"width": round(self.size[0] * PIXELS_PER_INCH)}

    @contextmanager
    def _page(self) -> Iterator[Page]:
        em = round(self.options.text_size * PIXELS_PER_INCH / POINTS_PER_INCH)
        with in_light_colors(), in_type_size(em):
            yield self.drawing.page(self.options)


def with_font_fallbacks(svg: bytes) -> bytes:
    """Qt names one font, which a reader may lack. It needs quotes: macOS's begins with a dot."""
    return re.sub(rb'font-family="([^"]*)"', rb"""font-family="'\1', Arial, sans-serif" """, svg)


def _paint(device: QPaintDevice, page: Page) -> None:
    with QPainter(device) as painter:
        painter.fillRect(QRectF(0, 0, page.size.width(), page.size.height()), colors().card)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        page.paint(painter)
