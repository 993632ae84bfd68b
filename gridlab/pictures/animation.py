"""An episode or a training run as a GIF."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.errors import InputError
from gridlab.files.saving import writing_atomically
from gridlab.language import tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, in_light_colors
from gridlab.pictures.map.lettering import type_size
from gridlab.pictures.map.moves import moves_of
from gridlab.pictures.map.painting import paint_scene
from gridlab.pictures.map.scene import Scene
from gridlab.pictures.saving import MAP_ROOM, snug

TRAINING_FRAMES, EPISODE_FRAMES = 60, 150  # at most
MOST_ENTRIES = 10_000_000  # in all frames together
TRAIL_STEPS = 40
FRAME_MS, LAST_FRAME_MS = 140, 2000


def training_frames(run: Run) -> list[Snapshot]:
    """Episode ends up to the present, closer together early on, where most changes."""
    if not run.episodes:
        raise InputError(tr("There is nothing to animate yet: finish an episode first"))
    scout, shares = run.player.scout(), np.linspace(0, 1, _affordable(run, TRAINING_FRAMES)) ** 2
    frames = []
    for episode in np.unique(np.round(shares * run.episodes).astype(int)).tolist():
        scout.seek_episode(episode)
        frames.append(Snapshot.of(scout.learner))
    return frames


def episode_frames(run: Run) -> list[Snapshot]:
    """This episode's steps up to the present. Of a long one, only the last."""
    if not run.t:
        raise InputError(tr("There is nothing to animate yet: take a step first"))
    scout = run.player.scout()
    length = int(run.learner.now["length"] or run.steps[-1])
    frames = []
    for t in range(run.t - min(length, _affordable(run, EPISODE_FRAMES)) + 1, run.t + 1):
        scout.seek(t)
        frames.append(Snapshot.of(scout.learner))
    return frames


def save_training_gif(path: str | Path, run: Run) -> None:
    save_gif(path, training_frames(run))


def save_gif(
    path: str | Path, frames: Sequence[Snapshot], progress: Callable[[int], None] = lambda _: None
) -> None:
    """`progress` is told how many frames are drawn, and may raise."""
    from PIL import Image

    last = _scene(frames[-1])
    scale = ColorScale.fit(last.values if last.values is not None else [])
    size = snug(last, MAP_ROOM * type_size()).toSize()
    caption = QRectF(8, 4, size.width() - 16, 1.8 * type_size())
    # At every episode's end the agent would only stand on the goal, and hide its name.
    hidden: dict[str, Any] = (
        {"agent": None, "move": None} if all(it.is_between_episodes for it in frames) else {}
    )
    pictures = []
    for count, frame in enumerate(frames, 1):
        image = QImage(
            size.width(), size.height() + int(caption.bottom()), QImage.Format.Format_RGBX8888
        )
        with in_light_colors(), QPainter(image) as painter:
            image.fill(colors().card)
            painter.setPen(colors().ink)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, _caption(frame))
            room = QRectF(0, caption.bottom(), size.width(), size.height())
            paint_scene(painter, room, replace(_scene(frame), scale=scale, **hidden))
        picture = Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits()))
        pictures.append(picture.convert("RGB").quantize(255, Image.Quantize.FASTOCTREE))
        progress(count)
    durations = [FRAME_MS] * (len(pictures) - 1) + [LAST_FRAME_MS]
    with writing_atomically(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )


def _affordable(run: Run, frames: int) -> int:
    return max(2, min(frames, MOST_ENTRIES // run.learner.agent.visits.size))


def _scene(snapshot: Snapshot) -> Scene:
    world, learns_q = snapshot.world, snapshot.method.learns_q
    values = np.where(world.acts[:, None], snapshot.table, np.nan)
    trail = moves_of(world, snapshot.path[-TRAIL_STEPS:])
    is_known = (snapshot.cell_visits > 0)[:, None] & (snapshot.method.learns != "given")
    return Scene(
        world,
        values if learns_q else values[:, 0],
        legend="Q" if learns_q else "V",
        tried=snapshot.tried if learns_q else snapshot.tried[:, 0],
        arrows=snapshot.arrows & is_known,
        agent=trail[-1].next_state if trail else None,
        move=trail[-1] if trail else None,
        trail=trail,
    )


def _caption(snapshot: Snapshot) -> str:
    count = snapshot.episodes + (not snapshot.is_between_episodes)
    fields = {"method": tr(snapshot.method.title), "n": count, "step": snapshot.moves}
    if snapshot.plan is not None:
        return tr("{method}: sweep {n:,}", **fields)
    return tr("{method}: episode {n:,}, step {step:,}", **fields)
