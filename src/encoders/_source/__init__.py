"""Loads a source, which is a text of one puzzle or a batch, and finds its entries, which are the puzzles' own texts."""

from .entry import Entry, placed
from .loading import Source, as_source, load
from .puzzles import Found, read_puzzles
from .splitting import find_entries

__all__ = ["Entry", "Found", "Source", "as_source", "find_entries", "load", "placed", "read_puzzles"]
