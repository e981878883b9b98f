"""Heyawake's rules agree with its check on tiny grids."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import blocks, compare, engines, in_one_piece, shadings, sizes

import encoders
from dlx_core import InputError
from encoders import kit


@settings(max_examples=40)
@given(sizes(10), engines, st.data())
def test_against_brute_force(size, engine, data):
    labels = in_one_piece(data.draw(blocks(*size, "abc")))
    board = kit.Board(*size, rooms=kit.rooms_of(labels))
    numbers = {room[-1]: data.draw(st.sampled_from([None, None, 0, 1, 2])) for room in board.rooms}
    compare("heyawake", kit.write_grid(board.table(numbers), labels), shadings(*size), engine)


def test_a_border_inside_a_room_counts():
    kind, url = encoders.kind("heyawake"), "https://puzz.link/p?heyawake/3/2/o0g\n"
    puzzle = kind.parse(url)
    assert len(puzzle.rooms) == 1 and kind.write(puzzle, "puzzlink") == url
    assert "crosses two borders" in kind.check(puzzle, []) and [] not in kind.encode(puzzle).answers()
    assert kind.render(puzzle).text().split("\n")[1].count("│") == 4
    with pytest.raises(InputError, match="borders that lie inside a room"):
        kind.write(puzzle)
