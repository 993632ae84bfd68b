"""Whatever is done to a pair, it stays level, and going back shows what was seen."""

from random import Random

import numpy as np
import pytest

from gridlab import InputError, World
from gridlab.engine import stops
from gridlab.engine.pairing import SecondAgent
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.keeper import Lineup
from gridlab.methods.setup import Setup
from tests.references.cases import painted

WORLD = World.of(
    "..../S.../.C.G",
    gamma=0.9,
    slip=0.1,
    changes=[{"at_step": 40, "map": "#.../S#../.C.G"}, {"at_episode": 9, "slip": 0.0}],
)
PAIRS = [
    ("sarsa", "q-learning", "same"),
    ("q-learning", "n-step-sarsa", "same"),
    ("dyna-q", "monte-carlo", "same"),
    ("sarsa", "monte-carlo", "own-by-episode"),
    ("q-learning", "n-step-sarsa", "own-by-step"),
    ("value-iteration", "q-learning", "own-by-episode"),
    ("policy-iteration", "value-iteration", "own-by-step"),
]


def setup_of(name):
    setup = Setup.of(name, episodes=12)
    return setup.replace(max_steps=15) if setup.method.family.can("walk") else setup


def edited(lineup, controller, random):
    world, first, second = lineup
    if random.random() < 0.4:
        first = first.replace(gamma=random.choice([0.5, 0.8]))
    elif random.random() < 0.3 and "n" in second.setup.method.parameters:
        second = second._replace(setup=second.setup.replace(n=random.choice([1, 2, 5])))
    else:
        under_an_agent = max(random.choice(controller.frames(0)).snapshot.state, 0)
        try:
            world = painted(world, random.choice([under_an_agent, 2, 3]), random.choice(".#C"))
        except InputError:  # the last place to begin in
            world = world.replace(step_reward=-2)
    return Lineup(world, first, second)


def play_at_random(a, b, steps, seed):
    random, lineup = Random(seed), Lineup(WORLD, setup_of(a), SecondAgent(setup_of(b), steps))
    controller, seen = RunController(lineup, say=lambda _: None), {}
    can_drive = all(setup_of(name).method.family.can("walk") for name in (a, b))
    deeds = [
        lambda: controller.step(random.random() < 0.3),
        lambda: controller.step(False),
        lambda: controller.back(random.random() < 0.3),
        lambda: controller.seek(random.choice([0, *seen])),
        lambda: controller.seek(random.choice([0, *seen])),
        lambda: controller.run_until(stops.at_a_fall, ""),
        lambda: controller.find_previous(stops.at_an_update(4, None)),
        lambda: setattr(controller, "focus", random.randrange(2)),
        controller.finish_episode,
        controller.back_an_episode,
        controller.go_to_the_present,
        controller.go_to_the_next_difference,
        controller.go_to_the_biggest_difference,
        controller.race,
    ]
    for turn in range(70):
        t = controller.group.t
        if random.random() < 0.15:
            if can_drive and random.random() < 0.5:
                controller.drive(random.randrange(4))
            else:
                controller.follow(lineup := edited(lineup, controller, random))
            # A run that waits for the other takes the change at the step where it stands.
            runs = controller.group.runs
            since = min(controller.group.tick_of(run, run.t) for run in runs)
            seen = {tick: it for tick, it in seen.items() if tick < min(t, since)}
        else:
            random.choice(deeds)()
        while controller.work() is not None:
            pass
        one, other = controller.frames(0)
        now = [(it.snapshot.t, it.snapshot.table.tolist()) for it in (one, other)]
        assert seen.setdefault(one.clock.t, now) == now, turn
        assert one.clock.t <= one.clock.end
        if steps == "same":
            assert (one.snapshot.t, one.snapshot.state) == (other.snapshot.t, other.snapshot.state)
            assert np.array_equal(one.history.returns, other.history.returns)
        elif steps == "own-by-episode" and can_drive:
            assert abs(one.snapshot.episodes - other.snapshot.episodes) <= 1
        elif can_drive:
            assert one.snapshot.t == other.snapshot.t


@pytest.mark.parametrize(("a", "b", "steps"), PAIRS)
def test_any_mix_of_commands_on_a_pair(a, b, steps):
    for seed in range(2):
        play_at_random(a, b, steps, seed)
