"""puzz.link's URLs and saved files, and Tatham's game IDs, for every kind that reads them."""

import subprocess
import sys
from urllib.parse import quote

import pytest

import encoders
from dlx_core import InputError, ProblemWarning
from encoders._kinds import MODULES
from encoders._registry import kind_named_in

pytestmark = pytest.mark.filterwarnings("error")

SITE = "https://puzz.link/p?"
GAMES = "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/"

# For each kind, one puzzle as a URL and as the lines of a saved file, which go on with a player's marks.
PUZZLES = {
    "slitherlink": ("slither/4/2/3c.a", "slither/2/4/3 2 . ./- 0 . ./1 0 0 0 -1/1 0 0 0 0"),
    "masyu": ("mashu/4/2/b06", "mashu/2/4/1 . 2 ./. . . 2/1 1 0/0 0 0"),
    "simpleloop": ("simpleloop/3/2/hg", "simpleloop/2/3/* . ./. * */0 1/0 0"),
    "yajilin": ("yajilin/3/3/42a21c+301.", "yajilin/3/3/4,2 . 2,1/. . ./# 3,0 1,-/. # ./. . +"),
    "numberlink": ("numlin/3/2/a-10h-10a", "numlin/2/3/10 16 ./. 16 10/0 1/0 0"),
    "shikaku": ("shikaku/3/2/4i.g", "shikaku/2/3/4 . ./. - ./0 1/0 1"),
    "starbattle": ("starbattle/4/4/1/b4ggs0", "starbattle/4/4/1/4/1 1 0 0/2 1 0 0/2 2 3 3/2 2 3 3/. # . ."),
    "sudoku": ("sudoku/4/4/1j2j3j4", "sudoku/4/1 . . ./. 2 . ./. . 3 ./. . . 4/. 3 . .[2,3]"),
    "kakuro": ("kakuro/3/2/l.k-9k3-65", "kakuro/2/3/0 3 -1 -1/6 . . -1,-1/5 . 9,-1 ./1 . ."),
}


def url(name):
    return SITE + PUZZLES[name][0]


def saved(name):
    return f"pzprv3/{PUZZLES[name][1]}/".replace("/", " \n").replace("pzprv3 ", "pzprv3")


def read(name, text):
    return encoders.solve(name, text).puzzle


@pytest.mark.parametrize("name", PUZZLES)
def test_a_saved_file_is_the_puzzle_of_its_url(name):
    text = saved(name)
    history = 'history:{\n "type": "pzpr",\n "datas": [\n  ["BL,2,1,0,1"]\n ]\n}'
    link = SITE + "type=editor&" + quote("pzprv3.1/" + PUZZLES[name][1])
    for form in text, text + history, text.replace("\n", "\r\n"), "Mine\n\n" + text, text.replace("\n", "/"), link:
        assert read(name, form) == read(name, url(name))
        assert kind_named_in(form) == name


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("masyu", saved("slitherlink"), "line 2: .*'slither', not 'mashu'"),
        ("masyu", "v:\n" + saved("masyu"), "variant"),
        ("masyu", SITE + "v:/pzprv3/mashu/1/2/.%20.", "variant"),
        ("masyu", "pzprv3\nmashu\n1\n2\nf\n. .", "line 5: .*flag 'f'"),
        ("yajilin", "pzprv3\nyajilin\n1\n2\no\n. .", "flag 'o'"),
        ("yajilin", "pzprv3\nyajilin\n1\n2\n. 0,1", "row 1, column 2: expected an arrow"),
        ("masyu", "pzprv3\nmashu\n2\n2\n. .", "1 of its 2 rows"),
        ("masyu", "pzprv3\nmashu\n2\n2\n. .\n.", "line 6: row 2 has 1 cell, not 2"),
        ("masyu", "pzprv3\nmashu\n1\n2\n. 3", "line 5: row 1, column 2"),
        ("masyu", "pzprv3\nmashu\n9999\n2\n. .", "not 9999x2"),
        ("masyu", "pzprv3\nmashu\nsix\n2\n. .", "line 3: expected one number"),
        ("masyu", "pzprv3\n", "cut short"),
        ("masyu", saved("masyu") * 2, "second saved file"),
        ("kakuro", "pzprv3\nkakuro\n1\n1\n0 1\n1 7", "row 2, column 2"),
    ],
)
def test_bad_saved_files(name, text, cause):
    with pytest.raises(InputError, match=cause):
        encoders.kind(name).parse(text)


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("quoting", ["", "> ", ">> ", "> > ", "  "])
def test_a_url_may_be_broken_anywhere(name, quoting):
    kind, whole = encoders.kind(name), url(name)
    for place in range(len("https://"), len(whole)):
        text = f"{quoting}{whole[:place]} \n{quoting}{whole[place:]}\n"
        assert kind.parse(text) == kind.parse(whole)
        assert kind_named_in(text) == name


@pytest.mark.parametrize("name", ["slitherlink", "masyu", "simpleloop", "shikaku", "sudoku"])
def test_a_cut_url_gives_one_warning(name):
    with pytest.warns(ProblemWarning, match="cut short") as caught:
        encoders.kind(name).parse(url(name)[:-1])
    assert len(caught) == 1


