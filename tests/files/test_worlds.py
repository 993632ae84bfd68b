from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridlab.analysis.experiment import Experiment
from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.lessons import Lesson, Wording, paragraphs
from gridlab.files.worlds import (
    FOLDERS,
    built_in_names,
    load,
    parse_pasted,
    parse_world,
    read_built_in,
    read_world,
    world_to_pasted,
    world_to_toml,
    write_world,
)
from gridlab.methods.setup import Setup
from gridlab.world.grid import Tile, World

SHIPPED = [(name, folder) for folder in FOLDERS for name in built_in_names(folder)]

COMMENTED = '''# Homework 2
map = """
S.A
..G
"""
gamma = 1.0  # no discount
slip = 0.2  # icy

# The prize
[tiles.A]
reward = 5  # generous

[[agents]]  # first
algorithm = "sarsa"
max-steps = 50  # short
epsilon_decay = "none"

[[agents]]  # second
algorithm = "q-learning"
'''
INLINE = """map = ["S.A", "..G"]
tiles = { A = { reward = 5 } }
agents = [{ algorithm = "sarsa", alpha = 0.5 }]
experiment = { runs = 3 }
lesson = { title = "T" }
"""
DOTTED = """map = "S.A/..G"
tiles.A.reward = 5
tiles.G.then = "end"
learn.algorithm = "td-lambda"
learn.lambda_ = 0.5
experiment.runs = 3
"""
SCATTERED = """map = "S.A/..G"
[tiles.A]
reward = 5
[[agents]]
algorithm = "sarsa"
[lesson.zh_CN]
title = "课"
[tiles.B]
[[agents]]
algorithm = "td"
[lesson]
title = "T"
"""


@pytest.mark.parametrize(("name", "folder"), SHIPPED)
def test_what_is_shipped_survives_a_save(name, folder):
    contents = read_built_in(name, folder)
    assert world_to_toml(contents) == contents.source
    assert parse_world(world_to_toml(replace(contents, source=""))) == contents
    assert (
        parse_pasted(world_to_pasted(contents.world)).world.replace(name=contents.world.name)
        == contents.world
    )


def test_every_shipped_name_opens_its_own_file():
    assert built_in_names()[0] == "cliff"
    for name, folder in SHIPPED:
        assert read_world(name) == read_built_in(name, folder), f"{name} is in two folders"


def test_unknown_names_get_help(tmp_path):
    with pytest.raises(InputError, match="Did you mean cliff"):
        load("clif")
    with pytest.raises(InputError, match=r"gone\.toml: Cannot read"):
        load(str(tmp_path / "gone.toml"))
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path)


