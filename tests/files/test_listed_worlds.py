import numpy as np
import pytest

from gridlab import MDP, InputError, load
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import built_in_names, parse_pasted, read_world, world_to_toml

TOML = """# mine
name = "A toy"
start = "low"  # here
transitions = [
  # state, action, next state, probability, reward
  ["low", "wait", "low", 1, -1],
  ["low", "climb", [1, 2], "2/3", -2],  # lucky
  ["low", "climb", "low", "1/3", -2],
  [[1, 2], 5, "home", 1, 10.5, 2],
]

[[agents]]
algorithm = "sarsa"
"""
CSV = """state,action,next_state,probability,reward
low,wait,low,1,-1
low,climb,"(1, 2)",0.75,-2
low,climb,low,0.25,-2
"(1, 2)",5,home,1,10.5
"""
ROWS = [
    ("low", "wait", "low", 1, -1),
    ("low", "climb", (1, 2), 0.75, -2),
    ("low", "climb", "low", 0.25, -2),
    ((1, 2), 5, "home", 1, 10.5),
]


def test_a_world_file_is_written_as_it_was_read():
    contents = parse_pasted(TOML)
    assert contents.world.state_names == ("low", (1, 2), "home")
    assert contents.world.dynamics.deviations.tolist() == [0, 0, 0, 2]
    assert world_to_toml(contents) == TOML
    assert parse_pasted(world_to_toml(WorldFile(contents.world))).world.rows == contents.world.rows


def test_an_edit_keeps_the_comments_and_the_places():
    contents = parse_pasted(TOML)
    rows = [*contents.world.rows[1:], ("low", 'say "hi"', "home", 1, 0)]
    edited = contents.with_world(
        contents.world.replace(transitions=rows, places={(1, 2): (0.5, 2)})
    )
    text = world_to_toml(edited)
    assert parse_pasted(text) == edited
    assert all(comment in text for comment in ("# mine", "# here", "# lucky", "# state, action"))
    assert contents.with_world(contents.world.replace(places={"low": (0, 0)})) != contents


@pytest.mark.parametrize("name", ["bear", "gambler:heads=0.55", "blackjack"])
def test_a_built_in_is_saved_with_its_changes(name):
    contents = read_world(name)
    start = contents.world.state_names[1]
    edited = contents.with_world(contents.world.replace(gamma=0.5, start=start))
    assert parse_pasted(world_to_toml(edited)) == edited
    assert name.partition(":")[0] in built_in_names("mdps")


def test_a_world_from_arrays_can_be_saved():
    world = MDP.from_arrays([[[0, 0, 0], [0.1, 0.2, 0.7], [1, 0, 0]]], np.ones((3, 1)))
    assert parse_pasted(world_to_toml(WorldFile(world))).world == world


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"1/3"', '"1/4"', r"Line 7: Row 2 \(state 'low', action 'climb'\).*add up"),
        ('start = "low"', 'start = "Low"', "Line 3: The start 'Low'.*Did you mean low"),
        ("name =", "slip = 0.1\nname =", "Line 2: Unknown key 'slip'"),
        ("name =", 'map = "S.G"\nname =', "either map or transitions"),
        ("transitions =", "format = 1\ntransition =", "Did you mean transitions"),
    ],
)
def test_a_fault_in_a_world_file_has_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_pasted(TOML.replace(old, new))


FORMS = {
    "clean": CSV,
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "title": "My MDP,,,,\n,,,,\n" + CSV + ",,,,\n",
    "German": CSV.replace(",", ";").replace("; ", ", ").replace(".", ","),
    "tabs": CSV.replace(",", "\t").replace("\t ", ", ").replace('"', ""),
    "unquoted": CSV.replace('"', ""),
    "brackets": CSV.replace("(", "[").replace(")", "]"),
    "headers": CSV.replace("next_state,probability", " Next State ,P(s')").replace("-", "−"),
    "percent": CSV.replace("0.75", "75%").replace("0.25", "1/4"),
    "full width": CSV.replace("0.75", "０。７５").replace("(1, 2)", "（1，2）"),
    "index": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CSV.splitlines())),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_csv_as_people_save_it(text, tmp_path):
    (tmp_path / "toy.csv").write_bytes(text.encode())
    assert load(tmp_path / "toy.csv") == MDP(ROWS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.25", "4-Jan", "Line 4: Row 3.*'low'.*'climb'.*'4-Jan'"),
        ("10.5", '"1,000"', "two ways"),
        ("10.5", "", "Line 5.*Reward is blank"),
        ("10.5", "10,5", "Line 5 should have 5 cells"),
        ("reward", "gain", "no column reward"),
    ],
)
def test_a_fault_in_a_csv_has_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_pasted(CSV.replace(old, new))


def test_a_point_beside_decimal_commas_is_not_guessed_at():
    with pytest.raises(InputError, match=r"Line 5: '1.200' can be read in two ways"):
        parse_pasted(FORMS["German"].replace("10,5", "1.200"))


def test_a_column_of_endings_counts():
    text = "state,action,probability,next_state,reward,done\n0,0,1,1,5,True\n1,0,1,0,0,False"
    assert parse_pasted(text).world.transitions(0, 0) == [(1, 1, 5, True)]
