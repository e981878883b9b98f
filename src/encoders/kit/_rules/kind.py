"""Kinds whose problems follow from a statement of their rules."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from .._clues.kind import BoardKind
from .._encoding import Clue, Encoding
from .._kind import Kind
from .._picture import Picture
from .._worksheet import Worksheet
from .model import Answer, Model

P = TypeVar("P")


class RuleKind(Kind[P]):
    """A kind that writes `state_rules` in place of `encode` and `switches`."""

    engine = "auto"  # the search that suits its problems, unless the user names another

    @abstractmethod
    def state_rules(self, puzzle: P, model: Model) -> Answer:
        """Declare the puzzle's variables and rules in the model, and return the variables that are the answer.

        Any other variable must be a function of those, or an answer would be counted more than once.
        """

    def encode(self, puzzle: P) -> Encoding:
        model = Model()
        return model.encoding(self.state_rules(puzzle, model), self.engine)

    def switches(self, puzzle: P) -> tuple[Encoding, Sequence[Clue]] | None:
        model = Model(switching=True)
        answer = self.state_rules(puzzle, model)
        if not model.has_clues:
            return None
        return model.encoding(answer, self.engine), model.switches()

    def worksheet(self, puzzle: P, switching: bool) -> Worksheet | None:
        model = Model(switching, marking=True)
        return model.worksheet(self.state_rules(puzzle, model))


class GridKind(BoardKind[P], RuleKind[P]):
    """The usual kind. It declares `clue_types`, and writes `state_rules` and `verify`."""

    def worksheet(self, puzzle: P, switching: bool) -> Worksheet | None:
        worksheet, board = super().worksheet(puzzle, switching), self.board(puzzle)
        extents = {name: cells for each in self.clue_types for name, cells in each.extents(board).items()}
        return worksheet and worksheet._replace(extents=extents)

    def draw(self, puzzle: P, answer: Any | None) -> Picture:
        """The clues, and the answer as its variables draw it."""
        picture = super().draw(puzzle, None)
        if answer is not None:
            variables = self.state_rules(puzzle, Model())
            if isinstance(variables, Mapping):
                for key, part in variables.items():
                    part.draw(picture, answer[key])
            else:
                variables.draw(picture, answer)
        return picture
