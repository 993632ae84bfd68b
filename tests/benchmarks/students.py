"""Students' programs, generated as source text: correct, or with one mutation.

They vary in method, world, style, kind of table, schedules and log, and share no code with gridlab.
"""

import random
import sys
from textwrap import dedent, indent
from typing import NamedTuple
from unittest.mock import patch

import gridlab
from gridlab import World

GYM_WORLDS = {
    "cliff": '"CliffWalking-v1"',
    "cliff-slippery": '"CliffWalkingSlippery-v1"',
    "frozen-lake": '"FrozenLake-v1"',
    "frozen-lake-dry": '"FrozenLake-v1", is_slippery=False',
}
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}

OWN_WORLD = """
class Grid:
    MAP = {rows}
    MOVES = {moves}

    def reset(self):
        self.row, self.column, self.count = 0, 0, 0
        return 0, {{}}

    def step(self, action):
        down, right = self.MOVES[action]
        if random.random() < {slip}:
            down, right = random.choice([(right, down), (-right, -down)])
        row, column = self.row + down, self.column + right
        if 0 <= row < {height} and 0 <= column < {width} and self.MAP[row][column] != "#":
            self.row, self.column = row, column
        tile = self.MAP[self.row][self.column]
        reward = {{"G": {goal}, "H": {hole}}}.get(tile, {step})
        self.count += 1
        return self.row * {width} + self.column, reward, tile in "GH", self.count >= {limit}, {{}}
"""

ESTIMATES = {
    "q-learning": "max({next})",
    "sarsa": "{next}[a2]",
    "expected-sarsa": "((1 - epsilon) * max({next}) + epsilon * sum({next}) / 4)",
}
WORDS = {"q-learning": "max", "sarsa": "sample", "expected-sarsa": "expected"}
UPDATES = [
    "{q} += alpha * (r + gamma * future - {q})",
    "{q} = {q} + alpha * (r + gamma * future - {q})",
    "{q} = (1 - alpha) * {q} + alpha * (r + gamma * future)",
    "target = r + gamma * future\nerror = target - {q}\n{q} += alpha * error",
]

