"""One run's map, with its caption. The Learn view has a pane for each run."""

import html
import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from gridlab.analysis.titles import shared_texts
from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.learn.scenes import SceneOptions, layers_of, scene_of
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import em
from gridlab.language import tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import agent_color, colors
from gridlab.pictures.painting import lay_out
from gridlab.pictures.picture import FITTED
from gridlab.pictures.scene import Scene

STEP_GLIDE_MS = 160
WALKING_GLIDE_MS = 140
FASTEST_GLIDE = 30  # steps a second


class Pane(QWidget):
    def __init__(self, session: Session, all_panes: "list[Pane]", parent: QWidget) -> None:
        super().__init__(parent)
        self._all_panes = all_panes
        self._session = session
        self._shown: Moment | None = None
        self._own_scale: ColorScale | None = None
        self._captioned: tuple[object, ...] = ()
        self.canvas = Canvas(self)
        self.canvas.setMinimumSize(100, 60)
        self.canvas.set_scene(Scene(session.document.world))
        self.canvas.view_changed.connect(self._keep_caption_close)
        self.caption = QLabel(self, textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.caption.hide()
        self._ruler = QTextDocument(self, documentMargin=0)  # measures the caption's text
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        layout.addWidget(self.caption)
        layout.addWidget(self.canvas, 1)

    def minimumSizeHint(self) -> QSize:
        return self.canvas.minimumSize()

    def hasHeightForWidth(self) -> bool:
        """The map takes whatever height the caption leaves."""
        return False

    def scene_for(self, moment: Moment, options: SceneOptions) -> Scene:
        offered = layers_of(moment.snapshot)
        layer = options.layer if options.layer in offered else offered[0]
        scene = scene_of(moment, options._replace(layer=layer), self._own_scale)
        self._own_scale = scene.scale
        return scene

    def show_scene(self, scene: Scene, moment: Moment) -> None:
        self.canvas.set_scene(scene, self._glide_ms(moment))
        self._shown = moment
        self._keep_caption_close()

    def show_caption(self, moment: Moment, names_settings: bool) -> None:
        """A lone run needs no caption while the panel of settings names it."""
        setup, world = moment.snapshot.setup, moment.snapshot.world
        wanted = setup, world.gamma, moment.title, moment.letter, names_settings, colors().dark
        if wanted == self._captioned:
            return
        self._captioned = wanted
        name, settings = moment.title, ""
        if names_settings:
            name = " · ".join(filter(None, (moment.letter, tr(setup.method.title))))
            settings = ", ".join(
                text.replace(" ", "\N{NBSP}") for text in shared_texts(world, [setup])
            )
        color = agent_color(moment.index) if moment.letter else colors().ink
        self.caption.setText(
            f"<span style='color:{color.name()};font-weight:600'>{html.escape(name)}</span>"
            f"&nbsp; {html.escape(settings)}"
        )
        self._ruler.setHtml(self.caption.text())
        self.caption.setVisible(names_settings or bool(moment.letter))
        for pane in self._all_panes:
            pane._keep_caption_close()

    def caption_height(self, width: int) -> int:
        self._ruler.setTextWidth(width)
        return math.ceil(self._ruler.size().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        for pane in self._all_panes:
            pane._keep_caption_close()

    def _keep_caption_close(self) -> None:
        """The height that a map does not need goes above its caption, and not between the two."""
        if self.caption.isHidden():
            self.setContentsMargins(0, 0, 0, 0)
            return
        # Captions of one height, and no odd pixel for one pane, leave maps of one size.
        shown = [pane for pane in self._all_panes if not pane.isHidden()] or [self]
        is_wider = any(pane.width() < self.width() for pane in shown)
        is_higher = any(pane.height() < self.height() for pane in shown)
        height, margin = max(pane.caption_height(self.width() - is_wider) for pane in shown), 0
        if height != self.caption.maximumHeight():
            self.caption.setFixedHeight(height)
        if self.canvas.view == FITTED:
            room = QRectF(0, 0, self.width() - is_wider, self.height() - is_higher - height)
            picture = lay_out(room, self.canvas.scene)
            margin = max(int(picture.room.height() - picture.box.height()) // 2 - em(self), 0)
        self.setContentsMargins(0, margin, int(is_wider), margin + is_higher)

    def _glide_ms(self, moment: Moment) -> int:
        """0 unless the agent has taken exactly one more step."""
        if (before := self._shown) is None:
            return 0
        if moment.frame.walk is not None:
            return WALKING_GLIDE_MS if moment.walked == before.walked + 1 else 0
        if moment.steps_taken != before.steps_taken + 1:
            return 0
        if moment.frame.doing != "playing":
            return STEP_GLIDE_MS
        pace = self._session.pace
        return min(int(850 / pace), 400) if pace <= FASTEST_GLIDE else 0
