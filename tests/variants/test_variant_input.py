"""Links of f-puzzles and SudokuPad, and overlapping grids."""

import subprocess
import sys
import warnings
from contextlib import suppress
from urllib.parse import quote

import pytest
from fpuzzles import base64, link, pack
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError, ProblemWarning
from encoders import canon, variants
from encoders._kinds.digits.variants import fpuzzles
from encoders._kinds.digits.variants.links import data_of
from encoders._kinds.digits.variants.lz_string import unpack
from encoders.variants import Thermometer, with_rules

SUDOKU = encoders.sudoku
THERMOMETER = link(thermometer=[{"lines": [["R1C1", "R1C2"]]}], title="~?~?~?~? >>>>")
DATA = THERMOMETER.partition("=")[2]
SAMURAI = "21 21\n" + ("- " * 21 + "\n") * 21


@pytest.mark.parametrize(
    "text",
    [
        THERMOMETER,
        THERMOMETER.replace("+", " "),
        f"www.f-puzzles.com/?load={quote(DATA, safe='')}%3D",
        f"https://sudokupad.app/fpuzzles{DATA}?setting-nogrid=1",
        f"https://sudokupad.app/fpuz{DATA}",
        f"https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{DATA}&x=1",
    ],
)
def test_each_form_of_link_names_its_kind_and_is_read(text):
    assert encoders.kind_of(text) is SUDOKU
    assert SUDOKU.parse(text) == with_rules("." * 16, Thermometer([(0, 0), (0, 1)]))


def test_a_collapsed_double_slash_is_repaired():
    packed = base64([(0, 2), (ord('"'), 8), (1, 3), (0xFFFF, 16), (3, 3), (2, 3)])
    assert "//" in packed
    assert data_of("https://sudokupad.app/fpuz" + packed.replace("//", "/")) == "\uffff"


def test_a_link_without_further_rules_is_a_plain_sudoku():
    cells = {(0, 0): {"value": 1, "given": True}, (0, 1): {"value": 1}}
    assert SUDOKU.parse(link(cells=cells)) == SUDOKU.parse("1" + "." * 15)


def test_what_is_ignored_is_named():
    text = link(
        cells={(0, 0): {"c": "#FF0000"}},
        line=[{"lines": []}, {"lines": [], "fromConstraint": "Renban"}],
        renban=[{"lines": [["R1C1", "R1C2"]]}],
        circle=[{"fromConstraint": "Parity Line"}, {"fromConstraint": "Nabner"}],
        ruleset="Red cells\x1b are odd.",
        sandwichsum=[{"cell": "R0C1"}],
    )
    with pytest.warns(ProblemWarning) as given:
        SUDOKU.parse(text)
    (warning,) = given
    for part in "1 drawing under 'line'", "colours", r"'Red cells\x1b are odd.'", "1 empty mark under 'sandwichsum'":
        assert part in str(warning.message)
    assert "2 drawings under 'circle'" in str(warning.message)


@pytest.mark.parametrize("key", ["cage", "killercage"])
def test_a_note_of_sudokupad_is_not_a_rule(key):
    notes = [{"value": f"{name}: Well done!"} for name in ("msgcorrect", "msgincorrect", "title", "solution")]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert SUDOKU.parse(link(**{key: notes})) == SUDOKU.parse("." * 16)
    with pytest.warns(ProblemWarning, match="ignored: the prose 'Red is odd.'$"):
        SUDOKU.parse(link(**{key: [{"value": "rules: Red is odd."}]}))


@given(st.text(st.characters(max_codepoint=0xFF)) | st.text("ab", max_size=300) | st.integers(0, 9000).map("a".__mul__))
def test_packed_text_is_unpacked(text):
    assert unpack(pack(text), len(text)) == text
    if text:
        with pytest.raises(InputError, match="unpacks to more than"):
            unpack(pack(text), len(text) - 1)


