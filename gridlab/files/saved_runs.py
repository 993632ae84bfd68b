"""A run in a file: a zip of one JSON header and NumPy arrays, holding the numbers themselves."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.engine.learner import Checkpoint
from gridlab.engine.run import Run
from gridlab.engine.soundness import is_sound
from gridlab.engine.timeline import Change, Event
from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.run_header import (
    Header,
    SavedAgent,
    SavedEvent,
    SavedRun,
    SavedSetting,
    read_header,
)
from gridlab.files.saved_tables import TableStore, read_saved_table
from gridlab.files.saving import MEGABYTE, check_size, naming, read_bytes, writing_atomically
from gridlab.files.worlds import parse_world
from gridlab.language import tr
from gridlab.methods.records import NONE, STEP
from gridlab.world.listed import ListedMDP

MAX_RUN_BYTES = 512 * MEGABYTE  # both packed and unpacked
MAX_HEADER_BYTES = 128 * MEGABYTE
# Besides the position, some checkpoints are kept so that going back stays quick.
SPARE_CHECKPOINTS, SPARE_BYTES = 64, 32 * MEGABYTE


class SavableRun(Run):
    __doc__ = Run.__doc__  # it is `gridlab.Run`

    def save(self, path: str | Path) -> None:
        """With its whole past, for `gridlab.load_run` and the window."""
        write_run(path, self)


class SavedRuns(NamedTuple):
    runs: tuple[SavableRun, ...]  # one, or a pair; each at its saved position
    document: WorldFile  # what was open


def write_run(path: str | Path, run: Run, document: WorldFile | None = None) -> None:
    write_runs(path, [run], document)


def write_runs(path: str | Path, runs: Sequence[Run], document: WorldFile | None = None) -> None:
    document = document or _latest_document(runs[0])
    arrays: dict[str, np.ndarray] = {}
    store = TableStore()
    header = Header(
        document=store.text(document),
        first=SavedAgent.of(document.setup) if document.setup else None,
        second=SavedAgent.of(document.second.setup) if document.second else None,
        runs=[_described(run, f"run-{n}/", arrays, store) for n, run in enumerate(runs, 1)],
        tables=store.tables,
    )
    arrays |= store.arrays()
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


def load_run(path: str | Path) -> SavableRun:
    """The run in a .gridrun file, where it stood and with its past. Of a pair, the first."""
    return read_runs(path).runs[0]


def read_runs(path: str | Path) -> SavedRuns:
    with naming(path):
        data = read_bytes(path, MAX_RUN_BYTES)
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()), MAX_RUN_BYTES)
                check_size(archive.getinfo("run.json").file_size, MAX_HEADER_BYTES)
                with archive.open("run.json") as member:
                    header = read_header(json.loads(member.read(MAX_HEADER_BYTES)))
                tables = {
                    name: read_saved_table(table, _Folder(archive, f"{name}/").read)
                    for name, table in header.tables.items()
                }
                runs = tuple(
                    _rebuilt(it, _Folder(archive, it.folder), tables) for it in header.runs
                )
                return SavedRuns(runs, _document(header, runs[0], tables))
        except InputError:
            raise
        except Exception:  # NumPy and zipfile meet damage with a dozen unrelated kinds of exception
            raise _damaged() from None


def _latest_document(run: Run) -> WorldFile:
    events = reversed(run.timeline.events)
    world, setup = next((it.changes[-1] for it in events if it.changes), run.timeline.beginning)
    return WorldFile(world, (setup,))


def _described(run: Run, folder: str, arrays: dict[str, np.ndarray], store: TableStore) -> SavedRun:
    """The run's part of the header. Its arrays are added to `arrays`."""
    timeline = run.timeline
    settings = {timeline.beginning: 0}

    def number_of(change: Change) -> int:
        return settings.setdefault(change, len(settings))

    events = [
        SavedEvent(
            t=event.t,
            action=event.action,
            next_action=event.next_action,
            changes=list(map(number_of, event.changes)),
        )
        for event in timeline.events
    ]
    checkpoints = [run.learner.save(), *_spare(timeline.checkpoints.kept)]
    numbers = [number_of(Change(it.world, it.setup)) for it in checkpoints]
    arrays |= {folder + name: array for name, array in _arrays(run, checkpoints)}
    return SavedRun(
        folder=folder,
        settings=[
            SavedSetting(world=store.text(WorldFile(world)), agent=SavedAgent.of(setup))
            for world, setup in settings
        ],
        events=events,
        checkpoints=numbers,
        end=timeline.end,
        episodes=timeline.episodes,
    )


