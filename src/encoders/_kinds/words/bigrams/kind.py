"""Bigram grids.

Rules: each cell holds two letters or is blank. Every row and column, skipping its blanks, spells a word of the
dictionary, and no word occurs twice. By default each line has a blank and is at least half full.

Items: each line is primary. Each cell is secondary, coloured by its bigram (0 if blank), and so is each word, without
a colour.

Options: a word in a line, with its blanks in given places. On a large grid these run into millions, so `attempts`
first tries promising patterns of blanks with their likeliest words. Only `encode`, which leaves nothing out, can show
that there is no answer.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, groupby, islice, product
from math import comb
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, InputError
from encoders.kit import (
    Encoding,
    Flag,
    Format,
    Kind,
    Parts,
    Picture,
    WrongAnswer,
    answer_rows,
    at,
    check_size,
    read_size,
)

from .blanks import Annealer
from .loosening import loosened
from .ranking import Choice, Ints, likeliest
from .words import SYSTEM_DICTIONARY, Lexicon, read_words

BLANK = "__"
MAX_SIDE = 16
MAX_OPTIONS = 1_000_000  # a larger problem is split by its patterns of blanks
OPTIONS_PER_ATTEMPT = 5_000  # the larger the complete problem, the longer it is put off
NODES_FOR_A_PATTERN = 5_000
NODES_FOR_ITS_NEIGHBOURS = 25_000
MAX_LOOSENED = 12  # longer lines have too many placings of a word to list


@dataclass(frozen=True)
class Puzzle:
    rows: int
    cols: int
    across: range  # how many cells a row may fill
    down: range
    lexicon: Lexicon = field(repr=False)

    @cached_property
    def lines(self) -> list[Ints]:
        """The cells of each row, then of each column."""
        cells = np.arange(self.rows * self.cols).reshape(self.rows, self.cols)
        return [*cells, *cells.T]

    def lengths(self, line: int) -> list[int]:
        """How many cells a line may fill, of the numbers for which there are words."""
        return [n for n in (self.across if line < self.rows else self.down) if n in self.lexicon.words]

    def placings(self) -> int:
        """In how many ways a word can stand in a line; 0 if rows and columns cannot fill equally many cells."""
        across, down = self.lengths(0), self.lengths(self.rows)
        if not across or not down:
            return 0
        if self.rows * min(across) > self.cols * max(down) or self.cols * min(down) > self.rows * max(across):
            return 0
        words = self.lexicon.words
        return sum(comb(len(line), n) * len(words[n]) for i, line in enumerate(self.lines) for n in self.lengths(i))


def _read(text: str, dictionary: Any, min_blanks: int | None, max_blanks: int | None) -> Puzzle:
    size = read_size(text)
    if size is None:
        raise InputError("expected a size, such as 7x7")
    check_size(*size, limit=MAX_SIDE)
    if min_blanks is None:
        min_blanks = 0 if max_blanks == 0 else 1
    if min(min_blanks, max_blanks or 0) < 0:
        raise InputError("a number of blanks cannot be negative")

    def lengths(cells: int) -> range:
        most = cells // 2 if max_blanks is None else min(max_blanks, cells - 1)
        if most < min_blanks:
            raise InputError(
                f"a line of {cells} may have at most {most} blanks, but must have at least {min_blanks}; "
                "see --min-blanks and --max-blanks"
            )
        return range(cells - most, cells - min_blanks + 1)

    rows, cols = size
    across = lengths(cols)
    down = lengths(rows)
    return Puzzle(rows, cols, across, down, Lexicon(read_words(dictionary, sorted({*across, *down}))))


def _add_words(builder: Builder, lexicon: Lexicon, choices: Sequence[Choice]) -> dict[int, NDArray[np.int32]]:
    """Add a secondary item for each word that some choice offers. Return the items by length and word."""
    used = {length: np.zeros(len(words), bool) for length, words in lexicon.words.items()}
    for _, filled, numbers in choices:
        used[len(filled)][numbers] = True
    return {
        length: builder.secondary(f"w{length}", len(words), where=used[length], name=words.__getitem__)
        for length, words in lexicon.words.items()
    }


def _line_and_length(choice: Choice) -> tuple[int, int]:
    line, filled, _ = choice
    return line, len(filled)


def _encoding(puzzle: Puzzle, choices: Sequence[Choice]) -> Encoding:
    lexicon = puzzle.lexicon
    rows = puzzle.rows
    builder = Builder()
    lines = builder.primary("line", len(puzzle.lines), name=lambda i: f"row{i}" if i < rows else f"col{i - rows}")
    cells = builder.secondary("cell", (rows, puzzle.cols))
    word_items = _add_words(builder, lexicon, choices)
    for (i, length), group in groupby(choices, _line_and_length):
        _, placings, word_lists = zip(*group)
        line = puzzle.lines[i]
        words = np.concatenate(word_lists)
        items = np.empty((len(words), 2 + len(line)), np.int32)
        items[:, 0] = lines[i]
        items[:, 1] = word_items[length][words]
        items[:, 2:] = cells.flat[line]
        # Every cell starts blank, with the colour 0. Then the filled ones get their bigrams, numbered from 1.
        colours = np.zeros_like(items)
        colours[:, :2] = Builder.PLAIN
        filled = np.searchsorted(line, placings).repeat([len(some) for some in word_lists], axis=0)
        bigrams = lexicon.spellings[length][:, words].T
        np.put_along_axis(colours[:, 2:], filled, 1 + bigrams, axis=1)
        builder.add(items, colours)
    texts = [BLANK, *lexicon.bigrams]

    def decode(solution: Sequence[int]) -> list[list[str]]:
        return [[texts[colour] for colour in row] for row in builder.colours(solution, cells)]

    return Encoding(builder.build(), decode, engine="links")


def _patterns(puzzle: Puzzle) -> Iterator[list[Ints]]:
    """The filled cells of each line, for every pattern of blanks. The engine lists them."""
    builder = Builder()
    across, down = puzzle.lengths(0), puzzle.lengths(puzzle.rows)
    rows = builder.primary("row", puzzle.rows, bounds=(min(across), max(across)))
    cols = builder.primary("col", puzzle.cols, bounds=(min(down), max(down)))
    builder.add(np.array(list(product(rows, cols))))  # option k fills cell k
    for cells in builder.build().solutions(engine="links"):
        yield [np.intersect1d(line, cells) for line in puzzle.lines]


class Bigrams(Kind[Puzzle]):
    name = "bigrams"
    rules = "Fill the grid with pairs of letters and blanks, so that the rows and columns spell different words."
    example = "5x5"
    formats = (Format("size", _read, read_size, one_line=True),)
    flags = (
        Flag("dictionary", Path, f"The words, one a line; only lower-case ones count [{SYSTEM_DICTIONARY}, or web2]."),
        Flag("min_blanks", int, "The fewest blanks in a line [1].", metavar="N"),
        Flag("max_blanks", int, "The most blanks in a line; 0 for a full grid [half of the line].", metavar="N"),
    )

    def encode(self, puzzle: Puzzle) -> Parts:
        return Parts(self.parts(puzzle), lambda: self.part(puzzle))

    def parts(self, puzzle: Puzzle) -> Iterator[Encoding]:
        every = {length: np.arange(len(words)) for length, words in puzzle.lexicon.words.items()}
        if not (placings := puzzle.placings()):
            yield _encoding(puzzle, [])
        elif placings <= MAX_OPTIONS:
            choices = [
                (i, np.array(filled), every[length])
                for i, line in enumerate(puzzle.lines)
                for length in puzzle.lengths(i)
                for filled in combinations(line, length)
            ]
            yield _encoding(puzzle, choices)
        else:
            for lines in _patterns(puzzle):
                choices = [(i, line, every[len(line)]) for i, line in enumerate(lines) if len(line) in every]
                yield _encoding(puzzle, choices)

    def attempts(self, puzzle: Puzzle, seed: int | None) -> Iterator[Encoding]:
        if not (attempts := puzzle.placings() // OPTIONS_PER_ATTEMPT):
            return
        random = Random(str(seed or 0))
        annealer = Annealer(puzzle.lexicon, (puzzle.rows, puzzle.cols), puzzle.lengths(0), puzzle.lengths(puzzle.rows))
        promises: list[int] = []
        for filled in islice(annealer.patterns(random), attempts):
            if filled is None:
                yield replace(_encoding(puzzle, []), max_nodes=1)  # an empty attempt lets the caller check its timeout
                continue
            lines = [line[filled.flat[line]] for line in puzzle.lines]
            ranked, promise = likeliest(puzzle.lexicon, lines, puzzle.rows, random)
            insort(promises, promise)
            if promise < promises[len(promises) // 2]:
                continue  # the worse half hardly ever has an answer
            yield replace(_encoding(puzzle, ranked), ranked=True, max_nodes=NODES_FOR_A_PATTERN)
            if max(puzzle.rows, puzzle.cols) <= MAX_LOOSENED and not filled.all():
                nearby = loosened(puzzle.lexicon, puzzle.lines, puzzle.rows, ranked)
                yield replace(_encoding(puzzle, nearby), ranked=True, max_nodes=NODES_FOR_ITS_NEIGHBOURS)

    def part(self, puzzle: Puzzle, number: int = 1, seed: int | None = None) -> tuple[Encoding, bool]:
        """If the problem must be split, its parts here are its attempts, since few other patterns have an answer."""
        if number >= 1 and puzzle.placings() > MAX_OPTIONS:
            attempt = next(islice(self.attempts(puzzle, seed), number - 1, None), None)
            if attempt is None:
                raise InputError(f"this puzzle has no part {number}")
            return attempt, False
        return super().part(puzzle, number, seed)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        grid = answer_rows(answer, puzzle.rows, puzzle.cols, str)
        for r, row in enumerate(grid):
            for c, cell in enumerate(row):
                if cell != BLANK and not (len(cell) == 2 and cell.isalpha()):
                    raise WrongAnswer(f"{at(r, c)} holds neither two letters nor {BLANK}")
        seen: dict[str, str] = {}
        for what, lines, lengths in (("row", grid, puzzle.across), ("column", list(zip(*grid)), puzzle.down)):
            for k, line in enumerate(lines, 1):
                word = "".join(cell for cell in line if cell != BLANK)
                name = f"{what} {k}"
                if len(word) // 2 not in lengths:
                    fewest, most = len(line) - lengths[-1], len(line) - lengths[0]
                    raise WrongAnswer(f"{name} has {line.count(BLANK)} blanks, but must have {fewest} to {most}")
                if word not in puzzle.lexicon.words.get(len(word) // 2, ()):
                    raise WrongAnswer(f"{name} spells {word!r}, which is not in the dictionary")
                if word in seen:
                    raise WrongAnswer(f"{seen[word]} and {name} both spell {word!r}")
                seen[word] = name

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for r, row in enumerate(answer or ()):
            for c, cell in enumerate(row):
                if cell == BLANK:
                    picture.fill(r, c, "grey")
                else:
                    picture.write(r, c, cell)
        return picture

    def extras(self, puzzle: Puzzle, answer: Any) -> dict[str, Any]:
        return {
            "across": ["".join(row).replace(BLANK, "") for row in answer],
            "down": ["".join(column).replace(BLANK, "") for column in zip(*answer)],
        }


KIND = Bigrams()
