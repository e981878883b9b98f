"""Puzzles with a few answers, made from each kind's example, and answers as marks."""

import encoders

KINDS_WITH_MARKS = [name for name in encoders.kinds() if name not in ("tiles", "bigrams")]
_WITHOUT_REMOVABLE_CLUES = "galaxies hitori lits norinori polyomino queens shikaku simpleloop starbattle"
KINDS_WITH_REMOVABLE_CLUES = [name for name in KINDS_WITH_MARKS if name not in _WITHOUT_REMOVABLE_CLUES.split()]
_SMALLER = {"queens": "6", "polyomino": "4x4 L4 any", "shikaku": "? - -\n- - 2\n- ? -"}


def clue_cells(kind, puzzle):
    switches = kind.switches(puzzle)
    return sorted({clue.cell for clue in (switches[1] if switches else kind.clues(puzzle))})


def loosened(name, rng):
    """The kind, and its example with up to two clues fewer."""
    kind = encoders.kind(name)
    puzzle = kind.parse(_SMALLER.get(name, kind.example))
    if name not in KINDS_WITH_REMOVABLE_CLUES:
        return kind, puzzle
    cells = clue_cells(kind, puzzle)
    return kind, kind.keep(puzzle, rng.sample(cells, len(cells) - rng.randint(0, 1 if name == "numberlink" else 2)))


def marks_of(layer, answer):
    """The value of each of a layer's variables in an answer."""
    part, read = answer if layer.key is None else answer[layer.key], layer.notation.read
    shown = list(read(part) if read else ((spot, 1) for spot in part))
    blank = next(iter(layer.notation.words))
    return [next((value for other, value in shown if other == spot), blank) for spot in layer.spots]
