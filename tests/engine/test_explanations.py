"""The numbers that an explanation displays add up, and to the change in the table."""

import ast
import re

import numpy as np
import pytest

from gridlab import Run, World
from gridlab.engine.stages import StepStages, at_stage
from gridlab.engine.wording import explain
from gridlab.engine.wording.notation import SOURCE, UPDATED
from gridlab.engine.wording.story import outcome
from gridlab.engine.wording.sums import lambda_weights
from gridlab.methods.catalogue import CATALOGUE
from tests.references.cases import WORLDS, driven, run_of

SCENES = [
    ("slippery", {"alpha": 0.3, "max_steps": 5, "initial": "random", "n": 3, "kappa": 0.1}),
    (
        "noisy",
        {"alpha": "1/n", "behaviour": "softmax", "max_steps": 8, "n": 7, "order": "in-place"},
    ),
    ("deterministic", {"max_steps": 4, "traces": "accumulating", "visits": "every", "n": 1}),
]
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def unmarked(text):
    return text.translate(dict.fromkeys(map(ord, UPDATED + SOURCE)))


def worth(text):
    """The value of a displayed sum, and how far the rounding of its numbers could move that."""
    digits = str.maketrans(SUPERSCRIPTS + "−×", "0123456789-*")
    text = re.sub(f"([{SUPERSCRIPTS}]+)", r"**\1", unmarked(text)).translate(digits)
    tree = ast.parse(text, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):  # a panel's values share their decimals, two at least
            decimals = len(re.match(r"\d*\.?(\d*)", ast.get_source_segment(text, node))[1])
            node.rounding = 0.5 * 10.0**-decimals * (decimals >= 2)
    return _worth(tree.body)


def _worth(node):
    match node:
        case ast.Constant(x):
            return x, max(5e-4 * abs(x), node.rounding)
        case ast.UnaryOp(ast.USub(), operand):
            x, slack = _worth(operand)
            return -x, slack
        case ast.Call(ast.Name("max"), arguments):
            return max(map(_worth, arguments))
    (x, dx), (y, dy) = _worth(node.left), _worth(node.right)
    match node.op:
        case ast.Add():
            return x + y, dx + dy
        case ast.Sub():
            return x - y, dx + dy
        case ast.Mult():
            return x * y, abs(x) * dy + abs(y) * dx
        case ast.Div():
            return x / y, (dx + abs(x / y) * dy) / abs(y)
        case ast.Pow():
            return x**y, y * 5e-4 * abs(x**y)


def assert_shows(text, value, slack=0.0):
    shown, own_slack = worth(text)
    assert abs(shown - value) <= 1.01 * (slack + own_slack) + 1e-12, (text, value)


def assert_each_row_adds_up(rows, snapshot, stage):
    for label, expression, result in rows:
        if "…" in expression:
            update = snapshot.notes.updates[stage.focus]
            rewards = snapshot.path["reward"][-update["span"] :]
            gamma = snapshot.notes.setup.gamma(snapshot.notes.world)
            assert_shows(result, sum(R * gamma**k for k, R in enumerate(rewards)))
        elif label != "New policy":
            assert_shows(result, *worth(expression))


def assert_each_row_feeds_the_next(rows):
    results = {row.label: unmarked(row.result) for row in rows}
    expressions = {row.label: unmarked(row.expression) for row in rows}
    target = "Target G" if "Target G" in results else "Target"
    error = "Error" if "Error" in results else "TD error δ"
    links = [("Rewards", target), ("Mean of Q", target), (target, error), (error, "New value")]
    links += [("W / C", "New value"), ("New value", "Mean of both")]
    for earlier, later in links:
        if earlier in results and later in results:
            assert results[earlier] in expressions[later], rows


def check_step(snapshot, table_before):
    stages, updates = StepStages(snapshot.notes), snapshot.notes.updates
    table = table_before
    for stage in stages:
        staged = at_stage(snapshot, stage).table
        explanation = explain(snapshot, stage)
        rows = explanation.rows
        assert explanation.story and explanation.formula
        assert "{" not in "".join(explanation.story + explanation.remarks)
        assert_each_row_adds_up(rows, snapshot, stage)
        assert_each_row_feeds_the_next(rows)

        changed = {*map(tuple, np.argwhere(staged != table).tolist())}
        if rows and rows[-1].label in ("New value", "Mean of both"):
            entry = updates[stage.focus][["state", "action"]].tolist()
            assert_shows(rows[-1].result, staged[entry])
            if snapshot.plan is None and snapshot.method.estimate != "double":
                assert_shows(rows[-1].expression.split(" + ")[0], table[entry])
            changed -= {entry}
        if snapshot.method.reach == "traces" and stage.applied:
            for each in updates:
                entry = each["state"], each["action"]
                moved = each["alpha"] * each["delta"] * each["trace"]
                assert staged[entry] == table[entry] + moved
                changed -= {entry}
        assert not changed, "an entry changed without a word"
        check_source(snapshot, stage, table, table_before)
        table = staged
    assert np.array_equal(table, snapshot.table)
    assert np.array_equal(at_stage(snapshot, stages.whole).table, snapshot.table)


