import pytest

from gridlab.errors import InputError
from gridlab.files.worlds import load, parse_pasted, read_world
from gridlab.world import Tile, World

FORMS = {
    "as it is": lambda text: text,
    "lower case": str.lower,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "indented": lambda text: "".join("    " + line for line in text.splitlines(True)),
    "blank edges": lambda text: "\n  \n" + text + "\n\n",
    "no last newline": lambda text: text.removesuffix("\n"),
    "title": lambda text: "Homework 2: cliffs, walls; more\n" + text,
    "short title": lambda text: "Maze\n\n" + text,
    "numbered title": lambda text: "Map 1\n" + text,
    "comment": lambda text: "# my map\n" + text,
    "Chinese title": lambda text: "悬崖行走\n" + text,
    "Markdown": lambda text: "```\n" + text + "```\n",
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)

SHEET = World.of(
    "..../...A/.#.B/S.../....",
    tiles={"A": Tile(reward=0.5, then="end"), "B": Tile(reward=-1, then="end")},
)


@each_form
@pytest.mark.parametrize(
    "text",
    [
        "#..G\n.#.H\nSCC.\n",
        "# . . G\n. # . H\nS C C .\n",
        "\t#..G\n\t.#.H\n\tSCC.\n",
        "\t# . . G\n\t. # . H\n\tS C C .\n",
        "#,.,.,G\n.,#,.,H\nS,C,C,.\n",
    ],
)
def test_our_own_symbols(text, form):
    assert parse_pasted(form(text)).world == World.of("#..G/.#.H/SCC.")


@each_form
@pytest.mark.parametrize(
    "text",
    [
        "SFFF\nFHFH\nFFFH\nHFFG\n",
        "S F F F\nF H F H\nF F F H\nH F F G\n",
        '"SFFF",\n"FHFH",\n"FFFH",\n"HFFG"\n',
        "desc=['SFFF', 'FHFH', 'FFFH', 'HFFG']\n",
    ],
)
def test_frozen_lake_gets_its_rules(text, form):
    contents = parse_pasted(form(text))
    assert contents.world == load("frozen-lake").replace(name="")
    assert "FrozenLake" in contents.assumptions[0]


@each_form
@pytest.mark.parametrize(
    "text",
    [
        ",,,\n,,,0.5\n,#,,-1\nS,,,\n,,,\n",
        ";;;\n;;;0,5\n;#;;−1\nS;;;\n;;;\n",
        "\t\t\t\n\t\t\t0,5\n\t#\t\t-1\nS\t\t\t\n\t\t\t\n",
        '"","","",""\n"","","","+0.50"\n"","#","","-1"\n"S","","",""\n"","","",""\n',
    ],
)
def test_spreadsheet_cells(text, form):
    assert parse_pasted(form(text)).world == SHEET


@pytest.mark.parametrize(
    "title", ["My map 2 of 3,,,", "A,B,C,D", ",,,\nMy map,,,", "sep=,", "c1,c2,c3,c4"]
)
def test_a_title_as_a_spreadsheet_saves_it(title):
    assert parse_pasted(title + "\n,,,\n,,,0.5\n,#,,-1\nS,,,\n,,,\n").world == SHEET


def test_a_title_in_another_encoding(tmp_path):
    (tmp_path / "map.CSV").write_bytes("My 地图,,\nS,,G\n".encode("gbk"))
    assert read_world(tmp_path / "map.CSV").world == World.of("S.G")


def test_slashes_end_rows():
    assert parse_pasted("S./.G").world.map == ("S.", ".G")


def test_the_assumed_rules_are_told():
    said = " ".join(parse_pasted("Lesson one\n,C,5\n,,G").assumptions)
    for part in ("−1 a step", "C pays −100", "A = 5", "no S", "Lesson one", "2x3"):
        assert part in said
    assert "H pays" not in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S.X.\n...G", "Line 1: Unknown tile 'X' at row 0, column 2"),
        ("SFXF\nFFFG", "Line 1: Unknown tile 'X'"),
        ("SABG\n....", "Line 1: Unknown tile 'A'"),
        ("Title\n\nS..\n.?G", "Line 4: Unknown tile '?' at row 1, column 1"),
        ("Start,,,Goal\n,#,,\n,,,1", "Unknown tile 'Start'"),
        ("S,wall,#,G\n,#,,", "Unknown tile 'wall'"),
        ("S..\n.G", "ragged"),
        ("S,,\n,G", "ragged"),
        ("S;1,000", "two ways"),
        ("S,ınf", "Unknown tile 'ınf'"),  # its dotless i matches i where case is ignored
        ("S,1e99", "Unknown tile '1e99'"),
        ("S," + ",".join(map(str, range(60))), "different numbers"),
        ("S" * 257, "256x256"),
        ("S.\n" * 100_000, "256x256"),
        (" \n", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as refusal:
        parse_pasted(text)
    assert message in str(refusal.value)


@each_form
def test_spaces_in_a_drawn_maze_are_floor(form):
    contents = parse_pasted(form("#####\n#S  #\n# #G#\n#####\n"))
    assert contents.world == World.of("#####/#S..#/#.#G#/#####")
