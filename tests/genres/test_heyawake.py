"""Heyawake's rules agree with its check on tiny grids."""

from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import blocks, compare, engines, shadings, sizes

from encoders import kit


@settings(max_examples=40)
@given(sizes(10), engines, st.data())
def test_against_brute_force(size, engine, data):
    labels = [line.split() for line in data.draw(blocks(*size, "abc")).splitlines()]
    board = kit.Board(*size, rooms=kit.rooms_of(labels))
    numbers = {room[-1]: data.draw(st.sampled_from([None, None, 0, 1, 2])) for room in board.rooms}
    compare("heyawake", kit.write_grid(board.table(numbers), labels), shadings(*size), engine)
