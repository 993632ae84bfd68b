import pytest

from gridlab.errors import InputError
from gridlab.files.maps.symbols import UnknownSymbols
from gridlab.files.worlds import load, parse_pasted, read_world
from gridlab.world.grid import Tile, World

FORMS = {
    "as it is": lambda text: text,
    "lower case": str.lower,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "indented": lambda text: "".join("    " + line for line in text.splitlines(True)),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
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


@pytest.mark.parametrize(
    "rows",
    [
        "#####/#S..#/...../#..G#/#####",
        "##.##/#S.G#/##.##",
        "####/.S.#/#.G./####",
        "..#G/S.#.",
    ],
)
@pytest.mark.parametrize("indent", ["", "    "])
def test_spaces_may_fill_a_row_or_a_column_or_be_doors(rows, indent):
    text = "".join(indent + row.replace(".", " ") + "\n" for row in rows.split("/"))
    assert parse_pasted(text).world == World.of(rows)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("S..\n..G\n\nS.#\n..G", "as one map"),
        ("np.array([[0, 1, 0], [0, 0, 0]]).T", "rest of the code"),
        ("flipud([[0, 1, 0], [0, 0, 0]])", "rest of the code"),
    ],
)
def test_what_may_have_been_meant_otherwise_is_told(text, note):
    assert note in " ".join(parse_pasted(text).assumptions)


MAZE = World.of("S.#./#.#./...G")


@each_form
@pytest.mark.parametrize(
    "text",
    [
        '["S.#.",\n "#.#.",\n "...G"]\n',
        '["S # ",\n "# # ",\n "   G"]\n',
        '[["S", ".", "#", "."],\n ["#", ".", "#", "."],\n [".", ".", ".", "G"]]\n',
        "maze = np.array([\n  ['S', 0, 1, 0],  # top\n  [1, 0, 1, 0],\n  [0, 0, 0, 'G'],\n])\n",
        "map = [['S', 0, 1, 0], [1, 0, 1, 0], [0, 0, 0, 'G']]\n",
        "['S', 0, 1, 0],\n[1, 0, 1, 0],\n[0, 0, 0, 'G'],\n",
        '"small": [\n  "S.#.",\n  "#.#.",\n  "...G"\n],\n',
        'desc=["S.#.", "#.#.", "...G"],\n',
        "grid = ('S.#.', '#.#.', '...G')\n",
        'layout = """\nS.#.\n#.#.\n...G\n"""\n',
        "S 0 1 0\n1 0 1 0\n0 0 0 G\n",
        "S010\n1010\n000G\n",
        "S.%.\n%.%.\n...G\n",
        "S.█.\n█.█.\n...G\n",
        ",0,1,2,3\n0,S,.,#,.\n1,#,.,#,.\n2,.,.,.,G\n",
        "0,1,2,3\nS,.,#,.\n#,.,#,.\n.,.,.,G\n",
        ",A,B,C,D\n1,S,,#,\n2,#,,#,\n3,,,,G\n",
        "   0  1  2  3\n0  S  .  #  .\n1  #  .  #  .\n2  .  .  .  G\n",
        "3,4\nS.#.\n#.#.\n...G\n",
    ],
)
def test_mazes_from_code_and_other_programs(text, form):
    assert parse_pasted(form(text)).world == MAZE


@pytest.mark.parametrize(
    "text",
    [
        "[[0, 1, 0],\n [0, 0, 0]]",
        "[[0 1 0]\n [0 0 0]]",
        "[[0. 1. 0.]\n [0. 0. 0.]]",
        "array([[False,  True, False],\n       [False, False, False]])",
        "0,1,0\n0,0,0",
        "0,1,0,\n0,0,0,",
        "Maze,,\n,,\n0,1,0\n0,0,0\n,,",
        "010\n000",
        ",0,1,2\n0,0,1,0\n1,0,0,0",
    ],
)
def test_zero_is_floor_and_one_is_wall(text):
    contents = parse_pasted(text)
    assert contents.world.map == (".#.", "...")
    assert "= wall" in " ".join(contents.assumptions)


