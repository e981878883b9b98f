"""Forced marks are what all answers share, and a redundant clue is one that can go."""

import json
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loosened import KINDS_WITH_MARKS, KINDS_WITH_REMOVABLE_CLUES, clue_cells, loosened, marks_of

import encoders
from dlx_core import InputError

SUDOKU = encoders.kind("sudoku").example


def records(shared, name):
    return [json.loads(line) for line in (shared / "data/forced" / name).read_text().splitlines()]


def test_the_shared_forced_marks(shared):
    for case in records(shared, "cases.jsonl"):
        found = encoders.solve(case["kind"], case["puzzle"], forced=True).json()
        keys = case.keys() & {"candidates", "on", "off"}
        assert keys and found["unique"] is False
        assert {key: found[key] for key in keys} == {key: case[key] for key in keys}, case["id"]


def test_the_shared_redundant_clues(shared):
    for case in records(shared, "redundant.jsonl"):
        assert encoders.solve(case["kind"], case["puzzle"], redundant=True).extras["redundant"] == case["redundant"]


def test_the_cells_before_an_arrow_with_0_are_unshaded():
    extras = encoders.solve("yajilin", "3 3\n- - -\n- 0n -\n- - -", forced=True).extras
    assert extras["off"]["shaded"] == [[r, c] for r in range(3) for c in range(3) if (r, c) != (1, 1)]


def possible_values(extras, key, spot, values):
    """What the JSON of `--forced` leaves to one variable."""
    part = {name: value if key is None else value[key] for name, value in extras.items()}
    if "on" in part:
        return [1] if spot in part["on"] else [0] if spot in part["off"] else [0, 1]
    is_cell = isinstance(spot[0], int)
    return part["candidates"][spot[0]][spot[1]] if is_cell else next(v for s, v in part["candidates"] if s == spot)


@pytest.mark.parametrize("name", KINDS_WITH_MARKS)
@settings(max_examples=3)
@given(st.integers(0, 999))
def test_forced_marks_are_those_of_all_answers(name, seed):
    kind, puzzle = loosened(name, Random(seed))
    answers = [result.answer for result in islice(encoders.results(kind, puzzle, limit=None), 301)]
    result = encoders.solve(kind, puzzle, forced=True)
    assert result.unique == (len(answers) == 1) and result.picture().text() and result.picture().svg()
    for layer in kind.worksheet(puzzle, False).layers:
        marks, values = [marks_of(layer, answer) for answer in answers], list(layer.notation.words)
        for k, spot in enumerate(layer.spots):
            seen, found = {each[k] for each in marks}, set(possible_values(result.extras, layer.key, spot, values))
            assert seen == found if len(answers) <= 300 else seen <= found


@pytest.mark.parametrize("name", KINDS_WITH_REMOVABLE_CLUES)
def test_a_redundant_clue_can_go_and_follows_from_the_clues_named(name):
    kind = encoders.kind(name)
    puzzle = kind.parse(kind.example)
    cells, extras = clue_cells(kind, puzzle), encoders.solve(kind, puzzle, redundant=True).extras
    can_go = [cell for cell in cells if encoders.solve(kind, kind.keep(puzzle, {*cells} - {cell}), unique=True).unique]
    assert extras["redundant"] == [list(cell) for cell in can_go]
    for cell, others in zip(can_go[:2], extras.get("implied_by", ())):
        few, with_it = (kind.keep(puzzle, [*map(tuple, others), *more]) for more in ([], [cell]))
        assert all(kind.check(with_it, result.answer) is None for result in encoders.results(kind, few, limit=5))


@pytest.mark.parametrize("name", ["hitori", "galaxies", "starbattle", "lits", "norinori", "shikaku"])
def test_parts_of_a_puzzle_that_are_no_clues_are_refused(name):
    with pytest.raises(InputError, match="cannot be taken away"):
        encoders.solve(name, encoders.kind(name).example, redundant=True)


def test_running_out_of_nodes_shows_only_what_is_proved():
    text, partial = SUDOKU.replace("76", "..").replace("98", ".."), 0
    whole = encoders.solve("sudoku", text, forced=True).extras["candidates"]
    for nodes in range(1, 200, 9):
        result = encoders.solve("sudoku", text, forced=True, max_nodes=nodes)
        if result.status == "gave-up" and result.extras:
            assert result.unique is None and "only what was proved" in result.message
            rows = zip(result.extras["candidates"], whole)
            assert all(set(some) >= set(true) for row in rows for some, true in zip(*row))
            partial += 1
    assert partial


def test_the_commands(dlx):
    done = dlx("puzzle", "sudoku", SUDOKU.replace("76", ".."), "--forced")
    assert done.status == 1 and "│69  47  69 │" in done.out and done.out.endswith("\nnot unique\n")
    assert dlx("puzzle", "sudoku", SUDOKU, "--forced", "--json").json[0]["unique"] is True
    assert dlx("puzzle", "sudoku", "2" + SUDOKU[1:], "--forced", "--explain").out.count("cannot all hold") == 1
    done = dlx("puzzle", "sudoku", SUDOKU, "--redundant")
    assert done.status == 0 and done.out.count("\n  the ") == done.out.count("[") == 5
    assert dlx("puzzle", "sudoku", "." * 81, "--redundant").out == "not unique, so no clue is redundant\n"
    assert dlx("puzzle", "sudoku", SUDOKU, "--forced", "--count").status == 2
    batch = dlx("puzzle", "sudoku", "-", "--forced", "--json", stdin=f"{SUDOKU}\n" * 10)
    assert [len(line["candidates"]) for line in batch.json] == [9] * 10
