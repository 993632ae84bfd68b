import os

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("gridlab", derandomize=True, deadline=None, database=None)
settings.load_profile("gridlab")


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or drafts, nor another test's."""
    monkeypatch.setenv("GRIDLAB_HOME", str(tmp_path_factory.mktemp("home")))
