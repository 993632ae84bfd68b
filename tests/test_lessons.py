"""Each lesson's claims, held by doing what it says with its own set-up."""

import re
from collections import deque
from typing import get_args

import numpy as np
import pytest
from pytest import approx

from gridlab import Run, compare, solve
from gridlab.engine import stops
from gridlab.engine.walk import greedy_walk, returns_along
from gridlab.engine.wording.bellman import look_ahead_rows
from gridlab.files.lessons import Extra, Wording, paragraphs
from gridlab.files.worlds import built_in_names, read_built_in
from gridlab.gui.running.keeper import Lineup
from gridlab.language import format_number
from gridlab.methods.records import How
from tests.translation.update import ROOT, read_translations

NAMES = built_in_names("lessons")
UP, RIGHT, DOWN = 0, 1, 2


class Pupil:
    """Has one lesson open."""

    def __init__(self, name):
        self.file = read_built_in(name, "lessons")
        self.world, self.setup = self.file.world, self.file.setup

    def run(self, algorithm=None, **changes):
        setup = self.setup.switched_to(algorithm) if algorithm else self.setup
        return Run(self.world, setup, **changes)

    def pair(self, **changes):
        second = self.file.second._replace(**changes)
        lineup = Lineup(self.world, self.setup, second)
        return lineup.grouped([Run(self.world, it) for it in lineup.setups(has_log=False)])

    def trained(self, algorithm=None, **changes):
        run = self.run(algorithm, **changes)
        run.advance()
        return run

    def compared(self, **changes):
        plan = self.file.experiment
        return compare(
            self.world,
            self.file.agents,
            plan.runs,
            plan.episodes,
            plan.seed,
            measures=[plan.measure],
            verdicts=True,
            over=plan.over,
            values=plan.values,
            **changes,
        )

    def reads(self, *numbers, decimals=2):
        """Both languages print each of these numbers, rounded so."""
        for language in ("en", "zh_CN"):
            text = " ".join(texts(self.file.lesson.in_language(language)))
            printed = re.findall(r"−?\d+(?:\.\d+)?", text)
            for number in numbers:
                assert format_number(round(float(number), decimals)) in printed


def texts(wording):
    return [" ".join(paragraphs(getattr(wording, key))) for key in Wording.model_fields]


def drive(run, arrows):
    names = {action.label: action.name for action in run.world.actions}
    for arrow in arrows:
        run.drive(names[arrow])
    return run


def walk(run):
    return greedy_walk(run.world, run.snapshot().arrows, 1000, run.setup.seed)


def distances(world):
    """Steps from each open cell to the nearest G, by breadth-first search."""
    cells = {(r, c): tile for r, row in enumerate(world.map) for c, tile in enumerate(row)}
    found = {cell: 0 for cell, tile in cells.items() if tile == "G"}
    queue = deque(found)
    while queue:
        r, c = queue.popleft()
        for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if cells.get(near, "#") != "#" and near not in found:
                found[near] = found[r, c] + 1
                queue.append(near)
    return np.array([found.get(cell, 0) for cell in cells])


