"""Reads the puzzles of a source one by one, for commands that search nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import InputError

from .entry import Entry, placed
from .loading import Source, as_source
from .splitting import find_entries

if TYPE_CHECKING:
    from ..kit import Kind


class Found(NamedTuple):
    """One puzzle of a source, or why it could not be read."""

    entry: Entry
    file: str | None
    puzzle: Any = None
    error: InputError | None = None

    @property
    def is_in_batch(self) -> bool:
        return self.entry.line is not None

    def placed(self, error: InputError) -> InputError:
        """The error with the file and the line of this puzzle."""
        return placed(error, self.file, self.entry)


def read_puzzles(kind: Kind[Any], given: Any, format: str | None, flags: Mapping[str, Any]) -> Iterator[Found]:
    """`given` is what `as_source` takes, or a list of such. A list is a batch, whose lines are its positions."""
    kind.settings(flags)
    if isinstance(given, list):
        if not given:
            raise InputError("there is no puzzle: the list is empty")
        every = (found for member in given for found in read_puzzles(kind, member, format, flags))
        for k, found in enumerate(every, 1):
            yield found if found.is_in_batch else found._replace(entry=Entry(str(k), found.entry.text, k))
        return
    source = as_source(kind, given)
    if not isinstance(source, Source):
        yield Found(Entry("1", ""), None, source)
        return
    for entry in find_entries(kind, source, format, flags):
        try:
            yield Found(entry, source.file, entry.parse(kind, format, flags))
        except InputError as error:
            yield Found(entry, source.file, error=placed(error, source.file, entry))
