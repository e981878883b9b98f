"""Splits a source into its entries."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..kit._reading import is_one_headed_grid
from .entry import Entry
from .loading import Source
from .reader import Reader

if TYPE_CHECKING:
    from ..kit import Kind


def find_entries(kind: Kind[Any], source: Source, format: str | None, flags: Mapping[str, Any]) -> Iterator[Entry]:
    """Return the entries of a source, of which there is at least one. An entry that is not in a batch has no `line`."""
    reader = Reader(kind, format, flags)
    if is_one_headed_grid(source.text) and any(known.name == "grid" for known in reader.formats):
        return iter([Entry("1", source.text)])
    from .batch import batch_entries  # its readers are slow to import, and a tidy grid does not need them

    return batch_entries(reader, source.text, source.file)
