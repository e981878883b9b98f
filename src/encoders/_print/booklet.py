"""Lays out numbered pictures on pages. Lengths are in points, and each page is SVG."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from textwrap import shorten, wrap
from typing import NamedTuple

from dlx_core import InputError

from ..kit._svg import Drawing, svg_text

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MOST_ON_A_PAGE = 48

_MARGIN = 40
_GAP = 20  # between two pictures
_LABEL = 12  # the height of the number above a picture
_RULES_SIZE, _NOTE_SIZE = 10, 7.5
_LEADING = 1.3
_CHARACTER = 0.5  # the mean width of one, as a share of the font's size
_FAINT = "#666666"
_LARGEST_SCALE = 1.3  # at which a cell is 15 mm wide

Grid = tuple[int, int]  # how many pictures stand across a page, and how many down it


class Density(NamedTuple):
    """How many pictures a page may have, most first, and the scale below which it has fewer."""

    counts: Sequence[int]
    least_scale: float


TO_WRITE_IN = Density((6, 4, 2, 1), 0.62)  # a cell is 7 mm wide
TO_READ = Density((12, 6, 4, 2, 1), 0.36)  # 4 mm


class Figure(NamedTuple):
    """A picture, with what is written round it."""

    number: int
    remark: str  # beside the number
    drawing: Drawing
    rules: Sequence[str] = ()  # those that are its own, below it


class Section(NamedTuple):
    """Figures whose pages all have the same heading."""

    title: str
    rules: Sequence[str]
    figures: Sequence[Figure]
    density: Density


def paper_size(name: str) -> tuple[float, float]:
    if not isinstance(name, str) or name.lower() not in PAPERS:
        raise InputError(f"the paper is a4 or letter, not {name!r}")
    return PAPERS[name.lower()]


def _wrapped(sentences: Sequence[str], width: float, size: float) -> list[str]:
    return wrap(" ".join(sentences), max(int(width / (_CHARACTER * size)), 1))


def _paragraph(x: float, top: float, lines: Sequence[str], size: float) -> Iterator[str]:
    return (svg_text(x, top + size * (1 + k * _LEADING), line, size, anchor="start") for k, line in enumerate(lines))


def _slot(area: tuple[float, float], grid: Grid) -> tuple[float, float]:
    """The width and the height that each figure may take."""
    return (area[0] + _GAP) / grid[0] - _GAP, (area[1] + _GAP) / grid[1] - _GAP


def _scale(figure: Figure, slot: tuple[float, float]) -> float:
    width, height = slot
    words = _LABEL + len(_wrapped(figure.rules, width, _NOTE_SIZE)) * _NOTE_SIZE * _LEADING
    room = max(height - words, height / 4)
    return min(width / figure.drawing.width, room / figure.drawing.height, _LARGEST_SCALE)


def _best_grid(figures: Sequence[Figure], count: int, area: tuple[float, float]) -> tuple[float, Grid]:
    """The grid for `count` figures that makes the smallest of these largest, and that figure's scale."""
    grids = [(across, ceil(count / across)) for across in range(1, count + 1)]
    scales = [(min(_scale(figure, _slot(area, grid)) for figure in figures), grid) for grid in grids]
    return max(scales, key=lambda choice: choice[0])


def _paginated(section: Section, area: tuple[float, float]) -> Iterator[tuple[Sequence[Figure], Grid]]:
    """Each page takes as many figures as keep their least scale."""
    figures, (counts, least_scale) = section.figures, section.density
    start = 0
    while start < len(figures):
        for count in counts:
            some = figures[start : start + count]
            scale, grid = _best_grid(some, min(count, len(figures)), area)
            if scale >= least_scale:
                break
        yield some, grid
        start += len(some)


def _placed(figure: Figure, x: float, y: float, slot: tuple[float, float]) -> Iterator[str]:
    """The figure, at the top of its slot and in the middle of that slot's width."""
    scale, drawing = _scale(figure, slot), figure.drawing
    width = drawing.width * scale
    left = x + (slot[0] - width) / 2
    indent = drawing.margin * scale
    yield svg_text(left + indent, y + _LABEL - 1, str(figure.number), 12, anchor="start", bold=True)
    if figure.remark:
        number_width = 7 * len(str(figure.number)) + 6
        room = int((x + slot[0] - left - indent - number_width) / (0.56 * _NOTE_SIZE))
        remark = figure.remark if len(figure.remark) <= room else figure.remark[: max(room - 1, 0)] + "…"
        yield svg_text(left + indent + number_width, y + _LABEL - 1, remark, _NOTE_SIZE, _FAINT, "start")
    yield drawing.placed(left, y + _LABEL, scale)
    lines = _wrapped(figure.rules, slot[0], _NOTE_SIZE)
    text_width = max(map(len, lines), default=0) * _CHARACTER * _NOTE_SIZE
    start = min(left + indent, x + slot[0] - text_width)
    yield from _paragraph(start, y + _LABEL + drawing.height * scale - 2, lines, _NOTE_SIZE)


def pages(sections: Sequence[Section], paper: tuple[float, float]) -> list[Drawing]:
    """The booklet. Each section starts a page, so that the answers can be left out of a print."""
    width, height = paper
    inner = width - 2 * _MARGIN
    made: list[Drawing] = []
    for section in sections:
        title = shorten(section.title, 120, placeholder="…")
        title_size = min(18, inner / (0.58 * max(len(title), 1)))
        rules = _wrapped(section.rules, inner, _RULES_SIZE)
        heading = [
            svg_text(_MARGIN, _MARGIN + 12, title, title_size, anchor="start", bold=True),
            *_paragraph(_MARGIN, _MARGIN + 19, rules, _RULES_SIZE),
        ]
        top = _MARGIN + 19 + len(rules) * _RULES_SIZE * _LEADING + 10
        area = inner, height - _MARGIN - top
        for figures, grid in _paginated(section, area):
            slot, parts = _slot(area, grid), list(heading)
            for k, figure in enumerate(figures):
                down, across = divmod(k, grid[0])
                parts += _placed(figure, _MARGIN + across * (slot[0] + _GAP), top + down * (slot[1] + _GAP), slot)
            parts.append(svg_text(width / 2, height - _MARGIN + 14, str(len(made) + 1), 9, _FAINT))
            made.append(Drawing(width, height, "\n".join(parts)))
    return made
