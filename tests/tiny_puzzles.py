"""Compares a kind's rules with its `verify`, by trying every conceivable answer to a tiny puzzle."""

from itertools import compress, product

from hypothesis import strategies as st

import encoders
from encoders import kit

engines = st.sampled_from(["auto", "links", "memo", "learn"])


def sizes(most_cells):
    return st.sampled_from(
        [(r, c) for r, c in product(range(1, 7), repeat=2) if most_cells // 3 <= r * c <= most_cells]
    )


@st.composite
def blocks(draw, rows, cols, tokens):
    """A block of the grid format, with cells from these tokens."""
    return "".join(" ".join(draw(st.sampled_from(tokens)) for _ in range(cols)) + "\n" for _ in range(rows))


def in_one_piece(block):
    """The rows of a block of labels, in which each piece of a label has become a room of its own."""
    rows = [line.split() for line in block.splitlines()]
    pieces = [piece for room in kit.rooms_of(rows) for piece in kit.connected_groups(room)]
    return kit.Board(len(rows), len(rows[0])).table({cell: k for k, piece in enumerate(pieces) for cell in piece})


def shadings(rows, cols):
    """Every list of cells."""
    cells = [[r, c] for r in range(rows) for c in range(cols)]
    return (list(compress(cells, shaded)) for shaded in product((0, 1), repeat=len(cells)))


def compare(name, text, candidates, engine):
    """The answers are exactly the candidates that `verify` accepts. Without any, the clues that are blamed clash."""
    kind = encoders.kind(name)
    puzzle = kind.parse(text)
    right = sorted(answer for answer in candidates if kind.check(puzzle, answer) is None)
    found = [result.answer for result in encoders.results(kind, puzzle, limit=None, engine=engine)]
    assert sorted(answer for answer in found if answer is not None) == right
    result = encoders.solve(kind, puzzle, count=True, explain=True, engine=engine)
    assert result.count == len(right) and result.picture().text()
    if switches := kind.switches(puzzle):
        encoding, clues = switches
        assert sorted(map(encoding.decode, encoding.problem.solutions(forbidden=_breaking(clues)))) == right
        if not right:
            blamed = [clue for clue in clues if clue.name in result.clash]
            assert encoding.problem.first(forbidden=_breaking(blamed)) is None


def _breaking(clues):
    return [option for clue in clues for option in clue.disagree]
