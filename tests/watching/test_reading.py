"""Finding the table, its keys and the world, in the ways that people write them."""

import numpy as np
import pytest

import gridlab
from gridlab.errors import InputError
from gridlab.watching.questions import TableUnclear
from gridlab.watching.reading import read_record
from gridlab.watching.running import run_script
from gridlab.watching.trainings import find_trainings
from tests.watching.scripts import MONTE_CARLO, cliff, q_learning, record, records, save, updates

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
    assert updates(plainest, 2) == [(1, 36, UP, -0.5), (2, 24, UP, -0.5)]
    assert plainest.lines[0].text == "Q[s][a] = old + 0.5 * (r + 0.9 * future - old)"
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
        (NUMBER, "np.zeros((48, 4))", "Q[s, a]", "row = Q[s]; row[a]"),
        (NUMBER, "defaultdict(lambda: [0.0] * 4)", "Q[s][a]", "values = Q[s]; values[a]"),
        (NUMBER, "np.zeros((48, 4))", "Q[s - 48, a]", None),
        (NUMBER, "np.zeros((48, 4))", "Q[s * 7 % 48, a]", None),
        (NUMBER, "np.zeros((48, 4))", "Q[s, 3 - a]", None),
        (NUMBER, "np.zeros((6000, 4))", "Q[s, a]", None),
        (NUMBER, "defaultdict(float)", "Q[f'{s}|{a}']", None),
    ],
)
@pytest.mark.slow
def test_every_kind_of_table_gives_the_same_record(tmp_path, plainest, state, making, read, write):
    other = record(tmp_path, IMPORTS, cliff(state), q_learning(making, read, write))
    assert other.steps.tolist() == plainest.steps.tolist()
    assert updates(other) == updates(plainest)
    assert other.sees_every_write and not other.doubt and not other.with_default(0).initial.any()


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
    assert [(t, new) for t, *_, new in updates(made)] == [(1, -0.5), (2, -0.5), (3, -0.5)]
    assert not made.sees_every_write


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
    assert [(it.table, it.episodes) for it in trainings] == [("Q", 6), ("Q", 3), ("q_two", 4)]
    assert not read_record(trainings[1]).initial.any()


def test_a_script_with_no_environment_is_told_what_is_needed(tmp_path):
    with pytest.raises(InputError, match="No step and no update"):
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
    world = record(
        tmp_path,
        script,
        WANDERING,
    ).world
    assert (world.map, world.slip) == (("S.H", "..G"), pytest.approx(2 / 3))


def test_what_is_no_grid_is_listed_as_it_was_seen(tmp_path):
    script = """
        import random
        random.seed(0)
        class Day:
            def reset(self):
                self.mood = "tired"
                return self.mood
            def step(self, action):
                if action == "work":
                    return "home", {"tired": 1, "rested": 5}[self.mood], True
                self.mood = "rested"
                return self.mood, -1, False
        env, Q = Day(), {mood: {"work": 0, "nap": 0} for mood in ("tired", "rested")}
        for episode in range(20):
            s, done = env.reset(), False
            while not done:
                a = random.choice(["work", "nap"])
                s2, r, done = env.step(a)
                Q[s][a] = r if done else r + max(Q[s2].values())
                s = s2
    """
    world = record(tmp_path, script).world
    assert {*world.state_names} == {"tired", "rested", "home"}
    assert gridlab.solve(world).values[world.state("tired")] == -1 + 5


def test_a_world_that_is_only_near_the_named_one_is_not_taken_for_it(tmp_path):
    made = record(tmp_path, cliff(goal=0), q_learning(), world=gridlab.load("cliff"))
    assert made.misfit.startswith(f"Step {made.steps['terminated'].argmax() + 1:,} ")
    assert "from 35 to 47, and paid 0" in made.misfit
    own = record(tmp_path, cliff(goal=0), q_learning())
    assert not own.misfit and gridlab.solve(own.world).values[36] == -12


def test_steps_that_never_slip_are_not_those_of_a_slippery_world(tmp_path):
    made = record(tmp_path, cliff(), q_learning(), world=gridlab.load("cliff-slippery"))
    assert "other chances" in made.misfit and made.world == gridlab.load("cliff")


@pytest.mark.parametrize("read", ["Q[s[0] * 12 + s[1]][a]", "Q[s[1] * 4 + s[0]][a]"])
def test_monte_carlo_may_work_out_its_rows(tmp_path, read):
    row = read[:-3]
    script = MONTE_CARLO.replace("Q[s]", row)
    plain, other = record(tmp_path, cliff(), MONTE_CARLO), record(tmp_path, cliff(PAIR), script)
    assert updates(other) == updates(plain)


def test_a_write_that_changes_nothing_is_seen(tmp_path):
    made = record(
        tmp_path,
        cliff(),
        q_learning().replace("0.5 *", "0 *").replace("not done", "random.random() < 0.9"),
    )
    assert len(updates(made)) == len(made.steps) > 20


def test_a_change_that_no_hook_sees_puts_the_record_in_doubt(tmp_path):
    script = q_learning("np.zeros((48, 4))") + "    np.multiply(Q, 0.5, out=Q)"
    assert "cannot see" in record(tmp_path, IMPORTS, cliff(), script).doubt


def test_a_row_lacks_the_actions_that_the_script_left_out(tmp_path):
    script = """
        Q = {s: {a: 0.0 for a in range(4) if (s, a) != (24, 1)} for s in range(48)}
        for episode in range(5):
            s = env.reset()
            for t in range(200):
                a = random.choice(list(Q[s]))
                s2, r, done = env.step(a)
                Q[s][a] = r + max(Q[s2].values())
                s = s2
                if done:
                    break
    """
    made = record(tmp_path, cliff(), script, world=gridlab.load("cliff"))
    assert np.argwhere(made.initial == -np.inf).tolist() == [[24, DOWN]]


@pytest.mark.parametrize(
    "wipe", ["Q.fill(0)", "Q[:] = 0", "Q[:, :] = 0", "for s in range(48): Q[s] = 0"]
)
def test_a_wiped_table_begins_another_training(tmp_path, wipe):
    loop = q_learning("Q", episodes=3)
    found = records(tmp_path, IMPORTS, cliff(), "Q = np.zeros((48, 4))", loop, wipe, loop)
    assert [(it.steps["episode"][-1], it.initial.any()) for it in found] == [(3, False)] * 2


def test_the_parameters_that_a_script_declares_are_noted(tmp_path):
    script = "settings = {'learning_rate': 0.25}\nDISCOUNT_FACTOR = 0.8\nrate = 3"
    assert {*record(tmp_path, cliff(), script, q_learning()).declared} == {
        ("alpha", "settings.learning_rate", 0.25),
        ("gamma", "DISCOUNT_FACTOR", 0.8),
    }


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


def test_the_parts_of_blackjacks_states_have_their_names(tmp_path):
    script = """
        import gymnasium
        env, Q = gymnasium.make("Blackjack-v1"), {}
        for seed in range(30):
            s = env.reset(seed=seed)[0]
            Q[s, 0] = env.step(0)[1]
    """
    assert record(tmp_path, script).world.axes == ("sum", "dealer", "usable ace")
