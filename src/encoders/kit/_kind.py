"""The contract of a kind of puzzle."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dlx_core import InputError

from ._answers import Cell, WrongAnswer
from ._encoding import Clue, Encoding
from ._foreign import foreign
from ._picture import Picture
from ._symmetries import SYMMETRIES
from ._text import decode_text

if TYPE_CHECKING:
    from fractions import Fraction
    from random import Random

    from ._line_solver import LineSolver
    from ._line_table import LineTable
    from ._plan import Doubt, Draft, Plan
    from ._worksheet import Worksheet

P = TypeVar("P")


@dataclass(frozen=True)
class Flag:
    """A setting of one kind: the keyword `min_blanks` in Python is `--min-blanks` on the command line."""

    name: str
    type: type  # bool, int, str or pathlib.Path
    help: str
    default: Any = None
    metavar: str | None = None


@dataclass(frozen=True)
class Format:
    """One way to write a puzzle down."""

    name: str
    read: Callable[..., Any]  # (text, **all of the kind's flags) -> puzzle; raises InputError
    recognise: Callable[[str], object] | None = None  # true for text in this format; None takes any text
    one_line: bool = False  # a puzzle is one line, so that several lines are a batch
    write: Callable[[Any], str] | None = None  # puzzle -> text, ending in a newline
    # Cuts a text into its puzzles, giving the first line's number and the text of each. For the format named
    # "grid", the default is `split_grids`.
    split: Callable[[str], Iterable[tuple[int, str]]] | None = None


class Kind(ABC, Generic[P]):
    """A kind of puzzle. `P` is the type of a parsed puzzle; an answer is plain JSON data.

    A subclass sets the attributes and writes `encode`, `verify` and `draw`. One instance serves all threads.
    """

    name: str
    rules: str  # in one line
    full_rules = ""  # for a booklet, if that line is not enough to solve a puzzle by
    example: str  # a puzzle's text, on one line if a format allows it
    formats: Sequence[Format]  # tried in order
    flags: Sequence[Flag] = ()
    genres: Sequence[str] = ()  # its names on puzz.link; the first is the one that is written
    aliases: Sequence[str] = ()  # other names by which a link may call it, such as that of Tatham's game
    level_limits: Sequence[float] = ()  # the highest difficulty of an easy, a medium and a hard puzzle, if not usual
    clues_can_go = True  # false if `switches` or `clues` only name the parts of a puzzle, which a setter cannot remove

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if isinstance(cls.genres, str):
            raise TypeError(f"genres is a tuple of names; a tuple of one needs a comma, as in ({cls.genres!r},)")

    @abstractmethod
    def encode(self, puzzle: P) -> Encoding | Iterable[Encoding]:
        """The puzzle's problem; or, lazily, several parts, with each answer in exactly one of them."""

    @abstractmethod
    def verify(self, puzzle: P, answer: Any) -> None:
        """Raise `WrongAnswer` for the first rule broken. `answer` is any JSON value."""

    @abstractmethod
    def draw(self, puzzle: P, answer: Any | None) -> Picture:
        """The puzzle, with a right answer or with none."""

    def extras(self, puzzle: P, answer: Any) -> dict[str, Any]:
        """Further results of a right answer, such as a score."""
        return {}

    def rules_of(self, puzzle: P) -> list[str]:
        """The rules of one puzzle, as sentences for a booklet. A kind adds those that not all its puzzles have."""
        return [self.full_rules or self.rules]

    def level_allowance(self, puzzle: P) -> float:
        """What is added to each of the `level_limits` for this puzzle, if its size makes every step dearer."""
        return 0

    def essence(self, puzzle: P) -> Any:
        """A value that is equal for two puzzles if they are the same. `convert` refuses a format that changes it.

        If it is a dictionary, its keys name the parts of the puzzle, and a refusal tells those that would be lost.
        """
        return puzzle

    def brief(self, answer: Any) -> str | None:
        """The answer on one line, which a batch prints instead of a picture; None if there is no such form."""
        return None

    def attempts(self, puzzle: P, seed: int | None) -> Iterable[Encoding]:
        """Narrowed problems, perhaps without end, that are searched for their `max_nodes` each before `encode`.

        Their answers must be right, but may repeat. Nothing is concluded from their failure, unless one is `decisive`.
        One that also has a `neighbour` can prove that there are no further answers.
        """
        return ()

    def census(self, puzzle: P) -> Iterable[tuple[int | Fraction, Encoding]]:
        """Problems whose counts, weighted and added, give the number of answers."""
        return ((1, part) for part in self.parts(puzzle))

    def line_table(self, length: int, flags: Mapping[str, Any]) -> LineTable | None:
        """For puzzles that share a problem: how to read the lines of this length, so that a batch is solved in bulk.

        A line that the table can read must mean the same to `parse`, and its answers must have no `extras`.
        """
        return None

    def switches(self, puzzle: P) -> tuple[Encoding, Sequence[Clue]] | None:
        """The puzzle's problem without its clues, and the clues as assumptions: for `explain` and `generate`."""
        return None

    def worksheet(self, puzzle: P, switching: bool) -> Worksheet | None:
        """What a person marks while solving: for forced marks, hints and grades. Hints ask for `switching` clues."""
        return None

    def clues(self, puzzle: P) -> Sequence[Clue] | None:
        """For `explain`, where `switches` would be awkward: the clues that `keep` can leave out."""
        return None

    def keep(self, puzzle: P, cells: Iterable[Cell]) -> P:
        """The puzzle with only the clues in these cells. Fewer clues must never make it unsolvable."""
        raise NotImplementedError

    # The rest is the same for every kind.

    def shortcut(
        self, limit: int, flags: Mapping[str, Any], search: Mapping[str, Any]
    ) -> Callable[[str], list[Any] | None] | None:
        """A function from a stripped line to its first `limit` answers, or to None if no line table settles that.

        `search` holds the engine's keywords. Use the function in one thread. If a kind overrides this, a batch gives
        its lines to that function, and not to the line tables.
        """
        if type(self).line_table is Kind.line_table:
            return None
        solver_for = cache(lambda length: self._line_solver(length, limit, flags, search))

        def answers(line: str) -> list[Any] | None:
            solver = solver_for(len(line))
            return None if solver is None else solver.answers(line)

        return answers

    def _line_solver(
        self, length: int, limit: int, flags: Mapping[str, Any], search: Mapping[str, Any]
    ) -> LineSolver | None:
        if any((search.get(name) or 0) < 0 for name in ("timeout", "max_nodes")):
            return None  # such a limit is spent, so each line is to give up as a puzzle on its own does
        table = self.line_table(length, flags)
        if table is None or table.length != length:
            return None
        from ._line_solver import LineSolver  # NumPy is slow to import

        return LineSolver(table, limit, search)

    def settings(self, flags: Mapping[str, Any]) -> dict[str, Any]:
        """Every flag's value, given some."""
        values = {flag.name: flag.default for flag in self.flags}
        for name, value in flags.items():
            if name not in values:
                others = f"; it has {', '.join(values)}" if values else ""
                raise InputError(f"{self.name} has no flag {name!r}{others}")
            if value is not None:
                values[name] = value
        return values

    def format(self, name: str) -> Format:
        """The format with this name."""
        for known in self.formats:
            if known.name == name:
                return known
        names = ", ".join(known.name for known in self.formats)
        raise InputError(f"{self.name} has no format {name!r}; it has {names}")

    def parse(self, text: str | bytes, format: str | None = None, **flags: Any) -> P:
        """Read one puzzle. The format is recognised from the text unless it is named."""
        text = decode_text(text)
        if not text.strip():
            raise InputError("there is no puzzle: the input is empty")
        settings = self.settings(flags)
        for name, value in settings.items():
            if value is True and name.removesuffix("s") in text.lower():  # a header may name a rule that is applied
                from ._untidy.further_words import without_flag

                text = without_flag(text, name)
        named = None if format is None else self.format(format)
        try:
            return (named or self._format_of(text)).read(text, **settings)
        except InputError as error:
            if error.file is None and (cause := foreign(text)):
                raise InputError(cause) from None
            raise

    def _format_of(self, text: str) -> Format:
        for known in self.formats:
            if known.recognise is not None and known.recognise(text):
                return known
        if re.match(r"\s*https?://\S*\s*$", text):
            raise InputError(f"this is not a URL that holds a {self.name} puzzle, and nothing is ever downloaded")
        for known in self.formats:
            if known.recognise is None:
                return known
        raise InputError(f"this is in no format of {self.name}: {', '.join(known.name for known in self.formats)}")

    def write(self, puzzle: P, format: str = "grid") -> str:
        """The puzzle's text."""
        writer = self.format(format).write
        if writer is None:
            raise InputError(f"{self.name} cannot be written in the format {format!r}")
        return writer(puzzle)

    def parts(self, puzzle: P) -> Iterable[Encoding]:
        """What `encode` gives, always as an iterable."""
        encoded = self.encode(puzzle)
        return (encoded,) if isinstance(encoded, Encoding) else encoded

    def part(self, puzzle: P, number: int = 1, seed: int | None = None) -> tuple[Encoding, bool]:
        """The part (from 1) that `dlx encode` writes, as a plain `Problem`, and whether it is exactly the puzzle."""
        if number < 1:
            raise InputError("parts are numbered from 1")
        found = list(islice(self.parts(puzzle), number - 1, number + 1))  # this part, and the next if there is one
        if not found:
            reason = ": it has no answer" if number == 1 else ""
            raise InputError(f"this puzzle has no part {number}{reason}")
        encoding = found[0]
        is_only_part = number == 1 and len(found) == 1
        return encoding.standalone(), is_only_part and encoding.keep is None

    def decode(self, puzzle: P, solution: Sequence[int], part: int = 1, seed: int | None = None) -> Any:
        """The answer that a solution of `self.part(puzzle, part, seed)` stands for."""
        encoding, _ = self.part(puzzle, part, seed)
        fault = encoding.problem.fault(solution)  # type: ignore[union-attr]
        if fault is not None:
            raise InputError(f"this is not a solution of the puzzle's problem: {fault}")
        return encoding.decode(solution)

    def check(self, puzzle: P, answer: Any) -> str | None:
        """The first rule that the answer breaks, or None if it is right."""
        try:
            self.verify(puzzle, answer)
        except WrongAnswer as wrong:
            return str(wrong)
        return None

    def render(self, puzzle: P, answer: Any | None = None, other: Any | None = None) -> Picture:
        """A picture of the puzzle or of a right answer, marked where it differs from `other`."""
        picture = self.draw(puzzle, answer)
        if other is not None:
            picture.mark_differences(self.draw(puzzle, other))
        return picture

    def __repr__(self) -> str:
        return f"<kind {self.name}>"


