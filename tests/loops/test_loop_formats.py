"""URLs, game IDs and Knuth's format, against grids worked out from their definitions."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import encoders
from dlx_core import InputError, Problem

SITE = "https://puzz.link/p?"


@pytest.mark.parametrize(
    ("name", "text", "grid"),
    [
        ("slitherlink", SITE + "slither/4/2/3c.a", "2 4\n3 2 - -\n- 0 - -"),
        ("slitherlink", "http://pzv.jp/p.html?slitherlink_edit/3/2/h1c/", "2 3\n- - 1\n2 - -"),
        ("slitherlink", SITE + "type=editor&slither/3/2/h1c&utm=1", "2 3\n- - 1\n2 - -"),
        ("slitherlink", f"<{SITE}slither%2F3%2F2%2Fh1c>", "2 3\n- - 1\n2 - -"),
        ("slitherlink", "3x2t0de:b12b", "2 3\n- - 1\n2 - -"),
        ("slitherlink", "2t0:3c", "2 2\n3 -\n- -"),
        ("slitherlink", "..1\n2..\n", "2 3\n- - 1\n2 - -"),
        ("masyu", SITE + "mashu/4/2/b06", "2 4\nw - b -\n- - - b"),
        ("masyu", "4x2dtn:WaBdB", "2 4\nw - b -\n- - - b"),
        ("masyu", "0.1.\n...1", "2 4\nw - b -\n- - - b"),
        ("masyu", "Pearls for Ann\n..1.\n...1", "2 4\n- - b -\n- - - b"),
        ("masyu", "1 - 2 -\n- - - 2", "2 4\nw - b -\n- - - b"),
        ("masyu", "W.B.\n...B", "2 4\nw - b -\n- - - b"),
        ("masyu", "2 4\n..1.\n...1", "2 4\n- - w -\n- - - w"),
        ("simpleloop", SITE + "simpleloop/3/2/hg", "2 3\nx - -\n- x x"),
        ("yajilin", SITE + "yajilin/b/3/3/42a21c0.3010", "3 3\n2e - 1s\n- - -\nx 0w 0n"),
        ("yajilin", "2→ - 1V\n- - -\n@ 0< 0U", "3 3\n2e - 1s\n- - -\nx 0w 0n"),
        ("numberlink", SITE + "numlin/3/2/a-10h-10a", "2 3\n10 16 -\n- 16 10"),
    ],
)
def test_same_as_the_grid(name, text, grid):
    kind = encoders.kind(name)
    assert kind.write(encoders.solve(kind, text).puzzle) == grid + "\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("slitherlink", SITE + "slither/v:knights/3/2/h12", "variant"),
        ("slitherlink", SITE + "slither/f/3/2/h12", "variant"),
        ("slitherlink", SITE + "mashu/4/2/b06", "'mashu', not 'slither'"),
        ("slitherlink", SITE + "slither/3/2/h1f", "'f' at character 3"),
        ("slitherlink", SITE + "slither/100000/100000/", "not 100000x100000"),
        ("slitherlink", "https://example.org/puzzle.txt", "nothing is ever downloaded"),
        ("slitherlink", "3x2t1:b12b", "square grid"),
        ("slitherlink", "3x2t0#12345", "random seed"),
        ("slitherlink", "3x2t0:b12a", "5 cells, not 6"),
        ("slitherlink", "2 2\n- -\n- 5", "line 3: row 2, column 2: expected a number from 0 to 4"),
        ("masyu", SITE + "mashu/f/4/2/b06", "variant"),
        ("masyu", "0.1\n.2.", "row 2, column 2"),
        ("yajilin", SITE + "yajilin/o/3/3/i", "variant"),
        ("yajilin", SITE + "yajilin-regions/3/3/0000", "yajilin-regions"),
        ("yajilin", SITE + "yajilin/3/3/a4", "cut short"),
        ("yajilin", "2 2\n- -\n2n -", "row 2, column 1: 2n is impossible"),
        ("numberlink", "2 2\n1 1\n- 2", "row 2, column 2: 2 occurs once"),
        ("numberlink", SITE + "numlin/2/2/..h", "hidden number"),
    ],
)
def test_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        encoders.solve(name, text)


@pytest.mark.filterwarnings("ignore::dlx_core.ProblemWarning")
@given(
    st.sampled_from(["slitherlink", "masyu", "simpleloop", "yajilin", "numberlink"]),
    st.sampled_from(["", "3 3\n", "3x3:", SITE + "KIND/3/3/"]),
    st.text('0123459abfgwxnz-+.,;:/%²é" \t\n', max_size=30),
)
def test_any_text_is_a_puzzle_or_an_input_error(name, start, rest):
    try:
        result = encoders.solve(name, start.replace("KIND", name) + rest, max_nodes=100)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert str(result.picture())


@pytest.mark.parametrize(
    ("name", "side", "plain"), [("slitherlink", 30, True), ("masyu", 31, True), ("masyu", 32, False)]
)
def test_files_follow_knuths_convention_while_it_reaches(name, side, plain):
    kind = encoders.kind(name)
    text = "\n".join(["." * side] * (side - 1) + ["." * (side - 1) + "1"])
    stream = io.BytesIO()
    kind.part(kind.parse(text))[0].problem.write(stream)
    written = stream.getvalue().decode()
    assert ("| dlx: loop" in written.splitlines()) == plain
    puzzle = kind.parse(text)
    assert kind.check(puzzle, kind.decode(puzzle, Problem.parse(written).first())) is None
