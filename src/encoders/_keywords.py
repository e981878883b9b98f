"""The keywords of the package's functions, as classes from which editors and type checkers learn them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from dlx_core._runtime.keywords import SearchKeywords


class BuiltInFlags(TypedDict, total=False):
    """The flags of all the built-in kinds. A kind refuses those that are not its own."""

    box: str | None
    diagonals: bool | None
    dictionary: str | os.PathLike[str] | Iterable[str] | None
    fill: bool | None
    layout: str | None
    max_blanks: int | None
    min_blanks: int | None
    pattern: str | os.PathLike[str] | None
    pieces: str | None
    stars: int | None
    up_to_symmetry: bool | None


class ResultsKeywords(SearchKeywords, BuiltInFlags):
    """The keywords that `results` takes besides those in its signature."""


class SolveKeywords(ResultsKeywords, total=False):
    """The keywords of `solve`, which are all those of `results`."""

    format: str | None
    limit: int | None
    unique: bool
    count: bool
    sample: int | None
    cheapest: int | None
    explain: bool
    forced: bool
    redundant: bool
    flags: Mapping[str, Any] | None
