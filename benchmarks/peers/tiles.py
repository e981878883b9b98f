"""CP-SAT models of the jigsaw.

Where most borders have one partner, each tile chooses its neighbours: a Boolean for every tile in every place would
make millions at 30x30. Where borders are very ambiguous, those Booleans propagate far better, and are used.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from math import isqrt

from .model import Model


def _poses(rows: list[str]) -> list[tuple[str, str, str, str]]:
    """The borders (left, top, right, bottom) of a tile in its eight poses."""
    left, top, right, bottom = "".join(r[0] for r in rows), rows[0], "".join(r[-1] for r in rows), rows[-1]
    poses = []
    for _ in range(4):
        poses += (left, top, right, bottom), (top, left, bottom, right)
        left, top, right, bottom = bottom, left[::-1], top, right[::-1]
    return poses


def tiles(text: str) -> Iterator[Model]:
    """Models whose answers add up."""
    blocks = [block.split() for block in text.strip().split("\n\n")]
    poses = {int(block[1].rstrip(":")): _poses(block[2:]) for block in blocks}
    borders = {(tile, k): sides for tile in poses for k, sides in enumerate(poses[tile])}
    shared = Counter(sides[0] for sides in borders.values())
    rarest = min(poses, key=lambda tile: sum(shared[side] for side in poses[tile][0]))
    for k in range(1, 8):  # turning or flipping the whole picture gives no new answer
        del borders[rarest, k]
    size = len(poses)
    shapes = [(k, size // k) for k in range(2, size // 2 + 1) if size % k == 0]
    if shared.total() > 3 * len(shared):
        for shape in sorted(shapes, key=lambda shape: abs(shape[0] - isqrt(size))):
            yield _by_places(borders, *shape)
    else:
        yield _by_neighbours(borders, list(poses), shapes)


def _by_places(borders: dict, rows: int, cols: int) -> Model:
    model = Model(lambda keys: [[tile for r, _, (tile, _) in keys if r == row] for row in range(rows)])
    once, showing = defaultdict(list), defaultdict(list)
    for (r, c, pose), flag in model.choose(product(range(rows), range(cols), borders)).items():
        once[r, c].append(flag)
        once[pose[0]].append(flag)
        for side, border in enumerate(borders[pose]):
            showing[r, c, side, border].append(flag)
    for flags in once.values():
        model.add_exactly_one(flags)
    colours = sorted({border for sides in borders.values() for border in sides})
    for r, c, axis in product(range(rows), range(cols), (0, 1)):
        y, x = r + axis, c + 1 - axis
        if y < rows and x < cols:
            for border in colours:
                absent = model.flag()
                model.add_exactly_one(absent, *showing[r, c, axis + 2, border])
                model.add_exactly_one(absent, *showing[y, x, axis, border])
    return model


def _by_neighbours(borders: dict, tiles: list[int], shapes: list[tuple[int, int]]) -> Model:
    model = Model(_arrangement)
    posed = {pose: model.flag() for pose in borders}
    for tile in tiles:
        model.add_exactly_one(posed[tile, k] for k in range(8) if (tile, k) in posed)
    size = len(tiles)
    lengths = [model.new_int_var(2, size // 2, "") for _ in "xy"]
    model.add_allowed_assignments(lengths, shapes)
    place = {tile: [model.new_int_var(1, size // 2, "") for _ in "xy"] for tile in tiles}
    left, top = (_add_neighbours(model, axis, borders, posed, place, lengths) for axis in (0, 1))
    corner = {tile: model.flag() for tile in tiles}
    for tile in tiles:
        model.add_bool_or(~left[tile], ~top[tile], corner[tile])
        model.add_bool_and(left[tile], top[tile]).only_enforce_if(corner[tile])
    model.add_exactly_one(corner.values())  # so that no two tiles share a place
    return model


def _add_neighbours(model: Model, axis: int, borders: dict, posed: dict, place: dict, lengths: list) -> dict:
    """Chain the tiles from one side of the picture to the other. Returns the flags that say which tiles come first."""
    starting = defaultdict(list)
    for pose, sides in borders.items():
        starting[sides[axis]].append(pose)
    after, before, joins = defaultdict(list), defaultdict(list), defaultdict(list)
    for pose, sides in borders.items():
        for other in starting[sides[axis + 2]]:
            if other[0] != pose[0]:
                flag = model.flag()
                after[pose].append(flag)
                before[other].append(flag)
                joins[pose[0], other[0]].append(flag)
    for (tile, other), flag in zip(joins, model.choose((axis, *pair) for pair in joins).values()):
        model.add_exactly_one(~flag, *joins[tile, other])
        model.add(place[other][axis] == place[tile][axis] + 1).only_enforce_if(flag)
        model.add(place[other][1 - axis] == place[tile][1 - axis]).only_enforce_if(flag)
    for links, end in ((after, lengths[axis]), (before, 1)):
        outside = {tile: model.flag() for tile in place}
        for pose, flag in posed.items():
            model.add_at_most_one(~flag, *links[pose])
            model.add_bool_or(~flag, outside[pose[0]], *links[pose])
        for tile, flag in outside.items():
            model.add_exactly_one(flag, *(link for k in range(8) for link in links[tile, k]))
            model.add(place[tile][axis] == end).only_enforce_if(flag)
        model.add(sum(outside.values()) == lengths[1 - axis])
    return outside


def _arrangement(joins: list[tuple[int, int, int]]) -> list[list[int]]:
    right, below = ({tile: other for way, tile, other in joins if way == axis} for axis in (0, 1))
    (corner,) = right.keys() - right.values() - set(below.values())
    rows = [[corner]]
    while rows[0][-1] in right:
        rows[0].append(right[rows[0][-1]])
    while rows[-1][0] in below:
        rows.append([below[tile] for tile in rows[-1]])
    return rows
