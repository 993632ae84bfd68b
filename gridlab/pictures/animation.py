"""An episode or a training run as a GIF, and single frames as arrays."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.errors import InputError
from gridlab.files.saving import writing_atomically
from gridlab.language import tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, in_light_colors
from gridlab.pictures.drawings import snug, usual_room
from gridlab.pictures.lettering import Typeface, Writer, in_type_size
from gridlab.pictures.painting import paint_scene
from gridlab.pictures.scene import Scene
from gridlab.pictures.subjects import snapshot_layers

TRAINING_FRAMES, EPISODE_FRAMES = 60, 150  # at most
MOST_ENTRIES = 10_000_000  # in all frames together
TYPE_SIZE = 13  # pixels
FRAME_MS, LAST_FRAME_MS = 140, 2000


def training_frames(run: Run) -> list[Snapshot]:
    """Episode ends up to the present, closer together early on, where most changes."""
    if not run.episodes:
        raise InputError(tr("There is nothing to animate yet: finish an episode first"))
    fork, shares = run.fork(), np.linspace(0, 1, _affordable(run, TRAINING_FRAMES)) ** 2
    frames = []
    for episode in np.unique(np.round(shares * run.episodes).astype(int)).tolist():
        fork.seek_episode(episode)
        frames.append(fork.snapshot(with_notes=False))
    return frames


def episode_frames(run: Run) -> list[Snapshot]:
    """This episode's steps up to the present. Of a long one, only the last."""
    if not run.t:
        raise InputError(tr("There is nothing to animate yet: take a step first"))
    fork = run.fork()
    length = int(run.steps_in_episode or run.steps[-1])
    frames = []
    for t in range(run.t - min(length, _affordable(run, EPISODE_FRAMES)) + 1, run.t + 1):
        fork.seek(t)
        frames.append(fork.snapshot(with_notes=False))
    return frames


def save_gif(
    path: str | Path, frames: Sequence[Snapshot], progress: Callable[[int], None] = lambda _: None
) -> None:
    """`progress` is told how many frames are drawn, and may raise."""
    scenes = [_scene(frame) for frame in frames]
    scale = _one_scale(scenes)
    # At every episode's end the agent would only stand on the goal, and hide its name.
    if all(it.is_between_episodes for it in frames):
        scenes = [replace(scene, agent=None, move=None) for scene in scenes]
    pictures = []
    for count, (frame, scene) in enumerate(zip(frames, scenes, strict=True), 1):
        pixels = frame_pixels(replace(scene, scale=scale), _caption(frame))
        pictures.append(Image.fromarray(pixels).quantize(255, Image.Quantize.FASTOCTREE))
        progress(count)
    durations = [FRAME_MS] * (len(pictures) - 1) + [LAST_FRAME_MS]
    with writing_atomically(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )


def frame_pixels(scene: Scene, caption: str = "") -> np.ndarray:
    """As uint8 [y, x, red green blue]. Both sides are even, as video formats require."""
    with in_light_colors(), in_type_size(TYPE_SIZE):
        _, size = snug(_stand_in(scene), usual_room(scene.world))
        top = 2 * TYPE_SIZE if caption else 0
        width, height = (2 * math.ceil(side / 2) for side in (size.width(), size.height() + top))
        image = QImage(width, height, QImage.Format.Format_RGBX8888)
        image.fill(colors().card)
        with QPainter(image) as painter:
            Writer(painter, Typeface(TYPE_SIZE), colors().ink).write_within(
                width / 2, 0.6 * top, caption, width - 8
            )
            paint_scene(painter, QRectF(0, top, width, height - top), scene)
    return np.array(image.constBits()).reshape(height, width, 4)[..., :3].copy()


def _stand_in(scene: Scene) -> Scene:
    """What decides a frame's size. It is the same in all frames of an animation."""
    values = None if scene.values is None else np.zeros(scene.values.shape)
    arrows = None if values is None else scene.world.allowed
    return Scene(scene.world, values, arrows=arrows, rulers=scene.rulers)


def _affordable(run: Run, frames: int) -> int:
    return max(2, min(frames, MOST_ENTRIES // (run.world.size * len(run.world.actions))))


def _scene(snapshot: Snapshot) -> Scene:
    values = "action-values" if snapshot.method.learns_q else "values"
    return snapshot_layers(snapshot, has_route=False).scene((values, "policy", "agent"))


def _one_scale(scenes: list[Scene]) -> ColorScale:
    """For the last frame's values and the first one's, such as the 0 at which all began."""
    first, last = scenes[0].known_values, scenes[-1].known_values
    return ColorScale.fit(np.append(last, np.unique(first)))


def _caption(snapshot: Snapshot) -> str:
    text, n = (
        snapshot.family.progress.caption,
        snapshot.episodes + (not snapshot.is_between_episodes),
    )
    return tr(text, method=tr(snapshot.method.title), n=n, step=snapshot.moves)
