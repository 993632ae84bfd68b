import os
import signal

import pytest
from hypothesis import settings

from tests.fonts import hide_installed_fonts, use_font

# Tests that were started in the background would hand their children the order to ignore Ctrl+C.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("gridlab", derandomize=True, deadline=None, database=None)
settings.load_profile("gridlab")


@pytest.fixture(scope="session", autouse=True)
def own_fonts(tmp_path_factory):
    hide_installed_fonts(tmp_path_factory.mktemp("fonts"))


@pytest.fixture(scope="session")
def qapp(own_fonts, qapp):
    use_font(qapp)
    return qapp


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or drafts, nor another test's."""
    monkeypatch.setenv("GRIDLAB_HOME", str(tmp_path_factory.mktemp("home")))
