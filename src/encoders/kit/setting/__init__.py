"""Tools for a `Setter`: random answers, rooms and places for clues, and local changes to them. See docs/setters.md."""

from ._answers import Sketch, draft_from_rules, random_answer, sketch, state_symmetry
from ._kind import GridSetter
from ._latin import latin_square
from ._places import scattered, shifted
from ._rooms import Cutter, blobs, draft_from_borders, draft_from_rooms, grown_rooms, mixed_rooms, rectangles

__all__ = [
    "Cutter",
    "GridSetter",
    "Sketch",
    "blobs",
    "draft_from_borders",
    "draft_from_rooms",
    "draft_from_rules",
    "grown_rooms",
    "latin_square",
    "mixed_rooms",
    "random_answer",
    "rectangles",
    "scattered",
    "shifted",
    "sketch",
    "state_symmetry",
]
