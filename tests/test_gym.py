import subprocess
import sys
from collections import Counter

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from gridlab import InputError, load
from gridlab.files.worlds import built_in_names
from gridlab.pictures.colors import colors
from gridlab.world.grid import World

ID = "gridlab.gym:GridWorld-v0"


def merged(outcomes):
    chances = Counter()
    for chance, *outcome in outcomes:
        chances[tuple(outcome)] += chance
    return dict(chances)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", built_in_names())
def test_gymnasiums_checker_passes(qapp, name):
    check_env(gymnasium.make(ID, world=name).unwrapped)


@pytest.mark.parametrize(("name", "slippery"), [("cliff", False), ("cliff-slippery", True)])
def test_cliff_walking_is_gymnasiums(name, slippery):
    ours = gymnasium.make(ID, world=name).unwrapped
    theirs = gymnasium.make("CliffWalking-v1", is_slippery=slippery).unwrapped
    assert ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]
    assert ours.observation_space == theirs.observation_space
    for state in range(37):  # all but the cliff and the goal, where no agent acts
        for action in range(4):
            assert merged(ours.P[state][action]) == pytest.approx(merged(theirs.P[state][action]))


@pytest.mark.parametrize("size", ["4x4", "8x8"])
@pytest.mark.parametrize("slippery", [False, True])
def test_frozen_lake_is_gymnasiums(tmp_path, size, slippery):
    theirs = gymnasium.make("FrozenLake-v1", map_name=size, is_slippery=slippery).unwrapped
    (tmp_path / "lake.txt").write_bytes(b"\n".join(row.tobytes() for row in theirs.desc))
    ours = gymnasium.make(ID, world=tmp_path / "lake.txt").unwrapped
    if not slippery:
        ours = gymnasium.make(ID, world=ours.world.replace(slip=0)).unwrapped
    assert list(ours.P) == list(theirs.P)
    for state, actions in ours.P.items():
        for action, outcomes in actions.items():
            assert merged(outcomes) == pytest.approx(merged(theirs.P[state][action]))


def test_steps_are_drawn_with_the_odds_of_the_world():
    env = gymnasium.make(ID, world=World.of("SC/SG", slip=0.5, step_noise=2)).unwrapped
    env.reset(seed=0)
    seen = Counter()
    for _ in range(8000):
        env.s = 0
        seen[env.step(1)[:3]] += 1 / 8000
    expected = {(state, -100, False): 1 / 4 for state in (0, 2)}
    expected |= {(state, reward, False): 1 / 8 for state in (0, 2) for reward in (-3, 1)}
    assert seen == pytest.approx(expected, abs=0.02)


def test_an_episode():
    env = gymnasium.make(ID, world=World.of("S.G"), render_mode="ansi")
    env.reset()
    assert env.step(1) == (1, -1, False, False, {})
    assert env.render() == "S @ G\n"
    with pytest.raises(InputError, match="0 to 3"):
        env.step(-1)
    assert env.step(1) == (2, -1, True, False, {})


def test_it_needs_no_import_and_loads_neither_qt_nor_numba():
    script = (
        f"import sys, gymnasium; print(gymnasium.make('{ID}').reset()[0], "
        "'PySide6' in sys.modules, 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [
        b"36",
        b"False",
        b"False",
    ]


def test_rgb_array_shows_where_the_agent_is(qapp):
    env = gymnasium.make(ID, world=World.of("S...G"), render_mode="rgb_array")
    env.reset()
    for column in range(3):
        frame = env.render()
        height, width, channels = frame.shape
        assert (frame.dtype, channels, height % 2, width % 2) == ("uint8", 3, 0, 0)
        _, across = (frame == colors().agent.getRgb()[:3]).all(axis=2).nonzero()
        assert across.mean() / width == pytest.approx((column + 0.5) / 5, abs=0.01)
        env.step(1)


@pytest.mark.filterwarnings("ignore:This state lacks")
@pytest.mark.parametrize("name", ["bear", "gambler", "blackjack", "taxi", "maximization-bias"])
def test_gymnasiums_checker_passes_on_other_worlds(name):
    check_env(gymnasium.make(ID, world=name).unwrapped, skip_render_check=True)


def test_a_state_offers_only_its_own_actions():
    env = gymnasium.make(ID, world=load("gambler").replace(start=2), render_mode="ansi")
    state, info = env.reset(seed=0)
    assert (state, env.render()) == (2, "2\n")
    assert info["action_mask"].tolist() == [1, 1] + [0] * 48
    assert set(env.unwrapped.P[2]) == {0, 1}
    with pytest.warns(UserWarning, match="lacks that action"):
        assert env.step(2)[:3] == (2, 0, False)
    state, *_, info = env.step(0)
    assert info["action_mask"].sum() == state
    assert load(env) is env.unwrapped.world


def test_taxi_is_gymnasiums():
    theirs = gymnasium.make("Taxi-v4").unwrapped
    ours = gymnasium.make(ID, world="taxi").unwrapped
    assert ours.initial_state_distrib == pytest.approx(theirs.initial_state_distrib)
    reached = theirs.initial_state_distrib.nonzero()[0].tolist()
    for state in reached:  # grows as it goes
        assert ours.P[state] == theirs.P[state]
        assert ours.world.state_names[state] == tuple(theirs.decode(state))
        ahead = {it[1] for outcomes in theirs.P[state].values() for it in outcomes if not it[3]}
        reached += ahead - set(reached)
    assert len(reached) == 400
