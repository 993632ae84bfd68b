"""Small students' scripts, put together from parts."""

from textwrap import dedent

from gridlab.watching.reading import read_record
from gridlab.watching.running import run_script
from gridlab.watching.trainings import find_trainings

# The book's cliff with no packages. It numbers the actions up, down, left, right.
CLIFF = """
import random
random.seed(1)

class Cliff:
    def reset(self):
        self.row, self.column = 3, 0
        return self.seen()

    def seen(self):
        row, column = self.row, self.column
        return {state}

    def step(self, action):
        down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][action]
        self.row = min(max(self.row + down, 0), 3)
        self.column = min(max(self.column + right, 0), 11)
        if self.row == 3 and 0 < self.column < 11:
            return self.reset(), -100, False
        is_there = (self.row, self.column) == (3, 11)
        return self.seen(), {goal} if is_there else -1, is_there

env = Cliff()
"""

Q_LEARNING = """
{table} = {making}
for episode in range({episodes}):
    s, done = env.reset(), False
    while not done:
        values = [{read} for a in range(4)]
        a = random.randrange(4) if random.random() < 0.1 else values.index(max(values))
        s2, r, done = env.step(a)
        old = {read}
        before, s = s, s2
        future = 0 if done else {estimate}([{read} for a in range(4)])
        s = before
        {write} = old + 0.5 * (r + 0.9 * future - old)
        s = s2
"""

MONTE_CARLO = """
Q = [[0.0] * 4 for _ in range(48)]
for episode in range(30):
    s, steps, G = env.reset(), [], 0
    for t in range(300):
        a = random.randrange(4) if random.random() < 0.3 else Q[s].index(max(Q[s]))
        s2, r, done = env.step(a)
        steps.append((s, a, r))
        s = s2
        if done:
            break
    for s, a, r in reversed(steps):
        G = r + 0.9 * G
        Q[s][a] += 0.5 * (G - Q[s][a])
"""


def cliff(state="row * 12 + column", goal=-1):
    return CLIFF.format(state=state, goal=goal)


def q_learning(making="[[0.0] * 4 for _ in range(48)]", read="Q[s][a]", write=None, **others):
    parts = {"table": "Q", "episodes": 20, "estimate": "max"} | others
    return Q_LEARNING.format(making=making, read=read, write=write or read, **parts)


def save(folder, *parts, name="agent.py"):
    path = folder / name
    path.write_text("\n".join(map(dedent, parts)), encoding="utf-8")
    return path


def records(folder, *parts, world=None, **options):
    run = run_script(save(folder, *parts), **options)
    assert run.ending == "finished", run.output
    return [read_record(training, world) for training in find_trainings(run.events)]


def record(folder, *parts, **options):
    (made,) = records(folder, *parts, **options)
    return made


def updates(made, count=None):
    """Each as its step, its entry, and its new value."""
    return made.writes[made.writes["is_update"]][["t", "state", "action", "new"]][:count].tolist()
