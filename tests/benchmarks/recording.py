"""How much longer a script on the cliff or on Taxi takes while it is recorded.

    python -m tests.benchmarks.recording

Each script measures the processor time of its own training loop. Runs alone and recorded take
turns, and the least of nine counts.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from gridlab.watching.running import run_script
from tests.watching.scripts import cliff, q_learning, save

RUNS = 9

GYMNASIUM = """
import gymnasium, random
env = gymnasium.make("CliffWalking-v1")
random.seed(1)
"""
USUAL = """
Q = {making}
for episode in range(2000):
    s, done = env.reset()[0], False
    while not done:
        a = random.randrange(4) if random.random() < 0.1 else np.argmax(Q[s])
        s2, r, done, _, _ = env.step(a)
        Q[s][a] += 0.5 * (r + 0.9 * np.max(Q[s2]) - Q[s][a])
        s = s2
"""
SCRIPTS = {
    "Gymnasium, array": (GYMNASIUM, USUAL.format(making="np.zeros((48, 4))")),
    "Gymnasium, dictionary": (GYMNASIUM, USUAL.format(making="defaultdict(lambda: np.zeros(4))")),
    "Gymnasium, Taxi": (
        GYMNASIUM.replace("CliffWalking-v1", "Taxi-v4") + "env.reset(seed=1)",
        USUAL.format(making="np.zeros((500, 6))").replace("randrange(4)", "randrange(6)"),
    ),
    "Own class, array": (cliff(), q_learning("np.zeros((48, 4))", "Q[s, a]", episodes=2000)),
    "Own class, lists": (cliff(), q_learning(episodes=2000)),
    "Own class, pairs": (cliff(), q_learning("defaultdict(float)", "Q[s, a]", episodes=2000)),
}
IMPORTS = "import time, numpy as np\nfrom collections import defaultdict"
BEGIN, END = (
    "began = time.process_time()",
    "print(time.process_time() - began, time.process_time())",
)


def least(outputs):
    return [min(column) for column in zip(*(map(float, it.split()) for it in outputs), strict=True)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, (world, loop) in SCRIPTS.items():
            path = save(Path(folder), IMPORTS, world, BEGIN, loop, END)
            turns = [
                (subprocess.check_output([sys.executable, path]), run_script(path).output)
                for _ in range(RUNS)
            ]
            alone, watched = map(least, zip(*turns, strict=True))
            loop, whole = (one / other for one, other in zip(watched, alone, strict=True))
            print(f"{name:24} loop × {loop:.2f}   whole script × {whole:.2f}   ({alone[0]:.2f} s)")


if __name__ == "__main__":
    main()