BOMB = base64([(0, 2), (ord("a"), 8), *((k, k.bit_length()) for k in range(4, 50_000))])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (link(fogofwar=["R1C1"]), "the key 'fogofwar'"),
        (link(cells={(0, 1): {"fog": 1}}), "row 1, column 2: the key 'fog'"),
        (link(cells={(0, 0): {"value": 5, "given": True}}), "a number from 1 to 4, not 5"),
        (link(cells={(0, 0): {"region": 3}}), "has 5 cells"),
        (link(negative=["renban"]), "expected ratio or xv"),
        (link(odd=[{"cell": "R5C1"}]), "outside the grid"),
        (link(odd=[{"cell": "A1"}]), "'odd': expected a cell such as R1C1"),
        (link(killercage=[{"cells": ["R1C1"], "value": "<5"}]), "expected a number"),
        (link(killercage=[{"cells": ["R1C1"], "value": "0"}]), "the sum of the cage at .* from 1 to 4, not 0"),
        (link(ratio=[{"cells": ["R1C1", "R1C2"], "value": "0"}]), "the black dot from .* from 2 to 4, not 0"),
        (link(thermometer=[{"lines": [["R1C1", "R1C1"]]}]), "the same cell twice"),
        (link(xsum=[{"cell": "R1C1", "value": "3"}]), "R1C1 is not a place"),
        (link(renban=[{"lines": [["R1C1"] * 251] * 20}]), "the limit is 5,000"),
        (link(killercage=[{"cells": ["R1C1"], "unique": False}]), "'killercage': the key 'unique'"),
        (link(extraregion=[{"cells": ["R1C1"], "value": "3"}]), "'extraregion': the key 'value'"),
        (link(cells={(0, 0): {"value": 1, "given": "false"}}), "true or false for 'given'"),
        (link(arrow=[{"cells": [], "lines": [["R1C1", "R1C2"]]}]), "the cells of a bulb"),
        (link(littlekillersum=[{"cell": "R0C0", "direction": "DR", "cells": ["R1C1"], "value": "4"}]), "from R0C0"),
        (link(size=17), "from 1 to 16"),
        (THERMOMETER[:-20], "damaged"),
        (THERMOMETER + "*", "damaged"),
        ("https://f-puzzles.com/?load=" + pack("[" * 5000), "does not hold JSON"),
        ("https://f-puzzles.com/?load=" + BOMB, "more than 1,000,000 characters"),
        ("https://f-puzzles.com/?load=" + "A" * 200_000, "more than 200,000 characters"),
        ("https://f-puzzles.com/?id=abcdef", "nothing is ever downloaded"),
        ("https://sudokupad.app/scl" + DATA, "not in the format of f-puzzles"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_link_gets_one_clear_error(text, message):
    with pytest.raises(InputError, match=message):
        encoders.solve("sudoku", text)


cell = st.from_regex("R[0-5]C[0-5]", fullmatch=True) | st.sampled_from(["R1C1", "R1C2", "R2C2", "R0C1"])
cells = st.lists(cell, max_size=4)
anything = st.none() | st.booleans() | st.integers(-1, 9) | st.sampled_from(["", "3", "X", "DR", [], [[]], {}, [2]])
fields = {"cell": cell, "cells": cells, "cloneCells": cells, "lines": st.lists(cells, max_size=2)}
fields |= dict.fromkeys(["value", "values", "direction"], anything)
entry = st.fixed_dictionaries(fields) | st.dictionaries(st.sampled_from(list(fields)), anything)


@settings(max_examples=200, deadline=None)
@given(st.sampled_from(sorted(fpuzzles._LISTS)), st.lists(entry, min_size=1, max_size=1) | anything)
def test_any_entry_is_refused_or_solved_rightly(key, entries):
    with warnings.catch_warnings(), suppress(InputError):
        warnings.simplefilter("ignore", ProblemWarning)
        if isinstance(entries, list) and entries and isinstance(entries[0], dict):
            entries = [{field: found for field, found in entries[0].items() if field in fpuzzles._LISTS[key]}]
        result = encoders.solve("sudoku", link(**{key: entries}))
        assert result.answer is None or SUDOKU.check(result.puzzle, result.answer) is None
        SUDOKU.render(result.puzzle, result.answer).text()


@pytest.mark.parametrize(("text", "layout"), [(THERMOMETER, None), (SAMURAI, "samurai")], ids=["link", "samurai"])
def test_a_variant_is_never_written_or_made_canonical_as_a_plain_sudoku(text, layout):
    puzzle = SUDOKU.parse(text, layout=layout)
    for known in SUDOKU.formats:
        if known.name == "fpuzzles" and layout is None:
            assert SUDOKU.parse(SUDOKU.write(puzzle, known.name)) == puzzle
            continue
        with pytest.raises(InputError, match="cannot"):
            SUDOKU.write(puzzle, known.name)
    with pytest.raises(InputError, match="only a plain sudoku"):
        canon.canonical(puzzle)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (SAMURAI, {"layout": "shogun"}, "the layouts are samurai"),
        (SAMURAI, {"layout": "gattai8"}, "is 21x33, but this grid is 21x21"),
        (SAMURAI.replace("-", "1", 1), {"layout": "sohei"}, "row 1, column 1.*has a gap"),
        (SAMURAI, {"layout": "samurai", "diagonals": True}, "no diagonals"),
        (THERMOMETER, {"layout": "samurai"}, "only in the format 'grid'"),
        (SUDOKU.example, {"layout": "samurai"}, "only in the format 'grid'"),
    ],
    ids=range(6),
)
def test_a_layout_that_does_not_fit_is_refused(text, flags, message):
    with pytest.raises(InputError, match=message):
        encoders.solve("sudoku", text, **flags)


@pytest.mark.parametrize("text", [SAMURAI, ("." * 21 + "\n") * 21], ids=["spaced", "packed"])
def test_overlapping_grids_come_in_batches(text):
    answers = [result.answer for result in encoders.results("sudoku", f"{text}\n{text}", layout="samurai")]
    assert [[digit > 0 for digit in answer[0]] for answer in answers] == [[True] * 9 + [False] * 3 + [True] * 9] * 2


def test_a_plain_sudoku_does_not_import_the_variants():
    code = "import encoders, sys; encoders.solve('sudoku', '.' * 16); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name.rpartition(".")[2] for name in modules if ".variants." in name] == ["address"]


def test_overlapping_grids_without_a_layout_get_a_warning():
    with pytest.warns(ProblemWarning, match="--layout samurai"):
        assert SUDOKU.parse(SAMURAI.replace("-", "1", 1)).side == 21


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: variants.XV([(0, 0), (0, 1)], "X"), "a whole number, not 'X'"),
        (lambda: variants.AntiKnight([(0, 0)]), "takes no cells"),
        (lambda: variants.Odd(["a1"]), "a list of cells"),
        (lambda: variants.Clone([(0, 0)], (1, 2)), "a list of cells"),
    ],
)
def test_a_rule_with_a_bad_argument_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        with_rules("." * 16, make())


def test_cells_may_be_lists():
    assert variants.Clone([[0, 0]], [[1, 2]]) == variants.Clone([(0, 0)], [(1, 2)])