class Setter(Kind[P]):
    """A kind whose puzzles can be generated. It writes `fully_clued` or `draft`, and gives its formats a `write`.

    If its clues can be removed, it also has `switches` and `keep`.
    """

    usual_side = 9  # of the square that is made when no size is given
    symmetries: Collection[str] = tuple(SYMMETRIES)  # those that its puzzles can have

    def draft(self, plan: Plan) -> Draft[P] | None:
        """A puzzle with every clue of a random answer, and the way to go on with it. None asks for another try.

        By default it comes from `fully_clued`, is changed by `mend`, and loses every clue that it can.
        """
        from ._plan import Draft

        def drafted(puzzle: P) -> Draft[P]:
            def mend(doubt: Doubt) -> Draft[P] | None:
                mended = self.mend(puzzle, doubt.answer, set(doubt.cells), plan.images, plan.random)
                return None if mended is None else drafted(mended)

            return Draft(puzzle, mend, climbs=False, max_nodes=None)

        return drafted(self.fully_clued(plan.rows, plan.cols, plan.random, **plan.flags))

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> P:
        """A puzzle with every clue of a random answer. If it has a second answer, another is asked for."""
        raise TypeError(f"{self.name} is a Setter, so it must write fully_clued() or draft()")

    def mend(
        self, puzzle: P, answer: Any, cells: Iterable[Cell], images: Callable[[Cell], Collection[Cell]], random: Random
    ) -> P | None:
        """A fully clued puzzle whose answer is changed near `cells`, where the clues allowed a second answer.

        This is for kinds in which even full clues seldom leave one answer. A clue is used only if the cells of its
        `images` under the symmetry have clues too. Return None to have the generator start afresh.
        """
        return None
