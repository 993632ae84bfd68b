import errno
import os
import signal
import subprocess
import sys

import pytest

from gridlab.errors import InputError
from gridlab.files.saving import check_outputs, read_bytes, write_atomically, writing_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "world.toml").write_bytes(b"old")
    return tmp_path / "world.toml"


def is_whole_and_alone(path):
    return path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_a_full_disk(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"world\.toml: No space left"):
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


def test_an_interruption(old):
    with pytest.raises(KeyboardInterrupt), writing_atomically(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert is_whole_and_alone(old)


def test_a_kill_in_mid_save(old):
    script = (
        "import sys; from gridlab.files.saving import check_outputs, writing_atomically\n"
        "with writing_atomically(sys.argv[1]) as file:\n"
        "    file.write(b'half'); file.flush(); print('writing', flush=True); input()"
    )
    command = [sys.executable, "-c", script, old]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"writing"
        child.kill()
        child.wait()
    assert old.read_bytes() == b"old"


def test_a_read_only_file(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


@posix_only
def test_a_read_only_folder(old):
    old.parent.chmod(0o555)
    if os.access(old.parent, os.W_OK):
        pytest.skip("this user can write anywhere")
    with pytest.raises(InputError, match="Cannot save"):
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


def test_no_place_for_a_file(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "a.toml", tmp_path / ("long" * 100)):
        with pytest.raises(InputError, match="Cannot save"):
            write_atomically(path, b"new")
    assert not list(tmp_path.iterdir())


@posix_only
def test_permissions_and_links_stay(old):
    old.chmod(0o640)
    link = old.with_name("link.toml")
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_read_has_a_limit(old):
    assert read_bytes(old, 3) == b"old"
    with pytest.raises(InputError, match="limit"):
        read_bytes(old, 2)


def test_outputs_are_checked_before_any_work(tmp_path):
    (source := tmp_path / "map.csv").write_text("S,G")
    (tmp_path / "linked.csv").hardlink_to(source)
    for outputs, cause in {
        ("map.csv",): "an input",
        ("linked.csv",): "an input",
        ("q.csv", "Q.csv"): "Two outputs",
        ("missing/q.csv",): "no folder",
        (".",): "a folder",
    }.items():
        with pytest.raises(InputError, match=cause):
            check_outputs([tmp_path / name for name in outputs], ["cliff", None, source])
    check_outputs([None, tmp_path / "q.csv", tmp_path / "v.csv"], [source])
    assert sorted(it.name for it in tmp_path.iterdir()) == ["linked.csv", "map.csv"]


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_process_that_is_ended_while_writing_leaves_nothing(name, tmp_path):
    script = f"""
import signal, sys
from gridlab.files.saving import writing_atomically
signal.signal(signal.{name}, signal.SIG_DFL)
with writing_atomically(sys.argv[1]):
    signal.raise_signal(signal.{name})
"""
    (folder := tmp_path / "out").mkdir()
    ended = subprocess.run([sys.executable, "-c", script, folder / "log.csv"], check=False)
    assert ended.returncode == 128 + getattr(signal, name)
    assert not list(folder.iterdir())
