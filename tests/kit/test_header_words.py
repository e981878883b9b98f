"""No reader drops a word that follows the size in a header."""

import pytest

import encoders
from dlx_core import InputError, ProblemWarning
from encoders.kit import read_grid

WITHOUT_GRIDS = {"bigrams", "polyomino", "tiles"}
NAMES = [name for name in encoders.kinds() if name not in WITHOUT_GRIDS]
TOWERS = "\n3 - -\n- - -\n3 - -\n- - -\n" + "- - -\n" * 3
ROWS = "\n4 - - - -\n- - 6 - -\n"


@pytest.mark.parametrize("words", ["3", "D", "3 D", "diagonal"])
@pytest.mark.parametrize("name", NAMES)
def test_every_kind_refuses_the_mark_of_a_variant(name, words):
    kind = encoders.kind(name)
    header, rows = kind.write(kind.parse(kind.example), "grid").split("\n", 1)
    with pytest.raises(InputError, match=f"line 1: the header goes on with '(1 )?{words}'"):
        kind.parse(f"{header} {words}\n{rows}")


@pytest.mark.parametrize(
    ("header", "variant"), [("3 3 2", "heights 1 to 2 and empty plots"), ("3 3 3 D", "along each diagonal")]
)
def test_the_variants_of_skyscrapers_are_named(header, variant):
    with pytest.raises(InputError, match=f"line 2: .*{variant}"):
        encoders.solve("skyscrapers", f"Towers\n{header}{TOWERS}")


def test_skyscrapers_may_give_the_greatest_height():
    result = encoders.solve("skyscrapers", "3 3 3" + TOWERS, unique=True)
    assert result.unique and result.answer == [[1, 2, 3], [2, 3, 1], [3, 1, 2]]


@pytest.mark.parametrize("rows", ["[[1, 2], [3, 4]]", "+---+---+\n| 1 | 2 |\n+---+---+\n| 3 | 4 |\n+---+---+"])
def test_a_header_above_lists_or_a_frame_is_checked(rows):
    assert read_grid(f"2 2 1\n{rows}", extra=1).extra == (1,)
    with pytest.raises(InputError, match="line 1: the header goes on with '1'"):
        read_grid(f"2 2 1\n{rows}")


def test_other_words_are_a_title():
    assert read_grid("2x5 easy" + ROWS).rows == 2
    with pytest.warns(ProblemWarning, match="line 1: .* 'easy' does not change the rules"):
        assert read_grid("2 5 easy" + ROWS).rows == 2
    with pytest.warns(ProblemWarning, match="line 1: .* 'toroidal' does not change the rules"):
        assert read_grid("2x5 toroidal" + ROWS).rows == 2


def test_a_header_may_name_a_flag_that_is_given():
    assert encoders.solve("sudoku", "4 4 diagonal\n" + "- - - -\n" * 4, diagonals=True, count=True).count == 48


def test_a_variant_in_a_batch_is_refused():
    results = list(encoders.results("shikaku", f"2x5 easy{ROWS}\n2 5 toroidal{ROWS}"))
    assert [result.status for result in results] == ["solved", "error"]
    assert "5: the header goes on with 'toroidal'" in str(results[1].json())
