"""A picture of a grid, described once for both the terminal and SVG."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ._answers import Cell, Edge
from ._overlays import Badge, Point, Stroke

Shade = Literal["black", "grey", "hole"] | int  # a number picks a pale colour; a hole is no part of the grid
Corner = Literal["nw", "ne", "sw"]


def printable(text: str) -> str:
    """The text without control characters, which would command a terminal and are not allowed in XML."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _edge(a: Sequence[int], b: Sequence[int]) -> Edge:
    first, second = sorted([(a[0], a[1]), (b[0], b[1])])
    return first, second


class Text(NamedTuple):
    text: str
    given: bool


@dataclass
class Picture:
    """Cells are (row, column) from 0. `str()` gives terminal text, `svg()` a document; Jupyter shows the latter."""

    rows: int
    cols: int
    # "cells" are ruled; with "dots", lines join the cells' corners, not their centres; "pixels" are small and bare;
    # "plain" has no ruling at all
    style: Literal["cells", "dots", "pixels", "plain"] = "cells"
    caption: str = ""
    fills: dict[Cell, Shade] = field(default_factory=dict)
    texts: dict[Cell, Text] = field(default_factory=dict)
    notes: dict[tuple[Cell, Corner], str] = field(default_factory=dict)
    circles: dict[Cell, bool] = field(default_factory=dict)
    lines: dict[Edge, int | None] = field(default_factory=dict)
    labels: Sequence[Sequence[Hashable]] | None = None
    cages: Sequence[Sequence[Hashable]] | None = None
    diagonals: bool = False
    marked_cells: set[Cell] = field(default_factory=set)
    marked_lines: set[Edge] = field(default_factory=set)
    below: Picture | None = None  # a further picture, shown under this one
    inner_borders: frozenset[Edge] = frozenset()  # heavy borders between cells that have the same label
    strokes: tuple[Stroke, ...] = ()
    badges: tuple[Badge, ...] = ()
    bridges: dict[Edge, int] = field(default_factory=dict)
    triangles: dict[Cell, str] = field(default_factory=dict)
    slashes: dict[Cell, str] = field(default_factory=dict)
    crosses: set[Edge] = field(default_factory=set)
    dots: set[Cell] = field(default_factory=set)
    pencil_marks: dict[Cell, tuple[str, ...]] = field(default_factory=dict)
    walls: set[Edge] = field(default_factory=set)
    lit_cells: set[Cell] = field(default_factory=set)
    lit_lines: set[Edge] = field(default_factory=set, kw_only=True)
    # These five are for print, and the terminal leaves them out.
    guides: int = 0  # every so many lines of the ruling are darker, and lanes lead to the text beside the grid
    names_regions: bool = False  # text that repeats all over a region is its name, and is written once
    headings: dict[Cell, str] = field(default_factory=dict)  # each starts above its cell, which has holes above it
    pencil_values: tuple[str, ...] = ()  # pencil marks that keep their places in a cell, even if no cell has them
    key: Picture | None = None  # a smaller picture under this one, such as the pieces to place

    def __setstate__(self, state: dict[str, object]) -> None:
        """A pickle of an earlier release lacks some fields."""
        vars(self).update(vars(Picture(0, 0)) | state)

    def fill(self, row: int, col: int, shade: Shade) -> None:
        """Colour a cell."""
        self.fills[row, col] = shade

    def write(self, row: int, col: int, text: object, given: bool = False) -> None:
        """Put text in a cell, or beside the grid, as in row -1. What the puzzle gives is darker than the answer."""
        self.texts[row, col] = Text(str(text), given)

    def note(self, row: int, col: int, text: object, corner: Corner = "nw") -> None:
        """Put small text in a corner. "ne" or "sw" splits the cell diagonally, as in kakuro."""
        self.notes[(row, col), corner] = str(text)

    def circle(self, row: int, col: int, black: bool = False) -> None:
        """Put a white or a black circle in a cell."""
        self.circles[row, col] = black

    def line(self, a: Sequence[int], b: Sequence[int], colour: int | None = None) -> None:
        """Join two neighbouring points."""
        self.lines[_edge(a, b)] = colour

    def cross(self, a: Sequence[int], b: Sequence[int]) -> None:
        """Put a small x between two neighbouring points, to say that no line joins them."""
        self.crosses.add(_edge(a, b))

    def dot(self, row: int, col: int) -> None:
        """Put a small dot in a cell that is known to be unshaded or empty. It does not show if the cell holds more."""
        self.dots.add((row, col))

    def candidates(self, row: int, col: int, values: Iterable[object]) -> None:
        """Put pencil marks in a cell. They do not show if the cell has text."""
        self.pencil_marks[row, col] = tuple(map(str, values))

    def wall(self, a: Sequence[int], b: Sequence[int]) -> None:
        """Draw a heavy border, as a part of the answer, between two neighbouring cells."""
        self.walls.add(_edge(a, b))

    def bridge(self, a: Sequence[int], b: Sequence[int], double: bool = False) -> None:
        """Join two cells of one row or column by a thin line, or by two."""
        self.bridges[_edge(a, b)] = 2 if double else 1

    def triangle(self, row: int, col: int, corner: str) -> None:
        """Blacken the half of a cell at its corner "nw", "ne", "sw" or "se"."""
        self.triangles[row, col] = corner

    def slash(self, row: int, col: int, rising: bool) -> None:
        """Draw one diagonal of a cell. A rising one goes from the bottom left to the top right."""
        self.slashes[row, col] = "/" if rising else "\\"

    def regions(self, labels: Sequence[Sequence[Hashable]], dashed: bool = False) -> None:
        """Draw borders between cells with different labels: heavy ones, or the dashed ones of cages."""
        if dashed:
            self.cages = labels
        else:
            self.labels = labels

    def stroke(
        self, points: Sequence[Point], colour: str = "silver", width: float = 0.25, arrow: bool = False, tag: str = ""
    ) -> None:
        """Draw a line through any points, under the text. The centres of cells are at whole numbers."""
        self.strokes += (Stroke(tuple(points), colour, width, arrow, tag),)

    def badge(
        self,
        point: Point,
        shape: Literal["circle", "square", "diamond"] = "circle",
        size: float = 0.8,
        colour: str = "white",
        outlined: bool = True,
        text: object = "",
    ) -> None:
        """Put a shape under a cell's text or, at a point such as (0, 0.5), on a border, with small text of its own."""
        self.badges += (Badge(point, shape, size, colour, outlined, str(text)),)

    def mark(self, row: int, col: int) -> None:
        """Draw attention to a cell."""
        self.marked_cells.add((row, col))

    def outline(self, cells: Iterable[Cell]) -> None:
        """Draw a piece that is settled: walls round its cells, and a pale colour in them."""
        inside, shade = set(cells), len(self.walls)
        for r, c in sorted(inside):
            self.fill(r, c, shade)
            for other in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
                if other not in inside and self.has(other):
                    self.wall((r, c), other)

    def light(self, row: int, col: int) -> None:
        """Highlight a clue softly, in the grid or beside it."""
        self.lit_cells.add((row, col))

    def light_line(self, a: Sequence[int], b: Sequence[int]) -> None:
        """Highlight softly the line, bridge or cross between two points."""
        self.lit_lines.add(_edge(a, b))

    def mark_differences(self, other: Picture) -> None:
        """Mark the cells and the lines that the other picture shows differently."""
        self.marked_lines |= {edge for edge in self.lines if edge not in other.lines}
        self.marked_lines |= {edge for edge, n in self.bridges.items() if other.bridges.get(edge) != n}
        self.marked_lines |= (self.crosses - other.crosses) | (self.walls - other.walls)
        same_size = (self.rows, self.cols) == (other.rows, other.cols)
        for r in range(self.rows):
            for c in range(self.cols):
                if not same_size or self._appearance(r, c) != other._appearance(r, c):
                    self.mark(r, c)

    def _appearance(self, r: int, c: int) -> object:
        """What shows in a cell and round it. Numbered colours only tell neighbours apart, so they do not count."""
        fill = self.fills.get((r, c))
        if isinstance(fill, int):
            fill = 0
        borders = [self.parted(self.labels, (r, c), to) for to in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))]
        layers = self.texts, self.circles, self.triangles, self.slashes, self.pencil_marks
        return [layer.get((r, c)) for layer in layers], fill, borders, (r, c) in self.dots

    def _is_bare(self, cell: Cell) -> bool:
        """Whether the middle of a cell is free for a dot or for pencil marks."""
        is_split = (cell, "ne") in self.notes or (cell, "sw") in self.notes
        return not is_split and not any(
            cell in layer for layer in (self.texts, self.circles, self.triangles, self.slashes)
        )

    def has(self, cell: Cell) -> bool:
        """Whether the cell is part of the grid."""
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.cols and self.fills.get(cell) != "hole"

    def parted(self, labels: Sequence[Sequence[Hashable]] | None, a: Cell, b: Cell) -> bool:
        """Whether the grid's rim, or a border between labels, runs between two neighbouring cells."""
        if not (self.has(a) and self.has(b)):
            return self.has(a) or self.has(b)
        if labels is self.labels and (min(a, b), max(a, b)) in self.inner_borders:
            return True
        return labels is not None and labels[a[0]][a[1]] != labels[b[0]][b[1]]

    def _extent(self) -> tuple[range, range]:
        """The rows and the columns that the grid and the text beside it take up."""
        rows, cols = zip((0, 0), (self.rows - 1, self.cols - 1), *self.texts, *self.lit_cells)
        return range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1)

    def _with_margins(self) -> Picture:
        """The picture, grown by as many rows and columns of holes as the text beside its grid needs."""
        if all(0 <= r < self.rows and 0 <= c < self.cols for r, c in (*self.texts, *self.lit_cells)):
            return self
        rows, cols = self._extent()

        def moved(cell: Cell) -> Cell:
            return cell[0] - rows.start, cell[1] - cols.start

        def moved_edges(edges: Iterable[Edge]) -> set[Edge]:
            return {(moved(a), moved(b)) for a, b in edges}

        def inside(r: int, c: int) -> bool:
            return 0 <= r < self.rows and 0 <= c < self.cols

        def padded(labels: Sequence[Sequence[Hashable]] | None) -> Sequence[Sequence[Hashable]] | None:
            if not labels:
                return labels
            return [[labels[r][c] if inside(r, c) else None for c in cols] for r in rows]

        holes: dict[Cell, Shade] = {(r, c): "hole" for r in rows for c in cols if not inside(r, c)}
        return replace(
            self,
            rows=len(rows),
            cols=len(cols),
            fills={moved(cell): shade for cell, shade in (holes | self.fills).items()},
            texts={moved(cell): text for cell, text in self.texts.items()},
            notes={(moved(cell), corner): note for (cell, corner), note in self.notes.items()},
            headings={moved(cell): heading for cell, heading in self.headings.items()},
            circles={moved(cell): black for cell, black in self.circles.items()},
            lines={(moved(a), moved(b)): colour for (a, b), colour in self.lines.items()},
            strokes=tuple(stroke.moved(-rows.start, -cols.start) for stroke in self.strokes),
            badges=tuple(badge.moved(-rows.start, -cols.start) for badge in self.badges),
            bridges={(moved(a), moved(b)): n for (a, b), n in self.bridges.items()},
            triangles={moved(cell): corner for cell, corner in self.triangles.items()},
            slashes={moved(cell): slash for cell, slash in self.slashes.items()},
            labels=padded(self.labels),
            cages=padded(self.cages),
            marked_cells=set(map(moved, self.marked_cells)),
            marked_lines=moved_edges(self.marked_lines),
            lit_lines=moved_edges(self.lit_lines),
            inner_borders=frozenset(moved_edges(self.inner_borders)),
            crosses=moved_edges(self.crosses),
            walls=moved_edges(self.walls),
            dots=set(map(moved, self.dots)),
            lit_cells=set(map(moved, self.lit_cells)),
            pencil_marks={moved(cell): values for cell, values in self.pencil_marks.items()},
        )

    def text(self, colour: bool = False, ascii: bool = False) -> str:
        """The picture for a terminal, with ANSI colours or in plain ASCII if asked."""
        from ._terminal import terminal_text

        return terminal_text(self, colour, ascii)

    def svg(self) -> str:
        """The picture as an SVG document."""
        from ._svg import drawing_of

        return drawing_of(self).document()

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<picture of {self.rows}x{self.cols} cells>"

    def _repr_svg_(self) -> str:
        return self.svg()
