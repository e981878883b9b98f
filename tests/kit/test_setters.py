"""Every kind on a grid can be generated, and so can a kind that says nothing about how."""

from functools import cache
from itertools import product
from random import Random

import pytest

import encoders
from dlx_core import GaveUp, InputError
from dlx_core.polling import Watcher
from encoders import kit
from encoders._kinds.loops.random_loop import Region
from encoders._service.generate import Generator
from encoders.kit import setting

NOT_GENERATED = {"bigrams", "polyomino", "queens", "tiles"}
NAMES = sorted(set(encoders.kinds()) - NOT_GENERATED)
IMAGES = {
    "rotate": lambda r, c, m: [(m - r, m - c)],
    "mirror": lambda r, c, m: [(r, m - c)],
    "diagonal": lambda r, c, m: [(c, r)],
    "quarter": lambda r, c, m: [(c, m - r)],
    "full": lambda r, c, m: [(m - r, c), (r, m - c)],
}


@cache
def made(name, side=6, seed=1, symmetry="none"):
    return encoders.generate(name, side, seed=seed, symmetry=symmetry)


def is_symmetric(areas, symmetry, side):
    """Whether the symmetry takes each of these sets of cells to one of them."""
    areas = set(map(frozenset, areas))
    copies = (zip(*(IMAGES[symmetry](r, c, side - 1) for r, c in area)) for area in areas)
    return all(frozenset(copy) in areas for some in copies for copy in some)


@pytest.mark.parametrize("name", NAMES)
def test_a_new_puzzle_is_written_read_back_and_unique(name):
    kind = encoders.kind(name)
    result = encoders.solve(kind, kind.write(made(name)), unique=True)
    assert result.unique and kind.check(result.puzzle, result.answer) is None
    assert kind.write(encoders.generate(name, 6, seed=1)) == kind.write(made(name)) != kind.write(made(name, seed=2))


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"nonogram", "galaxies", "kakuro", "norinori"}))
def test_a_half_turn_keeps_the_places_of_the_clues(name):
    kind = encoders.kind(name)
    puzzle = made(name, symmetry="rotate")
    board = kind.board(puzzle)
    assert encoders.solve(kind, puzzle, unique=True).unique
    assert is_symmetric([[cell] for cell in (*board.clues, *board.outside)], "rotate", 6 + (name == "slant"))
    if name not in ("jigsaw-sudoku", "blockparty"):
        assert is_symmetric(board.rooms, "rotate", 6)
        assert is_symmetric([room for room in board.rooms if room[0] in board.room_clues], "rotate", 6)


def test_the_symmetry_of_kinds_whose_clues_are_not_in_cells():
    blocks = encoders.kind("kakuro").board(made("kakuro", 7, symmetry="rotate")).clues
    assert is_symmetric([[(r - 1, c - 1)] for r, c in blocks if r and c], "rotate", 6)
    assert is_symmetric([[dot] for dot in kit.Dots.positions(made("galaxies", symmetry="quarter"))], "quarter", 11)
    picture = encoders.solve("nonogram", made("nonogram", symmetry="mirror")).answer
    assert is_symmetric([map(tuple, picture)], "mirror", 6)


@pytest.mark.parametrize("name", ["kurodoko", "cave", "tapa", "slant", "fillomino", "skyscrapers", "jigsaw-sudoku"])
def test_no_clue_can_go(name):
    kind, puzzle = encoders.kind(name), made(name, 5)
    board = kind.board(puzzle)
    places = {*board.clues, *board.outside}
    for place in places:
        fewer = board.only(places - {place}) if name in ("kurodoko", "cave") else kind.keep(puzzle, places - {place})
        assert not encoders.solve(kind, fewer, unique=True).unique


@pytest.mark.parametrize("name", ["shikaku", "nurikabe", "hashi", "kurodoko", "cave", "yajilin"])
def test_no_number_is_hidden(name):
    assert not {"?", "x"} & set(encoders.kind(name).write(made(name)).split())


def test_paths_fill_the_grid_and_rooms_vary():
    edges = encoders.solve("numberlink", made("numberlink")).answer
    assert len({tuple(cell) for edge in edges for cell in edge}) == 36
    assert len(made("simpleloop").clues) <= 12
    for name in "heyawake", "lits", "norinori", "starbattle", "kenken", "killer-sudoku":
        rooms = encoders.kind(name).board(made(name)).rooms
        assert len(set(map(len, rooms))) > 1
        assert all(len(kit.connected_groups(room)) == 1 for room in rooms)


def test_flags_are_obeyed():
    assert encoders.generate("starbattle", 9, seed=1, stars=1).stars == 1
    assert encoders.generate("killer-sudoku", 6, seed=1, box="3x2").box == (3, 2)
    assert encoders.generate("jigsaw-sudoku", 6, seed=1, diagonals=True).diagonals
    assert encoders.generate("skyscrapers", seed=1).rows == 6


