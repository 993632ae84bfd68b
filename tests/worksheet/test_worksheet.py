"""The keys of worksheets, against the book's formulas worked on the printed numbers."""

import html
import re
from itertools import groupby

import numpy as np
import pytest

from gridlab import MDP, InputError, World, load
from gridlab.checking.practice.choosing import can_practise
from gridlab.engine.experience import check_possible
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import NONE, STEP
from gridlab.methods.setup import Setup
from gridlab.worksheet import text
from gridlab.worksheet.making import make_sheets

KNOWN = [it.name for it in CATALOGUE.values() if can_practise(it)]
WORLDS = {
    "cliff": load("cliff"),
    "slippery": load("four-by-three"),
    "gambler": load("gambler"),
    "endless": MDP(
        [("a", "go", "b", 1, 1), ("b", "go", "a", 1, 0), ("b", "stay", "b", 1, 2)], gamma=0.5
    ),
    "one state": MDP([("here", "pull", "end", 0.25, 4), ("here", "pull", "here", 0.75, -1)]),
}


def sheet_of(world, algorithm, **counts):
    return next(make_sheets(WORLDS.get(world) or load(world), Setup.parse(algorithm), **counts))


def words(blocks):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", " ".join(blocks))).split())


def by_the_book(sheet):
    """The new values, in order."""
    name, settings, world = sheet.task.method.name, sheet.task.parameters, sheet.task.world
    Q, gamma, new = sheet.tables.copy(), settings["gamma"], []
    if sheet.backups:
        V = Q[0, :, 0]
        for _, sweep in groupby(sheet.backups, lambda backup: backup.sweep):
            read = V if settings["order"] == "in-place" else V.copy()
            for s in (backup.state for backup in sweep):
                q = [
                    sum(
                        p * (r + gamma * read[to] * (not end))
                        for p, to, r, end in world.transitions(s, a)
                    )
                    for a in np.flatnonzero(world.allowed[s])
                ]
                V[s] = max(q) if name == "value-iteration" else np.mean(q)
                new.append(V[s])
        return new
    column = (lambda action: action) if sheet.task.method.learns_q else (lambda action: 0)
    for _, steps in groupby(enumerate(sheet.steps), lambda it: it[1].episode):
        episode, W = list(steps), 1
        n = len(episode) if sheet.task.method.reach == "episode" else settings.get("n", 1)
        is_backward = sheet.task.method.importance_sampling
        for t in range(len(episode))[:: -1 if is_backward else 1]:
            (place, step), used = episode[t], [it for _, it in episode[t : t + n]]
            own = sheet.extras["table"][place] - 1 if len(Q) > 1 else 0
            last, row = used[-1], Q[own, used[-1].next_state]
            if last.terminated:
                rest = 0
            elif len(Q) > 1:
                rest = Q[1 - own, last.next_state, row.argmax()]
            elif name == "expected-sarsa":
                rest = (1 - settings["epsilon"]) * row.max()
                rest += settings["epsilon"] * row[row > -np.inf].mean()
            elif name == "q-learning" or "dyna" in name or is_backward:
                rest = row.max()
            else:
                rest = row[column(last.next_action)]
            G = sum(gamma**k * it.reward for k, it in enumerate(used)) + gamma ** len(used) * rest
            alpha = (
                W / (sheet.extras["weight_sum"][place] + W) if is_backward else settings["alpha"]
            )
            alpha = 1 / sheet.extras["visit"][place] if alpha == "1/n" else alpha
            entry = own, step.state, column(step.action)
            Q[entry] += alpha * (G - Q[entry])
            new.append(Q[entry])
            W *= world.allowed[step.state].sum() * (Q[0, step.state].argmax() == step.action)
    return new


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(
    "algorithm", [*KNOWN, "td:n=3", "monte-carlo:alpha=1/n", "value-iteration:order=in-place"]
)
@pytest.mark.slow
def test_every_answer_follows_from_the_printed_numbers(world, algorithm):
    sheet = sheet_of(world, algorithm, questions=6)
    assert len(sheet.answers) == 6
    assert [it.value for it in sheet.answers] == pytest.approx(by_the_book(sheet))
    assert np.array_equal(sheet.tables, sheet.tables.round(sheet.decimals))
    assert sheet.has_a_terminal == (world != "endless")
    printed, key = words(text.sheet_blocks(sheet)), words(text.key_blocks(sheet, ""))
    assert all(it.entry in printed and it.entry in key for it in sheet.answers)
    if sheet.steps:
        rows = [
            (*it[:5], NONE if it.next_action is None else it[5], *it[6:], 0) for it in sheet.steps
        ]
        assert len(check_possible(sheet.task.world, np.array(rows, STEP))) == 6


