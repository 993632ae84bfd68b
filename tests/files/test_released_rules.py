"""Rules that were written as the first release's "Adding a method" teaches still run."""

from dataclasses import replace

import pytest

import gridlab
from gridlab.engine.stages import StepStages
from gridlab.engine.wording import explain
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.loop import learning_loop
from gridlab.methods.kernel.updating import adjust, form_target, step_size, update
from gridlab.methods.records import NONE, Role
from gridlab.methods.rules.one_step import q_learning_target


@rule
def hopeful_q(agent, S, A, R, S_next):
    delta = q_learning_target(agent, R, S_next) - agent.Q[S, A]
    agent.N[S, A] += 1
    alpha = step_size(agent.settings, agent.N[S, A])
    adjust(agent, Role.DIRECT, S, A, alpha if delta >= 0 else alpha / 10, delta, 1.0)


@rule
def shortsighted(agent, S, A, R, S_next):
    update(agent, S, A, form_target(agent, R, 0.0, 0.0, NONE, NONE))


@pytest.mark.parametrize(("own", "alpha"), [(hopeful_q, 0.05), (shortsighted, 0.5)])
@pytest.mark.slow
def test_it_learns_from_a_fall_and_explains_itself(monkeypatch, own, alpha):
    entry = replace(CATALOGUE["q-learning"], name="own", kernel=learning_loop(own))
    monkeypatch.setitem(CATALOGUE, "own", entry)
    run = gridlab.Run(gridlab.load("cliff"), "own", alpha=0.5)
    run.drive("right")
    assert run.q.min() == -100 * alpha
    shown = explain(run.snapshot(), StepStages(run.notes()).whole).rows[-1].expression
    assert shown == f"«0» + {alpha} × (−100)"
