"""Finds the records of shards in a file, among whatever else a batch queue has written there."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from dlx_core.files import File, open_input, text_encoding

MOST_BYTES = 256 << 20

# A record has no objects inside it. Its end may be missing, if its job was killed, and the next may follow on that
# line. So a string also ends before a brace and the start of a key, which no string in valid JSON has.
_STRING = r'"(?:[^"\\\n{]|\\[^\n{]|\{(?!\s*"\w))*"?'
_OBJECT = re.compile(r'\{(?=\s*")(?:[^{}"]+|' + _STRING + r")*\}?")
_SHARD = re.compile(r'"shard"\s*:\s*"([0-9]+\\?/[0-9]+)"')


def records(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record after its line number. Of one that is not JSON, only `shard` is given. Integers are Decimals."""
    with open_input(file, MOST_BYTES) as stream:
        data = stream.read()
    text = re.sub(r"\r+\n?", "\n", data.decode(text_encoding(data), "replace"))
    line, counted = 1, 0
    for found in _OBJECT.finditer(text):
        if name := _SHARD.search(found[0]):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            try:
                record = json.loads(found[0], parse_int=Decimal)  # int() refuses over 4,300 digits
            except (ValueError, RecursionError):
                record = {}
            yield line, {**record, "shard": name[1].replace("\\", "")}
