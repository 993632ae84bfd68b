import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridlab.errors import InputError
from gridlab.files.kinds import classify
from gridlab.files.tables import (
    read_named_table,
    read_table,
    table_text,
    write_columns,
    write_table,
)
from gridlab.world.grid import World

WORLD = World.of("#S./..G")
Q = np.arange(24).reshape(6, 4) / 4 - 1.5
BLANKED = np.where([[0], [1], [1], [1], [1], [0]], Q, np.nan)


def lines(table, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


BARE = lines(Q)
INDEXED = lines([state, *row] for state, row in enumerate(Q))


@pytest.fixture
def read(tmp_path):
    def read(text, name="q.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_table(tmp_path / name, WORLD)

    return read


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        "\ufeff\nMy table\n\n" + BARE.replace("\n", "\r\n") + "\n",
        "My table,,,\n,,,\n" + BARE + ",,,\n",
        BARE.replace("\n", ",\n"),
        lines(Q, ";").replace(".", ","),
        "up right down left\n" + lines(Q, "  "),
        "# up right down left\n" + lines(Q, " "),
        "a0,a1,a2,a3\n" + BARE,
        "0,1,2,3\n" + BARE,
        ",0,1,2,3\n" + INDEXED,
        "state,0,1,2,3\n" + INDEXED,
        INDEXED,
        "up,right,down,left\n" + INDEXED,
        "Q values by state\n" + lines(Q, " "),
        "LEFT,Down,right,up\n" + lines(Q[:, ::-1]),
        "Q(←),Q(↓),Q(→),Q(↑)\n" + lines(Q[:, ::-1]),
        "row,col,U,R,D,L\n" + lines([*divmod(s, 3), *Q[s]] for s in (5, 4, 3, 2, 1, 0)),
        "state,up,right,down,left,best\n" + INDEXED.replace("\n", ",left\n"),
        lines(Q.reshape(2, 12)),
    ],
    ids=range(19),
)
def test_ordinary_csv(read, text, tmp_path):
    assert_array_equal(read(text), Q)
    assert classify(tmp_path / "q.csv", WORLD) == "table"


def test_blank_rows_and_missing_states_have_no_values(read):
    blank = lines(BLANKED).replace("nan", "")
    assert_array_equal(read(blank), BLANKED)
    assert_array_equal(read("Title,,,\n,,,\n" + blank + ",,,\n"), BLANKED)
    assert_array_equal(read("state,a,b,c,d\n" + "".join(INDEXED.splitlines(True)[1:5])), BLANKED)


def test_values_that_look_like_a_header_are_values(read):
    table = np.arange(24).reshape(6, 4)
    assert_array_equal(read(lines(table)), table)


def test_json(read):
    grid = [[None, Q[1].tolist(), Q[2].tolist()], [Q[3].tolist(), Q[4].tolist(), None]]
    backward = {"actions": ["left", "down", "right", "up"], "Q": BLANKED[:, ::-1].tolist()}
    by_state = {"1": Q[1].tolist(), "2": Q[2].tolist(), "(1, 0)": Q[3].tolist(), "4": Q[4].tolist()}
    for data in (grid, {"values": [], "q": grid}, BLANKED.tolist(), backward, by_state):
        assert_array_equal(read(json.dumps(data), "q.json"), BLANKED)
    assert read(json.dumps([["-inf", 0, None, 1]] * 6), "q.json")[0, 0] == -np.inf


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", Q.astype("f4").reshape(2, 3, 4))
    np.savez(tmp_path / "b.npz", np.arange(9), np.asfortranarray(Q))
    np.savez_compressed(tmp_path / "c.npz", visits=Q * 0, Q_table=Q)
    for name in ("a.npy", "b.npz", "c.npz"):
        assert_array_equal(read_table(tmp_path / name, WORLD), Q)


