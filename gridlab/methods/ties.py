"""When two computed action values count as equal. The planners and the solver share this rule.

A sum is known only to within its rounding, which grows with the size of its terms. An action is
among the best if, at the top of that range, it reaches every other action's bottom.
"""

import sys

import numpy as np

from gridlab.methods.kernel.compiling import rule

ROUNDING = 8 * sys.float_info.epsilon  # of a sum, as a share of the size of its terms
TINY = 1e-290  # floats lose their digits near here
COARSE = 1e-10  # the first release tied values that were within this share of the highest


def best_actions(q: np.ndarray, sizes: np.ndarray, rounding: float = ROUNDING) -> np.ndarray:
    """The rule for whole tables [action, state]."""
    margin = rounding * sizes + TINY
    return q + margin >= (q - margin).max(axis=0)


@rule
def share_among_best(pi: np.ndarray, q: np.ndarray, sizes: np.ndarray, is_coarse: bool) -> bool:
    """The rule for one state. It shares π evenly among the best actions, and says whether π had
    taken a worse one."""
    bar = -np.inf
    for a in range(len(q)):
        bar = max(bar, q[a] - (COARSE * abs(q[a]) if is_coarse else ROUNDING * sizes[a] + TINY))
    ties, was_worse = 0, False
    for a in range(len(q)):
        is_best = q[a] + (0.0 if is_coarse else ROUNDING * sizes[a] + TINY) >= bar
        was_worse |= (pi[a] > 0) & (not is_best)
        pi[a] = is_best
        ties += is_best
    if ties > 1:
        for a in range(len(q)):
            pi[a] /= ties
    return was_worse
