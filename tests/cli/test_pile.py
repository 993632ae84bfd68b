"""Marking a pile loses nothing: not the work that was handed in, and not a marker's notes."""

import codecs
import csv
import json
import os
import sys

import pytest

from gridlab.checking.pile import homework_in
from gridlab.checking.scratch import scratch_copy
from tests.watching.scripts import cliff, q_learning

ZEROS = "0,0,0,0\n" * 48
HEADER = "file,result,cause_id,verdict,first_wrong_row,details"


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    files = (it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in files}


def rows_of(sheet, separator=","):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


@pytest.fixture
def mark(run_gridlab):
    return lambda *more: run_gridlab("check", "cliff", "q-learning", "--gamma", 0.9, *more)


def test_a_script_reads_imports_and_writes_in_a_copy(mark, tmp_path):
    script = (
        "import os, sys\nsys.path.append('..')\nfrom lib.settings import EPISODES\n"
        "assert open('../data/seed.md').read() == '7'\n"
        "open('report.md', 'w').write('lost')\nopen('out/new.md', 'w').close()\n"
        "os.remove('../data/seed.md')\n"
    )
    files = {
        "ann/src/main.py": script + cliff() + q_learning(episodes="EPISODES"),
        "ann/src/report.md": "mine",
        "ann/src/out/old.md": "",
        "ann/lib/settings.py": "EPISODES = 20",
        "ann/data/seed.md": "7",
    }
    before = contents(make(tmp_path, files))
    (row,) = json.loads(mark(tmp_path, "--run", "--json")[1])["files"]
    assert (row["file"], row["student"], row["result"]) == ("ann/src/main.py", "ann", "right")
    assert contents(tmp_path) == before


def test_of_a_huge_folder_little_is_copied_but_all_that_is_named(tmp_path):
    files = {f"photo{number}.jpg": "" for number in range(1500)} | {
        "agent.py": "import world",
        "world.py": "[open(f'maze_{i}.txt') for i in range(300)], open('deep/er/my map.txt')",
        "deep/er/my map.txt": "S.G",
        **{f"maze_{number}.txt": "" for number in range(300)},
    }
    with scratch_copy(make(tmp_path, files) / "agent.py") as copy:
        copied = contents(copy.parent)
    assert {it for it in files if "photo" not in it} <= copied.keys()
    assert len(copied) <= 505 and not copy.exists()


def test_a_virtual_environment_is_left_out_unless_the_script_lies_in_it(tmp_path):
    files = {"a.py": "import world", "world.py": "", "pyvenv.cfg": "", "env/pyvenv.cfg": ""}
    with scratch_copy(make(tmp_path, files) / "a.py") as copy:
        assert contents(copy.parent).keys() == {"a.py", "world.py", "pyvenv.cfg"}


def test_a_copy_has_a_limit_and_what_is_named_comes_first(tmp_path, monkeypatch):
    monkeypatch.setattr("gridlab.checking.scratch.MOST_BYTES", 1000)
    files = {"a.py": "open('map.txt')", "map.txt": "." * 900, "notes.md": "." * 200}
    with scratch_copy(make(tmp_path, files) / "a.py") as copy:
        assert contents(copy.parent).keys() == {"a.py", "map.txt"}


@pytest.mark.skipif(sys.platform == "win32", reason="Links need special rights")
def test_a_link_is_copied_as_a_file_and_a_circle_ends(tmp_path):
    folder = make(tmp_path, {"work/a.py": "open('data/data/q.txt')", "kept.txt": "mine"}) / "work"
    (folder / "q.txt").symlink_to(tmp_path / "kept.txt")
    (folder / "data").symlink_to(folder)
    with scratch_copy(folder / "a.py") as copy:
        (copy.parent / "q.txt").write_text("lost")
    assert (tmp_path / "kept.txt").read_text() == "mine"


def test_a_module_that_another_file_imports_gets_no_row(tmp_path):
    notebook = json.dumps({"cells": [{"source": ["import os\n", "from tools import *"]}]}, indent=1)
    files = {
        "ann/main.py": "import numpy as bob, agent\nfrom envs import (\n  cliff,\n)",
        "ann/agent.py": "from settings import ALPHA",
        "ann/settings.py": "",
        "ann/envs/__init__.py": "",
        "ann/envs/cliff.py": "",
        "bob/agent.py": "from sklearn import tools",
        "bob/tools.py": "",
        "cy/work.ipynb": notebook,
        "cy/tools.py": "",
        "di.py": "import ed",
        "ed.py": "import di",
    }
    found = [it.relative_to(tmp_path).as_posix() for it in homework_in(make(tmp_path, files))]
    assert found == [
        "ann/main.py",
        "bob/agent.py",
        "bob/tools.py",
        "cy/work.ipynb",
        "di.py",
        "ed.py",
    ]


@pytest.mark.parametrize(
    ("name", "data"),
    [("grades.xlsx", b"PK\3\4"), ("report", b"%PDF-1.4"), ("class.csv", b"file,grade\na.py,9\n")],
)
def test_another_file_is_refused_as_the_sheet_before_any_work(mark, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    status, out, error = mark(make(tmp_path / "pile", {"a.csv": ZEROS}), "--sheet", tmp_path / name)
    assert (status, out, (tmp_path / name).read_bytes()) == (2, "", data) and name in error


@pytest.mark.parametrize(
    ("encoding", "separator", "name", "note"),
    [
        ("utf-8-sig", ",", "zoë", "=G2*2"),
        ("cp1252", ";", "zoë", "très bien,\nvraiment"),
        ("cp1252", ";", "李", "-1,5"),
        ("gbk", ",", "李", "很好"),
        ("utf-16", "\t", "李", "+1"),
    ],
)
def test_a_markers_notes_stay_after_excel(mark, tmp_path, encoding, separator, name, note):
    pile = make(tmp_path, {f"{name}/q.csv": ZEROS, "=new.csv": ZEROS})
    lines = [
        ["grade", *HEADER.split(",")],
        [note, f"{name}/q.csv", "wrong"],
        ["7", "gone.csv", "right"],
        ["", "also gone.csv", "right"],
    ]
    with (pile / "marks.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(lines)
    for _ in range(2):
        mark(pile, "--sheet", pile / "marks.csv")
        rows = rows_of(pile / "marks.csv", separator)
        assert [(it["grade"], it["file"], it["result"], it["student"]) for it in rows] == [
            (note, f"{name}/q.csv", "undecided", name),
            ("7", "gone.csv", "right", ""),
            ("", "'=new.csv", "undecided", "'=new"),
        ]


@pytest.mark.skipif(sys.platform != "linux", reason="Other disks refuse such names")
def test_any_file_name_gets_its_row_in_a_sheet_that_excel_reads(mark, tmp_path):
    pile = make(tmp_path / "pile", {os.fsdecode(b"caf\xe9.csv"): ZEROS, 'a\n"b",.csv': "?"})
    assert mark(pile, "--sheet", sheet := tmp_path / "marks.csv")[0] == 2
    assert sheet.read_bytes().startswith(codecs.BOM_UTF8 + HEADER.encode())
    assert [it["file"] for it in rows_of(sheet)] == ['a\\x0a"b",.csv', "caf\\xe9.csv"]