def test_a_batch_has_different_puzzles_and_starts_with_that_of_its_seed():
    batch = encoders.generate("shikaku", 6, seed=1, count=4)
    assert batch[0] == made("shikaku")
    assert len(set(map(encoders.kind("shikaku").write, batch))) == 4


@pytest.mark.parametrize(
    ("name", "size", "keywords", "cause"),
    [
        ("skyscrapers", (1, 1), {"count": 5}, "found only 1 different 1x1 skyscrapers"),
        ("akari", (5, 5), {"count": 0}, "at least one"),
        ("lits", (1, 2), {}, "found no 1x2 lits"),
        ("lits", (6, 6), {"symmetry": "mirror"}, "cannot have the symmetry 'mirror'; it has none, rotate"),
        ("norinori", (5, 5), {"symmetry": "rotate"}, "only if a side of the grid is even"),
        ("starbattle", (6, 6), {"stars": 2}, "fewer stars"),
        ("kenken", (4, 5), {}, "square"),
        ("kakuro", (2, 9), {}, "three rows"),
    ],
)
def test_what_cannot_be_made_ends_in_a_message(name, size, keywords, cause):
    with pytest.raises(InputError, match=cause):
        encoders.generate(name, *size, seed=1, **keywords)


def test_progress_is_told_and_can_end_the_work():
    def stop(doing):
        if doing.startswith("removing clues"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        encoders.generate("slitherlink", 20, seed=1, progress=stop)


@pytest.mark.parametrize("name", ["kurodoko", "tapa", "akari", "heyawake", "slant", "hashi"])
def test_clues_that_are_found_by_trial_are_as_good_as_computed_ones(name):
    class Untuned(type(encoders.kind(name))):
        with_clues = kit.GridSetter.with_clues

    assert encoders.solve(name, encoders.generate(Untuned(), 5, seed=3), unique=True).unique


@pytest.mark.parametrize(("symmetry", "side"), list(product(IMAGES, (7, 8))))
def test_cutters_divide_the_grid_symmetrically(symmetry, side):
    plan = kit.Plan(side, side, Random(1), symmetry)
    for cutter in setting.blobs(plan, (1, 2, 2, 1)), setting.rectangles(plan, lambda height, width: 1, longest=3):
        rooms = cutter.cut()
        for division in rooms, cutter.recut(rooms, (2, 3)), setting.mixed_rooms(plan, rooms, lambda room: True, 1):
            assert sorted(cell for room in division for cell in room) == plan.cells()
            assert all(len(kit.connected_groups(room)) == 1 for room in division)
            assert is_symmetric(division, symmetry, side)


@pytest.mark.parametrize("side", [1, 2, 7, 12])
def test_latin_squares(side):
    square = setting.latin_square(side, Random(side))
    assert all(sorted(line) == list(range(1, side + 1)) for line in (*square, *zip(*square)))


@pytest.mark.parametrize(
    ("name", "side", "level"),
    [("sudoku", 9, level) for level in ("easy", "medium", "hard", "expert")]
    + [("slitherlink", 6, "medium"), ("cave", 6, "easy"), ("shikaku", 8, "medium"), ("starbattle", 6, "easy")]
    + [("kenken", 6, "easy"), ("kakuro", 6, "easy"), ("shakashaka", 6, "medium"), ("galaxies", 10, "expert")],
)
def test_a_puzzle_has_the_level_that_was_asked_for(name, side, level):
    text = encoders.kind(name).write(encoders.generate(name, side, seed=1, level=level))
    assert encoders.grade(name, text).extras["level"] == level


def test_a_level_that_is_out_of_reach_ends_in_a_message():
    with pytest.raises(InputError, match="found no expert 2x2 skyscrapers: those that were tried were easy"):
        encoders.generate("skyscrapers", 2, seed=1, level="expert")
    with pytest.raises(InputError, match="unknown level 'tough'; choose from easy"):
        encoders.generate("sudoku", level="tough")


@pytest.mark.parametrize("side", [4, 9, 16, 25])
def test_a_sudoku_of_single_candidates_is_easy_at_any_size(side):
    box = round(side**0.5)
    digit = lambda r, c: 0 if c == r else (box * r + r // box + c) % side + 1  # noqa: E731
    rows = "".join(" ".join(str(digit(r, c) or "-") for c in range(side)) + "\n" for r in range(side))
    graded = encoders.grade("sudoku", f"{side} {side}\n{rows}").extras
    assert (graded["level"], graded["hardest_step"]) == ("easy", side + 5)


def test_grading_a_new_puzzle_gets_only_what_is_left_of_its_time():
    generator = Generator(encoders.kind("sudoku"), 4, 4, 1, "none", None, {}, timeout=1000)
    (puzzle,) = generator.puzzles(1)
    assert generator.level_of(puzzle) == "easy"
    generator._workshop.search.budget.started -= 1000
    with pytest.raises(GaveUp, match="no puzzle was finished in 1000 s"):
        generator.level_of(puzzle)


def test_drawing_a_large_loop_can_be_stopped():
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError), Watcher(stop):
        Region(100, 100, Random(0)).grow(1)
