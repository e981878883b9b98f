"""The class that users hold: it makes a problem, reads and writes it, and answers questions about it."""

from __future__ import annotations

import io
import os
import warnings
from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dlx_core._definition import Definition
from dlx_core._drafts import ObjectDraft
from dlx_core._engines.settings import Settings
from dlx_core._entries import checked_bounds, checked_costs
from dlx_core._errors import ProblemWarning
from dlx_core._format import reading, writing
from dlx_core._option_sets import is_flag
from dlx_core._questions.methods import Questions
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.keywords import BudgetKeywords, Unpack, check_names, documents, names
from dlx_core.constraints._base import Constraint
from dlx_core.files import File, open_output

if TYPE_CHECKING:
    from dlx_core._certify.evidence import Certificate

_DEFAULTS = Settings()


class Problem(Definition, Questions):
    """Choose options so that each primary item is covered exactly once, or within its bounds.

    A secondary item may be left out, used once without a colour, or used any number of times in one colour.
    A problem is immutable: it can be asked again, from several threads, and pickled.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable] | Mapping[Any, Any]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | tuple[int, int | None]] | None = None,
        costs: Iterable[int] | None = None,
        labels: Iterable[Any] | None = None,
        constraints: Iterable[Constraint] = (),
    ) -> None:
        """An option lists items and `Coloured(item, colour)` entries, or maps items to colours (None for no colour).

        Items are primary unless they are in `secondary`. If `primary` is given, no other item may appear.
        `bounds` maps a primary item to `n` or `(lower, upper)`; an upper bound of None is no limit.
        `costs` has a whole number for each option, and `labels` any value for each, which the search ignores.
        A solution must also obey the `constraints`, such as a `SingleLoop`.
        """
        numbers, n_secondary = _declared(secondary, primary)
        draft = ObjectDraft(numbers, n_secondary, primary is not None)
        draft.extend(_checked_options(options))
        for keyword, items in ("primary", primary), ("secondary", secondary):
            if isinstance(items, str) and len(items) > 1 and items in numbers:
                raise TypeError(f"{keyword}= takes a list of items: write [{items!r}]")
        limits = {}
        for item, pair in (bounds or {}).items():
            if primary is not None and item not in numbers:
                raise ValueError(f"{item!r} has bounds but is not in primary=")
            if numbers.setdefault(item, len(numbers)) < n_secondary:
                raise ValueError(f"{item!r} is secondary, so it cannot have bounds")
            limits[numbers[item] - n_secondary] = checked_bounds(item, pair, len(draft))
        if costs is not None:
            draft.set_costs(0, checked_costs(costs, len(draft)))
        names, n_primary = list(numbers), len(numbers) - n_secondary
        renumbered = None
        if n_secondary:  # the draft numbered the secondary items first, but a model has them last
            renumbered = array("i", [*range(n_primary, len(names)), *range(n_primary)])
        model = draft.finish(n_primary, len(names), limits, renumbered)
        self._adopt(model, names[n_secondary:] + names[:n_secondary], list(draft.palette), labels)
        for constraint in constraints:
            self._constrain(constraint)
        self._warn_of_dropped_options()

    def _warn_of_dropped_options(self) -> None:
        if dropped := self._model.dropped():
            more = f", and so are {len(dropped) - 1} more" if len(dropped) > 1 else ""
            warnings.warn(f"option {dropped[0]} has no primary item and is dropped{more}", ProblemWarning, stacklevel=3)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | tuple[int, int | None]] | None = None,
        costs: Iterable[int] | None = None,
        labels: Iterable[Any] | None = None,
        constraints: Iterable[Constraint] = (),
    ) -> Problem:
        """Rows are options and columns are items; the entries are 0 and 1. SciPy's sparse arrays work too.

        The items are the numbers of the columns or, for a DataFrame, their names. `secondary` and `bounds` take either.
        `costs`, `labels` and `constraints` are those of `Problem`.
        """
        from dlx_core._matrix import Matrix

        table = Matrix(matrix)
        wanted = set(table.named(secondary, "secondary"))
        if bounds:
            bounds = dict(zip(table.named(bounds, "bounds"), bounds.values()))
        return cls(
            table.options(),
            primary=[item for item in table.items if item not in wanted],
            secondary=[item for item in table.items if item in wanted],
            bounds=bounds,
            costs=costs,
            labels=labels,
            constraints=constraints,
        )

    @classmethod
    def read(cls, file: File, *, loop: bool = False, format: str = "dlx") -> Problem:
        """Reads a DLX file, or rows of 0 and 1 with `format="matrix"`, from a path, `-` or a binary stream.

        `loop` applies Knuth's loop convention.
        """
        problem = cls.__new__(cls)
        reading.read(problem, file, loop, format)
        return problem

    @classmethod
    def parse(cls, text: str, *, loop: bool = False, format: str = "dlx") -> Problem:
        """Reads the text of a DLX file, or of a matrix with `format="matrix"`. `loop` is that of `read`."""
        return cls.read(io.BytesIO(text.encode("utf-8", "surrogateescape")), loop=loop, format=format)

    def write(self, file: File, *, comments: Iterable[str] = ()) -> None:
        """Writes a DLX file that starts with the `comments`.

        Labels are not written, and items and colours come back as strings.
        """
        text = writing.lines(self, comments)
        with open_output(file) as stream:
            writing.write(text, stream)

    def write_cnf(self, file: File) -> None:
        """Writes DIMACS CNF with one model a solution; variable k + 1 is option k."""
        from dlx_core._format import cnf

        cnf.export(self, file)

    @documents(BudgetKeywords)
    def certify(self, folder: str | os.PathLike[str], **keywords: Unpack[BudgetKeywords]) -> Certificate:
        """Writes evidence to the folder that there is no solution, or exactly one. It can be checked without dlx.

        If there are more solutions, the result has two of them, and there is no evidence.
        """
        from dlx_core._certify.evidence import certify

        check_names("certify", keywords, names(BudgetKeywords))
        return certify(self, folder, Budget(**keywords))

    def verify(self, solution: Iterable[int]) -> bool:
        """Whether these options are a solution, checked without any search code."""
        return self.fault(solution) is None

    def fault(self, solution: Iterable[int]) -> str | None:
        """The first reason why these options are not a solution, or None."""
        from dlx_core._verify import fault

        return fault(self, solution)

    def cost(self, solution: Iterable[int]) -> int:
        """The sum of the costs of these options, which is 0 in a problem without costs."""
        costs = self.costs
        if not costs:
            return 0
        return sum(costs[option] for option in self._existing(solution))

    def colours(self, solution: Iterable[int]) -> dict[Hashable, Hashable]:
        """The colour of each item that these options colour."""
        colouring = self._model.colouring(self._existing(solution))
        return {self._names[x]: self._palette[c] for x, c in enumerate(colouring) if c >= 0}

    def describe(self, solution: Sequence[int]) -> dict[str, Any]:
        """The solution's `cost`, its `loop` and what other constraints say of it, where they apply."""
        description: dict[str, Any] = {} if self.costs is None else {"cost": self.cost(solution)}
        for constraint, true in self._true_facts(solution):
            for key, value in constraint.describe(true).items():
                repeats = sum(known.rstrip("0123456789") == key for known in description)
                description[f"{key}{repeats + 1}" if repeats else key] = value
        return description

    def option_text(self, option: int) -> str:
        """The option's line in a DLX file."""
        return self._spelled().option(option)

    def __repr__(self) -> str:
        model = self._model
        sizes = f"{model.n_options} options, {model.n_primary} primary and {model.n_items - model.n_primary} secondary"
        constraints = "".join(f", {type(constraint).__name__}" for constraint in self.constraints)
        return f"<Problem of {sizes} items{constraints}>"

    def _engine_cache(self) -> EngineCache:
        return EngineCache(self._model, self._rules, _DEFAULTS)

    def _definition(self) -> Problem:
        return self

    def _spelled(self) -> writing.Spelling:
        return writing.spelling_of(self)


