"""The rules of a grid that can be swept."""

from gridlab.language import later
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.rule import Rule

GRID_RULES = {
    "slip": Rule(
        later("Slip"),
        later("The chance that a move turns 90 degrees, half to each side. CS188 calls it noise."),
        default=0.0,
        usual_values=(0, 0.1, 0.2, 0.3, 0.4),
        limits=(0, 1),
        step=0.05,
    ),
    "step_reward": Rule(
        later("Step reward"),
        later("What an ordinary step pays. CS188 calls this the living reward."),
        default=-1.0,
        usual_values=(-2, -1, -0.5, -0.1, 0),
        limits=(-MAX_REWARD, MAX_REWARD),
        step=0.1,
    ),
    "bump_reward": Rule(
        later("Bump reward"),
        later("What a step into a wall or the edge pays."),
        default=None,
        usual_values=(-10, -5, -1, 0),
        limits=(-MAX_REWARD, MAX_REWARD),
        step=0.1,
    ),
    "step_noise": Rule(
        later("Reward noise"),
        later("This much is added to or taken from each step or bump reward, with equal odds."),
        default=0.0,
        usual_values=(0, 1, 2, 5, 10),
        limits=(0, MAX_REWARD),
        step=0.5,
    ),
    "moves": Rule(
        later("Moves"),
        later("The actions that the agent has: 4, 5, 8, 9 or 2."),
        default="four",
        usual_values=("four", "king", "king+stay"),
        words={
            "four": later("4 moves"),
            "four+stay": later("5 moves"),
            "king": later("8 moves"),
            "king+stay": later("9 moves"),
            "line": later("2 moves"),
        },
    ),
}
