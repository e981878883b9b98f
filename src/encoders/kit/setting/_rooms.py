"""Random divisions of a grid into rooms, and local changes to them. All keep the plan's symmetry."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

from dlx_core import InputError
from dlx_core.polling import poll

from .._answers import Cell
from .._board import Room
from .._cell_checks import beside, connected_groups
from .._plan import Doubt, Draft, Plan

P = TypeVar("P")

Area = frozenset[Cell]
Division = tuple[Room, ...]  # as a `Board` has its rooms
Fits = Callable[[Area], bool]

_TRIES_FOR_A_ROOM = 12
_TRIES_TO_CHANGE = 60


def _in_order(rooms: Iterable[Collection[Cell]]) -> Division:
    return tuple(sorted(tuple(sorted(room)) for room in rooms))


def _are_disjoint(areas: Collection[Area]) -> bool:
    return sum(map(len, areas)) == len(frozenset().union(*areas))


@dataclass(frozen=True)
class Cutter:
    """Cuts a grid into rooms, one after another. A cell for which no room is found becomes a room of its own."""

    plan: Plan
    shape: Callable[[Cell, Set[Cell]], Collection[Cell]]  # a random room that has this cell, among these free cells
    fits: Fits = lambda room: True  # whether a room is allowed

    def cut(self, kept: Iterable[Room] = ()) -> Division:
        """These rooms, and new ones that cover the rest of the grid."""
        rooms: list[Collection[Cell]] = list(kept)
        free = set(self.plan.cells()).difference(*rooms)
        for first in sorted(free):
            poll()
            while first in free:
                # A cell that the last room has hemmed in comes first, before it is cut off.
                starts = [first, *(cell for cell in self.plan.around(rooms[-1] if rooms else ()) if cell in free)]
                new = self._rooms_from(min(starts, key=lambda cell: len(free.intersection(beside(cell)))), free)
                rooms += new
                free.difference_update(*new)
        return _in_order(rooms)

    def recut(self, rooms: Division, cell: Cell) -> Division:
        """The rooms, with those at this cell and at one or two beside it cut anew."""
        others = self.plan.beside(cell)
        chosen = [cell, *self.plan.random.sample(others, min(len(others), 2))]
        near = frozenset[Cell]().union(*map(self.plan.images, chosen))
        return self.cut(room for room in rooms if near.isdisjoint(room))

    def _rooms_from(self, start: Cell, free: set[Cell]) -> list[Area]:
        """A room and its copies. If possible, they leave no free cell on its own."""
        found = self.plan.copies([start])
        for _ in range(_TRIES_FOR_A_ROOM):
            room = frozenset(self.shape(start, free))
            copies = self.plan.copies(room.union(*(copy for copy in self.plan.copies(room) if copy & room)))
            if _are_disjoint(copies) and all(map(self.fits, copies)):
                found, taken = copies, frozenset[Cell]().union(*copies)
                rim = {other for cell in copies[0] for other in beside(cell) if other in free} - taken
                if all(free.intersection(beside(cell)) - taken for cell in rim):
                    break
        return found


def blobs(plan: Plan, weights: Sequence[float], fits: Fits = lambda room: True) -> Cutter:
    """A cutter of rooms of any shape. `weights` says how often they should have one cell, two cells, and so on."""

    def shape(start: Cell, free: Set[Cell]) -> Area:
        (size,) = plan.random.choices(range(1, len(weights) + 1), weights)
        room = [start]
        while len(room) < size:
            rim = [other for cell in room for other in beside(cell) if other in free and other not in room]
            if not rim:
                break
            room.append(plan.random.choice(rim))
        return frozenset(room)

    return Cutter(plan, shape, lambda room: len(room) <= len(weights) and fits(room))


def rectangles(plan: Plan, weight: Callable[[int, int], float], longest: int) -> Cutter:
    """A cutter of rectangles. `weight` says how much one of a height and a width is liked, and is above 0."""

    def shape(start: Cell, free: Set[Cell]) -> Area:
        found: list[tuple[range, range]] = []  # those that have the cell at a corner
        r, c = start
        for down, right in product((-1, 1), repeat=2):
            widest = longest
            for height in range(1, longest + 1):
                row = r + down * (height - 1)
                widest = next((k for k in range(widest) if (row, c + right * k) not in free), widest)
                found += [(range(r, row + down, down), range(c, c + right * (k + 1), right)) for k in range(widest)]
        (sides,) = plan.random.choices(found, [weight(len(rows), len(cols)) for rows, cols in found])
        return frozenset(product(*sides))

    def is_rectangle(room: Area) -> bool:
        return len(room) == len({r for r, _ in room}) * len({c for _, c in room})

    return Cutter(plan, shape, is_rectangle)


def draft_from_rooms(cutter: Cutter, clued: Callable[[Division], Draft[P] | None]) -> Draft[P] | None:
    """A draft that `clued` makes of random rooms, unless it refuses them. It is mended by cutting a few anew."""

    def drafted(rooms: Division) -> Draft[P] | None:
        def mend(doubt: Doubt) -> Draft[P] | None:
            changes = (cutter.recut(rooms, cutter.plan.random.choice(doubt.cells)) for _ in range(_TRIES_TO_CHANGE))
            return next(filter(None, map(drafted, changes)), None)

        draft = clued(rooms)
        return None if draft is None else replace(draft, mend=mend)

    return drafted(cutter.cut())


def _exchanged(plan: Plan, rooms: Division, old: Sequence[Room], new: Sequence[Area], fits: Fits) -> Division | None:
    """The rooms after the old ones have traded cells to become the new, as their copies have; or None if one breaks."""
    room_at = {cell: room for room in rooms for cell in room}
    moved: dict[Cell, Room] = {}
    for room, area in zip(old, new):
        for cell in area.difference(room):
            for image, member in zip(plan.turned(cell), plan.turned(room[0])):
                if moved.setdefault(image, room_at[member]) != room_at[member]:
                    return None
    changed = {room: set(room).difference(moved) for room in (*moved.values(), *map(room_at.__getitem__, moved))}
    for cell, room in moved.items():
        changed[room].add(cell)
    if not all(len(connected_groups(area)) == 1 and fits(frozenset(area)) for area in changed.values()):
        return None
    return _in_order(changed.get(room, room) for room in rooms)


def grown_rooms(plan: Plan, seeds: Iterable[Collection[Cell]]) -> Division | None:
    """Rooms that spread from these groups of cells until they cover the grid; or None if the symmetry stops them.

    The groups have an even number of cells, so none can lie at the centre of a turn if that is the middle of a cell.
    """
    if plan.rows % 2 == plan.cols % 2 == 1 and plan.symmetry in ("rotate", "quarter", "full"):
        raise InputError(f"these rooms can have the symmetry {plan.symmetry!r} only if a side of the grid is even")
    room_of = {cell: frozenset(seed) for seed in seeds for cell in seed}
    free = [cell for cell in plan.cells() if cell not in room_of]
    for _ in range(_TRIES_TO_CHANGE):
        for cell in plan.random.sample(free, len(free)):
            others = [other for other in plan.beside(cell) if other in room_of]
            if others and cell not in room_of:
                room = room_of[plan.random.choice(others)]
                copies = plan.copies(room.union(*(copy for copy in plan.copies(room | {cell}) if copy >= room)))
                if _are_disjoint(copies):
                    room_of.update({member: copy for copy in copies for member in copy})
        free = [cell for cell in free if cell not in room_of]
    return None if free else _in_order(set(room_of.values()))


def _neighbouring(plan: Plan, rooms: Division, cell: Cell) -> tuple[Room, Room] | None:
    """The room of this cell and another that lies beside the cell, if there is one."""
    own = next(room for room in rooms if cell in room)
    others = [other for other in plan.beside(cell) if other not in own]
    if not others:
        return None
    other = plan.random.choice(others)
    return own, next(room for room in rooms if other in room)


def _redivided(plan: Plan, rooms: Division, cell: Cell, fits: Fits) -> Division | None:
    """Join two rooms at this cell, and part them again by removing an edge from a random spanning tree."""
    pair = _neighbouring(plan, rooms, cell)
    if pair is None:
        return None
    both = frozenset(pair[0] + pair[1])
    parents: dict[Cell, Cell] = {}
    waiting = [(cell, cell)]
    while waiting:
        reached, parent = waiting.pop(plan.random.randrange(max(len(waiting) - 4, 0), len(waiting)))
        if reached not in parents:
            parents[reached] = parent
            waiting += [(other, reached) for other in beside(reached) if other in both and other not in parents]
    branches = {member: frozenset([member]) for member in parents}
    for member, parent in reversed(parents.items()):
        branches[parent] |= branches[member]
    cuts = [branch for branch in branches.values() if branch != both and fits(branch) and fits(both - branch)]
    if not cuts:
        return None
    branch = plan.random.choice(cuts)
    return _exchanged(plan, rooms, pair, [branch, both - branch], fits)


def mixed_rooms(plan: Plan, rooms: Iterable[Collection[Cell]], fits: Fits, rounds: int = 4) -> Division:
    """As many rooms as these, with their borders redrawn at random. `fits` must be true of each room that is made."""
    mixed, cells = _in_order(rooms), plan.cells()
    for cell in plan.random.choices(cells, k=rounds * len(cells)):
        poll()
        mixed = _redivided(plan, mixed, cell, fits) or mixed
    return mixed


def _handed_over(plan: Plan, rooms: Division, cell: Cell, fits: Fits) -> Division | None:
    """Give the cell to a room beside it, together with any part of its own room that this cuts off."""
    pair = _neighbouring(plan, rooms, cell)
    if pair is None:
        return None
    both = frozenset(pair[0] + pair[1])
    for rest in map(frozenset, connected_groups(member for member in pair[0] if member != cell)):
        if changed := _exchanged(plan, rooms, pair, [rest, both - rest], fits):
            return changed
    return None


def draft_from_borders(
    plan: Plan, rooms: Division, marked: Area, suits: Callable[[Area, Area], bool], puzzle_of: Callable[[Division], P]
) -> Draft[P]:
    """A draft whose only clues are its rooms, and whose answer lists cells, such as those that are `marked`.

    It is mended by moving a border where answers differ. `suits(room, marked)` says whether a room allows an answer,
    so that one of them stays an answer.
    """

    def mend(doubt: Doubt) -> Draft[P] | None:
        kept = frozenset((r, c) for r, c in doubt.answer)
        if len(plan.copies(kept)) > 1:  # symmetric rooms can have one answer only if that is symmetric
            kept = marked
        for tries in range(_TRIES_TO_CHANGE):
            cell = plan.random.choice(doubt.cells)
            if plan.random.random() < tries / 10:
                cell = plan.random.choice(plan.around([cell]))
            change = _redivided if plan.random.random() < 0.15 else _handed_over
            changed = change(plan, rooms, cell, lambda room: suits(room, kept))
            if changed is not None and changed != rooms:
                return draft_from_borders(plan, changed, kept, suits, puzzle_of)
        return draft

    draft = Draft(puzzle_of(rooms), mend, "none")
    return draft