# The cause that should be named, and the part of the program that is rewritten. The last few are
# in no catalogue, so that naming any cause for them is a mistake.
MUTATIONS = [
    ("terminal-bootstrapped", "ends", "False"),
    ("cut-as-terminal", "ends", "terminated or truncated"),
    ("fall-as-terminal", "ends", "terminated or r == -100"),
    ("flag-reversed", "ends", "not terminated"),
    *((f"{word}-for-{{word}}", "estimate", ESTIMATES[name]) for name, word in WORDS.items()),
    ("lowest-value", "estimate", "min({next})"),
    ("mean-value", "estimate", "sum({next}) / 4"),
    ("sum-of-values", "estimate", "sum({next})"),
    ("argmax-for-value", "estimate", "int(np.argmax({next}))"),
    ("same-action", "estimate", "{next}[a]"),
    ("same-state", "looks_at", "s"),
    ("future-left-out", "update", "{q} += alpha * (r - {q})"),
    ("gamma-left-out", "update", "{q} += alpha * (r + future - {q})"),
    ("minus-for-times", "update", "{q} += alpha * (r + gamma - future - {q})"),
    ("plus-for-times", "update", "{q} += alpha * (r + gamma + future - {q})"),
    ("future-subtracted", "update", "{q} += alpha * (r - gamma * future - {q})"),
    ("reward-discounted", "update", "{q} += alpha * (gamma * (r + future) - {q})"),
    ("gamma-on-reward", "update", "{q} += alpha * (gamma * r + future - {q})"),
    ("old-value-discounted", "update", "{q} += alpha * (r + gamma * (future - {q}))"),
    ("old-value-kept", "update", "{q} += alpha * (r + gamma * future)"),
    ("assigned-not-added", "update", "{q} = alpha * (r + gamma * future - {q})"),
    ("added-not-assigned", "update", "{q} += (1 - alpha) * {q} + alpha * (r + gamma * future)"),
    ("error-reversed", "update", "{q} += alpha * ({q} - r - gamma * future)"),
    ("old-value-added", "update", "{q} += alpha * (r + gamma * future + {q})"),
    ("old-value-outside", "update", "{q} += alpha * (r + gamma * future) - {q}"),
    ("bracket-lost", "update", "{q} += alpha * r + gamma * future - {q}"),
    ("future-outside", "update", "{q} = (1 - alpha) * {q} + alpha * r + gamma * future"),
    ("weights-swapped", "update", "{q} = alpha * {q} + (1 - alpha) * (r + gamma * future)"),
    ("alpha-left-out", "update", "{q} += r + gamma * future - {q}"),
    ("alpha-gamma-swapped", "update", "{q} += gamma * (r + alpha * future - {q})"),
    ("reward-left-out", "update", "{q} += alpha * (gamma * future - {q})"),
    ("reward-negated", "update", "{q} += alpha * (-r + gamma * future - {q})"),
    ("total-for-reward", "update", "{q} += alpha * (total + gamma * future - {q})"),
    (
        "terminal-reward-lost",
        "update",
        "{q} += alpha * ((r + gamma * future) * (not terminated) - {q})",
    ),
    ("terminal-skipped", "learns_if", "not terminated"),
    ("only-last-updated", "learns_if", "terminated or truncated"),
    ("takes-worst", "best", "min"),
    ("epsilon-reversed", "explores", "random.random() > epsilon"),
    ("never-explores", "explores", "random.randint(1, 100) < epsilon"),
    ("action-never-drawn", "draw", "np.random.randint(0, 3)"),
    ("action-never-drawn", "draw", "random.randint(1, 3)"),
    ("state-not-advanced", "advance", "pass"),
    ("drawn-again", "carry", "a = choose(s, epsilon)"),
    ("action-not-advanced", "carry", "pass"),
    ("chooses-in-old-state", "chooses_in", "s"),
    (None, "update", "{q} += alpha * abs(r + gamma * future - {q})"),
    (None, "estimate", "{next}[0]"),
    (None, "update", "{q} += alpha * (r + gamma * future - {q} / 2)"),
]
# These amount to another α or ε, which is a mistake only where a value was asked for.
NEEDS_ALPHA = {"weights-swapped", "alpha-left-out", "alpha-gamma-swapped"}
NEEDS_EPSILON = {"epsilon-reversed", "never-explores"}
# At γ = 1 these are the right update.
NEEDS_DISCOUNT = {"gamma-left-out", "reward-discounted", "gamma-on-reward", "old-value-discounted"}


class Program(NamedTuple):
    source: str  # a whole script. It writes its step log to its first argument, if it has one
    world: World
    algorithm: str
    given: dict  # the parameters that the marker names; always gamma
    is_mutated: bool
    cause_id: str | None
    unmutated: str  # the same script without the mutation


def program(seed, mutated=False, logs=True):
    """A mutation may happen to change nothing: `write_log` both scripts to find out."""
    dice = random.Random(seed)
    cause, part, text = dice.choice(MUTATIONS) if mutated else (None, None, None)
    methods = ["sarsa"] if part in ("carry", "chooses_in") else list(ESTIMATES)
    algorithm = dice.choice([it for it in methods if ESTIMATES[it] != text])
    world, setting_up = _world(dice, cause == "fall-as-terminal")
    given, parts = _settings(dice, algorithm, cause)
    parts |= _table(dice, world, cause) | _log(dice, algorithm, logs)
    parts |= {"world": setting_up, "seed": seed, "update": dice.choice(UPDATES)}
    parts["looks_ahead"] = algorithm == "sarsa" or text == ESTIMATES["sarsa"]
    unmutated = _source(parts)
    source = _source(parts | {part: text}) if mutated else unmutated
    cause = cause and cause.format(word=WORDS[algorithm])
    return Program(source, world, algorithm, given, mutated, cause, unmutated)


def write_log(source, path):
    """Runs a generated script in this process, and returns the text of its log."""
    with patch.object(sys, "argv", ["student.py", str(path)]):
        exec(source, {"__name__": "__main__"})
    return path.read_text()


def final_table(source):
    """Runs a generated script in this process, and returns its Q as it keeps it."""
    names = {"__name__": "__main__"}
    with patch.object(sys, "argv", ["student.py"]):
        exec(source, names)
    return names["Q"]


