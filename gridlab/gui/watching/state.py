"""The watched script, its job and its verdict. They outlive the widgets."""

import threading
from dataclasses import replace
from typing import NamedTuple

from gridlab.checking.verdict import Verdict
from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.watching.playback import Playback
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import Output, ScriptRun


class WatchResult(NamedTuple):
    titles: list[str]  # of the script's trainings
    chosen: int = 0  # the one that was checked
    verdict: Verdict | None = None
    playback: Playback | None = None
    refusal: InputError | None = None  # which may be a question


class WatchState:
    def __init__(self) -> None:
        self.request: WatchRequest | None = None
        self.output = Output()
        self.run: ScriptRun | None = None
        self.outcome: WatchResult | None = None
        self.index: int | None = None  # the training that the user chose
        self.page = "verdict"
        self.is_shown = False
        self._running: Job[ScriptRun] | None = None
        self._checking: Job[WatchResult] | None = None

    @property
    def is_running(self) -> bool:
        return self._running is not None

    @property
    def is_busy(self) -> bool:
        return self.is_running or self._checking is not None

    def start(self, request: WatchRequest) -> None:
        self.close()
        self.request, self.run, self.outcome, self.output = request, None, None, Output()
        output = self.output
        self._running = Job("script", lambda stop: request.run(stop.is_set, output))

    def stop(self) -> None:
        """What has been recorded by then is checked."""
        if self._running:
            self._running.stop()

    def change(self, **changes: object) -> None:
        """Of the request. The record is checked again, without running the script."""
        assert self.request is not None
        self.request = replace(self.request, **changes)  # type: ignore[arg-type]
        self._check()

    def poll(self) -> bool:
        """Says whether there is a new outcome."""
        try:
            if (running := self._running) and running.done():
                self._running = None
                self.run = running.result()
                self._check()
            if (checking := self._checking) and checking.done():
                self._checking = None
                self.outcome = checking.result()
                return True
        except InputError as refusal:
            self.outcome = WatchResult([], refusal=refusal)
            return True
        return False

    def close(self) -> None:
        for job in (self._running, self._checking):
            if job:
                job.stop()
        self._running = self._checking = None

    def _check(self) -> None:
        request, run, index = self.request, self.run, self.index
        if request and run:
            self.close()
            self._checking = Job("script-check", lambda stop: _outcome(request, run, index, stop))


def _outcome(
    request: WatchRequest, run: ScriptRun, index: int | None, stop: threading.Event
) -> WatchResult:
    # Imported on this thread and only now, since the window should not wait for them.
    from gridlab.checking.scripts.check import ScriptCheck
    from gridlab.checking.scripts.worked_updates import playback

    script = ScriptCheck(run, request.table)
    titles = [training.title for training in script.trainings]
    if index is None or index >= len(titles):
        index = script.meant_for(request.setup)[0] if request.setup else 0
    try:
        check = script.check(index, request.world, request.setup, stop.is_set)
    except InputError as refusal:
        return WatchResult(titles, index, refusal=refusal)
    return WatchResult(titles, index, check.verdict, playback(check))
