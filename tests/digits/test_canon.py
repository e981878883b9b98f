"""Canonical forms, against trying every symmetry and against published values."""

import json
import time
from collections import Counter
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sudokus import cyclic

import encoders
from dlx_core import GaveUp, InputError
from encoders import canon, sudoku

SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"
SEEDS = st.integers(0, 10**6)


def cells(line):
    return tuple(map(SYMBOLS.index, line))


def random_grid(height, width, seed):
    blank = sudoku.parse(f"{height}x{width}:" + "a" * (height * width) ** 2)
    return sudoku.brief(encoders.solve("sudoku", blank, seed=seed).answer)


def patterned(height, width, add):
    side = height * width
    return "".join(SYMBOLS[add(r % height * width + r // height, c) + 1] for r in range(side) for c in range(side))


def orders(blocks, size):
    for outer in permutations(range(blocks)):
        for inner in product(permutations(range(size)), repeat=blocks):
            yield [block * size + k for block, order in zip(outer, inner) for k in order]


def every_image(grid, clues, height, width):
    """The images of a grid and its clues under each symmetry that makes the first row 1, 2, 3, ..."""
    side = height * width
    for steps in [(side, 1), (1, side)][: 2 if height in (1, width) else 1]:
        for rows, columns in product(orders(width, height), orders(height, width)):
            places = [r * steps[0] + c * steps[1] for r in rows for c in columns]
            names = str.maketrans("".join(grid[k] for k in places[:side]), SYMBOLS[1 : side + 1])
            yield tuple("".join(line[k] for k in places).translate(names) for line in (grid, clues))


@settings(max_examples=12)
@given(st.sampled_from([(2, 2), (2, 3)]), SEEDS)
def test_a_puzzles_form_is_the_least_of_all_images(box, seed):
    puzzle = sudoku.write(encoders.generate("sudoku", box[0] * box[1], seed=seed, symmetry="rotate"), "line81").strip()
    grid = sudoku.brief(encoders.solve("sudoku", puzzle).answer)
    images = Counter(every_image(grid, puzzle, *box))
    least, form = min(images), canon.canonical(puzzle)
    assert (form.solution, form.grid, form.automorphisms) == (*least, images[least])
    assert form.solution_automorphisms == sum(n for image, n in images.items() if image[0] == least[0])
    assert canon.canonical(grid)[:2] == (form.solution, form.solution_automorphisms)


def test_the_288_smallest_grids_fall_into_two_classes():
    grids = [sudoku.brief(result.answer) for result in encoders.results("sudoku", "2x2:p", limit=None)]
    assert sorted(Counter(canon.canonical(grid).grid for grid in grids).values()) == [96, 192]
    assert len(list(canon.distinct(grids))) == 2


@pytest.mark.filterwarnings("ignore:the digits are taken to be 1 to G")  # a scrambled 16x16 may have lost every G
@settings(max_examples=25)
@given(st.sampled_from([(2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 4), (4, 4)]), SEEDS, st.booleans())
def test_a_scrambled_sudoku_has_the_same_form(box, seed, holes):
    line = random_grid(*box, seed)
    original = sudoku.parse(line.replace("1", ".") if holes else line, box="{}x{}".format(*box))
    scrambled, way = canon.scramble(original, seed)
    form = canon.canonical(original)
    assert canon.canonical(scrambled)[:4] == canon.canonical(form.grid)[:4] == form[:4]
    assert form.transformation.apply(original.givens) == cells(form.grid)
    assert (
        way.apply(original.givens) == canon.equivalence(original, scrambled).apply(original.givens) == cells(scrambled)
    )
    assert canon.equivalence(scrambled, original).apply(cells(scrambled)) == original.givens


@pytest.mark.parametrize(
    ("grid", "automorphisms"),
    [
        (patterned(3, 3, lambda a, b: (a // 3 + b // 3) % 3 * 3 + (a + b) % 3), 648),
        # Translations of rows and columns, and the linear maps that keep or swap the two planes: 256 * 6 * 6 * 2.
        (patterned(4, 4, int.__xor__), 18432),
    ],
)
def test_highly_symmetric_grids(grid, automorphisms):
    assert canon.canonical(grid).automorphisms == automorphisms
    for line in grid, ".." + grid[2:]:
        assert canon.canonical(canon.scramble(line, 1)[0])[:4] == canon.canonical(line)[:4]


@pytest.mark.parametrize("side", [2, 3, 4, 5])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_latin_squares_form_is_the_least_of_all_images(side, seed):
    grid = random_grid(1, side, seed)
    least, ties = min(Counter(image for image, _ in every_image(grid, grid, 1, side)).items())
    for box in f"1x{side}", f"{side}x1":
        square = sudoku.parse(f"{box}:{'_'.join(grid)}")
        form = canon.canonical(square)
        assert (form.grid, form.automorphisms) == (f"1x{side}:{'_'.join(least)}", ties)
        assert form.transformation.apply(square.givens) == cells(least)
        assert canon.canonical(canon.scramble(square, seed)[0]).grid == form.grid


def test_a_single_cell():
    assert canon.canonical("1x1:a")[:3] == ("1x1:a", 1, "1x1:1")


def test_a_highly_symmetric_grid_of_25x25():
    grid = patterned(5, 5, lambda a, b: (a // 5 + b // 5) % 5 * 5 + (a + b) % 5)
    form = canon.canonical(grid)
    assert form.automorphisms == 625 * 4 * 4 * 2  # as for 16x16, with 4 multiples in each of the two lines
    assert canon.canonical(canon.scramble(grid, 1)[0])[:4] == form[:4]


@pytest.mark.parametrize("box", [(5, 6), (6, 5), (1, 37), (64, 1)])
def test_a_grid_beyond_25x25_comes_back_as_a_game_id(box):
    original = sudoku.parse(cyclic(*box))
    holed = replace(original, givens=(0,) * 26 + original.givens[26:-27] + (0,) * 27)
    scrambled, way = canon.scramble(holed, 1)
    assert sudoku.parse(scrambled).givens == way.apply(holed.givens)
    assert sudoku.parse(canon.scramble(replace(holed, givens=(0,) * len(holed.givens)))[0]).side == original.side
    if original.side < 64:
        form = canon.canonical(original)
        assert sudoku.parse(form.grid).givens == form.transformation.apply(original.givens)
        assert canon.canonical(canon.scramble(original, 1)[0])[:4] == form[:4]


def test_the_timeout_ends_the_search_for_a_form():
    grid, start = sudoku.parse(cyclic(8, 8)), time.process_time()
    with pytest.raises(GaveUp, match=r"after 0\.1 s, in the search for the canonical form"):
        canon.canonical(grid, timeout=0.1)
    assert time.process_time() - start < 0.6


def test_published_minlex_forms(shared):
    for line in (shared / "data/sudoku-canon/cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        assert canon.canonical(case["grid"])[:2] == (case["minlex"], case["automorphisms"])


def test_different_clues_of_one_grid_are_not_equivalent():
    grid = random_grid(3, 3, 1)
    assert canon.equivalence("." + grid[1:], ".." + grid[2:]) is None


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("1" + "." * 80, canon.NotUnique, "several solutions"),
        ("11" + "." * 79, canon.NotUnique, "no solution"),
        ("1234" * 4, canon.NotUnique, "1 is repeated in column 1"),
        ("2x2x:p", InputError, "only a plain sudoku"),
    ],
)
def test_what_has_no_form_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        canon.canonical(text)
