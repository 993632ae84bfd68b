import numpy as np
import pytest

from gridlab.errors import InputError
from gridlab.files.step_logs import read_experience, read_named_log, write_step_log
from gridlab.methods.records import NONE, STEP, WATCHED
from gridlab.world.grid import World

WORLD = World.of("S../..G")
TEXT = """episode,state,action,reward,next_state,next_action,terminated,truncated,value
1,0,right,-1.0,1,down,false,false,0.30000000000000004
1,1,down,-0.5,4,up,false,true,-1e-300
2,0,down,-1.0,3,right,false,false,
2,3,right,-1.0,4,right,false,false,-inf
2,4,right,2.0,5,,true,false,1.5
"""
STEPS = np.array(
    [
        (1, 0, 1, -1, 1, 2, False, False, 0.1 + 0.2),
        (1, 1, 2, -0.5, 4, 0, False, True, -1e-300),
        (2, 0, 2, -1, 3, 1, False, False, np.nan),
        (2, 3, 1, -1, 4, 1, False, False, -np.inf),
        (2, 4, 1, 2, 5, NONE, True, False, 1.5),
    ],
    STEP,
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "log.csv").write_bytes(text.encode())
        return read_named_log(tmp_path / "log.csv", WORLD)[0]

    return read


def without(*columns):
    rows = [line.split(",") for line in TEXT.splitlines()]
    kept = [place for place, name in enumerate(rows[0]) if name not in columns]
    return "\n".join(",".join(row[place] for place in kept) for row in rows)


def test_writing_takes_chunks_with_more_fields(tmp_path):
    watched = np.zeros(3, WATCHED)
    watched[list(STEP.names)] = STEPS[2:]
    write_step_log(tmp_path / "log.csv", WORLD, iter([STEPS[:2], STEPS[:0], watched]))
    assert (tmp_path / "log.csv").read_text() == TEXT


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.upper(),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r\r\n"),
        "\n\nMy log; Sarsa, α 0.5\n,,,\n" + TEXT + ",,,,,,,,\n\n",
        TEXT.replace(",", ";").replace(".", ","),
        TEXT.replace(",", "\t"),
        "\t" + TEXT.replace(",", " , ").replace("\n", "\n\t"),
        TEXT.replace("next_", "Next "),
        TEXT.replace("true", "1").replace("false", "0.0").replace("right", "1").replace("up", "↑"),
        TEXT.replace(",,", ",None,").replace(",\n", ",nan\n"),
        TEXT.replace("\n1,", "\n0,").replace("\n2,", "\n1,"),
        TEXT.replace("2,4,right", '2,"(1, 1)",right'),
        "\n".join(",".join(["note", *line.split(",")[::-1]]) for line in TEXT.splitlines()),
        without("episode"),
        without("truncated"),
        without("episode", "truncated"),
    ],
    ids=range(17),
)
def test_ordinary_forms_read_alike(read, text):
    steps = read(text)
    for column in STEP.names:
        np.testing.assert_array_equal(steps[column], STEPS[column], column)


def test_missing_columns_read_as_none(read):
    steps = read(without("next_action", "value"))
    assert (steps["next_action"] == NONE).all()
    assert np.isnan(steps["value"]).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("1,1,down", "1,6,down"), "Row 2 (line 3): state must be a state from 0 to 5"),
        ("Title\n\n" + TEXT.replace("0,right", "0,4"), "Row 1 (line 4): action must be up, right"),
        (TEXT.replace("-0.5", "nan"), "Row 2 (line 3): reward must be a finite number"),
        (TEXT.replace("true,false", "maybe,false"), "Row 5 (line 6): terminated must be"),
        (TEXT.replace("-0.5", "-0,5"), "Row 2 (line 3): it has more cells"),
        (TEXT + "3,0,right,-1,1", "Row 6 (line 7): it has fewer cells"),
        (without("terminated"), "no column terminated"),
        (TEXT.replace("value", "reward"), "reward twice"),
        (TEXT.partition("\n")[2], "needs a header row"),
        (TEXT.partition("\n")[0], "no steps"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert "log.csv: " in str(refusal.value)
    assert message in str(refusal.value)


def test_done_is_split_into_terminals_and_cuts(read):
    text = without("truncated", "episode").replace("terminated", "done")
    steps = read(text.replace("up,false", "up,true"))
    for column in STEP.names:
        np.testing.assert_array_equal(steps[column], STEPS[column], column)


def test_a_log_to_learn_from_is_put_in_the_order_that_its_moves_show(tmp_path):
    # This code numbers its actions down, left, up, right.
    path = tmp_path / "log.csv"
    path.write_text("state,action,reward,next_state,done\n0,3,-1,1,0\n1,0,-1,4,0\n4,3,-1,5,1\n")
    assert read_experience(path, WORLD)["action"].tolist() == [1, 2, 1]
    path.write_text("state,action,reward,next_state,done\n0,up,-1,1,0\n")
    with pytest.raises(InputError, match=r"log\.csv: Row 1 is impossible"):
        read_experience(path, WORLD)
