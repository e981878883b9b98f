"""Published variant sudokus have just their recorded answers."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import encoders


@pytest.mark.filterwarnings("ignore:these parts of the link")
@pytest.mark.parametrize("file", ["fpuzzles", "overlapping"])
def test_each_is_solved_proved_unique_checked_and_drawn(shared, file):
    """The limit on nodes is too low for the hardest unless further sums are derived."""
    for line in (shared / f"data/variants/{file}.jsonl").read_text().splitlines():
        case = json.loads(line)
        text = case.get("url") or case["puzzle"]
        result = encoders.solve("sudoku", text, unique=True, layout=case.get("layout"), max_nodes=20_000)
        assert result.unique and result.answer == case["answer"], case["id"]
        assert encoders.sudoku.check(result.puzzle, result.answer) is None, case["id"]
        picture = encoders.sudoku.render(result.puzzle, result.answer)
        assert ElementTree.fromstring(picture.svg()) is not None and "?" not in picture.text(ascii=True), case["id"]


def test_the_example_of_the_gallery_is_unique():
    assert encoders.solve("sudoku", Path(__file__).parents[2] / "examples/variant-sudoku-9x9.txt", unique=True).unique
