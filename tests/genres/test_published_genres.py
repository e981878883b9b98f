"""Published puzzles of the kinds in the shared folder `genres` are read, written, solved and checked."""

import json
import warnings
from dataclasses import replace

import pytest

import encoders

GENRES = "heyawake lits nurikabe nurimisaki hitori kurodoko cave norinori tapa nonogram akari shakashaka"
GENRES += " fillomino galaxies hashi slant kenken skyscrapers"
each_kind = pytest.mark.parametrize("name", [name for name in GENRES.split() if name in encoders.kinds()])


def cases(shared, name):
    return [json.loads(line) for line in (shared / "data" / "genres" / f"{name}.jsonl").read_text().splitlines()]


@each_kind
def test_text_and_url_are_the_same_puzzle_whose_answer_is_right(shared, name):
    kind = encoders.kind(name)
    for case in cases(shared, name):
        puzzle = kind.parse(case["puzzle"])
        assert kind.check(puzzle, case["answer"]) is None, case["id"]
        assert kind.parse(kind.write(puzzle)) == puzzle, case["id"]
        if case["url"] is not None:
            assert kind.parse(case["url"]) == puzzle == kind.parse(kind.write(puzzle, "puzzlink")), case["id"]


@each_kind
def test_a_spread_of_them_are_solved(shared, name):
    """The benchmark `genres` solves them all."""
    for case in cases(shared, name)[:48:4]:
        result = encoders.solve(name, case["puzzle"], unique=True)
        assert result.kind.check(result.puzzle, result.answer) is None, case["id"]
        if case["unique"]:
            assert (result.answer, result.unique) == (case["answer"], True), case["id"]


@each_kind
def test_links_that_others_wrote(shared, name):
    kind, links = encoders.kind(name), [case for case in cases(shared, "links") if case["kind"] == name]
    assert links or name in ("galaxies", "kenken")
    for case in links:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # some end in junk
            result = encoders.solve(case["url"], unique=True)
        in_text = replace(kind.board(result.puzzle), inner_borders=frozenset())  # which the text cannot hold
        assert (result.kind, in_text) == (kind, kind.board(kind.parse(case["same_as"]))), case["id"]
        assert (result.answer, result.unique) == (case["answer"], True), case["id"]