def test_numpy_files_that_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", {"q": Q})
    np.savez(tmp_path / "b.npz", first=Q, second=Q)
    np.save(tmp_path / "c.npy", Q.T[:3])
    (tmp_path / "d.npz").write_text("text")
    refusals = {"a.npy": "run code", "b.npz": "Name it q", "c.npy": "3x6.*6x4", "d.npz": "damaged"}
    for name, message in refusals.items():
        with pytest.raises(InputError, match=message):
            read_table(tmp_path / name, WORLD)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.csv", BARE.replace(",0.75", ",x"), "Line 3, column 2: 'x' is not a number"),
        ("q.csv", BARE + BARE, "The table is 12x4"),
        ("q.csv", BARE.replace(",0.75", ""), "Line 3 should have 4 cells, not 3"),
        ("q.csv", "up,up,down,left\n" + BARE, "each of these actions once"),
        ("q.csv", "state,a,b,c,d\n" + INDEXED * 2, "Line 8 gives state 0 again"),
        ("q.csv", table_text(World.of("S./../.G"), Q), "Line 4 is not about a cell"),
        ("q.csv", "", "no numbers"),
        ("q.json", "[[1, 2]]", "State 0 must have 4 numbers"),
        ("q.json", '{"returns": []}', 'Expected a key "q"'),
        ("q.json", "[" * 100_000, "not valid JSON"),
    ],
    ids=range(10),
)
def test_refusals(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@pytest.mark.parametrize("name", ["q.csv", "q.NPY"])
def test_exports_read_back_exactly(tmp_path, name):
    write_table(tmp_path / name, WORLD, Q / 3)
    assert_array_equal(read_table(tmp_path / name, WORLD), BLANKED / 3)


def test_a_table_of_state_values():
    text = table_text(World.of("S./#G"), np.array([[-2], [-1.5], [0], [0]]), "\t")
    assert text == "state\trow\tcolumn\tvalue\n0\t0\t0\t-2.0\n1\t0\t1\t-1.5\n2\t1\t0\t\n3\t1\t1\t\n"


def test_text_never_becomes_a_formula(tmp_path):
    columns = {"=A1": ["@x", " -1+1", "a,b"], "return": np.array([-1.5, np.nan])}
    write_columns(tmp_path / "r.csv", columns)
    assert (tmp_path / "r.csv").read_text() == "'=A1,return\n'@x,-1.5\n' -1+1,\n\"a,b\",\n"


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.TOML", "", "world"),
        ("a.gridrun", "", "run"),
        ("a.json", "", "table"),
        ("a.txt", "S..G", "world"),
        ("a.csv", "S,1\n2,3", "world"),
        ("a.csv", "1,,-1", "world"),
        ("a.csv", ",,,1\n,,,-1\n,,,", "world"),
        ("a.csv", "Log\nState;Action;Reward;Next state;Terminated\n", "log"),
        ("a.csv", BARE * 3, "table"),
        ("a.csv", table_text(WORLD, Q), "table"),
    ],
    ids=range(10),
)
def test_kinds(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert classify(tmp_path / name) == classify(tmp_path / name, WORLD) == kind


def test_the_world_decides_about_a_sparse_table(tmp_path):
    (tmp_path / "a.csv").write_text("1,,,\n" * 6)
    assert (classify(tmp_path / "a.csv"), classify(tmp_path / "a.csv", WORLD)) == ("world", "table")


def test_json_dictionaries(read, tmp_path):
    names, states = ["UP", "Right", "down", "←"], range(1, 5)
    layouts = [
        ({s: {names[a]: Q[s, a] for a in (3, 1, 0, 2)} for s in states}, True),
        ({s: dict(enumerate(Q[s])) for s in states}, False),
        ({a: {s: Q[s, a] for s in states} for a in range(4)}, False),
        ({names[a]: {s: Q[s, a] for s in states} for a in range(4)}, True),
        ({str((s, a)): Q[s, a] for s in states for a in range(4)}, False),
        ({str((divmod(s, 3), names[a])): Q[s, a] for s in states for a in range(4)}, True),
    ]
    for data, is_named in layouts:
        assert_array_equal(read(json.dumps(data), "q.json"), BLANKED)
        assert read_named_table(tmp_path / "q.json", WORLD)[1] == is_named


def test_numbered_keys_are_ambiguous_with_as_many_states_as_actions(tmp_path):
    (tmp_path / "q.json").write_text(json.dumps({s: dict(enumerate(Q[s])) for s in range(4)}))
    with pytest.raises(InputError, match="states or actions"):
        read_table(tmp_path / "q.json", World.of("S./.G"))


def test_a_chinese_header_must_be_utf_8(read, tmp_path):
    text = "左,下,右,上\n" + lines(Q[:, ::-1])
    assert_array_equal(read(text), Q)
    (tmp_path / "q.csv").write_bytes(text.encode("gbk"))
    with pytest.raises(InputError, match="UTF-8"):
        read_table(tmp_path / "q.csv", WORLD)


def test_actions_may_come_first_and_keys_may_be_numpy_numbers(read, tmp_path):
    np.save(tmp_path / "q.npy", Q.T)
    assert_array_equal(read_table(tmp_path / "q.npy", WORLD), Q)
    pairs = {f"(np.int64({s}), np.int64({a}))": Q[s, a] for s, a in np.ndindex(6, 4)}
    for text in (json.dumps(pairs), json.dumps(Q.T.tolist())):
        assert_array_equal(read(text, "q.json"), Q)
    assert_array_equal(read("west,south,east,north\n" + lines(Q[:, ::-1])), Q)


def test_a_line_is_an_action_or_a_row_of_the_grid_by_where_the_blanks_are(tmp_path):
    world = World.of("S.H./..../.H../...G")  # both readings are 4x16
    table = np.where(world.has_actions[:, None], np.arange(64.0).reshape(16, 4) + 1, 0)
    for saved in (table.T, table.reshape(4, 16)):
        np.savetxt(tmp_path / "q.csv", saved, delimiter=",")
        assert_array_equal(read_table(tmp_path / "q.csv", world), table)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.csv", "0,1.5,2\n3,4,0\n"),
        ("v.csv", "0\n1.5\n2\n3\n4\n0\n"),
        ("v.csv", table_text(WORLD, np.array([0, 1.5, 2, 3, 4, 0]))),
        ("v.json", "[0, 1.5, 2, 3, 4, 0]"),
        ("v.json", '{"values": [[null, 1.5, 2], [3, 4, null]]}'),
        ("v.json", '{"(0, 1)": 1.5, "(0, 2)": 2, "(1, 0)": 3, "(1, 1)": 4}'),
    ],
)
def test_a_table_of_v_is_one_column(read, name, text):
    assert read(text, name)[1:5].tolist() == [[1.5], [2], [3], [4]]
