"""The shapes of the requests. A body that has another shape, or any further key, is refused."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .limits import LONGEST_SIDE, MOST_CHARACTERS

Word = Annotated[str, Meta(max_length=200)]
Text = Annotated[str, Meta(max_length=MOST_CHARACTERS)]
Side = Annotated[int, Meta(ge=1, le=LONGEST_SIDE)]
Place = Literal["cell", "room", "outside"]


class Message(Struct, forbid_unknown_fields=True, kw_only=True):
    """By itself, a request that holds nothing."""


class Draft(Message):
    """A board as it stands in the editor. It need not be a valid puzzle, so its clues are the texts that were typed."""

    rows: Side
    cols: Side
    clues: dict[Place, dict[Word, Annotated[str, Meta(max_length=500)]]] = {}  # by "row,column"
    rooms: list[list[int | None]] = []  # a label for each cell


class Puzzle(Message):
    """One puzzle of a text, or the kind's example if there is no text. A draft takes the place of its board."""

    kind: Word
    text: Text | None = None
    index: Annotated[int, Meta(ge=0)] = 0  # in a batch
    flags: dict[Word, bool | int | Word] = {}
    draft: Draft | None = None


class Entry(Message):
    """What a player has written in one spot."""

    value: int | Word | None = None
    notes: list[int | Word] = []  # pencil marks, which are never checked
    ruled_out: list[int | Word] = []  # by hints that were taken


class About(Message):
    puzzle: Puzzle


class Playing(About):
    work: dict[str, Entry] = {}  # by the key of a spot


class Blank(About):
    rows: Side
    cols: Side


class Generating(Blank):
    level: Word | None = None
    symmetry: Word = "none"


class Printing(About):
    type: Literal["svg", "png", "pdf"]
    answer: bool = False


class Pasted(Message):
    """A text, or the bytes of a dropped file."""

    text: Text = ""
    data: bytes | None = None
    kind: Word | None = None  # the one that is chosen on the page
