"""References, comparisons and Why? on worlds that are not grids."""

import json

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

import gridlab
from gridlab import Run
from gridlab.analysis import summary
from gridlab.analysis.reference import reference, start_value
from gridlab.analysis.results import exact_level
from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.outcome import outcome_of
from gridlab.analysis.why.remedies import find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.cli.app import app
from gridlab.errors import InputError
from gridlab.methods.setup import Setup
from tests.references.judge import Judge

# Two starts, with actions of their own. The best are worth 4 and 10.
DOORS = gridlab.MDP(
    [
        ("hall", "knock", "out", 1, 4),
        ("hall", "leave", "out", 1, 2),
        ("yard", "climb", "out", 1, 10),
        ("yard", "dig", "out", 1, 1),
        ("yard", "leave", "out", 1, -2),
    ],
    starts=[("hall", 0.75), ("yard", 0.25)],
)
# Example 6.7 of Sutton & Barto.
BIAS = gridlab.MDP(
    [("A", "right", "end", 1, 0), ("A", "left", "B", 1, 0)]
    + [("B", f"b{n}", "end", 1, -0.1, 1) for n in range(10)],
    start="A",
)
RUNGS = [(rung, "up", rung + 1, 1, 100 * (rung == 7)) for rung in range(8)]
RUNGS += [(rung, "off", "ground", 1, 1) for rung in range(8)]
LADDER = gridlab.MDP(RUNGS, start=0, gamma=0.9)


def trained(world, agent, **parameters):
    run = Run(world, agent, **parameters)
    run.advance()
    return run


@pytest.mark.parametrize("agent", ["q-learning:epsilon=0.5", "sarsa:epsilon=0.5"])
def test_a_reference_weighs_the_starts_and_explores_only_what_a_state_has(agent):
    exact = reference(DOORS, Setup.parse(agent))
    assert exact.optimal_return == start_value(DOORS, exact.table) == approx(0.75 * 4 + 0.25 * 10)
    assert exact.limit_return == approx(0.75 * (4 + 3) / 2 + 0.25 * (10 + 3) / 2)
    untrained = Run(DOORS, agent).q
    assert exact.rms_error(untrained) == approx(np.sqrt((16 + 4 + 100 + 1 + 4) / 5))


@pytest.mark.slow
def test_every_measure_is_finite():
    measures = ["rms-error", "greedy-return", "start-value", "bias-variance", "total-reward"]
    agents = ["q-learning:alpha=1,epsilon=1", "sarsa:behaviour=softmax", "td"]
    found = gridlab.compare(DOORS, agents, 5, 200, measures=measures, verdicts=True)
    assert all(np.isfinite([*summary.named_scores(it).values()]).all() for it in found.agents)
    scores = summary.named_scores(found[0])
    assert (scores["optimal"], scores["last_rms_error"]) == (1, 0)
    assert scores["last_greedy_return"] == found[0].curve("start-value").mean[-1] == approx(5.5)
    assert not (found[0].policy & ~DOORS.allowed).any()


@pytest.mark.slow
def test_figure_6_5():
    single, double = gridlab.compare(
        BIAS, ["q-learning", "double-q"], 1000, 300, measures="first-action", action="left",
        verdicts=True,
    ).agents  # fmt: skip
    left, doubly = (it.curve("first-action").mean for it in (single, double))
    assert left[0] == approx(0.5, abs=0.05) and left[15:35].mean() > 0.85
    assert left[-20:].mean() == approx(0.11, abs=0.03)
    assert doubly[5:].max() < 0.55 and doubly[-20:].mean() == approx(0.07, abs=0.02)
    assert exact_level(single.stretches[0], "first-action") == approx(0.05)


def test_first_actions_are_those_of_the_single_run():
    found = gridlab.compare(BIAS, "q-learning", 1, 50, 7, measures="first-action", action="left")
    went_left = trained(BIAS, "q-learning", seed=7, episodes=50).steps == 2
    assert found[0].curve("first-action").mean.tolist() == went_left.tolist()


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"measures": "first-action", "action": "b1"}, "No start has the action"),
        ({"measures": "first-action", "steps": 10}, "counted in episodes"),
        ({"over": "slip", "values": [0, 0.1]}, "slip"),
        ({"slip": 0.1}, "slip"),
    ],
)
def test_what_makes_no_sense_is_refused(keywords, words):
    with pytest.raises(InputError, match=words):
        gridlab.compare(BIAS, "sarsa", 2, 10, **keywords)


def test_a_world_that_never_ends_has_no_column_for_loops():
    world = gridlab.MDP([("on", "stay", "on", 1, 1), ("on", "rest", "on", 1, 0)], gamma=0.5)
    found = gridlab.compare(world, "q-learning", 2, 2, verdicts=True)
    headings = [column.heading for column in summary.summary(found, "return")]
    assert headings == ["Return", "Greedy return", "Optimal", "RMS error"]


def test_why_finds_a_far_reward_and_a_remedy():
    run = trained(LADDER, "q-learning")
    snapshot, standard = run.snapshot(), Standard(LADDER, run.setup)
    # Eight steps up, the last of which pays: 100 × 0.9⁷.
    assert "is worth 1, and should come near 47.8" in outcome_of(snapshot, standard).text
    cause = cause_of(evidence := Evidence(snapshot, run.steps, standard))
    assert (cause.id, cause.cells) == ("near-reward", (LADDER.state(8),))
    setup = find_remedy(evidence, cause, seconds=60).setup
    assert Judge(LADDER, setup).has_learned(trained(LADDER, setup, seed=100).q)


def test_the_commands(tmp_path):
    path = tmp_path / "ladder.toml"
    path.write_text(f"start = 0\ngamma = 0.9\ntransitions = {json.dumps(RUNGS)}")

    def output(*arguments):
        result = CliRunner().invoke(app, [arguments[0], str(path), *arguments[1:]])
        assert result.exit_code == 0, result.output
        return result.stdout

    assert json.loads(output("train", "q-learning", "--why", "--json"))["diagnosis"]["cells"] == [8]
    assert "Marked, the better reward: 8" in output("train", "q-learning", "--why")
    assert "First action" in output("compare", "sarsa", "--runs", "3", "--action", "up")
    compared = json.loads(output("compare", "sarsa", "--runs", "3", "--action", "up", "--json"))
    assert compared["action"] == "up" and len(compared["agents"][0]["mean_first_action"]) == 500