def check_source(snapshot, stage, table, table_before):
    """The number in the colour of the source is what the marked entry held when it was read."""
    if stage.focus is None or snapshot.method.estimate in ("double", "expected", "model"):
        return
    update, rows = snapshot.notes.updates[stage.focus], explain(snapshot, stage).rows
    read = table_before if stage.phase == "finish" else table
    for shown in re.findall("‹(.*?)›", "".join(row.expression for row in rows)):
        source = update[["source_state", "source_action"]].tolist()
        assert_shows(shown, 0 if source[0] < 0 else read[source])


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_displayed_numbers_add_up_to_the_change_in_the_table(name):
    for world, parameters in SCENES:
        run = run_of(WORLDS[world], name, evaluation_sweeps=2, planning_steps=2, **parameters)
        assert explain(run.snapshot(), None).formula
        run.advance(steps=3 if run.setup.method.kind == "planning" else 150)
        first = run.snapshot().table
        for _ in range(24):
            before = run.snapshot().table
            run.step()
            check_step(run.snapshot(), before)
        assert not np.array_equal(run.snapshot().table, first)


@pytest.mark.parametrize("name", ["n-step-sarsa", "td", "monte-carlo", "sarsa-lambda", "dyna-q"])
def test_they_add_up_where_a_change_has_cut_the_episode(name):
    run = driven(World.of("S....G", gamma=0.5), name, "right right right", n=3, initial="random")
    run.seek(2)
    before = run.snapshot().table
    run.seek(3)
    run.change(max_steps=77)
    assert run.episodes == 1 and not np.array_equal(run.snapshot().table, before)
    check_step(run.snapshot(), before)


def last_explanation(run):
    explanation = explain(run.snapshot(), StepStages(run.notes()).whole)
    return explanation, [tuple(map(unmarked, row)) for row in explanation.rows]


def test_a_fall_is_told_with_its_numbers():
    run = driven(World.of("SCG"), "q-learning", "right", alpha=0.5, gamma=0.9, initial=-10)
    explanation, rows = last_explanation(run)
    assert "(your choice). It fell at (0,1) and earned −100" in explanation.story[0]
    assert rows == [
        ("Target", "−100 + 0.9 × (−10)", "−109"),
        ("TD error δ", "−109 − (−10)", "−99"),
        ("New value", "−10 + 0.5 × (−99)", "−59.5"),
    ]


def test_sarsa_and_q_learning_each_give_the_others_target():
    run = Run(World.of("S.G"), "q-learning")
    run.learner.agent.Q[1] = [1, 5, 2, 3]
    run.drive("right")
    assert "↑\xa00, →\xa04, ↓\xa01, ←\xa02" in last_explanation(run)[0].remarks[0]

    run = driven(World.of("S..G"), "sarsa", "right", initial="random")
    q = Run(run.world, run.setup).q[1]
    run.drive(int(q.argmin()))
    run.seek(1)
    assert_shows(last_explanation(run)[0].remarks[0].split()[-1][:-1], -1 + q.max())


def test_monte_carlo_says_that_it_bootstraps_only_at_a_cut():
    for rows, says_so in (("S.G", True), ("SG", False)):
        run = driven(World.of(rows), "monte-carlo", "right", max_steps=1)
        assert (
            any(
                "Q stands in for the missing rewards" in it
                for it in last_explanation(run)[0].remarks
            )
            == says_so
        )


def test_a_whole_return_is_summed_in_one_line():
    run = driven(World.of("S.G", gamma=0.5), "monte-carlo", "right right")
    stages = StepStages(run.notes())
    first = explain(run.snapshot(), stages[stages.one_by_one[0]]).rows[0]
    assert (first.label, first.result) == ("Target G", "−1.5")


def test_the_first_stage_shows_the_agent_before_it_moves():
    run = driven(World.of("S.G"), "q-learning", "right")
    before = run.snapshot()
    run.drive("right")
    staged = at_stage(run.snapshot(), StepStages(run.notes())[0])
    assert (staged.state, staged.episodes, staged.moves) == (1, 0, 1)
    assert np.array_equal(staged.visits, before.visits) and len(staged.path) == 1


def test_the_weights_of_the_lambda_return():
    assert lambda_weights(0.5, 3) == [0.5, 0.25, 0.125, 0.125]


def stories(world, action, steps=40):
    """By the cell in which a first step lands."""
    told = {}
    for seed in range(steps):
        run = Run(world, "q-learning", seed=seed)
        run.drive(action)
        told[world.cell(run.notes().steps[0]["landed"])] = outcome(run.notes())
    return told


def test_a_slip_is_told_apart_from_the_choice():
    told = stories(World.of(".../.S./.H.", slip=2 / 3), "right")
    assert "it chose → (your choice). It slipped ↓. It fell at (2,1)" in told[2, 1]
    assert "slipped ↑" in told[0, 1]
    assert "slipped" not in told[1, 2]


def test_the_wind_is_told_apart_from_the_choice():
    told = stories(World.of("../../S./..", wind=[1, 0], gusts=True), "right")
    assert "wind" not in told[2, 1]
    assert "The wind blew it 1 ↑." in told[1, 1]
    assert "The wind blew it 2 ↑." in told[0, 1]
