"""A run in a file: a zip of one JSON header and NumPy arrays, holding the numbers themselves."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gridlab.engine.learner import Checkpoint
from gridlab.engine.run import Run
from gridlab.engine.soundness import is_sound
from gridlab.engine.timeline import Change, Event
from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.saving import MEGABYTE, check_size, naming, read_bytes, writing_atomically
from gridlab.files.worlds import parse_world, world_to_toml
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import NONE, STEP

FORMAT = 1
MAX_RUN_BYTES = 512 * MEGABYTE  # both packed and unpacked
MAX_HEADER_BYTES = 128 * MEGABYTE
# Besides the position and the end, some moments are kept so that going back stays quick.
SPARE_MOMENTS, SPARE_BYTES = 64, 32 * MEGABYTE

Count = Annotated[int, Field(ge=0, lt=2**62)]


class Header(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int
    document: str  # a world file
    settings: list[str]  # each world and agent that the run has had, as a world file
    # Each event's step, the driver's A and A′, and the settings that it changed to.
    events: list[tuple[Count, int, int, list[Count]]]
    moments: list[Count]  # the settings of each saved moment; the first moment is the position
    end: Count
    episodes: Annotated[int, Field(ge=0, le=MAX_EPISODES)]


def write_run(path: str | Path, run: Run, document: WorldFile | None = None) -> None:
    timeline = run.timeline
    settings = {timeline.beginning: 0}

    def number_of(change: Change) -> int:
        return settings.setdefault(change, len(settings))

    events = [
        (event.t, event.action, event.next_action, list(map(number_of, event.changes)))
        for event in timeline.events
    ]
    changes = (change for event in reversed(timeline.events) for change in event.changes[::-1])
    latest = next(changes, timeline.beginning)
    moments = [run.learner.save(), *_spare_moments(timeline.checkpoints.kept)]
    moment_settings = [number_of(Change(it.world, it.setup)) for it in moments]
    header = Header(
        format=FORMAT,
        document=world_to_toml(document or WorldFile(latest.world, (latest.setup,))),
        settings=[world_to_toml(WorldFile(world, (setup,))) for world, setup in settings],
        events=events,
        moments=moment_settings,
        end=timeline.end,
        episodes=timeline.episodes,
    )
    arrays = {
        "returns": timeline.curves.returns[: timeline.episodes],
        "lengths": timeline.curves.lengths[: timeline.episodes],
        **({} if run.experience is None else {"experience": _as_steps(run.experience)}),
        **{
            f"{n}/{name}": array
            for n, it in enumerate(moments)
            for name, array in it.arrays.items()
        },
    }
    text = header.model_dump_json().encode()
    with naming(path):  # or it could not be opened again
        check_size(len(text), MAX_HEADER_BYTES)
        check_size(len(text) + sum(it.nbytes + 1000 for it in arrays.values()), MAX_RUN_BYTES)
    with (
        writing_atomically(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("run.json", text)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


def read_run(path: str | Path) -> tuple[Run, WorldFile]:
    """The run at its saved position, and the document that was open."""
    with naming(path):
        data = read_bytes(path, MAX_RUN_BYTES)
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()), MAX_RUN_BYTES)
                return _rebuild(_read_header(archive), archive)
        except InputError:
            raise
        except Exception:  # NumPy and zipfile meet damage with a dozen unrelated kinds of exception
            raise _damaged() from None


def _spare_moments(kept: list[Checkpoint]) -> list[Checkpoint]:
    room = min(SPARE_MOMENTS, SPARE_BYTES // max(it.size for it in kept)) or 1
    return kept[:0:-1][:: len(kept) // room + 1]


def _as_steps(experience: np.ndarray) -> np.ndarray:
    return experience[list(STEP.names or ())].astype(STEP)


def _read_header(archive: zipfile.ZipFile) -> Header:
    check_size(archive.getinfo("run.json").file_size, MAX_HEADER_BYTES)
    with archive.open("run.json") as member:
        fields = json.loads(member.read(MAX_HEADER_BYTES))
    if fields["format"] > FORMAT:
        raise InputError(tr("It was saved by a newer gridlab. Update gridlab to open it."))
    return Header.model_validate(fields)


def _rebuild(header: Header, archive: zipfile.ZipFile) -> tuple[Run, WorldFile]:
    def read(name: str, dtype: np.dtype, shape: tuple[int, ...] | None) -> np.ndarray:
        """With no `shape`, any number of rows."""
        with archive.open(f"{name}.npy") as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
        _require(array.dtype == dtype and array.shape == (shape or (len(array),)))
        return array

    document = parse_world(header.document)
    settings = [Change(it.world, it.agents[0]) for it in map(parse_world, header.settings)]
    has_experience = "experience.npy" in archive.namelist()
    run = Run(*settings[0], experience=read("experience", STEP, None) if has_experience else None)
    for world, setup in [*settings, (document.world, document.setup or settings[0].setup)]:
        setup.check(world)
        _require(not run.must_restart_for(world, setup))

    timeline = run.timeline
    timeline.end, timeline.episodes = header.end, header.episodes
    for name in ("returns", "lengths"):
        curve = read(name, getattr(timeline.curves, name).dtype, (header.episodes,))
        setattr(timeline.curves, name, curve)
    for t, action, next_action, changes in header.events:
        is_in_order = (timeline.events[-1].t if timeline.events else 0) < t <= header.end
        _require(
            is_in_order and all(NONE <= a < len(run.world.actions) for a in (action, next_action))
        )
        timeline.events.append(Event(t, action, next_action, [settings[it] for it in changes]))
    moments = [_read_moment(n, settings[it], run, read) for n, it in enumerate(header.moments)]
    for moment in moments:
        timeline.checkpoints.add(moment)
    run.player.load(moments[0])
    return run, document


def _read_moment(
    number: int, settings: Change, run: Run, read: Callable[..., np.ndarray]
) -> Checkpoint:
    arrays = {
        name: read(f"{number}/{name}", blank.dtype, None if name == "path" else blank.shape)
        for name, blank in run.learner.arrays().items()
    }
    progress = arrays["progress"][0]
    moment = Checkpoint(int(progress["t"]), int(progress["episodes"]), *settings, arrays)
    _require(is_sound(moment, run.timeline))
    return moment


def _require(condition: bool) -> None:
    if not condition:
        raise _damaged()


def _damaged() -> InputError:
    return InputError(tr("It is damaged, or is not a run that gridlab saved"))
