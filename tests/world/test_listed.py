import itertools

import gymnasium
import numpy as np
import pytest

import gridlab
from gridlab import MDP, InputError

TOY = [
    ("low", "wait", "low", 1, -1),
    ("low", "climb", "high", "2/3", -2),
    ("low", "climb", "low", "1/3", -2),
    ("high", "jump", "home", 1, 10),
]


def outcomes(world, state, action):
    listed = world.transitions(world.state(state), world.action(action))
    return [(p, world.state_names[s], r, ends) for p, s, r, ends in listed]


def test_names_are_numbered_as_they_appear_and_a_state_has_only_its_own_actions():
    world = MDP(TOY)
    assert world.state_names == ("low", "high", "home")
    assert world.action_names == ("wait", "climb", "jump")
    assert world.allowed.tolist() == [[True, True, False], [False, False, True], [False] * 3]
    assert outcomes(world, "low", "climb") == [
        (2 / 3, "high", -2, False),
        (1 / 3, "low", -2, False),
    ]
    assert outcomes(world, "high", "jump") == [(1, "home", 10, True)]
    assert (world.starts.tolist(), world.start_chances.tolist()) == ([0, 1], [0.5, 0.5])


def test_lists_give_the_order_and_the_starts():
    world = MDP(TOY, states=["home", "high", "low"], starts=[["low", 0.9], ["high", "1/10"]])
    assert world.state("low") == 2
    assert dict(zip(world.starts, world.start_chances, strict=True)) == {2: 0.9, 1: 0.1}
    assert world.replace(start="high").starts.tolist() == [1]
    assert MDP([(0, 0, 1, 1, 0), (1, 0, 2, 1, 0)], start=0).starts.tolist() == [0]


def test_nearly_whole_chances_are_scaled_and_repeats_add():
    world = MDP(
        [("a", "go", "b", 0.333, 0)] * 2 + [("a", "go", "a", 0.333, 0), ("a", "go", "c", 0, 0)]
    )
    assert [it[:2] for it in outcomes(world, "a", "go")] == [
        (pytest.approx(2 / 3), "b"),
        (pytest.approx(1 / 3), "a"),
    ]


@pytest.mark.parametrize(
    "name", [(13, 2, 1), [13, 2, 1], "(13, 2, 1)", "[13,2,1]", (13, 2, True), np.array([13, 2, 1])]
)
def test_a_list_is_found_however_it_is_written(name):
    assert MDP([(5, "go", [13, 2, 1], 1, 0)]).state(name) == 1


def test_a_number_is_a_name_wherever_names_are_numbers():
    world = MDP([(5, 1, 0, 1, 0)])
    assert [world.state(5), world.state("5"), world.state(0), world.action(1)] == [0, 0, 1, 0]
    with pytest.raises(InputError, match="no state 1"):
        world.state(1)
    assert MDP(TOY).state(1) == 1


@pytest.mark.parametrize(
    ("row", "keys", "message"),
    [
        (("high", "rest", "low", 0.9, 0), {}, r"Row 5 \(state 'high', action 'rest'\).*0.9, not 1"),
        (("high", "rest", "low", -1, 0), {}, "Row 5.*'high'.*'rest'.*probability.*-1"),
        (("high", "rest", "low", "1/0", 0), {}, "Row 5.*probability.*'1/0'"),
        (("high", "rest", "low", True, 0), {}, "Row 5.*probability"),
        (("high", "rest", "low", 1, float("nan")), {}, "Row 5.*reward"),
        (("high", "rest", "low", 1, 10**400), {}, "Row 5.*reward"),
        (("high", "rest", "low", 1, 0, -1), {}, "Row 5.*deviation"),
        (("high", "rest", 1.5, 1, 0), {}, "Row 5.*name.*1.5"),
        (("high", "rest", {}, 1, 0), {}, "Row 5.*name"),
        (("high", "rest", "low", 1), {}, "Row 5 must be"),
        ("abcde", {}, "Row 5 must be"),
        (("high", "rest", "Low", 1, 0), {}, "Row 5.*'Low'.*typo for 'low'"),
        (("high", "rest", "lo w ", 1, 0), {}, "typo for 'low'"),
        (("high", "rest", "HOME", 1, 0), {}, "typo for 'home'"),
        ((5, "rest", "5", 1, 0), {}, "told apart"),
        (("high", "rest", "out", 1, 0), {"states": ["low", "high", "home"]}, "Row 5.*'out' is not"),
        (None, {"start": "lwo"}, "start 'lwo' is not a state"),
        (None, {"start": "home"}, "terminal"),
        (None, {"starts": [("low", 0.5)]}, "add up to 0.5"),
        (None, {"starts": [("low", 2), ("high", -1)]}, "'high'"),
        (None, {"start": "low", "starts": [("low", 1)]}, "not both"),
        (None, {"gamma": 2}, "gamma"),
        (None, {"slip": 0.1}, "Unknown key 'slip'"),
        (None, {"axes": ["x", "y"]}, "axes has 2"),
        (None, {"states": ["low", "low"]}, "twice"),
    ],
)
def test_bad_input_is_refused_with_its_place(row, keys, message):
    with pytest.raises(InputError, match=message):
        MDP([*TOY, row] if row else TOY, **keys)


