"""Adds up the shards of a count, once it is sure that they make up exactly the whole."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from dlx_core._errors import InputError
from dlx_core._format.shard_logs import records
from dlx_core._shard import Shard, from_record, shard_numbers
from dlx_core.files import File, input_name

MOST_NAMED = 20  # in one list of a message


class _Entry(NamedTuple):
    """One run of a shard."""

    number: int
    shards: int
    place: str
    shard: Shard | None  # None if it is of no use
    fault: str = ""

    def __str__(self) -> str:
        return f"{self.number}/{self.shards} ({self.place})"


def merge(shards: Iterable[Shard | Mapping[str, Any] | File] | File) -> int:
    """The total of a count, from all its shards.

    Each is what `count(shard=...)` returned, or its `json()`, or a file with the output of one or more shards.
    It raises InputError, and names them, if shards are missing, doubled, unfinished, or from another problem or split.
    """
    entries: list[_Entry] = []
    empty: list[str] = []
    given: Any = [shards] if _is_file(shards) or isinstance(shards, Shard | Mapping) else shards
    for position, source in enumerate(given):
        found = list(_entries(source, f"item {position}"))
        entries += found
        if not found:
            empty.append(input_name(source) if _is_file(source) else f"item {position}")
    faults = list(_faults(entries))
    if empty:
        faults.append(f"there is no output of a shard in {_listed(empty)}")
    if faults or not entries:
        raise InputError("; ".join(faults) or "there are no shards to merge")
    total = sum(int(entry.shard) + entry.shard.fraction for entry in entries if entry.shard is not None)
    if total % 1:
        raise InputError("the shards do not add up to a whole number")
    return int(total)


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "read")


def _entries(source: Any, place: str) -> Iterator[_Entry]:
    if _is_file(source):
        for line, record in records(source):
            try:
                yield _entry(record, f"{input_name(source)}:{line}")
            except InputError as error:
                raise InputError(error.cause, input_name(source), line) from None
        return
    record = source.json() if hasattr(source, "json") else source  # a Shard, or the result for a puzzle
    if not isinstance(record, Mapping):
        raise TypeError(f"merge takes shards, their JSON or files, but {place} is of type {type(source).__name__}")
    if "shard" in record:
        yield _entry(record, place)


def _entry(record: Mapping[str, Any], place: str) -> _Entry:
    numbers = shard_numbers(record["shard"])
    if record.get("status", "complete") not in ("complete", "solved"):
        return _Entry(*numbers, place, None, "unfinished")
    shard = from_record(record)
    return _Entry(*numbers, place, shard, "cut short or changed" if shard is None else "")


def _faults(entries: list[_Entry]) -> Iterator[str]:
    """The shards that most others agree with are taken to be right. A failed run may have been repeated."""
    finished = [entry for entry in entries if entry.shard is not None]
    tests: dict[str, Callable[[Any], Hashable]] = {
        "another problem": lambda entry: entry.shard.problem,
        "another split, into another number of shards": lambda entry: entry.shards,
        "another split, by another --engine or version of dlx or its libraries": lambda entry: entry.shard.split,
    }
    for origin, key in tests.items():
        finished, *others = _largest_first(finished, key) or [[]]
        if others:
            strangers = [entry for group in others for entry in group]
            yield f"{_shards_are(strangers)} from {origin}, unlike shard {finished[0]}"
    if not entries:
        return
    shards = (finished or _largest_first(entries, lambda entry: entry.shards)[0])[0].shards
    by_number = _largest_first(finished, lambda entry: entry.number)
    doubled = [
        f"{runs[0].number}/{shards} ({_listed([run.place for run in runs])})" for runs in by_number if len(runs) > 1
    ]
    if doubled:
        yield f"{_shards_are(doubled)} doubled"
    done = {(entry.number, entry.shards) for entry in entries if entry.shard is not None}
    failed = [entry for entry in entries if (entry.number, entry.shards) not in done]
    for group in _largest_first(failed, lambda entry: entry.fault):
        yield f"{_shards_are(group)} {group[0].fault}"
    if missing := set(range(shards)) - {entry.number for entry in entries if entry.shards == shards}:
        yield _missing(sorted(missing), shards)


def _largest_first(entries: list[_Entry], key: Callable[[_Entry], Hashable]) -> list[list[_Entry]]:
    groups: dict[Hashable, list[_Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.number):
        groups.setdefault(key(entry), []).append(entry)
    return sorted(groups.values(), key=len, reverse=True)


def _missing(numbers: list[int], shards: int) -> str:
    """All are named, so that they can be run again. Long stretches are named by their ends."""
    names = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        stretch = [f"{number}/{shards}" for _, number in pairs]
        names += stretch if len(stretch) < 5 else [f"{stretch[0]} to {stretch[-1]}"]
    return f"shard {names[0]} is missing" if len(numbers) == 1 else f"shards {', '.join(names)} are missing"


def _shards_are(shards: Sequence[object]) -> str:
    return f"shard {shards[0]} is" if len(shards) == 1 else f"shards {_listed(shards)} are"


def _listed(things: Sequence[object]) -> str:
    more = f" and {len(things) - MOST_NAMED:,} more" if len(things) > MOST_NAMED else ""
    return ", ".join(map(str, things[:MOST_NAMED])) + more