def _world(dice, needs_cliff):
    limit = dice.choice([40, 60, 100, 200])
    name = dice.choice(["cliff"] if needs_cliff else [*GYM_WORLDS, "cliff", None, None, None])
    if name:
        making = f"env = gymnasium.make({GYM_WORLDS[name]}, max_episode_steps={limit})"
        return gridlab.load(name), f"import gymnasium\n\n{making}\nenv.reset(seed=SEED)"
    height, width = dice.randint(3, 5), dice.randint(3, 6)
    cells = [dice.choices(".#H", [10, 2, 1], k=width) for _ in range(height)]
    for row in cells:  # a way along the top and down the right
        row[-1] = "."
    cells[0], cells[-1][-1] = ["S", *"." * (width - 1)], "G"
    rows = ["".join(row) for row in cells]
    step, goal, hole = dice.choice([(-1, -1, -20), (0, 1, -1), (-0.04, 1, -1), (-1, 10, -10)])
    slip, moves = dice.choice([0.0, 0.0, 0.2]), dice.sample(list(MOVES.values()), 4)
    tiles = {"G": {"reward": goal}, "H": {"reward": hole}}
    world = World.of(rows, step_reward=step, slip=slip, tiles=tiles)
    return world, OWN_WORLD.format(**locals()) + "\n\nenv = Grid()"


def _settings(dice, algorithm, cause):
    alpha, epsilon = (
        dice.choice([0.05, 0.1, 0.2, 0.3, 0.7, 0.8]),
        dice.choice([0.05, 0.1, 0.2, 0.3]),
    )
    given = {"gamma": dice.choice([0.8, 0.9, 0.95, 0.99, 1.0])}
    if cause in NEEDS_DISCOUNT:
        given["gamma"] = min(given["gamma"], 0.99)
    alphas = [
        f"max(0.01, {alpha} * 0.99**episode)",
        f"{alpha} if episode < 20 else {alpha / 2}",
        "1 / visits[s, a]",
        "1 / visits[s, a] ** 0.6",
        f"{alpha} / (1 + steps / 1000)",
    ]
    epsilons = [
        "max(0.05, 0.95**episode)",
        "max(0.1, 1 - episode / 40)",
        "1 / (episode + 1)",
        "0.01 + 0.9 * math.exp(-episode / 30)",
    ]
    parts = {"alpha": dice.choice(alphas), "epsilon": dice.choice(epsilons)}
    for key, value, needs in ("alpha", alpha, NEEDS_ALPHA), ("epsilon", epsilon, NEEDS_EPSILON):
        if cause in needs or dice.random() < 0.6:
            parts[key] = value
            if cause in needs or dice.random() < 0.5:
                given[key] = value
    return given, parts | {
        "gamma": given["gamma"],
        "episodes": dice.choice([60, 100, 200, 300]),
        "tests": dice.choice([0, 0, 3, 10]),
        "style": dice.choice(["script", "function", "class"]),
        "ties": dice.choice(["first", "random", "random"]),
        "estimate": ESTIMATES[algorithm],
        "ends": "terminated",
        "looks_at": "s2",
        "learns_if": None,
        "best": "max",
        "explores": dice.choice(["random.random() < epsilon", "np.random.rand() <= epsilon"]),
        "draw": dice.choice(["random.randrange(4)", "np.random.randint(4)"]),
        "advance": "s = s2",
        "carry": "a = a2",
        "chooses_in": "s2",
    }


def _table(dice, world, cause):
    initial = dice.choice(
        [1.0, 5.0] if cause == "terminal-bootstrapped" else [0.0] * 5 + [1.0, 2.5]
    )
    size, by_state = world.size, ("Q[s][a]", "Q[{0}]")
    making, (entry, row) = dice.choice(
        [
            (f"np.full(({size}, 4), {initial})", ("Q[s, a]", "Q[{0}]")),
            (f"np.full(({size}, 4), {initial})", ("Q[s, a]", "Q[{0}, :]")),
            (f"np.full(({size}, 4), {initial}, dtype=np.float32)", ("Q[s, a]", "Q[{0}]")),
            (f"np.random.uniform(-1, 1, ({size}, 4))", by_state),
            (f"[[{initial}] * 4 for _ in range({size})]", by_state),
            (f"defaultdict(lambda: np.full(4, {initial}))", by_state),
            (f"defaultdict(lambda: {initial})", ("Q[s, a]", "[Q[{0}, b] for b in range(4)]")),
        ]
    )
    return {"table": making, "q": entry, "row": row}


