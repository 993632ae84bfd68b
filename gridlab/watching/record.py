"""What a script did while it trained one table, in gridlab's numbers for states and actions."""

from dataclasses import dataclass

import numpy as np

from gridlab.world import World
from gridlab.world.action_orders import Order

# An entry that differed between step t, counted from 1, and the next step. The action is 0 in a
# table of V. An entry that was written twice in that time has one row.
CHANGE = np.dtype([("t", "i8"), ("state", "i8"), ("action", "i8"), ("old", "f8"), ("new", "f8")])


@dataclass(frozen=True, eq=False)
class Record:
    world: World
    # STEP rows, all possible in `world`. `value` is Q(S,A) as it was just before the next step.
    steps: np.ndarray
    # [state, action], or [state, 1] for V. NaN stands for a dictionary's default that never showed.
    initial: np.ndarray
    changes: np.ndarray  # CHANGE, in order of t
    order: Order  # for each of the script's actions, ours
    # False where one flag, `done`, stands for both the end of an episode and a cut.
    tells_cuts: bool = True
    remarks: tuple[str, ...] = ()  # what was assumed in reading it
    hints: tuple[str, ...] = ()  # names in the script that may say which method is meant

    @property
    def learns_q(self) -> bool:
        return self.initial.shape[1] > 1

    def table_at(self, t: int) -> np.ndarray:
        """After the changes that followed step `t`."""
        table = self.initial.copy()
        made = self.changes[: np.searchsorted(self.changes["t"], t, side="right")]
        table[made["state"], made["action"]] = made["new"]  # of repeated entries, the last stays
        return table