def test_the_limits():
    assert MDP((s, 0, s + 1, 1, 0) for s in range(65_535)).size == 65_536
    assert len(MDP((0, a, 1, 1, 0) for a in range(256)).actions) == 256
    with pytest.raises(InputError, match="limit of 256 actions"):
        MDP((0, a, 1, 1, 0) for a in range(257))
    with pytest.raises(InputError, match=r"limit of .* outcomes"):
        MDP(itertools.repeat(TOY[0]))
    with pytest.raises(InputError, match="no transitions"):
        MDP([])


P = np.array([[[0.5, 0.5, 0], [0, 0.2, 0.8], [0, 0, 0]], [[0, 0, 1], [0, 0, 1], [0, 0, 0]]])


def test_arrays():
    world = MDP.from_arrays(P, [[1, 2], [3, -np.inf], [0, 0]], start=1, gamma=0.9)
    assert world.allowed.tolist() == [[True, True], [True, False], [False, False]]
    assert outcomes(world, 1, 0) == [(0.8, 2, 3, True), (0.2, 1, 3, False)]
    assert (world.starts.tolist(), world.gamma) == ([1], 0.9)
    assert outcomes(MDP.from_arrays(P, P * 10), 1, 0) == [(0.8, 2, 8, True), (0.2, 1, 2, False)]


def test_a_transposed_matrix_is_recognised():
    with pytest.raises(InputError, match=r"State 0, action 0.*columns add up to 1"):
        MDP.from_arrays(P.swapaxes(1, 2), np.zeros((3, 2)))
    with pytest.raises(InputError, match=r"0.9, not 1.$"):
        MDP.from_arrays(P * 0.9, np.zeros((3, 2)))
    with pytest.raises(InputError, match="R must be"):
        MDP.from_arrays(P, np.zeros((2, 3)))


def test_gymnasium_keeps_its_numbers_starts_and_endings():
    lake = gridlab.load(gymnasium.make("FrozenLake-v1"))
    assert np.flatnonzero(~lake.has_actions).tolist() == [5, 7, 11, 12, 15]
    cliff = gridlab.load(gymnasium.make("CliffWalking-v1"))
    assert cliff.starts.tolist() == [36]
    assert cliff.has_actions[47]
    assert outcomes(cliff, 35, 2) == [(1, 47, -1, True)]
    with pytest.raises(InputError, match="no table of transitions"):
        gridlab.load(gymnasium.make("CartPole-v1"))


def test_a_draft_marks_every_unfinished_row_and_can_be_drawn():
    draft = MDP.draft([("a", "go", "b", 0.5, 0), ("b", "", "", 1, 0), ("a", "go", "c", 0.4, 0)])
    assert [(list(it.rows), it.column) for it in draft.faults] == [([1], 1), ([0, 2], 3)]
    assert draft.dynamics.chances.tolist() == [0.5, 0.4]
    assert MDP.draft([]).faults
    assert MDP.draft(TOY) == MDP(TOY)


def test_places_do_not_make_another_world():
    moved = MDP(TOY).replace(places={"low": (1, 2), "gone": (0, 0)})
    assert moved.places == {"low": (1, 2)}
    assert moved == MDP(TOY) != moved.replace(gamma=0.5)
    assert moved != moved.replace(start="low")
