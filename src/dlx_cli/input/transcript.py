"""Reads back what `dlx solve` printed, plain or JSON."""

import json
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from io import BufferedReader, TextIOWrapper
from typing import Any, BinaryIO, cast

from dlx_core import InputError, Problem
from dlx_core.files import text_encoding

_FILE = "<stdin>"
_LONGEST_LINE = 64 << 20
_LONGEST_COUNT = 100_000  # digits


def _whole(digits: str) -> int:
    if len(digits) > _LONGEST_COUNT:
        raise ValueError
    return int(Decimal(digits))  # `int` alone stops at 4,300 digits


class Transcript:
    """The output of `dlx solve` for a problem. Once `solutions` is exhausted, the attributes hold the verdict."""

    def __init__(self, stream: BinaryIO, problem: Problem) -> None:
        self.unique: bool | None = None
        self.count: int | None = None
        self.unfinished = False  # the search gave up or was interrupted
        self._stream, self._problem = stream, problem
        self._line = 0

    def solutions(self) -> Iterator[list[int]]:
        found = False
        for solution in self._groups():
            if (fault := self._problem.fault(solution)) is not None:
                raise self._error(f"this is not a solution of this puzzle's problem: {fault}")
            found = True
            yield solution
        if not (found or self.unfinished) and self.count is None:
            raise InputError("expected the output of `dlx solve`, but there is none", _FILE)

    def _error(self, cause: str) -> InputError:
        return InputError(cause, _FILE, self._line)

    def _lines(self) -> Iterator[str]:
        head = cast(BufferedReader, self._stream).peek()
        text = TextIOWrapper(self._stream, text_encoding(head), "replace")  # PowerShell writes UTF-16
        while line := text.readline(_LONGEST_LINE):
            self._line += 1
            if len(line) == _LONGEST_LINE:
                raise self._error(f"a line may have at most {_LONGEST_LINE >> 20} MB")
            yield " ".join(line.split())

    @cached_property
    def _options(self) -> dict[str, list[int]]:
        """The options that are written as each line."""
        options = defaultdict(list)
        for option in range(len(self._problem.options)):
            options[" ".join(self._problem.option_text(option).split())].append(option)
        return dict(options)

    def _groups(self) -> Iterator[list[int]]:
        group: set[int] = set()
        for line in self._lines():
            if not line and group:
                yield sorted(group)
                group = set()
            elif line.startswith("{") and (record := self._record(line)) is not None:
                if "options" in record:
                    yield record["options"]
            elif line == "| no options":
                yield []
            elif line.startswith("|"):
                self._comment(line[1:].strip())
            elif line in self._options:
                twins = self._options[line]
                option = next((twin for twin in twins if twin not in group), None)
                if option is None:
                    raise self._error("this option comes twice; a blank line must part one solution from the next")
                group.add(option)
            elif line.isascii() and line.isdigit() and len(line) <= _LONGEST_COUNT and self._line == 1:
                self.count = _whole(line)
            elif line:
                raise self._error(f"{line[:60]!r} is no option of this puzzle; was it encoded with the same flags?")
        if group:
            yield sorted(group)

    def _comment(self, text: str) -> None:
        if text in ("unique", "not unique"):
            self.unique = text == "unique"
        elif text == "no solution":
            self.count = 0
        elif text.startswith(("gave up", "interrupted")):
            self.unfinished = True

    def _record(self, line: str) -> dict[str, Any] | None:
        """Check a line of JSON, and note any verdict in it. Return None for an option that only looks like JSON."""
        try:
            record = json.loads(line, parse_int=_whole)
        except (ValueError, RecursionError) as error:
            if line in self._options:
                return None
            raise self._error(f"this line is not JSON: {getattr(error, 'msg', 'it is too large')}") from None
        options, size = record.get("options"), len(self._problem.options)
        if "options" in record:
            if not isinstance(options, list) or not all(type(k) is int and 0 <= k < size for k in options):
                raise self._error(f'"options" must list numbers from 0 to {size - 1}; is this the right puzzle?')
        elif record.get("status") in ("gave-up", "interrupted"):
            self.unfinished = True
        elif record.get("status") in ("complete", "stopped") and type(record.get("count")) is int:
            self.count = record["count"]
            self.unique = record["unique"] is True if "unique" in record else None
        else:
            raise self._error('expected "options", or "status" and "count", as `dlx solve --json` prints them')
        return record