@pytest.mark.parametrize("path", ["yajilin/3/3/42a", "numlin/3/2/11", "starbattle/2/2/1/o", "mashu/3/3/"])
def test_more_cut_urls(path):
    with pytest.warns(ProblemWarning, match=path):
        encoders.kind(kind_named_in(SITE + path)).parse(SITE + path)


def test_the_site_writes_no_body_for_an_open_simple_loop():
    assert encoders.solve("simpleloop", SITE + "simpleloop/4/4/", count=True).count == 6


@pytest.mark.parametrize("name", PUZZLES)
def test_what_follows_the_last_cell_is_never_dropped_in_silence(name):
    kind = encoders.kind(name)
    puzzle = kind.parse(url(name))
    assert kind.parse(url(name) + "/") == puzzle
    for clues in "11", "/11", "\n11":
        with pytest.raises(InputError, match="goes on after the last cell"):
            kind.parse(url(name) + clues)
    for junk in ").", "%22", ".0":
        with pytest.warns(ProblemWarning, match="after its last cell"):
            assert kind.parse(url(name) + junk) == puzzle


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("flag", ["v:", "f", "o", "bo"])
def test_variants_are_refused(name, flag):
    with pytest.raises(InputError, match="variant"):
        read(name, SITE + PUZZLES[name][0].replace("/", f"/{flag}/", 1))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("masyu", SITE + "mashu/2/2/01", "goes on after"),
        ("yajilin", SITE + "yajilin/3/2/e00", "no arrow"),
        ("yajilin", SITE + "yajilin/20/1/510s", "no arrow"),
        ("slitherlink", "3x2:2_2_2c", "another game"),
        ("slitherlink", "3x2:4d2", "Rectangles"),
        ("slitherlink", GAMES + "rect.html#3x2:4d2", "'rect', not 'loopy'"),
        ("masyu", GAMES + "lightup.html#3x2:BdB", "'lightup', not 'pearl'"),
        ("masyu", "3x2:B_Bd", "another game"),
        ("shikaku", GAMES + "filling.html#3x2:4d2", "'filling', not 'rect'"),
        ("shikaku", "3x2:3d2", "add up to 5"),
        ("shikaku", "3x2t0:4d2", "Rectangles"),
        ("sudoku", GAMES + "range.html#2x2:1o", "'range', not 'solo'"),
        ("jigsaw-sudoku", GAMES + "keen.html#4j:p", "'keen', not 'solo'"),
    ],
)
def test_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


def test_a_loopy_id_without_its_grid_type_is_in_doubt():
    with pytest.warns(ProblemWarning, match="3x2t0"):
        assert read("slitherlink", "3x2:b12b") == read("slitherlink", GAMES + "loopy.html#3x2:b12b")


@pytest.mark.parametrize(
    "text", ["3x2e0.25:4d2", "3x2e1.5a:4d2", f"<{GAMES}rect.html#3x2%3A4d2>", f"> {GAMES}rect.html#3x2:4\n> d2"]
)
def test_ways_to_write_a_game_id(text):
    assert encoders.shikaku.parse(text) == encoders.shikaku.parse("3x2:4d2")


@pytest.mark.parametrize(
    ("spelling", "area"),
    [
        ("%2B190", 400),
        ("%2b190", 400),
        ("=388", 5000),
        ("%3D388", 5000),
        ("%328", 9000),
        ("%25328", 9000),
        ("@328", 9000),
        ("%40328", 9000),
        ("%400", 9216),
        ("%008", 8200),
        ("*0870", 14400),
        ("%2A0870", 14400),
        ("$02fc0", 90000),
    ],
)
def test_large_numbers(spelling, area):
    puzzle = encoders.shikaku.parse(f"{SITE}shikaku/300/300/{spelling}{'z' * 4500}")
    assert puzzle.clues == {(0, 0): area}
    assert encoders.shikaku.parse(encoders.shikaku.write(puzzle, "puzzlink")) == puzzle


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("http://pzv.jp/p.html?yajirin_edit/3/3/i", "yajilin"),
        (SITE + "pearl/4/2/b06", "masyu"),
        (f"# two\n{url('shikaku')}\n{url('shikaku')}\n", "shikaku"),
        (GAMES + "loopy.html#3x2t0:b12b", "slitherlink"),
        (GAMES + "pearl.html#3x2:BdB", "masyu"),
        (GAMES + "rect.html#3x2:4d2", "shikaku"),
        (GAMES + "solo.html#2x2:1o", "sudoku"),
        (GAMES + "solo.html#4jdb:p,a", "jigsaw-sudoku"),
        (GAMES + "solo.html#2x2k:p,a,b", "killer-sudoku"),
        ("3x2:4d2", None),
        ("puzzle.txt", None),
        ("https://example.org/index.html#3x2:4d2", None),
        ("", None),
    ],
)
def test_the_kind_that_a_text_names(text, name):
    assert kind_named_in(text) == name


@pytest.mark.parametrize("text", [SITE + "tents/3/3/i", GAMES + "tents.html#3x3:i", "pzprv3\ntents\n3\n3"])
def test_a_game_that_is_no_kind_is_named(text):
    with pytest.raises(InputError, match="'tent"):
        kind_named_in(text)


def test_finding_a_links_kind_imports_no_other():
    code = (
        f"import sys; from encoders._registry import kind_named_in;kind_named_in({url('masyu')!r}); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in encoders.kinds() if f"encoders._kinds.{MODULES[name]}" in modules] == ["masyu"]
