"""A world's schedule of changes, and the numbering of its actions."""

import gymnasium
import numpy as np
import pytest

from gridlab import InputError, World, load, solve
from gridlab.files.contents import WorldFile
from gridlab.files.toml_reading import parse_world
from gridlab.files.worlds import world_to_toml
from gridlab.world.grid import Tile, edits
from gridlab.world.grid.dynamics import dynamics
from gridlab.world.grid.schedule import change_between, stretches
from gridlab.world.mdp import NEVER

SCHEDULED = """\
map = "..G/.#./S.."
slip = 0.1

[tiles.A]
reward = 3

[[changes]]
at_step = 30  # the wall goes
map = "A.G/.../S.."

[[changes]]
at_episode = 4
slip = 0

[changes.tiles.G]
reward = 5
"""


def test_changes_are_made_as_they_fall_due_and_keep_the_other_keys():
    world = parse_world(SCHEDULED).world
    assert (world.map[1], world.next_change) == (".#.", (30, 4))
    assert world.after(29, 3) is world
    early = world.after(10, 4)
    assert (early.map[1], early.slip, early.next_change) == (".#.", 0, (30, NEVER))
    late = world.after(30, 0)
    assert (late.map[1], late.slip, late.next_change) == ("...", 0.1, (NEVER, 4))
    tiles = {"A": {"reward": 3}, "G": {"reward": 5}}
    assert early.after(30, 4) == late.after(31, 4) == World.of("A.G/.../S..", tiles=tiles)


def test_changes_are_made_in_order_of_time_however_they_are_listed():
    world = World.of("S.G", changes=[{"at_step": 9, "slip": 0.9}, {"at_step": 2, "slip": 0.2}])
    assert [it.slip for it in stretches(world)] == [0, 0.2, 0.9]
    assert world.after(100, 0).slip == 0.9


def test_a_schedule_is_saved_with_its_comments_or_from_nothing():
    contents = parse_world(SCHEDULED)
    assert parse_world(world_to_toml(WorldFile(contents.world))) == contents
    assert World.of(**contents.world.model_dump(mode="json")) == contents.world
    shorter = contents.with_world(contents.world.replace(changes=contents.world.changes[:1]))
    assert "# the wall goes" in world_to_toml(shorter)
    assert parse_world(world_to_toml(shorter)) == shorter


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("slip = 0.5", "Line 2.*either at_step or at_episode"),
        ("at_step = 1\nat_episode = 1", "either at_step or at_episode"),
        ("at_step = 0", "Line 3.*at least 1"),
        ("at_step = 5\nslipp = 1", "Line 4.*Did you mean slip"),
        ("at_step = 5\n[changes.tiles.G]\nrewad = 1", "Line 5.*Did you mean reward"),
        ('at_step = 5\nmap = "S..G"', "after step 5.*size"),
        ('at_episode = 5\nmoves = "king"', "after episode 5.*moves"),
        ('at_step = 5\nmap = "SXG"', "after step 5.*Unknown tile 'X'"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        parse_world(f'map = "S.G"\n[[changes]]\n{change}')


def test_the_change_between_two_worlds_gives_the_dynamics_of_the_second():
    before = World.of("S.G/...", wind=[0, 1, 0], bump_reward=-5, tiles={"G": {"reward": 9}})
    after = World.of("SAG/#..", step_reward=-2, tiles={"A": Tile(reward=1)})
    changed = before.changed_by(change_between(before, after, at_step=1))
    assert (dynamics(changed).outcomes == dynamics(after).outcomes).all()


def test_resizing_resizes_the_changes_too():
    world = edits.resize(parse_world(SCHEDULED).world, 3, 4)
    assert [it.map[:2] for it in stretches(world)[:2]] == [("..G.", ".#.."), ("A.G.", "....")]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("frozen-lake", {}),
        ("frozen-lake-dry", {"is_slippery": False}),
        ("frozen-lake-8x8", {"map_name": "8x8"}),
    ],
)
def test_a_lake_has_the_transitions_of_gymnasium_action_for_action(name, options):
    world, theirs = load(name), gymnasium.make("FrozenLake-v1", **options).unwrapped.P

    def merged(outcomes):
        chances = {}
        for chance, *outcome in outcomes:
            chances[tuple(outcome)] = chances.get(tuple(outcome), 0) + chance
        return chances

    for state in np.flatnonzero(world.has_actions):
        for action in range(4):
            ours = merged(world.transitions(state, action))
            assert ours == pytest.approx(merged(theirs[state][action]))


def test_actions_renumber_the_columns_and_nothing_else():
    usual = load("four-by-three")
    theirs = usual.replace(actions=["left", "down", "right", "up"])
    assert solve(theirs).q == pytest.approx(solve(usual).q[:, ::-1])
    assert parse_world(world_to_toml(WorldFile(theirs))).world == theirs
    assert theirs.replace(slip=0).actions[0].name == "left"
    assert theirs.replace(moves="king").actions[0].name == "up"
    assert usual.replace(actions=["up", "right", "down", "left"]) == usual


def test_actions_must_name_each_move_once():
    with pytest.raises(InputError, match=r"Line 2.*each of these once: up, right, down, left"):
        parse_world('map = "S.G"\nactions = ["up", "up", "down", "left"]')


def test_sampled_steps_come_as_often_as_the_transitions_say():
    world = World.of("SC/SG", slip=0.4, step_noise=1)
    model, random = world.dynamics, np.random.default_rng(0)
    steps = [model.sample_step(0, 1, random) for _ in range(3000)]
    for chance, *outcome in world.transitions(0, 1):
        share = np.mean([[it.next_state, it.reward, it.terminated] == outcome for it in steps])
        assert share == pytest.approx(chance, abs=0.03)
