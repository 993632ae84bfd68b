"""Whatever a file holds, it loads or gets an InputError; past a limit, without being read."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridlab.errors import InputError
from gridlab.files.arrays import MAX_TABLE_BYTES
from gridlab.files.kinds import classify
from gridlab.files.step_logs import MAX_LOG_BYTES, MAX_LOG_ROWS, read_named_log
from gridlab.files.tables import read_table
from gridlab.files.worlds import MAX_WORLD_BYTES, parse_world, read_world, world_to_toml
from gridlab.world.grid import World
from gridlab.world.table import MAX_STATES

WORLD = World.of("S../..G")
RELEASED = Path(__file__).parent / "released"


def open_world(path):
    contents = read_world(path)
    assert parse_world(world_to_toml(contents)) == contents


def open_table(path):
    assert read_table(path, WORLD).shape == (6, 4)


def open_log(path):
    steps = read_named_log(path, WORLD)[0]
    assert 0 <= steps["state"].min() <= steps["state"].max() < 6


def packed(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


SAMPLES = [
    ("a.toml", open_world, (RELEASED / "world-1.toml").read_bytes()),
    ("a.txt", open_world, b"Title\nS . . G\n. # C 1\n"),
    ("a.csv", open_world, b"Title,,\nS,,1\n,#,-1\n,,\n"),
    ("a.csv", open_log, (RELEASED / "steps-1.csv").read_bytes()),
    ("a.csv", open_table, (RELEASED / "table-1.csv").read_bytes()),
    ("a.csv", open_table, b",0,1,2,3\n" + b"".join(b"%d,1,2,,4\n" % s for s in range(6))),
    ("a.json", open_table, b'{"actions": ["up"], "q": [%s null]}' % (b"[1, 2, null, 4], " * 5)),
    ("a.npy", open_table, (RELEASED / "table-1.npy").read_bytes()),
    ("a.npz", open_table, packed(q=np.ones((6, 4)))),
]
PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t ,;|\"'[]{}=#.-019SF\0\xff"),
    *b"nan inf 1e999 true null [] {} 1979-05-27 state up \xd9\xa3 \xc2\xb2".split(),
    b"9" * 400,
    b"9" * 5000,
]
splices = st.lists(
    st.tuples(
        st.integers(0, 999), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=3)
    ),
    max_size=4,
)


@pytest.mark.parametrize(("name", "read", "sample"), SAMPLES, ids=range(len(SAMPLES)))
@given(splices, st.none() | st.integers(0, 999))
@pytest.mark.slow
def test_damaged_files(tmp_path_factory, name, read, sample, splices, end):
    data = bytearray(sample)
    for place, length, piece in splices:
        start = place * len(data) // 1000
        data[start : start + length] = piece
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data[:end])
    assert classify(path, WORLD) in ("world", "table", "log")
    with suppress(InputError):
        read(path)


VALUES = [
    "-1",
    "1e400",
    "nan",
    "9" * 400,
    "true",
    '""',
    '"x"',
    "[]",
    "[[1]]",
    "{}",
    "{a=1}",
    "10:00:00",
]


def test_each_key_with_each_kind_of_value():
    lines = (RELEASED / "world-1.toml").read_text(encoding="utf-8").splitlines()
    keyed = [i for i, line in enumerate(lines) if " = " in line and '"""' not in line]
    texts = [
        "\n".join([*lines[:i], f"{lines[i].split()[0]} = {value}", *lines[i + 1 :]])
        for i in keyed
        for value in VALUES
    ] + [
        f'map = "SG"\n{key} = {value}'
        for key in ("tiles", "agents", "learn", "experiment", "lesson", "lesson.translations")
        for value in VALUES
    ]
    for text in texts:
        with suppress(InputError):
            contents = parse_world(text)
            assert parse_world(world_to_toml(contents)) == contents


@pytest.mark.parametrize(
    ("read", "limit"),
    [(open_world, MAX_WORLD_BYTES), (open_table, MAX_TABLE_BYTES), (open_log, MAX_LOG_BYTES)],
)
def test_too_large(tmp_path, read, limit):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("read", "rows"), [(open_table, MAX_STATES + 2000), (open_log, MAX_LOG_ROWS + 100)]
)
def test_too_many_rows(tmp_path, read, rows):
    (tmp_path / "a.csv").write_bytes(b"0,0\n" * rows)
    with pytest.raises(InputError, match=r"limit of [\d,]+ rows"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("read", [open_world, open_table, open_log])
def test_too_long_a_line(tmp_path, read):
    (tmp_path / "a.csv").write_bytes(b"0," * 60_000)
    with pytest.raises(InputError, match="Line 1 is longer than the limit"):
        read(tmp_path / "a.csv")


def test_too_many_cells(tmp_path):
    (tmp_path / "a.csv").write_bytes((b"0," * 1000 + b"\n") * 1000)
    with pytest.raises(InputError, match="1,000,000 cells"):
        open_table(tmp_path / "a.csv")


def test_arrays_that_claim_or_unpack_to_too_much(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    with zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("q.npy", bytes(MAX_TABLE_BYTES + 1))
    for name in ("a.npy", "a.npz"):
        with pytest.raises(InputError, match="limit of 32 MB"):
            open_table(tmp_path / name)
