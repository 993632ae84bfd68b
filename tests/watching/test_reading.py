"""Finding the table, its keys and the world, in the ways that people write them."""

import numpy as np
import pytest

import gridlab
from gridlab.errors import InputError
from gridlab.watching.questions import TableUnclear, WorldUnclear
from gridlab.watching.reading import read_record
from gridlab.watching.running import run_script
from gridlab.watching.trainings import find_trainings
from tests.watching.scripts import cliff, q_learning, record, save

IMPORTS = "import numpy as np\nfrom collections import defaultdict"
NUMBER, PAIR = "row * 12 + column", "(row, column)"
UP, RIGHT, DOWN, LEFT = range(4)


@pytest.fixture(scope="module")
def plainest(tmp_path_factory):
    return record(tmp_path_factory.mktemp("plain"), cliff(), q_learning())


def test_the_first_steps_are_those_worked_by_hand(plainest):
    # With all values tied it takes its action 0, up, and each step is then worth 0.5 × −1.
    assert plainest.world == gridlab.load("cliff")
    assert plainest.order == (UP, DOWN, LEFT, RIGHT)
    assert plainest.steps[["state", "action", "next_state"]][:2].tolist() == [
        (36, UP, 24),
        (24, UP, 12),
    ]
    assert plainest.changes[:2].tolist() == [(1, 36, UP, 0, -0.5), (2, 24, UP, 0, -0.5)]
    assert plainest.steps["terminated"].sum() == 20


@pytest.mark.parametrize(
    ("state", "making", "read", "write"),
    [
        (NUMBER, "np.zeros((48, 4))", "Q[s, a]", None),
        (NUMBER, "np.zeros((4, 48))", "Q[a, s]", None),
        (NUMBER, "np.zeros((4, 12, 4))", "Q[s // 12, s % 12, a]", None),
        (NUMBER, "defaultdict(lambda: np.zeros(4))", "Q[s][a]", None),
        (NUMBER, "defaultdict(lambda: dict.fromkeys('UDLR', 0))", "Q[s]['UDLR'[a]]", None),
        (PAIR, "np.zeros((48, 4))", "Q[s[0] * 12 + s[1], a]", None),
        (PAIR, "[[[0] * 4 for _ in range(12)] for _ in range(4)]", "Q[s[0]][s[1]][a]", None),
        (PAIR, "defaultdict(float)", "Q[s, a]", None),
        (PAIR, "{}", "Q.get((s, a), 0)", "Q[s, a]"),
        ("[column, 3 - row]", "defaultdict(lambda: [0] * 4)", "Q[str(s)][a]", None),
        ("np.array([column, row])", "np.zeros((12, 4, 4))", "Q[s[0], s[1], a]", None),
        (NUMBER, "np.zeros((48, 4))", "Q[s, a]", "Q = Q.copy(); Q[s, a]"),
    ],
)
def test_every_kind_of_table_gives_the_same_record(tmp_path, plainest, state, making, read, write):
    other = record(tmp_path, IMPORTS, cliff(state), q_learning(making, read, write))
    assert other.steps.tolist() == plainest.steps.tolist()
    assert other.with_default(0.0).changes.tolist() == plainest.changes.tolist()


def test_the_record_ends_with_the_scripts_own_table(tmp_path):
    made = record(tmp_path, IMPORTS, cliff(), q_learning(), "np.save('q.npy', Q)")
    last = made.values_at(np.arange(48 * 4), np.array(len(made.steps))).reshape(48, 4)
    assert (last[:, made.order] == np.load(tmp_path / "q.npy")).all()


def test_a_table_in_an_agent_that_has_step_and_reset_of_its_own(tmp_path):
    script = """
        class Learner:
            def __init__(self):
                self.memory, self.counts = {}, {}
            def reset(self):
                self.s = env.reset()
            def step(self, a):
                s2, r, done = env.step(a)
                self.memory[self.s, a], self.counts[self.s, a], self.s = r / 2, 1, s2
        def main():
            learner = Learner()
            learner.reset()
            for action in (0, 3, 3):
                learner.step(action)
        main()
    """
    made = record(tmp_path, cliff(), script)
    assert made.changes[["t", "state", "new"]].tolist() == [
        (1, 36, -0.5),
        (2, 24, -0.5),
        (3, 25, -0.5),
    ]


def test_two_tables_that_learn_together_are_asked_about(tmp_path):
    two = q_learning(write="Q2[s][a] = Q[s][a]")
    run = run_script(save(tmp_path, cliff(), "Q2 = [[0.0] * 4 for _ in range(48)]", two))
    with pytest.raises(TableUnclear) as question:
        find_trainings(run.events)
    assert sorted(question.value.names) == ["Q", "Q2"]
    assert [it.table for it in find_trainings(run.events, "Q2")] == ["Q2"]


def test_a_table_with_an_unlikely_name_is_offered_and_can_be_named(tmp_path):
    path = save(tmp_path, cliff(), q_learning(table="rewards", read="rewards[s][a]"))
    with pytest.raises(TableUnclear, match="one of rewards"):
        find_trainings(run_script(path).events)
    assert find_trainings(run_script(path, table="rewards").events, "rewards")[0].episodes == 20