def test_lessons_have_names_of_their_own_and_are_listed_in_the_docs():
    assert len(NAMES) == len(list((ROOT / "resources" / "lessons").glob("*.toml"))) >= 10
    assert set(NAMES).isdisjoint(built_in_names("worlds") + built_in_names("examples"))
    page = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
    assert [name for name in (*NAMES, *get_args(Extra)) if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_is_whole_in_both_languages(name):
    lesson = Pupil(name).file.lesson
    assert all(texts(lesson))
    assert all(re.search("[\u4e00-\u9fff]", text) for text in texts(lesson.translations["zh_CN"]))


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_names_controls_as_the_window_does(name):
    def bare(label):
        return re.sub(r"\(&\w\)|&|^[γελ] | ▶", "", label)

    def quoted(wording):
        return {bare(label) for label in re.findall("“(.+?)”", " ".join(texts(wording)))}

    labels = {
        (bare(source.format(name="α")), bare(translation.format(name="α")))
        for source, translation in read_translations().items()
        if "{" not in source.replace("{name}", "")
    }
    lesson = Pupil(name).file.lesson
    english, chinese = quoted(lesson), quoted(lesson.translations["zh_CN"])
    pairs = [pair for pair in labels if pair[0] in english and pair[1] in chinese]
    assert (english, chinese) == tuple(map(set, zip(*pairs, strict=True)))


def test_return_and_discount():
    pupil = Pupil("return-and-discount")
    run = pupil.run()
    far, near = (drive(run, keys).snapshot().path["reward"] for keys in ("→" * 6, "←←"))
    assert run.episodes == 2
    returns = [returns_along(*case)[0] for case in ((far, 0.5), (near, 0.5), (far, 0.9))]
    assert returns == approx([10 * 0.5**5, 0.5, 10 * 0.9**5])
    pupil.reads(*returns[:2], pupil.world.gamma)
    pupil.reads(returns[2], decimals=1)
    start = pupil.world.starts[0]
    assert solve(pupil.world).best[start].tolist() == [False, True]
    assert solve(pupil.world, gamma=0.5).best[start].tolist() == [True, False]


def test_evaluation_and_improvement():
    pupil = Pupil("evaluate-and-improve")
    run, acts = pupil.run(), pupil.world.has_actions
    for by_hand in (-1, -1 - 3 / 4, -1 - (1.75 + 2 + 2) / 4):
        assert run.snapshot().arrows[acts].all()
        run.advance(episodes=1)
        assert run.values[[1, 4, 11, 14]] == approx(by_hand)
        pupil.reads(by_hand)
    run.advance(episodes=1)
    assert not (run.snapshot().arrows & ~solve(pupil.world).best)[acts].any()
    run.advance()
    assert run.values == approx(-distances(pupil.world))
    random = pupil.trained("policy-evaluation").values[3]
    assert random == approx(-22)  # Sutton & Barto, Figure 4.1
    pupil.reads(random, run.values[3])


def test_value_spreads_one_cell_a_sweep():
    pupil = Pupil("value-spreads")
    run, far, start = pupil.run(), distances(pupil.world), pupil.world.starts[0]
    for sweep in range(1, 17):
        run.advance(episodes=1)
        assert run.values == approx(np.where((far > 0) & (far <= sweep), 0.95 ** (far - 1), 0))
    pupil.reads(far[start], run.values[start], pupil.world.gamma)

    run = pupil.run("q-learning")
    run.step()
    while not len(stops.at_the_goal(run.notes(), None)):
        run.step()
    assert run.t > 10 * far[start]
    assert np.count_nonzero(run.q) == 1


def test_monte_carlo_against_td():
    pupil = Pupil("monte-carlo-and-td")
    td, monte_carlo = pupil.pair().runs
    assert (td.source, monte_carlo.source) == ("own", "partner")
    for run in (td, monte_carlo):
        run.advance(episodes=1)
        assert set(run.snapshot().path["state"]) == {1, 2, 3}
    assert td.values[1:6] == approx([0.45, 0.5, 0.5, 0.5, 0.5])
    assert monte_carlo.values[1:6] == approx([0.45, 0.45, 0.45, 0.5, 0.5])
    pupil.reads(*td.values[1:3])

    td, monte_carlo = (np.array(it.bias_variance)[:, -1] for it in pupil.compared().agents)
    bias, variance = td / monte_carlo
    assert bias > 1
    assert variance == approx(1 / 3, abs=0.05)


def test_n_between_them():
    pupil = Pupil("how-many-steps")
    run = pupil.run()
    run.advance(episodes=1)
    assert set(np.flatnonzero(run.values)) == set(run.snapshot().path["state"][-4:])

    best = pupil.compared().best("rms-error")
    assert [(it.setup["n"], it.value) for it in best] == [(1, 0.8), (4, 0.4), (64, 0.03)]
    errors = [it.score("rms-error").mean for it in best]
    assert errors[1] < errors[0] < errors[2]  # as in Sutton & Barto, Figure 7.2
    pupil.reads(*errors, *(it.value for it in best))


def test_exploring():
    pupil = Pupil("exploring")
    assert set(pupil.trained().returns) == {1}
    hopeful = pupil.trained(initial=10)
    assert hopeful.setup["epsilon"] == 0
    assert set(hopeful.returns[-100:]) == {10}

    _, steady, decaying, starts = (
        np.mean(it.by_run["last greedy-return"] > 9) for it in pupil.compared().agents
    )
    assert steady == approx(1 / 5, abs=0.05)
    assert min(decaying, starts) >= 0.95


def test_sarsa_against_q_learning():
    pupil = Pupil("on-the-cliff")
    pair = pupil.pair()
    sarsa, q_learning = pair.runs
    while np.array_equal(sarsa.q, q_learning.q):
        before = sarsa.q
        pair.step()
    step = sarsa.notes().steps[0]
    ahead = before[step["next_state"]]
    assert step["next_how"] == How.EXPLORING
    assert (sarsa.q <= q_learning.q).all()
    pupil.reads(pair.t, ahead[step["next_action"]], ahead.max())

    # What the lesson asks, and leaves for the student to see.
    sarsa, q_learning = pupil.pair(steps="own-by-episode").runs
    sarsa.advance()
    q_learning.advance()
    assert walk(sarsa).ending == "goal"
    assert set(walk(sarsa).path["state"]).isdisjoint(range(25, 35))
    assert walk(q_learning).path["state"].tolist() == [36, *range(24, 36)]
    sarsa, q_learning = (it.score("late return").mean for it in pupil.compared().agents)
    assert sarsa > q_learning + 15


@pytest.mark.parametrize(
    ("learner", "planner", "policy", "by_hand"),
    [
        # At random, the cells are worth -12 and -8. At best, each takes 1 / 0.8 steps to leave.
        ("sarsa", "policy-evaluation", "random", [-1 - 0.8 * 8 - 0.2 * 12, -1 - 0.2 * 8]),
        ("q-learning", "value-iteration", "optimal", [-2 / 0.8, -1 / 0.8]),
    ],
)
def test_samples_of_the_bellman_equations(learner, planner, policy, by_hand):
    pupil = Pupil("sampling-bellman")
    pupil.reads(*by_hand)
    assert solve(pupil.world, policy=policy).q[:2, RIGHT] == approx(by_hand)
    assert pupil.trained(learner).q[:2, RIGHT] == approx(by_hand, abs=0.1)
    last = pupil.trained(planner).snapshot()
    label, _, result = look_ahead_rows(last.notes)[RIGHT]
    assert (label, float(result.replace("−", "-"))) == ("q(→)", approx(by_hand[1]))


def test_off_policy_learning_from_driving():
    pupil = Pupil("you-drive")
    good, bad = "↑→→↓" * 4, "↑→↓" * 2
    route, fall = ([2, 1, 0, 3], [DOWN, RIGHT, RIGHT, UP]), (1, DOWN)
    run = drive(pupil.run(), good)
    before = run.q
    assert before[route] == approx(10 * 0.9 ** np.arange(4))
    pupil.reads(*before[route], decimals=1)
    assert np.argwhere(drive(run, bad).q != before).tolist() == [list(fall)]
    assert (walk(run).ending, len(walk(run).path)) == ("goal", 4)

    sarsa = drive(pupil.run("sarsa"), good)
    assert sarsa.q[route] == approx(before[route])
    assert drive(sarsa, bad).q[0, RIGHT] == approx(0.9 * (-100 + 0.9 * 7.29))
    pupil.reads(sarsa.q[0, RIGHT], decimals=0)


def test_traces():
    pupil = Pupil("traces")
    run = drive(pupil.run(), "→" * 5)
    assert not run.q.any()
    q = drive(run, "→").q
    assert q[q != 0] == approx(0.5 * 0.81 ** np.arange(5, -1, -1))
    pupil.reads(*q[q != 0][[0, -1]], pupil.world.gamma * pupil.setup["lambda"])
    q = drive(pupil.run(lambda_=0), "→" * 6).q
    assert np.argwhere(q).tolist() == [[12, RIGHT]]

    with_traces, without = (it.mean_steps[1] for it in pupil.compared().agents)
    assert with_traces < without / 2


def test_planning():
    pupil = Pupil("planning")
    run, unplanned = pupil.run(), pupil.run(planning_steps=0)
    run.advance(episodes=1)
    assert distances(pupil.world)[run.values != 0].tolist() == [1]
    run.advance(episodes=1)
    unplanned.advance(episodes=2)
    assert np.count_nonzero(unplanned.values) == 2
    assert (~run.snapshot().arrows.all(axis=1)).tolist() == (run.values != 0).tolist()
    pupil.reads(*run.steps, np.count_nonzero(run.values), np.count_nonzero(pupil.world.has_actions))

    none, few, many = (np.argmax(it.mean_steps < 20) + 1 for it in pupil.compared().agents)
    assert (many, few) == (3, 6)
    assert 25 <= none <= 30  # Sutton & Barto, Example 8.1, have about 3, 5 and 25
