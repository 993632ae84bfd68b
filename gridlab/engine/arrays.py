"""The growing and read-only arrays that a run hands around."""

import numpy as np

from gridlab.methods.parameters import MAX_EPISODES

SOON_COPIED = 100_000  # episodes


def room_for(episodes: int) -> int:
    """Copying a long curve would make the window stutter, so it gets all the room it can need.
    Zeros take no memory until they are written over."""
    return max(2 * episodes, 1024) if episodes < SOON_COPIED else max(episodes, MAX_EPISODES + 1)


def grown(array: np.ndarray, length: int, used: int) -> np.ndarray:
    """`array` if it is long enough, or else a longer one that begins with its `used` rows."""
    if len(array) >= length:
        return array
    longer = np.zeros(length, array.dtype)
    longer[:used] = array[:used]
    return longer


def copied(rows: np.ndarray) -> np.ndarray:
    """As bytes. numpy copies rows field by field, which is far slower, and holds the GIL."""
    return rows.view(np.uint8).copy().view(rows.dtype)


def frozen(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


class Curves:
    """Each episode's return, length and first action. A replay writes the same over them."""

    def __init__(self) -> None:
        self.returns = np.zeros(0)
        self.lengths = np.zeros(0, np.int64)
        self.first_actions = np.zeros(0, np.uint8)  # not saved: only comparisons read them

    def reserve(self, episodes: int) -> None:
        if episodes > (used := len(self.returns)):
            length = room_for(episodes)
            self.returns = grown(self.returns, length, used)
            self.lengths = grown(self.lengths, length, used)
        self.first_actions = grown(self.first_actions, len(self.returns), len(self.first_actions))

    def keep_only(self, episodes: int) -> None:
        """Moves to new arrays, since snapshots of the old future may still be looking at these."""
        self.returns, self.lengths = self.returns[:episodes].copy(), self.lengths[:episodes].copy()