def test_each_training_stands_alone_and_tests_are_left_out(tmp_path):
    again = q_learning(table="Q[:]", episodes=3)
    testing = "for _ in range(5): env.reset(), env.step(0)"
    other = q_learning(table="q_two", read="q_two[s][a]", episodes=4)
    run = run_script(save(tmp_path, cliff(), q_learning(episodes=6), again, testing, other))
    trainings = find_trainings(run.events)
    # Wiping a table hides what its last episode taught it.
    assert [(it.table, it.episodes) for it in trainings] == [("Q", 5), ("Q", 3), ("q_two", 4)]
    assert not read_record(trainings[1]).initial.any()


def test_a_script_with_no_environment_is_told_what_is_needed(tmp_path):
    with pytest.raises(InputError, match="reset and step"):
        find_trainings(run_script(save(tmp_path, "print(1)")).events)


WANDERING = """
import random, numpy as np
Q = np.zeros((env.observation_space.n, env.action_space.n))
s = env.reset(seed=0)[0]
Q[s, 1] = env.step(1)[1] + 1
"""


@pytest.mark.parametrize(
    ("making", "name"),
    [
        ("'FrozenLake-v1'", "frozen-lake"),
        ("'FrozenLake-v1', is_slippery=False", "frozen-lake-dry"),
        ("'FrozenLake-v1', map_name='8x8'", "frozen-lake-8x8"),
        ("'CliffWalkingSlippery-v1'", "cliff-slippery"),
        ("'gridlab.gym:GridWorld-v0', world='windy'", "windy"),
    ],
)
def test_an_environment_that_tells_its_world_needs_only_one_step(tmp_path, making, name):
    script = f"import gymnasium; env = gymnasium.make({making})"
    assert record(tmp_path, script, WANDERING).world == gridlab.load(name)


def test_a_lake_of_ones_own(tmp_path):
    script = "import gymnasium; env = gymnasium.make('FrozenLake-v1', desc=['SFH', 'FFG'])"
    world = record(tmp_path, script, WANDERING, world=gridlab.load("cliff")).world
    assert (world.map, world.slip) == (("S.H", "..G"), pytest.approx(2 / 3))


def test_what_is_no_grid_is_asked_about(tmp_path):
    script = """
        import gymnasium, random
        env, Q = gymnasium.make("Blackjack-v1"), {}
        random.seed(0)
        for seed in range(2000):  # some hands are dealt just as the last one ended
            s, a = env.reset(seed=seed)[0], random.randrange(2)
            Q[s, a] = env.step(a)[1]
    """
    with pytest.raises(WorldUnclear, match="Which world"):
        record(tmp_path, script)


def test_a_goal_that_pays_nothing_is_a_variant_of_the_open_world(tmp_path):
    made = record(tmp_path, cliff(goal=0), q_learning(), world=gridlab.load("cliff"))
    assert made.remarks == ("Your environment differs from Cliff walking: G pays 0.",)
    assert gridlab.solve(made.world).values[36] == -12


def test_an_unknown_grid_is_drawn_from_its_steps(tmp_path):
    script = """
        import random
        random.seed(0)
        class Maze:
            MAP = ["S.#..", "...H.", "#...G"]
            def reset(self):
                self.at = (0, 0)
                return self.at
            def step(self, action):
                down, right = [(0, 1), (1, 0), (0, -1), (-1, 0)][action]
                row, column = self.at[0] + down, self.at[1] + right
                if 0 <= row < 3 and 0 <= column < 5 and self.MAP[row][column] != "#":
                    self.at = (row, column)
                tile = self.MAP[self.at[0]][self.at[1]]
                return self.at, {"G": 5, "H": -3}.get(tile, -0.5), tile in "GH"
        env = Maze()
    """
    world = record(tmp_path, script, q_learning("{}", "Q.get((s, a), 0)", "Q[s, a]")).world
    assert world.map == ("S.###", "...H#", "#...G")  # what lies behind H and G is never entered
    assert (world.step_reward, world.tiles["G"].reward, world.tiles["H"].reward) == (-0.5, 5, -3)


def test_a_script_may_reset_only_after_each_episode(tmp_path, plainest):
    late = q_learning().replace("env.reset(), False", "36, False") + "    env.reset()"
    made = record(tmp_path, cliff(), "env.row, env.column = 3, 0", late)
    assert made.steps.tolist() == plainest.steps.tolist()


def test_an_exploring_start_is_seen(tmp_path):
    script = """
        import gymnasium, numpy as np
        env, Q = gymnasium.make("CliffWalking-v1"), np.zeros((48, 4))
        for start in (5, 17, 30):
            env.reset()
            env.unwrapped.s = start
            Q[start, 1] = env.step(1)[1]
    """
    assert record(tmp_path, script).steps["state"].tolist() == [5, 17, 30]


def test_rows_that_are_all_one_list_are_pointed_out(tmp_path):
    script = q_learning(making="[[0.0] * 4] * 48").replace("not done:", "random.random() < 0.9:")
    with pytest.raises(InputError, match="all the same list"):
        record(tmp_path, cliff(), script)
