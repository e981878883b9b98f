"""The checkpoint file. docs/long-runs.md describes its format, which every later release must go on reading."""

from __future__ import annotations

import hashlib
import json
import os
from decimal import Decimal
from typing import Any

from dlx_core._errors import InputError
from dlx_core._model import Model
from dlx_core._runtime.parallel.pool import Progress
from dlx_core.files import open_input, open_output

FORMAT = "dlx-checkpoint"
VERSION = 1
MOST_BYTES = 1 << 28


def write(file: str, problem: str, progress: Progress, nodes: int) -> None:
    """Replaces the file atomically."""
    record = {
        "format": FORMAT,
        "version": VERSION,
        "problem": problem,
        "count": str(Decimal(progress.found)),  # str() refuses an int of over 4,300 digits
        "nodes": nodes,
        "stacks": progress.stacks,
    }
    text = json.dumps({**record, "checksum": _checksum(record)}, separators=(",", ":"))
    with open_output(file) as stream:
        stream.write(text.encode() + b"\n")


def read(file: str, problem: str, model: Model) -> tuple[Progress, int] | None:
    """The progress and the nodes that it took, or None if there is no such file."""
    if not os.path.exists(file):
        return None
    if not os.path.isfile(file):
        raise InputError("a checkpoint must be an ordinary file", file)
    with open_input(file, MOST_BYTES) as stream:
        data = stream.read()
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        raise _refusal(file, "is damaged, or is not a checkpoint" if data else "is empty") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise _refusal(file, "is not a checkpoint")
    version = record.get("version")
    if type(version) is int and version > VERSION:
        raise _refusal(file, f"is a checkpoint of version {version}, which needs a newer dlx")
    if record.pop("checksum", None) != _checksum(record) or version != VERSION:
        raise _refusal(file, "is a damaged checkpoint: its checksum is wrong")
    if record.get("problem") != problem:
        raise _refusal(file, "is the checkpoint of another problem, or of other constraints or assumptions")
    count, nodes, stacks = record.get("count"), record.get("nodes"), record.get("stacks")
    if not (
        isinstance(count, str)
        and count.isascii()
        and count.isdigit()
        and _within(nodes, 0, 1 << 256)
        and isinstance(stacks, list)
        and all(isinstance(stack, list) and all(_is_level(level, model) for level in stack) for stack in stacks)
    ):
        raise _refusal(file, "is a damaged checkpoint: its contents do not fit the problem")
    found = int(Decimal(count))  # int() refuses a string of over 4,300 digits
    return Progress(found, [[tuple(level) for level in stack] for stack in stacks]), record["nodes"]


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _is_level(level: Any, model: Model) -> bool:
    if not isinstance(level, list) or len(level) != 4 or not isinstance(level[3], list):
        return False
    column, option, width, rest = level
    return (
        _within(column, -1, model.n_columns)
        and _within(width, len(rest) + 1, model.n_options + 1)
        and all(_within(o, 0, model.n_options) for o in (option, *rest))
    )


def _within(number: object, low: int, high: int) -> bool:
    return type(number) is int and low <= number < high


def _refusal(file: str, cause: str) -> InputError:
    return InputError(f"{cause}; it is left untouched, so remove it or name another file to start afresh", file)
