"""Worlds and runs that the tests of the methods and of the engine share."""

from random import Random

import numpy as np

from gridlab import MDP, Run, World
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import NONE, STEP

CONTROL, PREDICTION, PLANNING = (
    [name for name, method in CATALOGUE.items() if method.kind == kind]
    for kind in ("control", "prediction", "planning")
)
LEARNING = CONTROL + PREDICTION

WORLDS = {
    "deterministic": World.of("..../.#../SCCG"),
    "slippery": World.of("S..G/.#.H/S.C.", slip=0.4, gamma=0.95, tiles={"G": {"reward": 3}}),
    "windy": World.of("..../S.G./....", wind=[0, 1, 1, 0], gusts=True, moves="king+stay"),
    "noisy": World.of(
        ".G/S.", gamma=0.9, step_noise=4, tiles={"G": {"reward": 5, "when": "leave"}}
    ),
    "continuing": World.of(
        ".A./.../...",
        gamma=0.9,
        step_reward=0,
        bump_reward=-1,
        tiles={"A": {"reward": 10, "then": [2, 1], "when": "leave"}},
    ),
    "line": World.of("H.S.G", moves="line", step_reward=0, tiles={"G": {"reward": 1}}),
}

TILES = {
    "A": {"reward": 2, "then": "end", "when": "leave"},
    "B": {"reward": -3},
    "G": {"reward": 1},
}


def random_world(seed, **rules):
    random = Random(seed)
    rows, columns = random.randint(2, 4), random.randint(2, 4)
    cells = ["S", "G", *random.choices("......##CHABS", k=rows * columns - 2)]
    random.shuffle(cells)
    drawn = {
        "gamma": random.choice([0.5, 0.9, 1]),
        "step_reward": random.choice([-1, -0.04, 0]),
        "step_noise": random.choice([0, 0, 2]),
        "moves": random.choice(["four", "four", "king", "king+stay"]),
        "slip": random.choice([0, 0, 0.3]),
        "wind": random.choice([None, None, random.choices([-1, 0, 1], k=columns)]),
        "gusts": random.random() < 0.5,
        "tiles": TILES,
    }
    map_rows = ["".join(cells[row * columns :][:columns]) for row in range(rows)]
    return World.of(map_rows, **drawn | rules)


def random_rows(seed, actions=12):
    """An MDP's rows. Each state has a few of the actions, and each of those up to 14 outcomes."""
    random = Random(seed)
    states = [f"s{number}" for number in range(random.randint(2, 6))]
    rows = []
    for state in states:
        for action in random.sample(range(actions), random.randint(1, actions)):
            reached = [*random.choices([*states, "lost"], k=random.choice([1, 2, 13])), "won"]
            weights = [random.randint(1, 9) for _ in reached]
            deviation = random.choice([0, 0, 1.5])
            for name, weight in zip(reached, weights, strict=True):
                chance, reward = weight / sum(weights), random.randint(-9, 4)
                rows.append((state, action, name, chance, reward, deviation))
    return rows


def random_mdp(seed, actions=12):
    starts = [("s0", 0.8), ("s1", 0.2)]
    return MDP(random_rows(seed, actions), starts=starts, gamma=[0.5, 0.9, 1][seed % 3])


def painted(world, state, symbol):
    cells = list("".join(world.map))
    cells[state] = symbol
    return world.replace(map=["".join(row) for row in np.reshape(cells, world.shape)])


def those_of(name, parameters):
    """The parameters that a method has, among some that are meant for any."""
    return {key: value for key, value in parameters.items() if key in CATALOGUE[name].parameters}


def run_of(world, name, **parameters):
    return Run(world, name, **those_of(name, parameters))


def driven(world, name, actions, **parameters):
    run = run_of(world, name, **parameters)
    for action in actions.split():
        run.drive(action)
    return run


def log_of(run):
    return np.concatenate(list(run.log()))[list(STEP.names)].astype(STEP)


def steps(*rows):
    """A log from rows of (episode, state, action, reward, next_state, terminated)."""
    log = np.zeros(len(rows), STEP)
    log[["episode", "state", "action", "reward", "next_state", "terminated"]] = list(rows)
    log["next_action"] = NONE
    return log


def everything(run):
    """All of a run's lasting state, as plain data in which equal means equal bit for bit."""
    arrays = run.learner.arrays()
    if "path" in arrays:
        arrays["path"] = arrays["path"][["state", "action", "reward", "landed", "next_state"]]
    arrays |= {"returns": run.returns, "steps": run.steps}
    return {name: repr(array.tolist()) for name, array in arrays.items()}
