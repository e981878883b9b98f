"""One puzzle of a source, and where it stands."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import InputError

from ..kit._foreign import foreign_file

if TYPE_CHECKING:
    from ..kit import Kind


class Entry(NamedTuple):
    """One puzzle of a source."""

    id: Any
    text: str
    line: int | None = None  # where it stands in a batch
    fault: str | None = None  # why the line holds no puzzle

    def parse(self, kind: Kind[Any], format: str | None, flags: Mapping[str, Any]) -> Any:
        """Read the puzzle, or raise `InputError`."""
        if self.fault is not None:
            raise InputError(self.fault)
        return kind.parse(self.text, format, **flags)

    def line_of(self, error: InputError) -> int | None:
        """The line of the source that an error about this puzzle's text belongs to."""
        return self.line or error.line


class Passage(Entry):
    """An entry whose text is the source's own lines, from `line` on."""

    __slots__ = ()

    def line_of(self, error: InputError) -> int | None:
        return (self.line or 1) + (error.line or 1) - 1


def placed(error: InputError, file: str | None, entry: Entry) -> InputError:
    """Return an error about an entry with its file and line, unless it names a file already."""
    if error.file is not None or (file is None and entry.line is None):
        return error
    if entry.line is None and error.line is not None and (cause := foreign_file(file)):
        return InputError(f"{cause} (line {error.line}: {error.cause})", file)
    return InputError(error.cause, file, entry.line_of(error))
