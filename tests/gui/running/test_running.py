"""The worker and its controller, with no window."""

import threading

import numpy as np
import pytest

import gridlab
from gridlab.engine import stops
from gridlab.engine.background import Job
from gridlab.engine.run import Run
from gridlab.errors import InputError
from gridlab.gui.running import compiler, measures
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.keeper import Lineup
from gridlab.gui.running.measures import EntryValue
from gridlab.gui.running.worker import Worker
from gridlab.methods.exact.cancelling import stop_if
from gridlab.methods.setup import Setup
from tests.gui.lab import wait_until

CLIFF, SARSA = gridlab.load("cliff"), Setup.of("sarsa", episodes=5_000_000)


def refuse(*_):
    raise InputError("Refused")


def break_down(*_):
    raise RuntimeError("Broken")


def new_worker():
    may_load = threading.Event()
    may_load.set()
    return Worker(Lineup(CLIFF, SARSA), may_load)


@pytest.fixture
def worker(qapp):
    worker = new_worker()
    wait_until(lambda: worker.frames)
    yield worker
    worker.close()


def finish(worker, perform):
    """Returns when the worker has done this and rests, or has failed again and again."""
    done = []
    worker.send(perform, "plain")
    worker.send(done.append, "plain")
    wait_until(lambda: (done and worker.is_resting) or len(worker.failures) > 9)


@pytest.mark.parametrize("fail", [refuse, break_down])
def test_a_failing_curve_is_reported_once(worker, monkeypatch, fail):
    monkeypatch.setattr(EntryValue, "_measure", fail)
    finish(worker, lambda controller: controller.want(frozenset({EntryValue(36, 0)})))
    assert len(worker.failures) == 1


@pytest.mark.parametrize("fail", [refuse, break_down])
def test_a_run_that_fails_on_its_way_is_shown_as_paused(worker, monkeypatch, fail):
    monkeypatch.setattr(Run, "step", fail)
    finish(worker, RunController.race)
    assert (len(worker.failures), worker.frames[0].doing) == (1, "")


def test_an_error_elsewhere_leaves_the_curves_alone(worker):
    finish(worker, lambda controller: controller.want(frozenset({EntryValue(36, 0)})))
    finish(worker, break_down)
    assert list(worker.frames[0].curves) == [EntryValue(36, 0)]


@pytest.mark.parametrize("broken", [["frames"], ["frames", "reset"]])
def test_it_outlives_a_run_that_cannot_be_shown(worker, monkeypatch, broken):
    with monkeypatch.context() as patch:
        for name in broken:
            patch.setattr(RunController, name, break_down)
        finish(worker, RunController.pause)
    assert len(worker.failures) <= 2  # one for each command, at most
    finish(worker, lambda controller: controller.step(is_fine=False))
    assert worker.frames[0].snapshot.t == 1


def test_a_search_does_not_go_on_in_the_world_before_an_edit():
    controller = RunController(Lineup(CLIFF, SARSA), say=print)
    controller.run_until(stops.at_an_error_above(1e6), "")
    assert controller.doing == "searching"
    t, edited = controller.run.t, CLIFF.replace(step_reward=-2)
    controller.follow(Lineup(edited, SARSA))
    assert controller.work() is None
    controller.run.advance(episodes=3)

    straight = gridlab.Run(CLIFF, SARSA)
    straight.advance(steps=t)
    straight.change(edited)
    straight.advance(episodes=3)
    assert np.array_equal(controller.run.returns, straight.returns)


def test_a_fault_in_the_compiler_is_reported_once_and_the_run_goes_on(qapp, monkeypatch):
    monkeypatch.setattr(compiler, "is_loaded", lambda _: False)
    monkeypatch.setattr(compiler, "warm", lambda *_: None)
    monkeypatch.setattr(compiler, "load_kernel", break_down)
    worker = new_worker()
    wait_until(lambda: worker.failures)
    finish(worker, lambda controller: controller.step(is_fine=False))
    worker.close()
    assert list(worker.failures) == [
        "Sarsa could not be compiled, so it runs much more slowly. RuntimeError: Broken"
    ]
    assert worker.frames[0].snapshot.t == 1


def test_only_the_method_on_show_is_compiled(qapp, monkeypatch):
    compiled = []
    monkeypatch.setattr(compiler, "is_loaded", compiled.__contains__)
    monkeypatch.setattr(compiler, "warm", lambda *_: None)
    monkeypatch.setattr(compiler, "load_kernel", compiled.append)
    worker = new_worker()
    wait_until(lambda: compiled)
    finish(worker, lambda controller: controller.step(is_fine=False))
    worker.close()
    assert compiled == ["sarsa"]


def test_a_costly_curve_gives_way_to_a_command(worker, monkeypatch):
    began = []

    def endless(world, policy, steps, cancelled):
        began.append(True)
        while True:
            stop_if(cancelled)

    monkeypatch.setattr(measures, "true_return", endless)
    worker.send(lambda controller: controller.want(frozenset({measures.GreedyReturn()})), "plain")
    wait_until(lambda: began)
    worker.send(lambda controller: controller.step(is_fine=False), "plain")
    wait_until(lambda: worker.frames[0].snapshot.t == 1)
    assert not worker.failures


def test_a_job_keeps_its_result_or_its_fault_and_can_be_stopped():
    waiting = Job("test", lambda stop: stop.wait())
    assert not waiting.done()
    waiting.stop()
    assert waiting.result(60) is True
    assert str(Job("test", break_down).exception(60)) == "Broken"


def test_a_solver_that_fails_says_so(lab, user, monkeypatch):
    monkeypatch.setattr("gridlab.gui.running.solver.reference", lambda *_: 1 / 0)
    user.will("OK")
    lab.world("windy")
    wait_until(lambda: user.read)
    assert "exact answer could not be computed" in lab.failures.pop()