def _spare(kept: list[Checkpoint]) -> list[Checkpoint]:
    room = min(SPARE_CHECKPOINTS, SPARE_BYTES // max(it.size for it in kept)) or 1
    return kept[:0:-1][:: len(kept) // room + 1]


def _arrays(run: Run, checkpoints: list[Checkpoint]) -> Iterator[tuple[str, np.ndarray]]:
    yield "returns", run.timeline.curves.returns[: run.timeline.episodes]
    yield "lengths", run.timeline.curves.lengths[: run.timeline.episodes]
    if run.experience is not None:
        yield "experience", run.experience[list(STEP.names or ())].astype(STEP)
    for number, checkpoint in enumerate(checkpoints):
        for name, array in checkpoint.arrays.items():
            yield f"{number}/{name}", array


class _Folder:
    """A run's arrays. They are read by name, and so are their fields: what gridlab has gained since
    the file was saved stays as it is in a new run, and what it has dropped is passed over."""

    def __init__(self, archive: zipfile.ZipFile, folder: str) -> None:
        self._archive, self._folder, self._members = archive, folder, set(archive.namelist())

    def has(self, name: str) -> bool:
        return f"{self._folder}{name}.npy" in self._members

    def read(self, name: str, blank: np.ndarray) -> np.ndarray:
        """An array like `blank`, or of any length if that has no rows."""
        with self._archive.open(f"{self._folder}{name}.npy") as member:
            saved = np.lib.format.read_array(member, allow_pickle=False)
        array = blank.copy() if len(blank) else np.zeros(len(saved), blank.dtype)
        _fill(array, saved)
        return array

    def read_checkpoint(
        self, number: int, setting: Change, blanks: Mapping[str, np.ndarray]
    ) -> Checkpoint:
        arrays = {
            name: blank.copy()
            if "memory." in name and not (blank.size and self.has(f"{number}/{name}"))
            else self.read(f"{number}/{name}", blank)
            for name, blank in blanks.items()
        }
        progress = arrays["progress"][0]
        return Checkpoint(int(progress["t"]), int(progress["episodes"]), *setting, arrays)


def _fill(array: np.ndarray, saved: np.ndarray) -> None:
    _require(array.shape == saved.shape and bool(array.dtype.names) == bool(saved.dtype.names))
    if array.dtype.names is None:
        np.copyto(array, saved, casting="safe")
    for field in {*(array.dtype.names or ())} & {*(saved.dtype.names or ())}:
        _fill(array[field], saved[field])


def _rebuilt(saved: SavedRun, folder: _Folder, tables: Mapping[str, ListedMDP]) -> SavableRun:
    settings = [
        Change(parse_world(it.world, as_draft=True, tables=tables).world, it.agent.setup())
        for it in saved.settings
    ]
    experience = folder.read("experience", np.zeros(0, STEP)) if folder.has("experience") else None
    run = SavableRun(*settings[0], experience=experience)
    for setting in settings:
        _check_fits(run, setting)

    timeline = run.timeline
    timeline.end, timeline.episodes = saved.end, saved.episodes
    timeline.curves.returns = folder.read("returns", np.zeros(saved.episodes))
    timeline.curves.lengths = folder.read("lengths", np.zeros(saved.episodes, np.int64))
    for event in saved.events:
        actions = event.action, event.next_action
        _require((timeline.events[-1].t if timeline.events else 0) < event.t <= saved.end)
        _require(all(NONE <= action < len(run.world.actions) for action in actions))
        timeline.events.append(Event(event.t, *actions, [settings[it] for it in event.changes]))

    blanks = run.learner.arrays()
    checkpoints = [
        folder.read_checkpoint(number, settings[setting], blanks)
        for number, setting in enumerate(saved.checkpoints)
    ]
    for checkpoint in checkpoints:
        _require(is_sound(checkpoint, timeline))
        timeline.checkpoints.add(checkpoint)
    run.player.load(checkpoints[0])
    return run


def _document(header: Header, run: Run, tables: Mapping[str, ListedMDP]) -> WorldFile:
    """Its agents keep the parameters that they had, or opening it would change the runs."""
    document = parse_world(header.document, as_draft=True, tables=tables)
    if tables:  # its text may name one, and would mean nothing outside this file
        document = replace(document, source="")
    if header.second and document.second:
        document = replace(document, second=document.second._replace(setup=header.second.setup()))
    setup = header.first.setup() if header.first else run.setup
    _check_fits(run, Change(document.world, setup))
    return document if document.setup in (None, setup) else document.with_setup(setup)


def _check_fits(run: Run, setting: Change) -> None:
    setting.setup.check(setting.world)
    _require(not run.must_restart_for(*setting))


def _require(condition: bool) -> None:
    if not condition:
        raise _damaged()


def _damaged() -> InputError:
    return InputError(tr("It is damaged, or is not a run that gridlab saved"))