def _checked_options(options: Iterable[Any]) -> Iterable[Any]:
    """Refuses what can be iterated over, but would give letters or keys in place of the items that were meant."""
    if isinstance(options, str | bytes | os.PathLike):
        raise TypeError("options must be lists of items; for a DLX file use Problem.read, for its text Problem.parse")
    if isinstance(options, Mapping):
        raise TypeError("options cannot be a mapping: write Problem(options.values(), labels=options.keys())")
    of_flags = getattr(getattr(options, "dtype", None), "kind", None) == "b"
    if hasattr(options, "columns") or hasattr(options, "tocsr") or of_flags:
        raise TypeError(f"options must be lists of items; for a {type(options).__name__} use Problem.from_matrix")
    if isinstance(options, list | tuple) and options and isinstance(options[0], str):
        for option in options:
            if isinstance(option, str) and " " in option:
                raise TypeError(f"an option is a list of items, not a line of text: write {option!r}.split()")
    return options


def _declared(secondary: Iterable[Hashable], primary: Iterable[Hashable] | None) -> tuple[dict[Hashable, int], int]:
    """Numbers the secondary items, then the primary ones, and says how many are secondary."""
    numbers = {item: k for k, item in enumerate(_in_order(secondary))}
    n_secondary = len(numbers)
    if primary is not None:
        for item in _in_order(primary):
            if numbers.setdefault(item, len(numbers)) < n_secondary:
                raise ValueError(f"{item!r} is in both primary= and secondary=")
    return numbers, n_secondary


def _in_order(items: Iterable[Hashable]) -> Iterable[Hashable]:
    """The items without repeats, and in an order that does not depend on the hash seed."""
    listed = sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)
    if len(listed) > 2 and all(map(is_flag, listed)):
        raise TypeError("primary= and secondary= take lists of items, not masks of True and False")
    return dict.fromkeys(listed)
