import threading

import pytest

from tests.gui.lab import Lab
from tests.gui.user import User


@pytest.fixture
def user(qtbot):
    user = User(qtbot)
    yield user
    user.timer.stop()
    assert (user.surprises, user.answers) == ([], [])


@pytest.fixture
def lab(qtbot, user):
    """The whole window, on the cliff."""
    lab = Lab()
    yield lab
    lab.close()
    assert not lab.failures
    qtbot.waitUntil(lambda: not [it for it in threading.enumerate() if "gridlab" in it.name])
