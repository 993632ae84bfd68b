import numpy as np
import pytest

from gridlab.checking.tables.values import Homework, sweeps_behind
from gridlab.files.worlds import read_built_in
from gridlab.methods.exact.cancelling import Cancelled, never
from gridlab.methods.setup import Setup


def test_counting_the_sweeps_behind_a_table_can_be_cancelled():
    world = read_built_in("cliff").world
    work = Homework(world, np.full((world.size, 1), -2.0), None, 0, never)
    with pytest.raises(Cancelled):
        sweeps_behind(work.measure(Setup.of("value-iteration")), lambda: True)
