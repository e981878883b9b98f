"""The package's functions for hints and grades."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from dlx_core._runtime.keywords import BudgetKeywords, Unpack

from ._asking import ask, only_result
from ._keywords import BuiltInFlags
from ._registry import KindOrName
from ._result import Result
from ._source import Source


class Keywords(BudgetKeywords, BuiltInFlags, total=False):
    format: str | None
    flags: Mapping[str, Any] | None


def hints(
    kind: KindOrName | Source | None, source: Any = None, *, work: Any = None, **keywords: Unpack[Keywords]
) -> Iterator[Result]:
    """Lazily give each step from `work`, or from the empty grid, to the answer. The arguments are those of `hint`."""
    return _steps(kind, source, work, True, keywords)


def hint(
    kind: KindOrName | Source | None, source: Any = None, *, work: Any = None, **keywords: Unpack[Keywords]
) -> Result:
    """Give the easiest next deduction. Its `extras` have `marks`, `because` and `difficulty`.

    `work` is what a person has marked so far: text, a `Path`, or plain data. If it has mistakes, the status is "wrong",
    and the extras have `mistakes`. `kind`, `source`, `format`, `flags` and the limits are as for `results`.
    """
    return only_result(_steps(kind, source, work, False, keywords), "hints")


def _steps(kind: Any, source: Any, work: Any, to_the_end: bool, keywords: Mapping[str, Any]) -> Iterator[Result]:
    from ._service.marks.hints import Hints
    from ._service.marks.work import Work, load_work

    given = None if work is None else load_work(str(work)) if isinstance(work, Path) else Work(work)
    return ask(Hints(given, to_the_end), kind, source, keywords)


def grades(kind: KindOrName | Source | None, source: Any = None, **keywords: Unpack[Keywords]) -> Iterator[Result]:
    """Lazily give the grade of each puzzle of a batch. The arguments are those of `grade`."""
    from ._service.grading import Grading

    return ask(Grading(), kind, source, keywords)


def grade(kind: KindOrName | Source | None, source: Any = None, **keywords: Unpack[Keywords]) -> Result:
    """Say how hard a puzzle is for a person. The `extras` have `difficulty` and `level`, if it has just one answer.

    `kind`, `source`, `format`, `flags` and the limits are as for `results`.
    """
    return only_result(grades(kind, source, **keywords), "grades")
