"""How often the line that ends a run is right, and how often a remedy works on new seeds.

python -m tests.benchmarks.why [FIRST_SEED] [GENERATED_WORLDS] [EVERY_NTH]

Every control method runs with its defaults, on every built-in world and on generated ones. The line
is held against a judge that shares only the world's transitions with gridlab: it finds the best
policy by dense value iteration, and scores a greedy policy by backward induction.
"""

import sys
from collections import Counter
from itertools import product
from random import Random
from time import process_time

import numpy as np

import gridlab
from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.outcome import outcome_of
from gridlab.analysis.why.remedies import find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.files.worlds import built_in_names
from gridlab.world.grid.generate import maze, random_world
from tests.references.cases import CONTROL
from tests.references.judge import Judge

NEW_SEEDS = 5


def generated(seed):
    random = Random(seed)
    side = random.randint(5, 13)
    world = maze(side, side, seed) if seed % 2 else random_world(side, side, seed, holes=0.03)
    prize = {"gamma": 0.95, "step_reward": 0, "tiles": {"G": {"reward": 1}, "C": {"reward": -1}}}
    return world.replace(
        slip=random.choice([0, 0, 0.2]), **random.choice([{}, {"gamma": 0.95}, prize])
    )


def trained(world, setup, seed):
    run = gridlab.Run(world, setup, seed=seed)
    run.advance()
    return run


def main(first=1000, count=10, every=1):
    worlds = [gridlab.load(name) for name in built_in_names()]
    worlds += [generated(seed) for seed in range(first, first + count)]
    tally, causes, seconds = Counter(), Counter(), []
    for seed, (world, name) in list(enumerate(product(worlds, CONTROL), first))[::every]:
        run = trained(world, name, seed)
        judge, snapshot = Judge(world, run.setup), run.snapshot()
        standard = Standard(world, run.setup)
        outcome = outcome_of(snapshot, standard)
        is_right = outcome.has_learned == judge.has_learned(run.q)
        tally.update(runs=1, right=is_right)
        line = f"{world.name}, {name}: {'' if is_right else 'WRONG '}{outcome.text}"
        if not outcome.has_learned:
            began, evidence = process_time(), Evidence(snapshot, run.steps, standard)
            remedy = find_remedy(evidence, cause := cause_of(evidence))
            seconds.append(process_time() - began)
            causes[cause.id] += 1
            line += f" [{cause.id}]"
            if remedy:
                seeds = range(10**6 + seed, 10**6 + seed + NEW_SEEDS)
                worked = sum(judge.has_learned(trained(world, remedy.setup, it).q) for it in seeds)
                tally.update(remedies=1, trials=NEW_SEEDS, worked=worked)
                line += f" {remedy.text} {worked} of {NEW_SEEDS} new ones did."
        print(line, flush=True)
    print(f"\nThe closing line was right in {tally['right']} of {tally['runs']} runs.")
    print(f"{len(seconds)} had not learned, and a remedy was found for {tally['remedies']}.")
    print(f"Those remedies worked on {tally['worked']} of {tally['trials']} new seeds.")
    print(
        f"Why? took {np.median(seconds):.1f} s of CPU as a rule, and {max(seconds):.1f} s at most."
    )
    print("Causes:", dict(causes.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
