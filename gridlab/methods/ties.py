"""When two computed action values count as equal. The planners and the solver share this rule.

A sum is known only to within its rounding, which grows with the size of its terms. An action is
among the best if, at the top of that range, it reaches every other action's bottom.
"""

import sys

import numpy as np

from gridlab.methods.kernel.compiling import rule

ROUNDING = 8 * sys.float_info.epsilon  # of a sum, as a share of the size of its terms
TINY = 1e-290  # floats lose their digits near here


def best_actions(q: np.ndarray, sizes: np.ndarray, rounding: float = ROUNDING) -> np.ndarray:
    """The rule for whole tables [action, state]."""
    margin = rounding * sizes + TINY
    return q + margin >= (q - margin).max(axis=0)


@rule
def bar_for_best(q: np.ndarray, sizes: np.ndarray) -> float:
    """The rule for one state, in compiled code: the highest of the bottoms."""
    bar = -np.inf
    for a in range(len(q)):
        bar = max(bar, q[a] - (ROUNDING * sizes[a] + TINY))
    return bar


@rule
def reaches(value: float, size: float, bar: float) -> bool:
    return value + (ROUNDING * size + TINY) >= bar
