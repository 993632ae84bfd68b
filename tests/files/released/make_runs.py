"""Saves eventful runs of every method, with a record of what their past was.

Run it with a release's own gridlab on the path, in a new folder, and keep what it writes:
runs-1/ is from commit 3def61c, and runs-2/ from 2d5ddec. tests/files/test_released.py holds every
later version to them.
"""

import hashlib
import json
from pathlib import Path

import numpy as np

import gridlab
from gridlab.files.saved_runs import write_run
from gridlab.methods.catalogue import CATALOGUE

ROUGH = gridlab.World.of("S..../.#C../S...G", slip=0.2, gamma=0.9, step_noise=0.5)
PLAIN = gridlab.World.of("S..../.#C../....G")
FREE = gridlab.World.of("S..H/.#../...G", step_reward=0, tiles={"G": {"reward": 1}})
# At γ 0.5, the far end's actions differ by less than a ten-billionth.
LONG = gridlab.World.of(["S" + "." * 44 + "G"], gamma=0.5)
SEALED = gridlab.World.of("S.#./..##/...G")


def digests(run, last):
    """One for each ten steps from the first to `last`, of all that a user can see at each step."""
    found, digest = [], hashlib.sha256()
    for t in range(last + 1):
        run.seek(t)
        now = run.snapshot()
        seen = [run.t, run.episodes, now.state, int(run.status), run.world.map]
        arrays = (now.table, now.visits, run.returns, run.steps, now.path["action"])
        arrays += () if now.policy is None else (now.policy,)
        digest.update(json.dumps([*seen, *(it.tolist() for it in arrays)]).encode())
        if t % 10 == 0 or t == last:
            found.append(digest.hexdigest()[:8])
    return " ".join(found)


def with_wall(world, row, column):
    rows = list(world.map)
    rows[row] = rows[row][:column] + "#" + rows[row][column + 1 :]
    return world.replace(map=rows)


def eventful(world, name, **parameters):
    own = {key: it for key, it in parameters.items() if key in CATALOGUE[name].parameters}
    run = gridlab.Run(world, name, **own)
    acts = CATALOGUE[name].kind != "planning"
    run.advance(steps=37)
    for action in ("right", "down", "right") * acts:
        run.drive(action)
    run.advance(steps=20)
    run.change(with_wall(world, 0, 2), gamma=0.8)
    run.advance(steps=41)
    if acts:
        run.change(max_steps=14)
        run.drive("down")
    run.advance(steps=30)
    run.change(world)
    run.advance(steps=60)
    run.seek(120)
    return run


def to_the_end(world, name):
    run = gridlab.Run(world, name)
    run.advance(episodes=60)
    run.change(run.world.replace(bump_reward=-2))
    run.advance(episodes=15)
    return run


def runs():
    walker = gridlab.Run(ROUGH, "sarsa", epsilon=0.6, max_steps=20)
    walker.advance(steps=150)
    log, lake = np.concatenate(list(walker.log())), gridlab.load("frozen-lake")
    unusual = {"alpha": "1/n", "initial": "random", "seed": 5, "max_steps": 25, "epsilon": 0.3}
    for name, method in CATALOGUE.items():
        yield f"{name}.defaults", eventful(PLAIN, name)
        yield f"{name}.rough", eventful(ROUGH, name, order="in-place", policy="optimal", **unusual)
        if method.learns_from_logs:
            run = gridlab.Run(ROUGH, name, experience=log)
            run.advance(steps=60)
            run.change(alpha=0.5)
            run.advance(steps=40)
            yield f"{name}.log", run
        if method.kind == "planning":
            for label, world in {"free": FREE, "long": LONG, "sealed": SEALED}.items():
                yield f"{name}.{label}", to_the_end(world, name)
    for name in ("q-learning", "monte-carlo-off-policy", "td", "value-iteration"):
        yield f"{name}.lake", eventful(lake, name, initial=0.5, policy="optimal")
    for label, world in {"free": FREE, "long": LONG}.items():
        run = gridlab.Run(world, "td", policy="optimal")
        run.advance(steps=100)
        yield f"td.{label}", run


if __name__ == "__main__":
    pasts = {}
    for label, run in runs():
        write_run(f"{label}.gridrun", run)
        reopened = gridlab.load_run(f"{label}.gridrun")
        last = run.timeline.end + 20
        pasts[label] = {"t": run.t, "last": last, "digests": digests(reopened, last)}
        assert pasts[label]["digests"] == digests(run, last)
    Path("pasts.json").write_text(json.dumps(pasts, indent=1) + "\n")