def test_among_floor_zero_and_one_are_exits():
    world = parse_pasted("0,,S,,1").world
    assert [world.tiles[symbol].reward for symbol in world.map[0][::4]] == [0, 1]


def test_a_moving_ai_map():
    text = "type octile\nheight 2\nwidth 3\nmap\n.@G\nT..\n"
    assert parse_pasted(text).world.map == (".#.", "#..")  # its G is ground
    with pytest.raises(InputError, match="says 2x4"):
        parse_pasted(text.replace("width 3", "width 4"))


@pytest.mark.parametrize(
    ("text", "unknown", "symbols", "rows"),
    [
        ('["SFF",\n "FXH",\n "HFG"]', "X", "X=hole", "S../.HH/H.G"),
        ("%%%%\n%P %\n%%%%", "P", "P=start", "####/#S.#/####"),
        ("wwww\nw  w\nwwww", "w", "w=wall", "####/#..#/####"),
        ("WWWW\n#S.#\n####", "W", "W=wall", "####/#S.#/####"),
        ("S,0,0\n0,#,1", "01", "0=floor,1=goal", "S../.#G"),
        ("2,5\n###FF\n#S...", "F", "F=goal", "###GG/#S..."),
        ("2,0,1\n0,0,3", "2013", "0=floor, 1=wall, 2=start, 3=goal", "S.#/..G"),
        ("+--+\n|S |\n+--+", "+-|", "+=wall,-=wall,|=wall", "####/#S.#/####"),
    ],
)
def test_other_symbols_are_asked_for(text, unknown, symbols, rows):
    with pytest.raises(UnknownSymbols, match="--symbols") as refusal:
        parse_pasted(text)
    assert list(refusal.value.likely) == list(unknown)
    assert parse_pasted(text, symbols).world.map == tuple(rows.split("/"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": ["SG"],\n "b": ["S.G"]}', "several maps, at lines 1, 2"),
        ('["S..",\n "." * 3]', "Line 2: Write each row and cell out"),
        ("[[0] * 3] * 2", "Line 1: Write each row and cell out"),
        ("[[0 for x in range(3)] for y in range(2)]", "Line 1: Write each row and cell out"),
        ('["S..",\n "..G"', "no Python list"),
        ('["S.."\n "...",\n "..G"]', "Line 1: A comma is missing"),
        ('["S.."\n "..G"]', "Line 1: A comma is missing"),
        ("[" * 500, "no Python list"),
    ],
    ids=lambda value: value[:20],
)
def test_code_that_is_not_one_plain_list_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_pasted(text)


@pytest.mark.parametrize("symbols", ["wall", "x=lava", "x=wall,y"])
def test_bad_meanings_are_refused(symbols):
    with pytest.raises(InputError, match="symbols must be like"):
        parse_pasted("S.x", symbols)


@pytest.mark.parametrize(
    ("data", "advice"),
    [(b"PK\x03\x04\0", "CSV UTF-8"), (b"\x80\x04\x95\0", "pickle"), (b"\x93NUMPY\1\0", "savetxt")],
)
def test_a_workbook_or_a_pickle_is_told_what_it_is(tmp_path, data, advice):
    (tmp_path / "map.dat").write_bytes(data)
    with pytest.raises(InputError, match=advice):
        read_world(tmp_path / "map.dat")


def test_a_saved_run_is_not_taken_for_a_workbook(tmp_path):
    (tmp_path / "a.gridrun").write_bytes(b"PK\x03\x04\0")
    with pytest.raises(InputError, match="saved run"):
        read_world(tmp_path / "a.gridrun")


def test_wide_symbols_from_a_chinese_keyboard_are_guessed_rightly():
    with pytest.raises(UnknownSymbols) as refusal:
        parse_pasted("Ｓ．．\n．＃Ｇ")
    assert list(refusal.value.likely.values()) == ["start", "floor", "wall", "goal"]


@pytest.mark.parametrize("gap", [",,,\n", ",,,\n,,,\n", "\n,,,\n"])
def test_the_gap_under_a_title_is_no_floor_where_floor_is_written_out(gap):
    assert parse_pasted(f"My maze,,,\n{gap}S,.,.,G\n.,#,.,.\n").world.map == ("S..G", ".#..")
