"""The checkpoint file. docs/long-runs.md describes its format, which every later release must go on reading."""

from __future__ import annotations

import hashlib
import json
import os
from decimal import Decimal
from typing import Any, NamedTuple

from dlx_core._engines.symmetry.cases import CASE, Case
from dlx_core._errors import InputError
from dlx_core._model import Model
from dlx_core._runtime.parallel.pool import Progress
from dlx_core.files import open_input, open_output

FORMAT = "dlx-checkpoint"
VERSION = 2  # which added the cases; a checkpoint that has none is written as version 1, which older releases read
MOST_BYTES = 1 << 28


class Label(NamedTuple):
    """What is being counted."""

    problem: str
    shard: str | None = None  # "I/N"
    split: str = ""  # of a shard

    def identity(self) -> str:
        """That of a shard is not its problem's, so that a release that knows no shards refuses its checkpoint."""
        return hashlib.sha256(f"{self.problem} {self.shard}".encode()).hexdigest() if self.shard else self.problem


class Saved(NamedTuple):
    label: Label
    progress: Progress
    nodes: int  # that the progress took


def write(file: str, saved: Saved) -> None:
    """Replaces the file atomically."""
    label, progress, nodes = saved
    record: dict[str, Any] = {
        "format": FORMAT,
        "version": 1 if progress.cases is None else 2,
        "problem": label.identity(),
        "count": _digits(progress.found),
        "nodes": nodes,
        "stacks": progress.stacks,
    }
    if progress.cases is not None:
        record["cases"] = [[case.chosen, case.forbidden, _digits(case.weight)] for case in progress.cases]
    if label.shard is not None:
        record.update(shard=label.shard, split=label.split)
    text = json.dumps({**record, "checksum": _checksum(record)}, separators=(",", ":"))
    with open_output(file) as stream:
        stream.write(text.encode() + b"\n")


def read(file: str, label: Label, model: Model) -> Saved | None:
    """None if there is no such file. It must have the label's problem and shard, but has a split of its own."""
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
    if record.pop("checksum", None) != _checksum(record) or version not in (1, 2):
        raise _refusal(file, "is a damaged checkpoint: its checksum is wrong")
    shard, split = record.get("shard"), record.get("split", "")
    if record.get("problem") != Label(label.problem, shard).identity():
        raise _refusal(file, "is the checkpoint of another problem, or of other constraints or assumptions")
    if shard != label.shard:
        held, wanted = ("the whole count" if name is None else f"shard {name}" for name in (shard, label.shard))
        raise _refusal(file, f"is the checkpoint of {held}, and not of {wanted}")
    count, nodes, stacks = record.get("count"), record.get("nodes"), record.get("stacks")
    cases = record.get("cases") if version == 2 else None
    if not (
        _is_number(count)
        and isinstance(split, str)
        and (version == 1 or (isinstance(cases, list) and all(_is_case(case, model) for case in cases)))
        and _within(nodes, 0, 1 << 256)
        and isinstance(stacks, list)
        and all(_is_stack(stack, model, cases) for stack in stacks)
    ):
        raise _refusal(file, "is a damaged checkpoint: its contents do not fit the problem")
    if cases is not None:
        cases = [Case(chosen, forbidden, _number(weight)) for chosen, forbidden, weight in cases]
    progress = Progress(_number(count), [[tuple(level) for level in stack] for stack in stacks], cases)
    return Saved(label._replace(split=split), progress, record["nodes"])


def _digits(number: int) -> str:
    return str(Decimal(number))  # str() refuses an int of over 4,300 digits


def _number(digits: Any) -> int:
    return int(Decimal(digits))  # and int() refuses such a string


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _is_number(digits: object) -> bool:
    return isinstance(digits, str) and digits.isascii() and digits.isdigit()


def _is_case(case: Any, model: Model) -> bool:
    if not isinstance(case, list) or len(case) != 3 or not _is_number(case[2]):
        return False
    return all(isinstance(some, list) and all(_within(o, 0, model.n_options) for o in some) for some in case[:2])


def _is_stack(stack: Any, model: Model, cases: list[Any] | None) -> bool:
    if not isinstance(stack, list):
        return False
    if cases is not None and stack:
        return _is_level(stack[0], range(CASE, CASE + 1), len(cases)) and _is_stack(stack[1:], model, None)
    return all(_is_level(level, range(-1, model.n_columns), model.n_options) for level in stack)


def _is_level(level: Any, columns: range, n_options: int) -> bool:
    if not isinstance(level, list) or len(level) != 4 or not isinstance(level[3], list):
        return False
    column, option, width, rest = level
    return (
        _within(column, columns.start, columns.stop)
        and _within(width, len(rest) + 1, n_options + 1)
        and all(_within(o, 0, n_options) for o in (option, *rest))
    )


def _within(number: object, low: int, high: int) -> bool:
    return type(number) is int and low <= number < high


def _refusal(file: str, cause: str) -> InputError:
    return InputError(f"{cause}; it is left untouched, so remove it or name another file to start afresh", file)
