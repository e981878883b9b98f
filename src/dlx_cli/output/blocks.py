"""Writes out all the results of a block at once. Each function returns None if it cannot do that for this block.

The block's first result is a pattern for the others, which differ from it only in their ids and their cells.
"""

import numpy as np

from encoders import Result
from encoders._service import Block

from .destination import to_json


def _answers(block: Block, template: str, characters: str) -> list[str]:
    """Each answer as the template, with the characters of its symbols in place of the zeros."""
    codes = np.frombuffer(template.encode(), np.uint8)
    rows = np.tile(codes, (len(block.entries), 1))
    cells = np.frombuffer(block.filled.tobytes().translate(characters.encode().ljust(256)), np.uint8)
    places, cells = (codes == ord("0")).nonzero()[0], cells.reshape(block.filled.shape)
    is_one_stretch = places[-1] - places[0] < len(places)  # a slice is much quicker to fill
    rows[:, slice(places[0], places[-1] + 1) if is_one_stretch else places] = cells
    return rows.tobytes().decode().splitlines(keepends=True)


def brief_lines(block: Block, first: Result, verdict: list[str]) -> list[str] | None:
    """This needs a kind whose `brief` spells an answer as its line table does."""
    lines = _answers(block, " ".join(["0" * block.table.length, *verdict]) + "\n", block.table.symbols)
    return lines if first.kind.brief(first.answer) == lines[0][: block.table.length] else None


def json_lines(block: Block, first: Result) -> list[str] | None:
    """This needs values that are single digits."""
    digits = "".join(map(to_json, block.table.values.tolist()))
    if len(digits) != len(block.table.symbols):
        return None
    answers = _answers(block, to_json(np.zeros(block.table.shape, int).tolist()) + "\n", digits)
    before, _, after = to_json(first.json()).rpartition(answers[0][:-1])
    middle = before.removeprefix(f'{{"id": {to_json(first.id)}')
    return [f'{{"id": {to_json(entry.id)}{middle}{text[:-1]}{after}\n' for entry, text in zip(block.entries, answers)]