def test_a_file_comes_before_a_built_in_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cliff").write_text("SG")
    (tmp_path / "windy").mkdir()
    assert load("cliff").shape == (1, 2)
    assert load("windy").shape == (7, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('map = "SG"\ngama = 1', "Line 2: Unknown key 'gama'. Did you mean gamma?"),
        ('map = "SG"\nreward = 1', "Line 2: Unknown key 'reward'. Did you mean step_reward?"),
        ('map = "SG"\n[tiles.A]\nslip = 0.2', "'tiles.A.slip'. Choose from: reward, then, when."),
        ('map = "SG"\ngamma = 0x' + "F" * 5000, "not valid TOML"),
        ('map = "SG"\n\nslip = 2', "Line 3: slip must be at most 1"),
        ('map = "SG"\n[tiles.A]\nreward = 1\n[tiles.B]\nreward = "x"', "Line 5: tiles.B.reward"),
        ('map = "SG"\n[agents]\nalgorithm = "sarsa"', "Line 2: Begin each agent with [[agents]]"),
        ('map = "SG"\n[[agents]]\nalpha = 1', "Line 2: algorithm is missing"),
        (
            'map = "SG"\n[[agents]]\nalgorithm = "td"\nn = 1\n[[agents]]\nalgorithm = "td"\nn = 0',
            "Line 7: n must be",
        ),
        ('map = "SG"\n[learn]\nalgorithm = "td"\npolicy = ">>>"', "Line 4: policy must be"),
        ('map = "SG"\n[experiment]\nruns = 0', "Line 3: runs must be at least 1"),
        ('map = "SG"\n[experiment]\nover = "alfa"', "Line 3: over: Unknown parameter"),
        (
            'map = "SG"\n[lesson]\ntitle = "a"\ntext = """\ntri = 1\n"""\ntri = 2',
            "Line 7: Unknown key",
        ),
        (
            'map = "SG"\n[lesson]\ntitle = "a"\n[lesson.zh_CN]\nview = "learn"',
            "Line 5: Unknown key 'view'. Choose from: title, text, predict, answer, try.",
        ),
        ('format = 2\nmap = "SG"\nnovelty = 1', "needs a newer gridlab"),
        ('map = "S./G"', "row 1 has 1 cells"),
        ('map = "SXG"', "'X' at row 0, column 1"),
        ('map = "SG"\nslip = 0,2', "line 2"),
        ("map = " + "[" * 5000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ("", "map is missing"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_refusal_names_file_cause_and_place(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as refusal:
        load(tmp_path / "bad.toml")
    assert "bad.toml: " in str(refusal.value)
    assert message in str(refusal.value)


def test_a_file_from_notepad(tmp_path):
    for name in ("a.toml", "a.toml.txt"):
        (tmp_path / name).write_text(COMMENTED, encoding="utf-8-sig", newline="\r\n")
        assert read_world(tmp_path / name) == parse_world(COMMENTED)
        (tmp_path / name).write_text(COMMENTED, encoding="utf-16")
        with pytest.raises(InputError, match="UTF-8"):
            load(tmp_path / name)


def test_a_fresh_file_is_tidy(tmp_path):
    world = World.of("S.A/..G", step_reward=0, tiles={"A": {"then": [1, 0]}, "G": {"reward": 1}})
    write_world(tmp_path / "w.toml", WorldFile(world, (Setup.of("sarsa", alpha=0.5),)))
    assert (tmp_path / "w.toml").read_text() == (
        'format = 1\nmap = """\nS.A\n..G\n"""\nstep_reward = 0\n\n[tiles.A]\nthen = [1, 0]\n\n'
        '[tiles.G]\nreward = 1\n\n[[agents]]\nalgorithm = "sarsa"\nalpha = 0.5\n'
    )


def test_a_save_changes_only_what_was_edited():
    contents = parse_world(COMMENTED)
    world = contents.world.replace(map="S#A/..G", slip=0.1, tiles={"A": Tile(reward=7)})
    first, second = contents.agents
    edited = replace(contents, world=world, agents=(first.replace(max_steps=60), second))
    expected = COMMENTED
    for old, new in [("S.A", "S#A"), ("0.2", "0.1"), ("= 5 ", "= 7 "), ("50", "60")]:
        expected = expected.replace(old, new)
    assert world_to_toml(edited) == expected


def test_an_agent_that_is_removed_takes_its_own_comment_along():
    contents = parse_world(COMMENTED)
    text = world_to_toml(replace(contents, agents=contents.agents[1:]))
    assert "# second" in text
    assert "# first" not in text


texts = st.text(st.sampled_from("a 你\"'\\\n\r\t\x1b\x7f#"), max_size=8)
rewards = st.floats(-1e9, 1e9)
tiles = st.builds(
    Tile,
    reward=st.none() | rewards,
    then=st.sampled_from([None, "end", "start", (0, 0)]),
    when=st.sampled_from(["enter", "leave"]),
)
setups = st.sampled_from(
    [
        "sarsa",
        "sarsa:alpha=1/n,max_steps=7,seed=9007199254740991",
        "td-lambda:lambda=0.25,policy=>>v\n..[^<]",
        "td-lambda",
        "value-iteration:theta=1e-12",
    ]
).map(Setup.parse)
worlds = st.builds(
    World.of,
    st.sampled_from(["S.A/..G", "S../C.A"]),
    name=texts,
    gamma=st.sampled_from([1, 0.9]),
    slip=st.sampled_from([0, 0.2, 2 / 3]),
    bump_reward=st.none() | rewards,
    wind=st.sampled_from([None, (0, 1, -1)]),
    tiles=st.fixed_dictionaries({"A": tiles}, optional={"G": tiles, "7": tiles}),
)
wordings = st.builds(Wording, title=texts, try_=texts)
files = st.builds(
    WorldFile,
    worlds,
    st.lists(setups, max_size=3).map(tuple),
    st.none() | setups,
    st.sampled_from([None, Experiment(), Experiment(runs=5, over="alpha", values=(0.5, 1.0))]),
    st.none()
    | st.builds(
        Lesson,
        title=texts,
        text=texts,
        translations=st.fixed_dictionaries({}, optional={"zh_CN": wordings}),
    ),
)


@pytest.mark.parametrize("source", ["", COMMENTED, INLINE, DOTTED, SCATTERED], ids=range(5))
@settings(max_examples=40)
@given(files)
def test_any_contents_survive_a_save_over_any_layout(source, contents):
    text = world_to_toml(replace(contents, source=source))
    assert parse_world(text) == contents
    assert ("# no discount" in text) == (source == COMMENTED)


def test_a_lesson_falls_back_on_the_words_it_was_written_in():
    lesson = parse_world(
        'map = "SG"\n[lesson]\ntitle = "Return"\ntry = "Drag γ."\nview = "compare"\n'
        '[lesson.zh_CN]\ntitle = "回报"\n[lesson.de]\ntry = "Ziehe γ."'
    ).lesson
    chinese = lesson.in_language("zh_CN")
    assert (chinese.title, chinese.try_, chinese.view) == ("回报", "Drag γ.", "compare")
    assert lesson.in_language("de_AT").try_ == "Ziehe γ."
    assert lesson.in_language("en").title == "Return"


def test_paragraphs_are_unwrapped():
    assert paragraphs("\nOne\n two.\n \n\n回报，\n折扣\n") == ["One two.", "回报，折扣"]


def test_a_second_agent_is_kept_and_checked():
    text = 'map = "S.G"\n[[agents]]\nalgorithm = "sarsa"\n[second]\nalgorithm = "{}"\n{}'
    contents = parse_world(text.format("q-learning", 'alpha = 0.5\nsteps = "own-by-step"'))
    assert contents.second == (Setup.of("q-learning", alpha=0.5), "own-by-step")
    assert parse_world(world_to_toml(replace(contents, source=""))) == contents
    with pytest.raises(InputError, match=r"Line 6.*steps must be same"):
        parse_world(text.format("q-learning", "steps = [3]"))
    with pytest.raises(InputError, match=r"Line 4.*takes no steps"):
        parse_world(text.format("value-iteration", ""))
