"""The watched script, its job and its verdict. They outlive the widgets."""

import os
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from gridlab.checking.verdict import RESULT_TITLES, Verdict
from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.playback import Playback
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import Progress
from gridlab.watching.script_run import ScriptRun
from gridlab.world import MDP

# While the script runs, its record is checked again after this long, and after so many times the
# length of the last check.
PAUSE_SECONDS, PAUSE_FACTOR = 0.7, 2


class WatchResult(NamedTuple):
    titles: list[str]  # of the script's trainings
    chosen: int = 0  # the one that is shown
    verdict: Verdict | None = None
    playback: Playback | None = None
    refusal: InputError | None = None  # which may be a question

    @property
    def has_wrong_update(self) -> bool:
        return self.playback is not None and self.playback.pause_at is not None


class WatchState:
    def __init__(self) -> None:
        self.request: WatchRequest | None = None
        self.hint: MDP | None = None  # the world that was open, which may be the script's
        self.progress = Progress()
        self.run: ScriptRun | None = None  # once the script has ended
        self.outcome: WatchResult | None = None  # until then, of the record so far
        self.index: int | None = None  # the training that the user chose
        self.page = "verdict"
        self.is_shown = False
        self.shown_at: int | None = None  # the step at which the record so far was put on the map
        self.may_follow = True  # whether the map is still to follow the running script
        self._running: Job[ScriptRun] | None = None
        self._checking: Job[WatchResult] | None = None
        self._typing: int | None = None  # the pipe from which the script's `input` reads
        self._began = self._next_look = 0.0
        self._seen = (0, 0)

    @property
    def is_running(self) -> bool:
        return self._running is not None

    @property
    def is_busy(self) -> bool:
        return self.is_running or self._checking is not None

    @property
    def takes_input(self) -> bool:
        return self._typing is not None

    def start(self, request: WatchRequest) -> None:
        self.close()
        self.request, self.run, self.outcome = request, None, None
        self.shown_at, self.may_follow, self._seen, self._next_look = None, True, (0, 0), 0.0
        progress = self.progress = Progress(sys.stderr.write if request.has_terminal else len)
        stdin, self._typing = (None, None) if request.has_terminal else os.pipe()

        def run(stop: threading.Event) -> ScriptRun:
            try:
                return request.run(stop.is_set, progress, stdin)
            finally:
                if stdin is not None:
                    os.close(stdin)

        self._running = Job("script", run)

    def type(self, line: str) -> None:
        if self._typing is not None:
            self.progress.text += line + "\n"
            with suppress(OSError):  # the script has just ended
                os.write(self._typing, line.encode(errors="replace") + b"\n")

    def stop(self) -> None:
        """What has been recorded by then is checked."""
        if self._running:
            self._running.stop()

    def change(self, **changes: object) -> None:
        """Of the request. The record is checked again, without running the script."""
        assert self.request is not None
        self.request = replace(self.request, **changes)  # type: ignore[arg-type]
        self.may_follow, self.shown_at = True, None
        if self.run or self.is_running:
            self._check()

    def poll(self) -> bool:
        """Says whether there is a new outcome."""
        try:
            if (running := self._running) and running.done():
                self.close()
                self.run = running.result()
                self._check()
            if (checking := self._checking) and checking.done():
                self._checking = None
                self._next_look = monotonic() + PAUSE_FACTOR * (monotonic() - self._began)
                self._next_look += PAUSE_SECONDS
                self.outcome = checking.result()
                return True
        except InputError as refusal:
            if not self.is_running:  # until then, the next steps may settle it
                self.outcome = WatchResult([], refusal=refusal)
                return True
        reader = self.progress.reader
        has_more = self._seen != (reader.episodes, reader.writes)
        is_settled = self.outcome is not None and self.outcome.has_wrong_update
        is_due = has_more and not is_settled and monotonic() > self._next_look
        if self.is_running and not self._checking and is_due:
            self._check()
        return False

    def close(self) -> None:
        for job in (self._running, self._checking):
            if job:
                job.stop()
        if self._typing is not None:
            os.close(self._typing)
        self._running = self._checking = self._typing = None

    def _check(self) -> None:
        request, run, progress, hint = self.request, self.run, self.progress, self.hint
        assert request is not None
        if self._checking:
            self._checking.stop()
        self._seen, self._began = (progress.reader.episodes, progress.reader.writes), monotonic()
        index = self.index

        def check(stop: threading.Event) -> WatchResult:
            return _outcome(request, run or progress.so_far(request.path.name), hint, index, stop)

        self._checking = Job("script-check", check)


def _outcome(
    request: WatchRequest,
    run: ScriptRun,
    hint: MDP | None,
    index: int | None,
    stop: threading.Event,
) -> WatchResult:
    # Imported on this thread and only now, since the window should not wait for them.
    from gridlab.checking.scripts.check import ScriptCheck
    from gridlab.checking.scripts.worked_updates import playback

    script = ScriptCheck(run, request.world, False, request.table, hint, stop.is_set)
    titles = [training.title for training in script.trainings]
    try:
        verdict, deciding = script.judge(*request.setups)
        if index is None or index >= len(titles):
            is_live = run.ending == "running" and verdict.result != "wrong"
            index = len(titles) - 1 if is_live else deciding
        check = script.as_meant(index, request.setups)[0]
    except InputError as refusal:
        return WatchResult(titles, index or 0, refusal=refusal)
    shown = verdict
    if index != deciding:
        text = tr("This is training {number} alone. The whole script is: {result}.")
        text = text.format(number=index + 1, result=tr(RESULT_TITLES[verdict.result]))
        shown = replace(check.verdict, conclusion=[text, *check.verdict.conclusion])
    return WatchResult(titles, index, shown, playback(check))
