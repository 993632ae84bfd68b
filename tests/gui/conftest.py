import gc
import threading

import pytest

from tests.gui.audit import LOOKS, AuditedLab
from tests.gui.lab import Lab
from tests.gui.user import User


@pytest.fixture(autouse=True)
def collect_on_the_windows_thread():
    """As in the program: a collection on another thread can free a QObject there, and deadlock."""
    gc.disable()
    yield
    gc.collect(0)  # all of this test's garbage is still in the youngest generation
    if not any("gridlab" in it.name for it in threading.enumerate()):
        gc.enable()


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


@pytest.fixture(
    params=[LOOKS[0], *(pytest.param(it, marks=pytest.mark.slow) for it in LOOKS[1:])], ids=str
)
def audited(request, qtbot):
    """The window in one look, and among the slow tests in the others. See `audit.py`."""
    lab = AuditedLab(request.param, request.node.name.removeprefix("test_"))
    yield lab
    lab.close()
    assert not lab.failures


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Fails a test, once it is over, with all that its audits have found."""
    result = yield
    if (lab := item.funcargs.get("audited")) and lab.found:
        report = (f"LAYOUT {fault} ({where})" for fault, where in lab.found.items())
        pytest.fail("\n".join(report), pytrace=False)
    return result
