"""`dlx check`."""

import json as json_module
import os
import re
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument

import encoders
from dlx_core import InputError
from dlx_core.files import input_name, open_input
from encoders.kit import decode_text

from ._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile
from ._output import results_to, to_json
from ._status import BAD_INPUT, NEGATIVE, printable, say

_MOST_BYTES = 256 << 20
_SPACE = re.compile(r"\s*")

Answer = Annotated[
    str,
    Argument(metavar="ANSWER", help="JSON: an answer, or the output of `dlx puzzle --json`. A file, - or the text."),
]


def check(
    kind: OptionalKind,
    input: Input,
    answer: Answer,
    flags: KindFlags,
    format: Format = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Test an answer against the rules, and name the first rule broken."""
    chosen = encoders.kind(kind)
    if input == answer == "-":
        raise InputError("the puzzle and the answer cannot both come from standard input")
    with results_to(output, drawing=not json) as out:
        source = encoders.load(chosen, input)
        entries = list(encoders.entries(chosen, source, format, **flags))
        for entry, answers in zip(entries, _shared_out(list(_values(answer)), [entry.id for entry in entries])):
            try:
                if entry.fault is not None or not answers:
                    raise InputError(entry.fault or "no answer was given for this puzzle")
                puzzle = chosen.parse(entry.text, format, **flags)
                faults = (chosen.check(puzzle, answer) for answer in answers)
                verdicts = [{"status": "wrong", "message": fault} if fault else {"status": "right"} for fault in faults]
            except InputError as error:
                placed = error if error.file else InputError(error.cause, source.file, entry.line_of(error))
                verdicts = [{"status": "error", "message": str(placed)}]
            for verdict in verdicts:
                status = verdict["status"]
                out.worsen({"wrong": NEGATIVE, "error": BAD_INPUT}.get(status, 0))
                out.answered |= status != "error"
                if json:
                    out.write(to_json({"id": entry.id, **verdict}) + "\n")
                elif status != "error":
                    out.write(printable(f"{entry.id}: " * (len(entries) > 1) + ": ".join(verdict.values())) + "\n")
                if status == "error":
                    say(verdict["message"])


def _values(name: str) -> Iterator[Any]:
    """The JSON values, one after another."""
    if name.lstrip()[:1] in ("[", "{") and not os.path.exists(name):
        text, file = name, "<answer>"
    else:
        file = input_name(name)
        with open_input(name, _MOST_BYTES) as stream:
            try:
                text = decode_text(stream.read())
            except InputError as error:
                raise InputError(error.cause, file, error.line) from None
    text, end, decoder = text.rstrip(), 0, json_module.JSONDecoder()
    if not text:
        raise InputError("there is no answer: the input is empty", file)
    while end < len(text):
        try:
            value, end = decoder.raw_decode(text, _SPACE.match(text, end).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too deeply nested, or a number is too long")
            raise InputError(f"this is not JSON: {cause}", file, getattr(error, "lineno", None)) from None
        yield value


def _shared_out(values: list[Any], ids: list[Any]) -> list[list[Any]]:
    """The answers for each puzzle: by `id` where that tells them apart, otherwise in order."""
    if len(ids) == 1:
        return [[answer for value in values for answer in _answers(value)]]
    named: dict[str, list[Any]] = {str(name): [] for name in ids}
    if len(named) == len(ids) and all(isinstance(value, dict) and str(value.get("id")) in named for value in values):
        for value in values:
            named[str(value["id"])] += _answers(value)
        return list(named.values())
    if len(values) != len(ids):
        raise InputError(f'there are {len(ids)} puzzles but {len(values)} answers, and no "id" pairs them up')
    return [_answers(value) for value in values]


def _answers(value: Any) -> list[Any]:
    if isinstance(value, dict) and ("answer" in value or "status" in value):
        return [value[key] for key in ("answer", "other_answer") if value.get(key) is not None]
    return [value]
