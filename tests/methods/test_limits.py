"""Each method comes to the values that its catalogue entry promises, and not to some others."""

import numpy as np
import pytest

import gridlab
from gridlab import World
from gridlab.engine.walk import greedy_walk
from gridlab.methods.catalogue import CATALOGUE
from tests.references.cases import CONTROL, PREDICTION, run_of

STILL = World.of("S../.HG", gamma=0.8, tiles={"H": {"reward": -6}, "G": {"reward": 2}})
SLIPPERY = STILL.replace(slip=0.2, step_noise=0.5)
AVERAGING = {"alpha": 1, "alpha_decay": 0.8, "lambda": 0.5, "epsilon": 0.5}


@pytest.mark.parametrize("max_steps", [1000, 3])
@pytest.mark.parametrize("name", sorted({*CONTROL} - {"dyna-q-plus"}))
def test_control_comes_to_its_limit_even_if_episodes_are_cut(name, max_steps):
    method = CATALOGUE[name]
    assert method.converges != "unknown"
    world = STILL if method.converges == "deterministic" else SLIPPERY
    run = run_of(world, name, max_steps=max_steps, **AVERAGING)
    run.advance(episodes=20_000 if world is STILL else 300_000)
    optimal, soft = gridlab.solve(world), gridlab.solve(world, epsilon=0.5)
    limit, other = (soft, optimal) if method.learns == "behaviour" else (optimal, soft)
    assert np.abs(run.q - limit.q).max() < 0.12
    assert np.abs(run.values - limit.values).max() < 0.06
    assert np.abs(run.q - other.q).max() > 1


def test_dyna_q_plus_comes_to_the_optimum_only_without_its_bonus():
    errors = []
    for kappa in (0, 0.1):
        run = run_of(STILL, "dyna-q-plus", kappa=kappa, epsilon=0.5)
        run.advance(episodes=2000)
        errors.append(np.abs(run.q - gridlab.solve(STILL).q).max())
    assert errors[0] < 1e-6 and errors[1] > 0.1


@pytest.mark.parametrize("policy", ["random", "optimal", "[→↓]→↓/↑.."])
@pytest.mark.parametrize("name", PREDICTION)
def test_prediction_comes_to_the_values_of_its_policy(name, policy):
    run = run_of(SLIPPERY, name, policy=policy, n=2, max_steps=4, alpha="1/n")
    run.advance(episodes=400_000)
    assert run.values == pytest.approx(gridlab.solve(SLIPPERY, policy=policy).values, abs=0.05)


def test_only_q_learning_overestimates_noisy_rewards():
    world, means = gridlab.load("noisy-rewards"), {}
    for name in ("q-learning", "double-q"):
        runs = [run_of(world, name, seed=seed, alpha="1/n", epsilon=0.3) for seed in range(30)]
        for run in runs:
            run.advance(steps=10_000)
        means[name] = np.mean([run.values[world.starts[0]] for run in runs])
    exact = 5 * 0.95**4 - sum(0.95**k for k in range(4))  # four steps of −1 on average, then 5
    assert means["double-q"] < exact < means["q-learning"] - 1


@pytest.mark.parametrize("seed", range(3))
def test_dyna_q_plus_finds_another_route_after_a_wall(seed):
    """The book's blocking maze: the gap moves from the right of the wall to the left."""
    rules = {"gamma": 0.95, "step_reward": 0, "tiles": {"G": {"reward": 1}}}
    maze = "........G/........./........./{}/........./...S....."
    run = run_of(World.of(maze.format("########."), **rules), "dyna-q-plus", seed=seed, alpha=1)
    run.change(planning_steps=20)
    run.advance(steps=4000)
    assert np.median(run.steps[-20:]) < 16
    before = run.episodes
    run.change(World.of(maze.format(".########"), **rules))
    run.advance(steps=6000)
    assert run.episodes > before + 50
    assert 16 <= np.median(run.steps[-20:]) < 28


def test_only_dyna_q_plus_finds_a_shortcut():
    rules = {"gamma": 0.95, "step_reward": 0, "tiles": {"G": {"reward": 1}}}
    maze = "........G/........./........./{}/........./...S....."
    lengths = {}
    for name in ("dyna-q", "dyna-q-plus"):
        run = run_of(World.of(maze.format(".########"), **rules), name, alpha=1, planning_steps=50)
        run.advance(steps=3000)
        run.change(World.of(maze.format(".#######."), **rules))
        run.advance(steps=3000)
        lengths[name] = np.median(run.steps[-30:])
    assert lengths["dyna-q-plus"] < 16 <= lengths["dyna-q"]


def test_q_learning_with_easyrl_settings_takes_the_edge():
    world = gridlab.load("cliff")
    decay = {"epsilon": 0.95, "epsilon_decay": 300, "decay_by": "step"}
    run = run_of(world, "q-learning", gamma=0.9, **decay)
    run.advance(episodes=400)
    assert greedy_walk(world, run.snapshot().arrows, 100, 0).path["reward"].sum() == -13


@pytest.mark.parametrize(
    ("world", "name", "sweeps", "top_row", "within"),
    [
        # Sutton & Barto, Figure 4.1.
        ("corners", "policy-evaluation", 3, [0, -2.4, -2.9, -3.0], 0.05),
        ("corners", "policy-evaluation", 10, [0, -6.1, -8.4, -9.0], 0.05),
        ("corners", "policy-evaluation", None, [0, -14, -20, -22], 1e-5),
        # Their Figures 3.2 and 3.5.
        ("jumps", "policy-evaluation", None, [3.3, 8.8, 4.4, 5.3, 1.5], 0.05),
        ("jumps", "policy-iteration", None, [22.0, 24.4, 22.0, 19.4, 17.5], 0.05),
        ("jumps", "value-iteration", None, [22.0, 24.4, 22.0, 19.4, 17.5], 0.05),
        # Berkeley CS188, the reinforcement learning project: value iteration after 5 sweeps.
        ("berkeley-book", "value-iteration", 5, [0.51, 0.72, 0.84, 1.00], 0.005),
        # Russell & Norvig, fourth edition: the utilities of the 4x3 world.
        ("four-by-three", "policy-iteration", None, [0.8516, 0.9078, 0.9578, 0], 5e-5),
    ],
)
def test_planning_gives_the_published_values(world, name, sweeps, top_row, within):
    run = run_of(gridlab.load(world), name)
    run.advance(episodes=sweeps)
    assert run.values[: len(top_row)] == pytest.approx(top_row, abs=within)