@pytest.mark.parametrize("world", ["cliff", "frozen-lake", "bear", "blackjack"])
def test_a_question_tells_sarsa_from_q_learning_and_the_key_says_so(world):
    for sheet in make_sheets(load(world), Setup.of("sarsa"), variants=4):
        Q, gamma, key = sheet.tables[0].copy(), sheet.task.gamma, words(text.key_blocks(sheet, ""))
        gaps = []
        for step, answer in zip(sheet.steps, sheet.answers, strict=True):
            target = step.reward + gamma * Q[step.next_state].max() * (not step.terminated)
            gaps.append((Q[step.state, step.action] + target) / 2)
            Q[step.state, step.action] = answer.value
        theirs, ours = max(
            zip(gaps, sheet.answers, strict=True),
            key=lambda it: abs(it[0] - it[1].value) / (abs(it[1].value) + 1e-9),
        )
        assert abs(theirs - ours.value) >= 0.07 * abs(ours.value)
        assert (
            f"{theirs:g} You used the best next action, as Q-learning does".replace(
                "-0", "−0"
            ).lstrip("-")
            in key
        )


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "monte-carlo", "value-iteration"])
def test_the_numbers_need_no_calculator(algorithm):
    sheet = sheet_of("cliff", algorithm)
    entries = sheet.tables[0][sheet.task.world.has_actions].ravel()
    assert all(float(f"{it:.2g}") == it for it in entries) and len(set(entries)) > 10
    assert all(it.value == pytest.approx(round(it.value, 3), abs=1e-9) for it in sheet.answers)


@pytest.mark.parametrize("algorithm", ["q-learning", "value-iteration"])
@pytest.mark.slow
def test_each_student_has_other_numbers_and_a_seed_gives_the_same(algorithm):
    def printed(**counts):
        sheets = make_sheets(load("bear"), Setup.of(algorithm), questions=3, **counts)
        return [words(text.sheet_blocks(sheet)) for sheet in sheets]

    forty = printed(variants=40)
    assert len(set(forty)) == 40
    assert printed(variants=2) == forty[:2] != printed(variants=2, seed=1)


def test_of_a_large_table_only_the_rows_that_are_needed_are_printed():
    sheet = sheet_of("taxi", "q-learning")
    world, printed = sheet.task.world, words(text.sheet_blocks(sheet)).split("Use Q-learning")[0]
    for state in {step.state for step in sheet.steps} | {sheet.steps[0].next_state}:
        row = " ".join(f"{it:.{sheet.decimals}f}" for it in sheet.tables[0, state])
        assert f"{world.state_label(state)} {row}".replace("-", "−") in printed
    assert len(printed) < 2000


def test_a_name_stays_text():
    world = MDP([("<b>a", "x&y", "<b>a", 0.5, 1), ("<b>a", "x&y", "z", 0.5, 0)], name="<i>mine")
    sheet = next(make_sheets(world, Setup.of("sarsa")))
    blocks = [text.sheet_heading(sheet, ""), *text.sheet_blocks(sheet), *text.key_blocks(sheet, "")]
    assert "<b>a" not in "".join(blocks) and "<i>" not in "".join(blocks)
    assert "Q(<b>a, x&y)" in words(blocks)


@pytest.mark.parametrize(
    ("algorithm", "counts", "complaint"),
    [
        ("sarsa-lambda", {}, "no single update.*sarsa, q-learning"),
        ("sarsa", {"questions": 0}, "questions must be a whole number from 1 to 20"),
        ("sarsa", {"variants": 10**6}, "variants must be"),
        ("sarsa", {"seed": -1}, "seed must be"),
    ],
)
def test_refusals(algorithm, counts, complaint):
    with pytest.raises(InputError, match=complaint):
        make_sheets(World.of("S.G"), Setup.of(algorithm), **counts)
