"""What only a process of its own shows: its streams' code page, and Ctrl+C."""

import os
import signal
import subprocess
import sys

import pytest

GRIDLAB = [sys.executable, "-m", "gridlab"]


@pytest.mark.parametrize("code_page", ["cp1252", "cp936", "ascii"])
@pytest.mark.slow
def test_redirected_output_keeps_its_signs(code_page):
    env = os.environ | {"PYTHONIOENCODING": code_page}
    out = subprocess.run([*GRIDLAB, "solve", "cliff"], env=env, capture_output=True).stdout
    assert all(part in out.decode() for part in ("−13", "γ", "→"))


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C there goes to the whole console")
@pytest.mark.parametrize("line", ["train {} sarsa --episodes 5000000", "compare {} sarsa"])
def test_ctrl_c_ends_a_long_command_cleanly(tmp_path, line):
    (path := tmp_path / "empty.txt").write_text(("." * 256 + "\n") * 256)
    command = [*GRIDLAB, *(word.format(path) for word in line.split())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as child:
        try:
            assert "Assumed" in child.stderr.readline()
            child.send_signal(signal.SIGINT)
            assert "Traceback" not in child.communicate(timeout=120)[1]
        finally:
            child.kill()
    assert child.returncode == 130