def _log(dice, algorithm, logs):
    value = dice.choice(["float({q})"] * 3 + ["round(float({q}), 4)", "'%.6g' % {q}"])
    columns = {"episode": "episode", "state": "s", "action": "a", "reward": "r", "next_state": "s2"}
    if algorithm == "sarsa" and dice.random() < 0.5:
        columns["next_action"] = "a2"
    flags = [
        {"terminated": "terminated", "truncated": "truncated"},
        {"terminated": "int(terminated)"},
        {"done": "terminated or truncated"},
    ]
    columns |= dice.choice(flags) | {"value": value}
    return {"columns": columns if logs else {}}


def _source(parts):
    def filled(key):
        return parts[key].format(q=parts["q"], next=parts["row"].format(parts["looks_at"]))

    ahead, columns = parts["looks_ahead"], parts["columns"]
    ties = f"[b for b in range(4) if values[b] == {parts['best']}(values)] or [0]"
    choose = f"""
        def choose(s, epsilon):
            if {parts["explores"]}:
                return {parts["draw"]}
            values = {parts["row"].format("s")}
            best = {ties}
            return {"best[0]" if parts["ties"] == "first" else "random.choice(best)"}
        """
    learning = [f"future = 0 if {parts['ends']} else {filled('estimate')}", filled("update")]
    if parts["learns_if"]:
        learning = [f"if {parts['learns_if']}:", *_indented(learning)]
    logging = f"log.append([{', '.join(columns.values()).format(q=parts['q'])}])"
    step = [
        *([] if ahead else ["a = choose(s, epsilon)"]),
        "s2, r, terminated, truncated, _ = env.step(a)",
        "steps, total = steps + 1, total + r",
        *([f"a2 = choose({parts['chooses_in']}, epsilon)"] if ahead else []),
        f"if episode < {parts['episodes']}:",
        *_indented(["visits[s, a] += 1", f"alpha = {parts['alpha']}", *learning]),
        *([logging] if columns else []),
        parts["advance"],
        *([parts["carry"]] if ahead else []),
    ]
    episode = [
        f"epsilon = ({parts['epsilon']}) if episode < {parts['episodes']} else 0",
        "s, _ = env.reset()",
        *(["a = choose(s, epsilon)"] if ahead else []),
        "terminated, truncated, total = False, False, 0",
        "while not (terminated or truncated):",
        *_indented(step),
    ]
    training = [
        dedent(choose),
        f"gamma, steps, visits = {parts['gamma']}, 0, Counter()",
        f"for episode in range({parts['episodes'] + parts['tests']}):",
        *_indented(episode),
    ]
    making = f"Q = {parts['table']}"
    body = {
        "script": [making, *training],
        "function": [
            "def train(env):",
            *_indented([making, *training, "return Q"]),
            "Q = train(env)",
        ],
        "class": [
            "class Agent:",
            *_indented(["def __init__(self):", f"    self.{making}", "def train(self, env):"]),
            indent("\n".join(training).replace("Q[", "self.Q["), " " * 8),
            *["agent = Agent()", "agent.train(env)", "Q = agent.Q"],
        ],
    }[parts["style"]]
    saving = [
        "if len(sys.argv) > 1:",
        '    with open(sys.argv[1], "w", newline="") as file:',
        f"        csv.writer(file).writerows([{list(columns)}, *log])",
    ]
    lines = [
        "import csv, math, random, sys",
        "from collections import Counter, defaultdict",
        "import numpy as np",
        f"SEED = {parts['seed']}",
        "random.seed(SEED)",
        "np.random.seed(SEED)",
        parts["world"],
        *(["log = []"] if columns else []),
        *body,
        *(saving if columns else []),
    ]
    return "\n".join(lines) + "\n"


def _indented(lines):
    return [indent(line, "    ") for line in lines]
