"""The outcome of asking one question of one puzzle."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .kit import Kind, Picture


@dataclass(slots=True)
class Result:
    """One line of `dlx puzzle --json`, and what is needed to draw it."""

    kind: Kind[Any] = field(repr=False)
    id: Any
    status: str  # "solved", "no-solution", "gave-up" or "error"; from a check, "right" or "wrong"
    answer: Any = None  # after giving up, the answer found so far, if any
    seconds: float = 0.0
    unique: bool | None = None
    other_answer: Any = None
    count: int | None = None  # only ever the exact number
    extras: dict[str, Any] | None = None  # the kind's own results
    message: str | None = None
    clash: list[str] | None = None  # from `explain`
    clash_cells: list[tuple[int, int]] | None = field(default=None, repr=False)
    _puzzle: Any = field(default=None, repr=False)
    _source: tuple[str, Mapping[str, Any]] | None = field(default=None, repr=False)  # unparsed text, and its flags
    colouring: dict[tuple[int, int], int] | None = field(default=None, repr=False)  # from `explain`: cells' weights
    argument: list[str] | None = field(default=None, repr=False)  # why the colouring allows no answer
    drawing: Picture | None = field(default=None, repr=False)  # of a partly solved puzzle, in place of the answer's
    remarks: list[str] | None = field(default=None, repr=False)  # lines of text, in place of the extras and the verdict

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A pickle of an earlier release lacks some fields."""
        for name, value in {**dict.fromkeys(["colouring", "argument", "drawing", "remarks"]), **state[1]}.items():
            setattr(self, name, value)

    @property
    def puzzle(self) -> Any:
        """The parsed puzzle, or None if it could not be read."""
        if self._source is not None:
            text, flags = self._source
            self._puzzle = self.kind.parse(text, **flags)
            self._source = None
        return self._puzzle

    def json(self) -> dict[str, Any]:
        """The result as plain data for `json.dumps`."""
        data = {"id": self.id, "status": self.status}
        if self.answer is not None:
            data["answer"] = self.answer
        if self.unique is not None:
            data["unique"] = self.unique
        if self.other_answer is not None:
            data["other_answer"] = self.other_answer
        if self.count is not None:
            data["count"] = self.count
        if self.extras:
            data.update(self.extras)
        if self.clash is not None:
            data["clash"] = self.clash
        if self.colouring is not None:
            data["colouring"] = [[*cell, weight] for cell, weight in sorted(self.colouring.items())]
            data["argument"] = self.argument
        if self.message is not None:
            data["message"] = self.message
        data["seconds"] = round(self.seconds, 6)
        return data

    def pictures(self) -> list[Picture]:
        """The answer; or two, marked where they differ; or the bare puzzle, with its clash or its colouring."""
        if self.puzzle is None:
            return []
        if self.drawing is not None:
            return [self.drawing]
        if self.other_answer is not None:
            pairs = (self.answer, self.other_answer), (self.other_answer, self.answer)
            return [self.kind.render(self.puzzle, *pair) for pair in pairs]
        picture = self.kind.render(self.puzzle, self.answer)
        for cell in self.clash_cells or ():
            picture.mark(*cell)
        if self.colouring:
            _colour(picture, self.colouring)
        return [picture]

    def picture(self) -> Picture | None:
        """All of `pictures` as one."""
        pictures = self.pictures()
        return stacked(pictures) if pictures else None

    def _repr_svg_(self) -> str | None:
        picture = self.picture()
        return None if picture is None else picture.svg()


def stacked(pictures: list[Picture]) -> Picture:
    """The first picture, with each of the others put below it in turn."""
    for upper, lower in pairwise(pictures):
        while upper.below is not None:
            upper = upper.below
        upper.below = lower
    return pictures[0]


def _colour(picture: Picture, weights: dict[tuple[int, int], int]) -> None:
    """Write each weight in its cell. With one or two weights the highest is grey, and more get a colour each."""
    shades = {weight: number for number, weight in enumerate(sorted(set(weights.values()), reverse=True))}
    for cell, weight in weights.items():
        picture.write(*cell, weight)
        if len(shades) > 2:
            picture.fill(*cell, shades[weight])
        elif shades[weight] == 0:
            picture.fill(*cell, "grey")
