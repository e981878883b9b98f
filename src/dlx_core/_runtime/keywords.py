"""The keywords that steer a search: the one list of their names, types and meanings.

A function declares `**keywords: Unpack[CountKeywords]`, or another of these classes, so that editors and type checkers
know its keywords. `documents` adds them to its docstring, and `check_names` rejects any others when it is called.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from dlx_core._stats import Stats

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:

    class Unpack:
        """Python 3.10 lacks it. This stand-in only lets annotations be evaluated."""

        def __class_getitem__(cls, keywords: type) -> Any:
            return Any


F = TypeVar("F", bound=Callable[..., Any])


class BudgetKeywords(TypedDict, total=False):
    timeout: float | None
    max_nodes: int | None
    stats: Stats | None
    progress: Callable[[Stats], object] | None


class AssumptionKeywords(TypedDict, total=False):
    chosen: Iterable[int]
    forbidden: Iterable[int]


class EngineKeywords(TypedDict, total=False):
    engine: str
    jobs: int


class SeedKeywords(TypedDict, total=False):
    seed: int | None


class ClusterKeywords(TypedDict, total=False):
    cluster: Any  # naming Dask's Client here would make Dask a dependency of type checking


class CheckpointKeywords(TypedDict, total=False):
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float


class ShardKeywords(TypedDict, total=False):
    shard: tuple[int, int] | str | None


class ForcedKeywords(AssumptionKeywords, BudgetKeywords):
    """The keywords of `forced`, which always uses the engine learn."""


class SampleKeywords(AssumptionKeywords, EngineKeywords, BudgetKeywords):
    """The keywords of `sample`, which has a parameter `seed` of its own."""


class LocalKeywords(SampleKeywords, SeedKeywords):
    """The keywords of a question that runs on this machine only."""


class ListingKeywords(LocalKeywords, ClusterKeywords):
    """The keywords of a question that a cluster can share."""


class ResumableKeywords(ListingKeywords, CheckpointKeywords):
    """The keywords of `count` that go with a shard."""


class CountKeywords(ResumableKeywords, ShardKeywords):
    """The keywords of `count`, which takes them all."""


class AnswerKeywords(EngineKeywords, BudgetKeywords, SeedKeywords, ClusterKeywords):
    """The keywords of a listing whose assumptions are already fixed."""


class SearchKeywords(AnswerKeywords, CheckpointKeywords, ShardKeywords):
    """The keywords that do not refer to the options of one problem, and so suit a series of problems."""


MEANINGS = {
    "chosen": "options that a solution must have",
    "forbidden": "options that a solution must not have",
    "engine": '"auto" (the default), "links", "memo" or "learn"',
    "seed": "an integer that shuffles the search",
    "timeout": "the seconds after which the search gives up",
    "max_nodes": "the number of nodes after which the search gives up",
    "stats": "a Stats to fill in",
    "progress": "a function that is called with the Stats every few milliseconds",
    "jobs": "the most threads to use (by default, 1)",
    "cluster": "a Dask client, or the address of a scheduler",
    "checkpoint": "a file in which a count saves its progress, and from which it resumes",
    "checkpoint_every": "the seconds between saves (by default, 30)",
    "shard": "(I, N), to count only share I, from 0, of N; `merge` adds the shares up",
}


def names(keywords: Any) -> frozenset[str]:
    """The names in one of the classes above, or in a subclass."""
    return frozenset(keywords.__annotations__)


def check_names(function: str, given: Mapping[str, object], allowed: frozenset[str]) -> None:
    """Raises the TypeError that Python would, if the function listed its keywords one by one."""
    for name in given:
        if name not in allowed:
            from difflib import get_close_matches

            message = f"{function}() got an unexpected keyword argument {name!r}"
            if close := get_close_matches(name, allowed, n=1):
                message += f". Did you mean {close[0]!r}?"
            raise TypeError(message)


def documents(keywords: Any) -> Callable[[F], F]:
    """A decorator that adds the search keywords of that class to a function's docstring."""
    taken = names(keywords)
    table = [f"    {name:<18}{meaning}" for name, meaning in MEANINGS.items() if name in taken]

    def add_table(function: F) -> F:
        if function.__doc__:  # python -OO drops docstrings
            first, *rest = function.__doc__.rstrip().splitlines()
            margin = min((len(line) - len(line.lstrip()) for line in rest if line), default=0)
            function.__doc__ = "\n".join([first, *(line[margin:] for line in rest), "", "Search keywords:", *table])
        return function

    return add_table
