"""Published variant sudokus have just their recorded answers."""

import json
from xml.etree import ElementTree

import pytest

import encoders


@pytest.mark.filterwarnings("ignore:these parts of the link")
@pytest.mark.parametrize("file", ["fpuzzles", "overlapping"])
def test_each_is_solved_proved_unique_checked_and_drawn(shared, file):
    for line in (shared / f"data/variants/{file}.jsonl").read_text().splitlines():
        case = json.loads(line)
        text = case.get("url") or case["puzzle"]
        result = encoders.solve("sudoku", text, unique=True, layout=case.get("layout"), timeout=10)
        assert result.unique and result.answer == case["answer"], case["id"]
        assert encoders.sudoku.check(result.puzzle, result.answer) is None, case["id"]
        picture = encoders.sudoku.render(result.puzzle, result.answer)
        assert ElementTree.fromstring(picture.svg()) is not None and "?" not in picture.text(ascii=True), case["id"]
